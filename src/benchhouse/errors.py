"""Errors that are meant for the user, who sees the message and no traceback."""

from collections.abc import Iterable


class BenchError(Exception):
    """Nothing could be done. The message says where, what, and what to do next."""

    exit_status = 2


class ReadError(ValueError):
    """A file, or one line of it, cannot be read. It becomes a problem, and loading goes on."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that names the near matches, with a leading space, or nothing."""
    from difflib import get_close_matches

    matches = get_close_matches(name, list(known))
    return f" Did you mean {' or '.join(matches)}?" if matches else ""
