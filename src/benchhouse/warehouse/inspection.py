"""What `bench views` does: describing, comparing, checking and installing versions."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import duckdb

from ..errors import BenchError, suggest
from ..project import Project, StrPath
from . import access, catalog, integrity, view_files
from .view_files import USER, ViewFile


class Version(NamedTuple):
    name: str
    alias: str | None
    """The unversioned name, if this is the version that it points at."""
    kind: str
    origin: str
    installed_at: str
    summary: str


class Column(NamedTuple):
    column: str
    type: str | None
    comment: str | None


class Relative(NamedTuple):
    relation: str
    """`reads` or `read by`."""
    distance: int
    name: str
    kind: str


class Finding(NamedTuple):
    severity: str
    message: str


@contextmanager
def opened(db: StrPath | None) -> Iterator[duckdb.DuckDBPyConnection]:
    """The warehouse; or, where there is none yet and none was named, an empty one."""
    project = Project.find(db)
    if db or project.db.exists():
        with access.read(project) as con:
            yield con
    else:
        with access.scratch(project) as draft:
            yield draft.con


def versions(con: duckdb.DuckDBPyConnection) -> list[Version]:
    files = catalog.installed(con)
    aliases = {name: alias for alias, name in view_files.newest(files.values()).items()}
    rows = con.execute("SELECT name, kind, origin, strftime(installed_at, '%Y-%m-%d %H:%M:%S') FROM stored_definitions")
    found = [
        Version(name, aliases.get(name), kind, origin, installed_at, files[name].summary)
        for name, kind, origin, installed_at in rows.fetchall()
    ]
    return sorted(found, key=lambda each: (files[each.name].alias, files[each.name].version))


def resolve(files: Mapping[str, ViewFile], name: str) -> ViewFile:
    """A version by its own name or its alias."""
    aliases = view_files.newest(files.values())
    found = files.get(aliases.get(name.lower(), name.lower()))
    if found is None:
        near = suggest(name, [*aliases, *files]) or " `bench views sync` installs your own."
        raise BenchError(f"No view or macro named {name} is installed.{near}")
    return found


def columns(con: duckdb.DuckDBPyConnection, file: ViewFile) -> list[Column]:
    """A macro's columns have no type until it is called."""
    if file.is_macro:
        from .graph import Graph

        return [Column(name, None, text) for name, text in Graph({file.name: file})[file.name].columns.items()]
    rows = con.execute(
        """SELECT column_name, data_type, comment FROM duckdb_columns()
           WHERE table_name = ? AND schema_name = 'main' ORDER BY column_index""",
        [file.name],
    )
    return list(map(Column._make, rows.fetchall()))


def lineage(con: duckdb.DuckDBPyConnection, name: str) -> list[Relative]:
    """All that a version reads and all that reads it, nearest first."""
    from .graph import Graph
    from .install import existing

    graph, found = Graph(catalog.installed(con)), existing(con)
    start = resolve(graph.files, name).name
    reads = {each: graph[each].uses & found.keys() for each in graph.files}
    read_by = {each: {child for child in reads if each in reads[child]} for each in graph.files}
    relatives = []
    for relation, edges in ("reads", reads), ("read by", read_by):
        seen, level, distance = {start}, {start}, 0
        while level := {other for each in level for other in edges.get(each, ())} - seen:
            seen, distance = seen | level, distance + 1
            relatives += [Relative(relation, distance, each, _kind(found, each)) for each in sorted(level)]
    return relatives


def _kind(found: Mapping[str, tuple[str, str | None]], name: str) -> str:
    return found[name][0] if name in found else "missing"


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
