"""Times `bench changes` beside `otava analyze` on 1,000 series of 1,000 runs, each as a whole process.

Otava reads its CSV file and benchhouse its warehouse. The load is timed on a row of its own.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

from changepoints import Series, synthetic, write_plain
from tabulate import tabulate


def write_for_otava(series: list[Series], folder: Path) -> None:
    names = [f"b{number}" for number in range(len(series))]
    with (folder / "wide.csv").open("w") as out:
        print("time", *names, sep=",", file=out)
        for hour, values in enumerate(zip(*series, strict=True)):
            print(f"{datetime(2024, 1, 1) + timedelta(hours=hour)}Z", *values, sep=",", file=out)
    test = {"type": "csv", "file": "wide.csv", "time_column": "time", "metrics": names}
    (folder / "otava.yaml").write_text(json.dumps({"tests": {"all": test}}))


def timed(command: str, folder: Path) -> tuple[float, float]:
    """Wall and CPU seconds of a program from this Python's environment."""
    program, *arguments = command.split()
    before, start = os.times(), time.perf_counter()
    subprocess.run([Path(sys.executable).with_name(program), *arguments], cwd=folder, capture_output=True, check=True)
    wall, after = time.perf_counter() - start, os.times()
    return wall, after.children_user + after.children_system - before.children_user - before.children_system


def main() -> None:
    series = [values for values, _ in synthetic(0.05, count=1000, length=1000)]
    commands = {
        "bench load series.csv --db warehouse.duckdb": 1,
        "bench changes --format json --db warehouse.duckdb": 3,
        "otava analyze all --config-file otava.yaml --since 2020-01-01 --output json": 3,
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_plain(series, folder / "series.csv")
        write_for_otava(series, folder)
        rows = [
            (" ".join(command.split()[:2]), *min(timed(command, folder) for _ in range(repeats)))
            for command, repeats in commands.items()
        ]
    print(tabulate(rows, ["Command", "Wall s", "CPU s"], "pipe", floatfmt=".2f"))


if __name__ == "__main__":
    main()
