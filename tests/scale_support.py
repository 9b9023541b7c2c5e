"""A warehouse with something in every table, and ways to compare two sets of rows."""

import json
import math
import shutil

import benchhouse
import history_support as history
from benchhouse.warehouse import view_files
from serving_logs import measured, saved
from support import ROOT

VIEWS = sorted(name for name, file in view_files.built_in().items() if not file.is_macro)

# For a few rows, compiling and shuffling are most of Spark's time.
SMALL_SPARK = {
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.driver.memory": "2g",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
}

OWN_VIEW = """-- Results in milliseconds.
-- grain: run_id, series_id
SELECT run_id, series_id, value * 1000 AS ms FROM results_v1 WHERE unit = 's'
"""


def go(*values, name="Sort"):
    return "goos: linux\npkg: demo\n" + "".join(f"Benchmark{name}-2 \t 100 \t {value} ns/op\n" for value in values)


def repeats(name, commit, day, values):
    return "".join(f"{name},{value},s,{history.day(day).isoformat()},{commit}\n" for value in values)


def fill(house):
    """Every example format, and histories with steps, ties, zeros and gaps, with decisions about them."""
    shutil.copytree(ROOT / "examples/logs", house.folder / "logs")
    house.write("logs/notes.txt", "nothing to load\n")
    metric = {"score": 2.0, "scoreUnit": "ms/op", "rawData": [[1.0, 1.0, 4.0], [0.0, 2.0, 3.0, 3.0]]}
    forked = {"jmhVersion": "1.37", "benchmark": "demo.Sort.run", "mode": "avgt", "forks": 2, "primaryMetric": metric}
    house.write("logs/jmh.json", json.dumps([forked]))
    for day in 1, 2:
        result = measured(day, completed=13 - day, total_input_tokens=1024 * (13 - day))
        house.write(f"logs/lossy{day}.json", saved(result, num_prompts=12, date=f"2025030{day}-120000"))
    house.write("bench.toml", '[[metrics]]\nbenchmark = "tied*"\nthreshold = 2\nbetter = "higher"\n')
    house.write("sql/in_ms_v1.sql", OWN_VIEW)
    house.load("logs")
    series = {
        "step": history.levels((100, 20), (120, 20)),
        "muted": history.levels((5, 22), (4, 18), seed=1),
        "tied": [3.0] * 18 + [4.0] * 22,
        "zero": [0.0] * 25 + [5.0] * 15,
        "gappy": [None if index % 7 == 3 else value for index, value in enumerate(history.levels((9, 40), seed=2))],
        "climb": [100 + index + noise for index, noise in enumerate(history.levels((1, 40), noise=0.3, seed=3))],
        "gone": [1.0] * 10 + [None] * 30,
    }
    for first in 0, 20:
        half = {name: values[first : first + 20] for name, values in series.items()}
        history.load(house, half, first=first, labels={"machine": "m1", "driver": f"5{first}"})
    sides = {
        "a": {"ties": [1, 1, 2, 2, 3], "exact": [1, 2, 3, 4.5], "nil": [0, 0, 0, 0], "from_nil": [0], "edge": [2]},
        "b": {"ties": [2, 3, 3, 4, 4], "exact": [5, 6, 4, 8], "nil": [0, 0, 0, 0], "from_nil": [5], "edge": [2.1]},
    }
    for day, (commit, cases) in enumerate(sides.items(), 100):
        rows = "".join(repeats(name, commit * 8, day, values) for name, values in cases.items())
        house.load(house.write(f"{commit}.csv", "benchmark,value,unit,time,commit\n" + rows), branch="topic")
    short = repeats("edge", "a" * 7, 99, [2])
    house.load(house.write("short.csv", "benchmark,value,unit,time,commit\n" + short), branch="topic")
    benchhouse.pin_baseline("release", "a.csv", db=house.db)
    benchhouse.acknowledge("step", reason="expected", db=house.db)
    benchhouse.acknowledge("climb", reason="slow", db=house.db)
    benchhouse.mute("mut*", until="2999-01-01", reason="noisy", db=house.db)


def rows_of(frame):
    return [tuple(row) for row in frame.collect()]


def differences(expected, actual, *, tolerance=1e-9):
    """The first rows that differ. Sums of doubles depend on their order, so those may differ in the last digits."""
    if len(expected) != len(actual):
        return [f"{len(expected)} rows, not {len(actual)}"]
    pairs = zip(sorted(expected, key=_order), sorted(actual, key=_order), strict=True)
    return [(a, b) for a, b in pairs if not all(_same(x, y, tolerance) for x, y in zip(a, b, strict=True))][:3]


def _order(row):
    exact = [repr(cell) for cell in row if not isinstance(cell, float)]
    return exact, [f"{cell + 0.0:.6g}" for cell in row if isinstance(cell, float)]


def _same(x, y, tolerance):
    if isinstance(x, float) and isinstance(y, float):
        return math.isclose(x, y, rel_tol=tolerance, abs_tol=tolerance * 1e-6) or (math.isnan(x) and math.isnan(y))
    return x == y and type(x) is type(y)


def view_differences(one, other, views=VIEWS, but=None):
    """By view, how two warehouses differ. `but` names columns to leave out."""
    queries = {
        name: f"SELECT * {f'EXCLUDE ({but[name]})' if name in (but or {}) else ''} FROM {name}" for name in views
    }
    found = {name: differences(one.rows(query), other.rows(query)) for name, query in queries.items()}
    return {name: rows for name, rows in found.items() if rows}
