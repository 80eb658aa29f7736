"""Each function gives what its command gives."""

import doctest
import inspect
import re
import shlex
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import stabsel
from support import COMMAND, command_json

KNOWLEDGE = "/knowledge\naddtemporal\n1 X1 X2\n2 X3 X4\n"

GRAPH_CALLS = [
    ("learn", {}, ""),
    (
        "learn",
        {"learner": "pc", "set": {"alpha": 0.05}, "exclude": "X8", "transform": "rank"},
        "--learner pc --set alpha=0.05 --exclude X8 --transform rank",
    ),
    ("stars", {"seed": 5, "threads": 1}, "--seed 5"),
    ("stars", {"grid": {"penalty": np.array([1, 2, 4])}}, "--grid penalty=1,2,4"),
    (
        "stars",
        {"learner": "pc", "grid": {"alpha": "-4:-2:1"}, "log_scale": True, "subsamples": 10},
        "--learner pc --grid alpha=-4:-2:1 --log-scale --subsamples 10",
    ),
    (
        "edges",
        {"c0_grid": (0.5, 0.9), "unpaired": True, "subsamples": 10, "threshold": None},
        "--c0-grid 0.5,0.9 --unpaired --subsamples 10",
    ),
]
MODEL_CALLS = [
    (
        "fit",
        {"mu": "y ~ pb(x1) + x2", "sigma": "~ x3", "link": {"sigma": "log"}, "standardize": True},
        "--mu 'y ~ pb(x1) + x2' --sigma '~ x3' --link sigma=log --standardize",
    ),
    ("select", {"response": "y", "fast": True}, "--response y --fast"),
    ("select", {"response": "y", "set": {"robust": False}}, "--response y --set robust=no"),
    (
        "boost",
        {"mu": "y ~ x1", "mu_scope": "~ x2 + x3", "c0_grid": "0.3,0.9", "subsamples": 10},
        "--mu 'y ~ x1' --mu-scope '~ x2 + x3' --c0-grid 0.3,0.9 --subsamples 10",
    ),
    (
        "tune",
        {"response": "y", "try_": {"k": [2, 6]}, "subsamples": 10, "trial_subsamples": 6},
        "--response y --try k=2,6 --subsamples 10 --trial-subsamples 6",
    ),
]


def saved(frame: pd.DataFrame, folder: Path) -> Path:
    frame.to_csv(folder / "data.csv", index=False)
    return folder / "data.csv"


@pytest.mark.parametrize(("name", "options", "flags"), GRAPH_CALLS + MODEL_CALLS)
def test_a_frame_and_a_path_give_the_commands_json(
    name: str,
    options: dict[str, Any],
    flags: str,
    dag: stabsel.Simulated,
    regression: pd.DataFrame,
    tmp_path: Path,
) -> None:
    frame = dag.data if name in ("learn", "stars", "edges") else regression
    path = saved(frame, tmp_path)
    expected = command_json(name, path, *shlex.split(flags))
    result = getattr(stabsel, name)(frame, **options)
    assert result.to_dict() == expected
    assert getattr(stabsel, name)(path, **options) == result
    for table in result.tables:
        header, *rows = result.render("csv", table).replace("'", "").splitlines()
        assert result.table(table).columns.tolist() == result.to_polars(table).columns
        # An edge list also says what it takes to compare its graph.
        of_graph = {"class", "isolated"} if table == "edges" else set()
        assert set(header.split(",")) <= set(result.table(table).columns) | of_graph
        assert len(rows) == len(result.table(table))


def test_predict_gives_the_commands_json(regression: pd.DataFrame, tmp_path: Path) -> None:
    path, model = saved(regression, tmp_path), tmp_path / "model.json"
    result = stabsel.fit(regression, mu="y ~ x1")
    result.save(model)
    expected = command_json("predict", model, path, "--centiles", "5,50")
    assert stabsel.predict(result, regression, centiles=[5, 50]).to_dict() == expected
    assert stabsel.predict(model, path, centiles=[5, 50]).to_dict() == expected


def test_knowledge_is_a_path_or_a_text(dag: stabsel.Simulated, tmp_path: Path) -> None:
    path = tmp_path / "knowledge.txt"
    path.write_text(KNOWLEDGE)
    expected = command_json("learn", saved(dag.data, tmp_path), "--knowledge", path)
    for knowledge in (path, str(path), KNOWLEDGE):
        assert stabsel.learn(dag.data, knowledge=knowledge).to_dict() == expected


