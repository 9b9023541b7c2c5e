"""The `[[metrics]]` of bench.toml, kept in the warehouse so that BI tools get the same answers as the CLI."""

from duckdb import DuckDBPyConnection

from ..errors import BenchError
from ..project import Kinds, Project
from .connection import ALIAS
from .notices import notify
from .patterns import like_pattern

_STORED = f"{ALIAS}.main.stored_rules"
_KEYS: Kinds = {"benchmark": str, "metric": str, "better": str, "threshold": (int, float)}

Rule = tuple[int, str, str, str | None, float | None]


def is_current(con: DuckDBPyConnection, project: Project) -> bool:
    """Without a bench.toml of its own the stored rules stay, so a load from elsewhere cannot drop them."""
    if not project.sets_rules:
        return True
    return con.execute(f"FROM {_STORED} ORDER BY position").fetchall() == _configured(project)


def follow(con: DuckDBPyConnection, project: Project) -> None:
    """Let a reader see the rules as bench.toml has them now: a temporary table hides the stored one from the views."""
    if not is_current(con, project):
        con.execute(f"CREATE TEMP TABLE stored_rules AS FROM {_STORED} LIMIT 0")
        _insert(con, project)


def sync(con: DuckDBPyConnection, project: Project) -> bool:
    if project.is_guest and project.settings.get("metrics"):
        notify(
            f"{project.config_path}: its [[metrics]] do not apply to {project.db}, which keeps its own rules.\n"
            "  If that is this project's warehouse, name it there with db."
        )
    if is_current(con, project):
        return False
    con.execute("DELETE FROM stored_rules")
    _insert(con, project)
    return True


def _insert(con: DuckDBPyConnection, project: Project) -> None:
    for rule in _configured(project):
        con.execute("INSERT INTO stored_rules VALUES (?, ?, ?, ?, ?)", rule)


def _configured(project: Project) -> list[Rule]:
    rules = []
    for position, entry in enumerate(project.entries("metrics", _KEYS), 1):
        where = f"{project.config_path}: [[metrics]] number {position}"
        better, threshold = entry.get("better"), entry.get("threshold")
        if better not in (None, "lower", "higher", "neither"):
            raise BenchError(f'{where}: better must be "lower", "higher" or "neither", not {better!r}.')
        if threshold is not None and not threshold >= 0:
            raise BenchError(f"{where}: threshold is a percentage, and cannot be {threshold}.")
        benchmark, metric = (like_pattern(entry.get(key, "*")) for key in ("benchmark", "metric"))
        rules.append((position, benchmark, metric, better, threshold))
    return rules
