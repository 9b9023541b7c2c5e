"""From rows of one number each to runs, for tables in which a user names the benchmarks, units and runs."""

from __future__ import annotations

import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from benchhouse.errors import ReadError
from benchhouse.inputs.source import Source
from benchhouse.inputs.times import is_day_first, parse_time
from benchhouse.parsing.numbers import looks_cut, numbers
from benchhouse.parsing.table import Block, column_name
from benchhouse.records import Better, Columns, Field, Kind, Run, field

from .spool import Spool

if TYPE_CHECKING:
    import pyarrow as pa

RUN_COLUMNS = ("run", "commit", "time")
FAILED = "Failed"
"""A column whose text, where there is any, says why the row has no number. No `column_name` has a capital."""
_WHOLE = re.compile(r"^(-?\d+)[.,]0$")
_ROWS_HELD = 1 << 21  # The more are sorted together, the fewer pieces a run whose rows are scattered comes in.
_ROWS_AT_ONCE = 1 << 18
_LISTED = 100
_COMPARED = 2000
_DIRECTIONS: dict[str, Better] = {
    **dict.fromkeys(("lower", "smaller", "less"), "lower"),
    **dict.fromkeys(("higher", "bigger", "larger", "more"), "higher"),
    "neither": None,
    "": "by unit",
}

Cells = tuple[tuple[str, str], ...]


class _Series(NamedTuple):
    benchmark: str
    params: dict[str, str]
    field: Field
    failure: str | None


