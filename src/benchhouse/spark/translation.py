"""A view's SQL as Spark's. sqlglot parses it, resolves its names and prints its clauses; `rules` has the rest."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.qualify import qualify

from ..warehouse.graph import Graph
from .expressions import Columns, Expressions, only, shown
from .values import Refused, Value, common, name, typed

Schema = Mapping[str, Mapping[str, str]]
"""DuckDB's type for each column of each table and view."""

_JOINS = ("", "INNER", "OUTER", "CROSS", "SEMI", "ANTI")


def translate(view: str, graph: Graph, schema: Schema) -> str:
    """A query with the view's rows, column names and types. Raises `Refused` if there may be none."""
    try:
        tree = _inlined(graph[view].tree.copy(), graph)
        for node in tree.walk():
            node.comments = None
        for source in list(tree.find_all(exp.From)):  # Without a SELECT, sqlglot hangs the joins on the first table.
            if source.parent and (joins := source.this.args.pop("joins", None)):
                source.parent.set("joins", joins)
        tables = {each.name.lower() for each in tree.find_all(exp.Table)} & schema.keys()
        known = {table: dict.fromkeys(schema[table], "UNKNOWN") for table in tables}
        tree = qualify(tree, dialect="duckdb", schema=dict(known))
        stored = {table: {key.lower(): typed(kind) for key, kind in schema[table].items()} for table in tables}
        columns = _Scope(stored, {}).query(tree)
        if len(columns) != len(schema[view]):
            raise Refused("its columns need names that differ")
        casts = (
            f"CAST({name(column)} AS {typed(kind)}) AS {name(label)}"
            for column, (label, kind) in zip(columns, schema[view].items(), strict=True)
        )
        return f"SELECT {', '.join(casts)} FROM ({tree.sql('spark', unsupported_level=sqlglot.ErrorLevel.RAISE)})"
    except SqlglotError as error:
        raise Refused(str(error).splitlines()[0].rstrip(".")) from None
    except RecursionError:
        raise Refused("its SQL is nested too deeply") from None


def _inlined(tree: exp.Expr, graph: Graph) -> exp.Expr:
    """The tree with each macro's body in place of its call."""
    for call in reversed(list(tree.find_all(exp.Anonymous))):
        if call.name.lower() not in graph.files:
            continue
        macro = graph[call.name.lower()]
        if macro.kind != "macro" or macro.tree.find(exp.Query):
            raise Refused(f"{macro.name} is a macro with a query in it, which Spark has no form for")
        declared = [each.lower().partition(":=")[0].strip() for each in macro.parameters]
        defaults = (each.partition(":=")[2] for each in macro.parameters)
        arguments = {
            key: sqlglot.parse_one(sql, read="duckdb") for key, sql in zip(declared, defaults, strict=True) if sql
        }
        for key, argument in zip(declared, call.expressions, strict=False):
            is_named = isinstance(argument, exp.PropertyEQ | exp.Kwarg)
            arguments[argument.name.lower() if is_named else key] = argument.expression if is_named else argument
        body = _inlined(exp.Paren(this=macro.tree.copy()), graph)
        for column in list(body.find_all(exp.Column)):
            if not column.table and column.name.lower() in arguments:
                column.replace(exp.Paren(this=arguments[column.name.lower()].copy()))
        call.replace(body)
    return tree


