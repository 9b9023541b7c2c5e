"""Patterns with `*` and `?`, as SQL."""

from collections.abc import Iterable

from .connection import literal

_GLOB_TO_LIKE = str.maketrans({"!": "!!", "%": "!%", "_": "!_", "*": "%", "?": "_"})

Globs = str | Iterable[str] | None


def like_pattern(glob: str) -> str:
    """A pattern with `*` and `?` as one for `LIKE ... ESCAPE '!'`."""
    return glob.translate(_GLOB_TO_LIKE)


def matches_any(column: str, globs: Globs) -> str:
    """SQL for whether a column matches one of these patterns. With none, everything does."""
    patterns = map(like_pattern, as_list(globs) or ["*"])
    return "(" + " OR ".join(f"{column} LIKE {literal(each)} ESCAPE '!'" for each in patterns) + ")"


def as_list(texts: Globs) -> list[str]:
    """An argument that may be one text or several."""
    return [each for each in ([texts] if isinstance(texts, str) else texts or ()) if each]