class Measurements:
    """Takes blocks with the columns `benchmark` and `value`, then records them all with `finish`.

    `metric`, `unit` and `better` describe the number, `run_columns` the run, and any other column is a param.
    Python sees each distinct series and run, and never each row.
    """

    def __init__(self, source: Source, kind: Kind = "repeat", run_columns: Collection[str] = RUN_COLUMNS) -> None:
        self._source, self._kind, self._run_columns = source, kind, run_columns
        self._series: list[_Series] = []
        self._series_ids: dict[Cells, int] = {}
        self._run_ids: dict[Cells, int] = {}
        # By the text of a row's cells. With more series than a block has rows, each row would be taken apart again.
        self._seen: dict[tuple[str, ...], dict[str, int]] = {}
        self._first_lines: dict[int, int] = {}
        self._rows = Spool()  # A run's time cannot be read until all dates have shown whether days come first.
        self._cases: dict[int, int] = {}
        self._failed_lines: set[int] = set()
        self._hashes: Counter[int] = Counter()
        self._errors: list[tuple[str, int | None]] = []

    def damaged(self, message: str, line: int | None) -> None:
        self._errors.append((message, line))

    def add(self, block: Block, mark: Callable[[], str | None] = lambda: None) -> None:
        """`mark` gives the file's decimal mark, for values that do not show it."""
        import pyarrow as pa
        import pyarrow.compute as pc

        lines, columns = self._uncut(block)
        if FAILED in columns:  # NaN takes these rows to where numbers are set aside.
            columns["value"] = pc.if_else(pc.equal(columns[FAILED], ""), columns["value"], "nan")
        values = numbers(columns["value"], lines, self.damaged, mark)
        if values.null_count:
            present = values.is_valid()
            lines, values = lines.filter(present), values.filter(present)
            columns = {name: column.filter(present) for name, column in columns.items()}
        of_run = {name: column for name, column in columns.items() if name in self._run_columns}
        of_series = {name: column for name, column in columns.items() if name and name not in (*of_run, "value")}
        series = self._ids(of_series, lines, self._series_id)
        runs = self._ids(of_run, lines, lambda cells: self._run_ids.setdefault(cells, len(self._run_ids)))
        rows = pa.table({"run": runs, "series": series, "value": values, "line": lines}).drop_null()
        present = rows["run"].unique()
        first_lines = rows["line"].take(pc.index_in(present, rows["run"]))
        for run, line in zip(present.to_pylist(), first_lines.to_pylist(), strict=True):
            self._first_lines.setdefault(run, line)
        self._rows.add(rows)

    def finish(self) -> None:
        import pyarrow as pa
        import pyarrow.compute as pc

        runs, new_ids = self._start_runs()
        renumbered = pa.array(new_ids, pa.int32())
        field_ids = pa.array([each.field.id for each in self._series], pa.int64())
        for rows in self._rows.pieces(_ROWS_HELD):
            if pc.less(rows["line"][1:], rows["line"][:-1]).combine_chunks().true_count:
                rows = rows.sort_by("line")
            rows = rows.set_column(0, "run", renumbered.take(rows["run"])).drop_null()
            finite = pc.is_finite(rows["value"])
            self._record_failures(rows.filter(pc.invert(finite)), runs)
            self._record(rows if pc.all(finite).as_py() else rows.filter(finite), runs, field_ids)
        for index, numbers_hash in self._hashes.items():
            # Two files can hold shards or reruns of one commit, so its numbers are part of what a run is.
            run = runs[index]
            run.key = ("table", run.key and run.key[0], numbers_hash)
        errors = sorted(self._errors, key=lambda error: error[1] or 0)
        if errors and not runs:
            raise ReadError(*errors[0])
        if len(errors) > _LISTED:
            errors[_LISTED:] = [(f"{len(errors) - _LISTED:,} more rows cannot be read", errors[_LISTED][1])]
        for message, line in errors:
            next(reversed(runs.values())).damaged(message, line)

    def _uncut(self, block: Block) -> Block:
        """Editors save whole files with no final line end, so it takes more than that to doubt the last number."""
        lines, columns = block
        if len(lines) and lines[-1].as_py() == self._source.cut_line:
            *others, last = columns["value"][-_COMPARED:].to_pylist()
            if last and self._source.cut_text.endswith(last) and looks_cut(last, list(filter(None, others))):
                self.damaged(f"the file ends in {last[:40]!r}, which looks cut short", self._source.cut_line)
                return Block(lines[:-1], {name: column[:-1] for name, column in columns.items()})
        return block

    def _ids(self, columns: dict[str, pa.Array], lines: pa.Array, id_of: Callable[[Cells], int]) -> pa.Array:
        """For each row, the id of its combination of cells; or null, and a problem, if `id_of` refuses it."""
        import pyarrow as pa
        import pyarrow.compute as pc

        if not columns:
            return pa.repeat(pa.scalar(id_of(()), pa.int32()), len(lines))
        encoded = pc.binary_join_element_wise(*columns.values(), "\0").dictionary_encode()
        seen, texts = self._seen.setdefault(tuple(columns), {}), encoded.dictionary.to_pylist()
        ids = list(map(seen.get, texts))
        reasons = {}
        for index in [index for index, each in enumerate(ids) if each is None]:
            cells = zip(columns, texts[index].split("\0"), strict=False)
            try:
                ids[index] = seen[texts[index]] = id_of(tuple(pair for pair in cells if pair[1]))
            except ReadError as error:
                reasons[index] = str(error)
        found = pa.array(ids, pa.int32()).take(encoded.indices)
        if reasons:
            indexes, where = (each.filter(found.is_null()).to_pylist() for each in (encoded.indices, lines))
            self._errors += zip(map(reasons.__getitem__, indexes), where, strict=True)
        return found

    def _series_id(self, cells: Cells) -> int:
        if cells not in self._series_ids:
            params = dict(cells)
            benchmark, better = params.pop("benchmark", None), params.pop("better", "")
            if not benchmark:
                raise ReadError("this row names no benchmark")
            if better.lower() not in _DIRECTIONS:
                raise ReadError(f"better must be lower, higher or neither, not {better[:40]!r}")
            metric, unit = column_name(params.pop("metric", "value")), params.pop("unit", None)
            # pandas writes 4 as 4.0 once its column has a gap.
            params = {name: _WHOLE.sub(r"\1", text) for name, text in params.items()}
            what = field(metric, unit, self._kind, better=_DIRECTIONS[better.lower()])
            self._series_ids[cells] = len(self._series)
            self._series.append(_Series(benchmark, params, what, params.pop(FAILED, None)))
        return self._series_ids[cells]

    def _start_runs(self) -> tuple[dict[int, Run], list[int | None]]:
        """The runs, and the key among them for each id that the rows hold; None if its time cannot be read."""
        first_lines = self._first_lines
        found = [(old, dict(cells)) for cells, old in self._run_ids.items() if old in first_lines]
        # Runs with no time keep the order in which they are started: by number if they have one, else the file's.
        if all(cells.get("run", "").isdecimal() for _, cells in found):
            found.sort(key=lambda each: each[1]["run"].zfill(20))
        day_first = is_day_first(cells.get("time", "") for _, cells in found)
        new_ids: list[int | None] = [None] * len(self._run_ids)
        by_identity: dict[tuple[object, ...], int] = {}
        runs: dict[int, Run] = {}
        for old, cells in found:
            try:
                time = parse_time(cells.pop("time"), day_first=day_first) if "time" in cells else None
            except ReadError as error:
                self.damaged(f"{error}, so the rows with this time were left out", first_lines[old])
                continue
            instant = time and (time.timestamp() if time.tzinfo else time.isoformat())
            identity = (instant, *sorted(cells.items()))
            new_ids[old] = new = by_identity.setdefault(identity, len(runs))
            if new not in runs:
                run = runs[new] = self._source.run()
                # With no numbers to tell it by, a run is known by its file.
                run.key, run.started_at = (identity, self._source.sha256), time
                run.name, run.commit, run.branch = (cells.pop(name, None) for name in ("run", "commit", "branch"))
                run.labels.update(cells)
        return runs, new_ids

    def _record_failures(self, rows: pa.Table, runs: dict[int, Run]) -> None:
        for row in rows.to_pylist():
            series = self._series[row["series"]]
            case = runs[row["run"]].case(series.benchmark, **series.params)
            if not series.failure:
                case.add(series.field, row["value"], row["line"])
            elif row["line"] not in self._failed_lines:  # A row comes once for each number that it could have held.
                self._failed_lines.add(row["line"])
                case.failed(series.failure, row["line"])

    def _record(self, table: pa.Table, runs: dict[int, Run], field_ids: pa.Array) -> None:
        import pyarrow as pa
        import pyarrow.compute as pc

        if not len(table):
            return
        introducing = runs[table["run"][0].as_py()]
        for index in set(table["series"].unique().to_pylist()) - self._cases.keys():
            self._cases[index] = introducing.case(self._series[index].benchmark, **self._series[index].params).id
        case_ids = pa.array([self._cases.get(index, 0) for index in range(len(self._series))], pa.int64())
        fields = {each.field.id: each.field for each in self._series}
        order = pc.sort_indices(table["run"])
        for start in range(0, len(order), _ROWS_AT_ONCE):
            of_run, series, values, lines = (
                each.combine_chunks() for each in table.take(order[start : start + _ROWS_AT_ONCE]).columns
            )
            arrays = case_ids.take(series), field_ids.take(series), values, lines, pa.repeat(0, len(lines))
            mixed = _listed(_mixed(*arrays[:2], values.view(pa.int64())))
            columns = list(map(_listed, arrays))
            present, counts = (each.to_pylist() for each in of_run.value_counts().flatten())
            for index, count, end in zip(present, counts, accumulate(counts), strict=True):
                self._hashes[index] += sum(mixed[end - count : end])
                samples = Columns._make(column[end - count : end] for column in columns)
                runs[index].add_samples(samples, [fields[each] for each in set(samples.field_id)])


def _mixed(*columns: pa.Array) -> pa.Array:
    """A hash of each row. Their sum does not depend on the order of the rows."""
    import pyarrow.compute as pc

    mixed = 0
    for column in (*columns, 0):
        mixed = pc.multiply(pc.bit_wise_xor(mixed, column), 0x2545F4914F6CDD1D)
        mixed = pc.bit_wise_xor(mixed, pc.shift_right(mixed, 32))
    return mixed


def _listed(column: pa.Array | pa.ChunkedArray) -> array:  # type: ignore[type-arg]
    """Numbers as a Python array, with no object made for each."""
    listed = array({"double": "d", "int64": "q", "int32": "i"}[str(column.type)])
    for chunk in filter(len, getattr(column, "chunks", [column])):
        listed.frombytes(chunk.buffers()[1].slice(listed.itemsize * chunk.offset, listed.itemsize * len(chunk)))
    return listed
