"""Runs loaders over files. It needs no warehouse, so it can run in any process."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from datetime import tzinfo
from typing import NamedTuple

from ..errors import ReadError
from ..ids import content_id
from ..inputs.entry import Entry
from ..inputs.source import Source
from ..loader import Loader, Registry
from ..records import Problem, Run, problem
from .batch import Batch, FileRow, ProblemRow, ReadingRow, Tables
from .given import Given
from .plan import Known, Plan, Task, plan
from .reading import Context, Reading


class Reader(NamedTuple):
    registry: Registry
    given: Given
    zone: tzinfo
    force: bool = False

    def read(self, tasks: Iterable[Task], sink: Callable[[Tables], None]) -> None:
        """Read files into batches. A file that cannot be read becomes a problem; only `sink` can raise."""
        batch = Batch(_guarded(sink))
        try:
            for task in tasks:
                self._read_file(task, batch)
            batch.flush()
        except _SinkFailed as failure:
            raise failure.error from None

    def _read_file(self, task: Task, batch: Batch) -> None:
        entry = task.entry
        row = FileRow(
            content_id(entry.path), entry.path, entry.size, entry.mtime_ns, entry.ctime_ns,
            None, None, None, 0, None, self.registry.fingerprint, "skipped", self.given.json, None,
        )  # fmt: skip
        try:
            if task.inside is not None:
                self._read_archive(entry, task.inside, row, batch)
                return
            with closing(Source(entry)) as source:
                decided = plan(task, source, self.given, self.registry.fingerprint, self.force)
                if isinstance(decided, Known):
                    batch.files.append(row._replace(file_id=decided.file_id, outcome="unchanged"))
                    return
                row, problems = self._read_source(source, decided, row, batch)
        except Exception as error:
            row, problems = row._replace(outcome="failed"), [(None, _unreadable(error))]
        batch.files.append(row)
        batch.problems += (
            ProblemRow(row.file_id, reading_id, position, *each) for position, (reading_id, each) in enumerate(problems)
        )

    def _read_archive(self, entry: Entry, known: Mapping[str, Sequence[Known]], row: FileRow, batch: Batch) -> None:
        from ..inputs.archives import members

        with members(entry) as found:
            for member in found:
                self._read_file(Task(member, known.get(member.path, ())), batch)
        # Its own row is what keeps an untouched archive from being opened again.
        batch.files.append(row._replace(outcome="archive"))

    def _read_source(
        self, source: Source, decided: Plan, row: FileRow, batch: Batch
    ) -> tuple[FileRow, list[tuple[int | None, Problem]]]:
        given = decided.given
        source.labels = given.labels
        loaders = [self.registry.named(given.loader)] if given.loader else self.registry.matching(source)
        file_id = content_id(row.path, source.sha256, given.occasion, given.machine) if loaders else row.file_id
        readings: list[ReadingRow] = []
        problems: list[tuple[int | None, Problem]] = []
        for loader in loaders:
            try:
                found = list(_run_loader(Context(source, loader, decided, file_id, self.zone, batch)))
            except Exception as error:
                problems.append((None, _unreadable(error, loader)))
                continue
            readings += (reading for reading, _ in found)
            problems += ((reading.reading_id, each) for reading, run in found for each in run.problems)
        if not readings:
            if problems:
                return row._replace(outcome="failed"), problems
            return row, [(None, problem(None, "info", "skipped", _why_skipped(source, loaders)))]
        batch.readings += readings
        loaded = row._replace(
            file_id=file_id,
            sha256=source.sha256,
            length=source.digest.length,
            lines=source.line_count,
            after_line=decided.after_line,
            loader=",".join(sorted({reading.loader for reading in readings})),
            outcome="loaded",
            given=given.json,
            replaces=decided.replaces.file_id if decided.replaces else None,
        )
        return loaded, problems


def _run_loader(context: Context) -> Iterator[tuple[ReadingRow, Run]]:
    readings: list[Reading] = []

    def start_run() -> Run:
        readings.append(Reading(context, len(readings) + 1))
        return readings[-1].run

    context.source.run = start_run
    context.loader.read(context.source)
    kept = [reading for reading in readings if reading.finish()]
    commits = len({reading.run.commit for reading in readings} - {None})
    among = len(readings) if context.plan.after_line else len(kept)
    return ((reading.row(among, commits), reading.run) for reading in kept)


def _why_skipped(source: Source, loaders: list[Loader]) -> str:
    if loaders:
        return f"no results found by {' or '.join(loader.name for loader in loaders)}"
    if source.passed_over:
        return source.passed_over
    if not source.is_text:
        return "not a text file"
    return "not in a known format" if source.head.strip() else "empty"


def _unreadable(error: Exception, loader: Loader | None = None) -> Problem:
    if isinstance(error, ReadError):
        return problem(error.line, "error", "unreadable", str(error))
    if isinstance(error, OSError):
        return problem(None, "error", "unreadable", error.strerror or str(error))
    what = f"not laid out as the {loader.name} loader expects" if loader else "cannot be read"
    return problem(None, "error", "unreadable", f"{what} ({type(error).__name__}: {error})")


class _SinkFailed(BaseException):
    """Carries a failure to store a batch past the handlers that blame the file being read."""

    def __init__(self, error: Exception) -> None:
        self.error = error


def _guarded(sink: Callable[[Tables], None]) -> Callable[[Tables], None]:
    def call(tables: Tables) -> None:
        try:
            sink(tables)
        except Exception as error:
            raise _SinkFailed(error) from error

    return call
