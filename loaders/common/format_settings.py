"""One `[[formats]]` table of bench.toml, checked and compiled."""

from __future__ import annotations

import re
from typing import Any, NamedTuple, get_args

from benchhouse.errors import BenchError
from benchhouse.parsing.numbers import NUMBER
from benchhouse.parsing.table import column_name
from benchhouse.project import Kinds
from benchhouse.records import Kind

_DESCRIPTION = ("metric", "unit", "better")
SETTINGS: Kinds = {
    **dict.fromkeys(("name", "path", "path_regex", "benchmark", *_DESCRIPTION, "kind", "decimal"), str),
    **dict.fromkeys(("columns", "values", "params"), dict),
    **dict.fromkeys(("lines", "labels"), list),
}
_GLOB = re.compile(r"\{(\w+)\}|\*\*/?|.")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class Format(NamedTuple):
    name: str
    path: re.Pattern[str]
    lines: list[re.Pattern[str]]
    columns: dict[str, str]
    """Each name with the header that it is read from."""
    values: dict[str, dict[str, str]]
    """The groups or columns that hold numbers, each with its metric, unit and direction where those are fixed."""
    constants: dict[str, str]
    labels: list[str]
    kind: Kind
    decimal: str | None


def define(settings: dict[str, Any], where: str) -> Format:
    try:
        return _define(settings)
    except ValueError as error:
        raise BenchError(f"{where}: {error}.") from None


def _define(settings: dict[str, Any]) -> Format:
    _require(re.fullmatch(r"[\w.-]+", settings.get("name", "")), 'give it a name of one word, such as name = "my-tool"')
    _require(("path" in settings) != ("path_regex" in settings), "give either path or path_regex")
    _require(not ("lines" in settings and "columns" in settings), "give lines or columns, not both")
    _require(settings.keys() & {"lines", "columns", "values"}, "give lines, or columns or values for a table")
    kind = settings.get("kind", "repeat")
    _require(kind in get_args(Kind), f"kind must be repeat, observation or summary, not {kind!r}")
    _require(settings.get("decimal", ".") in (".", ","), 'decimal must be "." or ","')
    texts = [*settings.get("lines", ()), *settings.get("labels", ()), *settings.get("columns", {}).values()]
    _require(all(isinstance(each, str) for each in texts), "lines, labels and columns must hold text")

    pattern = settings.get("path_regex") or "(?i)" + _GLOB.sub(_glob_part, settings.get("path", "").removeprefix("./"))
    path = _compiled(pattern, "(?:^|/)(?:{})$")
    lines = [_compiled(each.replace("{number}", f"(?:{NUMBER})")) for each in settings.get("lines", ())]
    values = {name: _value(name, each) for name, each in settings.get("values", {}).items()}
    columns = {name: column_name(header) for name, header in settings.get("columns", {}).items()}
    if not lines:
        columns = {name: column_name(name) for name in values} | columns
    found = {*columns, *(name for each in lines for name in each.groupindex)}
    if "value" in found or not values:
        values.setdefault("value", {})
    for name in values:
        _require(name in found, f"no {'line has a group' if lines else 'column is mapped to the name'} {name!r}")
    _require(not path.groupindex.keys() & {*values, "failed"}, "a number or a failure cannot come from the path")

    constants = {name: str(value) for name, value in settings.get("params", {}).items()}
    constants |= {"benchmark": settings["name"]}
    constants |= {key: settings[key] for key in ("benchmark", *_DESCRIPTION) if key in settings}
    _require("value" not in constants, "a param cannot be named value")
    for each in (constants, *values.values()):
        is_known = each.get("better", "lower") in ("lower", "higher", "neither")
        _require(is_known, "better must be lower, higher or neither")
    labels = settings.get("labels", [])
    for name in labels:
        _require(name in {*found, *path.groupindex, *constants}, f"the label {name!r} is not a group, column or param")
    return Format(settings["name"], path, lines, columns, values, constants, labels, kind, settings.get("decimal"))


def _value(name: str, setting: object) -> dict[str, str]:
    described = {"unit": setting} if isinstance(setting, str) else setting
    if not isinstance(described, dict) or any(
        key not in _DESCRIPTION or not isinstance(text, str) for key, text in described.items()
    ):
        raise ValueError(f"values.{name} must be a unit, or a table of metric, unit and better")
    return described if name == "value" else {"metric": name, **described}


def _glob_part(part: re.Match[str]) -> str:
    return f"(?P<{part[1]}>[^/]+?)" if part[1] else _WILDCARDS.get(part[0], re.escape(part[0]))


def _compiled(pattern: str, around: str = "{}") -> re.Pattern[str]:
    flags = re.match(r"(?:\(\?[a-z]+\))?", pattern)[0]  # type: ignore[index]
    try:
        re.compile(pattern)
        return re.compile(flags + around.format(pattern.removeprefix(flags)))
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"the pattern '{pattern}' is not a regular expression: {error}") from None


def _require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)
