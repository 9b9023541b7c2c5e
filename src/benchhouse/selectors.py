"""The one way to name stored runs: by name, baseline, label, path, commit, id or recency."""

import os
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from .errors import BenchError, suggest
from .inputs.discover import resolved
from .project import Project
from .warehouse.connection import json_value, literal

Selector = str | int
"""A run's id can be given as the number that a query returns."""

LATEST = "latest"
_LATEST = re.compile(rf"{LATEST}(?:~(\d{{1,9}}))?")
_COMMIT_PREFIX_LENGTH = 4
_RANGE = re.compile(r"([^/]*[^./])\.\.([^./][^/]*)")  # Without slashes, which keeps out `a/../b`.
_HASH = re.compile(r"(?!\d+\Z)[0-9a-fA-F]{7,64}")  # Digits alone may be a build's number.

# A failed case counts as a result here, or its last success would pass for the newest state.
_FAILED_RUNS = """
    SELECT run_id FROM (
        SELECT r.run_id, r.sequence, coalesce(p.benchmark, r.loader) AS benchmark, p.params, {machine} AS machine
        FROM problems_v1 AS p JOIN stored_runs AS r USING (run_id) WHERE p.severity = 'error'
    ) AS failed
    WHERE NOT EXISTS (
        FROM stored_results JOIN stored_series AS s USING (series_id) JOIN stored_runs AS later USING (run_id)
        WHERE s.benchmark = failed.benchmark AND s.params = failed.params AND later.sequence > failed.sequence
            AND (failed.machine IS NULL OR machine = failed.machine)
    ) AND (params IS NOT NULL OR sequence = (
        SELECT max(sequence) FROM stored_runs
        WHERE loader = failed.benchmark AND (failed.machine IS NULL OR machine = failed.machine)
    ))
    QUALIFY rank() OVER (PARTITION BY benchmark, params, machine ORDER BY sequence DESC) = 1"""

# As in run_baselines_v1, the way back keeps to a machine and a branch, and from a branch's start goes on in the trunk.
_EARLIER_RESULTS = """
    WITH measured AS (FROM stored_results JOIN stored_runs USING (run_id)),
    heads AS (
        SELECT series_id, machine, branch, min(sequence) AS since FROM measured GROUP BY series_id, machine, branch
        QUALIFY max(sequence) = max(max(sequence)) OVER (PARTITION BY series_id, {machine})
    )
    SELECT unnest(max_by(run_id, sequence, {nth})[{nth}:]) AS run_id, m.series_id
    FROM measured AS m JOIN heads AS h ON h.series_id = m.series_id AND h.machine IS NOT DISTINCT FROM m.machine
    WHERE m.branch IS NOT DISTINCT FROM h.branch OR is_trunk_v1(m.branch) AND sequence < since
    GROUP BY m.series_id, m.machine"""

_LAST_VERSIONS = """
    SELECT r.run_id, r.path FROM stored_run_readings AS r JOIN stored_files AS f USING (file_id)
    QUALIFY f.loaded_at = max(f.loaded_at) OVER (PARTITION BY r.path)"""


class Selection(NamedTuple):
    """What a selector matched, as SQL to use in a subquery."""

    kind: str
    """`latest`, `run`, `baseline`, `label`, `path`, `commit` or `id`."""
    runs: str
    """Selects `run_id`."""
    results: str
    """Selects `run_id, series_id`. For `latest` this can be only some of a run's results."""


def select(
    con: DuckDBPyConnection, project: Project, given: Selector, *, overwritten: bool = True, each_machine: bool = False
) -> Selection:
    """Resolve a selector. Apart from `latest` on an empty warehouse, one that matches nothing is an error.

    Without `overwritten`, a path means only what it held when it was last loaded. With `each_machine`, `latest`
    has a result of a series for each machine.
    """
    selector = str(given)
    if latest := _LATEST.fullmatch(selector):
        return _latest(con, int(latest[1] or 0), each_machine)
    for kind, runs in _meanings(project, selector, overwritten):
        if con.execute(f"{runs} LIMIT 1").fetchall():
            if kind == "commit":
                _check_one_commit(con, selector, runs)
            return Selection(kind, runs, f"SELECT run_id, series_id FROM stored_results WHERE run_id IN ({runs})")
    raise BenchError(f"No run matches {selector!r}.{_advice(con, selector)}")


def range_ends(text: str) -> tuple[str, str] | None:
    """The two selectors of `OLD..NEW`, as `bench changes` prints a range."""
    match = _RANGE.fullmatch(text)
    return (match[1], match[2]) if match and not os.path.exists(text) else None


