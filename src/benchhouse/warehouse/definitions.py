"""What the SQL of a view or macro says: its kind, its columns, what it depends on, and its meaning.

A file is a header of comments and then one SELECT. With a `parameters:` line it is a macro, whose body may
also be a single expression.
"""

import logging
import re
from dataclasses import dataclass, field
from functools import cached_property

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers
from sqlglot.optimizer.scope import traverse_scope

from ..errors import BenchError
from .view_files import BUILT_IN, ViewFile

_PARAMETER = re.compile(r"[a-z_]\w*(\s*:=\s*([\w.+-]+|'[^']*'))?", re.IGNORECASE)

# Without a handler, its remarks on statements that it does not know would be printed beside our error.
logging.getLogger("sqlglot").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Definition(ViewFile):
    kind: str
    """`view`, `macro` or `table macro`."""
    columns: dict[str, str]
    """Each column's comment."""
    uses: frozenset[str]
    """The tables, views and macros that it names."""
    tree: exp.Expr = field(compare=False, repr=False)

    @cached_property
    def normalised(self) -> str:
        """The SQL without comments, layout or letter case. Compare it only with one made by the same sqlglot."""
        body = normalize_identifiers(self.tree.copy(), dialect="duckdb")
        signature = "".join(",".join(self.parameters).split())
        return f"{self.kind}({signature}) {body.sql('duckdb', comments=False, identify=True)}"


def parse(name: str, sql: str, path: str, origin: str = BUILT_IN) -> Definition:
    file = ViewFile(name, sql, path, origin)
    if odd := next((each for each in file.parameters if not _PARAMETER.fullmatch(each)), None):
        raise BenchError(f"{file.at('parameters *:')}: {odd!r} is not a parameter. Write NAME or NAME := CONSTANT.")
    try:
        tree = _one_statement(file)
        uses = _uses(tree)
    except sqlglot.ParseError as error:
        first = error.errors[0] if error.errors else {}
        cause = re.sub(r" but got <Token.*| for <class.*", "", first.get("description") or str(error), flags=re.S)
        near = f" near {first['highlight']!r}" if first.get("highlight") else ""
        raise BenchError(f"{path}:{first.get('line') or 1}: syntax error{near}: {cause}.") from None
    except SqlglotError as error:
        raise BenchError(f"{file.at()}: {error.__cause__ or error}.") from None
    except RecursionError:
        raise BenchError(f"{file.at()}: the SQL is nested too deeply. Split it into several views.") from None
    kind = "view" if not file.is_macro else "table macro" if _is_query(tree) else "macro"
    selects = tree.selects if isinstance(tree, exp.Query) else []
    columns = {each.alias_or_name: " ".join(map(str.strip, each.comments or [])) for each in selects}
    return Definition(name, sql, path, origin, kind, columns, uses, tree)


def _is_query(tree: exp.Expr) -> bool:
    return isinstance(tree, exp.Query | exp.Values)


def _one_statement(file: ViewFile) -> exp.Expr:
    trees = [tree for tree in sqlglot.parse(file.sql, read="duckdb") if tree and not isinstance(tree, exp.Semicolon)]
    if len(trees) > 1:
        where = file.at(r"^(?:(?!--).)*;")
        raise BenchError(f"{where}: the file must hold one SELECT, and another statement follows this one.")
    if not trees or not (file.is_macro or _is_query(trees[0])):
        raise BenchError(f"{file.at()}: the file must hold one bare SELECT. Its name becomes the name of the view.")
    return trees[0]


def _uses(tree: exp.Expr) -> frozenset[str]:
    # Scopes tell tables from CTEs of the same name. A macro is any function that sqlglot does not know.
    scopes = traverse_scope(tree if isinstance(tree, exp.Query) else exp.Select(expressions=[tree.copy()]))
    sources = (source for scope in scopes for source in scope.sources.values())
    tables = {source.name for source in sources if isinstance(source, exp.Table)}
    macros = {call.name for call in tree.find_all(exp.Anonymous)}
    return frozenset(name.lower() for name in tables | macros if name)
