"""`bench export`: bringing a folder of Parquet files level with the warehouse."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from ..errors import BenchError
from ..loader import Registry
from ..project import Project, StrPath
from ..rendering.numbers import counted
from ..warehouse import access
from . import layout, merging
from .folder import Export, Part, writing

# Each export adds a file to the bulk tables. Once there are this many small ones, they are written as one.
_SMALL_FILES, _SMALL_ROWS = 32, 250_000
_DECISION_KEYS = {"baseline": "name", "acknowledgement": "*", "mute": "*", "withdrawal": "*"}


@dataclass(frozen=True)
class ExportSummary:
    runs: int
    files: int
    """Parquet files that the export now consists of."""
    new_files: int
    new_bytes: int
    written: bool


def export(out: StrPath, *, db: StrPath | None = None, replace: bool = False) -> ExportSummary:
    """Write the tables to a folder or URI, as `bench export` does. Only what has changed is written.

    An export that holds runs or decisions from elsewhere is refused, unless `replace` says that they may go.
    """
    project = Project.find(db)
    access.require(project)
    with writing(out) as target, _current(project) as con:
        reusable = [] if replace else target.parts
        if reusable:
            target.require_whole()
        layout.expose(con, target.folder, reusable)
        if reusable:
            _refuse_losing(con, project, target)
        parts = _write_bulk(con, target, reusable) + layout.write_others(con, target, reusable)
        [(runs,)] = con.execute("SELECT count(*) FROM stored_runs").fetchall()
        new = set(parts) - set(target.parts)
        written = target.commit(parts, merging.origin(project, target.folder))
    return ExportSummary(runs, len(parts), len(new), sum(part.bytes for part in new), written)


@contextmanager
def _current(project: Project) -> Iterator[DuckDBPyConnection]:
    """The warehouse, or an upgraded copy if its tables or views are behind."""
    with access.read_if_current(project) as con:
        if con:
            yield con
            return
    with access.scratch(project) as draft:
        yield draft.con


def _refuse_losing(con: DuckDBPyConnection, project: Project, target: Export) -> None:
    merging.match_files(con, target, Registry(project).fingerprint)
    [(files, example)] = con.execute(
        """SELECT count(DISTINCT file_id), min(path)
           FROM standing_readings ANTI JOIN stored_readings USING (reading_id) JOIN their_files USING (file_id)
           WHERE removed_at IS NULL"""
    ).fetchall()
    lacking = f"runs from {counted(files, 'file')} such as {example}" if files else _lacking_decisions(con)
    if lacking:
        name = target.folder.name
        raise BenchError(
            f"{name} holds what this warehouse lacks: {lacking}.\n"
            f"  Nothing was written. Keep that with `bench load {name}`, choose another folder, or pass --replace."
        )


def _lacking_decisions(con: DuckDBPyConnection) -> str:
    """Those that loading the export would add. What was withdrawn or decided anew here is not among them."""
    layout.run_step(con, "merge_decisions")
    layout.run_step(con, "merge_baselines")
    found = []
    for noun, key in _DECISION_KEYS.items():
        new = f"FROM merged_{noun}s EXCEPT FROM stored_{noun}s"
        [(count,)] = con.execute(f"SELECT count(*) FROM (SELECT DISTINCT {key} FROM ({new}))").fetchall()
        found += [counted(count, noun)] if count else []
    return ", ".join(found)


def _write_bulk(con: DuckDBPyConnection, target: Export, reusable: Collection[Part]) -> list[Part]:
    layout.run_step(con, "wanted_keys")
    stale = con.execute("SELECT DISTINCT path FROM their_keys ANTI JOIN wanted_keys USING (name, key, stamp)")
    outdated, parts = {path for (path,) in stale.fetchall()}, []
    for table, key in layout.BULK.items():
        kept = [part for part in reusable if part.table == table and part.path not in outdated]
        if sum(part.rows < _SMALL_ROWS for part in kept) > _SMALL_FILES:
            kept = [part for part in kept if part.rows >= _SMALL_ROWS]
        paths = [part.path for part in kept]
        con.execute(f"INSERT INTO {layout.KEYS} FROM their_keys WHERE path IN (SELECT unnest(?::VARCHAR[]))", [paths])
        for keys in layout.missing_keys(con, table):
            kept.append(layout.write_bulk(con, target.folder, table, layout.rows_of(con, table, key, keys)))
            layout.note_keys(con, kept[-1], keys)
        parts += kept
    return parts
