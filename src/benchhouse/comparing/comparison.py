"""A whole comparison: take the sides, pair them, let the SQL judge, and work out the gate."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from ..errors import BenchError
from ..ingest.summary import LoadProblem
from ..project import Project, StrPath
from ..rendering.numbers import counted
from ..selectors import LATEST
from ..warehouse import access
from ..warehouse.connection import literal
from ..warehouse.patterns import as_list
from . import latest, pairing
from .pairing import NothingToCompare, listed
from .sides import Side, SideRun, Workbench

if TYPE_CHECKING:
    import pyarrow as pa

_HARDWARE = re.compile(r"machine|(go)?(os|arch)|(\w+_)?([cg]pus?|cores)(_count)?")
_IS_STALE = """s.series_id = c.series_id AND verdict NOT IN ('removed', 'failed')
    AND coalesce(s.machine = (c.params ->> 'machine'), true)"""
# A series that `latest` holds from an earlier run counts as removed when it vanishes, and as nothing after that.
_STALE_VERDICT = f"""coalesce(
    (SELECT min(CASE WHEN vanished THEN 'removed' ELSE 'unchanged' END) FROM stale AS s WHERE {_IS_STALE}), verdict)"""


@dataclass(frozen=True)
class Request:
    base: str | None = None
    new: str | None = None
    by: str | None = None
    within: str | None = None
    threshold: float | None = None
    benchmarks: Sequence[str] = ()
    metrics: Sequence[str] = ()
    where: Mapping[str, str] = field(default_factory=dict)
    ignore: Sequence[str] = ()
    allow_removed: bool = False
    loader: str | None = None


@dataclass
class Outcome:
    base: Side
    new: Side
    notes: list[str]
    """What a reader of the numbers should know, such as that the sides' hardware differs."""
    verdicts: dict[str, int]
    """How many rows have each verdict, worst first."""
    matched: int
    """Series that both sides measured."""
    directed: int
    """Those of them in which one direction is known to be better. With none, nothing could regress."""
    failing: int
    """Rows that fail the gate."""

    @property
    def unread(self) -> list[LoadProblem]:
        """Damaged lines and unreadable files on either side."""
        return list(dict.fromkeys(self.base.unread + self.new.unread))

    @property
    def passed(self) -> bool:
        """Whether `--fail-on-regression` lets it through."""
        return bool(self.directed) and not self.failing and not self.unread


@dataclass
class Comparison(Outcome):
    rows: pa.Table
    """One row for each series, worst first."""
    geomeans: pa.Table


def compare(
    base: StrPath | int,
    new: StrPath | int | None = None,
    *,
    by: str | None = None,
    within: StrPath | None = None,
    threshold: float | None = None,
    benchmark: str | Iterable[str] = (),
    metric: str | Iterable[str] = (),
    where: Mapping[str, str] | None = None,
    ignore: str | Iterable[str] = (),
    allow_removed: bool = False,
    loader: str | None = None,
    db: StrPath | None = None,
) -> Comparison:
    """Compare two files, folders or selectors, as `bench compare` does.

    With `by`, a param or label, `base` and `new` are values of it, and `within` is the file, folder or selector
    that holds them. Raises `BenchError`, whose `exit_status` is 3 when no series is on both sides.
    """
    old, young, source = (None if each is None else _as_given(each) for each in (base, new, within))
    benchmarks, metrics, keys = map(as_list, (benchmark, metric, ignore))
    request = Request(old, young, by, source, threshold, benchmarks, metrics, where or {}, keys, allow_removed, loader)
    with compared(Project.find(db), request) as (con, outcome):
        rows, geomeans = (con.table(name).to_arrow_table() for name in ("compared", "geomeans"))
        return Comparison(**vars(outcome), rows=rows, geomeans=geomeans)


def _as_given(side: StrPath | int) -> str:
    return str(side) if isinstance(side, int) else os.fspath(side)


@contextmanager
def compared(project: Project, request: Request) -> Iterator[tuple[DuckDBPyConnection, Outcome]]:
    """A connection that holds `compared` and `geomeans`. With `by`, their first column is `comparison`."""
    if request.threshold is not None and not request.threshold >= 0:
        raise BenchError(f"--threshold is a percentage, and cannot be {request.threshold}.")
    with ExitStack() as cleanup:
        bench = Workbench(project, request.loader, cleanup)
        con = bench.con
        base, new = _split(bench, request, request.by) if request.by else _two_sides(bench, request)
        notes = list(pairing.ignore(con, request.ignore)) if request.ignore else []
        notes += pairing.align_sources(con, project, base, new)
        if _machines(base, new) > 1 and "machine" not in request.ignore:
            notes += pairing.separate_machines(con)
        if bench.stored:
            _add_noise(con, [] if bench.has_read_files else base.runs + new.runs)
        _judge(con, request, latest.is_newest(new))
        if latest.is_newest(new):
            notes += _stale_note(con)
        notes += _loss_note(con)
        counts = con.execute("SELECT verdict, count(*) FROM compared GROUP BY 1 ORDER BY verdict_order_v1(verdict)")
        verdicts = dict(counts.fetchall())
        [(matched, directed, failing)] = con.execute(
            """SELECT count(judged_by), count(judged_by) FILTER (better IS NOT NULL), count(*) FILTER (fails_gate)
               FROM compared"""
        ).fetchall()
        if not matched and "failed" not in verdicts:
            raise NothingToCompare(pairing.why_unmatched(con))
        yield con, Outcome(base, new, [*_about(base, new, request.by), *notes], verdicts, matched, directed, failing)


