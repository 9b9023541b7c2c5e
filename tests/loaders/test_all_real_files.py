"""Every loader at once, on real files from other authors. FACTS.tsv gives numbers as those files print them."""

import csv
import tarfile
from decimal import Decimal

from support import House

# What these print comes from a run that failed or that its tool calls INVALID.
FAILED = {"vllm-serve-console/b200-failed.txt", "mlperf/v0.5-invalid/mlperf_log_summary.txt"}
ABORTED = {"llama-bench/md-longctx-failed.log"}
NOT_RESULTS = ("lookalikes/", "go-benchstat/expected/", "FACTS.tsv", "SOURCES.tsv")


def is_as_printed(value, text):
    printed = Decimal(text.replace(",", ""))
    return abs(value - float(printed)) <= max(0.5 * 10.0 ** printed.as_tuple().exponent, 1e-12 * abs(value))


def test_one_load_with_no_options_finds_every_fact(house, shared):
    folder = (shared / "samples" / "harnesses").resolve()
    done = house.bench("load", folder)
    assert done.returncode == 0, done.stderr

    def by_file(sql):
        found = {}
        for path, *row in house.rows(sql):
            found.setdefault(path.removeprefix(f"{folder}/"), []).append(row)
        return found

    # Where one execution is in two files, its numbers are stored under the more precise one.
    numbers = by_file(
        """SELECT DISTINCT f.path, s.raw_value, s.path = f.path FROM run_files AS f JOIN samples AS s USING (run_id)"""
    )
    errors = by_file("SELECT path, kind FROM problems WHERE severity = 'error'")
    with open(folder / "FACTS.tsv", encoding="utf-8") as file:
        facts = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    valid = [fact for fact in facts if fact["value"] and fact["file"] not in FAILED]
    missing = [
        fact
        for fact in valid
        if not any(
            value == float(fact["value"].replace(",", "")) if is_own else is_as_printed(value, fact["value"])
            for value, is_own in numbers.get(fact["file"], ())
        )
    ]
    assert len(valid) > 200 and missing == []
    assert not numbers.keys() & {*FAILED, *(fact["file"] for fact in facts if not fact["value"])}
    assert errors.keys() >= FAILED | ABORTED
    assert [path for path in (*numbers, *errors) if path.startswith(NOT_RESULTS)] == []
    assert house.value("SELECT max(length(labels)) FROM runs") < 2000  # SGLang's server_info is 10 kB.


NUMBERS = "SELECT metric, raw_value, raw_unit, kind FROM samples ORDER BY ALL"
CONSOLE = (
    "go/gab.txt", "cargo-bench/benchcmp-1.txt", "criterion/limbo.txt", "catch2/v3.txt",
    "gbench-console/manual-time-counters.txt", "vllm-serve-console/office-baseline-tqdm.log",
    "sglang-console/a100-gpt-oss.txt", "llama-bench/md-preflight.txt", "trtexec/jetson-lane.log",
    "openvino/i3.xlarge.txt", "tflite/riscv-multi.log", "mlperf/v0.5-server/mlperf_log_summary.txt",
)  # fmt: skip


def test_one_ci_log_gives_what_each_tool_gives_alone(house, shared, tmp_path):
    paths = [shared / "samples" / "harnesses" / name for name in CONSOLE]
    house.load(*paths)
    lines = [line for path in paths for line in path.read_bytes().splitlines()]
    ci = House(tmp_path)
    ci.write("job.log", b"".join(b"2025-01-02T03:04:05.1234567Z \x1b[36m%s\x1b[0m\r\n" % line for line in lines))
    ci.load()
    assert ci.rows(NUMBERS) == house.rows(NUMBERS)


def test_an_archive_gives_what_its_folder_gives(house, shared, tmp_path):
    folder = shared / "samples" / "harnesses"
    house.load(folder)
    packed = House(tmp_path)
    with tarfile.open(tmp_path / "all.tar.gz", "w:gz", compresslevel=1) as archive:
        archive.add(folder.resolve(), "harnesses")
    packed.load()
    # The param `source` is a file's path.
    results = """SELECT benchmark, json_merge_patch(params, '{"source":null}')::VARCHAR, metric, better, n, value
                 FROM results ORDER BY ALL"""
    assert packed.rows(results) == house.rows(results)
