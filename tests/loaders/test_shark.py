import csv
import io

import pytest

HEADER = "model,engine,dialect,device,shape_type,data_type,iter/sec,ms/iter,datetime"
NIGHT, BEFORE = "2022-11-06 11:00:00.123456", "2022-09-19 11:00:00.123456"


def results(*rows, time=NIGHT, device="cpu"):
    """A file of (model, engine, latency) rows."""
    lines = [f"{model},{engine},linalg,{device},static,float32,1.0,{ms},{time}" for model, engine, ms in rows]
    return "\r\n".join([HEADER, *lines, ""])


def compared(house, columns):
    return house.rows(f"SELECT {columns} FROM shark_comparison ORDER BY started_at, model, batch_size")


def test_real_night_gives_the_scripts_rows(house, shared):
    house.load(shared / "samples/shark/night")
    with open(shared / "samples/shark/script_output.csv") as stream:
        expected = sorted(tuple(row) for row in list(csv.reader(stream))[1:])
    actual = [
        (
            *(row[name] for name in ("shape_type", "model", "baseline_engine", "data_type", "dialect", "device")),
            f"{row['baseline_ms']:.1f}",
            f"{row['iree_ms']:.1f}",
            f"{ratio:.2f}x faster" if (ratio := row["iree_vs_baseline"]) >= 1 else f"{1 / ratio:.2f}x slower",
        )
        for row in house.dicts("FROM shark_comparison")
    ]
    assert len(expected) == 75
    assert sorted(actual) == expected
    assert house.value("SELECT count(*) FROM shark_comparison WHERE baseline_source = 'same_run'") == 29
    report = house.render("shark")
    assert report.count("(same run)") == 29 + 1  # and once in the legend
    assert all(row[-1] in report for row in expected)


def test_a_case_missing_from_the_shark_file_keeps_its_row(house):
    house.write("cpu_iree.csv", results(("a", "shark_iree_c", 4), ("b", "shark_iree_c", 5)))
    house.load()
    assert compared(house, "model, iree_ms, shark_ms") == [("a", 4, None), ("b", 5, None)]
    house.write("cpu_shark.csv", results(("a", "shark_iree_c", 8)))
    house.load()
    assert compared(house, "model, iree_ms, shark_ms, iree_vs_shark") == [("a", 4, 8, 2), ("b", 5, None, None)]


def test_the_same_bytes_can_serve_in_two_roles(house):
    for name in ("cpu_iree.csv", "cpu_shark.csv"):
        house.write(name, results(("a", "torch", 8), ("a", "shark_iree_c", 4)))
    house.load()
    assert compared(house, "iree_vs_baseline, iree_vs_shark, iree_vs_shark_class") == [(2, 1, "same")]
    assert "same" in house.render("shark").split("2.00x faster")[-1].split("\n")[0]


def test_version_info_is_optional_may_have_blank_lines_and_may_come_later(house):
    house.write("night/cpu_iree.csv", results(("a", "shark_iree_c", 4)))
    house.load()
    assert "Version info" not in house.render("shark")
    house.write("night/version_info.txt", "iree=20230123.408\n\ntf=Tensorflow XLA 2.11.0\n")
    house.load()
    assert "Tensorflow XLA 2.11.0" in house.render("shark")
    assert house.value("SELECT count(*) FROM runs") == 1


def test_overwritten_version_info_does_not_relabel_earlier_nights(house):
    for day in (6, 7):
        house.write(f"cpu_iree_{day}.csv", results(("a", "shark_iree_c", day), time=f"2022-11-0{day} 10:00:00"))
        house.write("version_info.txt", f"iree=v{day}\n")
        house.load()
    assert house.rows("SELECT labels ->> 'iree_version' FROM runs ORDER BY started_at") == [("v6",), ("v7",)]


def test_reruns_are_samples_whatever_the_number_of_rows(house):
    rows = [("a", "torch", 30), ("a", "onnxruntime", "N/A"), *(("a", "shark_iree_c", ms) for ms in (10, 16, 11))]
    house.write("vulkan_iree.csv", results(*rows, ("b", "shark_python", 3), ("b", "shark_iree_c", 2), device="vulkan"))
    assert house.load().ok
    assert compared(house, "model, device, baseline_ms, iree_ms") == [("a", "vulkan", 30, 11), ("b", "vulkan", None, 2)]
    assert house.value("SELECT max(n) FROM results") == 3


