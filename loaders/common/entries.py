"""Entries of a JSON result file: their numbers, their names, and damage that spoils one entry only."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache

from benchhouse.errors import ReadError
from benchhouse.inputs.times import parse_time
from benchhouse.records import Run

from .numbers import number

_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])|[^\w%]+")


@contextmanager
def entry(run: Run, line: int) -> Iterator[None]:
    """Report an entry that lacks a key or holds the wrong type, and go on to the next."""
    try:
        yield
    except ReadError as error:
        run.damaged(str(error), line)
    except KeyError as error:
        run.damaged(f"this entry has no {error}", line)
    except (TypeError, ValueError, AttributeError, IndexError, OverflowError) as error:
        run.damaged(f"this entry is not laid out as expected ({error})", line)


def json_number(value: object) -> float | None:
    """A JSON value as a number. Tools write `null` or `""` for none, and `"NaN"` in quotes."""
    if type(value) is float or value is None:
        return value
    if type(value) is int:
        return float(value)
    return number(str(value), mark=None)


def is_number(value: object) -> bool:
    return type(value) in (int, float)


def set_start(run: Run, time: object, line: int | None) -> None:
    """Date a run by text or by milliseconds since 1970. The numbers are still good if the date is not."""
    try:
        if isinstance(time, int | float):
            run.started_at = datetime.fromtimestamp(time / 1000, UTC)
        elif time:
            run.started_at = parse_time(str(time), line)
    except (ReadError, ValueError, OverflowError, OSError) as error:
        run.warn(f"the run's time was not read: {error}", line)


@lru_cache(maxsize=4096)
def metric_name(text: str) -> str:
    """A name that a benchmark's author chose, in lower case with underscores: `hits/op` gives `hits_per_op`."""
    return _WORD_BREAK.sub("_", text.replace("/", " per ")).strip("_").lower() or text
