"""A file that could be loaded, before anything has been read from it."""

from __future__ import annotations

import io
import os
from dataclasses import dataclass
from typing import BinaryIO, cast

_COMPRESSED = (".gz", ".zst", ".bz2")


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
        return os.path.splitext(self.path)[0] if self.path.endswith(_COMPRESSED) else self.path

    def open(self) -> BinaryIO:
        """The content, decompressed."""
        if self.location.endswith(_COMPRESSED):
            import pyarrow as pa

            return cast(BinaryIO, pa.input_stream(self.location, compression="detect"))
        return open(self.location, "rb")

    def seekable(self) -> BinaryIO:
        """The content, for a format that is read from its end."""
        if not self.location.endswith(_COMPRESSED):
            return self.open()
        with self.open() as stream:
            return io.BytesIO(stream.read())

    def sibling(self, name: str) -> Entry | None:
        """The file at a path relative to this one's folder, compressed or not."""
        for suffix in ("", *_COMPRESSED):
            path, location = (_beside(each, name + suffix) for each in (self.path, self.location))
            if os.path.isfile(location):
                return Entry.at(path, location, os.stat(location))
        return None


def _beside(path: str, name: str) -> str:
    return os.path.normpath(os.path.join(os.path.dirname(path), name))
