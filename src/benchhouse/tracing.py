"""From a result back to its samples, and from those to the lines that they were read from."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from .errors import BenchError, ReadError, suggest
from .inputs.discover import discover
from .inputs.entry import Entry, is_archive
from .inputs.source import Source
from .project import Project, StrPath
from .rendering.names import settings
from .selectors import LATEST, Selector, run_label, select_on_each_machine, setting
from .storable import as_json, storable
from .warehouse import access
from .warehouse.connection import literal
from .warehouse.patterns import Globs, as_list, like_pattern, matches_any

_SHOWN_CHARACTERS = 200
_HEADER_LINES = 20
_SEPARATOR = re.compile(r"[,;\t|]")
_NOT_A_NAME = re.compile(r"[:=]|^\W*\d[\d.]*\W*$")


class Sample(NamedTuple):
    raw_value: float
    raw_unit: str | None
    value: float
    kind: str
    statistic: str
    used: bool
    """Whether the result's value was taken from it."""
    path: str
    line: int | None
    source: str | None = None
    """The start of that line, with secrets masked, if the file is still as it was loaded."""


@dataclass
class Trace:
    """One result, as in the `results` view. Its value is None if the series has only percentiles or the like."""

    run_id: int
    run: str
    series_id: int
    benchmark: str
    params: str
    metric: str
    unit: str | None
    value: float | None
    n: int | None
    basis: str | None
    total_samples: int
    samples: list[Sample] = field(default_factory=list)


class Failure(NamedTuple):
    path: str
    line: int | None
    severity: str
    message: str


@dataclass
class Explanation:
    results: list[Trace]
    problems: list[Failure]
    unavailable: list[str]
    """Files that are gone or have changed, so that their lines cannot be shown."""


def explain(
    benchmark: str,
    *,
    run: Selector | None = None,
    metric: Globs = None,
    where: Mapping[str, str] | None = None,
    limit: int | None = None,
    db: StrPath | None = None,
) -> Explanation:
    """Trace a benchmark's results in the selected runs, as `bench explain` does, with up to `limit` samples each.

    The name and the metric may hold `*` and `?`.
    """
    project, metrics = Project.find(db), as_list(metric)
    with access.read(project) as con:
        selection = select_on_each_machine(con, project, run)
        _choose_cases(con, benchmark)
        _check_metrics(con, benchmark, metrics)
        is_wanted = f"run_id IN ({selection.runs}) AND {_has_settings(where or {})}"
        con.execute(
            f"""CREATE TEMP TABLE chosen AS
                SELECT t.* FROM samples_v1 AS t SEMI JOIN cases USING (benchmark, params)
                WHERE {matches_any("metric", metrics)} AND {is_wanted} AND (
                    (run_id, series_id) IN ({selection.results})
                    OR series_id NOT IN (SELECT series_id FROM stored_results)
                )"""
        )
        traces, versions = _traces(con, limit)
        problems = con.execute(
            f"""SELECT path, line, severity, message FROM problems_v1 AS t
                SEMI JOIN cases AS c ON c.benchmark = t.benchmark AND c.params IS NOT DISTINCT FROM t.params
                WHERE {is_wanted} ORDER BY path, position"""
        ).fetchall()
        if not traces and not problems:
            raise BenchError(_nothing_found(con, benchmark, where or {}, str(run or LATEST)))
    return Explanation(traces, list(map(Failure._make, problems)), _add_source_lines(project, versions))


def _choose_cases(con: DuckDBPyConnection, benchmark: str) -> None:
    """An exact name wins over a pattern, since names can hold `*` themselves."""
    known = "(SELECT benchmark, params FROM stored_series UNION SELECT benchmark, params FROM stored_problems)"
    is_exact = con.execute(f"FROM {known} WHERE benchmark = ? LIMIT 1", [benchmark]).fetchall()
    test, name = ("= ?", benchmark) if is_exact else ("LIKE ? ESCAPE '!'", like_pattern(benchmark))
    con.execute(f"CREATE TEMP TABLE cases AS FROM {known} WHERE benchmark {test}", [name])
    if not con.execute("FROM cases LIMIT 1").fetchall():
        names = [each for (each,) in con.execute("SELECT DISTINCT benchmark FROM stored_series").fetchall()]
        advice = suggest(benchmark, names) or " A pattern such as '*resnet*' matches part of a name."
        raise BenchError(f"No benchmark is named {benchmark!r}.{advice}")


def _check_metrics(con: DuckDBPyConnection, benchmark: str, patterns: list[str]) -> None:
    metrics = "SELECT DISTINCT metric FROM stored_series SEMI JOIN cases USING (benchmark, params)"
    known = [name for (name,) in con.execute(f"{metrics} ORDER BY 1").fetchall()]
    # A benchmark that only ever failed has none, and its problems are the answer.
    for pattern in patterns if known else ():
        if not con.execute(f"{metrics} WHERE {matches_any('metric', pattern)}").fetchall():
            advice = f"{suggest(pattern, known)} It has: {', '.join(known)}."
            raise BenchError(f"{benchmark} has no metric {pattern!r}.{advice}")


