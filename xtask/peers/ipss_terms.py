"""Runs IPSS with its lasso selector, and prints its time and its scores as JSON.

Usage: ipss_terms.py DATA.csv, where the response is the first column
"""

import json
import sys
import time
from importlib.metadata import version

import numpy as np
from ipss import ipss


def main() -> None:
    data = np.genfromtxt(sys.argv[1], delimiter=",", names=True)
    response, *candidates = data.dtype.names or ()
    x = np.column_stack([data[name] for name in candidates])
    np.random.seed(1)
    start = time.perf_counter()
    result = ipss(x, data[response], selector="l1")
    seconds = time.perf_counter() - start

    def by_term(scores: dict[int, float]) -> dict[str, float]:
        return {f"mu {candidates[column]}": float(score) for column, score in scores.items()}

    q = by_term(result["q_values"])
    answer = {
        "peer": f"ipss {version('ipss')}",
        "seconds": seconds,
        "q": q,
        "expected_false": by_term(result["efp_scores"]),
        "terms": [term for term, value in q.items() if value <= 0.05],
    }
    print(json.dumps(answer))


main()