def _advice(con: DuckDBPyConnection, selector: str) -> str:
    def column(query: str) -> list[str]:
        return [text for (text,) in con.execute(query).fetchall() if text]

    if selector in column("SELECT DISTINCT branch FROM stored_runs"):
        return (
            f" It is a branch: branch={selector} selects all its runs, "
            f"and `bench baseline set {selector} COMMIT` gives the name to one commit's."
        )
    if os.path.exists(selector):
        return f" That path has no run in the warehouse: load it with `bench load {shlex.quote(selector)}`."
    if selector and len(selector) < _COMMIT_PREFIX_LENGTH:
        commits = column("SELECT DISTINCT lower(commit_sha) FROM stored_runs")
        if any(commit.startswith(selector.lower()) for commit in commits):
            return f" Give at least {_COMMIT_PREFIX_LENGTH} characters of a commit."
    key, is_label, _ = selector.partition("=")
    if is_label and (values := column(f"SELECT DISTINCT {_label(key)} FROM stored_runs ORDER BY 1 LIMIT 10")):
        return f" The values of {key} include: {', '.join(values)}."
    names = column("SELECT run FROM stored_runs WHERE is_named UNION SELECT baseline FROM baselines_v1")
    return (
        f"{suggest(selector, names)} "
        "A selector is a run name, a baseline, label=value, a loaded path, a commit prefix, latest or latest~N."
    )


def select_on_each_machine(con: DuckDBPyConnection, project: Project, selector: Selector | None) -> Selection:
    """As `select`, for showing results: `latest`, the default, counts back on each machine, so that none is hidden."""
    return select(con, project, selector or LATEST, each_machine=True)


def setting(key: str, label: str) -> str:
    """SQL for what a key means in `--where` and `--by`: a param, else the `/key=value` in a name, else `label`."""
    in_name = f"nullif(regexp_extract(benchmark, {name_part(key)}, 1), '')"
    return f"coalesce({json_value('params', key)}, {in_name}, {label})"


def name_part(key: str) -> str:
    return f"'/' || regexp_escape({literal(key)}) || '=([^/]*)'"


def run_label(key: str) -> str:
    """SQL for a label of a row of `stored_runs`. The branch and the commit count as labels."""
    return {"branch": "branch", "commit": "commit_sha"}.get(key) or json_value("labels", key)


def _latest(con: DuckDBPyConnection, back: int, each_machine: bool) -> Selection:
    machine = "machine" if each_machine else "CAST(NULL AS VARCHAR)"
    newest = f"""SELECT arg_max(run_id, sequence) AS run_id, series_id
                 FROM stored_results JOIN stored_runs USING (run_id) GROUP BY series_id, {machine}"""
    results = _EARLIER_RESULTS.format(machine=machine, nth=back + 1) if back else newest
    runs = f"SELECT DISTINCT run_id FROM ({results})"
    if not back:
        return Selection(LATEST, f"{runs} UNION ({_FAILED_RUNS.format(machine=machine)})", results)
    if back >= 999_999 or not con.execute(f"{runs} LIMIT 1").fetchall():
        raise BenchError(
            f"{LATEST}~{back} matches nothing: no series has {back + 1} results on one machine and branch."
        )
    return Selection(LATEST, runs, results)


def _meanings(project: Project, selector: str, overwritten: bool) -> Iterator[tuple[str, str]]:
    """Each thing that a selector could be, in order of precedence."""
    text, runs = literal(selector), "SELECT run_id FROM stored_runs WHERE"
    yield "run", f"{runs} run = {text} AND run <> path"
    yield "baseline", f"SELECT DISTINCT run_id FROM baselines_v1 WHERE baseline = {text}"
    key, is_label, value = selector.partition("=")
    if is_label:
        yield "label", f"{runs} {_label(key)} = {literal(value)}"
    readings = "stored_run_readings" if overwritten else f"({_LAST_VERSIONS})"
    for path in (project.stored_path(resolved(selector)), selector.rstrip("/")) if selector else ():
        inside = "path NOT LIKE '/%'" if path == "." else f"starts_with(path, {literal(path + '/')})"
        yield "path", f"SELECT DISTINCT run_id FROM {readings} WHERE path = {literal(path)} OR {inside}"
    selector = selector.removeprefix("commit=")
    text = literal(selector)
    if _HASH.fullmatch(selector):
        # One tool prints seven characters of a commit, and CI gives all forty.
        stored, given = "lower(commit_sha)", literal(selector.lower())
        is_shorter = f"len({stored}) >= 7 AND starts_with({given}, {stored})"
        yield "commit", f"{runs} (starts_with({stored}, {given}) OR {is_shorter})"
    yield "commit", f"{runs} commit_sha = {text}"
    if len(selector) >= _COMMIT_PREFIX_LENGTH:
        yield "commit", f"{runs} starts_with(lower(commit_sha), lower({text}))"
    yield "id", f"{runs} CAST(run_id AS VARCHAR) = {text}"


def _label(key: str) -> str:
    return key if key == "branch" else json_value("labels", key)


def _check_one_commit(con: DuckDBPyConnection, prefix: str, runs: str) -> None:
    rows = con.execute(f"SELECT DISTINCT lower(commit_sha) FROM stored_runs WHERE run_id IN ({runs}) ORDER BY 1")
    commits = [commit for (commit,) in rows.fetchall()]
    # A short and a full hash of one commit are not two commits.
    longest = max(commits, key=len)
    if other := next((commit for commit in commits if not longest.startswith(commit)), None):
        raise BenchError(f"{prefix!r} starts more than one commit: {longest} and {other}. Give more of it.")
