"""`bench views check` and `sync`: trying the views, and installing them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..errors import BenchError
from ..project import Project
from . import access, catalog, integrity, view_files
from .inspection import columns
from .view_files import USER, ViewFile


class Finding(NamedTuple):
    severity: str
    message: str


def check(project: Project) -> list[Finding]:
    """Try everything on a copy: the released versions, the user's files, and every view on the stored rows."""
    from .released import broken_promises, released

    findings = [Finding("error", each) for each in broken_promises(view_files.built_in(), released())]
    findings += [
        Finding("note", f"{path}: not installed, because its name does not end in _v1.sql or another version.")
        for path in view_files.unversioned(project)
    ]
    with access.scratch(project, own_views=False) as draft:
        con = draft.con
        con.execute("COMMIT; BEGIN")
        try:
            changes, own = catalog.sync_own(con, project), view_files.own(project)
        except BenchError as error:
            con.execute("ROLLBACK")
            findings.append(Finding("error", " ".join(str(error).split())))
        else:
            con.execute("COMMIT")
            findings += [
                Finding("note", f"{name}: would be {change} by `bench views sync`.") for name, change in changes
            ]
            for file in own.values():
                comments = {each.column: each.comment for each in columns(con, file)}
                findings += [Finding("warning", each) for each in _undocumented(file, comments)]
            fileless = [
                name for name, each in catalog.installed(con).items() if each.origin == USER and name not in own
            ]
            findings += [
                Finding("note", f"{name}: its file is gone. `bench views sync --prune` drops it.") for name in fileless
            ]
        findings += [Finding("error", each) for each in integrity.faults(con)]
    return sorted(findings, key=lambda each: ("error", "warning", "note").index(each.severity))


def _undocumented(file: ViewFile, comments: Mapping[str, str | None]) -> Iterator[str]:
    if not file.summary:
        yield f"{file.path}:1: start with a comment that says what it holds."
    if not file.is_macro and not file.grain:
        yield f"{file.path}:1: add a `-- grain:` line that names the columns that identify a row."
    for column, comment in comments.items():
        if not comment:
            yield f"{file.at_name(column)}: the column {column} has no comment."


def sync(project: Project, *, replace: bool = False, prune: bool = False) -> tuple[list[tuple[str, str]], bool]:
    """Upgrade the warehouse and install the user's files. Returns the changes, and whether anything was written."""
    with access.write(project, own_views=False) as draft:
        try:
            changes = catalog.prune(draft.con, project) if prune else []
            changes += catalog.sync(draft.con) + catalog.sync_own(draft.con, project, replace=replace)
        except BenchError as error:
            raise BenchError(f"{error}\n  The warehouse was not modified.") from None
        draft.keep = bool(changes) or draft.upgraded
    return list(changes), draft.keep
