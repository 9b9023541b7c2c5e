"""From files that have been found to rows in an open warehouse."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from ..errors import BenchError, ReadError
from ..inputs.entry import Entry
from ..inputs.times import given_in_utc, now
from ..loader import Registry
from ..project import Project, StrPath
from .given import Given
from .plan import Known, known_files, triage
from .summary import FileOutcome, LoadSummary, describe_files, describe_problems, describe_runs, preview_files

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from ..history.git import Repository
    from .parallel import Progress

_MOVING = re.compile(r"(?:(?:[A-Z]+_)?HEAD|@)(?:[~^@].*)?")


def prepare(
    project: Project, given: Given, time: datetime | str | None, labels: Mapping[str, str] | None, git: StrPath | None
) -> tuple[Registry, Given, Repository | None]:
    """Check a load's options, and put them as they are stored."""
    registry, repository = Registry(project), None
    if given.loader:
        registry.named(given.loader)
    if git:
        from ..history.git import Repository

        repository = Repository(git)
        given = replace(given, commit=given.commit and repository.pinned(given.commit))
    if given.commit and _MOVING.fullmatch(given.commit):
        raise BenchError(
            f"--commit {given.commit} would make every load one commit. Give its hash, or --git DIR to look it up."
        )
    return registry, replace(given, time=_given_time(time, project), labels=dict(labels or {})), repository


def ingest(
    con: DuckDBPyConnection,
    project: Project,
    entries: Sequence[Entry],
    registry: Registry,
    given: Given,
    force: bool = False,
    progress: Progress = iter,
    preview: bool = False,
) -> LoadSummary:
    """Load files into a writable connection. The summary's `written` says whether its tables changed."""
    from . import store
    from .parallel import read_all
    from .reader import Reader

    known = known_files(con)
    if preview:  # Look again at what was passed over, to say why.
        known = {path: [each for each in known[path] if each.outcome == "loaded"] for path in known}
    tasks, untouched = triage(entries, known, registry.fingerprint, force, given.loader)
    summary = summary_of(untouched)
    store.begin(con)
    reader = Reader(registry, given, project.zone, force)
    read_all(reader, project, tasks, lambda tables: store.add_batch(con, tables), progress)
    describe_files(con, summary)
    if store.has_news(con):
        store.finish(con, now(), force)
        describe_runs(con, summary)
        if preview:
            preview_files(con, summary)
        summary.written = True
    describe_problems(con, summary)
    return summary


def summary_of(untouched: list[tuple[Entry, Known]]) -> LoadSummary:
    skipped, unchanged = ("skipped", "passed over before, and untouched since"), ("unchanged", None)
    return LoadSummary(
        [FileOutcome(entry.path, *(skipped if known.outcome == "skipped" else unchanged)) for entry, known in untouched]
    )


def _given_time(time: datetime | str | None, project: Project) -> str | None:
    if not time:
        return None
    try:
        return given_in_utc(time, project.zone).isoformat()
    except (ReadError, OverflowError) as error:
        raise BenchError(f"--time: {error}.") from None


def nothing_recognised(paths: list[StrPath], summary: LoadSummary) -> str:
    where = ", ".join(map(str, paths[:3])) + (", ..." if len(paths) > 3 else "")
    if not summary.files:
        return f"{where}: there are no files to load."
    if len(summary.files) == 1:
        return f"{where}: nothing was recognised ({summary.files[0].detail}). Name its format with --loader."
    return f"{where}: none of the {len(summary.files)} files was recognised. --dry-run says why."
