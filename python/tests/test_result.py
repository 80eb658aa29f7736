"""What can be done with a result."""

import html
import pickle
import re
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import stabsel


def test_tables_and_fields_are_attributes(dag: stabsel.Simulated) -> None:
    result = stabsel.stars(dag.data)
    fields = result.to_dict()
    pd.testing.assert_frame_equal(result.edges, pd.DataFrame(fields["graph"]["edges"]))
    assert result.path["instability"].tolist() == [at["instability"] for at in fields["path"]]
    assert result.selected == fields["selected"]
    assert {"edges", "selected", "save"} <= set(dir(result))
    assert not hasattr(result, "terms")
    with pytest.raises(stabsel.UsageError, match="frequencies"):
        result.table("frequency")


def test_networkx_has_a_collider_and_an_undirected_edge() -> None:
    a, b, c, d, e, alone = np.random.default_rng(1).normal(size=(6, 500))
    columns = {"a": a, "b": b, "c": a + b + c, "d": d, "e": d + e, "alone": alone}
    graph = stabsel.learn(columns).to_networkx()
    assert list(graph.nodes) == list(columns)
    assert set(graph.edges(data="kind")) == {
        ("a", "c", "-->"),
        ("b", "c", "-->"),
        ("d", "e", "---"),
        ("e", "d", "---"),
    }
    assert graph["d"]["e"]["weight"] == pytest.approx(np.corrcoef(d, d + e)[0, 1])
    assert type(stabsel.learn(columns, learner="glasso").to_networkx()) is nx.Graph


@pytest.mark.parametrize("learner", ["boss", "fci", "mb"])
def test_networkx_finds_shortest_paths_in_graphml(learner: str) -> None:
    a, b, c = np.random.default_rng(1).normal(size=(3, 2000))
    result = stabsel.learn({"a": a, "b": b - a, "c": b - a + c}, learner=learner)
    loaded, direct = nx.parse_graphml(result.render("graphml")), result.to_networkx()
    assert type(loaded) is type(direct)
    for ours, theirs in (("kind", "kind"), ("required", "required"), ("signed_weight", "weight")):
        assert set(loaded.edges(data=ours)) == set(direct.edges(data=theirs))
    length = sum(abs(direct[start][end].get("weight", 1)) for start, end in ("ab", "bc"))
    for path in (["a", "b", "c"], ["c", "b", "a"]):
        assert nx.single_source_dijkstra(loaded, path[0], path[2]) == (pytest.approx(length), path)


def test_predictions_are_least_squares_and_keep_the_index(regression: pd.DataFrame) -> None:
    new = pd.DataFrame({"x1": [0.5, np.nan, -1.0]}, index=["p", "q", "r"])
    predicted = stabsel.fit(regression, mu="y ~ x1").predict(new, centiles=[50])
    line = np.polyfit(regression["x1"], regression["y"], 1)
    assert predicted.index.tolist() == ["p", "q", "r"]
    for column in ("mu", "mean", "centile_50"):
        np.testing.assert_allclose(predicted[column], np.polyval(line, new["x1"]), rtol=1e-6)


def test_a_result_survives_a_file_and_a_pickle(regression: pd.DataFrame, tmp_path: Path) -> None:
    result = stabsel.select(regression, response="y", fast=True)
    result.save(tmp_path / "result.json")
    for copy in (stabsel.load(tmp_path / "result.json"), pickle.loads(pickle.dumps(result))):
        assert copy == result
        pd.testing.assert_frame_equal(copy.predict(regression), result.predict(regression))


def test_the_extension_chooses_the_format(dag: stabsel.Simulated, tmp_path: Path) -> None:
    result = stabsel.learn(dag.data)
    for name in ("graph.graphml", "graph.txt", "graph.html"):
        result.save(tmp_path / name)
    assert nx.read_graphml(tmp_path / "graph.graphml").number_of_nodes() == 8
    assert (tmp_path / "graph.txt").read_text() == f"{result!r}\n"
    assert (tmp_path / "graph.html").read_text() == result.render("html")
    with pytest.raises(stabsel.UsageError, match="does not show a format"):
        result.save(tmp_path / "graph.xyz")


def test_a_notebook_shows_the_page_in_a_frame(dag: stabsel.Simulated) -> None:
    result = stabsel.learn(dag.data.rename(columns={"X1": '"><b>'}))
    frame = re.fullmatch(r'<iframe [^<>]*srcdoc="([^"<>]*)"[^<>]*></iframe>', result._repr_html_())
    assert frame
    assert html.unescape(frame[1]) == result.render("html")
    assert "<svg" in result.render("html")


def test_warnings_are_issued_and_kept(dag: stabsel.Simulated) -> None:
    with pytest.warns(stabsel.AnalysisWarning, match="twin") as issued:
        result = stabsel.learn(dag.data.assign(twin=dag.data["X1"]))
    assert [str(warning.message) for warning in issued] == result.warnings
