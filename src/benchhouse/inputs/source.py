"""One file as a loader sees it."""

from __future__ import annotations

import hashlib
import posixpath
from collections.abc import Callable, Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from ..errors import ReadError
from ..records import Run
from .entry import Entry
from .once import once
from .text import clean, is_mostly_text, looks_like_text, whole_lines

HEAD = 64 << 10
MAX_WHOLE_TEXT = 1 << 30


class Digest(NamedTuple):
    sha256: str
    length: int
    prefix_sha256: str | None


class Source:
    """Text comes decoded, with line feeds only, and without colour codes or CI timestamps. Lines count from 1."""

    def __init__(self, entry: Entry, labels: Mapping[str, str] | None = None) -> None:
        self.entry = entry
        self.path = entry.plain_path
        """The stored path, without a compression suffix."""
        self.name = posixpath.basename(self.path)
        self.labels = labels or {}
        """Labels that the user gave for this load."""
        self.run: Callable[[], Run] = _not_being_loaded
        """Start a run. One with neither samples nor problems is dropped."""
        self.cut_line: int | None = None
        """The last line's number if it lacks a line end, so may be cut short. Set before that line is seen."""
        self.cut_text = ""
        """That line."""
        self.passed_over: str | None = None
        """Why a loader that knows this kind of file leaves it alone. The user sees it if no other reads it."""
        self.line_count = 0
        self.ci_time: str | None = None
        self.prefix_length = 0
        """Set by the core to learn, in the same pass as the digest, whether an earlier version is a prefix."""
        with entry.open() as stream:
            self._start = stream.read(HEAD)
        self._is_short = len(self._start) < HEAD
        self._length: int | None = None
        self.is_text = looks_like_text(self._start)

    @once
    def head(self) -> str:
        """The first 64 KiB as text: enough to recognise a file by."""
        if self._is_short:
            return self.text
        return clean("".join(whole_lines([self._start])))[0]

    @once
    def text(self) -> str:
        """All of the text. A format whose files can be very large reads `lines` or `chunks` instead."""
        pieces, length = [], 0
        for _, piece in self._decoded():
            pieces.append(piece)
            length += len(piece)
            if length > MAX_WHOLE_TEXT:
                raise ReadError(f"larger than the limit of {MAX_WHOLE_TEXT >> 30} GiB for this format")
        return "".join(pieces)

    def starts_with(self, magic: bytes) -> bool:
        """For recognising a binary format."""
        return self._start.startswith(magic)

    def chunks(self) -> Iterator[tuple[int, str]]:
        """A few megabytes of whole lines at a time, each with the number of its first line."""
        return iter([(1, self.text)]) if self._is_short else self._decoded()

    def searchable(self) -> Iterator[str]:
        """The text in pieces, up to where it turns into binary data, as a self-extracting script does."""
        if self._is_short:
            return iter([self.text])
        return (clean(piece)[0] for piece in whole_lines(takewhile(is_mostly_text, self.blocks())))

    def lines(self, keep_times: bool = False) -> Iterator[tuple[int, str]]:
        """Each line with its number, and without its line end. `keep_times` leaves CI timestamps in place."""
        for first, text in self._decoded(keep_times) if keep_times else self.chunks():
            yield from enumerate(text.removesuffix("\n").split("\n"), first)

    def blocks(self) -> Iterator[bytes]:
        """The content as bytes. It ends where it did when it was hashed, even if the file is still growing."""
        return iter([self._start]) if self._is_short and self.is_text else self.entry.blocks(self._length)

    def sibling(self, name: str) -> Source | None:
        """A file beside this one, for a format that keeps part of its meaning there."""
        entry = self.entry.sibling(name)
        return Source(entry, self.labels) if entry else None

    @once
    def digest(self) -> Digest:
        hasher, length, prefix = hashlib.sha256(), 0, None
        for block in self.blocks():
            view = memoryview(block)
            if 0 <= (split := self.prefix_length - length) < len(block):
                hasher.update(view[:split])
                prefix, view = hasher.hexdigest(), view[split:]
            hasher.update(view)
            length += len(block)
        self._length = length
        return Digest(hasher.hexdigest(), length, prefix)

    @property
    def sha256(self) -> str:
        return self.digest.sha256

    def close(self) -> None:
        """Let go of the text. A source and its runs refer to each other, so it would wait for the garbage collector."""
        vars(self).clear()

    def _decoded(self, keep_times: bool = False) -> Iterator[tuple[int, str]]:
        first = 1
        for piece in whole_lines(self.blocks()):
            text, ci_time = clean(piece, keep_times)
            self.ci_time = self.ci_time or ci_time
            following = first + text.count("\n")
            if not piece.endswith("\n"):
                self.cut_line, self.cut_text = following, text[text.rfind("\n") + 1 :]
            self.line_count = max(self.line_count, following - 1)
            yield first, text
            first = following


def _not_being_loaded() -> Run:
    raise RuntimeError("runs can be recorded only on the source that is being loaded")
