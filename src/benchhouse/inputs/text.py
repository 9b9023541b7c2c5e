"""Bytes to clean text, once for all loaders. Cleaning never changes a line's number."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator

import webencodings

from ..errors import ReadError

MAX_LINE = 512 << 20  # A JSON result with every request in it is one line.

# Jenkins' hidden notes, colours and cursor moves, links and Buildkite's timestamps, and character sets.
_ESCAPE = re.compile(r"\x1b(?:\[8mha:[^\x1b\n]*|\[[0-?]*[ -/]*[@-~]|[\]_][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([AB0]|[78=>])")
_ISO = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z"
# GitHub Actions and Azure, GitLab with its stream number, Jenkins, and `gh run view --log` with its job and step.
_JOB_AND_STEP = r"(?:[^\t\n]{1,300}+\t){2}(?=.{19}\.\d{7}Z)"
_CI_TIME = re.compile(rf"\n(?:({_ISO})(?: \d\d[OE][ +]| |(?=\n))|\[({_ISO})\] ?|{_JOB_AND_STEP}({_ISO}) )")
_CI_TIME_WINDOW = 1 << 16
_HOLE_IN_NUMBER = re.compile(r"\0(?<=[\d.]\0)\0+")  # Closing it would make up another number.
_CONTROL = bytes([*range(7), *range(14, 27), *range(28, 32)])


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Excel and older Windows tools write Windows-1252, in which "µs" and "é" are not valid UTF-8.
codecs.register_error("windows-1252", _as_windows_1252)


def looks_like_text(head: bytes) -> bool:
    """Real logs hold the odd NUL, so only a large share of control bytes marks a file as binary."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return True
    if b"\0\0\0" in head[1:8] and head[0]:  # A length, as before the long JSON header of safetensors weights.
        return False
    sample = head[:8192]
    return (len(sample) - len(sample.translate(None, _CONTROL))) * 20 <= len(sample)


def is_mostly_text(block: bytes) -> bool:
    """For any part of a file. NULs do not count, since UTF-16 and the holes that a crash leaves are full of them."""
    return looks_like_text(block[:: len(block) // 8192 | 1].replace(b"\0", b" "))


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


def clean(text: str, keep_times: bool = False) -> tuple[str, str | None]:
    """Whole lines without colour codes, NULs, stray BOMs and CI timestamps; and the first such timestamp."""
    if "\x1b" in text:
        text = _ESCAPE.sub("", text)
    if "\0" in text:
        text = _HOLE_IN_NUMBER.sub("\ufffd", text).replace("\0", "")
    text = text.replace("\ufeff", "").replace("\xa0", " ")  # Text copied from a web page has no-break spaces.
    start = text[:_CI_TIME_WINDOW]
    stamp = "Z" in start and _CI_TIME.search("\n" + start)
    if not stamp or keep_times:
        return text, None
    return _CI_TIME.sub("\n", "\n" + text)[1:], stamp[1] or stamp[2] or stamp[3]
