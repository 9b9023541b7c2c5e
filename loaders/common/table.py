"""Delimited tables as people save them: any separator or letter case, a title above, empty rows, decimal commas."""

import csv
import re
from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from functools import cached_property
from itertools import islice

from benchhouse.errors import ReadError
from benchhouse.inputs.source import Source
from benchhouse.inputs.times import parse_time

from .numbers import decimal_mark, number

_SEPARATORS = ",;\t|"
_TITLE_LINES = 20
_SAMPLE_ROWS = 2000
_NUMERIC_DATE = re.compile(r"\s*(\d\d?)([./-])(\d\d?)\2\d\d")

Row = dict[str, str]
OnDamage = Callable[[str, int], None]


def column_name(header: str) -> str:
    """How a header cell is looked up: in lower case, with underscores for spaces."""
    return "_".join(header.lower().split())


class Table:
    def __init__(self, source: Source, header_line: int, separator: str, columns: list[str]) -> None:
        self.source, self.header_line, self.separator, self.columns = source, header_line, separator, columns

    @classmethod
    def find(cls, source: Source, required: Collection[str]) -> "Table | None":
        """The table whose header, near the top of the file, has all of these `column_name`s."""
        words = [word for name in required for word in name.split("_")]
        start = source.head[:8192].lower()
        if not all(word in start for word in words):
            return None
        for line, text in enumerate(source.head.split("\n", _TITLE_LINES)[:_TITLE_LINES], 1):
            for separator in sorted(_SEPARATORS, key=text.count, reverse=True):
                columns = [column_name(cell) for cell in next(_reader([text], separator), [])]
                if all(name in columns for name in required):
                    return cls(source, line, separator, columns)
        return None

    def rows(self, damaged: OnDamage) -> Iterator[tuple[int, Row]]:
        """Each row with its line. Empty rows and repeats of the header are skipped, and misfits reported."""
        named = [name for name in self.columns if name]
        if len(set(named)) < len(named):
            twice = next(name for name in named if named.count(name) > 1)
            raise ReadError(f"the header has the column {twice!r} twice", self.header_line)
        needed = self.columns.index(named[-1]) + 1
        for line, cells in self._records(damaged):
            if len(cells) >= needed and not any(cells[needed:]):
                if column_name(cells[needed - 1]) != named[-1] or list(map(column_name, cells)) != self.columns:
                    yield line, dict(zip(self.columns[:needed], cells, strict=False))
            elif not cells[0].startswith("#"):
                damaged(f"this row has {len(cells)} cells, and the header has {needed}", line)

    def number(self, text: str, line: int) -> float | None:
        """A cell's number, read with the decimal mark that the table uses."""
        could_be_grouped = "," in text or text[-4:-3] == "."
        return number(text, line, self._mark if could_be_grouped else ".")

    def time(self, text: str, line: int) -> datetime | None:
        """A cell's date, read day first or month first as the table's other dates show."""
        if not text:
            return None
        return parse_time(text, line, day_first=self._day_first if _NUMERIC_DATE.match(text) else None)

    def _records(self, damaged: OnDamage) -> Iterator[tuple[int, list[str]]]:
        reader = _reader(
            (text + "\n" for _, text in islice(self.source.lines(), self.header_line, None)), self.separator
        )
        while True:
            line = self.header_line + reader.line_num + 1  # type: ignore[attr-defined]
            try:
                cells = [cell.strip() for cell in next(reader)]
            except StopIteration:
                return
            except csv.Error as error:
                damaged(f"this row cannot be split into cells: {error}", line)
                continue
            if any(cells):
                yield line, cells

    @cached_property
    def _sample(self) -> list[str]:
        return [cell for _, cells in islice(self._records(lambda *_: None), _SAMPLE_ROWS) for cell in cells]

    @cached_property
    def _mark(self) -> str | None:
        return decimal_mark(self._sample)

    @cached_property
    def _day_first(self) -> bool | None:
        dates = list(filter(None, map(_NUMERIC_DATE.match, self._sample)))
        if any(int(date[1]) > 12 or date[2] == "." for date in dates):
            return True
        return False if any(int(date[3]) > 12 for date in dates) else None


def _reader(lines: Iterator[str] | list[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)
