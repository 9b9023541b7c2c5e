"""What the site says, for ordinary, empty, odd and large warehouses."""

import csv
import io
import json
import re

import pytest

import benchhouse
from benchhouse.project import Project
from benchhouse.reporting import site as site_module
from benchhouse.warehouse import access
from site_support import HOSTILE, Page, contents, history_csv, render_site, step
from support import ROOT

SECTIONS = ["index", "reports", "history", "series", "runs", "problems"]


def loaded(house, levels, days=20):
    house.write("logs/nightly.csv", history_csv(levels, days))
    house.load("logs")
    return house


def test_the_front_page_leads_with_what_is_wrong(house):
    levels = {"slower": step, "faster": lambda day: 25 - step(day), "gone": lambda day: 7 if day < 8 else None}
    page = Page(render_site(loaded(house, levels)) / "index.html")
    assert page.text.startswith("1 open regression, 1 stale series")
    assert ["regressed +50.0%", "10.00 ms", "15.00 ms", "2025-01-11"] in [row[1:5] for row in page.rows]
    assert "gone" in page.text
    assert "faster" not in page.text
    assert "Data up to 2025-01-20" in page.text
    assert "change_points_v1" in page.text


def test_an_acknowledged_regression_leaves_the_front_page_and_stays_in_the_history(house):
    loaded(house, {"slower": step})
    assert house.bench("ack", "slower", "--reason", "new allocator").returncode == 0
    site = render_site(house)
    assert Page(site / "index.html").text.startswith("Nothing needs attention")
    assert "acknowledged new allocator" in Page(site / "history.html").text


def test_a_trend_marks_the_change_between_the_two_levels(house):
    [path] = (render_site(loaded(house, {"slower": step})) / "series").glob("*.html")
    page = Page(path)
    dots = [(float(dot["cx"][:-1]), float(dot["cy"][:-1])) for dot in page.all("circle")]
    # The axis runs from 10 to 15 ms, and the change lies between the 10th and 11th of 20 points.
    assert dots == [(round(100 * day / 19, 2), 100 if day < 10 else 0) for day in range(20)]
    assert [line["x1"] for line in page.all("line") if "x1" in line] == ["50.0%"]
    assert "15.00 ms, 2025-01-11" in page.text


def test_a_long_history_is_thinned_without_losing_its_spike(house):
    loaded(house, {"long": lambda day: 99 if day == 203 else 10 + day % 7 / 100}, days=400)
    page = Page(house.render("history", "html"))
    assert 75 <= len(page.all("circle")) <= 152
    assert "99.00 ms" in page.text
    assert f"{len(page.all('circle'))} of 400 points are drawn" in page.text


def test_a_run_page_has_its_labels_files_problems_and_samples(house):
    rows = "".join(f"fast,{value},ms\n" for value in [1] * 9 + [2] * 6 + [3])
    house.write("logs/a.csv", f"benchmark,value,unit\n{rows}fast,oops,ms\n")
    house.load("logs", labels={"gpu": "A100"}, commit="abc123")
    [path] = (render_site(house) / "runs").glob("*.html")
    page = Page(path)
    assert "gpu A100" in page.text
    assert "Commit abc123" in page.text
    assert "a.csv:18" in page.text
    assert ["1.000 ms", "1.000 ms", "3.000 ms", "16"] in [row[2:6] for row in page.rows]
    assert re.findall(r"ms: (\d+) sample", page.text) == ["9", "6", "1"]


def test_long_lists_are_split_and_lose_no_row(house, monkeypatch):
    monkeypatch.setattr(site_module, "_PAGE_ROWS", 8)
    site = render_site(loaded(house, {f"case{n:03}": step for n in range(203)}, days=2))
    pages = [site / "series.html", *(site / "series").glob("page-*.html")]
    assert sorted(row[0][:7] for page in pages for row in Page(page).rows[1:]) == [f"case{n:03}" for n in range(203)]
    assert "Showing 24 of 203 series" in Page(site / "history.html").text
    assert "Only the 200 most pressing" in Page(site / "series.html").text


def test_an_empty_warehouse_says_so(house):
    with access.write(Project.find(house.db)):
        pass
    site = render_site(house)
    assert sorted(path.stem for path in site.rglob("*.html")) == sorted(SECTIONS)
    assert Page(site / "index.html").text.startswith("No results yet")


def test_one_run_has_no_history_and_nothing_wrong(house):
    site = render_site(loaded(house, {"a": step}, days=1))
    assert Page(site / "index.html").text.startswith("Nothing needs attention")
    assert "No series has been measured twice" in Page(site / "history.html").text
    assert not (site / "shark.html").exists()


