"""From a file, folder or selector to the rows that one side brings to a comparison.

Each side's files are read into an empty warehouse. Loading would fold a file into any run with the same
bytes or the same key, and a comparison must show what each file itself says.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from duckdb import DuckDBPyConnection

from ..errors import BenchError
from ..ingest.summary import UNREAD_KINDS, FileOutcome, LoadProblem
from ..inputs.discover import STDIN, discover
from ..project import Project
from ..selectors import Selection, select
from ..warehouse import access
from ..warehouse.connection import literal

if TYPE_CHECKING:
    import pyarrow as pa

    from ..inputs.entry import Entry
    from ..loader import Registry

_DIGITS = re.compile(r"\d+")


class SideRun(NamedTuple):
    run_id: int
    run: str
    started_at: datetime
    commit_sha: str | None
    labels: dict[str, str]
    """With `branch` and `commit`, where the run has them."""
    path: str


@dataclass
class Side:
    """What was taken for one side."""

    given: str
    kind: str
    """`file`, `folder`, `value` of a param or label, or a kind of selector."""
    runs: list[SideRun] = field(default_factory=list)
    unread: list[LoadProblem] = field(default_factory=list)
    """Damaged lines and unreadable files."""
    skipped: list[FileOutcome] = field(default_factory=list)

    def report_crashed_rounds(self) -> None:
        """A file with no results, named like one that has some but for its numbers, is a round that crashed early."""
        rounds = {_DIGITS.sub("0", run.path): run.path for run in self.runs} if self.skipped else {}
        crashed = {each.path: like for each in self.skipped if (like := rounds.get(_DIGITS.sub("0", each.path)))}
        self.skipped = [each for each in self.skipped if each.path not in crashed]
        self.unread += (
            LoadProblem(path, None, "error", "unreadable", f"it has no results, though {like} has", None)
            for path, like in crashed.items()
        )


class Workbench:
    """A connection whose temporary table `sides` gathers the rows to compare. Nothing is ever stored."""

    def __init__(self, project: Project, loader: str | None, cleanup: ExitStack) -> None:
        self.project, self._loader, self._cleanup = project, loader, cleanup
        self.stored = None
        if project.db.exists():
            current = cleanup.enter_context(access.read_if_current(project))
            self.stored = current or cleanup.enter_context(access.scratch(project, own_views=False)).con
        self.con = self.stored or self._scratch()
        self._idle = [] if self.stored else [self.con]  # It has nothing to do until the first side is read.
        self._has_sides = False
        self.has_read_files = False

    def add(self, *givens: str) -> list[Side]:
        """Take one side, which is the new one, or the base and the new side. Files are read side by side."""
        with ThreadPoolExecutor() as threads:
            started = [self._start(given, threads) for given in givens]
            return [finish(index == len(givens)) for index, finish in enumerate(started, 1)]

    def _start(self, given: str, threads: Executor) -> Callable[[bool], Side]:
        """A run's or a baseline's name comes before a path, so a folder called `main` needs `./main`."""
        is_on_disk = given == STDIN or os.path.exists(given)
        if not is_on_disk and not self.stored:
            raise BenchError(f"{given}: no such file or folder, and no warehouse at {self.project.db} to look in.")
        selection = None
        if self.stored:
            with suppress(*[BenchError] * is_on_disk):
                selection = select(self.stored, self.project, given, overwritten=False, each_machine=True)
        if selection and (not is_on_disk or selection.kind in ("latest", "run", "baseline")):
            return partial(self.add_stored, given, selection)
        kind = "folder" if os.path.isdir(given) else "file"
        entries = discover([given], self.project, self._cleanup)
        registry = self._registry
        if self._loader:
            registry.named(self._loader)
        elif runs := self._loaded_runs(entries):
            return partial(self.add_stored, given, Selection(kind, runs, ""))
        side = Side(given, kind)
        con = self._idle.pop() if self._idle else self._scratch()
        return partial(self._add_read, side, threads.submit(self._read, con, side, entries))

    def add_stored(self, given: str, selection: Selection, is_new: bool) -> Side:
        side = Side(given, selection.kind)
        self._insert(_rows(self.con, side, selection.runs), is_new)
        if selection.kind == "latest":
            self.con.execute(
                f"""UPDATE sides SET is_superseded = true
                    WHERE is_new = {is_new} AND failure IS NULL AND (run_id, series_id) NOT IN ({selection.results})"""
            )
        return side

    def leave_out(self, side: Side, run_ids: set[int]) -> None:
        """Stop counting these stored runs, and their damage, as part of a side."""
        kept = [run.run_id for run in side.runs if run.run_id not in run_ids]
        side.runs = []
        _rows(self.con, side, f"SELECT unnest(CAST({kept} AS BIGINT[]))")

    def _read(self, con: DuckDBPyConnection, side: Side, entries: list[Entry]) -> pa.Table:
        from ..ingest.given import Given
        from ..ingest.pipeline import ingest

        con.execute("SET force_compression = 'uncompressed'; BEGIN")  # These rows are read once and dropped.
        summary = ingest(con, self.project, entries, self._registry, Given(self._loader))
        rows = con.sql(_rows(con, side, "SELECT run_id FROM stored_runs")).to_arrow_table()
        con.execute("ROLLBACK")
        side.unread = [each for each in summary.problems if each.kind in UNREAD_KINDS]
        side.skipped = [each for each in summary.files if each.outcome == "skipped"]
        if not side.runs:
            causes = [f"{each.path}: {each.message}" for each in side.unread]
            causes += [f"{each.path}: {each.detail}" for each in side.skipped]
            raise BenchError("\n  ".join([f"{side.given} has no results to compare.", *causes[:5]]))
        return rows

    def _add_read(self, side: Side, reading: Future[pa.Table], is_new: bool) -> Side:
        self.con.register("file_rows", reading.result())
        self._insert("FROM file_rows", is_new)
        self.con.unregister("file_rows")
        self.has_read_files = True
        return side

    def _loaded_runs(self, entries: list[Entry]) -> str | None:
        """SQL for the stored runs that are exactly these files as they now stand, if there are such runs."""
        from ..ingest.plan import known_files, triage

        if not self.stored or not entries:
            return None
        known = known_files(self.stored)
        tasks, untouched = triage(entries, known, self._registry.fingerprint, force=False)
        if tasks or any(len(known[entry.path]) > 1 or version.outcome != "loaded" for entry, version in untouched):
            return None
        is_ours = f"file_id IN (SELECT unnest({[version.file_id for _, version in untouched]}))"
        runs = f"SELECT run_id FROM stored_run_readings WHERE {is_ours}"
        differences = f"""
            SELECT file_id FROM stored_run_readings WHERE counted AND run_id IN ({runs}) AND NOT {is_ours}
            UNION ALL SELECT file_id FROM stored_readings ANTI JOIN stored_run_readings USING (reading_id)
                WHERE {is_ours}
            UNION ALL SELECT file_id FROM stored_problems WHERE {is_ours} AND reading_id IS NULL"""
        return None if self.stored.execute(differences).fetchall() else runs

    def _insert(self, rows: str, is_new: bool) -> None:
        target = "INSERT INTO sides" if self._has_sides else "CREATE TEMP TABLE sides AS"
        extra = f"'' AS comparison, {is_new} AS is_new, false AS is_superseded, CAST(NULL AS DOUBLE) AS noise_pct"
        self.con.execute(f"{target} SELECT *, {extra} FROM ({rows})")
        self._has_sides = True

    @cached_property
    def _registry(self) -> Registry:
        from ..loader import Registry

        return Registry(self.project)

    def _scratch(self) -> DuckDBPyConnection:
        con = self._cleanup.enter_context(access.scratch(self.project, empty=True)).con
        if self.stored and not self.project.sets_rules:
            for rule in self.stored.execute("FROM stored_rules").fetchall():
                con.execute("INSERT INTO stored_rules VALUES (?, ?, ?, ?, ?)", rule)
        con.execute("COMMIT")
        return con


def _rows(con: DuckDBPyConnection, side: Side, runs: str) -> str:
    """Note these runs and their damage on the side, and give the SQL for their rows."""
    found = con.execute(
        f"""SELECT run_id, run, started_at, commit_sha, labels, path, branch FROM runs_v1
            WHERE run_id IN ({runs}) ORDER BY sequence"""
    )
    for run_id, run, started_at, commit, labels, path, branch in found.fetchall():
        named = {key: value for key, value in (("branch", branch), ("commit", commit)) if value}
        side.runs.append(SideRun(run_id, run, started_at, commit, json.loads(labels) | named, path))
    ids = f"CAST({literal([run.run_id for run in side.runs])} AS BIGINT[])"
    unread = con.execute(
        f"""SELECT path, line, severity, kind, message, benchmark FROM problems_v1
            WHERE kind IN {UNREAD_KINDS} AND run_id IN (SELECT unnest({ids})) ORDER BY path, position"""
    )
    side.unread = list(map(LoadProblem._make, unread.fetchall()))
    return f"FROM comparison_side_v1({ids})"
