"""What the commands return."""

from __future__ import annotations

import html
import json
from collections.abc import Iterable
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, Unpack

import numpy as np

from . import _keywords, _native, _options, _run
from ._data import Data
from ._errors import UsageError

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    import polars as pl

Format = Literal["text", "json", "csv", "tetrad", "dot", "graphml", "dagitty", "html"]

# The kinds of edge that read the same from both ends.
SYMMETRIC = {"---", "<->", "o-o"}


class Result:
    """What an analysis found.

    Each of its `tables` is an attribute that holds a pandas frame, such as `result.edges` or
    `result.terms`. So is every other field of the result file, such as `result.selected`.
    """

    def __init__(self, outcome: _native.Outcome) -> None:
        self._outcome = outcome

    @property
    def tables(self) -> list[str]:
        """The names of the tables, the main one first."""
        return self._outcome.table_names()

    @property
    def warnings(self) -> list[str]:
        """What there is to know before relying on the result."""
        return self._outcome.warnings()

    def table(self, name: str | None = None) -> pd.DataFrame:
        """One of the `tables`, or else the main one, as a pandas frame."""
        import pandas as pd

        return pd.DataFrame(self._columns(name), copy=False)

    def to_polars(self, name: str | None = None) -> pl.DataFrame:
        """One of the `tables`, or else the main one, as a Polars frame."""
        import polars as pl

        return pl.DataFrame(self._columns(name), nan_to_null=True, strict=False)

    def to_dict(self) -> dict[str, Any]:
        """The result file: what the command writes with `--format json`."""
        fields: dict[str, Any] = json.loads(self.render("json"))
        return fields

    def to_networkx(self) -> nx.Graph[str]:
        """The graph, with the columns of `edges` as each edge's attributes.

        An undirected graph is a `Graph`. Any other is a `DiGraph`, in which an edge of the kinds
        `---`, `<->` and `o-o` runs both ways.
        """
        import networkx as nx

        record = self._fields.get("graph")
        if record is None:
            raise UsageError(f"a result of `{self.command}` holds no graph")
        graph: nx.Graph[str] = nx.Graph() if record["kind"] == "undirected" else nx.DiGraph()
        graph.graph["kind"] = record["kind"]
        graph.add_nodes_from(record["nodes"])
        for edge in record["edges"]:
            attributes = {name: value for name, value in edge.items() if value is not None}
            start, end = attributes.pop("from"), attributes.pop("to")
            graph.add_edge(start, end, **attributes)
            if edge["kind"] in SYMMETRIC:
                graph.add_edge(end, start, **attributes)
        return graph

    @_options.takes(_keywords.Predict)
    def predict(self, data: Data, **options: Unpack[_keywords.Predict]) -> pd.DataFrame:
        """The model's parameters, mean and `centiles` (in percent) for each row of `data`.

        The rows keep the index of a pandas frame.
        """
        import pandas as pd

        predictions = Result(_run.predict(self._outcome, data, options)).table()
        if isinstance(data, pd.DataFrame):
            predictions.index = data.index
        return predictions

    def render(self, format: Format = "text", table: str | None = None) -> str:
        """The result in `format`. CSV holds `table`, or else the main one."""
        return self._outcome.render(format, table)

    def save(
        self, path: str | PathLike[str], format: Format | None = None, table: str | None = None
    ) -> None:
        """Writes the result in `format`, or else in that of the extension. `load` reads JSON."""
        self._outcome.save(path, format, table)

    def _columns(self, name: str | None) -> dict[str, Any]:
        return columns_of(self._outcome.table(name or self.tables[0]))

    @cached_property
    def _fields(self) -> dict[str, Any]:
        return self.to_dict()

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_"):
            if name in self.tables:
                return self.table(name)
            if name in self._fields:
                return self._fields[name]
        raise AttributeError(f"this result has no `{name}`", name=name, obj=self)

    def __dir__(self) -> Iterable[str]:
        return {*super().__dir__(), *self.tables, *self._fields}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.render("json") == other.render("json")

    def __repr__(self) -> str:
        return self.render().rstrip()

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and the notebook's apart.
        return (
            f'<iframe title="stabsel result" srcdoc="{html.escape(self.render("html"))}" '
            'sandbox="allow-scripts allow-downloads" '
            'style="width: 100%; height: 40rem; border: 0"></iframe>'
        )


class Shard:
    """The counts of one part of a run, for `merge`."""

    def __init__(self, partial: _native.Partial) -> None:
        self._partial = partial

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Shard:
        """Reads what `save` or the command's `--shard` wrote."""
        return cls(_native.Partial.load(path))

    def to_dict(self) -> dict[str, Any]:
        """The shard's file."""
        fields: dict[str, Any] = json.loads(self._partial.to_json())
        return fields

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the shard as JSON."""
        self._partial.save(path)

    def __repr__(self) -> str:
        return f"<Shard {self._partial.name()}>"


def load(path: str | PathLike[str]) -> Result:
    """Reads a result that `Result.save` or the command wrote as JSON."""
    return Result(_native.Outcome.load(path))


def columns_of(table: Iterable[tuple[str, bytearray | str]]) -> dict[str, Any]:
    """Unpacks a table from Rust, each of whose columns is floats in memory or a list in JSON."""
    return {
        name: json.loads(cells) if isinstance(cells, str) else np.frombuffer(cells)
        for name, cells in table
    }
