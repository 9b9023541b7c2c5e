"""The files inside zip and tar archives. Nothing is written to disk.

A compressed tar can only be read forwards, and loaders read a file several times and ask for its siblings. So
one pass takes each member into memory, compressed by itself. Of a binary member, only the start is kept.
"""

from __future__ import annotations

import calendar
import io
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import IO, Any, BinaryIO, Self

import pyarrow as pa

from ..errors import ReadError
from .compression import MAX_EXPANSION, decompressed, expansion_limit
from .entry import TOOL_FOLDERS, Entry, beside, is_archive
from .text import looks_like_text

MAX_DEPTH = 4
MAX_HELD = 1 << 30
_PER_MEMBER = 1 << 10  # About what the objects for one member take.
_BLOCK = 1 << 20
_BINARY_START = 512
_PARQUET = b"PAR1"
_REAL_TIMES = range(347_155_200, 1 << 33)  # Reproducible builds stamp every member with 1970 or 1980.


@dataclass(slots=True)
class Member(Entry):
    """Its path is the archive's, a slash, and its name."""

    packed: bytes = field(default=b"", repr=False)
    is_whole: bool = True
    error: str | None = None
    archive: dict[str, Member] = field(default_factory=dict, repr=False, compare=False)

    def blocks(self, length: int | None = None) -> Iterator[bytes]:
        if not self.is_whole:
            raise ReadError("inside an archive, only text and Parquet files are read; unpack this one")
        return Entry.blocks(self, length)

    def _stored(self) -> io.BufferedReader:
        if self.error:
            raise ReadError(self.error)
        return io.BufferedReader(io.BytesIO(self.packed))

    def _beside(self, name: str) -> Entry | None:
        return self.archive.get(beside(self.path, name))


@contextmanager
def members(archive: Entry) -> Iterator[list[Member]]:
    """Every file in an archive and in the archives inside it, in path order. Raises if it is unreadable as a whole."""
    found: dict[str, Member] = {}
    try:
        with open(archive.location, "rb") as stream:
            try:
                _Pass(archive, found).read_archive(archive, stream, 1)
            except _TooLarge:
                raise
            except Exception as error:
                raise ReadError(_explained(error)) from None
        yield [found[path] for path in sorted(found)]
    finally:
        found.clear()  # The members refer to it, so it would otherwise wait for the cycle collector.


class _TooLarge(ReadError):
    """Ends the whole pass, however deep it arises."""


