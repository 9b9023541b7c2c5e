"""What to do about a file that the warehouse may have seen before."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..inputs.entry import Entry, is_archive
from ..inputs.source import Source
from .given import Given

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class Known(NamedTuple):
    """A stored version of a path."""

    file_id: int
    size: int
    mtime_ns: int
    ctime_ns: int
    registry: int
    outcome: str
    sha256: str | None
    length: int | None
    lines: int | None
    after_line: int
    given: str
    is_dated: bool
    """Whether its content or its path says which execution it is, so that options cannot make it another."""


class Task(NamedTuple):
    entry: Entry
    known: Sequence[Known]
    """Newest first."""
    inside: Mapping[str, Sequence[Known]] | None = None
    """For an archive, what is known of its members."""


class Plan(NamedTuple):
    given: Given
    after_line: int = 0
    replaces: Known | None = None


def known_files(con: DuckDBPyConnection) -> dict[str, list[Known]]:
    rows = con.execute(
        f"""SELECT path, {", ".join(Known._fields[:-1])},
                   file_id NOT IN (SELECT file_id FROM stored_readings WHERE evidence > 2 AND samples > 0)
            FROM stored_files ORDER BY loaded_at DESC, length DESC"""
    ).fetchall()
    known = defaultdict(list)
    for row in rows:
        known[row[0]].append(Known._make(row[1:]))
    return known


def triage(
    entries: Iterable[Entry], known: dict[str, list[Known]], registry: int, force: bool, loader: str | None = None
) -> tuple[list[Task], list[tuple[Entry, Known]]]:
    """Split files into those to look at, and those that are untouched since these loaders last saw them."""
    again = ("failed", "skipped", "archive") if loader else ("failed",)
    tasks, untouched = [], []
    paths: list[str] = []
    for entry in entries:
        versions = known.get(entry.path, ())
        stat = entry.size, entry.mtime_ns, entry.ctime_ns, registry
        same = next((each for each in versions if each[1:5] == stat and each.outcome not in again), None)
        if same and not force:
            untouched.append((entry, same))
        elif is_archive(entry.path):
            paths = paths or sorted(known)
            start, end = (bisect_left(paths, entry.path + after) for after in "/0")  # "0" is the character after "/".
            tasks.append(Task(entry, versions, {path: known[path] for path in paths[start:end]}))
        else:
            tasks.append(Task(entry, versions))
    return tasks, untouched


def plan(task: Task, source: Source, given: Given, registry: int, force: bool) -> Plan | Known:
    """How to read a file; or, if there is nothing new in it, the stored version that it equals."""
    loaded = [each for each in task.known if each.outcome == "loaded"]
    if not loaded:
        return Plan(given)
    latest = loaded[0]
    source.prefix_length = latest.length or 0
    same_bytes = [each for each in loaded if each.sha256 == source.sha256]
    if same_bytes:
        same_occasion = [each for each in same_bytes if _is_same_occasion(given, Given.from_json(each.given))]
        earlier = (same_occasion or same_bytes)[0]
        rewritten = all(each.mtime_ns != task.entry.mtime_ns for each in same_bytes)
        is_another = not same_occasion and (given.occasion or _is_elsewhere(given, Given.from_json(earlier.given)))
        if rewritten and is_another and not earlier.is_dated and not force:
            return Plan(given)
        if force:
            return Plan(given.over(Given.from_json(earlier.given)), earlier.after_line, earlier)
        if earlier.registry != registry:
            return Plan(Given.from_json(earlier.given), earlier.after_line, earlier)
        return earlier
    if source.digest.prefix_sha256 != latest.sha256:
        return Plan(given)
    earlier_given = Given.from_json(latest.given)
    if force or (earlier_given.occasion == given.occasion and not given.contradicts(earlier_given)):
        return Plan(given.over(earlier_given), latest.after_line, latest)
    # The file grew under other options: the new lines are a run of their own.
    return Plan(given, latest.lines or 0)


def _is_same_occasion(given: Given, earlier: Given) -> bool:
    return given.occasion == earlier.occasion and not _is_elsewhere(given, earlier)


def _is_elsewhere(given: Given, earlier: Given) -> bool:
    return len({given.machine, earlier.machine} - {None}) > 1
