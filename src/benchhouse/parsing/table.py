"""Delimited tables as people save them: any separator or letter case, a title above, empty rows, decimal commas."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from functools import cached_property, lru_cache, reduce
from typing import TYPE_CHECKING, NamedTuple

from ..errors import ReadError
from ..inputs.source import Source
from ..inputs.times import is_day_first, parse_time
from .numbers import decimal_mark, number

if TYPE_CHECKING:
    import pyarrow as pa

_SEPARATORS = ",;\t|"
_TOTALS = "(?i)^(totals?|grand total):*$"
_DECIMALS = re.compile(r"-?\d+[.,](\d+)")
_SHOWS_WIDTH = 4
_LINES_IN_CELL = 1000
_TITLE_LINES = 20
_SAMPLE_ROWS = 2000

Row = dict[str, str]
OnDamage = Callable[[str, int], None]


class Block(NamedTuple):
    """Some rows of a table, column by column."""

    lines: pa.Array
    columns: dict[str, pa.Array]


def column_name(header: str) -> str:
    """How a header cell is looked up: in lower case, with underscores for spaces."""
    return "_".join(header.lower().split())


def mentions(text: str, names: Collection[str]) -> bool:
    """A quick test that the start of a file could name these columns."""
    start = _lower_start(text)
    return all(word in start for name in names for word in name.replace(".", "_").split("_"))


@lru_cache(maxsize=8)
def _lower_start(text: str) -> str:
    """Each table format asks about the same text in turn."""
    return text[:8192].lower()


class Table:
    def __init__(self, source: Source, header_line: int, separator: str, columns: list[str]) -> None:
        self.source, self.header_line, self.separator, self.columns = source, header_line, separator, columns

    @classmethod
    def find(cls, source: Source, required: Collection[str]) -> Table | None:
        """The table whose header, near the top of the file, has all of these `column_name`s."""
        if not mentions(source.head, required):
            return None
        for line, text in enumerate(source.head.split("\n", _TITLE_LINES)[:_TITLE_LINES], 1):
            for separator in sorted(_SEPARATORS, key=text.count, reverse=True):
                columns = [column_name(cell) for cell in _split(text, separator)]
                if all(name in columns for name in required):
                    # In a table of one column, a comma is part of a number.
                    return cls(source, line, separator if len(columns) > 1 else "\t", columns)
        return None

    def rows(self, damaged: OnDamage) -> Iterator[tuple[int, Row]]:
        """Each row with its line. Empty rows, repeats of the header and totals are skipped, and misfits reported."""
        for lines, columns in self.blocks(damaged, skips_totals=True):
            for line, *cells in zip(*(each.to_pylist() for each in (lines, *columns.values())), strict=True):
                yield line, dict(zip(columns, cells, strict=True))

    def blocks(self, damaged: OnDamage, skips_totals: bool = False) -> Iterator[Block]:
        """The rows as Arrow text, a few megabytes at a time. In a user's own table `total` may be a name."""
        import pyarrow.compute as pc

        named = [name for name in self.columns if name]
        if len(set(named)) < len(named):
            twice = next(name for name in named if named.count(name) > 1)
            raise ReadError(f"the header has the column {twice!r} twice", self.header_line)
        needed = self.columns.index(named[-1]) + 1
        for first, text in self._body():
            lines, cells = self._cells(first, text, needed, damaged)
            cells = [pc.utf8_trim_whitespace(column) for column in cells]
            keep = reduce(pc.or_, (pc.binary_length(column).cast("bool") for column in cells))
            is_header = pc.equal(pc.replace_substring(pc.utf8_lower(cells[-1]), " ", "_"), named[-1])
            if is_header.true_count:
                for column, name in zip(cells, self.columns, strict=False):
                    is_header = pc.and_(
                        is_header, pc.equal(pc.replace_substring(pc.utf8_lower(column), " ", "_"), name)
                    )
                keep = pc.and_not(keep, is_header)
            if skips_totals:
                keep = pc.and_not(keep, pc.match_substring_regex(cells[0], _TOTALS))
            if keep.false_count:
                lines, *cells = (column.filter(keep) for column in (lines, *cells))
            yield Block(lines, dict(zip(self.columns, cells, strict=False)))

    def number(self, text: str, line: int) -> float | None:
        """A cell's number, read with the decimal mark that the table uses."""
        could_be_grouped = "," in text or text[-4:-3] == "."
        return number(text, line, self.mark if could_be_grouped else ".")

    def may_be_cut(self, line: int, column: str) -> bool:
        """Whether a cell ends a file with no final line end, and nothing shows that it is whole.

        A closing quote shows it. So do its decimals, if the column's other numbers all have just as many.
        """
        text = self.source.cut_text
        if line != self.source.cut_line or column != self.columns[-1] or text.endswith('"'):
            return False
        cells = [*self._first_rows[column][:_SAMPLE_ROWS].to_pylist(), _split(text, self.separator)[-1].strip()]
        decimals = {len(match[1]) if (match := _DECIMALS.fullmatch(cell)) else 0 for cell in filter(None, cells)}
        return len(cells) <= _SHOWS_WIDTH or len(decimals) > 1 or decimals == {0}

    def time(self, text: str, line: int) -> datetime | None:
        """A cell's date, read day first or month first as the table's other dates show."""
        return parse_time(text, line, day_first=self._day_first) if text else None

    @cached_property
    def mark(self) -> str | None:
        """The decimal mark that the first rows agree on."""
        mark = decimal_mark(self._sample)
        # Between commas, a quoted "1,2" is as likely a list as a number, so any point outweighs it.
        is_doubtful = mark == self.separator and any(re.fullmatch(r"-?\d+\.\d+", cell) for cell in self._sample)
        return None if is_doubtful else mark

    def _body(self) -> Iterator[tuple[int, str]]:
        """The text below the header, in pieces that do not end inside quotes."""
        held, following = "", 0
        for first, text in self.source.chunks():
            if (above := self.header_line + 1 - first) > 0:
                first, text = first + min(above, text.count("\n")), "".join(text.split("\n", above)[above:])
            first, text = first - held.count("\n"), held + text
            end = _end_of_rows(text)
            if end:
                yield first, text[:end]
            held = text[end:]
            following = first + text.count("\n", 0, end) if held else 0
        if held:
            yield following, held

    def _cells(self, first: int, text: str, needed: int, damaged: OnDamage) -> tuple[pa.Array, list[pa.Array]]:
        import pyarrow as pa
        import pyarrow.compute as pc
        import pyarrow.csv

        text += "" if text.endswith("\n") else "\n"
        if ' "' in text:  # Quotes after a separator and a space still quote.
            text = re.sub(rf'("[^"]*")|(?<=[{self.separator}]) +(?=")', r"\1", text)
        misfits: dict[int, str] = {}

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            misfits[row.number - 1] = row.text
            return "skip"

        data, names = text.encode(), [str(index) for index in range(needed)]
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
        )
        cells = [column.combine_chunks() for column in table.columns]
        count = len(table) + len(misfits)
        places = pa.arange(0, count)
        widths = {}
        if misfits:
            # A row with empty cells to spare is sound. Any other keeps its place as blank lines, to count them.
            mended = []
            for place, row in misfits.items():
                found = _split(row, self.separator)
                if len(found) < needed or "".join(found[needed:]).strip():
                    if "".join(found).strip() and not row.startswith("#"):
                        widths[place] = len(found)
                    found = ["\n" * row.count("\n"), *[""] * needed]
                mended.append(found[:needed])
            late = pa.array(misfits, pa.int64())
            order = pc.sort_indices(pa.concat_arrays([places.filter(pc.invert(pc.is_in(places, late))), late]))
            more = (pa.array(column, pa.string()) for column in zip(*mended, strict=True))
            cells = [pa.concat_arrays(pair).take(order) for pair in zip(cells, more, strict=True)]
        lines = pc.add(places, first)
        if '"' in text and count != text.count("\n"):
            inside = reduce(pc.add, (pc.count_substring(column, "\n") for column in cells))
            lines = pc.add(lines, pc.subtract(pc.cumulative_sum(inside), inside))
        for place, width in widths.items():
            damaged(f"this row has {width} cells, and the header has {needed}", lines[place].as_py())
        return lines, cells

    @cached_property
    def _first_rows(self) -> dict[str, pa.Array]:
        return next((block.columns for block in self.blocks(lambda *_: None)), {})

    @cached_property
    def _sample(self) -> list[str]:
        return [cell for column in self._first_rows.values() for cell in column[:_SAMPLE_ROWS].unique().to_pylist()]

    @cached_property
    def _day_first(self) -> bool | None:
        return is_day_first(self._sample)


def _end_of_rows(text: str) -> int:
    """Where the last whole row ends. A quote that has been open for many lines is a stray one."""
    end, quotes = len(text), text.count('"') if '"' in text else 0
    for _ in range(_LINES_IN_CELL):
        if quotes % 2 == 0:
            return end
        start = text.rfind("\n", 0, end - 1) + 1
        end, quotes = start, quotes - text.count('"', start, end)
    return len(text)


def _split(row: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([row], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return [row]
