"""Rows kept for a second pass: in memory while they are few, and then in a temporary file."""

from __future__ import annotations

from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyarrow as pa

_IN_MEMORY = 64 << 20


class Spool:
    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 (`pieces` closes it)
        self._writer: pa.RecordBatchStreamWriter | None = None

    def add(self, rows: pa.Table) -> None:
        import pyarrow as pa

        self._writer = self._writer or pa.ipc.new_stream(self._file, rows.schema)
        self._writer.write_table(rows.combine_chunks())

    def pieces(self, size: int) -> Iterator[pa.Table]:
        """The rows in order, once, in tables of about this many."""
        import pyarrow as pa

        with self._file:
            if self._writer is None:
                return
            self._writer.close()
            self._file.seek(0)
            held, count = [], 0
            for batch in pa.ipc.open_stream(self._file):
                held.append(batch)
                count += len(batch)
                if count >= size:
                    yield pa.Table.from_batches(held).combine_chunks()
                    held, count = [], 0
            if count:
                yield pa.Table.from_batches(held).combine_chunks()
