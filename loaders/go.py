"""Output of `go test -bench`, and of anything else that writes Go's benchmark format.

Each result line is a repeat. Go prints a name before the benchmark runs, so the program's output, a failure or a
panic can come between a name and its numbers. A failure in the trial iteration is printed without the `-procs`
suffix, and that of a package's first benchmark comes before the `pkg:` line.
"""

import re
from typing import NamedTuple

from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.records import Better, Run

from .common.go_results import MEASUREMENTS, METRICS, Chunk, printed, split_procs
from .common.go_runs import HEADER, Runs

# JMH's console table has such lines too, but its names hold a dot.
_IS_GO = re.compile(
    r"Benchmark[^\s./]{0,300}(?:/\S{0,999})?[ \t]+\d+[ \t]+[-+.\de]+[ \t]+\S|goos: |--- FAIL: Benchmark"
)
_STEERS = rf"^(?:Benchmark|(?:Unit|ok|FAIL)\s|[a-z][\w.-]*:(?:\s|$)|{MEASUREMENTS}$)|--- (?:FAIL|SKIP): B"
_NAME = re.compile(r"(Benchmark[^a-z\s:][^\s]*)(?:$|( *\t| +(?=\d))\s*(.*))")
_TAIL = re.compile(MEASUREMENTS)
_OUTCOME = re.compile(r"--- (FAIL|SKIP): (Benchmark\S*)")
_TRAILER = re.compile(r"(ok|FAIL)\s+(\S+)\s+(\[\w+ failed\]|\(cached\)|[\d.]+s)")
_SETTING = re.compile(r"([a-z][\w.-]{0,40}):(?:\s+(.*))?")
_BETTER = re.compile(r"Unit\s+(\S+)\s(?:.*\s)?better=(higher|lower)\b")
_LOGGED = re.compile(r"\S+\.go:\d+: ")


class _Missing(NamedTuple):
    """A benchmark that gave no numbers."""

    name: str
    kind: str
    message: str
    line: int


