"""The three ways to open a warehouse: to read it, to write it, and to try changes on a copy."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb

from ..errors import BenchError
from ..project import Project
from . import catalog, migrations, rules, staging
from .connection import ALIAS, connect


@dataclass
class Draft:
    """A writable, up-to-date copy of the warehouse."""

    con: duckdb.DuckDBPyConnection
    existed: bool
    upgraded: bool
    """Whether its tables, views or rules had to be brought up to date."""
    keep: bool = True
    """Set this to False to leave the warehouse untouched."""


@contextmanager
def read(project: Project) -> Iterator[duckdb.DuckDBPyConnection]:
    """A read-only connection. It never waits for a writer, and never blocks one."""
    if not project.db.exists():
        raise BenchError(f"There is no warehouse at {project.db}. Make one with `bench load PATH`, or pass --db.")
    with connect(project.db, read_only=True) as con:
        migrations.pending(con, project.db)
        yield con


@contextmanager
def read_if_current(project: Project) -> Iterator[duckdb.DuckDBPyConnection | None]:
    """A read-only connection, or None if a write would have to create or upgrade something."""
    if not project.db.exists():
        yield None
        return
    with read(project) as con:
        is_current = (
            not migrations.pending(con, project.db) and catalog.is_current(con) and rules.is_current(con, project)
        )
        yield con if is_current else None


@contextmanager
def write(project: Project) -> Iterator[Draft]:
    """The only way to change a warehouse. The draft replaces it when the block ends without an error."""
    try:
        with staging.staged(project.db) as stage:
            with _draft(project, stage.path) as draft:
                yield draft
                if draft.keep:
                    draft.con.execute(f"COMMIT; CHECKPOINT {ALIAS}")  # On a full disk, close() says nothing.
            if draft.keep:
                stage.publish()
    except (OSError, duckdb.OperationalError) as error:
        cause = error.strerror if isinstance(error, OSError) else str(error).splitlines()[0]
        raise BenchError(f"{project.db} cannot be written: {cause}. The warehouse was not modified.") from None


@contextmanager
def scratch(project: Project, *, empty: bool = False) -> Iterator[Draft]:
    """A draft that is thrown away: a copy of the warehouse, or an empty one in memory."""
    with ExitStack() as stack:
        path = None
        if project.db.exists() and not empty:
            path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "warehouse.duckdb")
            stack.enter_context(staging.copied(project.db, path))
        yield stack.enter_context(_draft(project, path))


@contextmanager
def _draft(project: Project, path: Path | None) -> Iterator[Draft]:
    existed = path is not None and path.exists()
    with connect(path, shown_as=project.db) as con:
        con.execute("BEGIN")
        upgrades = migrations.migrate(con, project.db, not existed), catalog.sync(con), rules.sync(con, project)
        yield Draft(con, existed, any(upgrades))
