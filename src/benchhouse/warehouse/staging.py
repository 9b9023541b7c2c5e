"""Replacing the warehouse file, all or nothing, while others read it.

DuckDB lets no one write a file that another process has open, even read-only. So a writer changes a copy and
renames it into place. Readers keep the file that they opened.
"""

import fcntl
import glob
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..errors import BenchError


class Stage:
    """A private copy of the warehouse at `path`; nothing is there if the warehouse does not exist yet."""

    def __init__(self, target: Path, path: Path) -> None:
        self.target, self.path = target, path

    def publish(self) -> None:
        if _wal(self.path).exists():
            raise BenchError(f"{self.target}: the new version could not be completed. The warehouse was not modified.")
        if self.target.exists():
            shutil.copymode(self.target, self.path)
        _sync(self.path)
        os.replace(self.path, self.target)
        _sync(self.target.parent)


@contextmanager
def staged(db: Path) -> Iterator[Stage]:
    """Wait for other writers, then copy the warehouse into a fresh folder beside it."""
    target = Path(os.path.realpath(db))
    prefix = f".{target.name}.staging-"
    with ExitStack() as stack:
        target.parent.mkdir(parents=True, exist_ok=True)
        stack.enter_context(_writer_lock(target.with_name(f".{target.name}.lock")))
        for abandoned in target.parent.glob(glob.escape(prefix) + "*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix=prefix, dir=target.parent))
        stage = Stage(target, Path(folder, "warehouse.duckdb"))
        stack.enter_context(copied(target, stage.path))
        yield stage


@contextmanager
def copied(source: Path, copy: Path) -> Iterator[None]:
    """Copy a warehouse if there is one, and keep read-write holders out of it meanwhile."""
    with ExitStack() as stack:
        if source.exists():
            held = stack.enter_context(open(source, "rb"))
            try:
                fcntl.lockf(held, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                raise BenchError(
                    f"{source} is open for writing in another process. Close it there, or connect read-only."
                ) from None
            with open(copy, "wb") as out:
                shutil.copyfileobj(held, out, 1 << 20)
        if _wal(source).exists():
            raise BenchError(
                f"{_wal(source)} holds changes that a program left unfinished. The warehouse was not modified.\n"
                "  Open and close the warehouse with DuckDB to keep them, or delete that file to drop them."
            )
        yield


@contextmanager
def _writer_lock(path: Path) -> Iterator[None]:
    """The holder deletes the lock file, so a waiter checks that what it got is still the file at that path."""
    while True:
        with open(path, "ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            is_current = False
            with suppress(FileNotFoundError):
                is_current = os.path.samestat(os.fstat(lock.fileno()), path.stat())
            if is_current:
                try:
                    yield
                finally:
                    path.unlink(missing_ok=True)
                return


def _wal(path: Path) -> Path:
    return path.with_name(path.name + ".wal")


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