def test_shards_merge_here_and_in_the_command(dag: stabsel.Simulated, tmp_path: Path) -> None:
    whole = stabsel.stars(dag.data)
    shards = [stabsel.stars(dag.data, shard=f"{index}/2") for index in (1, 2)]
    files = [tmp_path / "1.json", tmp_path / "2.json"]
    for shard, file in zip(shards, files, strict=True):
        shard.save(file)
    assert stabsel.merge(dag.data, [files[1], shards[0]]) == whole
    assert command_json("merge", saved(dag.data, tmp_path), *files) == whole.to_dict()
    with pytest.raises(stabsel.DataError, match="missing: 2/2"):
        stabsel.merge(dag.data, shards[:1])


def test_simulate_and_compare_are_the_commands(tmp_path: Path) -> None:
    data, truth, graph = (tmp_path / name for name in ("data.csv", "truth.txt", "graph.json"))
    flags = ["--rows=200", "--variables=6", "--categorical-share=0.3", "--missing-share=0.02"]
    subprocess.run(
        [*COMMAND, "simulate", "dag", *flags, "--out", data, "--truth", truth], check=True
    )
    simulated = stabsel.simulate(
        "dag", rows=200, variables=6, categorical_share=0.3, missing_share=0.02
    )
    written = pd.read_csv(data, dtype=object).astype(simulated.data.dtypes)
    pd.testing.assert_frame_equal(simulated.data, written, check_exact=True)
    result = stabsel.learn(simulated.data)
    assert len(simulated.truth) == truth.read_text().count("-->")
    result.save(graph)
    expected = command_json("compare", graph, truth)
    assert stabsel.compare(result, simulated) == stabsel.compare(graph, str(truth)) == expected


@pytest.mark.parametrize(
    "name", ["learn", "stars", "edges", "fit", "predict", "select", "boost", "tune"]
)
def test_every_flag_is_a_documented_keyword(name: str) -> None:
    usage = subprocess.check_output([*COMMAND, name, "--help"], text=True)
    flags = {flag.replace("-", "_") for flag in re.findall(r"^ +--([\w-]+)", usage, re.MULTILINE)}
    keywords = inspect.signature(getattr(stabsel, name)).parameters
    words = set(re.findall(r"\w+", getattr(stabsel, name).__doc__))
    # A result is written by its `save`, and a prediction draws nothing.
    apart = {"format", "table", "out", "report", "no_replace", "seed"}
    assert "columns" in flags
    assert flags - apart <= {keyword.rstrip("_") for keyword in keywords}
    assert keywords.keys() - {"data", "result"} <= words


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"subsample": 10}, stabsel.UsageError, "no option `subsample`.*subsamples"),
        ({"subsamples": "many"}, stabsel.UsageError, "`subsamples`: invalid type"),
        ({"cutoff": float("nan")}, stabsel.UsageError, "`cutoff` cannot be nan"),
        ({"learner": "bos"}, stabsel.UsageError, "boss"),
        ({"grid": [1, 2]}, stabsel.UsageError, "`grid` takes a dictionary"),
        ({"grid": {"penalty": "4:1"}}, stabsel.UsageError, "4:1"),
        ({"threads": 0}, stabsel.UsageError, "`threads`"),
        ({"shard": "3/2"}, stabsel.UsageError, "3/2"),
        ({"shards": 2}, stabsel.UsageError, "`client`"),
        ({"knowledge": "absent.txt"}, stabsel.DataError, "absent.txt"),
        ({"knowledge": "addtemporal\n1 X1\n2 Z\n"}, stabsel.DataError, "line 3"),
    ],
)
def test_a_wrong_call_names_its_fault(
    options: dict[str, Any], error: type[Exception], message: str, dag: stabsel.Simulated
) -> None:
    with pytest.raises(error, match=message):
        stabsel.stars(dag.data, **options)


def test_an_unstable_grid_comes_with_its_path(dag: stabsel.Simulated) -> None:
    with pytest.raises(stabsel.UnstableError) as caught:
        stabsel.stars(dag.data, grid={"penalty": [0.1, 0.2]}, cutoff=0.001)
    assert [point["values"]["penalty"] for point in caught.value.path] == [0.2, 0.1]


def test_the_command_returns_its_status() -> None:
    assert subprocess.run([*COMMAND, "stars"], capture_output=True, check=False).returncode == 2


def test_the_packages_example_runs() -> None:
    failed, attempted = doctest.testmod(stabsel)
    assert attempted
    assert not failed
