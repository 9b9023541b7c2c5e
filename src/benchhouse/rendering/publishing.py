"""Putting rendered files in place, so that a failure or a second writer never leaves half of them.

A site's folder has a list of the files that were written there. Only those are ever replaced or deleted.
"""

import fcntl
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_ISREG
from typing import BinaryIO

from ..errors import BenchError

MANIFEST = ".benchhouse-site"
_STAGING = f"{MANIFEST}.staging"
_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(dev|proc/\w+)/fd/\d+")
_DUCKDB_HEADER = re.compile(rb".{8}DUCK.{7}\0", re.DOTALL)  # A checksum, the mark and a 64-bit version.


def written_files(folder: Path) -> set[str]:
    """What earlier renders wrote into a folder, as relative paths."""
    try:
        return set((folder / MANIFEST).read_text("utf-8", "surrogateescape").splitlines())
    except FileNotFoundError:
        return set()


def publish(folder: Path, pages: Iterable[tuple[str, str]]) -> int:
    """Make `folder` hold these pages, each a relative path and its text, and say how many there are.

    Nothing changes until the last one is rendered. They are then moved in, in order, so a page should come after
    those that it links to. A page that is as it was keeps its modification time.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder), _staging(folder) as stage:
        before, names = written_files(folder), set()
        changed: list[str] = []
        for name, text in pages:
            names.add(name)
            content, target = text.encode(errors="replace"), f"{folder}/{name}"
            if name not in before and os.path.lexists(target):
                raise BenchError(
                    f"{target} was not written by benchhouse, so nothing was changed. "
                    "Move it away, or choose another folder."
                )
            if not _holds(target, content):
                with open(f"{stage}/{len(changed)}", "wb") as staged:
                    staged.write(content)
                changed.append(name)
        for parent in {os.path.dirname(name) for name in changed}:
            (folder / parent).mkdir(exist_ok=True)
        _record(folder, stage, before | names)  # First, so that a render that is killed leaves no file unlisted.
        for number, name in enumerate(changed):
            os.replace(f"{stage}/{number}", f"{folder}/{name}")
        _delete(folder, before - names)
        _record(folder, stage, names)
    return len(names)


def write_file(path: Path, text: str) -> None:
    """Replace one file all at once, unless it holds this text already."""
    content = text.encode(errors="replace")
    if _is_stream(path) or not _holds(str(path), content):
        with replacing(path) as out:
            out.write(content)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends without an error. A pipe or device is written to."""
    if _is_stream(path):
        with open(path, "ab") as out:
            yield out
        return
    refuse_database(path)
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=_STAGING, dir=path.parent) as stage:
        staged = Path(stage, path.name)
        with open(staged, "wb") as out:
            yield out
        if path.exists():
            shutil.copymode(path, staged)
        os.replace(staged, path)


def refuse_database(path: Path) -> None:
    """Output never replaces a DuckDB file, whatever its name, or the log that DuckDB keeps beside one."""
    database = os.path.realpath(path).removesuffix(".wal")
    if not _is_stream(path) and os.path.isfile(database):
        with open(database, "rb") as file:
            if _DUCKDB_HEADER.match(file.read(20)):
                raise BenchError(f"{path} belongs to a DuckDB database, such as a warehouse. Write to another file.")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait for others who hold this folder."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """Inside the site, whose parent may be on another file system or not writable."""
    stage = folder / _STAGING
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir()
    try:
        yield stage
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _is_stream(path: Path) -> bool:
    """/dev/stdout is one even when the shell has sent it to a file."""
    return bool(_DESCRIPTOR.fullmatch(os.path.abspath(path))) or (path.exists() and not path.is_file())


def _holds(path: str, content: bytes) -> bool:
    with suppress(FileNotFoundError):
        stat = os.stat(path)
        if S_ISREG(stat.st_mode) and stat.st_size == len(content):
            with open(path, "rb") as existing:
                return existing.read() == content
    return False


def _record(folder: Path, stage: Path, names: set[str]) -> None:
    if names != written_files(folder):
        (stage / MANIFEST).write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8", "surrogateescape")
        os.replace(stage / MANIFEST, folder / MANIFEST)


def _delete(folder: Path, names: set[str]) -> None:
    """The list may have been edited, and a subfolder may have become a link, so stay inside the site."""
    root = folder.resolve()
    for path in (folder / name for name in names):
        if path.parent.resolve().is_relative_to(root) and path.is_file():
            path.unlink()
            if path.parent != folder:
                with suppress(OSError):
                    path.parent.rmdir()
