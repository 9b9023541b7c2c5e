"""Rows from many files, gathered into a few Arrow tables: one insert per file would be 30 times slower."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable
from datetime import datetime
from types import NoneType
from typing import Any, NamedTuple, get_args, get_type_hints

import pyarrow as pa

from ..records import Case, Columns, Field

Tables = dict[str, pa.Table]

BATCH_SAMPLES = 1_000_000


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
        self._cases: dict[int, _CaseRow] = {}
        self._fields: set[Field] = set()
        self._samples: list[tuple[object, ...]] = []
        self._held = 0

    def add_samples(
        self,
        reading_id: int,
        content_id: int,
        position: int,
        samples: Columns,
        cases: Iterable[Case],
        fields: Iterable[Field],
    ) -> None:
        piece, count = reading_id + position, len(samples.line)
        self._pieces.append(_PieceRow(piece, reading_id, content_id, position - self._held))
        self._samples.append((array("q", [piece]) * count, *samples))
        self._held += count
        self._cases.update((case.id, _CaseRow(case.id, case.benchmark, case.params)) for case in cases)
        self._fields.update(fields)
        if self._held >= BATCH_SAMPLES:
            self.flush()

    def flush(self) -> None:
        samples = {
            name: _joined(
                [piece[index] for piece in self._samples], pa.float64() if name == "raw_value" else pa.int64()
            )
            for index, name in enumerate(("piece", *Columns._fields))
        }
        fields = {
            f.id: _FieldRow(f.id, f.metric, f.raw_unit, f.kind, f.statistic, f.better, f.context) for f in self._fields
        }
        tables = {
            "files": _table(FileRow, self.files),
            "readings": _table(ReadingRow, self.readings),
            "problems": _table(ProblemRow, self.problems),
            "pieces": _table(_PieceRow, self._pieces),
            "cases": _table(_CaseRow, self._cases.values()),
            "fields": _table(_FieldRow, fields.values()),
            "samples": pa.table({**samples, "row": pa.arange(0, self._held)}),
        }
        self._reset()
        self._sink(tables)


def merged(batches: list[Tables]) -> Tables:
    """Several batches as one. Each insert costs time, and ends in a part-filled row group that is later rewritten."""
    return {name: pa.concat_tables(batch[name] for batch in batches) for name in batches[0]}


def _joined(parts: list[Any], kind: pa.DataType) -> pa.Array:
    data = b"".join(parts)
    return pa.Array.from_buffers(kind, len(data) // 8, [None, pa.py_buffer(data)])


def _table(row_type: type, rows: Iterable[tuple[object, ...]]) -> pa.Table:
    kinds = {int: pa.int64(), str: pa.string(), datetime: pa.timestamp("us")}
    hints = get_type_hints(row_type)
    types = [kinds[next(kind for kind in get_args(hint) or [hint] if kind is not NoneType)] for hint in hints.values()]
    columns = list(zip(*rows, strict=True)) or [()] * len(hints)
    return pa.table([pa.array(column, kind) for column, kind in zip(columns, types, strict=True)], list(hints))
