"""A warehouse that several machines load into: no report hides one of them, or mixes them."""

import csv
import io
import runpy

import pytest

from serving_logs import console, measured
from site_support import Page, history_csv, render_site
from support import ROOT

ONEDNN = runpy.run_path(str(ROOT / "examples/generators/onednn.py"))
FASTDEPLOY = "benchmarkdata_m_inputlength_1024_outputlength_128_batchsize_4_numprompts_12.log"


def onednn(number):
    settings, attempt = ONEDNN["settings"], ONEDNN["attempt"]
    lines = [*settings(1, 0), *attempt("m", number), *settings(1, 1), *attempt("m", 1)]
    return "\n".join(ONEDNN["filtered"](lines)) + "\n"


def shark(number):
    return (
        "model,engine,dialect,device,shape_type,data_type,iter/sec,ms/iter\n"
        f"m,shark_iree_c,linalg,cpu,static,float32,1.0,{number}\n"
    )


# Each report's file, its content for a number, and the CSV column in which that number comes out.
REPORTS = {
    "onednn": ("run.log", onednn, "speedup"),
    "shark": ("cpu_iree.csv", shark, "iree_ms"),
    "stacked-layers": ("single.log", lambda number: f"m:\n->CPU:\n\tmean: {1 / number}\n", "raw_fps_1"),
    "llm-serving": ("vllm.log", lambda number: console(measured(output_throughput=number)), "output_throughput"),
    "fastdeploy": (
        FASTDEPLOY,
        lambda number: console(measured(output_throughput=number), fastdeploy=True),
        "Output token throughput (tok/s)",
    ),
}


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_has_the_newest_result_of_each_machine(name, house):
    file, content, column = REPORTS[name]
    for day, (machine, number) in enumerate([("<xeon>", 100), ("<xeon>", 200), ("epyc", 400)], 1):
        path = house.write(f"2025-01-0{day}/logs/{file}", content(number))
        house.load(path, labels={"machine": machine})
    rows = csv.DictReader(io.StringIO(house.render(name, "csv")))
    assert sorted((row["machine"], float(row[column])) for row in rows) == [
        ("<xeon>", pytest.approx(200)),
        ("epyc", pytest.approx(400)),
    ]
    for shown in (house.render(name), Page(house.render(name, "html")).text):
        assert "<xeon>" in shown
        assert "epyc" in shown


def test_a_regression_on_one_machine_is_not_hidden_by_a_later_run_on_another(house):
    for day, (machine, time) in enumerate([("xeon", 10), ("epyc", 5), ("xeon", 15), ("epyc", 5)], 1):
        path = house.write(f"{day}/results.csv", f"benchmark,value,unit,time\nparse,{time},ms,2025-01-0{day}\n")
        house.load(path, labels={"machine": machine})
    site = render_site(house)
    assert Page(site / "index.html").text.startswith("1 worse than baseline")
    for page in ("index.html", "compare.html"):
        [row] = [" ".join(row) for row in Page(site / page).rows if "regressed" in " ".join(row)]
        assert "xeon" in row


def test_a_failure_on_one_machine_is_not_cleared_by_a_later_result_on_another(house):
    logs = {"xeon": "--- FAIL: BenchmarkParse\n    boom\nFAIL\n", "epyc": "BenchmarkParse 100 5 ns/op\nPASS\n"}
    for day, (machine, log) in enumerate(logs.items(), 1):
        house.load(house.write(f"2025-01-0{day}.txt", f"goos: linux\ngoarch: amd64\ncpu: {machine}\n{log}"))
    assert Page(render_site(house) / "index.html").text.startswith("1 run with errors")


def test_a_series_page_says_that_it_leaves_out_a_machine(house):
    for machine, days in (("xeon", 3), ("epyc", 1)):
        table = history_csv({"parse": lambda day, days=days: days}, days)
        house.load(house.write(f"{machine}.csv", table), labels={"machine": machine})
    [path] = (render_site(house) / "series").glob("*.html")
    assert "on 1 other branch or machine" in Page(path).text
