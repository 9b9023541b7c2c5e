"""`bench changes` for people: a table for each commit range, then drift, then the series that went quiet."""

import json
from collections.abc import Iterator, Sized
from itertools import groupby
from typing import NamedTuple

from ..rendering import numbers
from ..rendering.escape import for_markdown, for_terminal
from ..rendering.names import settings
from ..rendering.numbers import short_commit
from ..rendering.tables import Record, lay_out
from .changes import Review

_LISTED = 20
_NUMBERS = ("before", "after", "change", "points", "missed")


class _Section(NamedTuple):
    heading: str
    rows: list[dict[str, str]]
    notes: list[str]


def describe(review: Review, *, markdown: bool) -> str:
    escape, mark = (for_markdown, "### ") if markdown else (for_terminal, "")
    blocks = []
    for heading, rows, notes in _sections(review):
        headers = [header for header in rows[0] if any(row[header] for row in rows)]
        cells = [[row[header] for header in headers] for row in rows]
        table = lay_out(headers, cells, [header in _NUMBERS for header in headers], markdown=markdown)
        blocks += [mark + escape(heading), table, "\n".join(f"- {escape(note)}" for note in notes)]
    return "".join(f"{block}\n\n" for block in blocks if block)


def _sections(review: Review) -> Iterator[_Section]:
    subjects = review.subjects()
    for _, group in groupby(review.changes(), key=lambda change: change["range_rank"]):
        changes = list(group)
        rows = [
            _moved(each) | {"note": _note(each, provisional=each["is_provisional"], reverted=each["is_reverted"])}
            for each in changes
        ]
        yield _Section(_range(changes[0], subjects), rows, list(_causes(changes, subjects)))
    if drifts := review.drifts():
        rows = [
            _moved(each)
            | {"branch": each["branch"] or "", "points": f"{each['points']:,}"}
            | {"from": f"{each['started_at']:%Y-%m-%d}", "to": f"{each['ended_at']:%Y-%m-%d}"}
            | {"note": _note(each, ended=not each["is_ongoing"])}
            for each in drifts[:_LISTED]
        ]
        yield _Section("Drift: slow moves with no step", rows, _rest(drifts, "bench sql 'FROM drift'"))
    if stale := review.stale():
        rows = [
            _series(each)
            | {"branch": each["branch"] or "", "last seen": f"{each['last_seen_at']:%Y-%m-%d}"}
            | {"missed": f"{each['missed']:,}"}
            for each in stale[:_LISTED]
        ]
        yield _Section("Stale: no longer reporting", rows, _rest(stale, "bench sql 'FROM stale_series'"))


def _series(row: Record) -> dict[str, str]:
    params = settings(json.loads(row["params"]))
    return {"benchmark": row["benchmark"], "params": params, "metric": row["metric"], "machine": row["machine"] or ""}


def _moved(row: Record) -> dict[str, str]:
    levels = {side: numbers.scaled(row[side], row["unit"]) for side in ("before", "after")}
    change = numbers.change(row["change_pct"]) or "from 0"
    return {"verdict": row["verdict"], **_series(row), **levels, "change": change}


def _note(change: Record, **flags: bool) -> str:
    decision = [] if change["status"] == "open" else [f"{change['status']}: {change['reason']}"]
    return ", ".join([flag for flag, is_set in flags.items() if is_set] + decision)


def _range(change: Record, subjects: dict[str, str]) -> str:
    old, new = _ends(change)
    where = f"{old}..{new}" if old and new else new or f"Run {change['run_id']}"
    branch = f" on {change['branch']}" if change["branch"] else ""
    heading = f"{where}{branch}, measured {change['started_at']:%Y-%m-%d %H:%M}"
    subject = subjects.get(change["commit_sha"])
    return f"{heading}: {subject}" if subject else heading


def _ends(change: Record) -> tuple[str, str]:
    return short_commit(change["previous_commit_sha"]), short_commit(change["commit_sha"])


def _causes(changes: list[Record], subjects: dict[str, str]) -> Iterator[str]:
    for labels in sorted({change["labels_changed"] for change in changes} - {None}):
        yield f"Also changed here: {labels}"
    untested = (changes[0]["untested_commits"] or "").split()
    for sha in untested[:_LISTED]:
        yield f"Untested: {short_commit(sha)} {subjects[sha]}"
    yield from _rest(untested, "--format csv")
    if untested:
        old, new = _ends(changes[0])
        yield f"git bisect start {new} {old}"


def _rest(items: Sized, way: str) -> list[str]:
    return [f"And {len(items) - _LISTED:,} more: {way} lists them all"] if len(items) > _LISTED else []
