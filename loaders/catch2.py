"""Benchmarks in the console report of Catch2, versions 2 and 3.

A benchmark takes three lines. The time on the first is an estimate of how long measuring will take; the mean is
on the second and the deviation on the third, each with its bounds. `--benchmark-no-analysis` prints one line,
which ends in the mean. A long name wraps in its column. Names repeat, so the test case is a param.
"""

import re
from itertools import pairwise

from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.records import Case, Field, field

from .common.ctest import printed_lines
from .common.entries import DistinctCases

_TIME = r"(\d+(?:\.\d+)?(?:e[-+]\d+)?|-?nan) (ns|us|ms|s|m)"
_HEADER = re.compile(r"benchmark name\s+samples\s+iterations\s+(mean)?")
_COUNTS = re.compile(rf"(?:^|\s)(\d+)\s\s+\d+\s\s+{_TIME}(?!\S)")
_BOUNDED = re.compile(rf"(?:^|\s){_TIME}\s+{_TIME}\s+{_TIME}$")
_FAILED = re.compile(r"Benchmark failed \((.*)")
_VERSION = re.compile(r" is a Catch2? v(\S+) host application")
_SHORTEST_RULE = 40
_NAME_WIDTH = 35


@loader("catch2", markers=("benchmark name ",))
def read(source: Source) -> None:
    reader = _Reader(source)
    for line, text in printed_lines(source):
        reader.take(text, line)
    reader.close()


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source, self.run = source, source.run()
        self.cases = DistinctCases(self.run)
        self.block: list[str] = []  # Lines since the last rule of dashes.
        self.title: list[str] = []
        self.test_case: str | None = None
        self.in_table = self.is_brief = False
        self.keeps_padding = " \n" in source.head  # Editors strip the spaces that fill a row.
        self.name: list[str] = []
        self.samples = self.opened = 0
        self.mean: tuple[re.Match[str], int] | None = None

    def take(self, untrimmed: str, line: int) -> None:
        text = untrimmed.strip()
        if len(text) >= _SHORTEST_RULE and text[0] in "-.=~" and not text.strip(text[0]):
            self.close()
            if text[0] == "-":
                self.title, self.block = self.block, []
            else:  # Dots end a heading: dashes, the test case and its sections, dashes, the source line.
                self.test_case, self.in_table = " ".join(self.title) if text[0] == "." else None, False
        elif header := _HEADER.match(text):
            self.in_table, self.is_brief = True, bool(header[1])
        elif version := _VERSION.search(text):
            self.run.labels["catch2"] = version[1]
        else:
            self.block = [*self.block[-20:], text]
            if self.in_table:
                self._take_row(text, line, is_padded=untrimmed.endswith(" ") or "   " in text)

    def _take_row(self, text: str, line: int, is_padded: bool) -> None:
        counts = _COUNTS.search(text)
        if failed := _FAILED.search(text):
            self.name.append("" if self.opened else text[: (counts or failed).start()].strip())
            self._case().failed(failed[1].removesuffix(")"), line)
        elif self.opened and (bounded := _BOUNDED.search(text)):
            self.name.append(text[: bounded.start()].strip())
            if self.mean:
                self._add(self._case(), (bounded, line))
            else:
                self.mean = bounded, line
        elif counts:
            if self.opened:
                self.close()
            self.name.append(text[: counts.start()].strip())
            self.samples, self.opened = int(counts[1]), line
            if self.is_brief and not self._is_cut(counts[3], line):
                self._case().add(_field(counts[3], "mean"), float(counts[2]), line, int(counts[1]))
        elif text and not self.opened and (is_padded or not self.keeps_padding):  # Else a test printed it.
            self.name = [*self.name[-20:], text]
        elif not text and not self.keeps_padding:
            self.name = []

    def _is_cut(self, unit: str, line: int) -> bool:
        return unit == "m" and line == self.source.cut_line  # Minutes, or what is left of "ms".

    def _add(self, case: Case, deviation: tuple[re.Match[str], int] | None) -> None:
        for found, statistics in ((self.mean, ("mean", "low", "high")), (deviation, ("stddev",))):
            for index, statistic in enumerate(statistics):
                if found and not self._is_cut(unit := found[0][2 * index + 2], found[1]):
                    case.add(_field(unit, statistic), float(found[0][2 * index + 1]), found[1], self.samples)
        self.mean = None

    def _case(self) -> Case:
        """The case that has been named, which ends its rows."""
        name = _unwrapped([piece.partition("   ")[0] for piece in self.name if piece])
        self.name, self.opened = [], 0
        return self.cases.case(name, test_case=self.test_case)

    def close(self) -> None:
        if line := self.opened:
            case = self._case()
            self.run.damaged("its result is missing or cut short", line, case)
            self._add(case, None)
        self.name = []


def _field(unit: str, statistic: str) -> Field:
    return field("time", "min" if unit == "m" else unit, statistic=statistic)


def _unwrapped(pieces: list[str]) -> str:
    """Catch2 wraps at a space or at punctuation, and breaks a word that fills the column with a hyphen."""
    name = ""
    for piece, following in pairwise(pieces):
        if len(piece) == _NAME_WIDTH and piece.endswith("-") and " " not in piece:
            name += piece[:-1]
        else:
            name += piece if piece.endswith(("-", "/", "::")) or following[0] == "<" else f"{piece} "
    return name + "".join(pieces[-1:])
