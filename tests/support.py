"""What the tests share."""

import os
import subprocess
import sys
from pathlib import Path

import benchhouse
from benchhouse.project import Project
from benchhouse.warehouse import access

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


def every_view(house):
    """The rows of every view, less what depends on when the files were checked out and loaded."""
    with access.read(Project.find(house.db)) as con:
        names = con.execute("SELECT name FROM stored_definitions WHERE kind = 'view'").fetchall()
        tables = {name: con.sql(f"FROM {name}").to_arrow_table().to_pylist() for (name,) in names}
    return {name: sorted(map(_comparable, rows)) for name, rows in tables.items()}


def _comparable(row):
    """Sums of doubles may differ in their last digits with the order in which rows are stored."""
    cells = (cell for name, cell in row.items() if name not in ("loaded_at", "modified_at"))
    return [f"{cell:.9g}" if isinstance(cell, float) else str(cell) for cell in cells]
