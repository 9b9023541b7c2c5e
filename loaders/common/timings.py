"""The line of statistics that TensorFlow's and TensorFlow Lite's benchmark_model both print, in microseconds."""

import re
from typing import NamedTuple

from benchhouse.records import Case

from .numbers import NUMBER, number
from .statistics import summary

_PAIR = re.compile(rf"\b(count|min|max|std|median|p\d+)=({NUMBER})")


class Spread(NamedTuple):
    """`count=9 first= curr= min= max= avg= std=`, or only `count=1 curr=` when all timings were equal."""

    text: str
    line: int

    def record(self, case: Case) -> int:
        """Record the spread of the case's latency, and give the number of inferences behind it."""
        printed = {name: number(value, self.line) for name, value in _PAIR.findall(self.text)}
        count = int(min(printed.pop("count", None) or 0, 1e15))
        for name, value in printed.items():
            # Only newer versions print a median. Were it the result, an upgrade would look like a change.
            case.add(summary("latency", "us", "middle" if name == "median" else name), value, self.line)
        return count
