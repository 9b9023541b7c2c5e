"""Which run and package a Go result belongs to, as the `key: value` lines before it say.

A program's own output can look like such a line, so a key counts only if it is in a header or tells two
results of one benchmark apart.
"""

from collections import Counter, defaultdict

from benchhouse.inputs.source import Source
from benchhouse.records import Case, Run

from .entries import set_start
from .go_results import split_procs

HEADER = {"goos", "goarch", "pkg", "cpu"}
_SETTINGS = HEADER | {"commit", "branch"}
_CHATTER = {"go", "testing", "panic", "fatal", "error", "warning", "warn", "info", "debug", "signal", "coverage"}


class Runs:
    def __init__(self, source: Source) -> None:
        self.pkg: str | None = None
        self._source = source
        self._runs: dict[frozenset[tuple[str, str]], Run] = {}
        self.current: Run | None = None
        self._cases: dict[tuple[Run, str | None], dict[str, Case]] = defaultdict(dict)
        self._labels: dict[str, str] = {}
        self._changes: dict[str, str] = {}
        self._chatter = set(_CHATTER)

    def matters(self, key: str, value: str) -> bool:
        return key not in self._chatter and value != self._changes.get(key, self._labels.get(key, ""))

    def set(self, key: str, value: str) -> None:
        self._changes[key] = value

    def distrust(self, key: str) -> None:
        """A benchmark printed this key while it ran."""
        self._chatter.add(key)
        self._changes.pop(key, None)

    def settle(self, name: str = "") -> Run:
        """The run of the next result, whose printed name this is. Earlier labels return to their earlier run."""
        if self.current and name not in self._cases[self.current, self.pkg]:
            unknown = self._changes.keys() - self._labels.keys() - _SETTINGS
            for key in unknown if unknown == self._changes.keys() else ():
                self.distrust(key)
        if self._changes or not self.current:
            self._labels = {key: value for key, value in (self._labels | self._changes).items() if value}
            self._changes = {}
            identity = frozenset(self._labels.items())
            self.current = self._runs[identity] = self._runs.get(identity) or self._start()
        return self.current

    def case(self, pkg: str | None, name: str) -> Case:
        assert self.current
        known = self._cases[self.current, pkg]
        if name not in known:
            benchmark, procs = split_procs(name)
            known[name] = self.current.case(benchmark, pkg=pkg, procs=procs)
        return known[name]

    def usual_procs(self) -> frozenset[str | None]:
        """The GOMAXPROCS values that most benchmarks ran with."""
        seen = defaultdict(set)
        for known in self._cases.values():
            for benchmark, procs in map(split_procs, known):
                seen[benchmark].add(procs)
        return Counter(map(frozenset, seen.values())).most_common(1)[0][0] if seen else frozenset()

    def _start(self) -> Run:
        run = self._source.run()
        labels = dict(self._labels)
        run.commit, run.branch = labels.pop("commit", None), labels.pop("branch", None)
        set_start(run, labels.pop("runstamp", None), None)
        run.labels.update(labels)
        return run
