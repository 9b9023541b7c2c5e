"""Analysis logs of stacked-layer models on edge accelerators.

A `model:` line holds until the next one and a `->DEVICE:` line until the next device; five statistics follow.
Nothing inside says what was measured, so the file's name does. Only the sync batch log has section titles.
"""

import re

from benchhouse.errors import ReadError
from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.parsing.numbers import MAY_BE_CUT, number
from benchhouse.parsing.statistics import summary
from benchhouse.records import Case

_LAYOUT = re.compile(r"(?i)\n[ \t]*->[^\n:]+:\s+(?:min|mean|median|max|std)[ \t]*:")
_STATISTIC = re.compile(r"(?i)(min|mean|median|max|std)\s*:(.*)")
_DEVICE = re.compile(r"->\s*(.+?)\s*:")
_MODEL = re.compile(r"(\S+?)(?:_stacked(\d+))?\s*:")
_SECTIONS = {"avg of inference": "batch", "first of inference": "first_batch", "differ": "first_minus_batch"}
_NAMED_MODE = re.compile(r"(?<![a-z])(single|async|sync|energy)(?![a-z])")
_MODES = ("single", "async", "energy")


@loader("stacked-layers", recognise=lambda source: "->" in source.head and bool(_LAYOUT.search(source.head)))
def read(source: Source) -> None:
    run = source.run()
    mode = _mode_of(source)
    run.key = (source.sha256, mode)
    model: re.Match[str] | None = None
    case: Case | None = None
    seen: set[str] = set()
    for line, text in source.lines():
        text = text.strip()
        if statistic := _STATISTIC.match(text):
            name = statistic[1].lower()
            if name in seen:  # The line that opened this block is lost, so its numbers belong to no known case.
                run.damaged("these statistics follow no device line", line)
                case, seen = None, set()
            seen.add(name)
            if case:
                try:
                    _add(case, mode, name, statistic[2], line, is_cut=line == source.cut_line)
                except ReadError as error:
                    run.damaged(str(error), line, case)
        elif device := _DEVICE.fullmatch(text):
            if mode is None:
                raise ReadError(
                    "the name does not say what was measured: put single, async or energy in it, "
                    "or pass --label mode=single",
                    line,
                )
            case = model and run.case(model[1], depth=int(model[2] or 1), device=device[1], mode=mode)
            seen = set()
        elif title := next(
            (each for start, each in _SECTIONS.items() if text.lower().startswith(start) and " " in text), None
        ):
            mode, model, case = title, None, None
            run.key = None
        elif text.strip("-"):
            was_reading = bool(run.cases)
            model, case = _MODEL.fullmatch(text), None
            if not model and was_reading:
                run.damaged(f"expected a model, a device or a statistic, not {text[:40]!r}", line)


def _mode_of(source: Source) -> str | None:
    if source.labels.get("mode") in _MODES:
        return source.labels["mode"]
    named = set(_NAMED_MODE.findall(source.name.lower()))
    if "energy" in named:
        return "energy"
    return named.pop() if len(named) == 1 and named <= set(_MODES) else None


def _add(case: Case, mode: str | None, statistic: str, text: str, line: int, is_cut: bool) -> None:
    if is_cut:
        raise ReadError(MAY_BE_CUT)
    if mode == "energy":
        what = summary("energy", "mWh", statistic)
    elif mode == "first_minus_batch":
        what = summary("latency_difference", "s", statistic, None)
    else:
        what = summary("latency", "s", statistic)
    case.add(what, number(text, line, "," if "," in text else "."), line)
