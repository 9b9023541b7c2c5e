"""The versioned views and macros of a warehouse, kept in step with the built-in files and the user's own.

Whether anything differs is a comparison of text. Only then are the SQL parser and the installer imported.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import duckdb

from ..errors import BenchError
from ..project import Project
from . import view_files
from .view_files import USER, ViewFile

if TYPE_CHECKING:
    from .install import Change

# The tables that hold a view's rows. They are filled again when its meaning changes.
_STORED_IN = {"computed_results_v1": "stored_results"}


def installed(con: duckdb.DuckDBPyConnection) -> dict[str, ViewFile]:
    rows = con.execute("SELECT name, sql, origin FROM stored_definitions ORDER BY name").fetchall()
    return {name: ViewFile(name, sql, f"{name} (as installed)", origin) for name, sql, origin in rows}


def over(con: duckdb.DuckDBPyConnection, view: str, **parents: str) -> str:
    """A view's own SQL, reading these queries in place of its parents, so that its rows keep one definition."""
    [(sql,)] = con.execute("SELECT sql FROM stored_definitions WHERE name = ?", [view]).fetchall()
    stand_ins = ", ".join(f"{name} AS NOT MATERIALIZED ({rows})" for name, rows in parents.items())
    return f"WITH {stand_ins} FROM ({sql}\n)"


def is_current(con: duckdb.DuckDBPyConnection) -> bool:
    return _holds(con, view_files.built_in())


def own_are_current(con: duckdb.DuckDBPyConnection, project: Project) -> bool:
    try:
        return _holds(con, view_files.own(project))
    except BenchError:
        return False


def sync(con: duckdb.DuckDBPyConnection) -> list[Change]:
    """Install the built-in files. Versions that are no longer among them stay, for whoever is pinned to them."""
    from .install import install

    changes = install(con, view_files.built_in(), installed(con), replace=True)
    for name, change in changes:
        if change == "redefined" and name in _STORED_IN:
            con.execute(f"DELETE FROM {_STORED_IN[name]}; INSERT INTO {_STORED_IN[name]} FROM {name} ORDER BY 1, 2")
    return changes


def sync_own(con: duckdb.DuckDBPyConnection, project: Project, *, replace: bool = False) -> list[Change]:
    """Install the user's files. After an error, roll back."""
    from .install import install

    present = installed(con)
    # A version whose file is gone stays. It still changes meaning with its parents.
    files = {name: each for name, each in present.items() if each.origin == USER} | view_files.own(project)
    _check_names(con, files, present)
    return install(con, files, present, replace)


def add(con: duckdb.DuckDBPyConnection, file: ViewFile) -> None:
    """Install a version that comes from another warehouse. After an error, roll back."""
    from .install import install

    present = installed(con)
    _check_names(con, {file.name: file} if file.origin == USER else {}, present)
    install(con, {file.name: file}, present, replace=False)


def prune(con: duckdb.DuckDBPyConnection, project: Project) -> list[Change]:
    """Drop the versions that have no file any more."""
    from .graph import Graph
    from .install import Change, drop, existing, point_aliases

    present, found, files = installed(con), existing(con), view_files.built_in() | view_files.own(project)
    gone = present.keys() - files.keys()
    everything = Graph(present | files)
    for name, file in files.items():
        if needed := sorted(gone.intersection(everything.parents(name))):
            raise BenchError(f"{file.at_name(needed[0])}: this reads {needed[0]}, which --prune would drop.")
    for name in gone:
        drop(con, name, found.get(name))
        con.execute("DELETE FROM stored_definitions WHERE name = ?", [name])
    point_aliases(con, {present[name].alias for name in gone}, Graph(installed(con)), found, present)
    return [Change(name, "dropped") for name in sorted(gone)]


def _holds(con: duckdb.DuckDBPyConnection, files: Mapping[str, ViewFile]) -> bool:
    present = installed(con) if files else {}
    return all(
        name in present and (present[name].sql, present[name].origin) == (file.sql, file.origin)
        for name, file in files.items()
    )


def _check_names(con: duckdb.DuckDBPyConnection, own: Mapping[str, ViewFile], present: Mapping[str, ViewFile]) -> None:
    """A user's file may not take over a name that means something else, nor read a name whose meaning moves."""
    from .graph import Graph
    from .install import existing, is_alias

    graph, found = Graph({**present, **own}), existing(con)
    aliases = view_files.newest(graph.files.values())
    built_in = {each.alias for each in present.values() if each.origin != USER}
    functions = {
        name for (name,) in con.execute("SELECT function_name FROM duckdb_functions() WHERE internal").fetchall()
    }
    for name, file in own.items():
        alias = file.alias
        if alias in built_in or (file.is_macro and alias in functions):
            raise BenchError(f"{file.path}: {alias} is a built-in name. Give the file another.")
        if alias in found and not is_alias(alias, found[alias], present):
            raise BenchError(f"{file.path}: the warehouse already has a {found[alias].kind} named {alias}. Rename one.")
        for used in sorted(graph[name].uses & aliases.keys()):
            if used not in found or is_alias(used, found[used], present):
                raise BenchError(
                    f"{file.at_name(used)}: read {aliases[used]}, not {used}, which moves on with each new version."
                )
