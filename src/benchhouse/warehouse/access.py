"""The three ways to open a warehouse: to read it, to write it, and to try changes on a copy."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb

from ..errors import BenchError
from ..project import Project
from . import blank, catalog, migrations, packing, rules, staging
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
def write(project: Project, *, incoming: int = 0) -> Iterator[Draft]:
    """The only way to change a warehouse. The draft replaces it when the block ends without an error.

    `incoming` is about how many bytes of input will be loaded.
    """
    try:
        with staging.staged(project.db) as stage:
            with _draft(project, stage.path, incoming) as draft:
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
    """A draft that is thrown away: a copy of the warehouse, or an empty one."""
    with tempfile.TemporaryDirectory(prefix="benchhouse-") as folder:
        path = Path(folder, "warehouse.duckdb")
        if project.db.exists() and not empty:
            with staging.copied(project.db, path):
                pass
        with _draft(project, path) as draft:
            yield draft


@contextmanager
def _draft(project: Project, path: Path, incoming: int = 0) -> Iterator[Draft]:
    existed = path.exists()
    block_size = packing.block_size_for(incoming + (path.stat().st_size if existed else 0))
    if not existed:
        blank.create(path, block_size)
    elif block_size == packing.LARGE_BLOCK:
        with connect(path, read_only=True, shown_as=project.db) as con:
            is_outgrown = packing.block_size_of(con) < block_size
        if is_outgrown:
            packing.repack(path, block_size)
    with connect(path, shown_as=project.db) as con:
        con.execute("BEGIN")
        if not existed:
            blank.stamp(con)
        upgrades = migrations.migrate(con, project.db, is_new=False), catalog.sync(con), rules.sync(con, project)
        yield Draft(con, existed, any(upgrades) or not existed)
