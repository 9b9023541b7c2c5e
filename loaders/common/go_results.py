"""Result lines of Go's benchmark format, taken apart a chunk at a time: `Name[-procs] iterations (value unit)...`."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Mapping

from benchhouse.inputs.source import Source
from benchhouse.records import Better, Case, Field, Run, field

from .entries import metric_name

_VALUE = r"(?:[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|NaN|[-+]?Inf)"
MEASUREMENTS = rf"[1-9][0-9]*(?:[ \t]+{_VALUE}[ \t]+[^\s\x0b]*[^\s\x0b0-9.][^\s\x0b]*)+"
METRICS = {"ns/op": "time", "sec/op": "time", "MB/s": "throughput", "B/op": "allocated", "allocs/op": "allocations"}

_RESULT = rf"^Benchmark[^\s\x0b]*[ \t]+{MEASUREMENTS}$"
_EVENT = re.compile(r'^\{"Time":"[^"]*","Action":.*', re.MULTILINE)
_PROCS = re.compile(r"(.+)-([2-9]|[1-9]\d{1,3})")  # One processor prints no suffix.


def split_procs(name: str) -> tuple[str, str | None]:
    """A printed name as the benchmark's own name and the GOMAXPROCS that it ran with."""
    match = _PROCS.fullmatch(name)
    return (match[1], match[2]) if match else (name, None)


def go_field(unit: str, better: Better = "by unit") -> Field:
    """The unit is all that names a metric."""
    return field(METRICS.get(unit) or metric_name(unit), unit, "repeat", better=better)


def printed(source: Source) -> Iterator[tuple[int, str]]:
    """The file's chunks, with each event of `go test -json` replaced by what it printed."""
    for first, text in source.chunks():
        yield first, _EVENT.sub(_output, text) if '{"Time":' in text else text


def _output(event: re.Match[str]) -> str:
    try:
        return str(json.loads(event[0]).get("Output", "")).replace("\n", "").encode(errors="replace").decode()
    except (ValueError, RecursionError):
        return ""


class Chunk:
    """Lines of text. Arrow holds the results among them until `record` is told whose they are."""

    def __init__(self, first: int, text: str) -> None:
        import pyarrow as pa
        import pyarrow.compute as pc

        self._first = first
        self._lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()
        self._trimmed = pc.ascii_trim_whitespace(self._lines)
        self._is_result = pc.match_substring_regex(self._trimmed, _RESULT)
        self._results = pc.indices_nonzero(self._is_result).cast(pa.int64())
        self._recorded = 0
        self._rejoined: dict[int, str] = {}
        self._packages: dict[str | None, int] = {}
        self._package_of_row: list[int] = []
        self.passed = 0
        """How many results come before the line that `others` gave last."""

    def others(self, pattern: str) -> Iterator[tuple[int, str, str | None]]:
        """Each other line that matches, then an empty one; with the first result since the one before, if any."""
        import pyarrow.compute as pc

        rest = pc.indices_nonzero(pc.invert(self._is_result))
        wanted = pc.indices_nonzero(pc.match_substring_regex(self._trimmed.take(rest), pattern))
        at = rest.take(wanted)
        found = zip(at.to_pylist(), wanted.to_pylist(), self._lines.take(at).to_pylist(), strict=True)
        for index, others_before, text in (*found, (len(self._lines), len(rest), "")):
            earlier, self.passed = self.passed, index - others_before
            result = self._trimmed[self._results[earlier].as_py()].as_py() if self.passed > earlier else None
            yield self._first + index, text, result

    def text(self, line: int) -> str:
        index = line - self._first
        return str(self._trimmed[index].as_py()) if 0 <= index < len(self._trimmed) else ""

    def rejoin(self, name: str, measurements: str, line: int) -> None:
        """Take in a result that the program's own output split in two."""
        self._rejoined[line - self._first] = f"{name} {measurements}"

    def end_package(self, pkg: str | None) -> None:
        """The results passed since the last call are this package's."""
        if count := self.passed - self._recorded + len(self._rejoined) - len(self._package_of_row):
            self._package_of_row += [self._packages.setdefault(pkg, len(self._packages))] * count

    def record(self, run: Run, case: Callable[[str | None, str], Case], better: Mapping[str, Better]) -> None:
        """Add the results passed since the last call to a run. `case` takes a package and a printed name."""
        import pyarrow as pa
        import pyarrow.compute as pc

        indexes = self._results[self._recorded : self.passed]
        texts = self._trimmed.take(indexes)
        if self._rejoined:
            indexes = pa.concat_arrays([indexes, pa.array(self._rejoined, indexes.type)])
            texts = pa.concat_arrays([texts, pa.array(self._rejoined.values(), texts.type)])
            order = pc.sort_indices(indexes)
            indexes, texts = indexes.take(order), texts.take(order)
        packages, package_of_row = list(self._packages), pa.array(self._package_of_row, pa.int64())
        self._recorded, self._rejoined, self._packages, self._package_of_row = self.passed, {}, {}, []
        if not len(texts):
            return
        rows = pc.ascii_split_whitespace(texts)
        words, firsts = rows.flatten(), rows.offsets[:-1]
        # Words come in pairs, and the first pair of a line is its name and its count of iterations.
        pairs = pa.arange(0, len(words), 2)
        row_of_pair = pc.list_parent_indices(rows).take(pairs)
        is_measurement = pc.not_equal(pairs, firsts.take(row_of_pair))
        at, row = pairs.filter(is_measurement), row_of_pair.filter(is_measurement)
        names, units = words.take(firsts).dictionary_encode(), words[1:].take(at).dictionary_encode()
        spelled, count = names.dictionary.to_pylist(), len(names.dictionary)
        cases = pc.add(pc.multiply(package_of_row, count), names.indices).dictionary_encode()
        run.add_columns(
            [case(packages[each // count], spelled[each % count]) for each in cases.dictionary.to_pylist()],
            cases.indices.take(row),
            [go_field(unit, better.get(unit, "by unit")) for unit in units.dictionary.to_pylist()],
            units.indices,
            words.take(at),
            pc.add(indexes, self._first).take(row),
        )
