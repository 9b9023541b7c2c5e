"""The site of the examples, in headless Chromium."""

import shutil
from urllib.parse import urldefrag

import pytest

from site_support import render_site
from support import ROOT, House

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MIXED = """{% call ui.page("Mixed") %}{{ ui.table(["Name", "Time", "Ratio"], [
    ["case10", 0.0012 | scaled("s"), ui.toned("3x slower", "bad", 0.33)],
    ["case2", none, ui.toned("2x faster", "good", 2)],
    ["case1", 1500 | scaled("s"), ui.toned("1.5x slower", "bad", 0.67)],
    ["case3", 0.0009 | scaled("s"), none],
]) }}{% endcall %}"""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    house = House(tmp_path_factory.mktemp("project"))
    house.write("bench.toml", "")
    house.write("reports/mixed/report.j2", MIXED)
    house.load(ROOT / "examples/logs")
    house.write("mixed.html", house.render("mixed", "html"))
    return render_site(house)


@pytest.fixture
def page(browser, site):
    """A phone-sized page that may log no error, and request nothing but the site's own files."""
    faults = []
    with browser.new_context(viewport={"width": 375, "height": 700}, offline=True) as context:
        page = context.new_page()
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(site.parent.as_uri()) or faults.append(request.url))
        yield page
    assert faults == []


def test_every_link_leads_to_a_page_that_fits_a_phone(page, site):
    found, pending = set(), {(site / "index.html").as_uri()}
    while pending:
        url = pending.pop()
        found.add(url)
        assert url.startswith(site.as_uri())
        if url.endswith(".csv"):
            continue
        page.goto(url)
        links, width, has_target = page.evaluate(
            """[[...document.links].map(link => link.href), document.documentElement.scrollWidth,
                !location.hash || !!document.getElementById(location.hash.slice(1))]"""
        )
        assert width <= 375, url
        assert has_target, url
        pending |= set(links) - found
    files = {path.as_uri() for path in site.rglob("*") if path.suffix in (".html", ".csv")}
    assert {urldefrag(url).url for url in found} == files


@pytest.mark.parametrize("path", ["site/mixed.html", "mixed.html"])
def test_columns_sort_by_size_with_empty_cells_last(page, site, path):
    def order_after_click(header):
        page.get_by_role("button", name=header).click()
        return [name.removeprefix("case") for name in page.locator("td:first-child").all_inner_texts()]

    page.goto((site.parent / path).as_uri())
    assert order_after_click("Time") == ["3", "10", "1", "2"]
    assert order_after_click("Time") == ["1", "10", "3", "2"]
    assert order_after_click("Name") == ["1", "2", "3", "10"]
    assert order_after_click("Ratio") == ["10", "1", "2", "3"]


def test_a_filter_keeps_the_rows_that_have_every_word(page, site):
    page.goto((site / "series.html").as_uri())
    rows = page.locator("tbody tr:visible")
    total = rows.count()
    page.get_by_role("searchbox").fill("MEMORY parse_json")
    assert rows.count() == 1
    assert page.locator("output").inner_text() == f"1 of {total} rows"
    rows.get_by_role("link").click()
    assert page.locator("h1").inner_text() == "parse_json"


def test_tables_are_complete_without_scripts(browser, page, site):
    page.goto((site / "runs.html").as_uri())
    with browser.new_context(java_script_enabled=False, offline=True) as context:
        plain = context.new_page()
        plain.goto(page.url)
        assert plain.locator("tbody tr:visible").count() == len(list((site / "runs").iterdir()))
        assert plain.locator("input, button").count() == 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_toned_text_has_readable_contrast(page, site, scheme):
    def luminance(colour):
        channels = [int(part) / 255 for part in colour.removeprefix("rgb(").removesuffix(")").split(",")]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    page.emulate_media(color_scheme=scheme)
    for name in ("shark", "history", "series"):
        page.goto((site / f"{name}.html").as_uri())
        pairs = page.locator(".tone").evaluate_all(
            "all => all.map(e => getComputedStyle(e)).map(s => [s.color, s.backgroundColor])"
        )
        assert pairs
        for pair in pairs:
            darker, lighter = sorted(map(luminance, pair))
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair  # WCAG 2, level AA
