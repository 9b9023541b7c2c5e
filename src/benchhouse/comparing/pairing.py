"""Deciding which rows of the table `sides` take part, and under which names they pair."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile

from duckdb import DuckDBPyConnection

from ..errors import BenchError, suggest
from ..inputs.discover import resolved
from ..inputs.subjects import lasting_part
from ..project import Project
from ..selectors import name_part, setting
from ..warehouse.connection import json_value, literal
from ..warehouse.patterns import matches_any
from .sides import Side, SideRun

_SOURCE = "source"


class NothingToCompare(BenchError):
    """No series is on both sides."""

    exit_status = 3


def keep_only(
    con: DuckDBPyConnection,
    runs: list[SideRun],
    benchmarks: Sequence[str],
    metrics: Sequence[str],
    where: Mapping[str, str],
) -> None:
    """Apply the filters. A failure has no metric, and that of a whole execution concerns every benchmark."""
    filters = [
        {f"{column} {glob}": matches_any(column, glob) for glob in globs}
        for column, globs in (("benchmark", benchmarks), ("metric", metrics))
        if globs
    ]
    for key, value in where.items():
        filters.append({f"{key}={value}": f"coalesce({_setting(runs, key)} = {literal(value)}, false)"})
    for alternatives in filters:
        # Each must match, or a mistyped one among several would leave its series out of the gate.
        for wanted, condition in alternatives.items():
            if not con.execute(f"FROM sides WHERE params IS NOT NULL AND {condition} LIMIT 1").fetchall():
                raise NothingToCompare(f"Nothing to compare: no series has {wanted}. A pattern may hold * and ?.")
        con.execute(f"DELETE FROM sides WHERE params IS NOT NULL AND NOT ({' OR '.join(alternatives.values())})")


def split(con: DuckDBPyConnection, source: Side, key: str, base: str | None, new: str | None) -> tuple[Side, Side]:
    """Turn one side into a comparison of each value of a param or label with its base value."""
    value_sql = _setting(source.runs, key)
    values = _column(con, f"SELECT DISTINCT {value_sql} FROM sides ORDER BY 1")
    if not values:
        known = sorted({*_param_names(con), *(label for run in source.runs for label in run.labels)})
        raise NothingToCompare(
            f"Nothing to compare: {source.given} has no param or label {key!r}.{suggest(key, known)} "
            f"It has: {listed(known)}."
        )
    if base is None:
        raise BenchError(f"--by {key} needs --base, one of: {listed(values)}.")
    for value in base, new:
        if value is not None and value not in values:
            raise NothingToCompare(f"Nothing to compare: {key} is never {value!r}. Its values: {listed(values)}.")
    others = [value for value in values if value != base and new in (None, value)]
    if not others:
        raise NothingToCompare(f"Nothing to compare: {key} is {base!r} on both sides.")
    con.execute(
        f"""CREATE OR REPLACE TEMP TABLE sides AS
            SELECT s.* REPLACE (other AS comparison, {value_sql} IS DISTINCT FROM $base AS is_new)
            FROM sides AS s, (SELECT unnest($others) AS other)
            WHERE {value_sql} IN ($base, other) OR {value_sql} IS NULL AND params IS NULL""",
        {"base": base, "others": others},
    )
    _drop_params(con, [key])

    def side(is_new: bool, values: list[str]) -> Side:
        used = {run for (run,) in con.execute(f"SELECT DISTINCT run_id FROM sides WHERE is_new = {is_new}").fetchall()}
        runs = [run for run in source.runs if run.run_id in used]
        return Side(f"{key}={listed(values)} in {source.given}", "value", runs)

    base_side, new_side = side(False, [base]), side(True, others)
    new_side.unread, new_side.skipped = source.unread, source.skipped
    return base_side, new_side


def ignore(con: DuckDBPyConnection, keys: Sequence[str]) -> Iterable[str]:
    """Pair series whatever these params are, and say what follows from it."""
    known = [*_param_names(con), "benchmark", "machine"]
    if "benchmark" in keys:
        names = [_benchmarks(con, is_new) for is_new in (False, True)]
        if any(len(each) != 1 for each in names):
            raise BenchError("--ignore benchmark takes one benchmark a side. Choose the two with --benchmark.")
        con.execute("UPDATE sides SET benchmark = ? WHERE benchmark = ?", names[1] + names[0])
    yield from (f"No series has the param {key}.{suggest(key, known)}" for key in keys if key not in known)
    _drop_params(con, keys)
    pooled = """FROM sides WHERE failure IS NULL GROUP BY comparison, is_new, benchmark, params, metric, unit
                HAVING count(DISTINCT series_id) > 1"""
    if con.execute(f"SELECT 1 {pooled} LIMIT 1").fetchall():
        yield f"Series on one side that differ only in {' or '.join(keys)} were taken as repeats."


def separate_machines(con: DuckDBPyConnection) -> Iterable[str]:
    """Runs on different machines are not repeats. Where both sides have a machine, each is compared with itself."""
    machines = "SELECT DISTINCT machine FROM sides WHERE NOT is_new"
    before = set(_column(con, machines))
    named = """SELECT count(*) FROM sides WHERE contains(params, '"machine":')"""
    named_before = con.execute(named).fetchall()
    con.execute("CREATE OR REPLACE TEMP TABLE sides AS FROM machines_apart_v1('sides')")
    if dropped := sorted(before - set(_column(con, machines))):
        yield f"The base's results on {listed(dropped)} were left out: the new side has none there."
    if con.execute(named).fetchall() > named_before:
        yield "Each machine is compared with itself. --ignore machine takes them as repeats."


def align_sources(con: DuckDBPyConnection, project: Project, base: Side, new: Side) -> Iterable[str]:
    """A file that names no subject has its path as the param `source`. Where the sides lie is no difference."""
    kinds = {base.kind, new.kind}
    if not kinds & {"file", "folder", "path"}:
        return
    has_source = f"""contains(params, '"{_SOURCE}":')"""
    old, young = (
        _column(con, f"SELECT DISTINCT params ->> '{_SOURCE}' FROM sides WHERE is_new = {is_new} AND {has_source}")
        for is_new in (False, True)
    )
    if not old or not young or set(old) & set(young):
        return
    if len(old) == len(young) == 1 and kinds != {"folder"}:
        _align_names(con, base, new, has_source)
        _drop_params(con, [_SOURCE])
        yield f"The files do not say what was measured, so {old[0]} and {young[0]} were taken to be the same."
        return
    for is_new, side, sources in (False, base, old), (True, new, young):
        folder = _shared_folder(sources)
        if side.kind == "folder":
            own = lasting_part(project.stored_path(resolved(side.given)))
            folder = own if f"{folder}/".startswith(f"{own}/") else folder
        member = f'"{_SOURCE}":"'
        inside = member + json.dumps(folder + "/", ensure_ascii=False)[1:-1]
        con.execute("UPDATE sides SET params = replace(params, ?, ?) WHERE is_new = ?", [inside, member, is_new])
    yield f"Files that do not say what was measured were paired by name. --ignore {_SOURCE} takes them as repeats."


def _shared_folder(paths: list[str]) -> str:
    levels = zip(*(path.split("/")[:-1] for path in paths), strict=False)
    return "/".join(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))


def _align_names(con: DuckDBPyConnection, base: Side, new: Side, has_source: str) -> None:
    """The benchmark's name can come from the path too."""
    names = []
    for is_new, side in (False, base), (True, new):
        found = _benchmarks(con, is_new, has_source)
        if len(found) != 1 or not any(found[0] in lasting_part(run.path) for run in side.runs):
            return
        names += found
    con.execute(f"UPDATE sides SET benchmark = ? WHERE {has_source}", names[1:])


