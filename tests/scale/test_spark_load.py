"""A load on Spark gives what a local load gives."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import duckdb
import pytest

import benchhouse
from benchhouse import BenchError
from benchhouse.inputs.exports import MANIFEST
from scale_support import OWN_VIEW, SMALL_SPARK, VIEWS, differences, go, view_differences
from support import ROOT, SHARED

pytestmark = pytest.mark.spark

# A real master, two workers and their executors' processes, on this machine.
CLUSTER = ["--master", "local-cluster[2,1,1024]", "--conf", "spark.master.rest.enabled=false"]
CLUSTER += (f"--conf={key}={value}" for key, value in SMALL_SPARK.items())


def assert_as_local(house, houses, views):
    """The export's own tables, which Spark reads, and every view once it is loaded back."""
    for table in "samples", "results", "series", "fields", "runs", "run_readings", "problems":
        exported = duckdb.read_parquet(f"{house.folder}/out/stored_{table}/**/*.parquet", hive_partitioning=False)
        # A standard deviation of a 100,000th of the mean has only eleven digits that do not depend on row order.
        assert differences(house.rows(f"FROM stored_{table}"), exported.fetchall(), tolerance=1e-10) == []
    back = houses()
    back.load(house.folder / "out")
    assert view_differences(house, back, views, but={"files_v1": "loaded_at"}) == {}


def test_loading_twice_follows_the_rules_of_a_local_load(spark, house, houses):
    def load(**options):
        ours, theirs = house.load("logs", **options), benchhouse.spark_load("logs", "out", **options)
        assert theirs == ours
        return theirs

    house.write("sql/in_ms_v1.sql", OWN_VIEW)
    for name, content in {"a": go(1, 2), "grows": go(3), "other": "no results", "z-copy": go(1, 2)}.items():
        house.write(f"logs/{name}.txt", content)
    assert load().runs == 2
    before = (house.folder / "out" / MANIFEST).stat().st_mtime_ns
    assert not load().written
    assert (house.folder / "out" / MANIFEST).stat().st_mtime_ns == before

    house.write("logs/grows.txt", go(3, 4))
    house.write("logs/a.txt", go(5, name="Overwritten"))
    assert load().runs == 2
    house.write("logs/shard1.txt", go(6))
    load(run="job")
    house.write("logs/shard2.txt", go(7, name="Other"))
    load(run="job")
    assert_as_local(house, houses, ["runs_v1", "samples_v1", "results_v1", "files_v1", "in_ms"])

    house.write("logs/shard3.txt", go(8))
    with pytest.raises(BenchError, match="already holds"):
        benchhouse.spark_load("logs", "out", run="job")
    house.write("logs/shard3.txt", "benchmark,value\na,1\nb,oops\n")
    assert not benchhouse.spark_load("logs", "out", strict=True).written


def test_a_load_into_an_export_keeps_its_decisions_and_removals(spark, house, houses):
    house.load(house.write("a.txt", go(1)), house.write("b.txt", go(2)))
    benchhouse.pin_baseline("release", "a.txt")
    benchhouse.remove("b.txt")
    benchhouse.export("out")
    house.write("a.txt", go(1, 3))
    house.write("copy.txt", go(2))
    assert benchhouse.spark_load(".", "out").removed == 1
    back = houses()
    back.load(house.folder / "out")
    assert back.rows("SELECT baseline, raw_value FROM samples LEFT JOIN baselines USING (run_id) ORDER BY 2") == [
        ("release", 1),
        ("release", 3),
    ]


def executors_of(parent):
    """The executor processes that descend from one that this test started."""
    children = []
    for listing in Path(f"/proc/{parent}/task").glob("*/children"):
        with suppress(OSError):
            children += map(int, listing.read_text().split())
    found = []
    for child in children:
        with suppress(OSError):
            is_executor = b"CoarseGrainedExecutorBackend" in Path(f"/proc/{child}/cmdline").read_bytes()
            found += [child] if is_executor else executors_of(child)
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="finds the executors in /proc")
def test_a_cluster_that_loses_an_executor_loads_the_same_rows(with_spark, house, houses, tmp_path, monkeypatch):
    shutil.copytree(SHARED / "samples" if SHARED.is_dir() else ROOT / "examples/logs", house.folder / "logs")
    # The workers write below Spark's home.
    for folder in "bin", "jars", "python":
        (tmp_path / folder).symlink_to(Path(find_spec("pyspark").origin).with_name(folder))
    monkeypatch.setenv("SPARK_HOME", str(tmp_path))
    (events := tmp_path / "events").mkdir()
    logged = [f"--conf=spark.eventLog.{each}" for each in ("enabled=true", "compress=false", f"dir={events}")]
    command = [sys.executable, "-m", "benchhouse", "spark", "load", "logs", "--export", "out", *CLUSTER]
    monkeypatch.setenv("SPARK_SCALA_VERSION", "2.13")
    with subprocess.Popen(command + logged, stderr=(tmp_path / "stderr").open("w")) as load:
        while load.poll() is None and not (len(executors_of(load.pid)) == 2 and any(Path("out").rglob("*.parquet"))):
            time.sleep(0.05)
        victim = min(executors_of(load.pid))
        os.kill(victim, signal.SIGKILL)
        assert not Path("out", MANIFEST).exists()
    local = house.bench("load", "logs")
    said = (tmp_path / "stderr").read_text()
    assert load.returncode == local.returncode, said
    assert any("ExecutorLostFailure" in each.read_text() for each in events.rglob("events_*"))
    assert next(line for line in local.stderr.splitlines() if line.startswith("Loaded")) in said
    assert_as_local(house, houses, VIEWS)

    before = Path("out", MANIFEST).read_bytes()
    again = house.bench(*command[3:])
    assert "Loaded 0 files" in again.stderr
    assert Path("out", MANIFEST).read_bytes() == before

    counted = house.bench(
        "spark", "sql", "--export", "out", "SELECT count(*) AS n FROM samples", "--format", "csv", *CLUSTER
    )
    assert counted.stdout == f"n\n{house.value('SELECT count(*) FROM samples')}\n", counted.stderr
