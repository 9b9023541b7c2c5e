"""Standard output and error that no reader and no encoding can make fail."""

import codecs
import io
import os
import sys
from typing import Any, TextIO

_IN_ASCII = {"µ": "u", "±": "~", "…": "...", "✅": "OK", "❌": "FAILED"}


class _Pipe(io.FileIO):
    """A reader that leaves early, as `head` does, must neither fail a command nor let a failed gate pass."""

    ends_command = has_failed = False

    def write(self, data: Any) -> int:
        if self.has_failed:  # Flushing what is left, at exit, would report the same error again.
            return len(data)
        try:
            return super().write(data)
        except BrokenPipeError:
            if self.ends_command:
                self.ends_command = False
                sys.exit(0)
            return len(data)
        except OSError:
            self.has_failed = True
            raise


def prepare() -> None:
    codecs.register_error("benchhouse", _spell_out)
    sys.stdout, sys.stderr = _prepared(sys.stdout, by_line=False), _prepared(sys.stderr, by_line=True)


def stop_when_reader_leaves() -> None:
    """For a command that has nothing to do but print, and may have millions of rows left."""
    if isinstance(pipe := getattr(getattr(sys.stdout, "buffer", None), "raw", None), _Pipe):
        pipe.ends_command = True


def wants_colour() -> bool:
    can_show = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return not os.environ.get("NO_COLOR") and (can_show or bool(os.environ.get("FORCE_COLOR")))


def _prepared(stream: TextIO | None, by_line: bool) -> TextIO:
    """A terminal keeps its encoding. Files and pipes get UTF-8 in any locale, so that no name loses a letter."""
    if stream is None:  # It was closed before we started.
        return open(os.devnull, "w", encoding="utf-8", errors="benchhouse")
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if stream.isatty():
        stream.reconfigure(errors="benchhouse")
        return stream
    encoding = stream.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8"
    pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False), 1 << 16)
    return io.TextIOWrapper(pipe, encoding, "benchhouse", line_buffering=by_line or stream.write_through)


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end]
    return "".join(_IN_ASCII.get(each) or each.encode("unicode_escape").decode() for each in letters), error.end
