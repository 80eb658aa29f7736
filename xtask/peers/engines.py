"""Times a peer's penalised regression in a loop, and prints the time and the stable terms as JSON.

Usage: engines.py PEER ENGINE DATA.csv PENALTIES LAST_RATIO PRICE

The response is the first column. A path has PENALTIES points, down to LAST_RATIO of the
first. Its point is chosen by the deviance plus PRICE for each coefficient.
"""

import json
import sys
import time
from collections import Counter
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
Terms = set[str]

# This many subsamples are timed, and the time is scaled up to a whole run's.
TIMED, SUBSAMPLES = 20, 100
FRACTION, THRESHOLD, SPARSE_ALPHA = 0.7, 0.6, 0.95


@dataclass
class Job:
    """The engine to match, the term of each column, and the path."""

    engine: str
    terms: NDArray[np.str_]
    groups: NDArray[np.int64]
    penalties: int
    last_ratio: float
    price: float

    def best_on_path(self, x: Matrix, y: Matrix, slopes: Matrix) -> set[str]:
        """`slopes` has a row for each point."""
        spread = (y - slopes @ x.T).var(axis=1)
        criterion = len(y) * np.log(spread) + self.price * (slopes != 0).sum(axis=1)
        return {f"mu {term}" for term in self.terms[slopes[criterion.argmin()] != 0]}


def ondil(job: Job, x: Matrix, y: Matrix) -> Terms:
    from ondil.estimators import OnlineDistributionalRegression
    from ondil.methods import LassoPath

    equation = {0: "all", 1: "all"}
    path = LassoPath(lambda_n=job.penalties, lambda_eps=job.last_ratio)
    model = OnlineDistributionalRegression(equation=equation, method=path, ic="bic").fit(x, y)
    return {
        f"{parameter} {term}"
        for k, parameter in enumerate(["mu", "sigma"])
        for term in job.terms[model.coef_[k][1:] != 0]
    }


def adelie(job: Job, x: Matrix, y: Matrix) -> Terms:
    from adelie import glm, grpnet

    state = grpnet(
        np.asfortranarray(x),
        glm.gaussian(y),
        groups=np.unique(job.groups, return_index=True)[1],
        lmda_path_size=job.penalties,
        min_ratio=job.last_ratio,
        progress_bar=False,
    )
    return job.best_on_path(x, y, state.betas.toarray())


def skein(job: Job, x: Matrix, y: Matrix) -> Terms:
    import skein_glm

    path = {"n_lambdas": job.penalties, "lambda_min_ratio": job.last_ratio}
    if job.engine == "lasso":
        model = skein_glm.ElasticNetPathRegressor(alpha=1.0, **path)
    elif job.engine == "group-lasso":
        model = skein_glm.GroupLassoPathRegressor(job.groups, **path)
    else:
        model = skein_glm.SparseGroupLassoPathRegressor(job.groups, SPARSE_ALPHA, **path)
    model.fit(x, y)
    return job.best_on_path(x, y, model.coefs_)


PEERS = {"ondil": ondil, "adelie": adelie, "skein-glm": skein}


def coded(cells: NDArray[np.str_]) -> Matrix:
    """A column's numbers, or a factor's treatment contrasts, standardised."""
    try:
        columns = cells.astype(float)[:, None]
    except ValueError:
        columns = (cells[:, None] == np.unique(cells)[1:]).astype(float)
    return np.asarray((columns - columns.mean(axis=0)) / columns.std(axis=0), dtype=float)


def main() -> None:
    peer, engine, path, penalties, last_ratio, price = sys.argv[1:]
    cells = np.loadtxt(path, delimiter=",", dtype=str)
    blocks = [coded(column) for column in cells[1:, 1:].T]
    x, y = np.hstack(blocks), cells[1:, 0].astype(float)
    groups = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    job = Job(engine, cells[0, 1:][groups], groups, int(penalties), float(last_ratio), float(price))
    random = np.random.default_rng(1)
    subsamples = [random.permutation(len(y))[: int(FRACTION * len(y))] for _ in range(TIMED)]

    # Imports and just-in-time compilation happen here, off the clock.
    PEERS[peer](job, x, y)
    times: list[float] = []
    while len(times) < 3 and sum(times) <= 10:
        times.append(0.0)
        counts: Counter[str] = Counter()
        for rows in subsamples:
            start = time.perf_counter()
            terms = PEERS[peer](job, x[rows], y[rows])
            times[-1] += time.perf_counter() - start
            counts.update(terms)
    stable = sorted(term for term, count in counts.items() if count >= THRESHOLD * TIMED)
    seconds = min(times) * SUBSAMPLES / TIMED
    print(json.dumps({"peer": f"{peer} {version(peer)}", "seconds": seconds, "terms": stable}))


if __name__ == "__main__":
    main()
