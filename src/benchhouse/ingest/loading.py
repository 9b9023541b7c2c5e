"""A whole load: find the files, read what is new, and write it all or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from ..errors import BenchError, ReadError
from ..exporting.finding import logs_and_exports
from ..inputs.entry import Entry
from ..inputs.times import in_utc, now, parse_time
from ..loader import Registry
from ..project import Project, StrPath
from ..warehouse import access
from .given import Given
from .plan import Known, known_files, triage
from .summary import FileOutcome, LoadSummary, describe_files, describe_problems, describe_runs, preview_files

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from ..history.git import Repository
    from .parallel import Progress


def load(
    paths: StrPath | Iterable[StrPath],
    *,
    db: StrPath | None = None,
    loader: str | None = None,
    run: str | None = None,
    commit: str | None = None,
    branch: str | None = None,
    time: datetime | str | None = None,
    labels: Mapping[str, str] | None = None,
    git: StrPath | None = None,
    select: str | Iterable[str] = (),
    since: datetime | str | None = None,
    strict: bool = False,
    force: bool = False,
    dry_run: bool = False,
    progress: Progress = iter,
) -> LoadSummary:
    """Load files, folders and exports, as `bench load` does. `progress` may wrap the files as they are read.

    `select` and `since` choose among an export's runs.
    Files that cannot be read are listed in the summary, and the rest are loaded; with `strict`, any error
    means that nothing is. Raises `BenchError` when nothing can be done.
    """
    project = Project.find(db)
    registry, given, repository = prepare(project, Given(loader, run, commit, branch), time, labels, git)
    named = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    with ExitStack() as cleanup:
        entries, exports = logs_and_exports(named, project, cleanup)
        selectors = [select] if isinstance(select, str) else list(select)
        if selectors or since:
            roots = tuple(f"{export.folder.root}/" for export in exports)
            if not exports or not all(entry.location.startswith(roots) for entry in entries):
                raise BenchError("--select and --since choose among the runs of an export. Load logs without them.")
            entries = []
        if exports and given != Given():
            raise BenchError(
                f"{exports[0].folder.name} is an export, whose runs keep their names, commits, times and labels.\n"
                "  Nothing was loaded. Load it without these options."
            )
        summary = None if force or dry_run or git or exports else _if_untouched(project, entries, registry, loader)
        if summary is None:
            incoming = sum(entry.size for entry in entries) + sum(export.size for export in exports)
            with access.scratch(project) if dry_run else access.write(project, incoming=incoming) as draft:
                summary = ingest(draft.con, project, entries, registry, given, force, progress, dry_run)
                for export in exports:
                    from ..exporting.merging import Choice, merge

                    merge(draft.con, project, export, registry.fingerprint, summary, Choice(selectors, since), force)
                if repository:
                    from . import commits

                    commits.record(draft.con, repository, summary)
                refused = strict and any(each.severity == "error" for each in summary.problems)
                draft.keep = not refused and (summary.written or (draft.upgraded and draft.existed))
                summary.written = draft.keep and not dry_run
    if not dry_run and summary.count("skipped") == len(summary.files):
        raise BenchError(nothing_recognised(named, summary))
    return summary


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


def _if_untouched(
    project: Project, entries: Sequence[Entry], registry: Registry, loader: str | None
) -> LoadSummary | None:
    """The summary of a load that has nothing to read or upgrade, found without a lock or a copy."""
    with access.read_if_current(project) as con:
        if con is None:
            return None
        tasks, untouched = triage(entries, known_files(con), registry.fingerprint, force=False, loader=loader)
    return None if tasks else summary_of(untouched)


def summary_of(untouched: list[tuple[Entry, Known]]) -> LoadSummary:
    skipped, unchanged = ("skipped", "passed over before, and untouched since"), ("unchanged", None)
    return LoadSummary(
        [FileOutcome(entry.path, *(skipped if known.outcome == "skipped" else unchanged)) for entry, known in untouched]
    )


def _given_time(time: datetime | str | None, project: Project) -> str | None:
    if not time:
        return None
    try:
        return in_utc(parse_time(time) if isinstance(time, str) else time, project.zone).isoformat()
    except (ReadError, OverflowError) as error:
        raise BenchError(f"--time: {error}.") from None


def nothing_recognised(paths: list[StrPath], summary: LoadSummary) -> str:
    where = ", ".join(map(str, paths[:3])) + (", ..." if len(paths) > 3 else "")
    if not summary.files:
        return f"{where}: there are no files to load."
    if len(summary.files) == 1:
        return f"{where}: nothing was recognised ({summary.files[0].detail}). Name its format with --loader."
    return f"{where}: none of the {len(summary.files)} files was recognised. --dry-run says why."
