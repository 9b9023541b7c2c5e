"""Tables with named columns, whether saved as delimited text, JSON objects or Parquet."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any

from benchhouse.errors import ReadError
from benchhouse.inputs.source import Source

from .documents import documents, is_json
from .table import Block, OnDamage, Table, column_name

if TYPE_CHECKING:
    import pyarrow as pa

_BLOCK_ROWS = 1 << 16
_FIRST_OBJECT = re.compile(r"\s*\[?\s*")
_decode = json.JSONDecoder().raw_decode


class JsonTable:
    """One object a line, or an array of objects."""

    mark = "."

    def __init__(self, source: Source, columns: list[str]) -> None:
        self.source, self.columns = source, columns

    @classmethod
    def find(cls, source: Source) -> JsonTable | None:
        try:
            first, _ = _decode(source.head, _FIRST_OBJECT.match(source.head).end())  # type: ignore[union-attr]
        except (ValueError, RecursionError):
            return None
        return cls(source, list(map(column_name, first))) if isinstance(first, dict) else None

    def blocks(self, damaged: OnDamage) -> Iterator[Block]:
        return blocks_of(self._objects(damaged))

    def _objects(self, damaged: OnDamage) -> Iterator[tuple[int, dict[str, Any]]]:
        for document, lines in documents(self.source, damaged):
            is_array = isinstance(document, list)
            for item in document if is_array else (document,):
                if isinstance(item, dict):
                    yield lines.next(next(iter(item), "")) if is_array else lines.line, item
                else:
                    damaged("expected an object with named values", lines.line)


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
        self._names = [name for name in self._file.schema_arrow.names if not name.startswith("__index_level_")]
        self.columns = list(map(column_name, self._names))

    def blocks(self, damaged: OnDamage) -> Iterator[Block]:
        import pyarrow as pa

        first = 1
        for batch in self._file.iter_batches(4 * _BLOCK_ROWS, columns=self._names):
            columns = dict(zip(self.columns, map(_typed_as_text, batch.columns), strict=True))
            yield Block(pa.arange(first, first + len(batch)), columns)
            first += len(batch)


def find_table(source: Source, required: Collection[str]) -> Table | JsonTable | ParquetTable | None:
    """The file's table, if it has all of these `column_name`s."""
    table: Table | JsonTable | ParquetTable | None = None
    if source.starts_with(b"PAR1"):
        table = ParquetTable(source)
    elif source.is_text and is_json(source):
        table = JsonTable.find(source)
    elif source.is_text:
        table = Table.find(source, required)
        if table and table.separator == "|" and not table.columns[0]:
            return None  # Markdown, in which people quote results that they have elsewhere.
    return table if table and all(name in table.columns for name in required) else None


def blocks_of(rows: Iterable[tuple[int, Mapping[str, Any]]]) -> Iterator[Block]:
    """Rows with their lines, as blocks of text. A row need not have every column."""
    import pyarrow as pa

    rows = iter(rows)
    while some := list(islice(rows, _BLOCK_ROWS)):
        lines, objects = zip(*some, strict=True)
        columns: dict[str, pa.Array] = {}
        for key in sorted(set().union(*objects)):
            cells = [each.get(key) for each in objects]
            try:
                column = _typed_as_text(pa.array(cells)) if len(set(map(type, cells)) - _PLAIN) == 0 else None
            except (pa.ArrowException, OverflowError, UnicodeError):
                column = None
            columns[column_name(key)] = pa.array(map(_as_text, cells), pa.string()) if column is None else column
        yield Block(pa.array(lines, pa.int64()), columns)


_PLAIN = {str, int, float, type(None)}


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