def why_unmatched(con: DuckDBPyConnection) -> str:
    """Names the first of benchmark, metric, unit and params in which no series of the sides agree."""
    fields = ["benchmark", "metric", "unit", "params"]
    for count, column in enumerate(fields, 1):
        agreed = "".join(f"{each}, " for each in fields[: count - 1])
        near = f"""SELECT * FROM sides WHERE failure IS NULL
                   QUALIFY count(DISTINCT is_new) OVER (PARTITION BY {agreed} comparison) = 2"""
        shared = f"SELECT 1 FROM ({near}) GROUP BY {agreed} comparison, {column} HAVING count(DISTINCT is_new) = 2"
        if not con.execute(f"{shared} LIMIT 1").fetchall():
            break
    if not con.execute(f"{near} LIMIT 1").fetchall():
        is_new_empty = not con.execute("FROM sides WHERE is_new AND failure IS NULL LIMIT 1").fetchall()
        return f"Nothing to compare: the {'new' if is_new_empty else 'base'} side has no results."
    differing = {column: column}
    if column == "params":
        differing = _differing_params(con, near)
    contrasts = []
    for name, value in differing.items():
        old, young = (
            listed(_column(con, f"SELECT DISTINCT {value} FROM ({near}) WHERE is_new = {is_new} ORDER BY 1"))
            for is_new in (False, True)
        )
        contrasts.append(f"{name} (base: {old}; new: {young})")
    is_one_a_side = column == "benchmark" and all(len(_benchmarks(con, is_new)) == 1 for is_new in (False, True))
    advice = "".join(f" --ignore {name}" for name in differing) if column == "params" or is_one_a_side else ""
    return f"Nothing to compare: the sides differ in {' and in '.join(contrasts)}." + (
        advice and f"\n  To compare them anyway, add{advice}"
    )


