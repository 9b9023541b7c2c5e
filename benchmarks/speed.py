"""Times each command beside its peer, as whole processes, and prints a Markdown table.

Peers are found as `benchstat` and `otava` on the PATH, and the original scripts under --scripts. Without its
peer, a row is timed against the floor.
"""

import argparse
import shutil
import sys
import tempfile
from itertools import count
from pathlib import Path

import workloads
from tabulate import tabulate
from timing import BENCH, floor, side_by_side, timed

import benchhouse


class Suite:
    def __init__(self, options, scratch):
        self.options, self.scratch, self.rows = options, scratch, []
        self.data = (options.data or scratch).resolve()
        self.db = scratch / "warehouse.duckdb"

    def size(self, number):
        return max(1, round(number * self.options.scale))

    def script(self, name, *arguments):
        path = self.options.scripts.resolve() / name
        return ("the script", [sys.executable, path, *arguments]) if path.exists() else None

    def program(self, name, *arguments):
        return (name, [name, *arguments]) if shutil.which(name) else None

    def clear(self):
        self.db.unlink(missing_ok=True)

    def row(self, work, arguments, peer=None, before=lambda: None, repeats=None):
        ours = [BENCH, *arguments]
        name, theirs = peer if peer and not self.options.no_peers else ("floor", floor(self.db))
        timing, other = side_by_side([ours, theirs], self.scratch, repeats or self.options.repeats, before)
        ratio = timing.seconds / other.seconds
        verdict = f"{1 / ratio:.1f}x faster" if ratio < 1 else f"{ratio:.1f}x its time"
        self.rows.append([work, timing.seconds, round(timing.megabytes), name, other.seconds, verdict])
        print(f"{work}: {timing.seconds:.2f} s, {timing.megabytes:.0f} MB, {verdict} ({name})", file=sys.stderr)

    def prepare(self, work, *paths):
        """A load that later rows need, timed once."""
        self.clear()
        self.row(work, ["load", *paths], repeats=1)

    def note_size(self, what):
        samples = benchhouse.query("SELECT count(*) FROM samples", db=self.db)[0][0].as_py()
        print(f"{what}: {samples:,} samples, {self.db.stat().st_size / samples:.1f} bytes each", file=sys.stderr)


def sweep(suite):
    size = suite.size(600)
    logs = workloads.profile_sweep(suite.data, size)
    script = suite.script("fastdeploy.py", logs)
    suite.row(f"Load a FastDeploy sweep with {size:,} MB of profiles", ["load", logs], script, suite.clear)
    suite.row("Report on that sweep", ["report", "fastdeploy", "--format", "csv"], script)
    suite.note_size("FastDeploy sweep")


def small(suite):
    size = suite.size(20_000)
    logs = workloads.small_logs(suite.data, size)
    suite.row(f"Load {size:,} small serving logs", ["load", logs], suite.script("fastdeploy.py", logs), suite.clear)
    suite.row("Load those again", ["load", logs])
    suite.note_size("Small serving logs")


def paddle(suite):
    size = suite.size(200)
    log = workloads.paddle_log(suite.data, size) / "ci.log"
    suite.prepare(f"Load a {size:,} MB Paddle log", log)
    suite.row("Report on that log", ["report", "paddle-ops"], suite.script("paddle.py", log))


def compare(suite):
    size = suite.size(20_000)
    files = [workloads.go_pair(suite.data, size) / f"{side}.txt" for side in ("old", "new")]
    benchstat = suite.program("benchstat", "-format", "csv", *files)
    suite.clear()
    if not benchstat or suite.options.no_peers:  # The floor needs a file to open.
        timed([BENCH, "load", workloads.go_pair(suite.data, 1)], suite.scratch)
    command = ["compare", *files, "--format", "csv"]
    suite.row(f"Compare two Go files of {size:,} benchmarks x 10 x 3", [*command, "--db", "absent.duckdb"], benchstat)
    suite.prepare("Load those", *files)
    suite.row("Compare them, loaded", command, benchstat)


def changes(suite):
    size = suite.size(1000)
    folder = workloads.history(suite.data, size, 1000, 1)
    suite.prepare(f"Load {size:,} series x 1,000 runs from CSV", folder)
    otava = suite.program("otava", "analyze", "all", "--since", "2020-01-01", "--output", "json", "--config-file")
    if otava and not suite.options.no_peers:
        otava[1].append(workloads.for_otava(folder))
    suite.row("Find their change points", ["changes", "--format", "json"], otava)


def site(suite):
    size = suite.size(10_000)
    suite.prepare(f"Load {size:,} series x 100 runs from CSV", workloads.history(suite.data, size, 100, 1))
    suite.row("Render the whole site", ["report", "--out", "site"])


def large(suite):
    files = suite.size(10)
    suite.prepare(f"Load {files}M samples from CSV", workloads.history(suite.data, 1000, 100 * files, 10))
    suite.note_size("Plain table")
    times = count(1)
    small_file = suite.scratch / "one.csv"

    def another():
        small_file.write_text(f"benchmark,value,unit\nother,{next(times)},ms\n")

    suite.row("Load one small file into that", ["load", small_file], before=another)
    runs = [f"(SELECT run_id FROM runs WHERE sequence = {number})" for number in (1, 50)]
    suite.row("Results of one run", ["sql", f"FROM results WHERE run_id = {runs[1]}", "--format", "csv"])
    suite.row("History of one series", ["sql", "FROM history WHERE benchmark = 'b7'", "--format", "csv"])
    ids = [benchhouse.query(f"SELECT {run}", db=suite.db)[0][0].as_py() for run in runs]
    suite.row("Compare two runs", ["compare", *ids, "--format", "csv"])


def start(suite):
    suite.prepare("Load a small file into a new warehouse", workloads.go_pair(suite.data, 1))
    suite.row("`bench --help`", ["--help"], repeats=10)
    suite.row("`bench sql 'select 1'`", ["sql", "select 1"], repeats=10)


GROUPS = {group.__name__: group for group in (start, sweep, small, paddle, compare, changes, site, large)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of: {', '.join(GROUPS)}")
    parser.add_argument("--scale", type=float, default=1, help="multiply each input's size")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--data", type=Path, help="keep the generated inputs here, for the next run")
    parser.add_argument("--scripts", type=Path, default=Path(__file__).parents[2] / "shared" / "originals")
    parser.add_argument("--no-peers", action="store_true", help="time everything against the floor")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        suite = Suite(options, Path(scratch))
        for name in options.groups or GROUPS:
            GROUPS[name](suite)
    print(tabulate(suite.rows, ["Work", "Seconds", "Peak MB", "Beside", "Seconds", "Ratio"], "pipe", floatfmt=".2f"))


if __name__ == "__main__":
    main()
