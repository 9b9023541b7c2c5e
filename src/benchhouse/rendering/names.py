"""Places and settings as people read them."""

from collections.abc import Mapping


def place(path: object, line: int | None) -> str:
    return f"{path}:{line}" if line else str(path)


def settings(pairs: Mapping[str, object], between: str = " ") -> str:
    """Params or labels as `key=value`."""
    return between.join(f"{key}={value}" for key, value in pairs.items())
