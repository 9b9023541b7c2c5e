"""What the tests share."""

import os
import subprocess
import sys
from pathlib import Path

import benchhouse

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"


class House:
    """A project folder with its warehouse, driven through the public API or the command line."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.db = self.folder / "warehouse.duckdb"

    def write(self, name, content, mtime=None):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if mtime is not None:
            os.utime(path, (mtime, mtime))
        return path

    def load(self, *paths, **options):
        return benchhouse.load([self.folder / path for path in paths or ["."]], db=self.db, **options)

    def dicts(self, sql, *parameters):
        return benchhouse.query(sql, parameters, db=self.db).to_pylist()

    def rows(self, sql, *parameters):
        table = benchhouse.query(sql, parameters, db=self.db)
        return list(zip(*(column.to_pylist() for column in table.columns), strict=True))

    def value(self, sql, *parameters):
        [(value,)] = self.rows(sql, *parameters)
        return value

    def render(self, name, form="text", **options):
        return benchhouse.render(name, form, db=self.db, **options)

    def bench(self, *arguments, stdin=None):
        """Run the command as a user would. A traceback always fails the test."""
        command = [sys.executable, "-m", "benchhouse", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, input=stdin or "", capture_output=True, text=True)
        assert "Traceback" not in done.stderr, done.stderr
        return done
