"""An expression as Spark will compute it, with enough of its type to tell whether that is what DuckDB computes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlglot import exp

# A kind is one letter, so that a rule's signature is a regular expression. A list has the capital of its items'.
KINDS = {
    "i": "an integer",
    "d": "a decimal",
    "f": "a double",
    "t": "text",
    "b": "a boolean",
    "s": "a timestamp",
    "y": "a date",
    "z": "a zoned time",
    "j": "JSON",
    "m": "a map",
    "r": "a struct",
    "0": "NULL",
}
# DuckDB's name for a type: its kind, and Spark's name.
_TYPES = {
    "TINYINT": ("i", "TINYINT"),
    "SMALLINT": ("i", "SMALLINT"),
    "INTEGER": ("i", "INT"),
    "INT": ("i", "INT"),
    "BIGINT": ("i", "BIGINT"),
    "HUGEINT": ("i", "DECIMAL(38, 0)"),
    "DOUBLE": ("f", "DOUBLE"),
    "VARCHAR": ("t", "STRING"),
    "TEXT": ("t", "STRING"),
    "BOOLEAN": ("b", "BOOLEAN"),
    "TIMESTAMP": ("s", "TIMESTAMP_NTZ"),
    "DATE": ("y", "DATE"),
    '"NULL"': ("0", "VOID"),
}


class Refused(Exception):
    """Spark cannot be relied on to give DuckDB's answer. The message says for what."""


class Value(NamedTuple):
    sql: str
    kind: str
    literal: str | None = None
    """Its text, if it is a constant."""
    fields: Mapping[str, str] | None = None
    """The kinds within a struct, or a list of them."""

    def __str__(self) -> str:
        return self.sql


def typed(duckdb_type: str) -> Value:
    """A type, with Spark's name for it as its SQL."""
    if duckdb_type.startswith("DECIMAL(") and duckdb_type.endswith(")"):
        return Value(duckdb_type, "d")
    if duckdb_type not in _TYPES:
        raise Refused(f"the type {duckdb_type} is not known to behave alike")
    kind, name = _TYPES[duckdb_type]
    return Value(name, kind)


def common(values: Iterable[Value]) -> Value:
    """The one whose kind the others are converted to. The engines convert alike only among numbers."""
    known = [each for each in values if each.kind != "0"] or [Value("NULL", "0")]
    kinds = {each.kind for each in known}
    if len(kinds) > 1 and not kinds <= set("idf"):
        raise Refused(f"{described(sorted(kinds))} are mixed without a CAST")
    return max(known, key=lambda each: "idf".find(each.kind))._replace(literal=None)


def described(kinds: Iterable[str]) -> str:
    return " and ".join(KINDS.get(kind, "a list") for kind in kinds)


def text(value: str) -> str:
    return exp.Literal.string(value).sql("spark")


def name(identifier: str) -> str:
    return "`" + identifier.replace("`", "``") + "`"
