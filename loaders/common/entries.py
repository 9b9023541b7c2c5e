"""Entries of a JSON result file: their numbers, their names, and damage that spoils one entry only."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache

from benchhouse.errors import ReadError
from benchhouse.inputs.times import parse_time
from benchhouse.parsing.numbers import number
from benchhouse.records import Case, Run

_WORD_BREAK = re.compile(r"(?<=[a-z][a-z0-9])(?=[A-Z][a-z])|[^\w%]+")
_FIRST_MILLISECONDS = 1e11  # In 1973; as seconds, after the year 5000.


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
    """Date a run by text, month first as C prints it, or by (milli)seconds since 1970. A bad date spoils nothing."""
    try:
        if isinstance(time, int | float):
            run.started_at = datetime.fromtimestamp(time if time < _FIRST_MILLISECONDS else time / 1000, UTC)
        elif time:
            run.started_at = parse_time(str(time), line, day_first=False)
    except (ReadError, ValueError, OverflowError, OSError) as error:
        run.warn(f"the run's time was not read: {error}", line)


@lru_cache(maxsize=4096)
def metric_name(text: str) -> str:
    """A name that a benchmark's author chose, in lower case with underscores: `hits/op` gives `hits_per_op`."""
    return _WORD_BREAK.sub("_", text.replace("/", " per ")).strip("_").lower() or text


class DistinctCases:
    """For a tool that never lists one benchmark twice: a second entry under the same name is something else."""

    def __init__(self, run: Run) -> None:
        self._run, self._seen = run, Counter[Case]()

    def case(self, benchmark: str, /, **params: object) -> Case:
        first = self._run.case(benchmark, **params)
        self._seen[first] += 1
        return first if self._seen[first] == 1 else self._run.case(benchmark, **params, occurrence=self._seen[first])


def beside(own: Mapping[str, object], users: Mapping[str, object]) -> dict[str, object]:
    """A tool's params and its user's. A user's param that has the name of one of the tool's gets a prefix."""
    return {**own, **{f"param_{key}" if key in own else key: value for key, value in users.items()}}
