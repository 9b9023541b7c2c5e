"""Text on its way into the warehouse: valid, without secrets, and with one spelling for equal settings."""

import json
from collections.abc import Mapping
from functools import lru_cache
from unicodedata import normalize

from .masking import is_secret, masked

_encode = json.JSONEncoder(sort_keys=True, ensure_ascii=False, separators=(",", ":")).encode


@lru_cache(maxsize=4096)
def storable(text: str) -> str:
    """Text with secrets masked, and with the lone surrogates that JSON escapes can produce replaced."""
    composed = normalize("NFC", masked(text))  # macOS writes accents as separate characters.
    return composed.encode(errors="replace").decode()


def as_json(pairs: Mapping[str, object]) -> str:
    """Params, labels or context as JSON with sorted keys. Missing values and secrets are left out.

    Every value becomes text, so that `4`, `4.0` and `"4"` from a tool's console and JSON output agree.
    """
    members = [_member(key, _as_text(value)) for key, value in sorted(pairs.items()) if value is not None]
    return "{" + ",".join(filter(None, members)) + "}"


@lru_cache(maxsize=4096)
def _member(key: str, text: str) -> str | None:
    return f"{_encode(storable(key))}:{_encode(storable(text))}" if text and not is_secret(key, text) else None


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool | list | dict):
        return _encode(value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
