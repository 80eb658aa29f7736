"""From frames and arrays to the columns that Rust copies, with no Python work for each cell."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import DataError

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

Data: TypeAlias = (
    "pd.DataFrame | pl.DataFrame | NDArray[Any] | Mapping[str, ArrayLike] | str | os.PathLike[str]"
)


class Labels(NamedTuple):
    """Categories, as positions among the levels, with -1 for a missing one."""

    levels: list[str]
    codes: NDArray[np.int32]
    keeps_order: bool = False


# `None` stands for lists and other objects, which are an error only if the job uses their column.
Cells: TypeAlias = NDArray[np.float64] | Labels | None

Column: TypeAlias = tuple[str, Cells]

# Columns, the contents of a file, or its path.
Source: TypeAlias = list[Column] | bytes | Path

# In fewer rows, copying a frame whole costs less than asking it for each column.
FEW_ROWS = 4096

# What pandas infers for a column of Python numbers.
NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal"}

# From here on, neighbouring whole numbers are one float.
LONG_CODE = 2**53


def source_of(data: Data, labels: Iterable[str] = ()) -> Source:
    """`labels` names the columns of groups and strata, whose whole numbers must not be rounded."""
    exact = {name.lower() for name in labels}
    if isinstance(data, str | os.PathLike):
        return Path(data)
    if type(data) is np.ndarray and data.ndim == 2 and data.dtype.kind in "fiu" and not exact:
        return _of_matrix(_numbered(data.shape[1]), data)
    if "polars" in sys.modules:
        import polars as pl

        if isinstance(data, pl.DataFrame):
            return _of_polars(data, exact)
    return _of_pandas(_as_pandas(data), exact)


def _numbered(columns: int) -> list[str]:
    return [f"X{number}" for number in range(1, columns + 1)]


def _of_matrix(names: Iterable[str], matrix: NDArray[Any]) -> list[Column]:
    return list(zip(names, np.asfortranarray(matrix, np.float64).T, strict=True))


def _as_pandas(data: Any) -> pd.DataFrame:
    import pandas as pd

    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, np.ndarray) and data.ndim == 2:
        return pd.DataFrame(data, columns=_numbered(data.shape[1]))
    if isinstance(data, Mapping) or (isinstance(data, np.ndarray) and data.dtype.names):
        return pd.DataFrame(data)
    raise DataError(
        f"this {type(data).__name__} is not a table; give a data frame, an array with rows and "
        "columns, a mapping of columns or a path"
    )


def _of_pandas(frame: pd.DataFrame, exact: Collection[str]) -> list[Column]:
    names = list(map(str, frame.columns.tolist()))
    is_small = len(frame) < FEW_ROWS and not exact
    if is_small and all(map(_is_plain_number, set(frame.dtypes.tolist()))):
        return _of_matrix(names, frame.to_numpy(np.float64))
    columns = zip(names, frame.items(), strict=True)
    return [
        (name, _pandas_cells(_pandas_unrounded(series) if name.lower() in exact else series))
        for name, (_, series) in columns
    ]


def _pandas_unrounded(series: pd.Series[Any]) -> pd.Series[Any]:
    import pandas as pd

    is_whole = pd.api.types.infer_dtype(series) == "integer"
    is_long = is_whole and (series.dropna().abs() >= LONG_CODE).any()
    return series.astype("string") if is_long else series


def _is_plain_number(dtype: object) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "fiu"


def _pandas_cells(series: pd.Series[Any]) -> Cells:
    import pandas as pd

    dtype = series.dtype
    if _is_plain_number(dtype):
        return np.ascontiguousarray(series.to_numpy(), np.float64)
    if isinstance(dtype, pd.CategoricalDtype):
        levels = dtype.categories.astype(str).tolist()
        return Labels(levels, np.asarray(series.cat.codes, np.int32), keeps_order=True)
    inferred = pd.api.types.infer_dtype(series)
    if dtype.kind == "c" or inferred == "complex":
        return None
    if dtype.kind == "m" or inferred == "timedelta":
        return _pandas_floats(pd.to_timedelta(series).dt.total_seconds())
    if dtype.kind in "fiu" or inferred in NUMBERS:
        return _pandas_floats(series)
    try:
        codes, distinct = series.factorize()
    except (TypeError, NotImplementedError):
        return None
    if all(isinstance(cell, Real | Decimal) and not isinstance(cell, bool) for cell in distinct):
        return np.array([*map(float, distinct), np.nan], np.float64).take(codes)
    return Labels(distinct.astype(str).tolist(), codes.astype(np.int32))


def _pandas_floats(series: pd.Series[Any]) -> NDArray[np.float64]:
    return np.ascontiguousarray(series.to_numpy(np.float64, na_value=np.nan))


def _of_polars(frame: pl.DataFrame, exact: Collection[str]) -> list[Column]:
    kinds = set(frame.dtypes)
    is_small = frame.height < FEW_ROWS and not exact
    if is_small and all(map(_is_numpy_number, kinds)):
        return _of_matrix(frame.columns, frame.to_numpy())
    return [
        (name, _polars_cells(_polars_unrounded(series) if name.lower() in exact else series))
        for name, series in frame.to_dict().items()
    ]


def _is_numpy_number(dtype: pl.DataType) -> bool:
    return dtype.is_float() or (dtype.is_integer() and "128" not in str(dtype))


def _polars_unrounded(series: pl.Series) -> pl.Series:
    is_long = series.dtype.is_integer() and (series.cast(float).abs() >= LONG_CODE).any()
    return series.cast(str) if is_long else series


def _polars_cells(series: pl.Series) -> Cells:
    import polars as pl

    def codes(series: pl.Series) -> NDArray[np.int32]:
        return series.to_physical().cast(pl.Int32).fill_null(-1).to_numpy()

    dtype = series.dtype
    if _is_numpy_number(dtype):
        return np.ascontiguousarray(series.to_numpy(), np.float64)
    if dtype.is_numeric():
        return series.cast(pl.Float64).to_numpy()
    if isinstance(dtype, pl.Duration):
        per_second = {"ms": 1e3, "us": 1e6, "ns": 1e9}[dtype.time_unit]
        return np.asarray(series.to_physical().cast(pl.Float64).to_numpy() / per_second, np.float64)
    if isinstance(dtype, pl.Enum):
        return Labels(dtype.categories.to_list(), codes(series), keeps_order=True)
    if dtype == pl.Boolean:
        return Labels(["False", "True"], codes(series))
    if dtype.is_nested() or dtype in (pl.Object, pl.Binary):
        return None
    text = series.cast(pl.String)
    levels = text.drop_nulls().unique()
    return Labels(levels.to_list(), codes(text.cast(pl.Enum(levels))))
