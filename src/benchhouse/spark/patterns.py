"""DuckDB's regular expressions (RE2) as Spark's (Java's), for the syntax that they can be made to share."""

import re

from .values import Refused, Value, text

_ESCAPE = r"\\[dDwWsSnrt!-/:-@\[-`{-~]"
_TOKEN = re.compile(
    rf"{_ESCAPE}|\[\^?(?:{_ESCAPE}|[^\\\[\]&])+\]|\(\?:|\((?!\?)|\{{\d+(?:,\d*)?\}}|[^\\\[({{]", re.DOTALL
)
# Java's $ also matches before a final line break, its dot skips more than \n, and its \s has the vertical tab.
_IN_JAVA = {"$": r"\z", ".": r"[^\n]", r"\s": r"[ \t\n\f\r]", r"\S": r"[^ \t\n\f\r]"}


def matches(subject: Value, pattern: Value) -> str:
    return f"({subject} RLIKE {text(_java(pattern))})"


def extract(subject: Value, pattern: Value, group: Value) -> str:
    return f"regexp_extract({subject}, {text(_java(pattern))}, {_constant(group)})"


def replace(subject: Value, pattern: Value, replacement: Value, flags: Value | None = None) -> str:
    """Spark replaces every match. To replace only the first, a group takes in all that comes before it."""
    if flags and _constant(flags) != "g":
        raise Refused(f"the regular expression flags {flags} are not known to behave alike")
    java = _java(pattern)
    if flags and re.search(_constant(pattern), ""):
        raise Refused(f"the engines replace empty matches of {pattern} differently")
    before = "()" if flags else r"\A((?s:.*?))"
    pieces = re.findall(r"\\.|.", _constant(replacement), re.DOTALL)
    after = "".join(f"${int(each[1]) + 2}" if each[1:].isdigit() else f"\\{each[-1]}" for each in pieces)
    return f"regexp_replace({subject}, {text(f'{before}({java})')}, {text('$1' + after)})"


def _java(pattern: Value) -> str:
    tokens = _TOKEN.findall(_constant(pattern))
    if "".join(tokens) != pattern.literal:
        raise Refused(f"the regular expression {pattern.literal!r} has syntax that is not known to behave alike")
    return "".join(
        _IN_JAVA.get(token) or re.sub(r"\\.", lambda escape: _IN_JAVA.get(escape[0], escape[0]), token)
        for token in tokens
    )


def _constant(value: Value) -> str:
    if value.literal is None:
        raise Refused("the pattern and options of a regular expression must be constants")
    return value.literal
