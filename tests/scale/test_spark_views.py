"""Views on Spark give DuckDB's rows, or are refused."""

import re
from pathlib import Path

import pytest

import benchhouse
from benchhouse import BenchError
from scale_support import VIEWS, differences, rows_of
from support import House

pytestmark = pytest.mark.spark

CASES = (
    r"""
SELECT k, g, i, j, CAST(x AS DOUBLE) AS x, CAST(y AS DOUBLE) AS y, t, w, b, make_timestamp(s) AS s
FROM (VALUES
    (1, 1, 0, 0, '0', '0', '', '1.5', true, 0),
    (2, 1, 3, 0, '2.5', '0', 'a', '1e2', false, 1704067200000600),
    (3, 1, -7, 2, '-0.5', '-0', 'a%b', '0x1F', NULL, 1719835199999999),
    (4, 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    (5, 3, 3, 5, '1.005', '2', 'a\b', '1_000', true, 1735689599500000),
    (6, 3, 3, 5, '1e300', '1e300', 'a/b.b/c', ' -7 ', true, -1500),
    (7, 4, 1, 1, 'nan', 'nan', '<nbsp> İΑΣ 😀 ', '1d', false, 1),
    (8, 5, 2, 1, '1', 'inf', 'aab<lf>', '-Infinity', false, 2),
    (9, 5, 2, 3, '-3.5', '0.5', 'a<vt>b', '99999999999', NULL, 3),
    (10, 5, NULL, 4, '-inf', '-1', NULL, '-nan', true, 4),
    (11, 6, 1, 2, '4.9999999995', NULL, 'A12', '', true, 5),
    (12, 6, 4, 2, '0.285', '3', 'b', '.5', true, 6)
) AS cases (k, g, i, j, x, y, t, w, b, s)
""".replace("<nbsp>", "\xa0")
    .replace("<lf>", "\n")
    .replace("<vt>", "\v")
)

SECTIONS = {
    title.lower(): lines
    for title, *lines in (
        section.removeprefix("-- ").splitlines()
        for section in Path(__file__).with_name("agreement.sql").read_text("utf-8").split("\n\n")[1:]
    )
}
SHAPES = {
    "lateral_alias": "SELECT i + 1 AS next, next * 2 AS twice, k + 1 AS j, j AS old_j FROM cases_v1 WHERE next > 0",
    "star_changes": "SELECT * EXCLUDE (x, y) REPLACE (i + 1 AS i) FROM cases_v1",
    "group_all": "SELECT b, i > 0 AS positive, count(*) AS n FROM cases_v1 GROUP BY ALL HAVING n > 1",
    "group_place": "SELECT 5 AS five, g, max(i) AS i FROM cases_v1 GROUP BY 1, 2",
    "full_using": "FROM (SELECT k, i FROM cases_v1) FULL JOIN (SELECT j AS i, t FROM cases_v1) USING (i)",
    "in_query": "SELECT k FROM cases_v1 WHERE k > 0 AND i IN (SELECT j FROM cases_v1)",
    "not_in_query": "SELECT k FROM cases_v1 WHERE i NOT IN (SELECT j FROM cases_v1 WHERE j > 0)",
    "not_in_nulls": "SELECT k FROM cases_v1 WHERE i NOT IN (SELECT j FROM cases_v1)",
    "halves": """SELECT n, round((n + 0.5) / 100, 2) AS a, round((n + 0.5) / 1e9, 9) AS b, round(sum(n) / 8, 1) AS c
                 FROM (SELECT unnest(generate_series(-300, 300)) AS n) GROUP BY n""",
    "hidden_column": "SELECT k, -i AS i FROM cases_v1 WHERE i > 0 QUALIFY rank() OVER (ORDER BY i) = 1",
    "hidden_in_having": "SELECT g, -max(i) AS i FROM cases_v1 GROUP BY g HAVING i < -1",
    "anti": "SELECT a.k FROM cases_v1 AS a ANTI JOIN cases_v1 AS b ON a.i = b.j",
    "sets": "(SELECT i FROM cases_v1 EXCEPT ALL SELECT j FROM cases_v1) UNION ALL SELECT DISTINCT x FROM cases_v1",
    "top": "SELECT k, -i AS i FROM cases_v1 ORDER BY i DESC, x, k LIMIT 5 OFFSET 1",
    "newest": "SELECT DISTINCT b FROM cases_v1 QUALIFY row_number() OVER (PARTITION BY g ORDER BY k DESC) = 1",
    "spread": "SELECT k, unnest(generate_series(i, j)) AS n FROM cases_v1",
    "windows_named": "SELECT sum(i) OVER (w ROWS 1 PRECEDING) AS n FROM cases_v1 WINDOW w AS (ORDER BY k)",
    "macros": "SELECT scaled_v1(i + 1) AS a, scaled_v1(i, factor := j) AS b, pct_change_v1(i, j) AS c FROM cases_v1",
    "Odd Names": 'SELECT t AS "a `b` c", i AS "Upper", count(*) FROM cases_v1 GROUP BY t, i',
}
REFUSED = {
    "SELECT mad(x) AS v FROM cases_v1": "MAD",
    "SELECT list(i ORDER BY k) AS v FROM cases_v1": "ORDER BY",
    "SELECT date_diff('day', s, s) AS v FROM cases_v1": "DATE_DIFF",
    "SELECT t || x AS v FROM cases_v1": "a double",
    "SELECT CAST(x AS VARCHAR) AS v FROM cases_v1": "cast from a double to text",
    "SELECT median(i * 0.1) AS v FROM cases_v1": "a decimal",
    "SELECT avg(DISTINCT i) AS v FROM cases_v1": "DISTINCT",
    "SELECT regexp_matches(t, '[[:alpha:]]') AS v FROM cases_v1": "regular expression",
    "SELECT count(DISTINCT i) OVER () AS v FROM cases_v1": "Spark rejects",
    "SELECT a.k FROM cases_v1 AS a ASOF JOIN cases_v1 AS b ON a.k >= b.j": "ASOF",
    "SELECT DISTINCT ON (g) k FROM cases_v1": "DISTINCT ON",
    "SELECT i FROM cases_v1 UNION ALL BY NAME SELECT j FROM cases_v1": "by name",
    "SELECT model FROM llm_best_throughput_v1(1, 1)": "macro",
    "SELECT i IN (SELECT j FROM cases_v1) AS v FROM cases_v1": "outside WHERE",
    "SELECT a.k FROM cases_v1 AS a, cases_v1 AS b RIGHT JOIN cases_v1 AS c ON b.i = c.j": "comma",
    "SELECT count(*) AS n, 1 AS one FROM cases_v1 GROUP BY ALL": "constant",
    "SELECT k FROM cases_v1 ORDER BY ALL LIMIT 2": "ALL",
    "SELECT unnest([1, 2]) AS a, unnest([3, 4]) AS b": "two unnests",
    "SELECT * FROM range(3)": "RANGE",
    "SELECT v FROM refused0_v1": "it reads refused0_v1",
}
# Its variance is a difference of running means, which magnifies the effect of the order of summing.
LOOSER = {"step_scores_v1": 1e-6}


