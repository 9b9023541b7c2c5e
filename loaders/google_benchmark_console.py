"""The console table of Google Benchmark.

The lines above the table go to standard error, so they are often missing. Counters are `name=12.5k`, or columns
under a header that is printed again whenever they change. They are recorded without the `/s` or `s` that JSON
lacks, so that both give one series. Bytes always count in powers of 1024, though only newer versions print `Gi`.
"""

import ntpath
import re

from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.records import Run

from .common.ctest import printed_lines
from .common.entries import set_start
from .common.google_rows import Number, Row, record

_VALUE = r"-?(?:\d+(?:\.\d+)?(?:e[-+]\d+)?|nan|inf)"
_HEADER = re.compile(r"Benchmark\s+Time\s+CPU(\s+)Iterations(.*)")
_TIMES = re.compile(rf"\s({_VALUE}) +([num]?s)\s+({_VALUE}) +([num]?s)\s+(\d+)(?!\S)")
_TROUBLE = re.compile(r"\s(ERROR OCCURRED|SKIPPED): '(.*)")
_AMOUNT = rf"({_VALUE})([kKMGTP]i?|[munpf])?(?:/s|s)?(?!\S)"
_COUNTER = re.compile(rf" +([^=]{{1,100}})={_AMOUNT}")
_COLUMN = re.compile(rf" +{_AMOUNT}")
_OLD_RATE = re.compile(rf" +({_VALUE})([kMGT])?(B| items)/s")
_EXPONENTS = {"k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "m": -3, "u": -6, "n": -9, "p": -12, "f": -15}
_DATE = re.compile(r"(?:\d{4}-\d\d-\d\d[T ]|\d\d/\d\d/\d\d )\d\d:\d\d:\d\d(?:Z|[-+]\d\d:\d\d)?")
_CPUS = re.compile(r"Run on \((\d+) X ([\d.]+) MHz")


@loader("google-benchmark-console", markers=("CPU   Iterations", "CPU Iterations"))
def read(source: Source) -> None:
    table: _Table | None = None
    preamble: list[tuple[int, str]] = []
    for line, text in printed_lines(source):
        text = text.strip()
        if header := _HEADER.fullmatch(text):
            columns = header[2].replace("UserCounters...", "").split()
            if not table or columns == table.columns or any(_CPUS.match(each) for _, each in preamble):
                if table:
                    table.finish()
                table = _Table(source, preamble, is_old=len(header[1]) == 1)
            table.columns, preamble = columns, []
        elif table and table.take(text, line):
            preamble = []
        elif _DATE.fullmatch(text) or _CPUS.match(text) or text.startswith("Running "):
            preamble = [*preamble[-2:], (line, text)]
    if table:
        table.finish()


class _Table:
    """What one executable printed."""

    def __init__(self, source: Source, preamble: list[tuple[int, str]], is_old: bool) -> None:
        self.source, self.is_old = source, is_old
        self.run: Run = source.run()
        self.columns: list[str] = []
        self.rows: list[Row] = []
        for line, text in preamble if any(_CPUS.match(each) for _, each in preamble) else ():
            if cpus := _CPUS.match(text):
                self.run.labels.update(cpus=cpus[1], cpu_mhz=cpus[2])
            elif text.startswith("Running "):
                self.run.labels["executable"] = ntpath.basename(text.removeprefix("Running "))
            else:
                set_start(self.run, text, line)

    def take(self, text: str, line: int) -> bool:
        """Whether the line is a row of the table."""
        is_cut = line == self.source.cut_line
        if trouble := _TROUBLE.search(text):
            kind = "skipped" if trouble[1] == "SKIPPED" else "failed"
            name = text[: trouble.start()].strip()
            self.rows.append(Row(name, line, [], trouble=(kind, trouble[2].removesuffix("'") or kind)))
        elif times := _TIMES.search(text):
            numbers = [Number("real_time", float(times[1]), times[2], line)]
            numbers.append(Number("cpu_time", float(times[3]), times[4], line))
            counters = self._counters(text, times.end(), line)
            if is_cut and counters and not text.endswith("/s"):
                self.run.damaged(f"the line has no line end, so {counters.pop().name} may be cut short", line)
            self.rows.append(Row(text[: times.start()].strip(), line, numbers + counters, int(times[5])))
        elif is_cut and self.rows and self.rows[-1].line == line - 1 and re.search(r"\s\d[\d.]*(?: [num]?s?)?$", text):
            self.run.damaged("the last row is cut short", line)
        else:
            return False
        return True

    def _counters(self, text: str, position: int, line: int) -> list[Number]:
        found = []
        for name in self.columns:
            if column := _COLUMN.match(text, position):
                found.append(_counter(name, column[1], column[2] or "", line))
                position = column.end()
        while not self.columns and (counter := _COUNTER.match(text, position)) and not _OLD_RATE.match(text, position):
            found.append(_counter(counter[1], counter[2], counter[3] or "", line))
            position = counter.end()
        while rate := _OLD_RATE.match(text, position):  # Before version 1.5, and both in powers of 1024.
            name, unit = ("bytes_per_second", "B") if rate[3] == "B" else ("items_per_second", "items")
            found.append(Number(name, float(rate[1]), f"{_binary(rate[2] or '')}{unit}/s", line))
            position = rate.end()
        return found

    def finish(self) -> None:
        record(self.run, self.rows, counts_repetitions=not self.is_old)


def _counter(name: str, digits: str, prefix: str, line: int) -> Number:
    if name == "bytes_per_second" and not prefix.startswith(tuple("munpf")):
        return Number(name, float(digits), f"{_binary(prefix)}B/s", line)
    if name == "items_per_second" and prefix in ("", "k", "M", "G", "T"):
        return Number(name, float(digits), f"{prefix}items/s", line)
    unit = {"bytes_per_second": "B/s", "items_per_second": "items/s"}.get(name)
    if prefix in _EXPONENTS and digits[-1].isdigit() and "e" not in digits:  # 12.5k is a way to write 12.5e3.
        return Number(name, float(f"{digits}e{_EXPONENTS[prefix]}"), unit, line)
    return Number(name, float(digits), prefix or unit, line)


def _binary(prefix: str) -> str:
    return prefix and f"{prefix[0].upper()}i"
