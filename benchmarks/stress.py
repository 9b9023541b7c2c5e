"""Kills concurrent loads at random while readers are attached, and checks what the warehouse then holds.

    python benchmarks/stress.py [--kills 200] [--loaders 4] [--seed 1]

Each load is a folder of several files. One that exits with 0 is acknowledged, and must be there ever after. Any
other must be there whole or not at all. The seed fixes the choices, but not the scheduling of processes.
"""

import argparse
import itertools
import random
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb

FILES, ROWS = 3, 200
READERS = 2
CONTENTS = """
    SELECT benchmark, count(DISTINCT run_id), count(*), sum(value), any_value(results)
    FROM samples FULL JOIN (SELECT benchmark, sum(n) AS results FROM results GROUP BY benchmark) USING (benchmark)
    GROUP BY benchmark"""
WHOLE = (FILES, FILES * ROWS, sum(range(FILES * ROWS)), FILES * ROWS)


class Stress:
    def __init__(self, folder: Path, kills: int) -> None:
        self.folder, self.wanted_kills = folder, kills
        self.db = folder / "house" / "warehouse.duckdb"
        self.acknowledged: list[str] = []
        self.killed: dict[str, bool] = {}
        """For each killed load, whether it had begun to write."""
        self.faults: list[str] = []
        self.snapshots = 0
        self._numbers = itertools.count()
        self._write_seconds = 0.3

    def goes_on(self) -> bool:
        return len(self.killed) < self.wanted_kills and not self.faults

    def new_input(self) -> str:
        name = f"load{next(self._numbers)}"
        (self.folder / name).mkdir()
        for part in range(FILES):
            rows = "".join(f"{name},{value}\n" for value in range(part * ROWS, (part + 1) * ROWS))
            (self.folder / name / f"part{part}.csv").write_text(f"benchmark,value\n{rows}")
        return name

    def load(self, name: str, kill_at: float | None = None) -> None:
        """`kill_at` is a share of the time that a write takes, counted from its start. Below 0 is before it."""
        command = [sys.executable, "-m", "benchhouse", "load", name, "--quiet", "--db", str(self.db)]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True) as process:
            is_early = kill_at is not None and kill_at < 0
            while not is_early and process.poll() is None and not self._is_writing(process.pid):
                time.sleep(0.005)
            began = time.monotonic()
            if kill_at is not None:
                time.sleep(abs(kill_at) * self._write_seconds * (4 if is_early else 1))
                process.kill()
            else:
                while process.poll() is None and self._is_writing(process.pid):
                    time.sleep(0.005)
                self._write_seconds = (self._write_seconds + time.monotonic() - began) / 2
            was_writing = self._is_writing(process.pid)
            message = process.communicate()[1]
        if process.returncode == 0:
            self.acknowledged.append(name)
        elif process.returncode == -signal.SIGKILL:
            self.killed[name] = was_writing
        else:
            self.faults.append(f"{name} failed: {message}")

    def keep_loading(self, rng: random.Random) -> None:
        while self.goes_on():
            self.load(self.new_input(), rng.uniform(-0.2, 1.15) if rng.random() < 0.7 else None)

    def keep_reading(self, rng: random.Random) -> None:
        while self.goes_on():
            self.check(stay=rng.uniform(0.2, 2))

    def check(self, stay: float = 0) -> set[str]:
        """Attach, and look twice: a reader must keep its snapshot while the file is replaced."""
        promised = set(self.acknowledged)
        with duckdb.connect() as con:
            con.execute(f"ATTACH '{self.db}' AS house (READ_ONLY); USE house")
            seen = {name: tuple(figures) for name, *figures in con.execute(CONTENTS).fetchall()}
            time.sleep(stay)
            if {row[0] for row in con.execute(CONTENTS).fetchall()} != seen.keys():
                self.faults.append("a reader's snapshot changed")
        self.faults += [f"{name} was acknowledged, and is lost" for name in promised - seen.keys()]
        self.faults += [f"{name} is partial: {figures}" for name, figures in seen.items() if figures != WHOLE]
        self.snapshots += 1
        return set(seen)

    def _is_writing(self, pid: int) -> bool:
        return any(self.db.parent.glob(f".*.staging-{pid}-*"))


def run(folder: Path, kills: int, loaders: int, seed: int) -> tuple[dict[str, int], list[str]]:
    stress = Stress(folder, kills)
    stress.load(stress.new_input())
    jobs = [stress.keep_loading] * loaders + [stress.keep_reading] * READERS
    with ThreadPoolExecutor(len(jobs)) as pool:
        for job in [pool.submit(job, random.Random(f"{seed} {number}")) for number, job in enumerate(jobs)]:
            job.result()
    stress.load(stress.new_input())
    held = stress.check()
    stress.faults += [f"litter: {path.name}" for path in stress.db.parent.iterdir() if path != stress.db]
    status = [sys.executable, "-m", "benchhouse", "status", "--db", str(stress.db)]
    if (done := subprocess.run(status, capture_output=True, text=True)).returncode:
        stress.faults.append(done.stdout + done.stderr)
    figures = {
        "loads acknowledged": len(stress.acknowledged),
        "loads killed": len(stress.killed),
        "killed while writing": sum(stress.killed.values()),
        "killed but already whole": len(held & stress.killed.keys()),
        "snapshots checked": stress.snapshots,
        "faults": len(stress.faults),
    }
    return figures, stress.faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for option, default in ("--kills", 200), ("--loaders", 4), ("--seed", 1):
        parser.add_argument(option, type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        figures, faults = run(Path(folder), options.kills, options.loaders, options.seed)
    print(*(f"{name}: {number}" for name, number in figures.items()), *faults, sep="\n")
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
