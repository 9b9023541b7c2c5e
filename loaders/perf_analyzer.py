"""Triton's perf_analyzer (once perf_client): the CSV that `-f` writes, and the console.

Times are microseconds, though the CSV does not say so. Neither names the model; a command in the log does. The
console ends with a table that repeats each level, and an ensemble's parts repeat the server's labels.
"""

import re
from collections.abc import Iterator

from benchhouse.errors import ReadError
from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.records import Field, field

from .common.entries import metric_name
from .common.invocations import Invocation, record
from .common.numbers import MAY_BE_CUT, NUMBER
from .common.statistics import summary
from .common.table import Table

_COLUMNS = ("inferences/second", "client_send")
_THROUGHPUT = field("throughput", "infer/s")
_MEDIAN = summary("latency", "us", "median")
_FIELDS = {
    "inferences/second": _THROUGHPUT,
    "response_throughput": field("response_throughput", "responses/s"),
    "avg_latency": summary("latency", "us", "mean"),
    "network+server_send/recv": field("network_time", "us"),
    "request/response": field("send_receive_time", "us"),
    "response_wait": field("response_wait_time", "us"),
}
_PERCENTILE = re.compile(r"(p\d+)_latency")
_COMMAND = re.compile(r"""perf[_-](?:analyzer|client)( .{0,400}?)? (?:-m|--model-name)[ =]['"]?([\w./-]+)(.*)""")
_SWEEP = re.compile(r"--(?:concurrency|request-rate)-range[ =]\S+")
_LEVEL = re.compile(r"(?:Request (concurrency)|Request Rate): (\d+(?:\.\d+)?)(?: inference requests.*)?")
_TABLE_ROW = re.compile(
    rf"(?:(Concurrency)|Request Rate): (\d+(?:\.\d+)?), (?:throughput: )?({NUMBER}) infer/sec, latency (\d+) usec"
)
_TABLE_TITLE = re.compile(r"Inferences/Second vs\. Client (\w+) Batch Latency")
_CLIENT = re.compile(rf"((?:Response )?Throughput|(?:Avg|p\d+) latency): ({NUMBER}) (?:infer/sec|usec)")
_PART = re.compile(
    r"(?<=\(|\+)\s?(standard deviation|queue|compute(?: \w+)?|response wait|send/recv|\(un\)\w+ \S+) (\d+) usec"
)
_SERVER = re.compile(r"Avg request latency: (\d+) usec")


@loader(
    "perf-analyzer",
    recognise=lambda source: bool(Table.find(source, _COLUMNS)),
    markers=(" infer/sec", "Request concurrency: "),
)
def read(source: Source) -> None:
    table = Table.find(source, _COLUMNS)
    levels = list(_rows(table) if table else _console(source))
    for each in levels:
        if (throughput := each.numbers.get(_THROUGHPUT)) and throughput[0] == 0:
            each.failure = "no request completed", throughput[1]
    runs = record(source, "perf-analyzer", levels)
    # One execution writes both the console and the CSV, and only the console can name the model.
    if runs and all(_MEDIAN in each.numbers and _THROUGHPUT in each.numbers for each in levels):
        told = ((each.numbers[_MEDIAN][0], each.numbers[_THROUGHPUT][0]) for each in levels)
        runs[0].key = ("perf-analyzer", *sorted(f"{a or 0:.0f} {b or 0:.2f}" for a, b in told))
        runs[0].precision = int(not table)


def _field(column: str) -> Field | None:
    if percentile := _PERCENTILE.fullmatch(column):
        return summary("latency", "us", percentile[1])
    if column.startswith(("client_", "server_")):
        return field(f"{metric_name(column)}_time", "us")
    return _FIELDS.get(column)


def _level(is_concurrency: object, value: str) -> dict[str, object]:
    return {"concurrency" if is_concurrency else "request_rate": float(value)}


def _rows(table: Table) -> Iterator[Invocation]:
    damage = table.source.run()
    fields = {column: what for column in table.columns if (what := _field(column))}
    load = "concurrency" if "concurrency" in table.columns else "request_rate"
    last = table.columns[-1]
    for line, row in table.rows(damage.damaged):
        level = Invocation(line)
        try:
            level.params[load] = table.number(row.get(load, ""), line)
            level.numbers = {what: (table.number(row[name], line), line) for name, what in fields.items() if row[name]}
            if last in fields and row[last] and table.may_be_cut(line, last):
                del level.numbers[fields[last]]
                level.warnings.append((MAY_BE_CUT, line, "cut"))
        except ReadError as error:
            damage.damaged(str(error), line)
        else:
            yield level


def _console(source: Source) -> Iterator[Invocation]:
    """Each level is yielded as it opens, and filled in afterwards."""
    model, command, batch, statistic, is_fresh = None, "", None, "mean", False
    level: Invocation | None = None
    detailed: set[tuple[object, ...]] = set()
    for line, text in source.lines():
        text = text.strip()
        if "perf" in text and (given := _COMMAND.search(text)):
            model, command, batch, is_fresh = given[2], _SWEEP.sub("", (given[1] or "") + given[3]), None, True
            level, detailed = None, set()
        elif "*** Measurement Settings" in text:
            model, command = (model, command) if is_fresh else (None, "")
            level, detailed, is_fresh = None, set(), False
        elif text.startswith("Batch size: "):
            batch = None if text.endswith(" 1") else text.split()[-1]
        elif opened := _LEVEL.fullmatch(text):
            level = Invocation(line, model, command, {"batch": batch, **_level(opened[1], opened[2])})
            level.failure = "no measurement was printed", line
            detailed.add(tuple(level.params.items()))
            yield level
        elif title := _TABLE_TITLE.search(text):
            level, statistic = None, title[1]
        elif row := _TABLE_ROW.match(text):
            params = {"batch": batch, **_level(row[1], row[2])}
            if tuple(params.items()) not in detailed:
                yield (level := Invocation(line, model, command, params))
                level.add(_THROUGHPUT, row[3], line)
                level.add(summary("latency", "us", statistic), row[4], line)
            level = None
        elif level and text.startswith(("Failed to", "Composing models")):
            level.failure = (text, line) if text.startswith("Failed") else level.failure
            level = None
        elif level:
            _add(level, text, line)


def _add(level: Invocation, text: str, line: int) -> None:
    if client := _CLIENT.match(text):
        what = _field(metric_name(client[1])) or _THROUGHPUT
        level.add(what, client[2].replace(",", ""), line)
        level.failure = None
    elif server := _SERVER.match(text):
        level.add(field("server_time", "us"), server[1], line)
    elif count := re.fullmatch(r"Request count: (\d{1,15})", text):
        level.count = level.count or int(count[1])
    for name, figure in _PART.findall(text) if text.startswith("Avg ") else ():
        if name == "standard deviation":
            level.add(summary("latency", "us", "stddev"), figure, line)
        elif name.startswith(("queue", "compute")):
            level.add(field(f"server_{metric_name(name)}_time", "us"), figure, line)
        else:
            level.add(_FIELDS["response_wait" if name == "response wait" else "request/response"], figure, line)
