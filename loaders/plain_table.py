"""The plain format: a CSV, JSON Lines or Parquet table with the columns `benchmark` and `value`."""

from benchhouse.errors import ReadError
from benchhouse.inputs.source import Source
from benchhouse.loader import loader

from .common.measurements import Measurements
from .common.tabular import find_table

_REQUIRED = ("benchmark", "value")
# Columns of the warehouse's own views, which together no one else is likely to use.
_OWN_OUTPUT = (
    {"series_id"},
    {"raw_value", "raw_unit"},
    {"basis", "n"},
    {"params", "run_id"},
    {"params", "started_at"},
)


def _recognise(source: Source) -> bool:
    table = find_table(source, _REQUIRED)
    if table and any(columns <= set(table.columns) for columns in _OWN_OUTPUT):
        source.passed_over = "looks like benchhouse's own output; --loader table reads it anyway"
        return False
    return table is not None


@loader("table", recognise=_recognise, priority=-100, binary=True)
def read(source: Source) -> None:
    table = find_table(source, _REQUIRED)
    if table is None:
        raise ReadError("there is no header with the columns benchmark and value")
    measurements = Measurements(source)
    for block in table.blocks(measurements.damaged):
        measurements.add(block, lambda: table.mark)
    measurements.finish()
