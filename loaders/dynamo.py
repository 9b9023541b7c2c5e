"""The performance CSV of PyTorch's benchmarks/dynamo.

Rows are appended, so a model that appears again is a repeat. A model that failed has a row of zeros, or a word in
place of its speedup. Suite, precision and mode are not in the file, so its name is a param.
"""

import re

from benchhouse.errors import ReadError
from benchhouse.inputs.source import Source
from benchhouse.inputs.subjects import subject_of
from benchhouse.loader import loader
from benchhouse.parsing.numbers import MAY_BE_CUT
from benchhouse.parsing.table import Row, Table
from benchhouse.records import Better, Case, Field, field

_COLUMNS = ("dev", "name", "batch_size", "speedup")
_METRICS: dict[str, tuple[str | None, Better]] = {
    "speedup": (None, "higher"),
    "abs_latency": ("ms", "lower"),
    "compilation_latency": ("s", "lower"),
    "compression_ratio": (None, "higher"),
    "eager_peak_mem": ("GB", "lower"),
    "dynamo_peak_mem": ("GB", "lower"),
    "speedup_vs_baseline": (None, "higher"),
    "calls_captured": (None, None),
    "unique_graphs": (None, None),
    "graph_breaks": (None, "lower"),
    "unique_graph_breaks": (None, "lower"),
    "autograd_captures": (None, None),
    "autograd_compiles": (None, None),
    "cudagraph_skips": (None, "lower"),
}
# The writer pads with zeros what it did not measure. Among the other columns, 0 is a count.
_NEVER_ZERO = re.compile(r"speedup|latency|ratio|mem")
_STATUS = re.compile(r"[A-Za-z_ ]+")
_TELLING_NAME = re.compile(r"(?:torchbench|huggingface|timm_models)_.*(?:training|inference)")


@loader("dynamo", recognise=lambda source: bool(Table.find(source, _COLUMNS)))
def read(source: Source) -> None:
    if not (table := Table.find(source, _COLUMNS)):
        return
    run = source.run()
    subject = subject_of(source.path)
    if _TELLING_NAME.search(source.name):
        subject = subject.rpartition("/")[2]
    for line, row in table.rows(run.damaged):
        try:
            if not row["name"]:
                raise ReadError("this row names no model")
            batch = table.number(row["batch_size"], line) or None
            case = run.case(row["name"], device=row["dev"], batch_size=batch, tag=row.get("tag"), source=subject)
            _add(table, case, row, line)
        except ReadError as error:
            run.damaged(str(error), line)


def _add(table: Table, case: Case, row: Row, line: int) -> None:
    if _STATUS.fullmatch(row["speedup"]) or not table.number(row["speedup"], line):
        case.failed(f"the model did not run: its speedup is {row['speedup']!r}", line)
        return
    values = {column: table.number(text, line) for column, text in row.items() if column in _METRICS}
    for column, value in values.items():
        if table.may_be_cut(line, column):
            case.warn(MAY_BE_CUT, line, "cut")
        elif value or not _NEVER_ZERO.search(column):
            case.add(_field(column, row["dev"].lower() == "cpu"), value, line)


def _field(column: str, is_cpu: bool) -> Field:
    unit, better = _METRICS[column]
    # On a CPU the writer multiplies the machine's gigabytes by a percentage, so it prints hundredths of a gigabyte.
    return field(column, "cGB" if is_cpu and unit == "GB" else unit, "repeat", better=better)
