import json

import pytest

from llama_bench_logs import ENTRIES, FORMS, MARKDOWN

RATES = "SELECT benchmark, params, value, unit, better FROM results WHERE metric = 'throughput' ORDER BY value"


@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_same_series(form, house):
    house.write(f"out.{form}", FORMS[form])
    house.load()
    params = '{{"backend":"CUDA","fa":"1","size":"2.00 GiB","test":"{}"}}'.format
    assert house.rows(RATES) == [
        ("llama 1B Q4_0", params("tg128 @ d512"), 100, "tok/s", "higher"),
        ("llama 1B Q4_0", params("pp512"), pytest.approx(2000, abs=0.005), "tok/s", "higher"),
    ]
    assert house.rows("SELECT commit_sha, machine FROM runs") == [("0a1b2c3d", "Some GPU")]


def test_one_execution_in_four_formats_counts_once_with_its_repeats(house):
    for form, text in FORMS.items():
        house.write(f"out.{form}", text)
    house.load()
    assert house.rows("SELECT n, basis FROM results WHERE metric = 'throughput'") == [(3, "repeats")] * 2


def test_a_list_that_a_crash_left_open_keeps_its_whole_entries(house):
    house.write("out.json", FORMS["json"][:-60])
    house.load()
    assert [row[2] for row in house.rows(RATES)] == [2000.004]
    assert house.rows("SELECT kind FROM problems") == [("damaged",)]


@pytest.mark.parametrize("text", ["".join(MARKDOWN.splitlines(True)[:3]), FORMS["csv"].splitlines(True)[0]])
def test_a_header_with_no_rows_is_a_failure(text, house):
    house.write("out.txt", text)
    house.load()
    assert house.rows("SELECT kind FROM problems") == [("failed",)]


@pytest.mark.parametrize(
    "change", [{"n_threads": 4}, {"flash_attn": 0}, {"n_gpu_layers": -1}, {"model_filename": "m/other.gguf"}]
)
def test_any_difference_within_a_file_is_another_series(change, house):
    house.write("out.json", json.dumps([ENTRIES[0], {**ENTRIES[0], **change}]))
    house.load()
    assert len({row[1] for row in house.rows(RATES)}) == 2
