"""Rows as a terminal table, CSV, JSON or Markdown."""

import csv
import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from enum import StrEnum
from typing import TYPE_CHECKING, Any, TextIO

from .escape import for_markdown, for_spreadsheet, for_terminal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Row = Sequence[Any]


class RowFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    MARKDOWN = "markdown"


def fetch(result: "DuckDBPyConnection") -> tuple[list[str], Iterator[Row]]:
    """The column names of an executed query, and its rows as they come."""
    batches = iter(lambda: result.fetchmany(10_000), [])
    return [column[0] for column in result.description], (row for batch in batches for row in batch)


def write_rows(columns: Sequence[str], rows: Iterable[Row], form: RowFormat, out: TextIO) -> None:
    if form is RowFormat.CSV:
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(map(for_spreadsheet, columns))
        writer.writerows(
            [cell if type(cell) in _PLAIN else _shown(cell, for_spreadsheet) for cell in row] for row in rows
        )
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


def _write_json(columns: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    keys: list[str] = []
    for column in columns:  # A join can give two columns one name.
        keys.append(column if column not in keys else f"{column}_{len(keys) + 1}")
    encode = json.JSONEncoder(default=str).encode
    separator = "[\n"
    for row in rows:
        out.write(separator + encode(dict(zip(keys, map(_json_value, row), strict=True))))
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
