"""Console output of Criterion.rs.

`time: [low estimate high]` gives each number a unit of its own. A name of more than 23 characters goes on the
line above. The same words with percentages are Criterion's comparison with its last run, and are not read.
Progress lines come on standard error, in no fixed order with the rest, and can swallow the name's own line.
"""

import re

from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.records import Case, field

from .common.cargo import Targets, metric_of

_LABEL = re.compile(r"(time|thrpt):\s+\[(?=[^\[]*$)")
_FIGURE = r"\s*(\d+(?:\.\d+)?(?:e[-+]?\d+)?|NaN|inf) +([^\s\]\d][^\s\]]*)"
_INTERVAL = re.compile(rf"{_FIGURE}{_FIGURE}{_FIGURE}\]")
_CHANGE = re.compile(r"\s*[-+\u2212]|[\d.]+%")
_PROGRESS = re.compile(r"Benchmarking (.+?)(?:: (Warming up for |Collecting \d|Analyzing)|:?$)")
_NO_NAME = re.compile(
    r"Warning: |Gnuplot |Criterion.rs |Running |test result: |Found \d+ outliers|\d+ \([\d.]+%\) |change:"
    r"|Performance has |No change in |Change within |(?:time|thrpt): "
)


@loader("criterion", markers=("time:   [", "time: [", ": Warming up for "))
def read(source: Source) -> None:
    run = source.run()
    targets = Targets(run)
    above = announced = ""
    case: Case | None = None
    started: dict[str, tuple[Case, int]] = {}
    finished: set[Case] = set()
    crash: tuple[str, int] | None = None
    for line, text in source.lines():
        text = text.strip()
        targets.notice(text)
        if progress := _PROGRESS.match(text):
            announced = progress[1]
            above = above if above in started else ""
            if progress[2] == "Warming up for ":
                started[announced] = targets.case(announced), line
        if (label := _LABEL.search(text)) and not _CHANGE.match(text, label.end()):
            if interval := _INTERVAL.match(text, label.end()):
                if label[1] == "time":
                    name = announced if progress else text[: label.start()].strip() or above or announced
                    case = targets.case(name) if name else None
                if case:
                    _add(case, label[1], interval, line)
                    finished.add(case)
                else:
                    run.damaged("this result follows no benchmark's name", line)
            elif finished or started:
                run.damaged("this result is damaged or cut short", line)
                case = None
            above = announced = ""
        elif " panicked at " in text or text.startswith("error: bench failed"):
            crash = crash or ((text, line) if finished or started else None)
        elif text and not progress and not _NO_NAME.match(text):
            above = text
    unfinished = [(each, line) for each, line in started.values() if each not in finished]
    for each, line in unfinished:
        each.failed(crash[0] if crash else "it did not finish", line)
    if crash and not unfinished and crash[0].startswith(("error", "thread 'main'")):
        run.failed(*crash)


def _add(case: Case, label: str, interval: re.Match[str], line: int) -> None:
    for statistic, group in (("low", 1), ("value", 3), ("high", 5)):
        value, unit = interval.group(group, group + 1)
        metric = "throughput" if label == "thrpt" else metric_of(unit)
        case.add(field(metric, unit, statistic=statistic), float(value), line)
