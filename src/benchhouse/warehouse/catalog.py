"""Installs the versioned views and macros, parents first, each with its comments and its unversioned alias."""

from __future__ import annotations

import re
from graphlib import TopologicalSorter
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from ..errors import BenchError
from ..inputs.times import now
from .connection import identifier, literal

if TYPE_CHECKING:
    from .definitions import Definition

_VERSIONED = re.compile(r"([a-z][a-z0-9_]*)_v([1-9][0-9]*)")


def built_in_files() -> dict[str, Path]:
    root = Path(str(files("benchhouse.sql")))
    return {path.stem: path for folder in ("macros", "views") for path in sorted((root / folder).rglob("*.sql"))}


def installed_sql(con: duckdb.DuckDBPyConnection, name: str) -> str:
    [(sql,)] = con.execute("SELECT sql FROM stored_definitions WHERE name = ?", [name]).fetchall()
    return str(sql)


def is_current(con: duckdb.DuckDBPyConnection) -> bool:
    installed = dict(con.execute("SELECT name, sql FROM stored_definitions").fetchall())
    return all(installed.get(name) == path.read_text("utf-8") for name, path in built_in_files().items())


def sync(con: duckdb.DuckDBPyConnection) -> bool:
    """Install what differs from the files, and say whether anything did."""
    if is_current(con):
        return False
    from .definitions import parse

    paths = built_in_files()
    definitions = {name: parse(name, path.read_text("utf-8"), str(path)) for name, path in paths.items()}
    parents = {name: sorted(definition.uses & definitions.keys()) for name, definition in definitions.items()}
    for name in TopologicalSorter(parents).static_order():
        try:
            _install(con, definitions[name])
        except duckdb.Error as error:
            raise BenchError(f"{paths[name]}: {error}") from None
    for alias, name in _newest(list(definitions)).items():
        _install_alias(con, alias, definitions[name])
    return True


def _newest(names: list[str]) -> dict[str, str]:
    versions = sorted((int(match[2]), match[1], match[0]) for match in map(_VERSIONED.fullmatch, names) if match)
    return {alias: name for _, alias, name in versions}


def _install(con: duckdb.DuckDBPyConnection, definition: Definition) -> None:
    _create(con, definition.name, definition, definition.sql)
    con.execute("DELETE FROM stored_definitions WHERE name = ?", [definition.name])
    row = [definition.name, definition.kind, definition.sql, now()]
    con.execute("INSERT INTO stored_definitions VALUES (?, ?, 'built-in', ?, ?)", row)


def _install_alias(con: duckdb.DuckDBPyConnection, alias: str, definition: Definition) -> None:
    call = definition.name if definition.kind == "view" else f"{definition.name}({', '.join(definition.parameters)})"
    _create(con, alias, definition, call if definition.kind == "macro" else f"SELECT * FROM {call}")


def _create(con: duckdb.DuckDBPyConnection, name: str, definition: Definition, body: str) -> None:
    name = identifier(name)
    if definition.kind == "view":
        con.execute(f"CREATE OR REPLACE VIEW {name} AS\n{body}")
        comments = {f"COLUMN {name}.{identifier(column)}": text for column, text in definition.columns.items() if text}
        comments[f"VIEW {name}"] = definition.summary
    else:
        table = "TABLE" if definition.kind == "table macro" else ""
        con.execute(f"CREATE OR REPLACE MACRO {name}({', '.join(definition.parameters)}) AS {table}\n{body}")
        comments = {f"MACRO {table} {name}": definition.summary}
    con.execute(";".join(f"COMMENT ON {target} IS {literal(text)}" for target, text in comments.items()))