@loader("go", markers=("\nBenchmark", " ns/op", "--- FAIL: Benchmark"))
def read(source: Source) -> None:
    if any(_IS_GO.search(text) for _, text in printed(source)):
        reader = _Reader(source)
        for first, text in printed(source):
            reader.read(first, text)
        reader.finish()


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source, self.runs = source, Runs(source)
        self.run: Run | None = None  # Of the results that are not recorded yet.
        self.better: dict[str, Better] = {}
        self.open: _Missing | None = None
        self.is_verbose = self.in_package = False
        self.unplaced: list[_Missing] = []
        self.placed: list[tuple[_Missing, Run | None, str | None]] = []

    def read(self, first: int, text: str) -> None:
        self.chunk = Chunk(first, f"{text} ..." if _ends_in_cut_unit(text) else text)
        for line, other, result in self.chunk.others(_STEERS):
            if result:
                self._close()
                self.run = self.run or self.runs.settle(result.split()[0])
            self._steer(other, line)
        self._record()

    def _steer(self, untrimmed: str, line: int) -> None:
        text = untrimmed.strip()
        if outcome := _OUTCOME.search(text):
            logged = self.chunk.text(line - 1 if self.is_verbose else line + 1)
            kind = "failed" if outcome[1] == "FAIL" else "skipped"
            self.unplaced.append(_Missing(outcome[2], kind, logged if _LOGGED.match(logged) else kind, line))
            self.open = None
        elif name := _NAME.match(untrimmed.lstrip()):
            self._close()
            self._begin(name[1], name[3], line)
        elif self.open and _TAIL.fullmatch(text) and "/" in text:
            self.run = self.run or self.runs.settle(self.open.name)
            self.chunk.rejoin(self.open.name, text, line)
            self.open = None
        elif trailer := _TRAILER.match(text):
            self._end_package(trailer[2], text if trailer[1] == "FAIL" else None, line)
        elif direction := _BETTER.match(text):
            self.better[direction[1]] = "higher" if direction[2] == "higher" else "lower"
        elif (setting := _SETTING.fullmatch(text)) and (setting[1] in HEADER or not untrimmed[0].isspace()):
            self._set(setting[1], setting[2] or "")

    def _begin(self, name: str, rest: str | None, line: int) -> None:
        """A name without a whole result. With `-v` it stands alone, and may be only a group of benchmarks."""
        self.is_verbose = self.is_verbose or rest is None
        words = (rest or "").split()
        if words and (words[0] == "0" or (words[0].isdigit() and len(words) == 1 and line != self.source.cut_line)):
            self.unplaced.append(_Missing(name, "skipped", "it measured nothing", line))
        elif rest is None:
            self.open = _Missing(name, "begun", "it did not finish", line)
        elif rest.startswith(("panic: ", "fatal error: ")):
            self.open = _Missing(name, "failed", rest, line)
        else:
            self.open = _Missing(name, "damaged", "its result is missing, damaged or cut short", line)

    def _close(self) -> None:
        if self.open and self.open.kind != "begun":
            self.unplaced.append(self.open)
        self.open = None

    def _set(self, key: str, value: str) -> None:
        if self.open and key not in HEADER:
            self.runs.distrust(key)
            return
        if key == "pkg":
            if self.in_package:
                self._place(self.runs.pkg)
            self.chunk.end_package(self.runs.pkg)
            self.runs.pkg, self.in_package = value or None, True
        elif self.runs.matters(key, value):
            self._record()
            self.runs.set(key, value)

    def _end_package(self, pkg: str, failure: str | None, line: int) -> None:
        if failure and self.open:
            message = self.open.message if self.open.kind == "failed" else "it did not finish"
            self.open = self.open._replace(kind="failed", message=message)
        self._close()
        if failure and all(each.kind == "skipped" for each in self.unplaced):
            self.unplaced.append(_Missing("", "failed", " ".join(failure.split()), line))
        has_no_path = pkg == "command-line-arguments" or pkg.startswith("_")  # Then Go prints no `pkg:` line.
        self._place(None if has_no_path else pkg)
        self.in_package = False

    def _place(self, pkg: str | None) -> None:
        run = self.runs.settle() if self.unplaced and self.runs.current else None
        self.placed += ((each, run, pkg) for each in self.unplaced)
        self.unplaced = []

    def _record(self) -> None:
        if self.run:
            self.chunk.end_package(self.runs.pkg)
            self.chunk.record(self.run, self.runs.case, self.better)
        self.run = None

    def finish(self) -> None:
        if self.open and self.open.kind == "begun":
            self.open = self.open._replace(kind="failed")
        self._close()
        self._place(self.runs.pkg)
        usual = self.runs.usual_procs() if self.placed else frozenset()
        groups = {(pkg, each.name.rpartition("/")[0]) for each, _, pkg in self.placed if each.kind == "failed"}
        for (name, kind, message, line), run, pkg in self.placed:
            run = run or self.runs.settle()
            if not name:
                run.failed(message, line)
            elif (pkg, name) not in groups:  # A group fails whenever one of its benchmarks does.
                has_suffix = not usual or split_procs(name)[1] in usual - {None}
                names = [name] if has_suffix else sorted(f"{name}-{each}" if each else name for each in usual)
                for benchmark, procs in map(split_procs, names):
                    case = run.case(benchmark, pkg=pkg, procs=procs)
                    (case.warn if kind == "skipped" else case.failed)(message, line, kind)


def _ends_in_cut_unit(text: str) -> bool:
    """Whether a last line without a line end stops in a unit that is neither standard nor ends an earlier line."""
    words = text[text.rfind("\n") + 1 :].split()
    return len(words) > 2 and words[-1] not in METRICS and f" {words[-1]}\n" not in text
