"""Every view and macro gives the same rows in other programs, and in older DuckDB, as it does here."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from sqlglot import exp

import benchhouse
from benchhouse.warehouse import view_files
from benchhouse.warehouse.graph import Graph
from serving_logs import measured, saved
from support import ROOT

INSTALLED = ROOT / ".venv" / "clients"
CLIENTS = ["duckdb-1.1", "duckdb-1.4", "duckdb-1.5", "duckdb-2.0", "cli", "adbc", "sqlalchemy"]

# A scalar macro is called on these rows: zeros, negatives and NULLs are where versions of DuckDB differ.
NUMBERS = ["0", "1", "2.5", "-3", "NULL", "12", "7", "0.04", "100", "5", "4"]
TEXTS = ["'conv2d_10'", "''", "NULL", "'b 2'"]
LENGTHS = ["'128'", "'~97'", "NULL"]
COUNTS = ["1", "3", "8", "20", "NULL", "5", "50"]
# What to pass for a parameter that is not just a number. A list holds a value for each row.
ARGUMENTS = {
    "better": ["'lower'", "'higher'", "NULL"],
    "failure": ["NULL", "NULL", "NULL", "'crashed'"],
    "verdict": ["'regressed'", "'failed'", "'removed'", "'unchanged'", "NULL"],
    "branch": ["'main'", "'topic'", "NULL"],
    "kind": ["'repeat'", "'observation'", "'summary'"],
    "statistic": ["'value'", "'mean'"],
    "is_new": ["true", "false"],
    "params": ["""'{"batch":"8","dtype":"fp16"}'""", "'{}'"],
    "source": ["'llama-8b_c16'", "'2.5qps/out'", "'log-1'", "NULL"],
    **dict.fromkeys(["text", "op", "dataset", "sweep"], TEXTS),
    **dict.fromkeys(["n", "n_base", "n_new", "width", "points_1", "points_2"], COUNTS),
    **dict.fromkeys(["input_len", "output_len"], LENGTHS),
    "base_runs": "{even_runs}",
    "new_runs": "{odd_runs}",
    "run_ids": "{odd_runs}",
    "sides": "'test_sides'",
    "compared": "'test_compared'",
    "max_ttft_ms": "5000",
    "max_tpot_ms": "NULL",
}
# For the macros that take the name of a table.
TABLES = """
    CREATE TABLE test_compared AS FROM compare_runs({even_runs}, {odd_runs}, NULL);
    CREATE TABLE test_sides AS
    SELECT 'x' AS comparison, false AS is_new, 2e0 AS noise_pct, * FROM comparison_side({even_runs})
    UNION ALL SELECT 'x', true, NULL, * FROM comparison_side({odd_runs})"""


def call(definition, runs):
    if definition.kind == "view":
        return f"FROM {definition.alias}"
    names = [parameter.split(":=")[0].strip() for parameter in definition.parameters]
    if definition.kind == "table macro":
        return f"FROM {definition.alias}({', '.join(ARGUMENTS.get(name, '3').format(**runs) for name in names)})"
    pools = [ARGUMENTS.get(name, [f"CAST({each} AS DOUBLE)" for each in NUMBERS]) for name in names]
    rows = [
        [pool[(row + column * (1 + row // 11)) % len(pool)] for column, pool in enumerate(pools)] for row in range(66)
    ]
    values = ", ".join(f"({number}, {', '.join(row)})" for number, row in enumerate(rows))
    columns = ", ".join(f"a{number}" for number in range(len(names)))
    answers = f"{definition.alias}({columns}) AS answer FROM (VALUES {values}) AS t(id, {columns})"
    is_aggregate = definition.tree.find(exp.AggFunc) and not definition.tree.find(exp.Window)
    return f"SELECT id // 6 AS part, {answers} GROUP BY 1" if is_aggregate else f"SELECT id, {answers}"


@pytest.fixture(scope="module")
def db(example_db, tmp_path_factory):
    """The example, after a removal has rewritten it, and with problems and decisions to show."""
    folder = tmp_path_factory.mktemp("outside")
    db = shutil.copy(example_db, folder / "warehouse.duckdb")
    (folder / "gone.csv").write_text("benchmark,value\ngone,1\n")
    (folder / "damaged.csv").write_text("benchmark,value\ndamaged,0\ndamaged,oops\n")
    metric = {"score": 2.0, "scoreUnit": "ms/op", "rawData": [[1.0, 1.0, 4.0], [2.0, 3.0, 3.0]]}
    (folder / "forks.json").write_text(json.dumps([{"benchmark": "a.B.c", "mode": "avgt", "primaryMetric": metric}]))
    benchhouse.load([folder / "gone.csv", folder / "damaged.csv", folder / "forks.json"], db=db)
    (folder / "lossy.json").write_text(saved(measured(completed=11), num_prompts=12))
    benchhouse.load(folder / "lossy.json", db=db)
    for month in 1, 2:
        rows = "".join(f"stepped,{month + day / 1000},2025-0{month}-{day}\n" for day in range(10, 25))
        (folder / f"{month}.csv").write_text(f"benchmark,value,time\n{rows}")
        benchhouse.load(folder / f"{month}.csv", labels={"driver": str(month)}, db=db)
    benchhouse.acknowledge("*", reason="known", db=db)
    benchhouse.mute("*", until="2w", reason="noisy", db=db)
    benchhouse.pin_baseline("pinned", "damaged.csv", db=db)
    benchhouse.remove("gone.csv", db=db)
    return db


@pytest.fixture(scope="module")
def queries(db):
    with duckdb.connect(db) as con:
        ids = [run_id for (run_id,) in con.execute("SELECT run_id FROM runs ORDER BY sequence").fetchall()]
        runs = {"even_runs": ids[::2], "odd_runs": ids[1::2]}
        con.execute(TABLES.format(**runs))
    graph = Graph(view_files.built_in())
    calls = {name: call(graph[name], runs) for name in graph.files}
    aliases = view_files.newest(graph.files.values())
    for name in calls.keys() - set(aliases.values()):
        calls[name] = calls[name].replace(graph[name].alias, name, 1)
    views = ", ".join(
        f"'{each}'" for name in graph.files if not graph[name].is_macro for each in (name, graph[name].alias)
    )
    calls["comments"] = f"SELECT table_name, column_name, comment FROM duckdb_columns() WHERE table_name IN ({views})"
    return calls


def ask(client, db, queries, libraries=None):
    """With `libraries`, those are all that the client can import."""
    command = [
        sys.executable,
        *(["-S"] if libraries else []),
        Path(__file__).with_name("outside_client.py"),
        client,
        db,
    ]
    environment = {**os.environ, "PYTHONPATH": str(libraries or "")}
    done = subprocess.run(command, input=json.dumps(queries), env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def expected(db, queries):
    return ask("here", db, queries)


def flat(value):
    if isinstance(value, dict):
        value = list(value.values())
    return [leaf for each in value for leaf in flat(each)] if isinstance(value, list) else [value]


def in_order(rows):
    def key(cells):
        exact = [str(each) for each in cells if not isinstance(each, float)]
        return exact, [f"{each + 0:.5e}" for each in cells if isinstance(each, float)]

    return sorted(map(flat, rows), key=key)


def is_close(one, other):
    """Sums and variances are taken in another order, which can leave a trace where the answer is 0."""
    if isinstance(one, float) or isinstance(other, float):
        return one == pytest.approx(other, rel=1e-7, abs=1e-12, nan_ok=True)
    return one == other


def difference(got, wanted):
    if isinstance(got, str):
        return got
    if len(got) != len(wanted) or (got and list(got[0]) != list(wanted[0])):
        return f"{len(got)} rows, not {len(wanted)}, or other columns"
    for one, other in zip(in_order(got), in_order(wanted), strict=True):
        if one != other and (len(one) != len(other) or not all(map(is_close, one, other))):
            return f"{[pair for pair in zip(one, other, strict=False) if not is_close(*pair)]} differ in {other}"
    return None


def test_every_definition_is_called(expected):
    faults = [f"{name}: {rows}" for name, rows in expected.items() if isinstance(rows, str)]
    assert not faults, "\n".join(["A parameter that is not a number needs an entry in ARGUMENTS.", *faults])
    assert [name for name, rows in expected.items() if not rows] == [], "the data must give each some rows"
    assert all(row["comment"] for row in expected["comments"])


@pytest.mark.parametrize("client", CLIENTS)
def test_same_rows(client, request):
    libraries = INSTALLED / (client if client.startswith("duckdb") else "tools")
    if not libraries.is_dir():
        pytest.skip("needs the outside clients: make clients")
    db, queries, expected = map(request.getfixturevalue, ("db", "queries", "expected"))
    answers = ask(client, db, {**queries, "version": "SELECT version() AS v"}, libraries)
    if client.startswith("duckdb"):
        assert answers["version"][0]["v"].startswith(f"v{client.removeprefix('duckdb-')}.")
    faults = [f"{name}: {fault}" for name in queries if (fault := difference(answers[name], expected[name]))]
    assert not faults, "\n".join(faults)
