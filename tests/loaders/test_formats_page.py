"""docs/formats.md says what the loaders do."""

import re

from benchhouse.inputs.subjects import subject_of
from benchhouse.loader import Registry
from benchhouse.project import Project
from support import ROOT

PAGE = (ROOT / "docs" / "formats.md").read_text("utf-8")


def test_every_loader_has_one_row_in_one_table(house):
    [table] = [block for block in PAGE.split("\n\n") if "\n|" in block]
    rows = [[cell.strip(" `") for cell in row.strip("|").split("|")] for row in table.splitlines()[2:]]
    documented = [name for names, how, read in rows if how and read for name in names.split("`, `")]
    assert sorted(documented) == sorted(each.name for each in Registry(Project.find()).loaders)


def test_the_examples_of_subjects_hold():
    examples = dict(re.findall(r"`([^`]+)` gives `([^`]+)`", PAGE))
    assert examples and {path: subject_of(path) for path in examples} == examples
