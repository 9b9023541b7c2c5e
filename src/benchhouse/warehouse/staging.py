"""Replacing the warehouse file, all or nothing, while others read it.

DuckDB lets no one write a file that another process has open, even read-only. So a writer changes a copy and
renames it into place. Readers keep the file that they opened.
"""

import errno
import glob
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..errors import BenchError
from . import locks


class Stage:
    """A private copy of the warehouse at `path`; nothing is there if the warehouse does not exist yet."""

    def __init__(self, target: Path, path: Path) -> None:
        self.target, self.path = target, path
        self._published: os.stat_result | None = None

    @property
    def is_published(self) -> bool:
        """Asks the file system, because Ctrl-C can fall between a rename and a note of it."""
        with suppress(OSError):
            return self._published is not None and os.path.samestat(self._published, self.target.stat())
        return False

    def publish(self) -> None:
        if _wal(self.path).exists():
            raise BenchError(f"{self.target}: the new version could not be completed. The warehouse was not modified.")
        if self.target.exists():
            old = self.target.stat()
            # Only root can give a file away, but any member of its group can keep the group.
            for owner, group in (-1, old.st_gid), (old.st_uid, -1):
                with suppress(OSError):
                    os.chown(self.path, owner, group)
            shutil.copymode(self.target, self.path)
        flush_to_disk(self.path)
        self._published = self.path.stat()
        os.replace(self.path, self.target)
        flush_to_disk(self.target.parent)


@contextmanager
def staged(db: Path) -> Iterator[Stage]:
    """Wait for other writers, then copy the warehouse into a fresh folder beside it."""
    target = Path(os.path.realpath(db))
    with ExitStack() as stack:
        target.parent.mkdir(parents=True, exist_ok=True)
        if not os.access(target.parent, os.W_OK):
            raise PermissionError(errno.EACCES, f"its folder, {target.parent}, is read-only")
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "the file is read-only")
        stack.enter_context(locks.writer(_lock(target)))
        for abandoned in _stages(target):
            shutil.rmtree(abandoned, ignore_errors=True)
        prefix = f"{_prefix(target)}{os.getpid()}-"
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix=prefix, dir=target.parent))
        stage = Stage(target, Path(folder, "warehouse.duckdb"))
        stack.enter_context(copied(target, stage.path))
        yield stage


@contextmanager
def copied(source: Path, copy: Path) -> Iterator[None]:
    """Copy a warehouse if there is one, and keep read-write holders out of it meanwhile."""
    with ExitStack() as stack:
        if source.exists():
            held = stack.enter_context(locks.shared(source))
            with open(copy, "wb") as out:
                shutil.copyfileobj(held, out, 1 << 20)
        if _wal(source).exists():
            advice = "Delete it, or put back the warehouse that it belongs to."
            if source.exists():
                advice = "Open and close the warehouse with DuckDB to keep them, or delete that file to drop them."
            raise BenchError(
                f"{_wal(source)} holds changes that a program left unfinished. The warehouse was not modified.\n"
                f"  {advice}"
            )
        yield


def needs_attention(db: Path) -> bool:
    """Whether a killed writer has left files that the next one should clear away."""
    target = Path(os.path.realpath(db))
    is_littered = _lock(target).exists() or bool(_stages(target))
    return is_littered and os.access(target.parent, os.W_OK) and not locks.is_held(_lock(target))


def explained(error: Exception) -> str:
    """Why a write failed, without the names of staging files."""
    for number in errno.ENOSPC, errno.EDQUOT, errno.EFBIG:
        if os.strerror(number) in str(error):
            return f"{os.strerror(number)} (a write needs room for a second copy of the file)"
    return (error.strerror if isinstance(error, OSError) else None) or str(error).splitlines()[0].rstrip(".")


def _prefix(target: Path) -> str:
    return f".{target.name}.staging-"


def _stages(target: Path) -> list[Path]:
    return list(target.parent.glob(glob.escape(_prefix(target)) + "*"))


def _lock(target: Path) -> Path:
    return target.with_name(f".{target.name}.lock")


def _wal(path: Path) -> Path:
    return path.with_name(path.name + ".wal")


def flush_to_disk(path: Path | str) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