@pytest.mark.parametrize(
    ("header", "row", "dialect", "batch"),
    [
        ("platform,model,dynamic,device,iter/sec,ms/iter,datetime", "{e},m,True,gpu,1,{ms},{t}", None, 1),
        ("model,platform,dynamic,device,iter/sec,ms/iter,datetime", "m,{e},True,gpu,1,{ms},{t}", None, 1),
        (
            "model,engine,dynamic,dialect,device,iter/sec,ms/iter,iterations,datetime",
            "m,{e},True,mhlo,gpu,1,{ms},100,{t}",
            "mhlo",
            1,
        ),
        (
            "model,engine,dialect,device,shape_type,data_type,iter/sec,ms/iter,vs. PyTorch/TF,iterations,param_count,"
            "tags,notes,datetime,host_memory_mb,device_memory_mb,measured_host_memory_mb,measured_device_memory_mb",
            'm,{e},mhlo,cuda,dynamic,int32,1,{ms},0.37x slower,100,11M,"a,b",,{t},0.0,130.5,,',
            "mhlo",
            1,
        ),
        (
            "model,batch_size,engine,dialect,device,shape_type,data_type,iter/sec,ms/iter,datetime",
            "m,8,{e},mhlo,cuda,dynamic,int32,1,{ms},{t}",
            "mhlo",
            8,
        ),
    ],
)
def test_column_layouts(house, header, row, dialect, batch):
    rows = [row.format(e=engine, ms=ms, t=NIGHT) for engine, ms in (("frontend", 9), ("shark_iree_c", 3))]
    house.write("gpu_iree.csv", "\n".join([header, *rows, ""]))
    assert house.load().problems == []
    columns = "device, shape_type, dialect, batch_size, iree_vs_baseline"
    assert compared(house, columns) == [("cuda", "dynamic", dialect, batch, 3)]


def test_the_baseline_is_the_framework_row_and_the_fallback_is_marked(house):
    house.write("cpu_baseline.csv", results(("a", "shark_python", 99), ("a", "torch", 20), time=BEFORE))
    night = [(model, engine, ms) for model in "ab" for engine, ms in (("torch", 50), ("shark_iree_c", 10))]
    house.write("cpu_iree.csv", results(*night))
    house.load()
    assert compared(house, "model, baseline_engine, baseline_source, baseline_ms") == [
        ("a", "torch", "snapshot", 20),
        ("b", "torch", "same_run", 50),
    ]
    assert "cpu_baseline.csv" in house.render("shark")


def test_another_batch_size_is_not_joined(house):
    house.write("cpu_baseline.csv", results(("a", "torch", 5), time=BEFORE))
    rows = [f"{batch},a,shark_iree_c,linalg,cpu,static,float32,1,{ms},{NIGHT}" for batch, ms in ((1, 4), (8, 20))]
    house.write("cpu_iree.csv", "\n".join([f"batch_size,{HEADER}", *rows, ""]))
    house.load()
    assert compared(house, "batch_size, iree_vs_baseline") == [(1, 1.25), (8, None)]


def test_a_missing_latency_has_no_ratio_and_a_small_one_keeps_its_digits(house):
    latencies = {"empty": "", "na": "N/A", "tiny": 0.04, "zero": 0}
    rows = [row for model, ms in latencies.items() for row in ((model, "torch", 2), (model, "shark_iree_c", ms))]
    house.write("cpu_iree.csv", results(*rows))
    house.load()
    assert compared(house, "model, iree_vs_baseline") == [("empty", None), ("na", None), ("tiny", 50), ("zero", None)]
    assert house.rows("SELECT benchmark, line FROM problems ORDER BY line") == [("empty", 3), ("na", 5), ("zero", 9)]
    report = house.render("shark")
    assert "0.040" in report
    assert "nan" not in report


def test_speed_classes_follow_the_legend(house):
    classes = {
        9.9: "better-3", 10: "better-2", 49.5: "better-2", 50: "better-1", 99: "better-1", 100: "same",
        114: "worse-1", 115: "worse-2", 199: "worse-2", 200: "worse-3", 999: "worse-3", 1000: "worse-4",
    }  # fmt: skip
    rows = [row for ms in classes for row in ((f"m{ms}", "torch", 100), (f"m{ms}", "shark_iree_c", ms))]
    house.write("cpu_iree.csv", results(*rows))
    house.load()
    assert dict(compared(house, "iree_ms, iree_vs_baseline_class")) == classes
    assert {name for (name,) in house.rows("SELECT speed_class FROM speed_classes")} == {*classes.values()}
    assert house.rows("SELECT speed_class(0), speed_class(-2)") == [(None, None)]


