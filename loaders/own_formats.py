"""Formats that a project describes under `[[formats]]` in bench.toml. `common/format_settings.py` checks them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import partial

from benchhouse.errors import ReadError
from benchhouse.ids import content_id
from benchhouse.inputs.source import Source
from benchhouse.loader import Loader
from benchhouse.parsing.numbers import MAY_BE_CUT, decimal_mark
from benchhouse.parsing.table import Block, OnDamage, column_name
from benchhouse.project import Project

from .common.format_settings import SETTINGS, Format, define
from .common.measurements import FAILED, RUN_COLUMNS, Measurements
from .common.tabular import blocks_of, find_table

_VERSION = 1
_NUMBER_BEFORE = re.compile(r"(?:\d[.,]|\d[eE][-+]?|(?<![\w-])[-.])$")
_NUMBER_AFTER = re.compile(r"[.,]\d|[eE][-+]?\d")


def configured_loaders(project: Project) -> Iterator[Loader]:
    for number, settings in enumerate(project.entries("formats", SETTINGS), 1):
        form = define(settings, f"{project.config_path}: [[formats]] number {number}")
        yield Loader(
            form.name,
            partial(_read, form),
            version=content_id(_VERSION, json.dumps(settings, sort_keys=True, default=str)),
            recognise=partial(_recognise, form),
            priority=100,
            binary=not form.lines,
            shares=bool(form.lines),
        )


def _recognise(form: Format, source: Source) -> bool:
    if not form.path.search(source.path):
        if source.is_text and source.head.strip() and not source.passed_over:
            source.passed_over = "not in a known format, and no path in bench.toml matches"
        return False
    if not form.lines and not find_table(source, form.columns.values()):
        source.passed_over = _no_header(form)
        return False
    return True


def _no_header(form: Format) -> str:
    return f"no header has the columns of the format {form.name}: {', '.join(form.columns.values())}"


def _read(form: Format, source: Source) -> None:
    in_path = form.path.search(source.path)
    if not in_path and form.path.groupindex:
        raise ReadError(f"the path does not match that of the format {form.name}, which takes names from it")
    constants = form.constants | {name: text for name, text in (in_path.groupdict() if in_path else {}).items() if text}
    measurements = Measurements(source, form.kind, (*RUN_COLUMNS, "branch", *form.labels))
    if form.lines:
        groups = {column_name(name): name for each in form.lines for name in each.groupindex}
        for lines, cells in blocks_of(_matches(form, source, measurements.damaged)):
            block = Block(lines, {groups[key]: cells[key] for key in cells})
            for each in _by_value(form, block, constants):
                measurements.add(each, partial(_mark, form, block))
    elif table := find_table(source, form.columns.values()):
        for lines, cells in table.blocks(measurements.damaged):
            mapped = {name: cells[header] for name, header in form.columns.items() if header in cells}
            for each in _by_value(form, Block(lines, mapped), constants):
                measurements.add(each, lambda: form.decimal or table.mark)
    else:
        raise ReadError(_no_header(form))
    measurements.finish()


def _mark(form: Format, block: Block) -> str | None:
    """One number that shows the decimal mark settles the others beside it."""
    columns = (block.columns[name].unique().to_pylist() for name in form.values if name in block.columns)
    return form.decimal or decimal_mark(text for column in columns for text in column)


def _by_value(form: Format, block: Block, constants: dict[str, str]) -> Iterator[Block]:
    """A block for each number that a row can hold. Constants stand in for missing and blank cells."""
    import pyarrow as pa
    import pyarrow.compute as pc

    lines, cells = block
    described = {FAILED if name == "failed" else name: each for name, each in cells.items() if name not in form.values}
    for name, settings in form.values.items():
        columns = {**described, "value": cells.get(name, pa.repeat("", len(lines)))}
        for key, text in (constants | settings).items():
            given = None if key in settings else columns.get(key)
            columns[key] = (
                pa.repeat(text, len(lines)) if given is None else pc.if_else(pc.equal(given, ""), text, given)
            )
        yield Block(lines, dict(sorted(columns.items())))


def _matches(form: Format, source: Source, damaged: OnDamage) -> Iterator[tuple[int, dict[str, str | None]]]:
    """A row for each match that holds a number or a failure. Any other match applies until its next one."""
    context: dict[str, str | None] = {}
    patterns = [(each, [name for name in each.groupindex if name in form.values]) for each in form.lines]
    for line, text in source.lines(keep_times=any("time" in each.groupindex for each in form.lines)):
        for pattern, numbers in patterns:
            for match in pattern.finditer(text):
                if not numbers and "failed" not in pattern.groupindex:
                    context |= match.groupdict()
                    continue
                row = context | match.groupdict()
                for name in numbers:
                    if row[name] and (doubt := _doubt(match, name, line == source.cut_line)):
                        damaged(doubt, line)
                        row[name] = None
                yield line, row


def _doubt(match: re.Match[str], name: str, is_cut: bool) -> str | None:
    """Why a group may hold only part of a number, as `[\\d.]+` does of 1,234.5 or 2e-05."""
    text, (start, end) = match.string, match.span(name)
    if is_cut and not text[end:].strip(".,eE+-"):
        return MAY_BE_CUT
    if (
        (text[start - 1 : start].isdigit() and match[name][0].isdigit())
        or (text[end : end + 1].isdigit() and match[name][-1].isdigit())
        or (start == match.start() and _NUMBER_BEFORE.search(text, max(start - 3, 0), start))
        or (end == match.end() and _NUMBER_AFTER.match(text, end))
    ):
        return (
            f"the group {name} takes only {match[name][:40]!r} of a longer number; write it as (?P<{name}>{{number}})"
        )
    return None
