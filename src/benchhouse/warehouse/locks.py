"""The lock that writers queue for, and DuckDB's own lock on the warehouse file."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..errors import BenchError
from .connection import connect, held_for_writing


@contextmanager
def writer(path: Path) -> Iterator[None]:
    """The holder deletes the lock file, so a waiter checks that what it got is still the file at that path."""
    while True:
        lock = _open_lock(path)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            is_current = False
            with suppress(FileNotFoundError):
                is_current = os.path.samestat(os.fstat(lock), path.stat())
            if is_current:
                try:
                    yield
                finally:
                    path.unlink(missing_ok=True)
                return
        finally:
            os.close(lock)


def is_held(path: Path) -> bool:
    try:
        with open(path, "rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, FileNotFoundError)
    return False


@contextmanager
def shared(db: Path) -> Iterator[BinaryIO]:
    """The open file, locked as a read-only connection locks it. Renaming under a read-write one loses its writes."""
    refuse_own_holder(db)
    with open(db, "rb") as held:
        try:
            fcntl.lockf(held, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            with connect(db, read_only=True):  # Fails, and names the holder.
                pass
            raise BenchError(f"{db} was open for writing in another process a moment ago. Try again.") from None
        yield held


def refuse_own_holder(db: Path) -> None:
    """Catches a notebook that has called `duckdb.connect(db)` itself.

    A process's locks do not exclude each other, and closing the file drops them all. So look before opening it.
    """
    descriptors = os.listdir("/dev/fd") if os.path.isdir("/dev/fd") else []
    target = db.stat()
    for descriptor in map(int, descriptors):
        with suppress(OSError):
            is_writable = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_RDWR
            if is_writable and os.path.samestat(os.fstat(descriptor), target):
                raise BenchError(held_for_writing(db, f"{os.getpid()} (this one)"))


def _open_lock(path: Path) -> int:
    try:
        return os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    except PermissionError:
        return os.open(path, os.O_RDONLY | os.O_CREAT, 0o666)  # Another user's. NFS alone needs it writable.
