"""What the executors do: a local load's own steps, each in a throwaway DuckDB.

A task only ever adds a file with a name of its own, which counts once the driver lists it in the manifest. So a task
can be killed, repeated or run twice at once.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from ..errors import BenchError
from ..exporting import layout
from ..exporting.folder import Folder, Part
from ..ingest import store
from ..ingest.batch import Tables
from ..ingest.given import Given
from ..ingest.plan import Task
from ..ingest.reader import Reader
from ..loader import Registry
from ..project import Project
from ..warehouse import access


class Keyed(NamedTuple):
    """A file of a bulk table, and the keys whose rows it holds."""

    part: Part
    keys: list[int]


class Job(NamedTuple):
    project: Project
    folder: Folder
    registry: int
    given: Given
    force: bool

    def read(self, tasks: Sequence[Task]) -> tuple[Tables, Keyed | None]:
        """Write the samples of some files to the export, and return what else the loaders found."""
        registry = Registry(self.project)
        if registry.fingerprint != self.registry:
            raise BenchError("an executor has other loaders than the driver. Install the same benchhouse and plugins.")
        with self._warehouse() as con:
            store.begin(con)
            reader = Reader(registry, self.given, self.project.zone, self.force)
            reader.read(tasks, lambda tables: store.add_batch(con, tables))
            found = {name: con.table(name).to_arrow_table() for name in (*store.GATHERED, "stored_fields")}
            contents = "SELECT DISTINCT content_id FROM new_readings WHERE content_id IS NOT NULL"
            keys = [key for (key,) in con.execute(contents).fetchall()]
            rows = f"FROM stored_samples WHERE content_id IN ({contents})"
            return found, Keyed(layout.write_bulk(con, self.folder, layout.SAMPLES, rows), keys) if keys else None

    def trim(self, kept: Keyed) -> Keyed:
        """Write a file again with only these keys."""
        table = kept.part.table
        with self._warehouse() as con:
            con.register("old", self.folder.read([kept.part.path]))
            rows = layout.rows_of(con, "old", layout.BULK[table], kept.keys)
            return Keyed(layout.write_bulk(con, self.folder, table, rows), kept.keys)

    def results(self, fields: pa.Table, work: tuple[pa.Table, list[str]]) -> Keyed:
        """Write the results of some runs, given their readings and the files with their samples."""
        readings, paths = work
        with self._warehouse() as con:
            con.register("samples_held", self.folder.read(paths))
            con.from_arrow(fields).insert_into("stored_fields")
            con.from_arrow(readings).insert_into("stored_run_readings")
            con.execute("INSERT INTO stored_samples FROM samples_held SEMI JOIN stored_run_readings USING (content_id)")
            part = layout.write_bulk(con, self.folder, layout.RESULTS, "FROM computed_results_v1 ORDER BY 1, 2")
            return Keyed(part, readings["run_id"].unique().to_pylist())

    def distinct(self, columns: str, kept: Keyed) -> pa.Table:
        """The ids that the samples of these keys refer to."""
        with self._warehouse() as con:
            con.register("old", self.folder.read([kept.part.path]))
            rows = layout.rows_of(con, "old", "content_id", kept.keys)
            return con.sql(f"SELECT DISTINCT {columns} {rows}").to_arrow_table()

    @contextmanager
    def _warehouse(self) -> Iterator[DuckDBPyConnection]:
        with access.scratch(self.project, empty=True) as draft:
            draft.con.execute("SET threads = 1")  # Spark runs a task on each core.
            yield draft.con
