"""What a loader records: runs, the cases in them, and numbers as they were printed."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import lru_cache
from math import isfinite
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from .ids import content_id
from .storable import as_json, storable

if TYPE_CHECKING:
    import pyarrow as pa

Kind = Literal["repeat", "observation", "summary"]
Better = Literal["lower", "higher", "by unit"] | None
Severity = Literal["error", "warning", "info"]

_HELD_SAMPLES = 250_000  # A run passes its samples on in pieces of this size, so large files stream.
_MESSAGE_LENGTH = 400
_TYPE_CODES = "qqdqq"


@dataclass(frozen=True, eq=False, slots=True)
class Field:
    """What a number is, apart from the case that it belongs to. Make one with `field`."""

    id: int
    metric: str
    raw_unit: str | None
    kind: Kind
    statistic: str
    better: Better
    context: str | None


@lru_cache(maxsize=65536)
def field(
    metric: str,
    unit: str | None,
    kind: Kind = "summary",
    statistic: str = "value",
    better: Better = "by unit",
    **context: str | int | None,
) -> Field:
    """Describe a number: its metric, its unit as printed, and which direction is better (None: descriptive).

    `results` reads the statistics `value`, `median`, `mean`, `min`, `max` and `stddev`. A number under any
    other statistic (`warmup`, `p80`, `low`) is kept as a sample only. Context, such as a step's tokens or a
    retry round, describes samples and does not split the series; keep it to a few thousand distinct values.
    """
    context_json = as_json(context) if context else None
    parts = (storable(metric), storable(unit) if unit else None, kind, statistic, better, context_json)
    return Field(content_id(*parts), *parts)


class Problem(NamedTuple):
    line: int | None
    severity: Severity
    kind: str
    message: str
    benchmark: str | None = None
    params: str | None = None


def problem(line: int | None, severity: Severity, kind: str, message: str, case: Case | None = None) -> Problem:
    text = storable(message[: 2 * _MESSAGE_LENGTH])[:_MESSAGE_LENGTH]
    return Problem(line, severity, kind, text, *((case.benchmark, case.params) if case else ()))


class Columns(NamedTuple):
    """Samples in machine form. A line or n of 0 means unknown."""

    case_id: array[int]
    field_id: array[int]
    raw_value: array[float]
    line: array[int]
    n: array[int]

    @classmethod
    def of(cls, parts: Iterable[Iterable[Any]]) -> Columns:
        return cls._make(map(array, _TYPE_CODES, parts))

    @classmethod
    def of_arrow(cls, arrays: Iterable[pa.Array]) -> Columns:
        """Views of 64-bit arrays that have no nulls."""
        memories = (memoryview(each.buffers()[1].slice(8 * each.offset, 8 * len(each))) for each in arrays)
        return cls._make(memory.cast(code) for memory, code in zip(memories, _TYPE_CODES, strict=True))  # type: ignore[call-overload]


class Case:
    """A benchmark name and its params. With a field's metric and base unit, that names a series."""

    __slots__ = ("_run", "benchmark", "id", "params")

    def __init__(self, run: Run, benchmark: str, params: str) -> None:
        self._run, self.benchmark, self.params = run, benchmark, params
        self.id = content_id(benchmark, params)

    def add(self, what: Field, value: float | None, line: int | None, n: int | None = None) -> None:
        """Record one number; None is skipped. For a summary, `n` is how many values the tool says it covers."""
        if value is None:
            return
        if not isfinite(value):
            self.warn(f"{what.metric} is {value}, so it was not stored", line, "not_finite")
            return
        run = self._run
        rows = run.rows
        rows += self.id, what, value, line or 0, n or 0
        if len(rows) >= 5 * _HELD_SAMPLES:
            run.flush()

    def add_all(self, fields: Sequence[Field], values: Sequence[float], lines: Sequence[int]) -> None:
        """Record several numbers at once, which is some times quicker."""
        if not isfinite(sum(values)):
            for each in zip(fields, values, lines, strict=True):
                self.add(*each)
            return
        rows: list[Any] = [self.id, None, None, None, 0] * len(fields)
        rows[1::5], rows[2::5], rows[3::5] = fields, values, lines
        self._run.rows += rows

    def failed(self, message: str, line: int | None, kind: str = "failed") -> None:
        """The benchmark ran and failed. Record no numbers for it."""
        self._run.problems.append(problem(line, "error", kind, message, self))

    def warn(self, message: str, line: int | None, kind: str = "warning") -> None:
        """Something about this case that a reader of its numbers should know, or why it has none."""
        self._run.problems.append(problem(line, "warning", kind, message, self))

    def note(self, message: str, line: int | None, kind: str = "skipped") -> None:
        """For the record only: a load does not print it."""
        self._run.problems.append(problem(line, "info", kind, message, self))


