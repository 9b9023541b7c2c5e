"""Scores `change_points` beside Apache Otava and ruptures, each with fixed settings.

    pip install apache-otava ruptures
    python benchmarks/changepoints.py TRACES

TRACES is a folder of labelled traces with the columns `epoch;rtt;cp`: see docs/history.md. A peer that is not
installed is left out.
"""

import argparse
import csv
import random
import statistics
import tempfile
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta
from importlib.util import find_spec
from pathlib import Path

from tabulate import tabulate

import benchhouse

MARGIN = 5

Series = list[float]
Labelled = list[tuple[Series, list[int]]]
Detector = Callable[[Sequence[Series]], list[list[int]]]


def traces(folder: Path) -> Labelled:
    labelled = []
    for path in sorted(folder.glob("*.csv")):
        rows = list(csv.DictReader(path.read_text().splitlines(), delimiter=";"))
        values = [float(row["rtt"].replace(",", ".")) for row in rows]
        labelled.append((values, [index for index, row in enumerate(rows) if row["cp"] == "1"]))
    return labelled


def synthetic(step: float, count: int = 100, length: int = 200, seed: int = 0) -> Labelled:
    """Series with 1% noise and perhaps one step. In every other series, 2% of the points are 10% too high."""
    rng, labelled = random.Random(seed), []
    for number in range(count):
        at = rng.randrange(length // 10, length - length // 10)
        values = [
            rng.gauss(100, 1) * (1.1 if number % 2 and rng.random() < 0.02 else 1) * (1 + step * (index >= at))
            for index in range(length)
        ]
        labelled.append((values, [at] if step else []))
    return labelled


def hits(found: Iterable[int], labels: Iterable[int]) -> int:
    """The most pairs within the margin that can be made, using each detection and each label once."""
    waiting, count = sorted(found, reverse=True), 0
    for label in sorted(labels):
        while waiting and waiting[-1] < label - MARGIN:
            waiting.pop()
        if waiting and waiting[-1] <= label + MARGIN:
            waiting.pop()
            count += 1
    return count


def f1(found: Iterable[int], labels: Iterable[int]) -> float:
    """Index 0 counts as a change on both sides."""
    found, labels = {0, *found}, {0, *labels}
    return 2 * hits(found, labels) / (len(found) + len(labels))


def write_plain(series: Sequence[Series], path: Path) -> None:
    times = [(datetime(2024, 1, 1) + timedelta(hours=hour)).isoformat() for hour in range(max(map(len, series)))]
    with path.open("w") as out:
        out.write("benchmark,time,value\n")
        for number, values in enumerate(series):
            out.writelines(f"{number},{time},{value!r}\n" for time, value in zip(times, values, strict=False))


def ours(series: Sequence[Series]) -> list[list[int]]:
    """Loads the series as a user would, and reads the view."""
    found: list[list[int]] = [[] for _ in series]
    with tempfile.TemporaryDirectory() as folder:
        path, db = Path(folder, "series.csv"), Path(folder, "warehouse.duckdb")
        write_plain(series, path)
        benchhouse.load(path, db=db)
        for row in benchhouse.query("SELECT benchmark, point FROM change_points", db=db).to_pylist():
            found[int(row["benchmark"])].append(row["point"] - 1)
    return found


def otava(series: Sequence[Series]) -> list[list[int]]:
    from otava.analysis import compute_change_points

    return [[int(change.index) for change in compute_change_points(values)[0]] for values in series]


def ruptures(series: Sequence[Series]) -> list[list[int]]:
    """It has no default penalty. 10 is the one in its README."""
    import numpy
    from ruptures import KernelCPD

    return [KernelCPD(kernel="rbf").fit(numpy.array(values)).predict(pen=10)[:-1] for values in series]


def mean_f1(detect: Detector, labelled: Labelled) -> float:
    found = detect([values for values, _ in labelled])
    return statistics.mean(f1(each, labels) for each, (_, labels) in zip(found, labelled, strict=True))


def false_alarms(detect: Detector) -> int:
    """How many of 100 flat series have any change."""
    return sum(map(bool, detect([values for values, _ in synthetic(0)])))


def steps_found(detect: Detector) -> int:
    """How many of 100 steps of 3% are found within the margin."""
    labelled = synthetic(0.03, seed=1)
    found = detect([values for values, _ in labelled])
    return sum(hits(each, labels) for each, (_, labels) in zip(found, labelled, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("traces", type=Path, metavar="TRACES")
    labelled = traces(parser.parse_args().traces)
    if not labelled:
        parser.error("TRACES holds no .csv files")
    detectors = {"benchhouse": ours, "otava": otava, "ruptures": ruptures}
    rows = [
        (name, mean_f1(detect, labelled), false_alarms(detect), steps_found(detect))
        for name, detect in detectors.items()
        if find_spec(name)
    ]
    print(tabulate(rows, ["Detector", "F1", "Flat series alarmed", "3% steps found"], "pipe", floatfmt=".3f"))


if __name__ == "__main__":
    main()