def test_markup_in_a_name_stays_text(house):
    house.write("cpu_iree.csv", results(("<b>m</b>", "shark_iree_c", 4)))
    house.load()
    for form in ("html", "markdown"):
        report = house.render("shark", form)
        assert "&lt;b&gt;m&lt;/b&gt;" in report
        assert "<b>m" not in report


@pytest.mark.parametrize("name", ["bench_results.csv", "iree_vs_shark.csv"])
def test_a_name_that_gives_no_single_role_gets_a_message_that_works(house, name):
    house.write(name, results(("a", "shark_iree_c", 4)))
    assert "--force --label role=iree" in house.bench("load", name).stderr
    assert compared(house, "model") == []
    house.load(name, force=True, labels={"role": "iree"})
    assert compared(house, "iree_ms") == [(4,)]
    assert house.rows("FROM problems") == []


def test_the_baseline_is_the_newest_snapshot_not_newer_than_the_run_unless_one_is_pinned(house):
    for month in (8, 9, 12):
        house.write(f"cpu_baseline_{month}.csv", results(("a", "torch", month), time=f"2022-{month:02}-01 00:00:00"))
    house.write("cuda_baseline.csv", results(("a", "torch", 1), time="2022-10-01 00:00:00", device="cuda"))
    house.write("cpu_iree.csv", results(("a", "shark_iree_c", 4)))
    house.load()
    assert compared(house, "baseline_ms") == [(9,)]
    assert house.bench("baseline", "set", "december", "cpu_baseline_12.csv").returncode == 0
    assert compared(house, "baseline_ms") == [(12,)]


def test_files_pair_within_a_folder_or_a_named_run(house):
    house.write("one/cpu_iree.csv", results(("a", "shark_iree_c", 4)))
    house.write("two/cpu_shark.csv", results(("a", "shark_iree_c", 8), time="2022-11-06 12:00:00"))
    house.load()
    assert compared(house, "iree_ms, shark_ms") == [(4, None), (None, 8)]
    house.load(run="night", force=True)
    assert compared(house, "iree_ms, shark_ms") == [(4, 8)]


def test_a_night_without_a_shark_file_does_not_borrow_another_nights(house):
    house.write("cpu_iree_6.csv", results(("a", "shark_iree_c", 4)))
    house.write("cpu_shark_6.csv", results(("a", "shark_iree_c", 8), time="2022-11-06 13:00:00"))
    house.write("cpu_iree_7.csv", results(("a", "shark_iree_c", 5), time="2022-11-07 11:00:00"))
    house.load()
    assert compared(house, "iree_ms, shark_ms") == [(4, 8), (5, None)]
    [newest] = csv.DictReader(io.StringIO(house.render("shark", "csv")))
    assert newest["iree_path"] == "cpu_iree_7.csv"


def test_a_file_saved_from_a_spreadsheet_reads_the_same(house):
    saved = (
        "Nightly results;;\n\nModel;Engine;Dialect;Device;Shape Type;Data Type;Iter/sec;MS/iter;Datetime\n"
        "café;torch;linalg;CPU;static;float32;0,8;1.250,5;06.11.2022 11:00\n;;;;;;;;\n"
        "café;shark_iree_c;linalg;CPU;static;float32;400;2,500;06.11.2022 11:01\n"
    )
    house.write("cpu_iree.csv", saved.encode("cp1252"))
    assert house.load().problems == []
    assert compared(house, "model, device, baseline_ms, iree_ms, CAST(started_at AS VARCHAR)") == [
        ("café", "cpu", 1250.5, 2.5, "2022-11-06 11:00:00")
    ]


@pytest.mark.parametrize(("last", "stored"), [("2.250", 5), ("2.2", 4)])
def test_a_last_row_with_no_line_end_is_kept_if_its_number_is_visibly_whole(house, last, stored):
    house.write("iree.csv", "model,engine,device,ms/iter\n" + "m,torch,cpu,1.500\n" * 4 + f"m,torch,cpu,{last}")
    assert house.load().ok == (stored == 5)
    assert house.value("SELECT n FROM results") == stored