def _two_sides(bench: Workbench, request: Request) -> tuple[Side, Side]:
    if request.base is None or request.new is None or request.within:
        raise BenchError("Give two sides, BASE and NEW, or compare along a param or label with --by KEY --base VALUE.")
    base, new = bench.add(request.base, request.new)
    new.report_crashed_rounds()
    if LATEST in (base.kind, new.kind):
        if _machines(base, new) > 1 and "machine" not in request.where:
            latest.choose_machines(bench, base, new)
        latest.settle(bench.con, base, new)
    pairing.keep_only(bench.con, base.runs + new.runs, request.benchmarks, request.metrics, request.where)
    return base, new


def _split(bench: Workbench, request: Request, key: str) -> tuple[Side, Side]:
    if request.within in (None, LATEST):
        access.require(bench.project)
        source = bench.add_stored(LATEST, latest.newest_by(key), is_new=True)
    else:
        [source] = bench.add(str(request.within))
    bench.con.execute("DELETE FROM sides WHERE is_superseded")
    pairing.keep_only(bench.con, source.runs, request.benchmarks, request.metrics, request.where)
    return pairing.split(bench.con, source, key, request.base, request.new)


def _add_noise(con: DuckDBPyConnection, runs: list[SideRun]) -> None:
    """Noise takes a pass over all history, so it is left out where every series has enough repeats for a test."""
    if con.execute("FROM sides WHERE NOT is_testable_v1(len(repeats)) LIMIT 1").fetchall():
        con.execute(
            f"""UPDATE sides AS s SET noise_pct = n.noise_pct
                FROM machine_noise_v1({[run.run_id for run in runs]}) AS n
                WHERE NOT s.is_new AND n.series_id = s.series_id AND n.machine IS NOT DISTINCT FROM s.machine"""
        )


def _judge(con: DuckDBPyConnection, request: Request, has_stale: bool) -> None:
    threshold = "NULL" if request.threshold is None else f"CAST('{float(request.threshold)}' AS DOUBLE)"
    geomeans = "FROM compare_geomeans_v1('compared')"
    if request.by:
        values = con.execute("SELECT DISTINCT comparison FROM sides ORDER BY 1").fetchall()
        geomeans = " UNION ALL ".join(
            f"""(WITH one AS (FROM compared WHERE comparison = {value})
                 SELECT {value} AS comparison, * FROM compare_geomeans_v1('one'))"""
            for value in (literal(each) for (each,) in values)
        )
    con.execute(
        f"""CREATE TEMP TABLE compared AS
            SELECT * {"" if request.by else "EXCLUDE (comparison)"} FROM compare_sides_v1('sides', {threshold});
            CREATE TEMP VIEW geomeans AS {geomeans}"""
    )
    if has_stale or request.allow_removed:
        verdict = _STALE_VERDICT if has_stale else "verdict"
        allowed = f"{request.allow_removed} AND {verdict} = 'removed'"
        con.execute(f"UPDATE compared AS c SET fails_gate = fails_gate_v1({verdict}, better) AND NOT ({allowed})")


def _stale_note(con: DuckDBPyConnection) -> Iterator[str]:
    stale = con.execute(f"SELECT DISTINCT benchmark FROM compared AS c SEMI JOIN stale AS s ON {_IS_STALE} ORDER BY 1")
    if names := [name for (name,) in stale.fetchall()]:
        yield f"Newer runs no longer measure {listed(names)}; the rows are from the last runs that did."


def _loss_note(con: DuckDBPyConnection) -> Iterator[str]:
    lossy = con.execute(
        """SELECT DISTINCT benchmark FROM sides WHERE loss IS NOT NULL
           EXCEPT SELECT benchmark FROM compared WHERE verdict = 'failed' ORDER BY 1"""
    )
    if names := [name for (name,) in lossy.fetchall()]:
        yield f"Some requests to {listed(names)} failed; the figures cover the successful ones."


def _machines(base: Side, new: Side) -> int:
    return len({run.labels.get("machine") for run in base.runs + new.runs})


def _about(base: Side, new: Side, by: str | None) -> Iterator[str]:
    keys = sorted({key for run in base.runs + new.runs for key in run.labels if _HARDWARE.fullmatch(key)} - {by})
    said = []
    for key in keys:
        old, young = (sorted({run.labels[key] for run in side.runs if key in run.labels}) for side in (base, new))
        if old and young and old != young and (old, young) not in said:
            said.append((old, young))
            yield f"The hardware differs: {key} is {listed(old)} for the base and {listed(young)} for the new side."
    if not by and LATEST not in (base.kind, new.kind):
        shared = {run.run_id for run in base.runs} & {run.run_id for run in new.runs}
        if shared:
            yield f"Both sides hold the same {counted(len(shared), 'run')}."
    for side in base, new:
        if side.skipped:
            yield f"Passed over in {side.given}: {listed([f'{each.path} ({each.detail})' for each in side.skipped])}."
