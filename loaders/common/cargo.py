"""What libtest's and Criterion's output share: Cargo runs one target after another into the same log."""

import re

from benchhouse.records import Case, Run

from .entries import metric_name

_RUNNING = re.compile(r"Running .*?[/\\]deps[/\\]([\w-]+?)-[0-9a-f]{16}")
_TIME = re.compile(r"(?:[pnuµμm]?s)(?:/iter)?")


class Targets:
    """Tells apart one name in several targets.

    Cargo names a target on standard error, which many logs lack. So that logs with and without it give the same
    series, `target` becomes a param only from the second target that uses a name.
    """

    def __init__(self, run: Run) -> None:
        self._run = run
        self._current: str | None = None
        self._first: dict[str, str | None] = {}

    def notice(self, text: str) -> None:
        if running := _RUNNING.match(text):
            self._current = running[1]

    def case(self, name: str) -> Case:
        is_first = self._first.setdefault(name, self._current) == self._current
        return self._run.case(name, target=None if is_first else self._current)


def metric_of(unit: str) -> str:
    """A custom measurement prints its own unit where the time would be."""
    if _TIME.fullmatch(unit):
        return "time"
    return "throughput" if unit.endswith("/s") else metric_name(unit.removesuffix("/iter"))
