"""Output of `cargo bench` with libtest or the bencher crate, and Criterion's `--output-format bencher`.

The figure is a median. What follows `+/-` is a range in libtest and a deviation in Criterion, and nothing says
which. The name is printed before the benchmark runs, so other output can push the figure to a later line.
"""

import re

from benchhouse.errors import ReadError
from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.parsing.numbers import NUMBER, number
from benchhouse.records import Case, field

from .common.cargo import Targets, metric_of

_RESULT = re.compile(rf"bench:\s+({NUMBER}) (\S+) \(\+/- ({NUMBER})\)(?:\s+= ({NUMBER}) (MB/s))?(.*)")


@loader("cargo-bench", markers=("bench: ", "error: bench failed"))
def read(source: Source) -> None:
    run = source.run()
    targets = Targets(run)
    name: str | None = None
    unmeasured: list[tuple[Case, str, int]] = []
    block_start, measured, is_test_run = 0, False, False
    for line, text in source.lines():
        text = text.strip()
        targets.notice(text)
        if text.startswith("test result:"):
            if is_test_run:  # Under `cargo bench` no test passes: this was `cargo test` in the same log.
                del unmeasured[block_start:]
            block_start, name, is_test_run = len(unmeasured), None, False
        elif text.startswith("test ") and " ..." in text:
            name, _, text = (part.strip() for part in text.removeprefix("test ").partition(" ..."))
        if name is None:
            continue
        if "bench:" in text:
            try:
                _add(targets.case(name), text[text.index("bench:") :], line)
            except ReadError as error:
                run.damaged(str(error), line, targets.case(name))
            name, measured = None, True
        elif text == "ok" or text == "FAILED" or text.startswith("ignored"):
            is_test_run = is_test_run or text == "ok"
            unmeasured.append((targets.case(name), text, line))
            name = None
        elif text.startswith("error: bench failed") or line == source.cut_line:
            unmeasured.append((targets.case(name), "FAILED", line))
            name = None
    for case, outcome, line in unmeasured:
        if outcome == "FAILED":
            case.failed("it failed or did not finish", line)
        elif measured and outcome != "ok":  # Mostly unit tests, which look just like a benchmark that is ignored.
            case.note(outcome, line)


def _add(case: Case, text: str, line: int) -> None:
    result = _RESULT.match(text)
    if not result:
        raise ReadError("the result is damaged or cut short")
    median, unit, spread, rate, rate_unit, rest = result.groups()
    case.add(field(metric_of(unit), unit, statistic="median"), number(median), line)
    case.add(field(metric_of(unit), unit, statistic="spread"), number(spread), line)
    if rate:
        case.add(field("throughput", rate_unit, statistic="median"), number(rate), line)
    elif rest.lstrip().startswith("="):
        raise ReadError("the throughput is damaged or cut short")
