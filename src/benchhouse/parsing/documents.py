"""JSON files: one document, JSON Lines, or documents appended to each other; and the lines of their values."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, repeat
from typing import Any

from ..errors import ReadError
from ..inputs.source import Source

SPACE = re.compile(r"(?:\s+|//.*|```.*)*+")
"""What may stand between documents: blanks, comment lines, and the fences of text copied from Markdown."""
_START = re.compile(rf"""{SPACE.pattern}(?:\{{\s*["}}]|\[\s*[{{\]])""")
_NEXT_DOCUMENT = re.compile(r"\n(?=[{\[])")
_ITEM_OR_LINE_END = re.compile(r"[^\s,:\[\]]+|\n")
_LINES_AT_ONCE = 256
_MOST_MISSES = 100  # Names escaped in an unusual way are not found, and each costs a search to the end.
_decode = json.JSONDecoder().raw_decode


def is_json(source: Source, *keys: str) -> bool:
    """Whether the file starts like JSON and has these keys near its top. A damaged file still does."""
    head = source.head
    return bool(_START.match(head)) and all(f'"{key}"' in head for key in keys)


class Lines:
    """Finds the lines of values by searching forwards through a document's text, so ask in file order."""

    def __init__(self, text: str, start: int, end: int, line: int) -> None:
        self._text, self._position, self._end = text, start, end
        self._is_one_line = text.find("\n", start, end) < 0
        self._places: dict[str, tuple[int, int]] = {}
        self._misses = 0
        self.line = line

    def next(self, key: str) -> int:
        """Move to the next use of a key and give its line. If there is none, stay."""
        found, line = self._find(key)
        if found >= 0:
            self._position, self.line = found + 1, line
        return self.line

    def peek(self, key: str) -> int:
        """The line of the next use of a key, without moving: for an object's keys in any order."""
        return self._find(key)[1]

    def items(self, key: str) -> Iterator[int]:
        """Without moving, the line of each number in the list under the next use of a key. Zip it with that list."""
        found, line = self._find(key)
        if found >= 0:
            for item in _ITEM_OR_LINE_END.finditer(self._text, found + len(key) + 2, self._end):
                if item[0] == "\n":
                    line += 1
                else:
                    yield line
        yield from repeat(line)

    def _find(self, key: str) -> tuple[int, int]:
        """The place and line of a key, or -1 and this line. No stretch of text is searched twice for one key."""
        place = self._places.get(key)
        if self._is_one_line or (not place and self._misses >= _MOST_MISSES):
            return -1, self.line
        if not place or 0 <= place[0] < self._position:
            found = self._text.find(_spelled(key, self._text.isascii()), self._position, self._end)
            self._misses += found < 0 and not place
            line = self.line + self._text.count("\n", self._position, max(found, 0))
            place = self._places[key] = found, line
        return place if place[0] >= 0 else (-1, self.line)


@lru_cache(maxsize=1024)
def _spelled(key: str, is_ascii: bool) -> str:
    return json.dumps(key, ensure_ascii=is_ascii)


def documents(
    source: Source, damaged: Callable[[str, int], None] | None = None, start: int = 0
) -> Iterator[tuple[Any, Lines]]:
    """Each JSON document in the file's text from `start` on. A damaged one is a problem; the others are still read.

    Without `damaged`, it becomes a run of its own; or, if nothing else could be read, fails the file.
    """
    text, position, line = source.text, start, 1 + source.text.count("\n", 0, start)
    errors: list[ReadError] = []
    any_read = False
    while (start := SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            document, position = _decode(text, start)
        except (ValueError, RecursionError) as error:
            following = _NEXT_DOCUMENT.search(text, start)
            errors.append(_located(error, line, following is not None))
            position = following.end() if following and len(errors) < 100 else len(text)
        else:
            any_read = True
            yield document, Lines(text, start, position, line)
        line += text.count("\n", start, position)
    if errors and not any_read:
        raise errors[0]
    for each in errors:
        (damaged or source.run().damaged)(str(each), each.line or line)


def json_lines(source: Source, damaged: Callable[[str, int], None]) -> Iterator[tuple[int, Any]]:
    """The document on each line, with its number, for files too long to hold as text."""

    def parse(first: int, lines: list[str]) -> Iterable[tuple[int, Any]]:
        # Many lines at once parse three times as fast. Halving finds the one that does not.
        try:
            parsed = json.loads(f"[{','.join(lines)}]")
            if len(parsed) == len(lines):
                return enumerate(parsed, first)
            error = "damaged or cut JSON: more than one value on the line"
        except (ValueError, RecursionError) as cause:
            error = str(_located(cause, first, True))
        if half := len(lines) // 2:
            return chain(parse(first, lines[:half]), parse(first + half, lines[half:]))
        if not SPACE.fullmatch(lines[0]):
            damaged(error, first)
        return ()

    for first, text in source.chunks():
        lines = text.split("\n")
        for start in range(0, len(lines), _LINES_AT_ONCE):
            yield from parse(first + start, lines[start : start + _LINES_AT_ONCE])


def _located(error: Exception, line: int, has_more: bool) -> ReadError:
    if isinstance(error, json.JSONDecodeError):
        return ReadError(f"damaged or cut JSON: {error.msg}", line if has_more else error.lineno)
    return ReadError("the JSON is nested too deeply" if isinstance(error, RecursionError) else str(error), line)
