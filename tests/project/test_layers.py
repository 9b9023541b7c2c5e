"""Imports run one way, those inside functions too."""

import ast

from support import ROOT

CORE = ROOT / "src/benchhouse"
LAYERS = [
    "errors ids masking", "storable project", "records rendering", "inputs", "loader parsing warehouse",
    "plugin selectors querying health", "history tracing", "ingest", "comparing exporting removal", "loading spark",
    "reporting", "cli", "__init__ __main__",
]  # fmt: skip
LAYER = {name: index for index, names in enumerate(LAYERS) for name in names.split()}


def imports(path):
    return [node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.ImportFrom)]


def test_each_part_of_the_core_imports_only_from_lower_layers():
    edges = set()
    for path in CORE.rglob("*.py"):
        parts = path.relative_to(CORE).with_suffix("").parts
        for node in imports(path):
            assert node.level or not node.module.startswith("benchhouse"), path
            if node.level == len(parts):
                targets = [node.module.split(".")[0]] if node.module else [each.name for each in node.names]
                edges |= {(parts[0], target) for target in targets if target != "__version__"}
    assert edges
    assert [(user, used) for user, used in edges if LAYER[user] <= LAYER[used]] == []


def test_loaders_know_nothing_of_the_warehouse():
    modules = [node.module or "" for path in (ROOT / "loaders").rglob("*.py") for node in imports(path)]
    used = {module.split(".")[1] for module in modules if module.startswith("benchhouse.")}
    assert used <= {"errors", "ids", "inputs", "loader", "parsing", "project", "records", "storable"}
