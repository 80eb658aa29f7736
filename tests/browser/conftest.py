"""Reports made by the built command, and a browser to open them in."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
STABSEL = Path(os.environ.get("STABSEL", ROOT / "target/debug/stabsel")).resolve()

# The second column of each data set is renamed to the first of these, and so on.
NAMES = ["<script>", "</svg><img src=x>", "收缩压", "it's $HOME; a\\b"]


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("reports")


@pytest.fixture(scope="session")
def stabsel(folder):
    """Runs a command line in a folder with graph.csv, terms.csv, growth.csv and model.json."""

    def run(line):
        subprocess.run([STABSEL, *shlex.split(line), "--quiet"], cwd=folder, check=True)

    run("simulate dag --variables 8 --degree 3 --rows 400 --out graph.csv")
    run("simulate regression --candidates 6 --terms 5,1 --out terms.csv")
    for data in folder.glob("*.csv"):
        header, rows = data.read_text(encoding="utf-8").split("\n", 1)
        names = header.split(",")
        names[1 : 1 + len(NAMES)] = NAMES
        data.write_text(",".join(names) + "\n" + rows, encoding="utf-8")
    run("simulate growth --out growth.csv")
    run("fit terms.csv --mu 'y ~ .' --out model.json")
    return run


@pytest.fixture
def shell(folder):
    """The output of a line in a real shell, in which `stabsel` is the built command."""
    environment = {**os.environ, "PATH": f"{STABSEL.parent}{os.pathsep}{os.environ['PATH']}"}
    return lambda line: subprocess.check_output(line, shell=True, cwd=folder, env=environment)


@pytest.fixture(scope="session")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert chromium, "install chromium, or set CHROMIUM to its path"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def report(stabsel, folder, browser):
    """Opens a command's report. Any error, or request for another file, fails the test."""
    page = browser.new_page(permissions=["clipboard-read", "clipboard-write"])
    errors, requests, opened = [], [], []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def open_report(line):
        stabsel(f"{line} --out result.json")
        stabsel("report result.json --out page.html")
        opened.append((folder / "page.html").as_uri())
        page.goto(opened[-1])
        return page

    yield open_report
    page.close()
    assert errors == []
    assert requests == opened
