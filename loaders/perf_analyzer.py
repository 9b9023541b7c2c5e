"""Triton's perf_analyzer (once perf_client): the CSV that `-f` writes, and the console.

Times are microseconds, though the CSV does not say so. Neither names the model; a command in the log does. The
console ends with a table that repeats each level, and an ensemble's parts repeat the server's labels.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from benchhouse.inputs.source import Source
from benchhouse.inputs.subjects import subject_of
from benchhouse.loader import loader
from benchhouse.parsing.numbers import MAY_BE_CUT, NUMBER, numbers
from benchhouse.parsing.statistics import summary
from benchhouse.parsing.table import Table
from benchhouse.records import Field, field

from .common.entries import metric_name
from .common.invocations import Invocation, record

_TOOL = "perf-analyzer"
_NOTHING_COMPLETED = "no request completed"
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
    _TOOL,
    recognise=lambda source: bool(Table.find(source, _COLUMNS)),
    markers=(" infer/sec", "Request concurrency: "),
)
def read(source: Source) -> None:
    if table := Table.find(source, _COLUMNS):
        _read_table(source, table)
        return
    levels = list(_console(source))
    for each in levels:
        if (throughput := each.numbers.get(_THROUGHPUT)) and throughput[0] == 0:
            each.failure = _NOTHING_COMPLETED, throughput[1]
    for run in record(source, _TOOL, levels)[:1]:
        told = ([each.numbers.get(what, (None,))[0] for what in (_MEDIAN, _THROUGHPUT)] for each in levels)
        run.key, run.precision = _key(told), 1


def _key(levels: Iterable[Sequence[float | None]]) -> tuple[object, ...] | None:
    """From each level's median and throughput. One execution writes both forms; only the console names the model."""
    told = [None if median is None or rate is None else f"{median:.0f} {rate:.2f}" for median, rate in levels]
    return (_TOOL, *sorted(filter(None, told))) if all(told) else None


def _field(column: str) -> Field | None:
    if percentile := _PERCENTILE.fullmatch(column):
        return summary("latency", "us", percentile[1])
    if column.startswith(("client_", "server_")):
        return field(f"{metric_name(column)}_time", "us")
    return _FIELDS.get(column)


def _level(is_concurrency: object, value: str) -> dict[str, object]:
    return {"concurrency" if is_concurrency else "request_rate": float(value)}


def _read_table(source: Source, table: Table) -> None:
    import pyarrow as pa

    run, subject, parts = source.run(), subject_of(source.path), Counter[float | None]()
    fields = {column: what for column in table.columns if (what := _field(column))}
    load = "concurrency" if "concurrency" in table.columns else "request_rate"
    told: list[tuple[float | None, float | None]] = []
    for lines, cells in table.blocks(run.damaged, skips_totals=True):
        values = {
            name: numbers(cells[name], lines, run.damaged, lambda: table.mark)
            for name in (load, *fields)
            if name in cells
        }
        levels, medians, rates = (
            values.get(name, pa.nulls(len(lines))).to_pylist() for name in (load, "p50_latency", _COLUMNS[0])
        )
        cases, kept = [], []
        for index, (line, level, rate) in enumerate(zip(lines.to_pylist(), levels, rates, strict=True)):
            parts[level] += 1  # A level that comes again is not known to be of the same model.
            case = run.case(_TOOL, source=subject, part=parts[level] if parts[level] > 1 else None, **{load: level})
            cases.append(case)
            if rate == 0:
                case.failed(_NOTHING_COMPLETED, line)
            elif level is not None or load not in cells or not cells[load][index].as_py():
                kept.append(index)
        rows = pa.concat_arrays([pa.array(kept, pa.int64())] * len(fields))
        columns = pa.concat_arrays([pa.repeat(index, len(kept)) for index in range(len(fields))])
        figures = pa.concat_arrays([values[name].take(rows[: len(kept)]) for name in fields])
        if kept and figures[-1].is_valid and table.may_be_cut(line := lines[kept[-1]].as_py(), list(fields)[-1]):
            cases[kept[-1]].warn(MAY_BE_CUT, line, "cut")
            rows, columns, figures = rows[:-1], columns[:-1], figures[:-1]
        run.add_columns(cases, rows, list(fields.values()), columns, figures, lines.take(rows))
        told += zip(medians, rates, strict=True)
    run.key = _key(told)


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
            level = Invocation(line, model, command, {"batch_size": batch, **_level(opened[1], opened[2])})
            level.failure = "no measurement was printed", line
            detailed.add(tuple(level.params.items()))
            yield level
        elif title := _TABLE_TITLE.search(text):
            level, statistic = None, title[1]
        elif row := _TABLE_ROW.match(text):
            params = {"batch_size": batch, **_level(row[1], row[2])}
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
