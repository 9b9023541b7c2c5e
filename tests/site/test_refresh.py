"""`bench refresh` and the `[[reports]]` of bench.toml."""

import pytest

from site_support import history_csv, step

CONFIG = """
sources = ["."]

[[reports]]
out = "public"

[[reports]]
name = "history"
out = "mail/history.md"

[[reports]]
name = "plain"
out = "plain.txt"
format = "csv"
"""


@pytest.fixture
def project(house):
    house.write("bench.toml", CONFIG)
    house.write("logs/nightly.csv", history_csv({"slower": step}))
    house.write("reports/plain/rows.sql", "SELECT 'runs' AS benchmark, count(*) AS value FROM runs")
    house.write("reports/plain/report.j2", "{{ rows[0].value }}")
    return house


def test_it_loads_and_renders_in_silence_and_never_loads_its_own_output(project):
    for _ in range(2):
        done = project.bench("refresh")
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
        assert (project.folder / "plain.txt").read_text() == "benchmark,value\nruns,20\n"
    assert (project.folder / "public/index.html").exists()
    assert (project.folder / "mail/history.md").read_text().startswith("# History")


def test_paths_are_relative_to_the_project_wherever_it_is_run_from(project, tmp_path, monkeypatch):
    import benchhouse

    monkeypatch.chdir(tmp_path)
    done = benchhouse.refresh(db=project.db)
    assert done.written == [project.folder / name for name in ("public/index.html", "mail/history.md", "plain.txt")]
    assert not list(tmp_path.iterdir())


def test_a_damaged_file_is_named_and_the_rest_is_rendered(project):
    project.write("logs/bad.csv", "benchmark,value\na,1\nb,oops\n")
    done = project.bench("refresh")
    assert done.returncode == 1
    assert "logs/bad.csv:3" in done.stderr
    assert (project.folder / "public/index.html").exists()


def test_one_broken_report_does_not_stop_the_others(project):
    project.write("bench.toml", CONFIG.replace('"history"', '"histroy"'))
    done = project.bench("refresh")
    assert done.returncode == 2
    assert "history.md was not updated: There is no report 'histroy'. Did you mean history?" in done.stderr
    assert (project.folder / "plain.txt").exists()


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('name = "history"', "number 1 needs out"),
        ('out = "x"\nformt = "csv"', "Did you mean format?"),
        ('out = "x"\nformat = "csv"', "The site is HTML"),
        ('out = "logs"\nname = "history"', "is a folder"),
        ('out = "logs/nightly.csv"', "is a file"),
        ('out = "warehouse.duckdb"\nname = "history"', "belongs to a DuckDB database"),
    ],
)
def test_a_mistake_in_the_settings_is_explained(project, entry, message):
    project.write("bench.toml", f"[[reports]]\n{entry}\n")
    done = project.bench("refresh", "logs")
    assert done.returncode == 2
    assert message in done.stderr
