"""The retry rounds of one Paddle CI job.

Each round prints every case again, so a case is held until it is reprinted or the job ends. Only its last printing
feeds `results`; earlier ones are samples whose statistic starts with `retried_`.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from math import isfinite, isnan
from struct import Struct
from typing import NamedTuple

from benchhouse import records
from benchhouse.inputs.source import Source
from benchhouse.records import Case, Field

_TITLE = re.compile(r"(.+?)(?:_(\d{1,9}))?(?: \((\w+)\))?")
_DEFAULT_RETRIES = 3
_GPU_LIMIT_PCT = 5


Times = tuple[int, float, float, float]
"""The line, the change (NaN if none is printed), develop's time and the PR's. Line 0 stands for no such line."""

NO_TIMES: Times = (0, 0, 0, 0)
_NUMBERS = Struct("qdddqdddqd")


@dataclass(slots=True)
class Block:
    """One printing of one case, as it is read."""

    title: str
    direction: str | None = None
    parameters: list[str] | None = None
    gpu: Times = NO_TIMES
    total: Times = NO_TIMES
    diff: tuple[int, float] = (0, 0)

    @property
    def is_timed(self) -> bool:
        return bool(self.gpu[0] or self.total[0])


class _Held(NamedTuple):
    """A block in a quarter of the memory."""

    round: int
    case: Case
    direction: str | None
    parameters_hash: int
    is_timed: bool
    numbers: bytes


class Job:
    def __init__(self, source: Source) -> None:
        self.source, self.run = source, source.run()
        self._round, self._last_round, self._is_announced = 0, 0, False
        self._held: dict[str, tuple[_Held, ...]] = {}
        self._failures: list[tuple[int, str, list[Case], str, str, int]] = []
        self._untitled = 0

    def retry(self, is_announced: bool) -> None:
        self._round += 1
        self._untitled = 0
        self._is_announced |= is_announced

    def next_job(self) -> Job:
        self.finish()
        return Job(self.source)

    def take(self, block: Block) -> Job:
        """Hold a finished block, and give the job that it belongs to."""
        if not block.title:
            if not block.is_timed:
                return self
            self._untitled += 1
            block.title = f"untitled_{self._untitled}"
        held, kind = self._held.get(block.title, ()), (block.direction, block.is_timed)
        if held and held[0].round == self._round and (held[0].direction, held[0].is_timed) == kind:
            # A log can be filtered down to the checker's lines, or hold several jobs.
            has_failed = bool(self._failures) and self._failures[-1][0] == self._round
            if self._is_announced or (has_failed and self._round >= _DEFAULT_RETRIES):
                return self.next_job().take(block)
            if has_failed:
                self.retry(is_announced=False)
        parameters = "\n".join(block.parameters or ())
        is_reprint = held and (held[0].direction, held[0].parameters_hash) == (block.direction, hash(parameters))
        case = held[0].case if is_reprint else self._case(block.title, block.direction, parameters)
        numbers = _NUMBERS.pack(*block.gpu, *block.total, *block.diff)
        taken = _Held(self._round, case, block.direction, hash(parameters), kind[1], numbers)
        self._held[block.title] = (*self._of_this_round(held), taken)
        self._last_round = self._round
        return self

    def fail(self, kind: str, title: str, message: str, line: int) -> None:
        held = self._held.get(title, ())
        if kind == "unparsed":
            held = self._held[title] = self._of_this_round(held)
        self._last_round = self._round
        # Both directions of an fp16 case have one title. The slower fails first, and a second line is the other.
        named = [each for each in held if each.is_timed == (kind == "speed")]
        named.sort(key=_gpu_change, reverse=True)
        last = self._failures[-1] if self._failures else None
        if last and (last[0], last[1], last[3]) == (self._round, kind, title) and len(last[2]) > 1:
            cases = last[2][1:]
        else:
            cases = [each.case for each in named[:2]] or [self._case(title or "untitled", None, "")]
        self._failures.append((self._round, kind, cases, title, message, line))

    def finish(self) -> None:
        stale = 0
        for held in self._held.values():
            for block in held:
                _record(block, is_last=True)
                stale += block.round < self._last_round
        if stale:
            self.run.warn(f"the last round lacks {stale} of the cases, which keep their earlier result", None)
        last_failed = {cases[0]: round_ for round_, _, cases, *_ in self._failures}
        for round_, kind, (case, *_), title, message, line in self._failures:
            printed = self._held.get(title, ())
            # A round that is cut off before its list of failures has not passed a case that is still slow.
            is_slow = round_ == last_failed[case] and any(
                each.case is case and _gpu_change(each) > _GPU_LIMIT_PCT for each in printed
            )
            if round_ >= (printed[0].round if printed else self._last_round) or (kind == "speed" and is_slow):
                case.failed(message, line, kind)
            else:
                case.warn(message, line, f"retried_{kind}")
        self._held.clear()

    def _of_this_round(self, held: tuple[_Held, ...]) -> tuple[_Held, ...]:
        """Blocks of an earlier round are recorded as retried."""
        if not held or held[0].round == self._round:
            return held
        for block in held:
            _record(block, is_last=False)
        return ()

    def _case(self, title: str, direction: str | None, parameters: str) -> Case:
        op, config, bracket = _TITLE.fullmatch(title).groups()  # type: ignore[union-attr]
        is_direction = bracket in ("forward", "backward")
        return self.run.case(
            op,
            config=config,
            direction=direction or (bracket if is_direction else None),
            precision=None if is_direction else bracket,
            parameters=parameters,
        )


def _record(block: _Held, is_last: bool) -> None:
    add, numbers = block.case.add, _NUMBERS.unpack(block.numbers)
    for clock, (line, change, develop, pr) in ("gpu", numbers[:4]), ("total", numbers[4:8]):
        if not line:
            continue
        change_field, develop_field, pr_field = _fields(clock, block.round, is_last)
        # The profiler's wrapper gives 0 when it fails, which is no time and makes any change meaningless.
        add(develop_field, develop or None, line)
        add(pr_field, pr or None, line)
        if develop and pr and isfinite(change):
            add(change_field, change, line)
        elif is_last:
            block.case.warn(f"the {clock} time of develop or the PR was not measured", line, f"no_{clock}_change")
    if numbers[8]:
        statistic = "value" if is_last else "retried_value"
        what = records.field("accuracy_diff", None, "summary", statistic, "lower", round=block.round)
        add(what, numbers[9], numbers[8])


def _gpu_change(block: _Held) -> float:
    change: float = _NUMBERS.unpack(block.numbers)[1]
    return 0 if isnan(change) else change


@lru_cache(maxsize=256)
def _fields(clock: str, round_: int, is_last: bool) -> tuple[Field, Field, Field]:
    # The result is the pull request's time. Comparing two changes by their ratio would only report noise.
    earlier = "" if is_last else "retried_"
    return (
        records.field(f"{clock}_time_change", "%", "summary", f"{earlier}change", None, round=round_),
        records.field(f"{clock}_time", "ms", "summary", f"{earlier}develop", round=round_),
        records.field(f"{clock}_time", "ms", "summary", f"{earlier}value", round=round_),
    )
