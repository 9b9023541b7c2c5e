"""Times whole processes, ours and a peer's in turn."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

BENCH = Path(sys.executable).with_name("bench")


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    """Peak resident memory of the largest process."""


# A process starts with its parent's peak memory, so a small one starts the command and reports on it.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
sys.exit(os.waitstatus_to_exitcode(status))
"""


def timed(command, cwd):
    words = list(map(str, command))
    done = subprocess.run([sys.executable, "-S", "-c", _LAUNCHER, *words], cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr[-2000:]}")
    return Timing(*map(float, done.stdout.split()))


def side_by_side(commands, cwd, repeats, before=lambda: None):
    """The fastest run of each command. They take turns, so that all meet the same conditions."""
    rounds = []
    for _ in range(repeats):
        before()
        rounds.append([timed(command, cwd) for command in commands])
    return [min(each) for each in zip(*rounds, strict=True)]


def floor(db):
    """A Python process that imports duckdb, opens the file and runs one query."""
    code = "import duckdb, sys; duckdb.connect(sys.argv[1], read_only=True).execute('SELECT 1').fetchall()"
    return [sys.executable, "-c", code, db]
