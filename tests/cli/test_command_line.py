"""What all commands share: streams, statuses, and how values are spelled."""

import json
import os
import subprocess
import sys
from importlib.metadata import version

import pytest

BENCH = [sys.executable, "-m", "benchhouse"]


@pytest.fixture
def stepped(house):
    """Twelve commits, of which the last six take twice as long in both metrics."""
    rows = [
        f"2024-01-{day:02},c0ffee{day:02},größe,{metric},{10 if day <= 6 else 20},us\n"
        for day in range(1, 13)
        for metric in ("read", "write")
    ]
    house.load(house.write("nightly.csv", "time,commit,benchmark,metric,value,unit\n" + "".join(rows)))
    return house


@pytest.mark.parametrize(
    ("command", "status"),
    [
        (["sql", "FROM range(10_000_000_000)", "--format", "csv"], 0),
        (["changes"], 0),
        (["changes", "--fail-on-regression"], 1),
        (["compare", "c0ffee06..c0ffee07", "--fail-on-regression", "--format", "csv"], 1),
        (["compare", "nothing", "latest"], 2),
    ],
)
def test_a_reader_that_has_left_does_not_change_the_status(stepped, command, status):
    read, write = os.pipe()
    os.close(read)
    done = subprocess.run([*BENCH, *command], stdout=write, stderr=write, timeout=120)
    os.close(write)
    assert done.returncode == status


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_that_is_lost_is_an_error(stepped):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*BENCH, "sql", "SELECT 1"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "No space left on device.\n")


def test_a_closed_standard_output(stepped):
    done = subprocess.run([*BENCH, "sql", "SELECT 1"], stderr=subprocess.PIPE, preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("env", "expected"),
    [
        ({"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}, "| größe | read | 10.00 µs |".encode()),
        ({"PYTHONIOENCODING": "latin-1"}, "| größe | read | 10.00 µs |".encode("latin-1")),
        ({"PYTHONIOENCODING": "ascii"}, rb"| gr\xf6\xdfe | read | 10.00 us |"),
    ],
)
def test_other_encodings(stepped, env, expected):
    command = [*BENCH, "compare", "c0ffee06", "c0ffee07", "--format", "markdown"]
    assert expected in subprocess.run(command, capture_output=True, check=True, env=os.environ | env).stdout


def test_a_fault_of_ours_does_not_exit_like_a_regression(house):
    code = "from benchhouse import cli, health; health.status = None; cli.main()"
    done = subprocess.run([sys.executable, "-c", code, "status"], capture_output=True, text=True)
    assert done.returncode == 2
    assert "TypeError" in done.stderr


def test_version(house):
    assert house.bench("--version").stdout.startswith(f"benchhouse {version('benchhouse')} ")


def test_db_before_the_command(stepped):
    stepped.db.rename("other.duckdb")
    assert stepped.bench("--db", "other.duckdb", "baseline", "set", "v1", "c0ffee03").returncode == 0
    [listed] = json.loads(stepped.bench("--db", "other.duckdb", "baseline", "--format", "json", "list").stdout)
    assert listed["commit_sha"] == "c0ffee03"


def test_a_threshold_may_have_its_sign(stepped):
    gate = "compare", "c0ffee06", "c0ffee07", "--fail-on-regression", "--threshold"
    assert [stepped.bench(*gate, threshold).returncode for threshold in ("99%", "101%")] == [1, 0]


def test_a_report_takes_the_formats_of_the_other_commands(stepped):
    assert [row["change_pct"] for row in json.loads(stepped.render("history", "json"))] == [100, 100]
    assert stepped.render("history", "table") == stepped.render("history", "text")


def test_completion_offers_reports(house):
    words = {"_BENCH_COMPLETE": "complete_bash", "COMP_WORDS": "bench report sh", "COMP_CWORD": "2"}
    assert subprocess.run(BENCH, capture_output=True, text=True, env=os.environ | words).stdout == "shark\n"


def test_a_load_says_when_its_options_had_no_effect(stepped):
    done = stepped.bench("load", "nightly.csv", "--branch", "main", "--format", "json")
    assert "--force gives them" in done.stderr
    assert [(row["path"], row["outcome"]) for row in json.loads(done.stdout)] == [("nightly.csv", "unchanged")]
    assert "--force" not in stepped.bench("load", "nightly.csv").stderr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [("[metrics]\nthreshold = 3", "write [[metrics]]"), ("[[metrics]]\nthreshold = true", "must be a number")],
)
def test_mistakes_in_the_settings(stepped, settings, cause):
    stepped.write("bench.toml", settings)
    assert cause in stepped.bench("compare", "latest~1", "latest").stderr


def test_every_metric_that_is_given_counts(stepped):
    both = "--metric", "read", "--metric", "w*"
    for command in ["changes"], ["explain", "größe"], ["compare", "latest~1", "latest"]:
        rows = json.loads(stepped.bench(*command, *both, "--format", "json").stdout)
        assert sorted(row["metric"] for row in rows) == ["read", "write"]
    assert "No series has the metric 'raed'" in stepped.bench("changes", "--metric", "raed", *both).stderr
    stepped.bench("ack", "*", "--until", "2w", "-m", "noisy", *both)
    assert stepped.rows("SELECT status FROM change_points") == [("muted",), ("muted",)]


def test_a_listed_range_can_be_accepted(stepped):
    listed = stepped.bench("changes").stdout.split(",")[0]
    assert listed == "c0ffee06..c0ffee07"
    assert stepped.bench("ack", "--at", listed, "-m", "intended").stderr == "Acknowledged 2 changes.\n"


def test_out_takes_a_dash_and_a_suffix_in_any_case(stepped):
    assert stepped.bench("sql", "SELECT 1 AS a", "--out", "-", "--format", "CSV").stdout == "a\n1\n"
    stepped.bench("sql", "SELECT 1 AS a", "--out", "rows.CSV")
    assert (stepped.folder / "rows.CSV").read_text() == "a\n1\n"
