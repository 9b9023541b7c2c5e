"""Tables with named columns, whether saved as delimited text, JSON objects or Parquet."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, repeat
from types import NoneType
from typing import TYPE_CHECKING, Any

from benchhouse.errors import ReadError
from benchhouse.inputs.source import Source
from benchhouse.parsing.documents import SPACE, documents, is_json, json_lines
from benchhouse.parsing.table import Block, OnDamage, Table, column_name, mentions

if TYPE_CHECKING:
    import pyarrow as pa

_BLOCK_ROWS = 1 << 14
_FIRST_OBJECT = re.compile(rf"{SPACE.pattern}(\[?)\s*")
_decode = json.JSONDecoder().raw_decode


class JsonTable:
    """One object a line, or an array of objects."""

    mark = "."

    def __init__(self, source: Source, columns: list[str], is_lines: bool) -> None:
        self.source, self.columns, self._is_lines = source, columns, is_lines

    @classmethod
    def find(cls, source: Source, required: Collection[str]) -> JsonTable | None:
        if not mentions(source.head, required):
            return None
        text = source.head
        before = _FIRST_OBJECT.match(text)
        assert before
        start = before.end()
        try:
            first, end = _decode(text, start)
            columns = [*map(column_name, first), *_flattened([first])]
        except (ValueError, RecursionError, AttributeError, TypeError):
            return None
        return cls(source, columns, not before[1] and "\n" not in text[start:end])

    def blocks(self, damaged: OnDamage) -> Iterator[Block]:
        return blocks_of(self._objects(damaged))

    def _objects(self, damaged: OnDamage) -> Iterator[tuple[int, dict[str, Any]]]:
        for line, item in json_lines(self.source, damaged) if self._is_lines else self._items(damaged):
            if isinstance(item, dict):
                yield line, item
            else:
                damaged("expected an object with named values", line)

    def _items(self, damaged: OnDamage) -> Iterator[tuple[int, Any]]:
        for document, lines in documents(self.source, damaged):
            for item in document if isinstance(document, list) else [document]:
                yield lines.next(next(iter(item), "")) if isinstance(item, dict) else lines.line, item


class ParquetTable:
    """A row's number stands for its line."""

    mark = "."

    def __init__(self, source: Source) -> None:
        import pyarrow as pa
        import pyarrow.parquet

        try:
            content = source.entry.for_arrow()
            self._file = pyarrow.parquet.ParquetFile(content if isinstance(content, str) else pa.BufferReader(content))
        except (pa.ArrowException, OSError) as error:
            raise ReadError(f"damaged or cut Parquet: {error}") from None
        self.columns = list(_flat_columns(self._file.schema_arrow.empty_table()))

    def blocks(self, damaged: OnDamage) -> Iterator[Block]:
        import pyarrow as pa

        first = 1
        for batch in self._file.iter_batches(16 * _BLOCK_ROWS):
            columns = {
                name: _typed_as_text(each.combine_chunks()) for name, each in _flat_columns(pa.table(batch)).items()
            }
            yield Block(pa.arange(first, first + len(batch)), columns)
            first += len(batch)


def _flat_columns(table: pa.Table) -> dict[str, pa.ChunkedArray]:
    while (flat := table.flatten()).schema != table.schema:
        table = flat
    named = zip(table.column_names, table.columns, strict=True)
    return {column_name(name): column for name, column in named if not name.startswith("__index_level_")}  # pandas


def find_table(source: Source, required: Collection[str]) -> Table | JsonTable | ParquetTable | None:
    """The file's table, if it has all of these `column_name`s."""
    table: Table | JsonTable | ParquetTable | None = None
    if source.starts_with(b"PAR1"):
        table = ParquetTable(source)
    elif source.is_text and is_json(source):
        table = JsonTable.find(source, required)
    elif source.is_text:
        table = Table.find(source, required)
        if table and table.separator == "|" and not table.columns[0]:
            return None  # Markdown, in which people quote results that they have elsewhere.
    return table if table and all(name in table.columns for name in required) else None


def blocks_of(rows: Iterable[tuple[int, dict[str, Any]]]) -> Iterator[Block]:
    """Rows with their lines, as blocks of text. A row need not have every column."""
    import pyarrow as pa

    rows = iter(rows)
    while some := list(islice(rows, _BLOCK_ROWS)):
        lines, objects = zip(*some, strict=True)
        columns = {name: _listed_as_text(cells) for name, cells in _flattened(objects).items()}
        yield Block(pa.array(lines, pa.int64()), columns)


def _flattened(objects: Sequence[dict[str, Any]], prefix: str = "") -> dict[str, list[Any]]:
    """The values under each key. Those of an inner object are named like `stats.mean`."""
    columns: dict[str, list[Any]] = {}
    for key in sorted(set().union(*objects)):
        name, cells = prefix + column_name(key), list(map(dict.get, objects, repeat(key)))
        if dict in set(map(type, cells)):
            columns |= _flattened([cell if isinstance(cell, dict) else {} for cell in cells], f"{name}.")
            cells = [None if isinstance(cell, dict) else cell for cell in cells]
        if name in columns:  # Spelled in two ways.
            cells = [other if cell is None else cell for cell, other in zip(cells, columns[name], strict=True)]
        columns[name] = cells
    return columns


def _listed_as_text(cells: list[Any]) -> pa.Array:
    import pyarrow as pa

    with suppress(pa.ArrowException, OverflowError, UnicodeError):
        if set(map(type, cells)) <= {str, int, float, NoneType}:
            return _typed_as_text(pa.array(cells))
    return pa.array(map(_as_text, cells), pa.string())


def _typed_as_text(column: pa.Array) -> pa.Array:
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_nested(column.type):
        return pa.array(map(_as_text, column.to_pylist()), pa.string())
    return pc.utf8_trim_whitespace(column.cast(pa.string())).fill_null("")


def _as_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.strip().encode(errors="replace").decode()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else json.dumps(cell, sort_keys=True, separators=(",", ":"), default=str)
