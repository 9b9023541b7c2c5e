"""A file that could be loaded, before anything has been read from it."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO

from ..errors import ReadError
from .compression import MAX_EXPANSION, SUFFIXES, decompressed, expansion_limit, without_suffix

TOOL_FOLDERS = frozenset(
    {".git", ".hg", ".svn", "__pycache__", "__MACOSX", "node_modules", ".mypy_cache", ".pytest_cache", ".ruff_cache"}
)
_ARCHIVE = re.compile(r"(?i)\.(?:zip|tar(?:\.(?:gz|zst|bz2|xz))?|tgz|tzst|tbz2?|txz)$")
_BLOCK = 1 << 20


def is_archive(path: str) -> bool:
    """By name only: wheels, spreadsheets and model checkpoints are zip files too."""
    return bool(_ARCHIVE.search(path[-8:]))


def without_archive_suffix(name: str) -> str:
    return _ARCHIVE.sub("", name)


@dataclass(slots=True)
class Entry:
    path: str
    """The path as the warehouse stores it."""
    location: str
    size: int
    mtime_ns: int
    ctime_ns: int

    @classmethod
    def at(cls, path: str, location: str, stat: os.stat_result) -> Entry:
        return cls(path, location, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)

    @property
    def plain_path(self) -> str:
        """The path without a compression suffix."""
        return without_suffix(self.path)

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """The content, decompressed."""
        with self._stored() as stored:
            yield decompressed(stored)

    def blocks(self, length: int | None = None) -> Iterator[bytes]:
        """The content, or its first `length` bytes, a few megabytes at a time."""
        position = 0
        with self._stored() as stored:
            stream = decompressed(stored)
            while block := stream.read(_BLOCK if length is None else min(_BLOCK, length - position)):
                position += len(block)
                if position > expansion_limit(stored.tell()):
                    raise ReadError(f"expands to more than the limit of {MAX_EXPANSION} times its size")
                yield block

    def for_arrow(self) -> str | bytes:
        """A path that holds the content as it is, or else the content: for a format that is read from its end."""
        with self.open() as stream:
            if isinstance(stream, io.BufferedReader):
                return self.location
        return b"".join(self.blocks())

    def sibling(self, name: str) -> Entry | None:
        """The file at a path relative to this one's folder, compressed or not."""
        return next(filter(None, (self._beside(name + suffix) for suffix in ("", *SUFFIXES))), None)

    def _stored(self) -> io.BufferedReader:
        return open(self.location, "rb")

    def _beside(self, name: str) -> Entry | None:
        location = beside(self.location, name)
        return Entry.at(beside(self.path, name), location, os.stat(location)) if os.path.isfile(location) else None


def beside(path: str, name: str) -> str:
    return os.path.normpath(os.path.join(os.path.dirname(path), name))
