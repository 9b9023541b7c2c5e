import csv
import io
import json
import re
import shutil
import statistics

import pytest

from benchhouse import BenchError
from support import ROOT

GUIDE = (ROOT / "docs" / "own-formats.md").read_text("utf-8")
EXAMPLE = ROOT / "examples" / "own-format"
SAMPLES = "SELECT benchmark, params, metric, raw_value, raw_unit, line FROM samples ORDER BY line, metric"


def define(house, settings):
    house.write("bench.toml", f'[[formats]]\nname = "mine"\n{settings}\n')


def block(language, start):
    return re.search(rf"```{language}\n({re.escape(start)}.*?)```", GUIDE, re.DOTALL)[1]


def test_the_example_gives_what_the_guide_shows(house):
    shutil.copytree(EXAMPLE, house.folder, dirs_exist_ok=True)
    for each in (EXAMPLE / "bench.toml").read_text().split("\n\n"):
        assert each.strip() in GUIDE
    command, shown = block("console", "$ bench load").split("\n", 1)
    assert house.bench(*command.split()[2:]).stdout == shown
    assert not house.db.exists()
    house.load()
    # The medians of lines 7 to 9 of the second log.
    assert house.rows(
        """SELECT metric, results.unit, n, value, machine FROM results JOIN runs USING (run_id)
           WHERE runs.commit_sha = 'b81d07e' AND benchmark = 'csv_import' AND (params ->> 'workers') = '4' ORDER BY 1"""
    ) == [("elapsed", "s", 3, 0.3645, "ci-large"), ("rate", "rows/s", 3, 1371639, "ci-large")]
    assert house.rows("SELECT line, benchmark, message FROM problems WHERE kind = 'failed'") == [
        (13, "json_import", "out of memory")
    ]


def test_real_timings_whose_meaning_is_in_their_path(house, shared):
    define(
        house,
        r"""path_regex = '(?P<benchmark>[^/]+?)(_stacked(?P<depth>\d+))?/single_(?P<device>[A-Z]+)_openvino_.*\.csv'
            columns = { value = "time" }
            params = { depth = 1 }
            metric = "latency"
            unit = "s"
            kind = "observation"
        """,
    )
    folder = shared / "samples" / "own-format"
    assert house.load(folder).problems == []
    expected = {}
    for path in folder.rglob("*.csv"):
        key = path.parent.name.partition("stacked")[2] or "1", path.name.split("_")[1]
        expected[key] = pytest.approx(statistics.median(map(float, path.read_text().split()[1:])))
    found = house.rows(
        """SELECT params ->> 'depth', params ->> 'device', value FROM results
           WHERE (benchmark, n, basis, better) = ('tanh_act', 2048, 'observations', 'lower')"""
    )
    assert {(depth, device): value for depth, device, value in found} == expected
    assert house.rows("SELECT DISTINCT strftime(started_at, '%Y-%m-%d %H:%M') FROM runs ORDER BY 1") == [
        ("2022-04-25 17:18",),
        ("2022-04-25 19:49",),
    ]


def test_a_changed_definition_replaces_the_earlier_reading(house):
    house.write("a.txt", "took 5\n")
    for unit, seconds in (("s", 5), ("ms", 0.005)):
        define(house, f"path = '*.txt'\nlines = ['took (?P<value>.+)']\nunit = '{unit}'")
        house.load()
        assert house.rows("SELECT benchmark, value FROM samples") == [("mine", seconds)]
        assert not house.load().written


def test_a_number_that_only_describes_has_no_direction(house):
    define(house, "path = '*.csv'\nvalues = { size = { unit = 'B', better = 'neither' }, wait = 's' }")
    house.write("a.csv", "size,wait\n7,2\n")
    house.load()
    assert house.rows("SELECT metric, better FROM results ORDER BY 1") == [("size", None), ("wait", "lower")]


def test_the_same_bytes_under_two_names_are_two_results(house):
    define(house, "path = '{benchmark}.csv'\nvalues = { size = 'B' }")
    house.write("a.csv", "size\n7\n")
    house.write("b.csv", "size\n7\n")
    house.load()
    assert house.rows("SELECT benchmark, value FROM results ORDER BY 1") == [("a", 7), ("b", 7)]


@pytest.mark.parametrize(
    "content",
    [
        "Title\nmodel;Stats.P50;top 1;note\nbert;1,5;91,25;x\n",
        json.dumps({"Model": "bert", "stats": {"p50": 1.5}, "top 1": 91.25, "note": "x"}, indent=2),
    ],
)
def test_columns_and_json_keys(house, content):
    define(
        house,
        """path = "out/**"
           columns = { benchmark = "Model", latency = "stats.p50", accuracy = "Top 1" }
           values = { latency = "ms", accuracy = { unit = "%", better = "higher" } }""",
    )
    house.write("out/deep/r.txt", content)
    house.load()
    assert house.rows("SELECT benchmark, params, metric, better, value FROM results ORDER BY metric") == [
        ("bert", "{}", "accuracy", "higher", 91.25),
        ("bert", "{}", "latency", "lower", 0.0015),
    ]


