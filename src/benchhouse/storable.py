"""Text on its way into the warehouse: valid, without secrets, and with one spelling for equal settings."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from unicodedata import normalize

_SECRET_NAME = re.compile(
    r"(?i)api[-_]?key|secret|passw(or)?d|credential|authorization|(?:^|[-_.])(?:hf|auth|access)[-_]?token$"
)
_SECRET_HINT = re.compile("key|secret|passw|token|bearer|authorization|://")  # Ten times cheaper to rule out.
_SECRET_VALUE = re.compile(
    r"""(?ix) (
        (?: api[-_]?key | secret(?:[-_]\w{1,12}){0,2} | passw(?:or)?d | (?:hf|hub|auth|access|api|gh|github)[-_]?token
          | [?&]token ) ['"]? (?:=|:\ ?) ['"]?
        | --(?: [\w-]{0,20}api[-_]?key | password | (?:hf-|auth-|access-)?token ) [=\ ] ['"]?
        | \b(?:bearer|authorization:\ ?(?:basic|token))\  | ://[^/\s:@]{1,64}:(?=[^/\s@]{1,256}@)
    ) [^\s'",&@]+"""
)
_encode = json.JSONEncoder(sort_keys=True, ensure_ascii=False, separators=(",", ":")).encode


@lru_cache(maxsize=4096)
def storable(text: str) -> str:
    """Text with secrets masked, and with the lone surrogates that JSON escapes can produce replaced."""
    masked = _SECRET_VALUE.sub(r"\1***", text) if _SECRET_HINT.search(text.lower()) else text
    return normalize("NFC", masked).encode(errors="replace").decode()  # macOS writes accents as separate characters.


def as_json(pairs: Mapping[str, object]) -> str:
    """Params, labels or context as JSON with sorted keys. Missing values and secrets are left out.

    Every value becomes text, so that `4`, `4.0` and `"4"` from a tool's console and JSON output agree.
    """
    members = [_member(key, _as_text(value)) for key, value in sorted(pairs.items()) if value is not None]
    return "{" + ",".join(filter(None, members)) + "}"


@lru_cache(maxsize=4096)
def _member(key: str, text: str) -> str | None:
    return f"{_encode(storable(key))}:{_encode(storable(text))}" if text and not _SECRET_NAME.search(key) else None


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool | list | dict):
        return _encode(value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
