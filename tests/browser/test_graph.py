"""Looking things up in a graph."""

import io
import json
import re

import pytest
from pypdf import PdfReader

pytestmark = pytest.mark.browser

# Few rows leave some edges fragile.
EDGES = "edges graph.csv --learner pc --subsamples 20 --fraction 0.15 --ensemble preserved"

PLACES = "(dots) => Array.from(dots.children, (dot) => dot.getAttribute('transform'))"


@pytest.fixture
def page(report):
    return report(EDGES)


@pytest.fixture
def edges(page, folder):
    return json.loads((folder / "result.json").read_text(encoding="utf-8"))["graph"]["edges"]


def pairs(edges):
    return {(edge["from"], edge["to"]) for edge in edges}


def assert_shows(page, edges):
    """The picture and the table have just these edges."""
    rows = page.locator("table.links tbody tr:visible").all()
    cells = [row.locator("td").all_text_contents() for row in rows]
    assert {(row[0], row[2]) for row in cells} == pairs(edges)
    drawn = page.locator(".wide [data-link]:not([display])")
    tips = drawn.evaluate_all("(all) => all.map((link) => link.dataset.tip.split('\\n')[0])")
    assert set(tips) == {" ".join(row[:3]) for row in cells}


def test_a_search_shows_one_variables_edges(page, edges):
    search = page.get_by_label("Find a variable")
    for typed, name in [("<script>", "<script>"), ("it's $home", "it's $HOME; a\\b")]:
        search.fill(typed)
        own = [edge for edge in edges if name in (edge["from"], edge["to"])]
        assert 0 < len(own) < len(edges)
        assert_shows(page, own)
        assert page.locator(".found button").count() == len(own)
    search.fill("nobody")
    assert_shows(page, [])
    assert "No variable" in page.locator(".found p").inner_text()
    search.fill("")
    assert_shows(page, edges)


def test_a_click_chooses_a_variable_and_then_its_neighbour(page, edges):
    search = page.get_by_label("Find a variable")
    page.locator(".wide [data-node]", has_text="收缩压").click()
    assert search.input_value() == "收缩压"
    page.locator(".found button").first.click()
    name = search.input_value()
    assert {(name, "收缩压"), ("收缩压", name)} & pairs(edges)
    assert_shows(page, [edge for edge in edges if name in (edge["from"], edge["to"])])


def test_the_slider_keeps_the_edges_from_a_frequency_up(page, edges):
    page.get_by_role("slider").fill("0.6")
    stable = [edge for edge in edges if edge["stable"]]
    assert 0 < len(stable) < len(edges)
    assert_shows(page, stable)


def test_a_table_is_searched(report, stabsel, folder):
    stabsel("simulate dag --variables 30 --degree 3 --rows 400 --out wide.csv")
    page = report(EDGES.replace("graph.csv", "wide.csv"))
    edges = json.loads((folder / "result.json").read_text())["graph"]["edges"]
    page.locator(".table", has_text="Edges (").get_by_role("searchbox").fill("Fragile")
    fragile = [edge for edge in edges if not edge["stable"]]
    assert 0 < len(fragile) < len(edges)
    assert page.locator("table.links tbody tr:visible").count() == len(fragile)


def test_an_edge_tells_its_numbers_under_the_pointer(page, edges):
    page.get_by_role("slider").fill("0.6")
    page.locator('.wide [data-link="0"]').last.hover()
    first = max(edges, key=lambda edge: (edge["frequency"], edge["strength"]))
    tip = page.get_by_role("tooltip").inner_text()
    assert tip.startswith(first["from"])
    assert f"weight: {first['weight']:+.2f}" in tip


def test_the_last_edges_of_a_large_graph_can_be_found(report, stabsel, folder):
    stabsel("simulate dag --variables 400 --degree 4 --rows 300 --out large.csv")
    page = report("learn large.csv --learner mb")
    edges = json.loads((folder / "result.json").read_text())["graph"]["edges"]
    assert page.locator("table.links tbody tr:visible").count() < len(edges)
    at_first = page.locator(".dots").evaluate(PLACES)
    name = min(edges, key=lambda edge: edge["strength"])["from"]
    page.get_by_label("Find a variable").fill(name)
    own = [edge for edge in edges if name in (edge["from"], edge["to"])]
    assert page.locator("table.links tbody tr:visible").count() == len(own)
    assert page.locator(".dots text:visible").count() == len(own) + 1
    assert page.locator(".dots circle:visible").count() == len(own) + 1

    page.get_by_label("Find a variable").fill("")
    assert page.locator(".dots").evaluate(PLACES) == at_first
    page.get_by_role("button", name="Show all").click()
    assert page.locator("table.links tbody tr:visible").count() == len(edges)


def test_a_printed_table_has_its_headings_on_every_sheet(page):
    sheets = PdfReader(io.BytesIO(page.pdf(width="20cm", height="4cm"))).pages
    texts = [sheet.extract_text() for sheet in sheets]
    with_rows = [text for text in texts if re.search(r"(stable|fragile) +\d\.\d\d", text)]
    assert len(with_rows) > 1
    assert all("verdict" in text for text in with_rows)