def test_part_of_a_number_is_never_stored(house):
    define(house, "path = '*.log'\nlines = ['(?P<value>[\\d.]+) ms', 'size (?P<value>[\\d.]+)']")
    house.write("a.log", "1,234.5 ms\n2e-05 ms\nx -3 ms\nsize 1e6\nrun-4 ms\nsize 5, next\nsize 12")
    assert [each.line for each in house.load().problems] == [1, 2, 3, 4, 7]
    assert house.rows("SELECT value FROM samples ORDER BY line") == [(4,), (5,)]


def test_times_that_start_lines_can_be_captured(house):
    define(house, "path = '*.log'\nlines = ['^(?P<time>\\S+Z) (?P<value>{number})$']\ndecimal = '.'")
    house.write("a.log", "2024-03-01T10:00:00Z 1,234\n2024-03-02T10:00:00Z 2,345\n")
    house.load()
    assert house.rows("SELECT day(started_at), value FROM results JOIN runs USING (run_id) ORDER BY 1") == [
        (1, 1234),
        (2, 2345),
    ]


def test_other_tools_in_the_same_log_are_still_read(house):
    define(house, "path = '*.log'\nlines = ['size (?P<value>\\d+)']")
    house.write("ci.log", "size 5\ngoos: linux\nBenchmarkSort-4 \t 100 \t 12.5 ns/op\nPASS\n")
    assert [each.detail for each in house.load("ci.log").files] == ["go,mine"]


def test_a_dry_run_says_why_a_file_is_passed_over_even_the_second_time(house):
    define(house, "path = 'out/*.csv'\nvalues = { took = 'ms' }")
    for name, content in (("out/a.csv", "took\n1\n"), ("out/b.csv", "other\n1\n"), ("c.csv", "took\n1\n")):
        house.write(name, content)
    house.load()
    rows = csv.DictReader(io.StringIO(house.bench("load", "out", "c.csv", "--dry-run", "--format", "csv").stdout))
    assert [(row["outcome"], row["detail"]) for row in rows] == [
        ("skipped", "not in a known format, and no path in bench.toml matches"),
        ("unchanged", ""),
        ("skipped", "no header has the columns of the format mine: took"),
    ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("lines = ['(?P<value>.)']", "either path or path_regex"),
        ("path = '*'\nlines = ['(?P<value>.']", "is not a regular expression"),
        ("path = '*'\nlines = ['(?P<valu>.)']", "no line has a group 'value'"),
        ("path = '*'\ncolumns = { value = 1 }", "must hold text"),
        ("path = '*'\nvalues = { a = { units = 's' } }", "values.a must be a unit"),
        ("path = '*'\nvalues = { a = 's' }\nkind = 'raw'", "kind must be"),
        ("path = '*'\nvalues = { a = 's' }\nlabels = ['host']", "the label 'host'"),
        ("path = '*'\ncolumn = {}", "Did you mean columns"),
    ],
)
def test_a_wrong_definition_is_explained(house, settings, message):
    define(house, settings)
    with pytest.raises(BenchError, match=rf"bench.toml: \[\[formats\]\] number 1: .*{message}"):
        house.load()


def install(house, monkeypatch, code):
    """What pip leaves of a package with the guide's entry point."""
    group, entry = block("toml", "[project.entry-points").strip().replace('"', "").split("\n")
    house.write("site/my_loader.py", code)
    house.write("site/my_loader-1.dist-info/METADATA", "Name: my-loader\nVersion: 1\n")
    house.write("site/my_loader-1.dist-info/entry_points.txt", f"{group.replace('project.entry-points.', '')}\n{entry}")
    monkeypatch.setenv("PYTHONPATH", str(house.folder / "site"))


def test_the_plugin_in_the_guide(house, monkeypatch):
    install(house, monkeypatch, block("python", "import re"))
    house.write("a.log", "MyTool results\nsort: 1,250.5 us\nscan: soon us\n")
    done = house.bench("load", "a.log")
    assert done.returncode == 1 and "a.log:3: error: 'soon' is not a number" in done.stderr
    assert house.rows(SAMPLES) == [("sort", "{}", "time", 1250.5, "us", 2)]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import absent", "cannot be imported: No module named 'absent'"),
        ("from benchhouse.plugin import *\nread = loader('table')(print)", "Two loaders are named 'table'"),
    ],
)
def test_a_broken_plugin_is_named(house, monkeypatch, code, message):
    install(house, monkeypatch, code)
    done = house.bench("load", ".")
    assert done.returncode == 2 and message in done.stderr


def test_names_of_groups_may_have_capitals(house):
    define(house, "path = '*.log'\nlines = ['N=(?P<N>\\d+) (?P<TTFT>{number}) ms']\nvalues = { TTFT = 'ms' }")
    house.write("a.LOG", "N=8 2.5 ms\n")
    house.load()
    assert house.rows(SAMPLES) == [("mine", '{"N":"8"}', "ttft", 2.5, "ms", 1)]


def test_one_number_of_a_line_shows_the_decimal_mark_of_another(house):
    house.write("bench.toml", (ROOT / "examples" / "own-format" / "bench.toml").read_text())
    house.write("results/a.log", "== import workers=1\npass 1: 1,271.9 ms, 393,098 rows/s\n")
    house.load("results")
    assert house.rows("SELECT raw_value FROM samples ORDER BY 1") == [(1271.9,), (393098,)]