class _Pass:
    def __init__(self, top: Entry, found: dict[str, Member]) -> None:
        self._top, self._found = top, found
        self._expanded = self._held = 0

    def read_archive(self, archive: Entry, stream: io.BufferedReader, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise ReadError(f"archives are nested deeper than the limit of {MAX_DEPTH}")
        if archive.path.lower().endswith(".zip"):
            self._read_zip(archive, stream if depth == 1 else self._in_memory(stream), depth)
        else:
            self._read_tar(archive, stream, depth)

    def _read_zip(self, archive: Entry, stream: IO[bytes], depth: int) -> None:
        with zipfile.ZipFile(stream) as zipped:
            for info in zipped.infolist():
                year, month, *rest = info.date_time
                mtime = calendar.timegm((year, min(max(month, 1), 12), *rest))
                member = self._member(archive, info.filename, info.file_size, mtime)
                if not member or info.filename.endswith(("/", "\\")) or stat.S_ISLNK(info.external_attr >> 16):
                    continue
                if info.flag_bits & 1:
                    self._found[member.path] = replace(member, error="it is encrypted")
                    continue
                with self._isolated(member), zipped.open(info) as content:
                    self._take(member, content, depth)

    def _read_tar(self, archive: Entry, stream: io.BufferedReader, depth: int) -> None:
        content: Any = decompressed(stream)
        can_seek = depth == 1 and content is stream
        content = content if can_seek else self._metered(content)
        with tarfile.open(fileobj=content, mode="r:" if can_seek else "r|", tarinfo=_StrictHeader) as tar:
            for info in tar:
                self._expand(0, promised=info.size)
                member = self._member(archive, info.name, info.size, info.mtime)
                if member and info.isreg():
                    with self._isolated(member):
                        self._take(member, tar.extractfile(info), depth)
                elif member and info.islnk() and (target := self._found.get(_path(archive, info.linkname))):
                    self._found[member.path] = replace(target, path=member.path)
        while not can_seek and content.read(_BLOCK):  # The checksum comes last.
            pass

    def _member(self, archive: Entry, name: str, size: int, mtime: float) -> Member | None:
        self._hold(_PER_MEMBER + len(name))
        path = _path(archive, name)
        parts = path[len(archive.path) + 1 :].split("/")
        if not parts[-1] or parts[-1].startswith("._") or not TOOL_FOLDERS.isdisjoint(parts):
            return None
        mtime_ns = int(mtime) * 10**9 if int(mtime) in _REAL_TIMES else archive.mtime_ns
        # With the archive's change time, no member of a rewritten archive passes for untouched.
        return Member(path, self._top.location, size, mtime_ns, self._top.ctime_ns, archive=self._found)

    def _take(self, member: Member, stream: Any, depth: int) -> None:
        raw = self._metered(stream)
        if is_archive(member.path):
            self.read_archive(member, raw, depth + 1)
            return
        content = decompressed(raw)
        content = raw if content is raw else self._metered(content)
        block = content.read(_BLOCK >> 4)
        if not looks_like_text(block) and not block.startswith(_PARQUET) and len(block) > _BINARY_START:
            # NULs after it keep it binary, whatever its first bytes look like.
            member.is_whole, block = False, block[:_BINARY_START] + bytes(_BINARY_START)
        frames: list[bytes] = []
        while block or not frames:
            frames.append(pa.compress(block, "zstd", asbytes=True))
            self._hold(len(frames[-1]))
            block = content.read(_BLOCK) if member.is_whole else b""
        member.packed = b"".join(frames)
        self._found[member.path] = member

    @contextmanager
    def _isolated(self, member: Member) -> Iterator[None]:
        """Damage to one member, or to an archive inside, costs only that member."""
        before = len(self._found)
        try:
            yield
        except _TooLarge:
            raise
        except Exception as error:
            while len(self._found) > before:
                self._found.popitem()
            self._found[member.path] = replace(member, error=_explained(error))

    def _in_memory(self, stream: io.BufferedReader) -> io.BytesIO:
        whole = io.BytesIO()
        while block := stream.read(_BLOCK):
            self._hold(whole.write(block))
        return whole

    def _metered(self, stream: Any) -> io.BufferedReader:
        return io.BufferedReader(_Metered(stream, self._expand))

    def _expand(self, count: int, promised: int = 0) -> None:
        self._expanded += count
        if self._expanded + promised > expansion_limit(self._top.size):
            raise _TooLarge(f"expands to more than the limit of {MAX_EXPANSION} times its size")

    def _hold(self, count: int) -> None:
        self._held += count
        if self._held > MAX_HELD:
            raise _TooLarge(f"holds more than the limit of {MAX_HELD >> 30} GiB of compressed text; unpack it")


class _Metered(io.RawIOBase):
    def __init__(self, stream: BinaryIO, count: Callable[[int], object]) -> None:
        self._stream, self._count = stream, count

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        self._count(len(data))
        buffer[: len(data)] = data
        return len(data)


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a cut or damaged header for the end of the archive, and says nothing."""

    @classmethod
    def fromtarfile(cls, tar: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(tar)
        except tarfile.EOFHeaderError:  # type: ignore[attr-defined, unused-ignore]
            raise  # The block of zeros that ends a whole archive.
        except tarfile.HeaderError as error:
            raise tarfile.ReadError(str(error)) from None


def _path(archive: Entry, name: str) -> str:
    """A name is only text: it cannot lead out of its archive."""
    # PowerShell separates with backslashes.
    parts = name.replace("\\", "/").encode(errors="surrogateescape").decode(errors="backslashreplace").split("/")
    return f"{archive.path}/" + "/".join("%2E%2E" if part == ".." else part for part in parts if part not in ("", "."))


def _explained(error: Exception) -> str:
    return (
        str(error) if isinstance(error, ReadError) else f"damaged or cut archive: {str(error) or type(error).__name__}"
    )
