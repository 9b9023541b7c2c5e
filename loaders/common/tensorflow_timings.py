"""The line of statistics that TensorFlow's and TensorFlow Lite's benchmark_model both print, in microseconds."""

import re

from benchhouse.parsing.numbers import NUMBER
from benchhouse.parsing.statistics import summary
from benchhouse.records import Field

_COUNT = re.compile(r"\bcount=(\d{1,15}) ")
_SPREAD = re.compile(rf"\b(min|max|std|median|p\d+)=({NUMBER})(?=\s|$)")


def spread(text: str) -> tuple[int | None, dict[Field, str]]:
    """The count and spread in `count=9 first= curr= min= max= avg= std=`; equal timings give only `count=9 curr=`."""
    count = _COUNT.search(text)
    # Only newer versions print a median. Were it the result, an upgrade would look like a change.
    printed = {"middle" if name == "median" else name: value for name, value in _SPREAD.findall(text)}
    return int(count[1]) if count else None, {summary("latency", "us", name): value for name, value in printed.items()}
