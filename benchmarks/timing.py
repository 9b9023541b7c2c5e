"""Times whole processes, ours and a peer's in turn."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

BENCH = Path(sys.executable).with_name("bench")


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    """Peak resident memory of the largest process."""


def timed(command, cwd):
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), cwd=cwd, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read().decode()[-2000:]}")
    return Timing(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def side_by_side(commands, cwd, repeats, before=lambda: None):
    """The fastest run of each command. They take turns, so that a busy moment slows all of them."""
    rounds = []
    for _ in range(repeats):
        before()
        rounds.append([timed(command, cwd) for command in commands])
    return [min(each) for each in zip(*rounds, strict=True)]


def floor(db):
    """A Python process that imports duckdb, opens the file and runs one query."""
    code = "import duckdb, sys; duckdb.connect(sys.argv[1], read_only=True).execute('SELECT 1').fetchall()"
    return [sys.executable, "-c", code, db]
