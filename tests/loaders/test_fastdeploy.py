"""FastDeploy's logs against its own summary script, and the inputs on which that script is wrong."""

import csv
import io
import json
import random
import runpy
import sys
from datetime import UTC, datetime
from types import SimpleNamespace

import numpy as np
import pytest

from benchhouse.inputs import entry
from serving_logs import SERVER, WRITER, console, measured, saved

STEM = "benchmarkdata_m_inputlength_1024_outputlength_128_batchsize_4_numprompts_12_2025-12-01-10-31-00"
SHAREGPT = "benchmarkdata_m_sharegpt_2025-12-01-11-00-00"
COMMAND = "python benchmark_serving.py --model /data/m --dataset-name EBChat --max-concurrency 4 --num-prompts 12\n"
PROFILE_COLUMNS = "prepare_inputs_ms, model_first_ms, model_rest_ms, post_processing_ms, step_paddle_ms"


def client(seed=0, **figures):
    return console(measured(seed, **figures), fastdeploy=True)


def step(model, tokens=4, pid=7):
    times = {"_prepare_inputs": 1.0, "Model execution": model}
    times |= {f"{name} execution": 0.5 for name in WRITER.NESTED}
    times |= {"PostProcessing execution": 3.0, "StepPaddle execution": 2.0}
    prefix = f"INFO     2025-12-01 10:30:00,267 {pid:<5} hpu_model_runner.py[line:1410]"
    return "".join(f"{prefix} {phase} time(ms): {ms}, BT={tokens}\n" for phase, ms in times.items())


def load(house, log=None, profile=None, stem=STEM):
    house.write(f"{stem}.log", log or client())
    if profile is not None:
        house.write(f"{stem}_profile.log", profile)
    house.load()


def report(house, **options):
    return list(csv.DictReader(io.StringIO(house.render("fastdeploy", "csv", **options))))


