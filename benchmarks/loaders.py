"""Times every loader on one large file and on many small ones, through the command and through Python.

The figures are CPU seconds per megabyte, less the time of loading one small file, which is start-up and the write.
Each is also given as a multiple of the median of its kind, and the status is 1 if a multiple is above the limit.
`shark-versions` reads a few lines of labels and has no large form, and Parquet is compressed: neither is timed.
"""

import argparse
import os
import resource
import shutil
import sys
import tempfile
from pathlib import Path
from random import Random
from statistics import median

from formats import FORMATS, ROOT
from tabulate import tabulate
from timing import BENCH, timed

import benchhouse

LIMIT = 5
SMALL_BYTES = 4000
COLUMNS = [(size, route) for size in ("large", "small") for route in ("CLI", "API")]


def fill(folder, form, files, size):
    """Write files of about this size, and give their megabytes."""
    rng, total = Random(form.name), 0
    one, more = (len(form.write(rng, count)) for count in (1, 11))
    count = max(1, 1 + round((size - one) / (more - one) * 10))
    for index in range(files):
        path = folder / form.name.format(index)
        path.parent.mkdir(parents=True, exist_ok=True)
        total += path.write_bytes(form.write(rng, count).encode())
    return total / 1e6


def cpu_seconds():
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def load(form, folder, route):
    """The CPU time of a load into a new warehouse."""
    db = folder / "warehouse.duckdb"
    db.unlink(missing_ok=True)
    start = cpu_seconds()
    if route == "CLI":
        timed([BENCH, "load", "logs", "--db", db], folder)
        return cpu_seconds() - start
    summary = benchhouse.load(folder / "logs", db=db)
    seconds = cpu_seconds() - start
    if summary.problems or any(each.detail != form.loader or not each.samples for each in summary.files):
        sys.exit(f"{form.name} was not read as {form.loader}: {[*summary.problems, *summary.files][0]}")
    return seconds


def measure(form, folder, files, size, repeats):
    """Megabytes, and the least CPU time by each route."""
    shutil.rmtree(folder / "logs", ignore_errors=True)
    megabytes = fill(folder / "logs", form, files, size)
    return megabytes, {route: min(load(form, folder, route) for _ in range(repeats)) for route in ("CLI", "API")}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="text, JSON or table; all by default")
    parser.add_argument("--megabytes", type=float, default=4, help="size of the large file")
    parser.add_argument("--files", type=int, default=500, help=f"how many files of {SMALL_BYTES} bytes")
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    chosen = [form for form in FORMATS if not options.only or form.kind in options.only]
    inputs = {"large": (1, options.megabytes * 1e6), "small": (options.files, SMALL_BYTES)}
    costs = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(os.path.realpath(scratch))
        shutil.copy(ROOT / "examples" / "own-format" / "bench.toml", folder)
        _, fixed = measure(FORMATS[0], folder, 1, SMALL_BYTES, 3)
        for form in chosen:
            for name, (files, size) in inputs.items():
                megabytes, seconds = measure(form, folder, files, size, options.repeats)
                costs |= {(form, name, route): (seconds[route] - fixed[route]) / megabytes for route in seconds}
            print(form.loader, form.kind, *(f"{costs[form, *each]:.3f}" for each in COLUMNS), file=sys.stderr)
    table, worst = [], 0
    for kind in dict.fromkeys(form.kind for form in chosen):
        forms = [form for form in chosen if form.kind == kind]
        medians = {each: median(costs[form, *each] for form in forms) for each in COLUMNS}
        table.append([kind, "median", *(f"{each:.3f}" for each in medians.values())])
        for form in forms:
            figures = [(costs[form, *each], costs[form, *each] / medians[each]) for each in COLUMNS]
            worst = max(worst, *(ratio for _, ratio in figures))
            table.append([kind, form.loader, *(f"{cost:.3f} ({ratio:.1f}x)" for cost, ratio in figures)])
    print(tabulate(table, ["Kind", "Loader", *map(", ".join, COLUMNS)], "github", disable_numparse=True))
    print(f"\nOne small file: {fixed['CLI']:.2f} s by the CLI, {fixed['API']:.2f} s by the API. Worst: {worst:.1f}x.")
    sys.exit(worst > LIMIT)


if __name__ == "__main__":
    main()