def _differing_params(con: DuckDBPyConnection, near: str) -> dict[str, str]:
    """The params that set apart the closest two series of one benchmark, each with the SQL for its value."""
    rows = con.execute(
        f"""SELECT list(DISTINCT params) FILTER (NOT is_new)[:200], list(DISTINCT params) FILTER (is_new)[:200]
            FROM ({near}) GROUP BY comparison, benchmark, metric, unit ORDER BY benchmark, metric LIMIT 1"""
    )
    old, young = ([json.loads(each).items() for each in side] for side in rows.fetchall()[0])
    keys = min((sorted({key for key, _ in one ^ other}) for one in old for other in young), key=lambda k: (len(k), k))
    return {key: json_value("params", key) for key in keys}


def listed(values: Sequence[str], most: int = 5) -> str:
    rest = f" and {len(values) - most:,} more" if len(values) > most else ""
    return ", ".join(values[:most]) + rest if values else "none"


def _setting(runs: list[SideRun], key: str) -> str:
    labelled = {run.run_id: run.labels[key] for run in runs if key in run.labels}
    return setting(key, f"({literal(json.dumps(labelled))} ->> ('/' || run_id))")


def _drop_params(con: DuckDBPyConnection, keys: Sequence[str]) -> None:
    for key in keys:
        con.execute(
            f"""UPDATE sides SET
                    params = json_merge_patch(params, {literal(json.dumps({key: None}))}),
                    benchmark = regexp_replace(benchmark, {name_part(key)}, '')"""
        )


def _benchmarks(con: DuckDBPyConnection, is_new: bool, condition: str = "params IS NOT NULL") -> list[str]:
    return _column(con, f"SELECT DISTINCT benchmark FROM sides WHERE is_new = {is_new} AND {condition}")


def _param_names(con: DuckDBPyConnection) -> list[str]:
    return _column(
        con,
        """SELECT DISTINCT unnest(json_keys(params) || regexp_extract_all(benchmark, '/([^/=]+)=', 1))
           FROM (SELECT DISTINCT benchmark, params FROM sides)""",
    )


def _column(con: DuckDBPyConnection, query: str) -> list[str]:
    return [value for (value,) in con.execute(query).fetchall() if value is not None]
