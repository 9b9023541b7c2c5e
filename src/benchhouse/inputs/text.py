"""Bytes to clean text, once for all loaders. Cleaning never changes a line's number."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator

import webencodings

from ..errors import ReadError

MAX_LINE = 512 << 20  # A JSON result with every request in it is one line.

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([AB0])")
_ISO = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z"
# GitHub Actions and Azure, GitLab with its stream number, and Jenkins.
_CI_TIME = re.compile(rf"\n(?:({_ISO})(?: \d\d[OE][ +]| |(?=\n))|\[({_ISO})\] ?)")
_CI_TIME_WINDOW = 1 << 16
_CONTROL = bytes([*range(7), *range(14, 27), *range(28, 32)])


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Excel and older Windows tools write Windows-1252, in which "µs" and "é" are not valid UTF-8.
codecs.register_error("windows-1252", _as_windows_1252)


def looks_like_text(head: bytes) -> bool:
    """Real logs hold the odd NUL, so only a large share of control bytes marks a file as binary."""
    sample = head[:8192]
    control = len(sample) - len(sample.translate(None, _CONTROL))
    return control * 20 <= len(sample) or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def whole_lines(blocks: Iterable[bytes]) -> Iterator[str]:
    """Decode blocks of bytes into pieces that end with a line feed; the last may lack it."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    pending: list[str] = []
    length = 0
    for decoded in webencodings.iter_decode(blocks, "utf-8", errors="windows-1252")[0]:
        text = newlines.decode(decoded)
        end = text.rfind("\n") + 1
        if end:
            yield "".join((*pending, text[:end]))
            pending, length = [], 0
        if end < len(text):
            pending.append(text[end:])
            length += len(text) - end
        if length > MAX_LINE:
            raise ReadError(f"a line is longer than the limit of {MAX_LINE >> 20} MiB")
    if rest := "".join((*pending, newlines.decode("", final=True))):
        yield rest


def clean(text: str) -> tuple[str, str | None]:
    """Whole lines without colour codes, NULs, stray BOMs and CI timestamps; and the first such timestamp."""
    if "\x1b" in text:
        text = _ESCAPE.sub("", text)
    text = text.replace("\0", "").replace("\ufeff", "")
    stamp = _CI_TIME.search("\n" + text[:_CI_TIME_WINDOW])
    if not stamp:
        return text, None
    return _CI_TIME.sub("\n", "\n" + text)[1:], stamp[1] or stamp[2]
