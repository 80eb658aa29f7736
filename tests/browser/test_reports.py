"""What a reader of a report sees and does."""

import csv
from xml.etree import ElementTree

import pytest

pytestmark = pytest.mark.browser

TERMS = "terms.csv --response y --subsamples 6"

# Each command, and pictures that its report must have.
COMMANDS = {
    "learn graph.csv --learner fci": ["The graph"],
    "stars graph.csv": ["Instability path", "The graph", "Edge frequencies"],
    "edges graph.csv --subsamples 6": ["The graph", "Edge frequencies"],
    "edges graph.csv --subsamples 6 --c0-grid 0.5,0.9": ["Confidence ranking"],
    "fit terms.csv --mu 'y ~ .'": ["Mean of y by <script>", "Centiles of y", "Worm plots by"],
    "predict model.json terms.csv --centiles 5,95": ["Predicted y"],
    f"select {TERMS}": ["Terms for the mean", "Terms for the spread", "Worm plot"],
    f"boost {TERMS} --c0-grid 0.5,0.9": ["Selection as", "Confidence ranking"],
    f"tune {TERMS} --try c0=0.5,0.9": ["Scores of the configurations"],
}

# The texts that are on view, but reach out of their picture.
CLIPPED = """Array.from(document.querySelectorAll("svg[role=img] text")).filter((text) => {
    const [a, b] = [text, text.closest("svg[role=img]")].map((of) => of.getBoundingClientRect());
    const sides = [a.left - b.left, a.top - b.top, b.right - a.right, b.bottom - a.bottom];
    return a.width > 0 && Math.min(...sides) < -0.5;
}).map((text) => text.textContent)"""


@pytest.mark.parametrize(("command", "expected"), COMMANDS.items(), ids=COMMANDS)
def test_a_report_has_its_pictures_and_names_stay_text(report, command, expected):
    page = report(command)
    assert page.locator("h1").inner_text().endswith(".")
    titles = page.locator("figure h3").all_text_contents()
    for title in expected:
        assert any(shown.startswith(title) for shown in titles), titles

    drawn = page.locator("svg text").all_text_contents()
    assert any("<script>" in text for text in drawn)
    assert any("收缩压" in text for text in drawn)
    assert page.locator("script").count() == 1
    assert page.locator("img").count() == 0
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert page.evaluate(CLIPPED) == []


def test_tables_sort_both_ways_and_keep_their_rows(report):
    table = report("learn graph.csv").locator("table").first
    headings = table.locator("th").all_text_contents()

    def rows():
        each = table.locator("tbody tr").all()
        return [row.locator("td").all_text_contents() for row in each]

    def sorted_by(heading):
        table.get_by_role("button", name=heading).click()
        return [row[headings.index(heading)] for row in rows()]

    before = rows()
    assert any("<script>" in row for row in before)
    weights = [float(row[headings.index("weight")]) for row in before]
    assert sorted(weights) != weights
    assert [float(cell) for cell in sorted_by("weight")] == sorted(weights)
    assert [float(cell) for cell in sorted_by("weight")] == sorted(weights)[::-1]
    plain = [name for name in sorted_by("from") if name.isascii() and name.isalnum()]
    assert len(set(plain)) > 1
    assert plain == sorted(plain)
    assert sorted(rows()) == sorted(before)


def test_each_picture_saves_with_its_title_legend_and_caption(report):
    page = report("stars graph.csv")
    page.get_by_role("slider").fill("0.5")
    figures = page.locator("figure").all()
    assert len(figures) == 5
    for figure in figures:
        with page.expect_download() as download:
            figure.get_by_role("button", name="Save SVG").click()
        assert download.value.suggested_filename.endswith(".svg")
        root = ElementTree.parse(download.value.path()).getroot()
        saved = " ".join(text.text or "" for text in root.iter("{http://www.w3.org/2000/svg}text"))
        for words in figure.locator("h3, li, figcaption, .found p").all_text_contents():
            assert words.removeprefix("0.00") in saved
        assert root.get("viewBox").split()[2:] == [root.get("width"), root.get("height")]


def test_the_pointer_reads_out_the_centiles_that_the_model_predicts(report, shell, folder):
    page = report("fit growth.csv --family GA --mu 'weight ~ pb(age, by = sex)'")
    chart = page.locator("figure", has_text="for sex = girl")
    chart.locator('.wide .readout[data-tip^="age 5\\a"]').hover()
    shown = dict(
        line.split(": ") for line in page.get_by_role("tooltip").inner_text().split("\n")[1:]
    )

    (folder / "girl.csv").write_text("sex,age\ngirl,5\n")
    output = shell("stabsel predict result.json girl.csv --centiles 3,97 --format csv --quiet")
    [predicted] = csv.DictReader(output.decode().splitlines())
    for percent in (3, 97):
        expected = pytest.approx(float(predicted[f"centile_{percent}"]), rel=1e-3)
        assert float(shown[f"{percent}%"]) == expected

    page.locator("h1").hover()
    assert page.get_by_role("tooltip").is_hidden()


def test_predictions_have_the_centiles_that_were_asked_for_but_not_the_rows(report):
    page = report("predict model.json terms.csv --centiles 0.4,99.6")
    lines = page.locator("figure", has_text="Centiles of y").locator(".wide text")
    assert {"0.4%", "99.6%"} <= set(lines.all_text_contents())
    headings = page.locator(".table", has_text="Predictions (").locator("th").all_text_contents()
    assert "centile 0.4" in headings
    assert not {"y", "<script>"} & set(headings)
