"""llama.cpp's llama-bench: Markdown, CSV, JSON and JSON Lines.

`avg_ns` is the time of the whole test, not of a token. Only JSON has each repetition. A crash leaves a table with no
rows, or a JSON list that is never closed, and backends log between the results, so JSON objects are read one by one.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from benchhouse import records
from benchhouse.errors import ReadError
from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.parsing.documents import Lines, is_json
from benchhouse.parsing.numbers import MAY_BE_CUT, NUMBER, number
from benchhouse.parsing.statistics import summary
from benchhouse.parsing.table import Table
from benchhouse.records import Field, Run

from .common.entries import entry, json_number, set_start
from .common.llama_settings import Settings, params_of, settings_of

_COLUMNS = ("model_type", "n_prompt", "n_gen", "avg_ts")
_MEAN, _STDDEV = summary("throughput", "t/s", "mean"), summary("throughput", "t/s", "stddev")
_FIELDS = {
    "avg_ns": summary("time", "ns", "mean"),
    "stddev_ns": summary("time", "ns", "stddev"),
    "avg_ts": _MEAN,
    "stddev_ts": _STDDEV,
    "samples_ns": records.field("time", "ns", "repeat"),
    "samples_ts": records.field("throughput", "t/s", "repeat"),
}
_OBJECT = re.compile(r'\{(?=[^{}]{0,4000}"build_commit")')
_RATE = re.compile(rf"({NUMBER})(?:\s*(?:\+/?-|[^\s\d.,]{{1,8}})\s*({NUMBER}))?")  # Windows consoles garble the ±.
_NUMERIC = re.compile(r"-?\d+(?:[.,\s]\d+)*(?:[eE][-+]\d+)?")
_DEVICE = re.compile(r"\s*(?:Device \d+: ([^,]+),|ggml_vulkan: \d+ = (.+?)(?: \([^()]*\))? \|)")
_BUILD = re.compile(r"\s*build: (\w+) \((\d+)\)")
_MOST_DAMAGED = 100
_NO_RESULTS = "llama-bench stopped before its first result"


@dataclass
class _Test:
    line: int
    model: str
    settings: Settings
    numbers: list[tuple[Field, float | None, int]]


@dataclass
class _Execution:
    run: Run
    tests: list[_Test] = field(default_factory=list)


def _is_document(source: Source) -> bool:
    return is_json(source, "build_commit", "model_type") or bool(Table.find(source, _COLUMNS))


@loader("llama-bench", recognise=_is_document, markers=("t/s |", "| t/s ", '"avg_ts"'))
def read(source: Source) -> None:
    table = Table.find(source, _COLUMNS)
    entries = _rows(table) if table else _objects(source)
    for execution in (*_executions(source, entries), *_tables(source)):
        run, told = execution.run, []
        for test, params in zip(execution.tests, params_of([each.settings for each in execution.tests]), strict=True):
            case = run.case(test.model, **params)
            mean = next((value for what, value, _ in test.numbers if what is _MEAN), None)
            if not mean:
                case.failed("no tokens were processed", test.line)
                continue
            for what, value, line in test.numbers:
                case.add(what, value, line)
            told.append((test.model, params.get("test"), f"{mean:.2f}"))
        # `-o` and `-oe` write one execution in two formats.
        run.key = ("llama-bench", run.commit, *told) if told else None


def _executions(source: Source, entries: Iterator[tuple[Mapping[str, Any], Lines]]) -> list[_Execution]:
    """Appended output is split where the build or hardware changes, or a test comes again."""
    found: list[_Execution] = []
    seen: dict[str, object] = {}
    damage = source.run()
    for fields, lines in entries:
        with entry(damage, lines.line):
            if not fields["model_type"]:
                raise ReadError("this entry names no model")
            test = _Test(lines.line, str(fields["model_type"]), settings_of(fields), [])
            for key, what in _FIELDS.items():
                values = fields.get(key) or [] if what.kind == "repeat" else [fields.get(key)]
                test.numbers += zip([what] * len(values), map(json_number, values), lines.items(key), strict=False)
            labels = {"cpu": fields.get("cpu_info"), "gpu": fields.get("gpu_info"), "build": fields.get("build_number")}
            name, file = repr((test.model, test.settings)), fields.get("model_filename")
            if not found or labels != found[-1].run.labels or (name in seen and seen[name] == file):
                found.append(_Execution(run := source.run()))
                run.labels, run.commit, run.precision, seen = labels, fields.get("build_commit"), 1, {}
                set_start(run, fields.get("test_time"), lines.line)
            if seen.setdefault(name, file) != file:  # Another model of the same type and size.
                test.settings["file"] = re.split(r"[/\\]", str(file))[-1]
            found[-1].tests.append(test)
    return found


def _rows(table: Table) -> Iterator[tuple[Mapping[str, Any], Lines]]:
    damage = table.source.run()
    line = 0
    for line, row in table.rows(damage.damaged):
        with entry(damage, line):
            # A spreadsheet respells the numbers among the settings too.
            numeric = (key for key, text in row.items() if key in _FIELDS or _NUMERIC.fullmatch(text))
            numbers = {key: table.number(row[key], line) for key in numeric if not key.startswith("build")}
            if table.may_be_cut(line, last := table.columns[-1]):
                numbers[last] = None
                damage.warn(MAY_BE_CUT, line, "cut")
            yield row | numbers, Lines("", 0, 0, line)
    if not line and not damage.problems:
        damage.failed(_NO_RESULTS, table.header_line)


def _objects(source: Source) -> Iterator[tuple[Mapping[str, Any], Lines]]:
    if not any('"avg_ts"' in text for _, text in source.chunks()):
        return
    text, damage, decode = source.text, source.run(), json.JSONDecoder().raw_decode
    position, line = 0, 1
    for start in (match.start() for match in _OBJECT.finditer(text)):
        position, line = start, line + text.count("\n", position, start)
        try:
            fields, end = decode(text, start)
        except (ValueError, RecursionError):
            damage.damaged("damaged or cut JSON", line)
            if len(damage.problems) >= _MOST_DAMAGED:
                return
        else:
            if "avg_ts" in fields:
                yield fields, Lines(text, start, end, line)


def _tables(source: Source) -> Iterator[_Execution]:
    """Each Markdown table. Devices are listed above it and the build below."""
    found: list[tuple[_Execution, int]] = []
    header: list[str] = []
    devices: list[str] = []
    for line, text in source.lines():
        cells = [cell.strip(" *`\t") for cell in text.split("|")[1:-1]] if "|" in text else []
        if device := _DEVICE.match(text):
            devices.append(device[1] or device[2])
        elif "t/s" in cells or "T/S" in cells:
            header = [cell.lower() for cell in cells]
            if not {"model", "test"} <= set(header) or not {"size", "backend"} & set(header):
                header = []
                continue
            found.append((_Execution(source.run()), line))
        elif not header:
            continue
        elif build := _BUILD.match(text):
            found[-1][0].run.commit, found[-1][0].run.labels["build"], header = build[1], build[2], []
        elif re.search(r"\| *\**(?:pp|tg) ?\d", text):
            with entry(found[-1][0].run, line):
                found[-1][0].tests.append(_row(header, cells, line))
        if devices and header and found[-1][0].tests:
            found[-1][0].run.labels["gpu"], devices = ", ".join(devices), []
    for execution, line in found:
        if not execution.tests and not execution.run.problems:
            execution.run.failed(_NO_RESULTS, line)
        yield execution


def _row(header: list[str], cells: list[str], line: int) -> _Test:
    row = dict(zip(header, cells, strict=False))
    if len(cells) != len(header) or not (rate := _RATE.fullmatch(row["t/s"])):
        raise ReadError("this row is damaged or cut short", line)
    settings = {name: row[name] for name in header[: header.index("test")] if name not in ("model", "params")}
    settings["test"] = re.sub(r"(pp|tg) ", r"\1", row["test"])
    numbers = [(what, number(text, line), line) for what, text in ((_MEAN, rate[1]), (_STDDEV, rate[2])) if text]
    return _Test(line, row["model"], settings, numbers)
