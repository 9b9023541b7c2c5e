"""Compressed streams, known by their first bytes: a pipe has no name, and browsers keep `.gz` on what they inflate."""

from __future__ import annotations

import re
from io import BufferedReader
from typing import BinaryIO, cast

SUFFIXES = (".gz", ".zst", ".bz2", ".xz")
MAX_EXPANSION = 2000  # Repetitive logs shrink a few hundred times.
_ALWAYS_ALLOWED = 256 << 20
_MAGIC = re.compile(
    rb"(?P<gzip>\x1f\x8b\x08)|(?P<zstd>\x28\xb5\x2f\xfd|\x50\x2a\x4d\x18)|(?P<bz2>BZh[1-9]1AY)|(?P<xz>\xfd7zXZ\x00)"
)


def expansion_limit(size: int) -> int:
    """How many bytes this many may expand to."""
    return max(MAX_EXPANSION * size, _ALWAYS_ALLOWED)


def decompressed(stream: BufferedReader) -> BinaryIO:
    """The stream's content; the stream itself if it is not compressed. The caller still closes `stream`."""
    magic = _MAGIC.match(stream.peek(8))
    if not magic:
        return stream
    if magic.lastgroup == "xz":
        import lzma

        return cast(BinaryIO, lzma.open(stream))
    import pyarrow as pa

    return cast(BinaryIO, pa.CompressedInputStream(stream, magic.lastgroup))


def without_suffix(path: str) -> str:
    return path.rpartition(".")[0] if path.lower().endswith(SUFFIXES) else path
