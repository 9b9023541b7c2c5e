"""SHARK's bench_results.csv, in all of its column layouts, and the version_info.txt beside it.

Rows are appended, so a case that was run again appears again. Nothing in a file says whether IREE, the SHARK
runtime or a baseline snapshot produced it: its name does. The "vs. PyTorch/TF" column is not read, because its
"slower" figures are a ratio minus one and its "faster" figures a ratio.
"""

import posixpath
import re

from benchhouse.errors import ReadError
from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.parsing.numbers import MAY_BE_CUT
from benchhouse.parsing.table import Row, Table
from benchhouse.records import Case, Run, field

_REQUIRED = ("model", "device", "ms/iter")
_ROLES = ("iree", "shark", "baseline")
_SHAPE_OF_DYNAMIC = {"true": "dynamic", "false": "static"}
_MEMORY = ("host_memory", "device_memory", "measured_host_memory", "measured_device_memory")
_FIELDS = {
    "ms/iter": field("latency", "ms", "repeat"),
    "iter/sec": field("throughput", "iter/sec", "repeat"),
    **{f"{name}_mb": field(name, "MB", "repeat") for name in _MEMORY},
}
_VERSION = re.compile(r"\s*([\w.-]+)\s*=(.*)")


@loader("shark", recognise=lambda source: Table.find(source, _REQUIRED) is not None)
def read_results(source: Source) -> None:
    table = Table.find(source, _REQUIRED)
    if table is None:
        raise ReadError(f"there is no header with the columns {', '.join(_REQUIRED)}")
    run = source.run()
    role = _role(source, run)
    run.key = (source.sha256, role)
    run.handle = _folder_handle(source)
    run.labels["role"] = role
    for line, row in table.rows(run.damaged):
        case = None
        try:
            case = _case(run, table, row, role, line)
            _add_numbers(case, table, row, line)
            if time := table.time(row.get("datetime", ""), line):
                run.started_at = min(time, run.started_at or time, key=lambda each: each.replace(tzinfo=None))
        except ReadError as error:
            run.damaged(str(error), line, case)


def _role(source: Source, run: Run) -> str | None:
    given = source.labels.get("role", "").lower()
    if given in _ROLES:
        return given
    named = [role for role in _ROLES if role in re.split(r"[^a-z]+", source.name.lower())]
    if len(named) == 1:
        return named[0]
    cause = f"could mean {' or '.join(named)}" if named else "does not say what produced it"
    run.warn(
        f"the file's name {cause}, so it is left out of the shark report; "
        "load it with --force --label role=iree (or shark, or baseline)",
        None,
        "no_role",
    )
    return None


def _case(run: Run, table: Table, row: Row, role: str | None, line: int) -> Case:
    engine, device = row.get("engine") or row.get("platform"), row["device"].lower()
    if not row["model"] or not engine or not device:
        raise ReadError("this row has no model, engine or device")
    return run.case(
        row["model"],
        role=role,
        engine=engine.lower(),
        dialect=row.get("dialect", "").lower(),
        device="cuda" if device == "gpu" else device,
        shape_type=row.get("shape_type", "").lower() or _SHAPE_OF_DYNAMIC.get(row.get("dynamic", "").lower()),
        data_type=row.get("data_type", "").lower(),
        batch_size=table.number(row.get("batch_size", ""), line),
    )


def _add_numbers(case: Case, table: Table, row: Row, line: int) -> None:
    if any(row.get(name) and table.may_be_cut(line, name) for name in _FIELDS):
        raise ReadError(MAY_BE_CUT)
    values = {name: table.number(row[name], line) for name in _FIELDS if name in row}
    latency = values["ms/iter"]
    if latency is None:
        case.warn("no latency was measured", line, "unmeasured")
    elif latency <= 0:
        case.failed(f"a latency of {row['ms/iter']} is no measurement", line)
    else:
        for name, value in values.items():
            case.add(_FIELDS[name], value, line)


def _is_version_info(source: Source) -> bool:
    if len(source.head) > 4096 or "=" not in source.head:
        return False
    keys = [
        (match := _VERSION.fullmatch(text)) and match[1].lower() for text in source.head.split("\n") if text.strip()
    ]
    return ("iree" in keys or "shark" in keys) and (all(keys) or "version" in source.name.lower())


@loader("shark-versions", recognise=_is_version_info)
def read_versions(source: Source) -> None:
    run = source.run()
    run.joins = _folder_handle(source)
    matches = filter(None, (_VERSION.fullmatch(text) for _, text in source.lines()))
    run.labels = {f"{match[1].lower()}_version": match[2].strip() for match in matches}


def _folder_handle(source: Source) -> str:
    return f"shark:{posixpath.dirname(source.path)}"
