"""Which histories a command is about, and the times that users give it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from duckdb import DuckDBPyConnection

from ..errors import BenchError, suggest
from ..inputs.times import given_in_utc, now
from ..project import Project
from ..warehouse.connection import literal
from ..warehouse.patterns import as_list, matches_any

_HASH = re.compile(r"[0-9a-f]{7,64}")
_SPAN = re.compile(r"(\d{1,4}) ?(h|hours?|d|days?|w|weeks?)")
_SPAN_UNITS = {"h": "hours", "d": "days", "w": "weeks"}


@dataclass(frozen=True)
class Scope:
    """Patterns with `*` and `?` for the benchmark and the metric, and exact names for the branch and the machine."""

    benchmark: str | None = None
    metric: str | Sequence[str] | None = None
    branch: str | None = None
    machine: str | None = None

    def condition(self, con: DuckDBPyConnection) -> str:
        """SQL over `series_id`, `branch` and `machine`. A filter that matches nothing is an error, not a clean bill."""
        conditions = ["TRUE"]
        if self.benchmark or self.metric:
            # DuckDB takes a list of ids below the detector's windows, and would not take a subquery there.
            ids = {each for metric in as_list(self.metric) or [""] for each in self._series(con, metric)}
            conditions.append(f"series_id IN ({', '.join(map(str, sorted(ids)))})")
        for column, name in (("branch", self.branch), ("machine", self.machine)):
            if name:
                known = _distinct(con, column, "stored_runs")
                if name not in known:
                    raise BenchError(f"No run has the {column} {name!r}.{suggest(name, known)}")
                conditions.append(f"{column} = {literal(name)}")
        return " AND ".join(conditions)

    def _series(self, con: DuckDBPyConnection, metric: str) -> list[int]:
        matches = f"{matches_any('benchmark', self.benchmark)} AND {matches_any('metric', metric)}"
        if rows := con.execute(f"SELECT series_id FROM stored_series WHERE {matches}").fetchall():
            return [series_id for (series_id,) in rows]
        asked = {column: text for column, text in (("benchmark", self.benchmark), ("metric", metric)) if text}
        wanted = " and ".join(f"the {column} {text!r}" for column, text in asked.items())
        hints = "".join(
            suggest(text, known) for column, text in asked.items() if text not in (known := _distinct(con, column))
        )
        if _HASH.fullmatch(self.benchmark or ""):
            hints += f" For a commit, use --at {self.benchmark} with ack, or --since with changes."
        raise BenchError(f"No series has {wanted}.{hints} A pattern may hold * and ?.")


def moment(when: datetime | str, project: Project, *, ahead: bool = False) -> datetime:
    """A date, or a span such as `30d` before now (or after it), in UTC. Raises `ReadError` for anything else."""
    if isinstance(when, str) and (span := _SPAN.fullmatch(when)):
        length = timedelta(**{_SPAN_UNITS[span[2][0]]: int(span[1])})
        return now() + length if ahead else now() - length
    try:
        return given_in_utc(when, project.zone)
    except OverflowError:
        raise BenchError(f"{when} is outside the years that a date can have.") from None


def _distinct(con: DuckDBPyConnection, column: str, table: str = "stored_series") -> list[str]:
    return [name for (name,) in con.execute(f"SELECT DISTINCT {column} FROM {table}").fetchall() if name]
