"""A whole load: find the files, read what is new, and write it all or not at all."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime
from typing import TYPE_CHECKING

from .errors import BenchError
from .exporting.finding import logs_and_exports
from .ingest.given import Given
from .ingest.pipeline import ingest, nothing_recognised, prepare, summary_of
from .ingest.plan import known_files, triage
from .ingest.summary import LoadSummary
from .inputs.entry import Entry
from .loader import Registry
from .project import Project, StrPath, as_paths
from .warehouse import access

if TYPE_CHECKING:
    from .ingest.parallel import Progress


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
    named = as_paths(paths)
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
                    from .exporting.merging import Choice, merge

                    merge(draft.con, project, export, registry.fingerprint, summary, Choice(selectors, since), force)
                if repository:
                    from .ingest import commits

                    commits.record(draft.con, repository, summary)
                refused = strict and any(each.severity == "error" for each in summary.problems)
                draft.keep = not refused and (summary.written or (draft.upgraded and draft.existed))
                summary.written = draft.keep and not dry_run
    if not dry_run and summary.count("skipped") == len(summary.files):
        raise BenchError(nothing_recognised(named, summary))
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
