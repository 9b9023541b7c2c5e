"""The names that a loader plugin needs. They stay importable from here wherever they are defined."""

from .errors import ReadError
from .inputs.source import Source
from .inputs.subjects import subject_of
from .inputs.times import parse_time
from .loader import Loader, loader
from .parsing.documents import documents, is_json
from .parsing.numbers import NUMBER, number
from .parsing.statistics import summary
from .parsing.table import Table
from .records import Case, Field, Run, field

__all__ = [
    "NUMBER", "Case", "Field", "Loader", "ReadError", "Run", "Source", "Table",
    "documents", "field", "is_json", "loader", "number", "parse_time", "subject_of", "summary",
]  # fmt: skip