def test_a_warehouse_of_failures_does_not_look_healthy(house):
    house.write("logs/a.csv", "benchmark,value\nparse,oops\n")
    house.write("logs/b.txt", "goos: linux\ngoarch: amd64\n--- FAIL: BenchmarkParse\n    boom\nFAIL\n")
    house.load("logs")
    site = render_site(house)
    assert Page(site / "index.html").text.startswith("2 runs with errors")
    assert "failed" in Page(site / "runs.html").text


def test_extreme_values_are_drawn(house):
    levels = {"zero": lambda day: 0, "huge": lambda day: (-1) ** day * 1e308, "tiny": lambda day: day * 1e-320}
    site = render_site(loaded(house, levels | {"from_zero": lambda day: step(day) - 10}))
    assert "regressed from 0" in Page(site / "index.html").text
    assert not any(re.search(rb"\b(nan|inf)\b", content) for content in contents(site).values())


@pytest.fixture
def hostile(house):
    lines = [
        {
            "time": f"2025-01-{day + 1:02}",
            "benchmark": name,
            "metric": name,
            name: name,
            "run": f"{name}{day}",
            "commit": f"{day}{name}",
            "value": step(day) + repeat / 100,
            "unit": "ms",
        }
        for day in range(20)
        for name in HOSTILE
        for repeat in range(10 if day == 19 else 1)
    ]
    house.write("logs/<b>x.jsonl", "".join(json.dumps(line) + "\n" for line in lines))
    house.load("logs", branch=HOSTILE[0], labels={"machine": HOSTILE[1], HOSTILE[0]: HOSTILE[-1]})
    return house


def test_names_stay_text_in_every_page_and_never_name_a_file(hostile):
    site = render_site(hostile)
    for name, content in contents(site).items():
        assert re.fullmatch(r"\.benchhouse-site|[a-z]+\.(html|css|js|csv)|(runs|series)/\d+\.html", name)
        assert b"\x1b" not in content
        if name.endswith(".html"):
            page = Page(content.decode())
            assert len(page.all("script")) == 1
            assert not page.all("img")
            assert not any(key.startswith("on") for _, attrs in page.elements for key in attrs)
    shown = Page(site / "history.html").text
    assert all(name in shown for name in HOSTILE[:-1])


def test_names_stay_text_in_the_other_formats(hostile):
    markdown, text = hostile.render("history", "markdown"), hostile.render("history")
    assert "\x1b" not in markdown + text
    assert "<script>" not in markdown
    assert "a\\|b" in markdown
    assert "{{ 7 * 191 }}" in text
    cells = [cell for row in csv.reader(io.StringIO(hostile.render("history", "csv"))) for cell in row]
    assert "'=1+1" in cells
    assert not any(cell.startswith("=") or "\x1b" in cell for cell in cells)


def test_a_single_file_needs_nothing_beside_it(house):
    loaded(house, {"slower": step})
    assert house.bench("report", "history", "--out", "mail/history.html").returncode == 0
    page = Page(house.folder / "mail/history.html")
    assert page.all("style")
    assert page.all("circle")
    assert [attrs.get("href") or attrs["src"] for _, attrs in page.elements if {"href", "src"} & attrs.keys()] == [
        "data:,"
    ]


def test_the_site_needs_a_warehouse_and_makes_no_folder_without_one(house):
    with pytest.raises(benchhouse.BenchError, match="no warehouse"):
        render_site(house)
    assert not (house.folder / "site").exists()


def test_a_regression_shows_after_only_two_runs(house):
    site = render_site(loaded(house, {"a_steady": lambda day: 5, "slower": lambda day: 10 + 5 * day}, days=2))
    assert Page(site / "index.html").text.startswith("1 worse than baseline")
    run_id = house.value("SELECT run_id FROM runs ORDER BY sequence DESC LIMIT 1")
    assert [row[:4] for row in Page(site / f"runs/{run_id}.html").rows[1:3]] == [
        ["slower", "value", "15.00 ms", "regressed +50.0%"],
        ["a_steady", "value", "5.000 ms", "unchanged 0.0%"],
    ]


def test_names_stay_text_in_every_named_report(house):
    names = re.compile(rb"resnet50|chat-8b|moe-21b|relu_act|matmul|Decode/size")
    for path in (ROOT / "examples/logs").rglob("*.*"):
        if path.is_file():
            house.write(
                str(path.relative_to(ROOT / "examples")).replace("moe-21b", "<kbd>"),
                names.sub(b"<kbd>", path.read_bytes()),
            )
    house.load("logs")
    pages = contents(render_site(house))
    assert not any(b"<kbd>" in content for name, content in pages.items() if name.endswith(".html"))
    for name in ("shark", "onednn", "llm-serving", "fastdeploy", "stacked-layers", "paddle-ops", "compare"):
        assert b"&lt;kbd&gt;" in pages[f"{name}.html"], name
        assert "<kbd>" not in house.render(name, "markdown"), name
