"""The command that a page offers."""

import json
import shlex
import shutil

import pytest

pytestmark = pytest.mark.browser

AWKWARD = "it's $HOME; a\\b"
FORMULA = shlex.quote("y ~ `<script>` * `收缩压` + pb(x5)")
TERMS = f"terms.csv --response y --subsamples 6 --exclude {shlex.quote(AWKWARD)}"

COMMANDS = [
    f"learn graph.csv --learner fci --knowledge knowledge.txt --adjust {shlex.quote(AWKWARD)}",
    "stars graph.csv --seed 4 --exclude '<script>,</svg>*'",
    "stars graph.csv --learner pc --grid alpha=-3:-1:1 --log-scale --rule monotone --cutoff 0.3",
    "edges graph.csv --subsamples 6 --c0-grid 0.5,0.9 --unpaired --missing -99",
    f"fit terms.csv --mu {FORMULA} --sigma '~ .' --standardize",
    "fit growth.csv --family auto --mu 'weight ~ age'",
    "predict model.json terms.csv --centiles 2.5,50 --intervals",
    f"select {TERMS}",
    f"boost {TERMS} --c0-grid 0.5,0.9",
    f"tune {TERMS} --try c0=0.5,off --try engine=stepwise,lasso",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_copied_command_gives_the_same_result(report, shell, folder, command):
    (folder / "knowledge.txt").write_text("addtemporal\n1 X1\n2 X8\n")
    page = report(command)
    page.get_by_role("button", name="Copy").click()
    page.get_by_role("button", name="Copied").wait_for()
    line = page.evaluate("navigator.clipboard.readText()")
    assert line.split()[1] == command.split()[0]

    data = next(word for word in command.split() if word.endswith(".csv"))
    shutil.copy(folder / data, folder / "data.csv")
    again = json.loads(shell(f"{line} --format json --quiet"))
    assert again == json.loads((folder / "result.json").read_text(encoding="utf-8"))
