"""What a view or macro file says: its header, its columns and what it depends on.

A file is a header of comments and then one SELECT. With a `parameters:` line it is a macro, whose body may
also be a single expression.
"""

import re
from dataclasses import dataclass

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.scope import traverse_scope

from ..errors import BenchError

_HEADER_FIELD = re.compile(r"(grain|parameters):(.*)")


@dataclass(frozen=True)
class Definition:
    name: str
    sql: str
    """The file as written. This is what runs, since sqlglot rewrites what it prints."""
    kind: str
    """`view`, `macro` or `table macro`."""
    summary: str
    grain: tuple[str, ...]
    parameters: tuple[str, ...]
    columns: dict[str, str]
    """Each column's comment."""
    uses: frozenset[str]
    """The tables, views and macros that it names."""


def parse(name: str, sql: str, path: str) -> Definition:
    tree = _one_statement(sql, path)
    summary, fields = _header(sql)
    is_query = isinstance(tree, exp.Query)
    if not is_query and "parameters" not in fields:
        raise BenchError(f"{path}: a view's file must hold one SELECT.")
    kind = "view" if "parameters" not in fields else "table macro" if is_query else "macro"
    selects = tree.selects if isinstance(tree, exp.Query) else []
    columns = {column.alias_or_name: " ".join(map(str.strip, column.comments or [])) for column in selects}
    return Definition(
        name, sql, kind, summary, fields.get("grain", ()), fields.get("parameters", ()), columns, _uses(tree)
    )


def _one_statement(sql: str, path: str) -> exp.Expr:
    try:
        trees = [tree for tree in sqlglot.parse(sql, read="duckdb") if tree]
    except sqlglot.ParseError as error:
        raise BenchError(f"{path}:{error.errors[0]['line']}: {error.errors[0]['description']}") from None
    if len(trees) != 1:
        raise BenchError(f"{path}: expected one statement, found {len(trees)}.")
    return trees[0]


def _header(sql: str) -> tuple[str, dict[str, tuple[str, ...]]]:
    summary, fields = [], {}
    for line in sql.splitlines():
        if not line.startswith("--"):
            break
        text = line[2:].strip()
        if match := _HEADER_FIELD.fullmatch(text):
            fields[match[1]] = tuple(filter(None, map(str.strip, match[2].split(","))))
        else:
            summary.append(text)
    return " ".join(summary), fields


def _uses(tree: exp.Expr) -> frozenset[str]:
    # Scopes tell tables from CTEs of the same name. A macro is any function that sqlglot does not know.
    scopes = traverse_scope(tree if isinstance(tree, exp.Query) else exp.select(tree))
    tables = {source.name for scope in scopes for source in scope.sources.values() if isinstance(source, exp.Table)}
    macros = {call.name for call in tree.find_all(exp.Anonymous)}
    return frozenset(name.lower() for name in tables | macros if name)
