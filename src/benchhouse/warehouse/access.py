"""The three ways to open a warehouse: to read it, to write it, and to try changes on a copy."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb

from ..errors import BenchError
from ..project import Project
from . import blank, catalog, locks, migrations, packing, rules, staging
from .connection import ALIAS, connect, one_line
from .notices import notify

_NOT_MODIFIED = "The warehouse was not modified."


@dataclass
class Draft:
    """A writable, up-to-date copy of the warehouse."""

    con: duckdb.DuckDBPyConnection
    existed: bool
    upgraded: bool
    """Whether its tables, views or rules had to be brought up to date."""
    keep: bool = True
    """Set this to False to leave the warehouse untouched."""
    repack: bool = False
    """Set this after deleting much, so that the file shrinks."""


@contextmanager
def read(project: Project) -> Iterator[duckdb.DuckDBPyConnection]:
    """A read-only connection. It never waits for a writer, and never blocks one."""
    require(project)
    locks.refuse_own_holder(project.db)
    with _readable(project), connect(project.db, read_only=True) as con:
        is_older = bool(migrations.pending(con, project.db))
        rules.follow(con, project)
        try:
            yield con
        except (BenchError, duckdb.CatalogException, duckdb.BinderException) as error:
            cause = error.__context__ if isinstance(error, BenchError) else error
            if isinstance(cause, duckdb.CatalogException | duckdb.BinderException) and (
                advice := _what_to_run(project, is_older)
            ):
                raise BenchError(f"{one_line(error) if cause is error else error}\n  {advice}") from None
            raise


def require(project: Project) -> None:
    if not project.db.exists():
        raise BenchError(f"There is no warehouse at {project.db}. Make one with `bench load PATH`, or pass --db.")


@contextmanager
def read_if_current(project: Project) -> Iterator[duckdb.DuckDBPyConnection | None]:
    """A read-only connection, or None if a write would have to create, upgrade or tidy something."""
    if not project.db.exists() or staging.needs_attention(project.db):
        yield None
        return
    with read(project) as con:
        yield con if is_current(con, project) else None


def is_current(con: duckdb.DuckDBPyConnection, project: Project) -> bool:
    return (
        not migrations.pending(con, project.db)
        and catalog.is_current(con)
        and rules.is_current(con, project)
        and catalog.own_are_current(con, project)
    )


@contextmanager
def write(project: Project, *, incoming: int = 0, own_views: bool = True) -> Iterator[Draft]:
    """The only way to change a warehouse. The draft replaces it when the block ends without an error.

    `incoming` is about how many bytes of input will be loaded. Without `own_views` the user's sql/ is left out.
    """
    stage = None
    try:
        with staging.staged(project.db) as stage:
            with _draft(project, stage.path, incoming, own_views) as draft:
                yield draft
                if draft.keep:
                    draft.con.execute(f"COMMIT; CHECKPOINT {ALIAS}")  # On a full disk, close() says nothing.
            if draft.keep:
                if draft.repack:
                    packing.shrink(stage.path)
                stage.publish()
    except KeyboardInterrupt:
        notify(f"Interrupted. {'The change had been saved.' if stage and stage.is_published else _NOT_MODIFIED}")
        raise
    except (OSError, duckdb.Error) as error:
        if _is_a_fault_in_sql(error):
            raise
        state = "The change is in place, but may not be on disk yet." if stage and stage.is_published else _NOT_MODIFIED
        raise BenchError(f"{project.db} cannot be written: {staging.explained(error)}. {state}") from None


@contextmanager
def scratch(project: Project, *, empty: bool = False, own_views: bool = True) -> Iterator[Draft]:
    """A draft that is thrown away: a copy of the warehouse, or an empty one with the built-in views alone."""
    with _readable(project), tempfile.TemporaryDirectory(prefix="benchhouse-") as folder:
        path = Path(folder, "warehouse.duckdb")
        if project.db.exists() and not empty:
            with staging.copied(project.db.resolve(), path):
                pass
        with _draft(project, path, 0, own_views and not empty) as draft:
            yield draft


@contextmanager
def _draft(project: Project, path: Path, incoming: int, own_views: bool) -> Iterator[Draft]:
    existed = path.exists()
    if existed:
        packing.make_room(path, incoming, shown_as=project.db)
    else:
        blank.create(path, packing.block_size_for(incoming))
    with connect(path, shown_as=project.db) as con:
        con.execute("BEGIN")
        if existed:
            upgraded = migrations.migrate(con, project.db, is_new=False)
            upgraded |= not catalog.is_current(con) and bool(catalog.sync(con))
        else:
            blank.stamp(con)
            upgraded = True
        upgraded |= rules.sync(con, project)
        if own_views and not catalog.own_are_current(con, project):
            upgraded |= try_own_views(con, project)
        yield Draft(con, existed, upgraded)


def try_own_views(con: duckdb.DuckDBPyConnection, project: Project) -> bool:
    """In a transaction of their own, since a fault in them must not hold up the write."""
    con.execute("COMMIT; BEGIN")
    try:
        return bool(catalog.sync_own(con, project))
    except BenchError as error:
        con.execute("ROLLBACK; BEGIN")
        notify(f"{error}\n  Your views were left as they were.")
        return False


def _what_to_run(project: Project, is_older: bool) -> str | None:
    # The caller's connection may be in a failed transaction.
    with connect(project.db, read_only=True) as con:
        if is_older or not catalog.is_current(con):
            return "Another version of benchhouse wrote this warehouse. Upgrade it with `bench views sync`."
        if not catalog.own_are_current(con, project):
            return "Your sql/ folder has changes that are not installed. Run `bench views sync`."
    return None


@contextmanager
def _readable(project: Project) -> Iterator[None]:
    """A damaged block, or no room to work in, can come to light in any query."""
    try:
        yield
    except duckdb.Error as error:
        if _is_a_fault_in_sql(error):
            raise
        raise BenchError(f"{project.db} cannot be read: {one_line(error)}") from None


def _is_a_fault_in_sql(error: Exception) -> bool:
    """Rather than in the file or the machine. Damage has no error class of its own."""
    return isinstance(error, duckdb.ProgrammingError | duckdb.DataError | duckdb.IntegrityError)
