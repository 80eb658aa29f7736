"""The scikit-learn selector."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from stabsel.sklearn import StabilitySelector

RANDOM = np.random.default_rng(1)
FEATURES = pd.DataFrame(RANDOM.normal(size=(400, 5)), columns=["a", "the mean", "c", "spread", "e"])
TARGET = 4 * FEATURES["the mean"] + np.exp(0.5 * FEATURES["spread"]) * RANDOM.normal(size=400)


@pytest.mark.filterwarnings("ignore:No features were selected")
@parametrize_with_checks([StabilitySelector(subsamples=10)])
def test_estimator_checks(
    estimator: StabilitySelector, check: Callable[[StabilitySelector], None]
) -> None:
    check(estimator)


def test_a_pipeline_under_cross_validation() -> None:
    pipeline = make_pipeline(StabilitySelector(subsamples=20), LinearRegression())
    folds = cross_validate(pipeline, FEATURES, TARGET, cv=3, return_estimator=True)
    assert min(folds["test_score"]) > 0.8
    for selector, _ in folds["estimator"]:
        assert selector.get_feature_names_out().tolist() == ["the mean", "spread"]
        assert selector.proportions_[1] == 1


def test_parameters_limit_the_candidates() -> None:
    selector = StabilitySelector(parameters=["mu"], subsamples=20).fit(FEATURES, TARGET)
    assert selector.get_feature_names_out().tolist() == ["the mean"]


@pytest.mark.parametrize("family", [None, "bi"])
def test_two_classes_in_groups(family: str | None) -> None:
    classes, groups = np.where(TARGET > 0, "high", "low"), np.arange(400) // 4
    selector = StabilitySelector(family=family, subsamples=20).fit(FEATURES, classes, groups=groups)
    assert selector.get_feature_names_out().tolist() == ["the mean"]
    assert selector.result_.settings["family"] == "BI"
    assert selector.result_.settings["group"] == "group"
