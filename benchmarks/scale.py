"""What grows with a warehouse, and what Spark costs on the same machine. docs/scale-out.md has the figures.

python benchmarks/scale.py FOLDER [MILLIONS_OF_SAMPLES ...]
"""

import shutil
import sys
from pathlib import Path

import duckdb
from timing import BENCH, timed

SCAN = "SELECT benchmark, avg(value) FROM samples GROUP BY benchmark"
LOOK_UP = "SELECT run_id, value FROM results WHERE benchmark = 'b7'"
SPARK = ["--export", "by-spark", "--conf", "spark.driver.memory=4g", "--conf", "spark.sql.shuffle.partitions=4"]


def write_log(path, first_run, runs):
    """Runs of 100 series with 100 repeats each."""
    duckdb.execute(
        f"""SET enable_progress_bar = false; COPY (
                SELECT TIMESTAMP '2020-01-01' + INTERVAL (run) HOUR AS time, 'b' || s AS benchmark, 'ms' AS unit,
                    round(10 + s + hash(run, s, k) % 10000 / 1e4, 4) AS value
                FROM range({first_run}, {first_run + runs}) AS a (run), range(100) AS b (s), range(100) AS c (k)
                ORDER BY run, s, k
            ) TO '{path}'"""
    )


def measure(folder, millions):
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "logs").mkdir(parents=True)
    for index in range(millions):
        write_log(folder / "logs" / f"part{index}.parquet", 100 * index, 100)
    write_log(folder / "one-more.csv", 100 * millions, 1)
    steps = {
        "load everything": ["load", "logs"],
        "export everything": ["export", "export"],
        "load one more run": ["load", "one-more.csv"],
        "export that run": ["export", "export"],
        "one series' results": ["sql", LOOK_UP],
        "average every sample": ["sql", SCAN],
        "load the export": ["load", "export", "--db", "whole.duckdb"],
        "load its latest run": ["load", "export", "--db", "latest.duckdb", "--select", "latest"],
        "spark: load everything": ["spark", "load", "logs", *SPARK],
        "spark: average every sample": ["spark", "sql", SCAN, *SPARK],
    }
    print(f"{millions} million samples")
    for name, arguments in steps.items():
        print(f"  {name:28}{timed([BENCH, *arguments], folder).seconds:7.1f} s", flush=True)
    exported = sum(path.stat().st_size for path in (folder / "export").rglob("*.parquet"))
    print(f"  warehouse {(folder / 'warehouse.duckdb').stat().st_size / 1e6:.0f} MB, export {exported / 1e6:.0f} MB")
    shutil.rmtree(folder)


if __name__ == "__main__":
    for size in sys.argv[2:] or ["1", "10", "100"]:
        measure(Path(sys.argv[1], f"scale-{size}").absolute(), int(size))
