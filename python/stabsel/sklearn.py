"""Stability selection as a scikit-learn feature selector. It needs `stabsel[sklearn]`."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from ._commands import select
from ._errors import UsageError
from ._job import PARAMETERS

__all__ = ["StabilitySelector"]

# Each half of the rows needs a few more than the constants of μ and σ.
FEWEST_ROWS = 8


class StabilitySelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Keeps the features that are in the final model of `stabsel.select`.

    Parameters
    ----------
    family : str, optional
        The distribution of y: by default "BI" if y takes two values, and "NO" otherwise.
    parameters : sequence of str, optional
        The parameters for which features are candidates: by default μ, and σ if there is one.
    engine, fdr, threshold, subsamples, c0, max_false, seed, threads : optional
        As in `stabsel.select`.
    options : mapping, optional
        Any other keyword arguments of `stabsel.select`.

    Attributes
    ----------
    support_ : ndarray of bool
        Which features are kept.
    q_values_ : ndarray of float
        Each feature's lowest q-value over the parameters.
    proportions_ : ndarray of float
        Each feature's highest selection proportion over the parameters.
    result_ : stabsel.Result
        The whole result, in which the features are named x0, x1, and so on.
    """

    def __init__(
        self,
        family: str | None = None,
        *,
        parameters: Sequence[str] | None = None,
        engine: str | None = None,
        fdr: float | None = None,
        threshold: float | None = None,
        subsamples: int | None = None,
        c0: float | None = None,
        max_false: float | None = None,
        seed: int | None = None,
        threads: int | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.family = family
        self.parameters = parameters
        self.engine = engine
        self.fdr = fdr
        self.threshold = threshold
        self.subsamples = subsamples
        self.c0 = c0
        self.max_false = max_false
        self.seed = seed
        self.threads = threads
        self.options = options

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Selects features. Rows with the same value in `groups` are drawn together."""
        features, target = validate_data(self, X, y, ensure_min_samples=FEWEST_ROWS)
        names = [f"x{position}" for position in range(features.shape[1])]
        columns = dict(zip(names, features.T.astype(np.float64), strict=True))

        options = self.get_params()
        options |= _scopes(options.pop("parameters")) | dict(options.pop("options") or {})
        columns["y"], options["family"] = _response(target, options["family"])
        if groups is not None:
            columns["group"], options["group"] = groups, "group"
        # Named columns are kept even if they look like row numbers.
        self.result_ = select(columns, **{"columns": names, "quiet": True} | options)

        terms = self.result_.table("terms")
        kept = terms["term"][terms["stable"] | terms["stand_in"]]
        self.support_: NDArray[np.bool_] = np.isin(names, kept.tolist())
        lowest = terms.groupby("term")["q"].min()
        self.q_values_ = lowest.reindex(names, fill_value=1.0).to_numpy()
        highest = terms.groupby("term")["proportion"].max()
        self.proportions_ = highest.reindex(names, fill_value=0.0).to_numpy()
        return self

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def _scopes(parameters: Sequence[str] | None) -> dict[str, str]:
    if parameters is None:
        return {"response": "y"}
    if not parameters or not set(parameters) <= set(PARAMETERS):
        raise UsageError(f"`parameters` cannot be {parameters!r}; list some of {PARAMETERS}")
    return {"mu": "y ~ 1"} | {f"{name}_scope": "~ ." for name in parameters}


def _response(target: NDArray[Any], family: str | None) -> tuple[NDArray[np.float64], str]:
    classes, codes = np.unique(target, return_inverse=True)
    if len(classes) == 2 and (family or "BI").upper() == "BI":
        return codes.astype(np.float64), "BI"
    try:
        return target.astype(np.float64), family or "NO"
    except ValueError:
        raise UsageError(f"y has {len(classes)} classes; give numbers or two classes") from None
