"""Numbers as tools print them and as spreadsheets save them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from ..errors import ReadError

if TYPE_CHECKING:
    import pyarrow as pa

NUMBER = r"[-+]?(?:\d+(?:,\d+)*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
"""A pattern for a printed number, to build line patterns from. Convert what it matched with `number`."""
MAY_BE_CUT = "the last line has no line end, so its number may be cut short and was not stored"

_MISSING = {"", "-", "--", "n/a", "na", "#n/a", "null", "none"}
_TYPOGRAPHY = str.maketrans({"\u2212": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "'": " ", "\u2019": " "})
_SHAPE = str.maketrans("23456789", "11111111")  # Of its digits, only a zero says anything about a number's mark.
_GROUPED = {
    ".": re.compile(r"[-+]?(?:\d*|[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|[, ]\d{3})+)(?:\.\d*)?(?:[eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?(?:\d*|[1-9]\d{0,2}(?:[. ]\d{3})+)(?:,\d*)?(?:[eE][-+]?\d+)?"),
}
_LONGEST = 64
_MARK_SAMPLE = 2000
_USUAL_AFTER = 50  # Fewer numbers than this do not show how many decimals a file always has.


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
    if mark and (value := _reading(plain, mark)) is not None:
        return value
    readings = _readings(plain)
    if not readings:
        raise ReadError(f"{text.strip()[:40]!r} is not a number", line)
    if len(set(readings.values())) > 1:
        raise ReadError(
            f"{plain!r} could be {readings['.']:g} or {readings[',']:g}; write it without a thousands separator, "
            "with a point for decimals",
            line,
        )
    return next(iter(readings.values()))


def numbers(
    texts: pa.Array,
    lines: pa.Array,
    damaged: Callable[[str, int], None],
    file_mark: Callable[[], str | None] = lambda: None,
) -> pa.Array:
    """`number` for a column of text: null where there is none. Its own decimal mark comes before the file's."""
    import pyarrow as pa
    import pyarrow.compute as pc

    try:
        values = texts.cast(pa.float64())
        could_be_grouped = pc.match_substring_regex(texts[:_MARK_SAMPLE], r"^[-+]?(\d+|[1-9]\d{0,2}\.\d{3})$")
        if could_be_grouped.false_count or file_mark() != ",":
            return values
    except pa.ArrowInvalid:
        pass
    cells = texts.to_pylist()
    mark = decimal_mark(cells[:_MARK_SAMPLE]) or decimal_mark(cells) or file_mark()
    found: list[float | None] = []
    for text, line in zip(cells, lines.to_pylist(), strict=True):
        try:
            found.append(number(text, line, mark))
        except ReadError as error:
            found.append(None)
            damaged(str(error), line)
    return pa.array(found, pa.float64())


def looks_cut(last: str, others: list[str]) -> bool:
    """Whether the number that ends a file has fewer decimals, or digits, than each of many others like it."""

    def length(text: str) -> tuple[int, int]:
        whole, *decimals = re.split("[.,]", text)
        return (len(decimals[-1]) + 1, 0) if decimals else (0, len(whole))

    return len(others) >= _USUAL_AFTER and length(last) < min(map(length, others))


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that the unambiguous numbers among `texts` agree on."""
    shapes = set("\0".join(texts).translate(_SHAPE).split("\0"))
    marked = (_readings(text.strip().translate(_TYPOGRAPHY)) for text in shapes if "," in text or "." in text)
    marks = {next(iter(readings)) for readings in marked if len(readings) == 1}
    return marks.pop() if len(marks) == 1 else None


def _readings(text: str) -> dict[str, float]:
    """The value under each decimal mark that could have produced the text."""
    return {mark: value for mark in _GROUPED if (value := _reading(text, mark)) is not None}


def _reading(text: str, mark: str) -> float | None:
    if len(text) > _LONGEST or not _GROUPED[mark].fullmatch(text):
        return None
    try:
        return float(text.replace("," if mark == "." else ".", "").replace(" ", "").replace(mark, "."))
    except ValueError:
        return None
