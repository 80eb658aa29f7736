"""Written by `cargo xtask generate` from the options' declarations."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from typing import Any, Literal

from ._options import Axis, Learner, Names, Running, Splitting


class Learn(Running, total=False):
    learner: Learner | None
    set: Mapping[str, Any] | None
    knowledge: str | PathLike[str] | None
    transform: Literal["auto", "none", "rank", "clr"] | None
    adjust: Names | None
    lags: int | None
    nonlinear: bool | None
    group: str | None
    blocks: Any | None
    columns: Names | None
    exclude: Names | None
    categorical: Names | None
    max_categories: int | None
    missing: Names | None
    sheet: str | int | None
    decimal: Literal["point", "comma"] | None
    encoding: str | None
    transpose: bool | None
    seed: int | None


class Stars(Learn, Splitting, total=False):
    grid: Mapping[str, Axis] | None
    log_scale: bool | None
    rule: Literal["agreement", "cutoff", "monotone"] | None
    cutoff: float | None
    measure: Literal["adjacency", "orientation"] | None
    threshold: float | None
    subsamples: int | None
    fraction: float | None
    replace: bool | None
    strata: str | None


class Edges(Learn, Splitting, total=False):
    ensemble: Literal["threshold", "preserved", "highest", "majority"] | None
    c0: float | None
    c0_grid: Axis | None
    threshold: float | None
    correlation: Literal["pearson", "spearman"] | None
    grouping: Literal["neighbours", "communities"] | None
    unpaired: bool | None
    max_false: float | None
    assumption: Literal["none", "unimodal", "r-concave"] | None
    subsamples: int | None
    fraction: float | None
    replace: bool | None
    strata: str | None


class Fit(Running, total=False):
    family: str | None
    mu: str | None
    sigma: str | None
    nu: str | None
    tau: str | None
    link: Mapping[str, str] | None
    weights: str | None
    group: str | None
    truncate: str | None
    standardize: bool | None
    columns: Names | None
    exclude: Names | None
    categorical: Names | None
    max_categories: int | None
    missing: Names | None
    sheet: str | int | None
    decimal: Literal["point", "comma"] | None
    encoding: str | None
    transpose: bool | None
    seed: int | None


class Predict(Running, total=False):
    centiles: Axis | None
    intervals: bool | None
    calibrate: str | PathLike[str] | None
    columns: Names | None
    exclude: Names | None
    categorical: Names | None
    max_categories: int | None
    missing: Names | None
    sheet: str | int | None
    decimal: Literal["point", "comma"] | None
    encoding: str | None
    transpose: bool | None
    seed: int | None


class Select(Fit, Splitting, total=False):
    response: str | None
    mu_scope: str | None
    sigma_scope: str | None
    nu_scope: str | None
    tau_scope: str | None
    strata: str | None
    blocks: Any | None
    holes: Literal["fill", "drop"] | None
    wild: Literal["bound", "keep"] | None
    logarithms: Names | None
    engine: str | None
    mu_engine: str | None
    sigma_engine: str | None
    nu_engine: str | None
    tau_engine: str | None
    set: Mapping[str, Any] | None
    fdr: float | None
    c0: float | None
    cluster: float | None
    fast: bool | None
    rule: Literal["agreement", "cutoff", "monotone"] | None
    cutoff: float | None
    threshold: float | None
    correlation: Literal["pearson", "spearman"] | None
    grouping: Literal["neighbours", "communities"] | None
    unpaired: bool | None
    max_false: float | None
    assumption: Literal["none", "unimodal", "r-concave"] | None
    subsamples: int | None
    fraction: float | None
    replace: bool | None


class Boost(Select, total=False):
    c0_grid: Axis | None
    deciles: bool | None
    conservative: bool | None
    integration: Literal["trapezoid", "left-step"] | None


class Tune(Select, total=False):
    try_: Mapping[str, Axis] | None
    metric: Literal["stability", "deviance"] | None
    score_lambda: float | None
    folds: int | None
    trial_subsamples: int | None