def assert_same_as_script(house, shared, monkeypatch, folder):
    monkeypatch.setitem(sys.modules, "pytz", SimpleNamespace(timezone=lambda name: UTC))
    monkeypatch.setattr(sys, "argv", ["script", str(folder)])
    runpy.run_path(str(shared / "originals" / "fastdeploy.py"))["main"]()
    [written] = house.folder.glob("benchmark_summary_*.csv")
    expected = list(csv.DictReader(io.StringIO(written.read_text())))
    house.load(folder)
    actual = report(house, run=str(folder))
    assert len(actual) == len(expected) > 0
    for ours, theirs in zip(actual, expected, strict=True):
        assert list(ours.items())[:19] == list(theirs.items())[:19]
        assert list(ours) == list(theirs)
        for column in list(theirs)[19:]:
            assert float(ours[column]) == pytest.approx(float(theirs[column]), rel=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_generated_sweeps_give_the_scripts_table(house, shared, monkeypatch, seed):
    rng = random.Random(seed)
    for index in range(8):
        model, batch = rng.choice(["ernie-4.5-21b", "ernie-4.5-300b", "q_7b"]), rng.choice([1, 2, 8, 16, 128])
        lengths = rng.choice([128, 1024, 2048]), rng.choice([64, 1024])
        log = console(measured(rng.random(), batch, *lengths), batch, *lengths, fastdeploy=True, model=model)
        name = "inputlength_{}_outputlength_{}_batchsize_{}_numprompts_{}".format(*lengths, batch, 3 * batch)
        if rng.random() < 0.3:
            name, log = f"sharegpt_prompts_{3 * batch}_concurrency_{batch}", log.replace("'random'", "'EBChat'")
        stem = f"sweep/benchmarkdata_{model}_{name}_2025-12-01-10-{10 + index}-00"
        steps = rng.choices([1, batch, 2048], k=rng.randint(2, 30))
        house.write(f"{stem}.log", log)
        house.write(f"{stem}_profile.log", WRITER.profile_log(rng, SERVER, steps, datetime(2025, 12, 1)))
    assert_same_as_script(house, shared, monkeypatch, house.folder / "sweep")


def test_sample_sweep_gives_the_scripts_table(house, shared, monkeypatch):
    [folder] = (shared / "samples" / "fastdeploy").glob("*_FixedLen")
    assert_same_as_script(house, shared, monkeypatch, folder)


@pytest.mark.parametrize("profile", [None, ""])
def test_no_profile_or_an_empty_one_gives_no_phase_times(house, profile):
    load(house, client(1), step(10) * 2, STEM.replace("10-31", "10-30"))
    load(house, profile=profile)
    rows = house.rows(f"SELECT {PROFILE_COLUMNS} FROM fastdeploy_summary ORDER BY started_at")
    assert rows == [(1, 10, 10, 3, 2), (None,) * 5]


@pytest.mark.parametrize("stem", [SHAREGPT, "renamed", f"week/49/{SHAREGPT}"])
def test_settings_come_from_the_command_when_the_name_lacks_them(house, stem):
    load(house, COMMAND + WRITER.block(measured(mean_ttft_ms=300), True), step(10), stem)
    [row] = report(house)
    assert list(row.values())[:6] == ["m", "ShareGPT", "-", "-", "4", "12"]
    assert (row["Mean TTFT (ms)"], row["model_execute_first"]) == ("300.00", "10.0")


def test_server_layouts_are_separate_sweeps(house):
    for cards in (4, 8):
        load(house, client(cards), stem=f"tp{cards}/{STEM}")
    assert house.rows("SELECT server_setup FROM fastdeploy_summary ORDER BY 1") == [("tp=4",), ("tp=8",)]
    assert house.render("fastdeploy", "markdown").count("## m Fixed-Length") == 2


def test_one_step_has_averages(house):
    load(house, profile=step(10))
    assert house.rows(f"SELECT {PROFILE_COLUMNS} FROM fastdeploy_summary") == [(1, 10, None, 3, 2)]


def test_prefill_and_decode_are_given_apart_and_nested_phases_count_once(house):
    load(house, profile=step(300, 1024) + step(10) + step(300, 1024) + step(10))
    assert house.value("SELECT model_rest_ms FROM fastdeploy_summary") == pytest.approx(320 / 3)
    rows = house.rows("SELECT stage, p99_ms, share_pct FROM fastdeploy_phases WHERE phase = 'model' ORDER BY 1")
    assert rows == [("decode", 10, 62.5), ("prefill", 300, pytest.approx(100 * 300 / 306))]
    shares = "SELECT sum(share_pct), count(*) FROM fastdeploy_phases WHERE part_of IS NULL GROUP BY stage"
    assert house.rows(shares) == [(pytest.approx(100), 4)] * 2


@pytest.mark.parametrize(
    "log",
    [
        "Traceback (most recent call last):\nModuleNotFoundError: No module named 'aiohttp'\n",
        COMMAND + "Starting initial single prompt test run...\nValueError: Initial test run failed: PRIVATE\n",
        console(dict.fromkeys(measured(), 0.001) | {"completed": 1}, fastdeploy=True).replace("   1    ", "   0    "),
    ],
)
def test_a_failed_run_has_no_latency(house, log):
    load(house, log)
    assert house.value("SELECT count(*) FROM samples") == 0
    [(kind, message)] = house.rows("SELECT kind, message FROM problems")
    assert kind == "failed" and "PRIVATE" not in message
    assert [(row["batch_size"], row["Mean TTFT (ms)"]) for row in report(house)] == [("4", "")]


def test_a_log_cut_inside_a_chinese_character_keeps_what_came_before(house):
    whole = client(output_throughput=196.92).encode()
    load(house, whole[: whole.index("速".encode()) + 1])
    assert house.rows("SELECT output_throughput, ttft_mean_ms FROM fastdeploy_summary") == [(196.92, None)]


def test_both_of_two_blocks_count(house):
    load(house, client(mean_ttft_ms=300) + WRITER.block(measured(1, mean_ttft_ms=400), True))
    assert [row["Mean TTFT (ms)"] for row in report(house, run=".")] == ["300.00", "400.00"]


def test_input_length_is_the_one_under_infer_input_length(house):
    title = f"{'Infer Input Length':-^50}"
    cached = WRITER.section("Input Length", "Input Length", {"mean": 0, "median": 0, "p99": 0})
    load(house, client().replace(title, "\n".join([*cached, title])))
    assert house.value("SELECT input_length_mean FROM fastdeploy_summary") == 1024
    assert house.value("SELECT value FROM results WHERE metric = 'cached_tokens'") == 0


def test_an_exponent_is_read(house):
    load(house, profile=step(9.5e-05))
    assert house.value("SELECT model_first_ms FROM fastdeploy_summary") == 0.000095


def test_one_configuration_run_twice_is_two_runs_timed_in_shanghai(house):
    load(house)
    load(house, stem=STEM.replace("10-31", "11-45"))
    starts = house.rows("SELECT started_at FROM runs ORDER BY 1")
    assert starts == [(datetime(2025, 12, 1, 2, 31),), (datetime(2025, 12, 1, 3, 45),)]
    assert (len(report(house)), len(report(house, run="."))) == (1, 2)


@pytest.mark.parametrize("order", [1, -1])
def test_a_profile_joins_its_run_whichever_is_loaded_first(house, order):
    for name, text in [(f"{STEM}.log", client()), (f"{STEM}_profile.log", step(10))][::order]:
        house.load(house.write(name, text))
    assert house.value("SELECT count(*) FROM runs") == 1
    assert house.value("SELECT model_first_ms FROM fastdeploy_summary") == 10


def test_files_that_grow_count_once(house):
    whole = client()
    load(house, whole[: whole.index("Initial test")], step(10))
    load(house, whole, step(10) + step(20))
    assert house.rows("SELECT failure, model_first_ms, model_rest_ms FROM fastdeploy_summary") == [(None, 10, 20)]


def test_a_named_run_keeps_its_benchmarks_apart(house):
    for batch in (4, 8):
        stem = STEM.replace("batchsize_4", f"batchsize_{batch}")
        house.write(f"{stem}.log", client(batch))
        house.write(f"{stem}_profile.log", step(batch))
    house.load(run="sweep")
    assert house.rows("SELECT max_concurrency, model_first_ms FROM fastdeploy_summary ORDER BY 1") == [(4, 4), (8, 8)]


@pytest.mark.parametrize("has_stages", [False, True])
def test_log_json_and_profile_are_one_run_and_lose_no_metric(house, has_stages):
    result = measured(mean_ttft_ms=300.123)
    stage = WRITER.section("prefill_cost_time", "prefill_cost_time (ms)", {"mean": 5, "median": 4, "p99": 9})
    block = WRITER.block(result, True).removesuffix("=" * 50 + "\n")
    house.write("result.json", saved(result, infer_input_lens=[], input_texts=["PRIVATE"]))
    load(house, COMMAND + block + "\n".join([*stage * has_stages, "=" * 50, ""]), step(10), SHAREGPT)
    rows = house.rows("SELECT dataset, ttft_mean_ms, model_first_ms FROM fastdeploy_summary")
    assert rows == [("sharegpt", 300.12 if has_stages else 300.123, 10)]
    assert house.rows("SELECT value FROM results WHERE metric = 'prefill_cost_time'") == [(0.004,)] * has_stages


def test_a_profile_read_in_pieces_keeps_every_time_with_its_line_tokens_and_process(house, monkeypatch):
    monkeypatch.setattr(entry, "_BLOCK", 9000)
    rng = random.Random(3)
    steps = [(rng.lognormvariate(2, 1), rng.randint(1, 300), rng.choice([7, 123456])) for _ in range(120)]
    load(house, profile="".join(step(*each) + "WARNING  预热 (ms): 3, x\n" for each in steps))
    rows = house.rows("SELECT time_ms, tokens, pid, line FROM fastdeploy_steps WHERE phase = 'model' ORDER BY position")
    assert rows == [(*each, 9 * index + 2) for index, each in enumerate(steps)]
    expected = np.percentile([time for time, tokens, _ in steps if tokens <= 128], [50, 90, 99])
    query = "SELECT median_ms, p90_ms, p99_ms FROM fastdeploy_phases WHERE phase = 'model' AND stage = 'decode'"
    assert house.rows(query) == [pytest.approx(tuple(expected))]


@pytest.mark.parametrize(("cut", "kept", "damaged"), [("2.", [], [(10,), (16,)]), ("2.0, BT=", [(2, None)], [(10,)])])
def test_damaged_and_cut_profile_lines_are_reported(house, cut, kept, damaged):
    second = step("1x.5", tokens=1024)
    load(house, profile=step(10) + second[: second.rindex("2.0")] + cut)
    assert house.rows("SELECT line FROM problems WHERE kind = 'damaged' ORDER BY 1") == damaged
    assert house.rows("SELECT time_ms, tokens FROM fastdeploy_steps WHERE line = 16") == kept
    assert house.value("SELECT count(*) FROM fastdeploy_steps") == 14 + len(kept)


def test_a_step_of_a_large_batch_is_decode(house):
    load(house, profile=step(10, tokens=256), stem=STEM.replace("batchsize_4", "batchsize_256"))
    assert house.rows("SELECT DISTINCT stage FROM fastdeploy_steps") == [("decode",)]


def test_every_row_of_the_sample_block_is_stored(house, shared):
    [path] = (shared / "samples" / "fastdeploy").glob("*_FixedLen/*batchsize_4*00.log")
    house.load(path)
    lines = path.read_text("utf-8").split("\n")
    opening = next(index for index, text in enumerate(lines) if "Serving Benchmark" in text)
    printed = [(at, float(text.split(":")[1])) for at, text in enumerate(lines, 1) if at > opening and ":" in text]
    assert house.rows("SELECT line, raw_value FROM samples ORDER BY 1") == printed
    assert json.loads(house.value("SELECT DISTINCT params FROM samples"))["input_len"] == "1024"
