"""Creates the database objects for versioned views and macros: parents first, with comments and aliases."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import duckdb

from ..errors import BenchError
from ..inputs.times import now
from .connection import ALIAS, error_line, identifier, literal, one_line
from .definitions import Definition
from .graph import Graph
from .view_files import ViewFile, newest

_CREATED_AS = {"view": "VIEW", "macro": "MACRO", "table macro": "MACRO TABLE"}


class Change(NamedTuple):
    name: str
    change: str
    """`added`, `redefined`, `refreshed` (new comments or layout, or it was missing) or `dropped`."""


class Existing(NamedTuple):
    kind: str
    sql: str | None


def existing(con: duckdb.DuckDBPyConnection) -> dict[str, Existing]:
    """Every table, view and macro, whoever made it."""
    here = f"WHERE database_name = '{ALIAS}' AND schema_name = 'main'"
    rows = con.execute(
        f"""SELECT lower(view_name), 'view', sql FROM duckdb_views() {here}
            UNION ALL SELECT lower(function_name), replace(function_type, '_', ' '), macro_definition
                FROM duckdb_functions() {here}
            UNION ALL SELECT lower(table_name), 'table', NULL FROM duckdb_tables() {here}"""
    )
    return {name: Existing(kind, sql) for name, kind, sql in rows.fetchall()}


def is_alias(alias: str, found: Existing, installed: Mapping[str, ViewFile]) -> bool:
    """Whether an object only passes on an installed version, rather than being something made by hand."""
    passed_on = re.fullmatch(
        rf"(?:CREATE VIEW \S+ AS )?(?:SELECT \* FROM )?({alias}_v\d+)(?:;|\(.*\))", found.sql or ""
    )
    return passed_on is not None and passed_on[1] in installed


def install(
    con: duckdb.DuckDBPyConnection, files: Mapping[str, ViewFile], installed: Mapping[str, ViewFile], replace: bool
) -> list[Change]:
    """Install those of `files` that differ from what is there, and whatever among them depends on those."""
    before, after = Graph(installed), Graph({**installed, **files})
    order = [name for name in after.in_order(files) if name in files]
    redefined = after.redefined(before, files)
    if redefined and not replace:
        raise BenchError(_refusal(after, redefined))
    found, changes = existing(con), []
    for name in order:
        definition, was = after[name], installed.get(name)
        if name in found and (was is None or was.origin != definition.origin):
            raise BenchError(
                f"{definition.path}: the warehouse already has a {found[name].kind} named {name}, which is not this "
                "file's. Rename one of them."
            )
        is_same = was is not None and was.origin == definition.origin and name not in redefined
        if not is_same or name not in found or installed[name].sql != definition.sql:
            _install_version(con, definition, found.get(name), keep_date=is_same)
            changes.append(Change(name, "refreshed" if is_same else "redefined" if name in redefined else "added"))
    aliases = {files[name].alias for name, _ in changes} | ({each.alias for each in files.values()} - found.keys())
    point_aliases(con, aliases, after, found, installed)
    return changes


def point_aliases(
    con: duckdb.DuckDBPyConnection,
    aliases: set[str],
    graph: Graph,
    found: Mapping[str, Existing],
    installed: Mapping[str, ViewFile],
) -> None:
    """Point each alias at its newest version, or drop it if it has none. A name taken by hand is left alone."""
    targets = newest(graph.files.values())
    for alias in sorted(aliases):
        if alias in found and not is_alias(alias, found[alias], installed):
            continue
        drop(con, alias, found.get(alias))
        if alias in targets:
            target = graph[targets[alias]]
            arguments = (re.sub(r"(\w+)\s*:=.*", r"\1 := \1", each) for each in target.parameters)
            call = target.name if target.kind == "view" else f"{target.name}({', '.join(arguments)})"
            _create(con, alias, target, call if target.kind == "macro" else f"SELECT * FROM {call}")


def drop(con: duckdb.DuckDBPyConnection, name: str, found: Existing | None) -> None:
    if found:
        con.execute(f"DROP {_CREATED_AS[found.kind]} {identifier(name)}")


def _refusal(graph: Graph, redefined: list[str]) -> str:
    first = graph[redefined[0]]
    following = graph[newest(graph.files.values())[first.alias]].version + 1
    others = f", as would those on {', '.join(redefined[1:])}" if redefined[1:] else ""
    return (
        f"{first.path}: this version is installed with different logic.\n"
        f"  Dashboards pinned to it would change{others}.\n"
        f"  Save the new logic as {first.alias}_v{following}.sql, or run `bench views sync --replace`."
    )


def _install_version(
    con: duckdb.DuckDBPyConnection, definition: Definition, found: Existing | None, keep_date: bool
) -> None:
    drop(con, definition.name, found)
    _create(con, definition.name, definition, definition.sql)
    earlier = con.execute("DELETE FROM stored_definitions WHERE name = ? RETURNING installed_at", [definition.name])
    dates = earlier.fetchall()
    row = [definition.name, definition.kind, definition.origin, definition.sql, dates[0][0] if keep_date else now()]
    con.execute("INSERT INTO stored_definitions VALUES (?, ?, ?, ?, ?)", row)


def _create(con: duckdb.DuckDBPyConnection, name: str, definition: Definition, body: str) -> None:
    name = identifier(name)
    if definition.kind == "view":
        head = f"CREATE VIEW {name} AS"
    else:
        head = f"CREATE MACRO {name}({', '.join(definition.parameters)}) AS"
        head += " TABLE" if definition.kind == "table macro" else ""
    try:
        # On one line with the head, so that DuckDB's line numbers are the file's.
        statements = con.extract_statements(f"{head} {body}")
        if len(statements) != 1:
            raise BenchError(f"{definition.at()}: the file must hold one SELECT.")
        con.execute(statements[0])
        comments = {f"{_CREATED_AS[definition.kind]} {name}": definition.summary}
        if definition.kind == "view":
            comments |= _column_comments(con, name, definition)
        con.execute(";".join(f"COMMENT ON {target} IS {literal(text)}" for target, text in comments.items()))
    except duckdb.Error as error:
        line = error_line(error)
        where = f"{definition.path}:{line}" if line else definition.at()
        raise BenchError(f"{where}: {one_line(error)}") from None


def _column_comments(con: duckdb.DuckDBPyConnection, view: str, definition: Definition) -> dict[str, str]:
    columns = {name.lower(): name for name, *_ in con.execute(f"DESCRIBE {view}").fetchall()}
    if missing := [each for each in definition.grain if each.lower() not in columns]:
        raise BenchError(f"{definition.at('grain *:')}: the grain names {missing[0]}, which is not one of its columns.")
    return {
        f"COLUMN {view}.{identifier(columns[name.lower()])}": text
        for name, text in definition.columns.items()
        if text and name.lower() in columns
    }
