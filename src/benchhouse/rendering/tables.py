"""Rows as a terminal table, CSV, JSON or Markdown."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from enum import StrEnum
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TextIO

from .escape import for_markdown, for_spreadsheet, for_terminal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Row = Sequence[Any]
Record = dict[str, Any]

_BLOCK_ROWS = 512  # Small enough to stay in the CPU cache: 10,000 takes half as long again.
_NEEDS_QUOTES = re.compile(r'[",\r\n]')


class RowFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    MARKDOWN = "markdown"


def fetch(result: "DuckDBPyConnection") -> tuple[list[str], Iterator[Row]]:
    """The column names of an executed query, and its rows as they come."""
    batches = iter(lambda: result.fetchmany(_BLOCK_ROWS), [])
    return [column[0] for column in result.description], chain.from_iterable(batches)


def as_records(columns: Sequence[str], rows: Iterable[Row]) -> list[Record]:
    return [dict(zip(columns, row, strict=True)) for row in rows]


def write_rows(columns: Sequence[str], rows: Iterable[Row], form: RowFormat, out: TextIO) -> None:
    if form is RowFormat.CSV:
        out.write(",".join(map(_csv_cell, columns)) + "\n")
        for block in _text_blocks(rows, _csv_cell, ""):
            # A lone empty cell needs quotes, or its row would be a blank line.
            out.write("\n".join([",".join(row) or '""' for row in block]) + "\n")
    elif form is RowFormat.JSON:
        _write_json(columns, rows, out)
    else:
        held = list(rows)
        numeric = [all(_is_number(row[index]) for row in held) for index in range(len(columns))]
        out.write(lay_out(columns, held, numeric, markdown=form is RowFormat.MARKDOWN) + "\n")


def lay_out(headers: Sequence[str], rows: Iterable[Row], right: Sequence[bool], *, markdown: bool = False) -> str:
    """An aligned table. `right` says which columns are aligned to the right."""
    from tabulate import tabulate

    escape = for_markdown if markdown else for_terminal
    cells = [[_shown(cell, escape) for cell in row] for row in rows]
    align = ["right" if each else "left" for each in right] if cells else None
    style = "pipe" if markdown else "simple"
    return tabulate(cells, [escape(each) for each in headers], style, disable_numparse=True, colalign=align)


_PLAIN = {int, float, type(None)}


def _is_number(cell: object) -> bool:
    return type(cell) in _PLAIN or isinstance(cell, Decimal)


def _shown(cell: object, escape: Callable[[str], str]) -> str:
    if cell is None:
        return ""
    if isinstance(cell, bool | list | dict | tuple):
        return escape(json.dumps(cell, default=str, ensure_ascii=False))
    return str(cell) if _is_number(cell) else escape(str(cell))


def _csv_cell(cell: object) -> str:
    text = _shown(cell, for_spreadsheet)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _text_blocks(rows: Iterable[Row], spell: Callable[[object], str], null: str) -> Iterator[Iterable[Row]]:
    """Rows of text, a block at a time. Going by column spares a Python call for each cell."""
    remaining = iter(rows)
    while block := list(islice(remaining, _BLOCK_ROWS)):
        yield zip(*(_text_column(column, spell, null) for column in zip(*block, strict=True)), strict=True)


def _text_column(cells: Row, spell: Callable[[object], str], null: str) -> Iterable[str]:
    kinds = set(map(type, cells)) - {type(None)}
    if kinds == {float} and math.isfinite(sum(filter(None, cells))):
        import orjson  # It finds the shortest digits several times faster than repr does.

        return orjson.dumps(cells).decode()[1:-1].replace("null", null).split(",")
    if kinds == {int}:
        return [null if cell is None else str(cell) for cell in cells]
    if len(kinds) <= 1 and kinds <= {str, bool}:
        return map({cell: spell(cell) for cell in set(cells)}.__getitem__, cells)
    return map(spell, cells)


def _write_json(columns: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    keys: list[str] = []
    for column in columns:  # A join can give two columns one name.
        keys.append(column if column not in keys else f"{column}_{len(keys) + 1}")
    template = "{" + ", ".join(json.dumps(key).replace("%", "%%") + ": %s" for key in keys) + "}"
    encode = json.JSONEncoder(default=str).encode
    separator = "[\n"
    for block in _text_blocks(rows, lambda cell: encode(_json_value(cell)), "null"):
        out.write(separator + ",\n".join(map(template.__mod__, block)))
        separator = ",\n"
    out.write("[]\n" if separator == "[\n" else "\n]\n")


def _json_value(cell: object) -> object:
    """JSON has no NaN or infinity."""
    if isinstance(cell, list | tuple):
        return [_json_value(each) for each in cell]
    if isinstance(cell, dict):
        return {str(key): _json_value(each) for key, each in cell.items()}
    if isinstance(cell, float | Decimal):
        return float(cell) if math.isfinite(cell) else None
    return cell