def view_name(shape):
    return shape.lower().replace(" ", "_") + "_v1"


@pytest.fixture(scope="module")
def built_in(spark, full, tmp_path_factory):
    out = tmp_path_factory.mktemp("export") / "with [odd] name"
    benchhouse.export(out, db=full.db)
    return benchhouse.spark_views(out, db=out.parent / "none.duckdb")


@pytest.fixture(scope="module")
def own(spark, tmp_path_factory):
    house = House(tmp_path_factory.mktemp("own"))
    house.write("sql/cases_v1.sql", CASES)
    house.write("sql/scaled_v1.sql", "-- parameters: n, factor := 10\nn * factor")
    for title, lines in SECTIONS.items():
        columns = ", ".join(f"{line} AS c{index}" for index, line in enumerate(lines))
        key, rest = ("g", "GROUP BY g") if title == "aggregates" else ("k", "")
        house.write(f"sql/{title}_v1.sql", f"SELECT {key}, {columns} FROM cases_v1 AS cases {rest}")
    for name, sql in [*SHAPES.items(), *((f"refused{index}", sql) for index, sql in enumerate(REFUSED))]:
        house.write(f"sql/{view_name(name)}.sql", sql)
    house.load(house.write("a.csv", "benchmark,value\na,1\n"))
    benchhouse.export(house.folder / "out", db=house.db)
    return house, benchhouse.spark_views(house.folder / "out", db=house.db)


@pytest.mark.parametrize("view", [*VIEWS, "in_ms"])
def test_a_built_in_or_exported_view_gives_the_same_rows(full, built_in, view):
    expected = benchhouse.query(f"FROM {view}", db=full.db)
    frame = built_in.sql(f"SELECT * FROM {view}")
    assert expected.num_rows, "the data must give this view some rows"
    assert frame.columns == expected.column_names
    assert differences(full.rows(f"FROM {view}"), rows_of(frame), tolerance=LOOSER.get(view, 1e-9)) == []


@pytest.mark.parametrize("section", SECTIONS)
def test_each_rule_gives_the_same_values(own, section):
    house, views = own
    query = f"SELECT * FROM {section}_v1 ORDER BY 1"
    ours, theirs = (list(zip(*rows, strict=True))[1:] for rows in (house.rows(query), rows_of(views.sql(query))))
    found = {
        line: differences(list(enumerate(a)), list(enumerate(b)), tolerance=1e-14)
        for line, a, b in zip(SECTIONS[section], ours, theirs, strict=True)
    }
    assert {line: rows for line, rows in found.items() if rows} == {}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_of_query_gives_the_same_rows(own, shape):
    house, views = own
    query = f"SELECT * FROM {view_name(shape)}"
    assert differences(house.rows(query), rows_of(views.sql(query))) == []


@pytest.mark.parametrize(("index", "reason"), list(enumerate(REFUSED.values())))
def test_what_may_differ_is_refused_by_name_and_reason(own, index, reason):
    with pytest.raises(BenchError, match=f"(?i)^refused{index} cannot run on Spark: .*{re.escape(reason)}"):
        own[1].sql(f"SELECT * FROM refused{index}")


def test_a_query_cannot_write_into_the_export_and_its_errors_are_one_line(own):
    for query in "INSERT OVERWRITE stored_runs SELECT * FROM stored_runs LIMIT 0", "SELECT nothing FROM runs", "SELEC":
        with pytest.raises(BenchError, match=r"^The query failed: [^\n]+\Z"):
            own[1].sql(query)
    assert rows_of(own[1].sql("SELECT run FROM runs")) == [("a.csv",)]


def test_db_chooses_the_sql_folder_and_out_is_guarded(with_spark, house):
    house.load(house.write("a.csv", "benchmark,value\na,1\n"))
    benchhouse.export("out")
    house.write("other/sql/mine_v1.sql", "-- Seven.\nSELECT 7 AS seven")
    query = ["--db", "other/w.duckdb", "spark", "sql", "--export", "out", "SELECT * FROM mine", "--out"]
    assert "DuckDB database" in house.bench(*query, house.db).stderr
    assert house.bench(*query, "seven.parquet").returncode == 0
    assert house.rows("FROM 'seven.parquet'") == [(7,)]
