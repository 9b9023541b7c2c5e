"""Describing the installed versions: their list, columns and lineage."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import duckdb

from ..errors import BenchError, suggest
from ..project import Project, StrPath
from . import access, catalog, view_files
from .view_files import ViewFile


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
