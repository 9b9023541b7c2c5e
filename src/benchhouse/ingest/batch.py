"""Rows from many files, gathered into a few Arrow tables: one insert per file would be 30 times slower."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable
from datetime import datetime
from types import NoneType
from typing import NamedTuple, get_args, get_type_hints

import pyarrow as pa

from ..records import Case, Columns, Field

Tables = dict[str, pa.Table]

BATCH_SAMPLES = 500_000


class FileRow(NamedTuple):
    file_id: int
    path: str
    size: int
    mtime_ns: int
    ctime_ns: int
    sha256: str | None
    length: int | None
    lines: int | None
    after_line: int
    loader: str | None
    registry: int
    outcome: str
    """As in `stored_files`; or `unchanged`, which only refreshes the stored size and times."""
    given: str
    replaces: int | None


class ReadingRow(NamedTuple):
    """The columns are described in `stored_readings`."""

    reading_id: int
    file_id: int
    loader: str
    ordinal: int
    content_id: int | None
    samples: int
    precision: int
    execution_key: int
    occasion: int
    evidence: int
    handle: str | None
    joins: str | None
    name: str | None
    started_at: datetime | None
    time_source: str | None
    modified_at: datetime
    commit_sha: str | None
    branch: str | None
    labels: str
    given_run: str | None
    given_run_id: int | None
    given_commit: str | None
    given_branch: str | None
    given_labels: str


class ProblemRow(NamedTuple):
    file_id: int
    reading_id: int | None
    position: int
    line: int | None
    severity: str
    kind: str
    message: str
    benchmark: str | None
    params: str | None


class _PieceRow(NamedTuple):
    """A stretch of a batch's samples that belongs to one reading."""

    piece: int
    reading_id: int
    content_id: int
    shift: int
    """Added to a row's number in the batch to give its position in the reading."""


class _CaseRow(NamedTuple):
    case_id: int
    benchmark: str
    params: str


class _FieldRow(NamedTuple):
    field_id: int
    metric: str
    raw_unit: str | None
    kind: str
    statistic: str
    better: str | None
    context: str | None


class Batch:
    """Gathers rows and hands them to `sink` when there are enough. Samples can arrive ahead of their file's row."""

    def __init__(self, sink: Callable[[Tables], None]) -> None:
        self._sink = sink
        self._reset()

    def _reset(self) -> None:
        self.files: list[FileRow] = []
        self.readings: list[ReadingRow] = []
        self.problems: list[ProblemRow] = []
        self._pieces: list[_PieceRow] = []
        self._cases: dict[int, tuple[int, str, str]] = {}
        self._fields: set[Field] = set()
        self._piece_ends = array("i")
        self._columns = [bytearray() for _ in Columns._fields]
        self._held = 0

    def add_cases(self, cases: Iterable[Case]) -> None:
        self._cases.update((case.id, (case.id, case.benchmark, case.params)) for case in cases)

    def add_samples(
        self, reading_id: int, content_id: int, position: int, samples: Columns, fields: Iterable[Field]
    ) -> None:
        self._pieces.append(_PieceRow(reading_id + position, reading_id, content_id, position - self._held))
        self._held += len(samples.line)
        self._piece_ends.append(self._held)
        for column, values in zip(self._columns, samples, strict=True):
            column += values  # type: ignore[arg-type]
        self._fields.update(fields)
        if self._held >= BATCH_SAMPLES:
            self.flush()

    def flush(self) -> None:
        pieces = _table(_PieceRow, self._pieces)
        samples = {
            name: _array(column, pa.float64() if name == "raw_value" else pa.int64())
            for name, column in zip(Columns._fields, self._columns, strict=True)
        }
        ends = _array(self._piece_ends, pa.int32())
        samples["piece"] = pa.RunEndEncodedArray.from_arrays(ends, pieces["piece"].combine_chunks())
        fields = {
            f.id: _FieldRow(f.id, f.metric, f.raw_unit, f.kind, f.statistic, f.better, f.context) for f in self._fields
        }
        tables = {
            "files": _table(FileRow, self.files),
            "readings": _table(ReadingRow, self.readings),
            "problems": _table(ProblemRow, self.problems),
            "pieces": pieces,
            "cases": _table(_CaseRow, self._cases.values()),
            "fields": _table(_FieldRow, fields.values()),
            "samples": pa.table({**samples, "row": pa.arange(0, self._held)}),
        }
        self._reset()
        self._sink(tables)


def merged(batches: list[Tables]) -> Tables:
    """Several batches as one. Each insert costs time, and ends in a part-filled row group that is later rewritten."""
    return {name: pa.concat_tables(batch[name] for batch in batches) for name in batches[0]}


def _array(data: bytearray | array[int], kind: pa.DataType) -> pa.Array:
    buffer = pa.py_buffer(data)
    return pa.Array.from_buffers(kind, buffer.size // kind.byte_width, [None, buffer])


def _table(row_type: type, rows: Iterable[tuple[object, ...]]) -> pa.Table:
    kinds = {int: pa.int64(), str: pa.string(), datetime: pa.timestamp("us")}
    hints = get_type_hints(row_type)
    types = [kinds[next(kind for kind in get_args(hint) or [hint] if kind is not NoneType)] for hint in hints.values()]
    columns = list(zip(*rows, strict=True)) or [()] * len(hints)
    return pa.table([pa.array(column, kind) for column, kind in zip(columns, types, strict=True)], list(hints))