@dataclass(frozen=True)
class _Scope:
    """What a query can see. Its methods put Spark's SQL in place of each expression, and give the query's columns."""

    tables: Mapping[str, Columns]
    outer: Mapping[str, Columns]

    def query(self, node: exp.Expr) -> Columns:
        scope = self
        if ctes := node.args.get("with_"):
            only(ctes, "expressions")
            for cte in ctes.expressions:
                cte.set("materialized", None)
                scope = replace(scope, tables={**scope.tables, cte.alias: _renamed(cte, scope.query(cte.this))})
        if not node.args.get("limit") and not node.args.get("offset"):
            node.set("order", None)  # A view's rows have no order.
        match node:
            case exp.Select():
                return scope._select(node)
            case exp.Subquery():
                only(node, "this", "alias")
                return _renamed(node, scope.query(node.this))
            case exp.SetOperation():
                only(node, "this", "expression", "distinct", "with_")
                left, right = scope.query(node.this), scope.query(node.expression)
                return {key: common(pair) for key, *pair in zip(left, left.values(), right.values(), strict=True)}
            case exp.Values():
                return scope._values(node)
            case exp.Table() if node.name in scope.tables:
                only(node, "this", "alias")
                return _renamed(node, scope.tables[node.name])
        raise Refused(f"{shown(node)} is not among the exported tables and views")

    def _values(self, node: exp.Values) -> Columns:
        only(node, "expressions", "alias")
        value = Expressions({}, {}, self.query)
        rows = [[_put(cell, value(cell)) for cell in list(row.expressions)] for row in node.expressions]
        return _renamed(node, {f"col{index}": common(cells) for index, cells in enumerate(zip(*rows, strict=True))})

    def _select(self, node: exp.Select) -> Columns:
        clauses = (
            "with_",
            "from_",
            "joins",
            "where",
            "group",
            "having",
            "windows",
            "qualify",
            "order",
            "limit",
            "offset",
        )
        only(node, "expressions", "distinct", *clauses)
        joins = node.args.get("joins") or []
        _check_shape(node, joins)
        holders = [each.this for each in (node.args.get("from_"), *joins) if each]
        sources = {**self.outer, **{each.alias_or_name: self.query(each) for each in holders}}
        windows = {each.name: each for each in node.args.get("windows") or []}
        value = Expressions(sources, windows, replace(self, outer=sources).query)
        conditions = [join.args.get("on") for join in joins]
        conditions += (clause.this for key in ("where", "having", "qualify") if (clause := node.args.get(key)))
        for condition in filter(None, conditions):
            _put(condition, value(condition))
        if group := node.args.get("group"):
            only(group, "expressions", "all")
            for key in list(group.expressions):
                _put(key, value.key(key))
        if distinct := node.args.get("distinct"):
            only(distinct)
        columns: Columns = {}
        for each in map(_aliased, node.expressions):
            if each.alias in columns:
                if not (isinstance(node.parent, exp.SetOperation) and node.arg_key == "expression"):
                    raise Refused(f"a SELECT has two columns named {each.alias}")
                each.set("alias", exp.to_identifier(f"_{len(columns)}"))  # The first SELECT of a union names them.
            columns[each.alias] = _put(each.this, value(each.this))
        if order := node.args.get("order"):
            order.set("expressions", [exp.Var(this=replace(value, sources={**sources, "": columns}).ordering(order))])
        node.set("windows", None)
        _without_qualify(node)
        return columns


def _check_shape(node: exp.Select, joins: list[exp.Join]) -> None:
    """Refuse what both engines accept, and read differently."""
    for join in joins:
        only(join, "this", "on", "side", "kind")
        if join.kind not in _JOINS:
            raise Refused(f"Spark has no {join.kind} JOIN")
    has_comma = any(not (join.kind or join.args.get("on")) for join in joins)
    if has_comma and any(join.side in ("RIGHT", "FULL") for join in joins):
        raise Refused("Spark binds a comma differently beside a RIGHT or FULL JOIN; write CROSS JOIN")
    if sum(isinstance(each.unalias(), exp.Explode) for each in node.expressions) > 1:
        raise Refused("Spark multiplies two unnests in one SELECT, where DuckDB pairs them")
    group = node.args.get("group")
    if group and group.args.get("all") and not all(each.find(exp.Column, exp.AggFunc) for each in node.expressions):
        raise Refused("the engines differ on a constant under GROUP BY ALL; list the keys")


def _without_qualify(node: exp.Select) -> None:
    """Spark has QUALIFY only from 4.2."""
    if not (condition := node.args.get("qualify")):
        return
    if node.args.get("limit") or node.args.get("offset"):
        raise Refused("QUALIFY and LIMIT need a SELECT each")
    kept = {key: node.args.get(key) for key in ("with_", "distinct")}
    inner = exp.Select(**{key: value for key, value in node.args.items() if key not in (*kept, "qualify")})
    outputs = [exp.column(each.alias, quoted=True).as_(each.alias, quoted=True) for each in inner.expressions]
    inner.append("expressions", exp.alias_(condition.this, "_qualifies"))
    node.args.clear()
    outer = {"from_": exp.From(this=exp.Subquery(this=inner)), "where": exp.Where(this=exp.column("_qualifies"))}
    for key, value in {**kept, **outer, "expressions": outputs}.items():
        node.set(key, value)


def _aliased(node: exp.Expr) -> exp.Expr:
    """sqlglot names every column that it can resolve, and keeps a subquery's name inside it."""
    if isinstance(node, exp.Subquery) and node.alias:
        return node.replace(exp.Alias(this=exp.Subquery(this=node.this), alias=node.args["alias"].this))
    if not isinstance(node, exp.Alias):
        raise Refused(f"the columns of {shown(node)} are not known")
    return node


def _put(node: exp.Expr, value: Value) -> Value:
    node.replace(exp.Var(this=value.sql))
    return value


def _renamed(node: exp.Expr, columns: Columns) -> Columns:
    names = [*node.alias_column_names, *list(columns)[len(node.alias_column_names) :]]
    return dict(zip(names, columns.values(), strict=False))
