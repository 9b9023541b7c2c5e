"""Reports in a project's reports/ folder."""

import re

import pytest

from benchhouse import BenchError
from benchhouse.project import Project
from benchhouse.reporting.report import report_folders
from site_support import Page, render_site
from support import ROOT


def test_the_example_in_the_docs_works_in_every_format_and_joins_the_site(nightly):
    manual = (ROOT / "docs/reports.md").read_text("utf-8")
    for path, body in re.findall(r"`(reports/slowest/[\w.]+)`:\n\n```\w+\n(.*?)```", manual, re.DOTALL):
        nightly.write(path, body)
    assert re.search(r"slower +15.00 ms\nsteady +3.000 ms", nightly.render("slowest"))
    assert "| slower " in nightly.render("slowest", "markdown")
    assert nightly.render("slowest", "csv").splitlines()[1].startswith("slower,")
    site = render_site(nightly)
    assert [bar["width"] for bar in Page(site / "slowest.html").all("rect")] == ["100.0%", "20.0%"]
    assert "Slowest benchmarks" in Page(site / "index.html").text


@pytest.mark.parametrize("name", ["history", "weekly"])
def test_a_report_may_extend_a_built_in_one_and_inherits_its_queries(nightly, name):
    nightly.write(f"reports/{name}/owner.sql", "SELECT 'storage' AS team")
    nightly.write(
        f"reports/{name}/report.j2",
        '{% extends "history/report.j2" %}{% block intro %}{{ ui.paragraph("For " ~ owner[0].team) }}{% endblock %}',
    )
    assert re.search(r"For storage.*regressed \+50.0%", nightly.render(name), re.DOTALL)
    assert "For storage" in Page(render_site(nightly) / f"{name}.html").text


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("rows.sql", "-- Note\nSELECT 1,\n  nope\nFROM runs", r"rows\.sql:3: .*nope"),
        ("rows.sql", "SELECT 1;\nSELECT\nFROM FROM", r"rows\.sql:3: .*syntax"),
        ("rows.sql", "SELECT 1;\n\nSELECT nope FROM runs", r"rows\.sql:3: .*nope"),
        ("rows.sql", "-- Nothing yet", r"rows\.sql: the query is empty"),
        ("rows.sql", "DELETE FROM stored_runs", r"rows\.sql: .*read-only"),
        ("report.j2", "\n{% for %}", r"report\.j2:2: "),
        ("report.j2", "\n\n{{ rows[0].nope }}", r"report\.j2:3: the row has no column 'nope'"),
        ("report.j2", "\n{{ rows[0].n | nope }}", r"report\.j2:2: .*nope"),
        ("report.j2", '\n{{ "x" | scaled("s") }}', r"report\.j2:2: "),
        ("report.j2", '\n{{ ui.table(["a"], [[1, 2]]) }}', r"mine/report\.j2:2: a table has 1 header"),
        ("report.j2", '\n{% include "nope.j2" %}', r"report\.j2:2: there is no template nope"),
        ("report.j2", b"caf\xe9", r"mine.*utf-8"),
    ],
)
def test_errors_name_the_file_and_line(nightly, file, content, message):
    nightly.write("reports/mine/rows.sql", "SELECT 1 AS n")
    nightly.write("reports/mine/report.j2", "{{ rows[0].n }}")
    nightly.write(f"reports/mine/{file}", content)
    with pytest.raises(BenchError, match=message):
        nightly.render("mine", "html")


def test_reports_do_not_see_each_others_temporary_tables(nightly):
    for name in ("one", "two words"):
        nightly.write(f"reports/{name}/setup.sql", f"CREATE TEMP TABLE mine AS SELECT '{name}' AS values")
        nightly.write(f"reports/{name}/rows.sql", "FROM mine")
        nightly.write(f"reports/{name}/report.j2", "{{ rows[0].values }}")
    site = render_site(nightly)
    assert (site / "two words.html").read_text() == "two words\n"
    assert {"class": "tile", "href": "two%20words.html"} in Page(site / "reports.html").all("a")


def test_a_report_cannot_take_the_place_of_a_page_of_the_site(nightly):
    nightly.write("reports/runs/report.j2", "mine")
    with pytest.raises(BenchError, match="another name"):
        render_site(nightly)


def test_a_checkout_of_benchhouse_has_no_reports_of_its_own(house):
    house.write("src/benchhouse/warehouse/__init__.py", "")
    house.write("reports/layout/html.j2", "")
    assert "layout" not in report_folders(Project.find())


def test_a_query_alone_is_a_report(nightly):
    nightly.write("reports/sums/rows.sql", "SELECT benchmark, sum(value) AS s FROM results GROUP BY 1 ORDER BY 1")
    assert Page(nightly.render("sums", "html")).rows == [
        ["benchmark", "s"],
        ["slower", "0.2500"],
        ["steady", "0.06000"],
    ]


def test_reports_can_share_a_template(nightly):
    nightly.write("reports/common/footer.j2", "Shared")
    nightly.write("reports/mine/report.j2", '{% include "common/footer.j2" %}')
    assert nightly.render("mine") == "Shared\n"


def test_every_built_in_report_has_the_blocks_to_extend(house):
    for folder in report_folders(Project.find()).values():
        assert re.findall(r"{% block (\w+)", (folder / "report.j2").read_text("utf-8")) == ["intro", "more"], folder


def test_the_number_filters_take_decimals_and_infinity(house):
    house.load(house.write("a.csv", "benchmark,value\nparse,1\n"))
    house.write("reports/mine/rows.sql", "SELECT 0.0015 AS budget, 'inf'::DOUBLE AS endless")
    house.write(
        "reports/mine/report.j2",
        "{{ rows[0].budget | digits }}, {{ rows[0].budget | scaled('s') }}, {{ rows[0].endless | scaled('x') }}",
    )
    assert house.render("mine") == "0.001500, 1.500 ms, inf x\n"
