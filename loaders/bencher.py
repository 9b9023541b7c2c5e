"""Bencher Metric Format: `{benchmark: {measure: {value, lower_value, upper_value}}}`.

Nothing but its shape marks the format, so every other loader is asked first. Units are kept on Bencher's server,
where a project can change even that of `latency`, so none is assumed. Its built-in measures have a plain direction.
"""

import re

from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.parsing.documents import SPACE, documents
from benchhouse.records import Better, field

from .common.entries import entry, json_number, metric_name

_KEY = r'\s*\{\s*"(?:[^"\\]|\\.)*"\s*:'
_SHAPE = re.compile(rf'{SPACE.pattern}{_KEY}{_KEY}\s*\{{\s*"(?:lower_|upper_)?value"\s*:\s*(?:"?[-\d]|null)')
_STATISTICS = {"value": "value", "lower_value": "low", "upper_value": "high"}
_BETTER: dict[str, Better] = {
    **dict.fromkeys(("latency", "build_time", "file_size", "instructions", "estimated_cycles"), "lower"),
    "throughput": "higher",
}


@loader("bencher", recognise=lambda source: bool(_SHAPE.match(source.head)), priority=-100)
def read(source: Source) -> None:
    for document, lines in documents(source):
        if not _has_the_shape(document):
            continue
        run = source.run()
        for benchmark, measures in document.items():
            lines.next(benchmark)
            for measure, figures in measures.items():
                with entry(run, lines.next(measure)):
                    metric = metric_name(measure)
                    for key in filter(figures.__contains__, _STATISTICS):
                        what = field(metric, None, statistic=_STATISTICS[key], better=_BETTER.get(metric))
                        run.case(benchmark).add(what, json_number(figures[key]), lines.peek(key))


def _has_the_shape(document: object) -> bool:
    return isinstance(document, dict) and all(
        isinstance(measures, dict) and all(isinstance(each, dict) and "value" in each for each in measures.values())
        for measures in document.values()
    )
