"""Shell traces of TensorFlow's oneDNN on/off benchmark, filtered or not, and plain benchmark_model logs.

A settings line applies until the next one. A command or a `Graph:` line opens an attempt and a timing line closes
it. An attempt left open is reported, never stored as zero. Filtering keeps only the traced lines and the timings,
so nothing else may decide a case's params, the run's time or its key.
"""

import re
from dataclasses import dataclass, field

from benchhouse.errors import ReadError
from benchhouse.inputs.source import Source
from benchhouse.inputs.subjects import subject_of
from benchhouse.inputs.times import parse_time
from benchhouse.loader import loader
from benchhouse.parsing.numbers import MAY_BE_CUT, NUMBER, number
from benchhouse.parsing.statistics import summary
from benchhouse.records import Case, Run

from .common.model_names import is_telling, model_names
from .common.tensorflow_timings import spread

_SETTINGS = re.compile(r"BATCH=(\d{1,9}), ONEDNN=(\d{1,9})")
_COMMAND = re.compile(r"(?:^|\s)\++ (?!echo |export )\S")
_FLAG = re.compile(r"""--(graph|input_layer_shape|num_threads)=(?:([^\s'"]+)|['"]([^'"]*))""")
_QUOTED_FLAG = re.compile(r"'--(graph)=([^']*)()'")
_HEADER = re.compile(r"benchmark_model\.cc:\d+\]? (Graph|Input shapes|Num threads): \[(.*)\]")
_FLAG_OF = {"Graph": "graph", "Input shapes": "input_layer_shape", "Num threads": "num_threads"}
_TIMING = re.compile(rf"(Warmup|no stats|with stats): ({NUMBER})(?<!,)(?=,|\s|$)")
_STATISTIC_OF = {"Warmup": "warmup", "no stats": "mean", "with stats": "with_stats"}
_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)?")


@dataclass
class _Attempt:
    line: int
    settings: tuple[int, int] | tuple[None, None]
    flags: dict[str, str]
    is_traced: bool = False
    has_header: bool = False
    spreads: list[tuple[str, int]] = field(default_factory=list)
    timing: str = ""
    failure: str = "no timing was printed"

    def is_tensorflow(self) -> bool:
        """TensorFlow Lite's tool has the same name and flags."""
        has_evidence = bool(self.timing) or self.has_header or self.settings[0] is not None
        return has_evidence and not self.flags.get("graph", "").endswith("lite")


@loader("onednn", markers=("benchmark_model.cc", "ONEDNN=", "no stats: "))
def read(source: Source) -> None:
    attempts, batch_sizes = _attempts(source)
    attempts = [each for each in attempts if each.is_tensorflow()]
    if not attempts:
        return
    run = source.run()
    run.precision = int(any(each.has_header for each in attempts))
    run.labels["batch_sizes"] = ",".join(map(str, sorted(batch_sizes)))
    names = model_names(each.flags["graph"] for each in attempts if "graph" in each.flags)
    told = []
    for each in attempts:
        name = names.get(each.flags.get("graph", ""), "").removeprefix("tf-graphs/")
        batch, onednn = each.settings
        threads = each.flags.get("num_threads")
        case = run.case(
            name or "benchmark_model",
            batch_size=batch,
            onednn=onednn,
            input_shape=each.flags.get("input_layer_shape") if batch is None else None,
            threads=None if threads == "-1" else threads,
            source=subject_of(source.path) if not name or (batch is None and not is_telling(name)) else None,
        )
        try:
            _record(run, case, each, is_cut=each.line == source.cut_line)
        except ReadError as error:
            run.damaged(str(error), each.line, case)
        told.append((case.id, each.timing.strip()))
    # Timing lines hold the time of day. Without one, only the folder tells two failed sweeps apart.
    run.key = ("onednn", *told, None if any(timing for _, timing in told) else source.path.rpartition("/")[0])


def _attempts(source: Source) -> tuple[list[_Attempt], set[int]]:
    attempts: list[_Attempt] = []
    batch_sizes: set[int] = set()
    settings: tuple[int, int] | tuple[None, None] = None, None
    current: _Attempt | None = None
    for line, text in source.lines():
        if "ONEDNN=" in text and (match := _SETTINGS.search(text)):
            settings, current = (int(match[1]), int(match[2])), None
            batch_sizes.add(int(match[1]))
        elif "--graph=" in text and _COMMAND.search(text):
            flags = {name: bare or quoted for name, bare, quoted in _FLAG.findall(text) + _QUOTED_FLAG.findall(text)}
            attempts.append(current := _Attempt(line, settings, flags, is_traced=True))
        elif "no stats:" in text and (current or "with stats:" in text):
            if not current:
                attempts.append(current := _Attempt(line, settings, {}))
            current.line, current.timing, current = line, text, None
        elif "benchmark_model.cc" not in text:
            continue
        elif match := _HEADER.search(text):
            if match[1] == "Graph" and (not current or current.has_header):
                attempts.append(current := _Attempt(line, settings, {}))
            if current:
                current.has_header = True
                current.flags |= {} if current.is_traced else {_FLAG_OF[match[1]]: match[2]}
        elif current and " count=" in text:
            current.spreads.append((text, line))
        elif current and (" E " in text or "failed" in text):
            current.failure = text.partition("] ")[2] or text
    return attempts, batch_sizes


def _record(run: Run, case: Case, attempt: _Attempt, is_cut: bool) -> None:
    line, text = attempt.line, attempt.timing
    if not text:
        case.failed(attempt.failure, line)
        return
    printed = {
        match[1]: number(match[2], line) for match in _TIMING.finditer(text) if not is_cut or text[match.end() :]
    }
    if "no stats" not in printed:
        raise ReadError("the timing is damaged, or ends a last line that may be cut short")
    if is_cut:
        case.warn(MAY_BE_CUT, line, "cut")
    if not run.started_at and (time := _TIME.search(text)):
        run.started_at = parse_time(time[0], line)
    if not printed["no stats"]:
        case.warn("the time is 0, so nothing was measured", line, "zero_time")
        return
    # Statistics are printed for the warm-up, if there is one, then without and with per-node timing.
    statistics, statistics_line = attempt.spreads[-2] if len(attempt.spreads) > 1 else ("", line)
    count, figures = spread(statistics)
    for what, figure in figures.items():
        case.add(what, number(figure, statistics_line), statistics_line)
    for name, value in printed.items():
        case.add(summary("latency", "us", _STATISTIC_OF[name]), value or None, line, count if name == "no stats" else 0)
