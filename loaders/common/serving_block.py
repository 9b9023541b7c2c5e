"""The `Serving Benchmark Result` block that vLLM, SGLang and FastDeploy print."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from benchhouse.errors import ReadError
from benchhouse.parsing.numbers import MAY_BE_CUT, number

from .serving_metrics import key_of_label

TITLE = "Serving Benchmark Result"
_BANNER = re.compile(rf"{TITLE} *=+[ \t]*(?:\n|\Z)")
_RULE = re.compile(r"==========[ \t]*$", re.MULTILINE)
_NO_ROW = re.compile(r"^(?![ \t]*$|.*--)[^:\n]*$", re.MULTILINE)
_FIRST_ROW = re.compile(r"(?im)^(.{0,200}?)(?:backend|successful requests)[ \t]*:")
_LONGEST = 1 << 16
_SETTINGS = {
    "backend": "backend",
    "traffic request rate": "request_rate",
    "request rate configured (rps)": "request_rate",
    "maximum request concurrency": "max_concurrency",
    "max request concurrency": "max_concurrency",
    "max reqeuest concurrency": "max_concurrency",
}
_SETTING_KEYS = frozenset(_SETTINGS.values())


class Block(NamedTuple):
    start: int
    end: int
    line: int
    is_closed: bool
    numbers: dict[str, float]
    lines: list[int]
    """The line of each number."""
    settings: dict[str, str]
    damage: list[tuple[str, int]]


def blocks(text: str) -> Iterator[Block]:
    line, counted = 1, 0
    for banner in _BANNER.finditer(text):
        line += text.count("\n", counted, banner.start())
        counted, start = banner.start(), banner.end()
        following = text.find(TITLE, start, start + _LONGEST)
        limit = text.rfind("\n", 0, following) + 1 if following >= 0 else start + _LONGEST
        rule = _RULE.search(text, start, limit)
        # With no closing rule, the block ends before whatever comes next: another run's settings look like rows.
        last = rule or _NO_ROW.search(text, start, limit)
        end = max(start, text.rfind("\n", 0, last.start() + 1) + 1 if last else min(limit, len(text)))
        block = Block(counted, end, line, bool(rule), {}, [], {}, [])
        _read_rows(block, text[start:end])
        yield block if rule else block._replace(end=start)


def _read_rows(block: Block, body: str) -> None:
    rows = body.split("\n")
    # The last line has no line end. Its number is whole only if padding follows it.
    if rows[-1].partition(":")[2].strip() and not rows[-1].endswith(" "):
        block.damage.append((MAY_BE_CUT, block.line + len(rows)))
        rows.pop()
    first = _FIRST_ROW.search(body, 0, 1000)
    if margin := len(first[1]) if first and first[1].strip() else 0:  # A logger's or a container's prefix.
        rows = [row[margin:] for row in rows]
    if not rows:
        return
    labels, _, texts = zip(*[row.partition(":") for row in rows], strict=True)
    numbers, lines, before = block.numbers, block.lines, block.line + 1
    for index, key in _layout(labels):
        if key in _SETTING_KEYS:
            block.settings[key] = texts[index].strip()
            continue
        try:
            numbers[key] = float(texts[index])
        except ValueError:
            if (value := _respelled(texts[index])) is None:
                if ":" not in key:  # An unknown label with no number is another program's output.
                    block.damage.append((f"{labels[index].strip()} has no readable number", before + index))
                continue
            numbers[key] = value
        lines.append(before + index)


def _respelled(text: str) -> float | None:
    try:
        return number(text)
    except ReadError:
        return None


@lru_cache(maxsize=256)
def _layout(labels: tuple[str, ...]) -> list[tuple[int, str]]:
    """The index and key of each row that holds a value. All logs of a sweep share one layout."""
    found: dict[str, int] = {}
    section = ""
    for index, printed in enumerate(labels):
        label = " ".join(printed.lower().split())
        if label.startswith("-") and label.endswith("-"):
            section = label.strip("- ")
        elif key := _SETTINGS.get(label) or key_of_label(label, section):
            found.setdefault(key, index)
    return [(index, key) for key, index in found.items()]
