"""The names that a loader plugin needs. They stay importable from here wherever they are defined."""

from importlib import import_module
from typing import Any

from .errors import ReadError
from .inputs.source import Source
from .inputs.subjects import subject_of
from .inputs.times import parse_time
from .loader import Loader, loader
from .records import Case, Field, Run, field


def _common(module: str, *names: str) -> list[Any]:
    """Type checkers cannot follow the mapping of loaders/ to benchhouse.loaders."""
    return [getattr(import_module(f"benchhouse.loaders.common.{module}"), name) for name in names]


NUMBER, number = _common("numbers", "NUMBER", "number")
documents, is_json = _common("documents", "documents", "is_json")
[summary] = _common("statistics", "summary")
[Table] = _common("table", "Table")

__all__ = [
    "NUMBER", "Case", "Field", "Loader", "ReadError", "Run", "Source", "Table",
    "documents", "field", "is_json", "loader", "number", "parse_time", "subject_of", "summary",
]  # fmt: skip