class Run:
    """One execution, as one file tells it. Get one from `source.run()` and set what the file says."""

    def __init__(self, emit: Callable[[Run, Columns, Iterable[Field]], None]) -> None:
        self.name: str | None = None
        """What to call the run; by default, its path."""
        self.started_at: datetime | None = None
        """A time written inside the file. The core handles dates in the path."""
        self.zone: tzinfo | None = None
        """The zone of this format's zoneless times, in the file and in its path, if the format fixes one."""
        self.commit: str | None = None
        self.branch: str | None = None
        self.labels: dict[str, object] = {}
        """Hardware and versions. `machine` defaults to `gpu`, else `cpu`."""
        self.key: tuple[object, ...] | None = None
        """What identifies the execution, when not the file's bytes: readings with equal keys count once.

        Set it for an entry of a history file, and when a tool writes one execution to several files. Start it
        with the tool's name, and use only text, numbers, None and tuples.
        """
        self.is_dated_on_saving = False
        """Each file of one execution has the time at which it was written, so equal keys on one day count once."""
        self.precision = 0
        """Among readings with one key the highest precision wins, then the most samples, then the smallest path."""
        self.handle: str | None = None
        """The name by which companion files find this run."""
        self.joins: str | None = None
        """Makes this a companion of the run with that handle, whichever is loaded first.

        A companion with samples joins one run, and is a run of its own until then. One with only labels gives
        them to every run with the handle.
        """
        self.problems: list[Problem] = []
        self.cases: dict[tuple[str, str], Case] = {}
        self.rows: list[Any] = []  # Five items a sample: a flat list is the cheapest thing to append to.
        self._emit = emit

    def case(self, benchmark: str, /, **params: object) -> Case:
        """The case with this name and these params. Anything that makes two numbers incomparable is a param."""
        key = (storable(benchmark), as_json(params))
        if key not in self.cases:
            self.cases[key] = Case(self, *key)
        return self.cases[key]

    def add_columns(
        self,
        cases: Sequence[Case],
        case_index: pa.Array | None,
        fields: Sequence[Field],
        field_index: pa.Array,
        values: pa.Array,
        lines: pa.Array,
    ) -> None:
        """Record many numbers from Arrow arrays. The indexes point into `cases` and `fields`; None is one case."""
        import pyarrow as pa
        import pyarrow.compute as pc

        case_index = pa.repeat(0, len(values)) if case_index is None else case_index
        arrays = [case_index, field_index, values.cast(pa.float64()), lines]
        finite = pc.is_finite(arrays[2]).fill_null(False)
        if finite.false_count:
            for case, what, value, line in zip(*(a.filter(pc.invert(finite)).to_pylist() for a in arrays), strict=True):
                cases[case].add(fields[what], value, line)
            arrays = [a.filter(finite) for a in arrays]
        if not len(arrays[2]):
            return
        self.flush()
        filled = (
            pa.array([case.id for case in cases], pa.int64()).take(arrays[0]),
            pa.array([what.id for what in fields], pa.int64()).take(arrays[1]),
            arrays[2],
            arrays[3].cast(pa.int64()).fill_null(0),
            pa.repeat(0, len(arrays[2])),
        )
        self._emit(self, Columns.of_arrow(filled), fields)

    def add_samples(self, samples: Columns, fields: Iterable[Field]) -> None:
        """Record finite numbers by id. A case may be that of another run of the file, which has recorded it."""
        self.flush()
        self._emit(self, samples, fields)

    def flush(self) -> None:
        """Pass the samples recorded so far to the warehouse. The core calls this."""
        rows, self.rows = self.rows, []
        if rows:
            fields = rows[1::5]
            ids = [what.id for what in fields]
            self._emit(self, Columns.of((rows[0::5], ids, rows[2::5], rows[3::5], rows[4::5])), set(fields))

    def close(self) -> None:
        """The core calls this last. Cases and the reader refer back to the run, which would delay freeing them."""
        self.cases.clear()
        del self._emit

    def damaged(self, message: str, line: int | None, case: Case | None = None) -> None:
        """Part of the file cannot be read. The rest still loads, and `bench load` exits with 1."""
        self.problems.append(problem(line, "error", "damaged", message, case))

    def failed(self, message: str, line: int | None, kind: str = "failed") -> None:
        """The execution as a whole failed. Use `Case.failed` when the benchmark is known."""
        self.problems.append(problem(line, "error", kind, message))

    def warn(self, message: str, line: int | None, kind: str = "warning") -> None:
        self.problems.append(problem(line, "warning", kind, message))
