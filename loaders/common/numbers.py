"""Numbers as tools print them and as spreadsheets save them."""

import re
from collections.abc import Iterable

from benchhouse.errors import ReadError

NUMBER = r"[-+]?(?:\d[\d,]*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
"""A pattern for a printed number, to build line patterns from. Convert what it matched with `number`."""

_MISSING = {"", "-", "--", "n/a", "na", "#n/a", "null", "none"}
_TYPOGRAPHY = str.maketrans({"\u2212": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "'": " ", "\u2019": " "})
_GROUPED = {
    ".": re.compile(r"[-+]?(?:\d*|[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|[, ]\d{3})+)(?:\.\d*)?(?:[eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?(?:\d*|[1-9]\d{0,2}(?:[. ]\d{3})+)(?:,\d*)?(?:[eE][-+]?\d+)?"),
}
_LONGEST = 64


def number(text: str, line: int | None = None, mark: str | None = ".") -> float | None:
    """The value of a printed number, or None for a blank or `N/A`. Raises ReadError for anything else.

    `mark` is the file's decimal mark, which settles `1,234` and `1.234`. If it is None the first is refused.
    """
    if mark != "," and "_" not in text:
        try:
            return float(text)
        except ValueError:
            pass
    plain = text.strip().translate(_TYPOGRAPHY)
    if plain.lower() in _MISSING:
        return None
    if plain.lower().lstrip("+-") in ("nan", "inf", "infinity"):
        return float(plain)
    readings = _readings(plain)
    if not readings:
        raise ReadError(f"{text.strip()[:40]!r} is not a number", line)
    if mark in readings:
        return readings[mark]
    if len(set(readings.values())) > 1:
        raise ReadError(
            f"{plain!r} could be {readings['.']:g} or {readings[',']:g}; write it without a thousands separator, "
            "with a point for decimals",
            line,
        )
    return next(iter(readings.values()))


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that the unambiguous numbers among `texts` agree on."""
    marked = (_readings(text.strip().translate(_TYPOGRAPHY)) for text in texts if "," in text or "." in text)
    marks = {next(iter(readings)) for readings in marked if len(readings) == 1}
    return marks.pop() if len(marks) == 1 else None


def _readings(text: str) -> dict[str, float]:
    """The value under each decimal mark that could have produced the text."""
    readings = {}
    for mark, other in (".,", ",.") if len(text) <= _LONGEST else ():
        if _GROUPED[mark].fullmatch(text):
            try:
                readings[mark] = float(text.replace(other, "").replace(" ", "").replace(mark, "."))
            except ValueError:
                continue
    return readings
