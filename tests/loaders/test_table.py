"""What the loaders of tools' CSV files get from `Table`."""

import pytest

from benchhouse.inputs.entry import Entry
from benchhouse.inputs.source import Source
from benchhouse.parsing.table import Table


def table_of(house, text):
    path = house.write("t.csv", text)
    return Table.find(Source(Entry.at("t.csv", str(path), path.stat())), ["a", "b"])


def test_a_stray_quote_and_a_total(house):
    rows = table_of(house, 'a,b\nx,1\n5" disk,2\ny,3\nTotal,6\n').rows(pytest.fail)
    assert list(rows) == [(2, {"a": "x", "b": "1"}), (3, {"a": '5" disk', "b": "2"}), (4, {"a": "y", "b": "3"})]


@pytest.mark.parametrize(
    ("usual", "last", "doubted"),
    [("1.50", "2.25", False), ("1.50", "2.2", True), ("1.50", "2", True), ("150", "225", True), ("1", '"2"', False)],
)
def test_a_last_cell_is_trusted_only_if_it_is_visibly_whole(house, usual, last, doubted):
    table = table_of(house, "a,b\n" + f"x,{usual}\n" * 4 + f"x,{last}")
    assert [table.may_be_cut(line, "b") for line, _ in table.rows(pytest.fail)] == [False] * 4 + [doubted]
