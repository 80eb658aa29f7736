"""Frames and arrays are read like the file that holds the same cells."""

from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import stabsel
from stabsel._data import FEW_ROWS

SIZES = [60, FEW_ROWS + 1]


def mixed(rows: int) -> dict[str, list[Any]]:
    random = np.random.default_rng(1)
    columns = {
        "real": random.normal(size=rows).tolist(),
        "count": random.poisson(20, rows).tolist(),
        "site": random.choice(["south", "north", "Östlich"], rows).tolist(),
        "treated": (random.random(rows) < 0.5).tolist(),
    }
    for row, cells in enumerate(columns.values()):
        cells[row] = None
    return columns


@pytest.mark.parametrize("rows", SIZES)
def test_mixed_columns_with_missing_cells(rows: int, tmp_path: Path) -> None:
    columns, path = mixed(rows), tmp_path / "data.csv"
    frame = pd.DataFrame(columns)
    frame.to_csv(path, index=False)
    expected = stabsel.learn(path).to_dict()
    polars = pl.DataFrame(columns)
    for data in (
        columns,
        frame,
        frame.convert_dtypes(),
        frame.astype(object),
        frame.astype({"site": pd.CategoricalDtype(["north", "Östlich", "south"])}),
        polars,
        polars.cast({"site": pl.Categorical}),
        pl.concat([polars[:7], polars[7:]], rechunk=False),
    ):
        assert stabsel.learn(data).to_dict() == expected


@pytest.mark.parametrize("rows", SIZES)
def test_numbers_in_any_layout(rows: int, tmp_path: Path) -> None:
    matrix = np.random.default_rng(2).integers(100, size=(rows, 3))
    frame = pd.DataFrame(matrix, columns=["X1", "X2", "X3"], copy=False)
    frame.to_csv(tmp_path / "data.csv", index=False)
    expected = stabsel.learn(tmp_path / "data.csv")
    for data in (
        matrix,
        matrix.astype(np.float32),
        matrix.astype(">f8"),
        matrix.astype(object),
        np.repeat(matrix.astype(float), 2, axis=0)[::2],
        np.frombuffer(b"." + matrix.T.astype(float).tobytes(), offset=1).reshape(3, rows).T,
        frame,
        frame.to_records(index=False),
        pl.DataFrame(matrix, schema=["X1", "X2", "X3"], orient="row"),
    ):
        assert stabsel.learn(data) == expected


def test_categories_keep_their_order_and_lose_unused_levels() -> None:
    levels = ["unused", "low", "medium", "high"]
    y, dose = np.random.default_rng(3).normal(size=30), levels[1:] * 10
    for frame in (
        pd.DataFrame({"y": y, "dose": pd.Categorical(dose, levels)}),
        pl.DataFrame({"y": y, "dose": pl.Series(dose, dtype=pl.Enum(levels))}),
    ):
        mu = stabsel.fit(frame, mu="y ~ dose").coefficients.query("parameter == 'mu'")
        low, medium, high = y.reshape(10, 3).mean(axis=0)
        assert mu["estimate"].tolist() == pytest.approx([low, medium - low, high - low])


def test_every_kind_of_number_is_one() -> None:
    x, y = np.random.default_rng(4).integers(900, size=(2, 40)).tolist()
    expected = stabsel.fit({"x": [*x, None], "y": [*y, 1]}, mu="y ~ x")
    decimals, spans = [*map(Decimal, x), None], [*(timedelta(seconds=at) for at in x), None]
    for column in (
        pd.Series([*x[:9], *decimals[9:]], dtype=object),
        pd.Series(decimals, dtype=pd.ArrowDtype(pa.decimal128(9, 2))),
        pd.Series(spans),
        pd.Series(spans, dtype=object),
        pd.Series(spans, dtype=pd.ArrowDtype(pa.duration("ms"))),
        pd.Series([*map(str, x), "NA"]),
        pl.Series([*x, None], dtype=pl.Int128),
        pl.Series(decimals),
        pl.Series(spans),
    ):
        frame = pl.DataFrame if isinstance(column, pl.Series) else pd.DataFrame
        assert stabsel.fit(frame({"x": column, "y": [*y, 1]}), mu="y ~ x") == expected


def test_a_model_from_a_file_applies_to_any_frame(tmp_path: Path) -> None:
    columns, path = mixed(60), tmp_path / "data.csv"
    path.write_text(pd.DataFrame(columns).to_csv(index=False).replace("True", "TRUE"), "utf-8")
    model = stabsel.fit(path, mu="real ~ site + treated + I(treated * count)")
    unused = {"lists": [[1]] * 60, "until": [date(9999, 12, 31)] * 60}
    for frame in (pd.DataFrame(columns | unused), pl.DataFrame(columns | unused)):
        pd.testing.assert_frame_equal(model.predict(frame), model.predict(path))
    for name in ("count", "site"):
        for frame in (pd.DataFrame, pl.DataFrame):
            assert model.predict(frame(columns | {name: [None] * 60}))["mu"].isna().all()


def test_dates_are_left_out_with_a_note(dag: stabsel.Simulated) -> None:
    days = np.arange(len(dag.data)).astype("datetime64[D]")
    columns = {name: cells.to_numpy() for name, cells in dag.data.items()} | {"day": days}
    for frame in (pd.DataFrame(columns), pl.DataFrame(columns)):
        with pytest.warns(stabsel.DataNote, match="`day` .dates") as notes:
            assert stabsel.learn(frame) == stabsel.learn(dag.data)
        assert notes[0].filename == __file__


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (np.zeros(5), "not a table"),
        (np.zeros((0, 3)), "no rows"),
        (pd.DataFrame(), "no rows"),
        (pl.DataFrame(), "no rows"),
        (pd.DataFrame([[1.0, 2.0]], columns=["a", "a"]), "`a`"),
        ({"a": [1.0, np.inf], "b": [2.0, 1.0]}, "row 2: column `a` is infinite"),
        ({"a": [1j, 2j]}, "`a` holds neither"),
        ({"a": [[1], [2]]}, "`a` holds neither"),
        (pl.DataFrame({"a": [[1], [2]]}), "`a` holds neither"),
        (
            pd.DataFrame({"a": pd.array([[1], [2]], pd.ArrowDtype(pa.list_(pa.int8())))}),
            "`a` holds",
        ),
        ("absent.csv", "absent.csv"),
    ],
)
def test_unfit_data_name_their_fault(data: Any, message: str) -> None:
    with pytest.raises(stabsel.DataError, match=message):
        stabsel.learn(data)


def test_long_codes_of_groups_stay_apart(tmp_path: Path) -> None:
    random, path = np.random.default_rng(1), tmp_path / "data.csv"
    columns = {name: random.normal(size=120).round(3) for name in "xy"}
    frame = pd.DataFrame(columns | {"subject": 10**18 + np.arange(120) // 4})
    frame.to_csv(path, index=False)
    expected = stabsel.edges(path, group="Subject")
    for data in (frame, frame.convert_dtypes(), frame.astype(object), pl.read_csv(path)):
        assert stabsel.edges(data, group="Subject") == expected
    assert stabsel.merge(frame, [stabsel.edges(frame, group="Subject", shard="1/1")]) == expected
