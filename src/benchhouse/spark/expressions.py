"""One expression of a view, from sqlglot's tree to Spark's SQL, by the rules."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from sqlglot import exp

from . import rules
from .values import Refused, Value, common, name, text, typed

Columns = dict[str, Value]

# What the DuckDB parser notes of every such node. The rules allow for it.
_IMPLIED = {"safe", "coalesce", "ignore_nulls", "big_int", "null_if_pos_overflow", "single_replace", "negate"}
_COMPARISONS = exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between
_LONGEST_SQL = 500_000


def only(node: exp.Expr, *known: str) -> None:
    """Refuse a node with any part that the caller does not carry over."""
    if odd := [key for key, value in node.args.items() if value and key not in known]:
        raise Refused(f"the {odd[0].strip('_').replace('_', ' ')} part of {shown(node)} is not carried over")


def shown(node: exp.Expr) -> str:
    sql = re.sub(r'"\w+"\.|"', "", node.sql("duckdb", comments=False))
    return f"`{sql[:60]}{'...' if sql[60:] else ''}`"


@dataclass(frozen=True)
class Expressions:
    """The expressions of one SELECT, whose columns all name their table."""

    sources: Mapping[str, Columns]
    windows: Mapping[str, exp.Expr]
    subquery: Callable[[exp.Expr], Columns]
    """Translates a query in place, and gives its columns."""

    def __call__(self, node: exp.Expr) -> Value:
        value = self._value(node)
        if len(value.sql) > _LONGEST_SQL:
            raise Refused("an expression is nested too deeply; give its parts names in a WITH clause")
        return value

    def ordering(self, order: exp.Expr) -> str:
        only(order, "expressions")
        return ", ".join(
            f"{self.key(each.this)} {'DESC' if each.args.get('desc') else 'ASC'} "
            f"NULLS {'FIRST' if each.args.get('nulls_first') else 'LAST'}"
            for each in order.expressions
        )

    def key(self, node: exp.Expr) -> Value:
        """Something to group or sort by. The engines order NULLs within lists and structs differently."""
        return rules.apply(rules.SCALARS["Coalesce"], shown(node), [value := self(node)])._replace(sql=value.sql)

    def _value(self, node: exp.Expr) -> Value:
        match node:
            case exp.Paren() | exp.Alias():
                return self(node.this)
            case exp.Column() if node.name in self.sources.get(node.table, ()):
                sql = ".".join(name(part) for part in (node.table, node.name) if part)
                return self.sources[node.table][node.name]._replace(sql=sql, literal=None)
            case exp.Dot() if node.name in ((struct := self(node.this)).fields or ()) and struct.fields:
                return Value(f"{struct}.{name(node.name)}", struct.fields[node.name])
            case exp.Literal() | exp.Var() if node.is_string or node.arg_key == "unit":
                return Value(text(node.name), "t", node.name)
            case exp.Literal():
                digits = node.name.replace("_", "")
                return Value(digits, "f" if "e" in digits.lower() else "d" if "." in digits else "i", digits)
            case exp.Null() | exp.Boolean():
                return Value(node.sql(), "0" if isinstance(node, exp.Null) else "b")
            case exp.JSONPath(expressions=[exp.JSONPathRoot(), exp.JSONPathKey(this=str(key))]):
                return Value(text(key), "t", key)
            case exp.Case() | exp.If():
                return self._case(node)
            case exp.Cast():
                return self._cast(node)
            case exp.Struct() if all(isinstance(each, exp.PropertyEQ) for each in node.expressions):
                fields = {each.name.lower(): self.key(each.expression) for each in node.expressions}
                listed = ", ".join(f"{text(key)}, {value}" for key, value in fields.items())
                return Value(f"named_struct({listed})", "r", fields={key: each.kind for key, each in fields.items()})
            case exp.Explode() if isinstance(node.parent, exp.Alias) and (items := self(node.this)).kind.isupper():
                only(node, "this")
                return Value(f"explode({items})", items.kind.lower(), fields=items.fields)
            case exp.Anonymous(expressions=[entries]) if node.name.lower() == "map_entries":
                if (mapping := self(entries)).kind == "m":
                    return Value(f"map_entries({mapping})", "R", fields={"key": "t", "value": "t"})
            case exp.Exists():
                self.subquery(node.this)
                return Value(f"EXISTS ({node.this.sql('spark')})", "b")
            case exp.Subquery():
                first, *_ = self.subquery(node).values()
                return Value(node.sql("spark"), first.kind)
            case exp.Escape(this=exp.Like()):
                return self._call(node.this, self(node.expression))
            case exp.Window():
                return self._aggregate(node.this, f" OVER ({self._window(node)})")
        return (
            self._aggregate(node)
            if isinstance(node, exp.Filter) or _rule(node) in rules.AGGREGATES
            else self._call(node)
        )

    def _call(self, node: exp.Expr, *more: Value) -> Value:
        if _rule(node) not in rules.SCALARS:
            return rules.apply([], shown(node), [])
        operands = [*map(self, _operands(node)), *more]
        if isinstance(node, _COMPARISONS) and operands[0].kind in "sy":
            as_time = typed("TIMESTAMP" if operands[0].kind == "s" else "DATE")
            operands = [rules.cast(each, as_time, False) if each.kind == "t" else each for each in operands]
        if isinstance(node, exp.In) and node.args.get("query"):
            if not _filters(node.parent if isinstance(node.parent, exp.Not) else node):
                raise Refused(f"outside WHERE, Spark gives false for {shown(node)} where it should be NULL")
            operands[1] = operands[1]._replace(sql=operands[1].sql[1:-1])
        if isinstance(node, exp.DPipe | exp.Concat | exp.ConcatWs):
            operands = [each._replace(sql=f"CAST({each} AS STRING)") if each.kind != "t" else each for each in operands]
        value = rules.apply(rules.SCALARS[_rule(node)], shown(node), operands)
        return Value(f"(NOT {value})", "b") if node.args.get("negate") else value

    def _aggregate(self, node: exp.Expr, over: str = "") -> Value:
        call, condition = (node.this, self(node.expression.this)) if isinstance(node, exp.Filter) else (node, None)
        found = rules.AGGREGATES.get(_rule(call)) or (rules.WINDOW_FUNCTIONS.get(_rule(call)) if over else None)
        if not found or (isinstance(call, exp.ArrayAgg) and not isinstance(call.this, exp.Struct)):
            return rules.apply([], shown(call), [])
        nodes = _operands(call)
        distinct = bool(nodes) and isinstance(nodes[0], exp.Distinct)
        if isinstance(call, exp.Count) and (not nodes or isinstance(nodes[0], exp.Star)):
            operands = [Value("1", "i")]
        else:
            operands = list(map(self, [*nodes[0].expressions, *nodes[1:]] if distinct else nodes))
        if condition:
            operands[0] = operands[0]._replace(sql=f"if({condition}, {operands[0]}, NULL)")
        return rules.apply(found, shown(call), operands, over, distinct)

    def _window(self, node: exp.Expr) -> str:
        only(node, "this", "over", "alias", "partition_by", "order", "spec")
        parts = dict(node.args)
        while base := parts.pop("alias", None):
            parts |= {key: value for key, value in self.windows[base.name].args.items() if not parts.get(key)}
        clauses = []
        if parts.get("partition_by"):
            clauses.append(f"PARTITION BY {', '.join(self.key(each).sql for each in parts['partition_by'])}")
        if parts.get("order"):
            clauses.append(f"ORDER BY {self.ordering(parts['order'])}")
        if frame := parts.get("spec"):
            only(frame, "kind", "start", "start_side", "end", "end_side")
            clauses.append(frame.sql("spark"))
            if not re.fullmatch(r"(?i)(ROWS|RANGE) BETWEEN [\w ]+", clauses[-1]):
                raise Refused(f"the window frame {shown(frame)} is not known to behave alike")
        return " ".join(clauses)

    def _case(self, node: exp.Expr) -> Value:
        branches, default = (node.args["ifs"], "default") if isinstance(node, exp.Case) else ([node], "false")
        subject = node.this if isinstance(node, exp.Case) else None
        tests = [
            self(exp.EQ(this=subject.copy(), expression=each.this.copy()) if subject else each.this)
            for each in branches
        ]
        results = [self(each.args["true"]) for each in branches]
        otherwise = self(node.args.get(default) or exp.null())
        whens = " ".join(f"WHEN {test} THEN {result}" for test, result in zip(tests, results, strict=True))
        return common([*results, otherwise])._replace(sql=f"CASE {whens} ELSE {otherwise} END")

    def _cast(self, node: exp.Cast) -> Value:
        only(node, "this", "to", "safe")
        value, to, is_try = self(node.this), node.to.sql("duckdb"), isinstance(node, exp.TryCast)
        if (value.kind, to, is_try) == ("t", "JSON", False):
            return Value(value.sql, "j")
        if (value.kind, to, is_try) == ("j", "MAP(TEXT, TEXT)", False):
            return Value(f"from_json({value}, 'MAP<STRING, STRING>', map('mode', 'FAILFAST'))", "m")
        return rules.cast(value, typed(to), is_try)


def _filters(node: exp.Expr) -> bool:
    """Whether a condition is one of those that a WHERE clause demands."""
    parent = node.parent
    return _filters(parent) if isinstance(parent, exp.And | exp.Paren) else isinstance(parent, exp.Where)


def _rule(node: exp.Expr) -> str:
    return node.name.lower() if isinstance(node, exp.Anonymous) else type(node).__name__


def _operands(node: exp.Expr) -> list[exp.Expr]:
    if isinstance(node, exp.Anonymous):
        return list(node.expressions)
    given = {key: node.args[key] for key in node.arg_types if node.args.get(key)}
    parts = {key: value for key, value in given.items() if isinstance(value, exp.Expr | list)}
    only(node, *_IMPLIED, *parts.keys() - {"field", "unnest"})
    return [each for part in parts.values() for each in (part if isinstance(part, list) else [part])]
