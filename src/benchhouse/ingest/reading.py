"""One run of one file on its way into a batch: its samples, and what identifies its execution."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta, tzinfo
from hashlib import sha256
from itertools import compress, islice
from typing import NamedTuple

from ..ids import content_id
from ..inputs.source import Source
from ..inputs.times import in_utc, parse_time, time_in_path
from ..loader import Loader
from ..records import Columns, Field, Run
from ..storable import as_json, storable
from .batch import Batch, ReadingRow
from .given import machine_of
from .plan import Plan

_EPOCH = datetime(1970, 1, 1)


class Context(NamedTuple):
    """What the readings of one file by one loader share."""

    source: Source
    loader: Loader
    plan: Plan
    file_id: int
    zone: tzinfo
    batch: Batch


class Reading:
    def __init__(self, context: Context, ordinal: int) -> None:
        self.context, self.ordinal = context, ordinal
        self.id = content_id(context.file_id, context.loader.name, ordinal)
        self.run = Run(self._emit)
        self._content_id: int | None = None
        self._samples = 0
        self._cases_sent = 0
        self._straddles = False

    def _emit(self, run: Run, samples: Columns, fields: Iterable[Field]) -> None:
        source, loader, plan, _, _, batch = self.context
        batch.add_cases(islice(reversed(run.cases.values()), len(run.cases) - self._cases_sent))
        self._cases_sent = len(run.cases)
        if plan.after_line and min(samples.line) <= plan.after_line:
            self._straddles = True
            keep = [line > plan.after_line for line in samples.line]
            samples = Columns.of(compress(column, keep) for column in samples)
        if not samples.line:
            return
        if self._content_id is None:
            # The first samples go into the id because a file's path can change what its bytes mean.
            first = sha256(b"".join(samples)).hexdigest()
            self._content_id = content_id(source.sha256, loader.name, loader.version, self.ordinal, first)
        batch.add_samples(self.id, self._content_id, self._samples, samples, fields)
        self._samples += len(samples.line)

    def finish(self) -> bool:
        """Send the last samples, and say whether anything is worth keeping."""
        run, after_line = self.run, self.context.plan.after_line
        run.flush()
        run.close()
        if after_line:
            run.problems = [each for each in run.problems if (each.line or (after_line + self._samples)) > after_line]
        return bool(self._samples or run.problems or (run.joins and run.labels))

    def row(self, among: int, own_commits: int) -> ReadingRow:
        """`among` is how many runs the loader found in the file, and `own_commits` how many commits they name."""
        source, loader, plan, file_id, zone, _ = self.context
        run, given = self.run, plan.given
        started_at, time_source = self._start(run.zone or zone)
        if time_source in ("file", "path"):
            evidence = 1 if run.started_at else 2  # A CI stamp is weaker than the tool's own time in another file.
            occasion = content_id(str(started_at and started_at.date() if run.is_dated_on_saving else started_at))
        elif given.occasion and not run.commit:
            evidence, occasion = 3, content_id(given.occasion)
        else:
            evidence, occasion = 4, 0
        key = run.key or (source.sha256, loader.name, self.ordinal)
        labels = _with_machine(run.labels, run.labels)
        given_labels = _with_machine(given.labels, run.labels | given.labels)
        return ReadingRow(
            reading_id=self.id,
            file_id=file_id,
            loader=loader.name,
            ordinal=self.ordinal,
            content_id=self._content_id,
            samples=self._samples,
            precision=run.precision,
            execution_key=content_id(key, plan.after_line if self._straddles else 0),
            occasion=occasion,
            evidence=evidence,
            handle=_text(run.handle),
            joins=_text(run.joins),
            name=_text(run.name) or (f"{source.entry.path}#{self.ordinal}" if among > 1 else None),
            started_at=started_at,
            time_source=time_source,
            modified_at=_EPOCH + timedelta(microseconds=source.entry.mtime_ns // 1000),
            commit_sha=_text(run.commit),
            branch=_text(run.branch),
            labels=labels,
            given_run=given.run or None,
            given_run_id=content_id("run", given.run) if given.run else None,
            # One commit for a whole history would erase it.
            given_commit=None if run.commit and own_commits > 1 else given.commit or None,
            given_branch=given.branch or None,
            given_labels=given_labels,
        )

    def _start(self, zone: tzinfo) -> tuple[datetime | None, str | None]:
        source, given = self.context.source, self.context.plan.given
        if own := self.run.started_at or (source.ci_time and parse_time(source.ci_time)):
            return in_utc(own, zone), "file"
        if in_path := time_in_path(source.path):
            return in_utc(in_path, zone), "path"
        return (datetime.fromisoformat(given.time), "option") if given.time else (None, None)


def _with_machine(labels: Mapping[str, object], known: Mapping[str, object]) -> str:
    """Labels as JSON. If they name a processor, they get the `machine` of all that is known."""
    names_hardware = labels.get("gpu") or labels.get("cpu")
    return as_json({"machine": machine_of(known), **labels} if names_hardware else labels) if labels else "{}"


def _text(value: object) -> str | None:
    return storable(str(value)) if value else None