def _has_settings(where: Mapping[str, str]) -> str:
    """SQL for whether the sample or problem `t` has these params or labels."""
    label = "(SELECT {} FROM stored_runs AS r WHERE r.run_id = t.run_id)".format
    tests = [f"{setting(key, label(run_label(key)))} = {literal(str(value))}" for key, value in where.items()]
    return " AND ".join(tests) or "true"


def _nothing_found(con: DuckDBPyConnection, benchmark: str, where: Mapping[str, str], run: str) -> str:
    if not where:
        return f"{benchmark} has no samples in {run}."
    [(example,)] = con.execute("SELECT min(params) FROM cases").fetchall()
    wanted = settings(where, " and ")
    return f"No series of {benchmark} has {wanted} in {run}. One has the params {example}."


class _Version(NamedTuple):
    path: str
    sha256: str
    length: int


_Places = dict[_Version, list[tuple[list[Sample], int]]]


def _traces(con: DuckDBPyConnection, limit: int | None) -> tuple[list[Trace], _Places]:
    """The results, and where in their lists the samples of each version of a file are."""
    results = con.execute(
        """SELECT run_id, run, series_id, benchmark, params, metric, unit, value, n, basis, total
           FROM (SELECT run_id, series_id, benchmark, params, metric, unit, count(*) AS total FROM chosen GROUP BY ALL)
           JOIN stored_runs USING (run_id) LEFT JOIN stored_results USING (run_id, series_id)
           ORDER BY benchmark, params, metric, unit, sequence"""
    ).fetchall()
    traces = {(row[0], row[2]): Trace(*row) for row in results}
    samples = con.execute(
        """SELECT run_id, series_id, f.sha256, f.length, raw_value, raw_unit, c.value, kind, statistic,
               coalesce(basis = sample_basis_v1(kind, statistic), false) AS used, c.path, line
           FROM chosen AS c
           JOIN stored_readings USING (reading_id) JOIN stored_files AS f USING (file_id)
           LEFT JOIN stored_results USING (run_id, series_id)
           QUALIFY $limit IS NULL
               OR row_number() OVER (PARTITION BY run_id, series_id ORDER BY NOT used, c.path, position) <= $limit
           ORDER BY c.path, reading_id, position""",
        {"limit": limit},
    )
    places: _Places = defaultdict(list)
    for run_id, series_id, sha256, length, *cells in samples.fetchall():
        held, sample = traces[run_id, series_id].samples, Sample(*cells)
        places[_Version(sample.path, sha256, length)].append((held, len(held)))
        held.append(sample)
    return list(traces.values()), places


def _add_source_lines(project: Project, places: _Places) -> list[str]:
    """Returns the paths whose lines cannot be shown."""
    versions = defaultdict(list)
    for version in places:
        versions[version.path].append(version)
    unread = set(places)
    for entry in _entries(project, versions):
        for version in versions.get(entry.path, ()):
            with suppress(OSError, ReadError):
                lines = _read_lines(entry, version, {held[index].line for held, index in places[version]})
                for held, index in places[version]:
                    held[index] = held[index]._replace(source=lines.get(held[index].line))
                unread.remove(version)
    return sorted({version.path for version in unread})


def _entries(project: Project, paths: Iterable[str]) -> Iterator[Entry]:
    """Those of these files that still exist. A member of an archive is reached through the archive."""
    locations = map(project.location, paths)
    for file in {each for location in locations for each in (location, *location.parents) if os.path.isfile(each)}:
        with suppress(OSError, ReadError, BenchError), ExitStack() as cleanup:
            for entry in discover([file], project, cleanup):
                if is_archive(entry.path):
                    from .inputs.archives import members

                    yield from cleanup.enter_context(members(entry))
                else:
                    yield entry


def _read_lines(entry: Entry, version: _Version, wanted: set[int | None]) -> dict[int | None, str]:
    source = Source(entry)
    source.prefix_length = version.length
    if version.sha256 not in (source.digest.sha256, source.digest.prefix_sha256):
        raise ReadError("it no longer starts with the bytes that were loaded, so its lines would mislead")
    lines = iter(source.lines() if source.is_text else ())
    top = list(islice(lines, _HEADER_LINES))
    if any(_heads_a_secret(text) for _, text in top):
        return dict.fromkeys(wanted, "*** (the table has a column of secrets)")
    return {
        number: storable(text.strip())[:_SHOWN_CHARACTERS] for number, text in chain(top, lines) if number in wanted
    }


def _heads_a_secret(line: str) -> bool:
    """Whether this is a header with a column that loading leaves out. Nothing in a row marks that cell as secret."""
    cells = [cell.strip('" ') for cell in _SEPARATOR.split(line.strip())]
    is_header = len(cells) > 1 and not any(map(_NOT_A_NAME.search, cells))
    return is_header and any(as_json({cell: "x"}) == "{}" for cell in cells)
