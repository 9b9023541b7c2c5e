"""Console logs in which a tool is started several times, each time on one model.

An invocation is held until the log ends, since only then is it known whether it failed and what else ran.
Invocations with one model and the same settings are samples of one series.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

from benchhouse.errors import ReadError
from benchhouse.inputs.source import Source
from benchhouse.inputs.subjects import subject_of
from benchhouse.parsing.numbers import MAY_BE_CUT, number
from benchhouse.records import Field, Run
from benchhouse.storable import as_json, storable

from .model_names import is_telling, model_names

_OPTION = re.compile(r"(?<!\S)-\S+(?: [^-\s]\S*)?")
_OUTPUT_OPTION = re.compile(r"(?<!\S)(?:--(?:save|export|dump)\S*|-f \S+)|[|>].*")


@dataclass
class Invocation:
    line: int
    model: str | None = None
    """A name or a path. Without one, the log's path says what was measured."""
    command: str = ""
    params: dict[str, object] = field(default_factory=dict)
    labels: dict[str, object] = field(default_factory=dict)
    started_at: datetime | None = None
    numbers: dict[Field, tuple[float | None, int]] = field(default_factory=dict)
    """With their lines."""
    damage: list[tuple[str, int]] = field(default_factory=list)
    count: int | None = None
    """How many inferences the means and medians cover."""
    failure: tuple[str, int] | None = None
    failure_kind: str = "failed"
    warnings: list[tuple[str, int, str]] = field(default_factory=list)

    def add(self, what: Field, text: str, line: int, is_cut: bool = False) -> None:
        """Hold a number. One that is printed twice counts once."""
        if is_cut:
            self.warnings.append((MAY_BE_CUT, line, "cut"))
        elif what not in self.numbers:
            try:
                self.numbers[what] = number(text, line), line
            except ReadError as error:
                self.numbers[what] = None, line
                self.damage.append((str(error), line))


def record(source: Source, tool: str, invocations: Iterable[Invocation]) -> list[Run]:
    """Record invocations, as one run for each set of hardware and versions."""
    invocations = [each for each in invocations if each.numbers or each.failure or each.warnings]
    names = model_names(each.model for each in invocations if each.model)
    runs: dict[str, Run] = {}
    alike: dict[tuple[str, str | None, str], list[Invocation]] = defaultdict(list)
    labels: dict[str, object] = {}
    hardware = as_json(labels)
    for each in invocations:
        if each.labels:  # One that fails early has not yet named its hardware.
            labels = labels | each.labels
            hardware = as_json(labels)
        if hardware not in runs:
            runs[hardware] = source.run()
            runs[hardware].labels, runs[hardware].started_at = labels, each.started_at
        alike[hardware, names.get(each.model or ""), as_json(each.params)].append(each)
    for (hardware, name, _), group in alike.items():
        given = [_options(each.command) for each in group]
        words = Counter(word for each in given for word in set(each))
        subject = None if is_telling(name) else subject_of(source.path)
        commands = sum(bool(each.command) for each in group)
        for part, each in enumerate(group, 1):
            # Options that no param covers still make a difference, and two unnamed models are not known to be one.
            options = " ".join(word for word in given[part - 1] if words[word] < commands)
            unnamed = {"source": subject, "part": part if part > 1 and not name else None}
            _record(runs[hardware], name or tool, {**unnamed, **each.params, "options": options}, each)
    return list(runs.values())


@lru_cache(maxsize=64)
def _options(command: str) -> list[str]:
    """The command's options, less those that only name its output. Secrets are masked while their flags are there."""
    return _OPTION.findall(_OUTPUT_OPTION.sub("", storable(command)))


def _record(run: Run, name: str, params: dict[str, object], each: Invocation) -> None:
    case = run.case(name, **params)
    if each.failure:
        case.failed(*each.failure, each.failure_kind)
        return
    for warning in each.warnings:
        case.warn(*warning)
    for damage in each.damage:
        run.damaged(*damage, case)
    for what, (value, line) in each.numbers.items():
        case.add(what, value, line, each.count if what.statistic in ("mean", "median") else None)
