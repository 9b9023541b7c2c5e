import random
import re

import pytest
from scipy.stats import linregress

PUBLISHED = {"single": "single", "batch": "batch", "first_batch": "first_batch", "async": "async_batch"}


def log(means):
    """A log with these means, given as {model: {device: mean}}."""
    return "".join(
        f"{model}:\n"
        + "".join(f"->{device}:\n\tmin:   0.0\n\tmean:  {mean!r}\n\tmedian:7.0\n" for device, mean in devices.items())
        + "\n"
        for model, devices in means.items()
    )


def published(shared, name):
    """The published figures as {(model, device): {label: text}}."""
    figures, model = {}, None
    for line in (shared / f"samples/stacked-layers/published/{name}_infer_res.txt").read_text("latin-1").splitlines():
        if line.startswith(" -> "):
            entry = figures[model, line[4:]] = {}
        elif line.startswith("\t"):
            label, _, text = line.strip().partition(":")
            entry[label] = text.strip()
        elif line:
            model = line.rstrip(":")
    return figures


def as_published(row):
    def microseconds(seconds):
        return f"{round(seconds, 12) * 1e6:.6f} µsec"

    latency, free = {
        "ok": (microseconds(row["overhead_s"]), f"{round(row['overhead_free_fps'] or 0)} fps"),
        "negative": ("no estimate possible", "no estimate possible"),
        "exceeds_runtime": (f"to close to runtime({microseconds(row['one_layer_s'])})", "enormous"),
    }[row["estimate"]]
    raw = {"single": row["raw_fps_1"], "three": row["raw_fps_3"], "eight": row["raw_fps_8"]}
    return {
        "latency": latency,
        "throughput": f"{round(row['throughput_fps'])} fps",
        **{f"raw_{name}Layer_throughput": f"{round(fps)} fps" for name, fps in raw.items() if fps},
        "theoratical latency-free single-op throughput": free,
    }


def test_real_logs_give_every_published_figure(house, shared):
    assert house.load(shared / "samples/stacked-layers/logs").problems == []
    for mode, name in PUBLISHED.items():
        rows = house.dicts("FROM stacked_latency WHERE mode = ?", mode)
        assert {(row["model"], row["device"]): as_published(row) for row in rows} == published(shared, name)
    assert dict(house.rows("SELECT estimate, count(*) FROM stacked_latency GROUP BY ALL")) == {
        "ok": 162,
        "exceeds_runtime": 38,
        "negative": 10,
    }
    assert house.rows("FROM stacked_latency WHERE estimate <> 'ok' AND overhead_free_fps IS NOT NULL") == []
    energy = house.rows("SELECT model, device, energy_j FROM inference_energy WHERE depth = 1")
    assert len(energy) == 28
    assert {
        (model, device): {"energy consumption": f"{joules / 3.6 * 1e9 / 3600:.2f} pW/sec"}
        for model, device, joules in energy
    } == published(shared, "energy")


def test_read_by_label_whatever_the_order_and_number_of_lines(house):
    means = {"m_stacked3": {"NPU": 16.0, "CPU": 8.0}, "m": {"CPU": 4.0, "GPU": 1.0, "NPU": 12.0}}
    house.write("single_infer_analysis.log", "\n\n" + log(means).replace("->CPU", "\n->CPU"))
    assert house.load().problems == []
    assert house.rows("SELECT device, overhead_s FROM stacked_latency ORDER BY device") == [
        ("CPU", pytest.approx(2)),
        ("GPU", None),
        ("NPU", pytest.approx(10)),
    ]


def test_every_depth_is_its_own_and_the_fit_agrees_with_scipy(house):
    rng = random.Random(1)
    times = {f"m{i}": {depth: 1 + depth * rng.uniform(0.05, 0.2) for depth in (1, 5, 32)} for i in range(8)}
    means = {f"{model}_stacked{depth}": {"CPU": t} for model, each in times.items() for depth, t in each.items()}
    house.write("async_batch_infer_analysis.log", log(means))
    house.load()
    rows = house.dicts("FROM stacked_latency")
    assert len(rows) == 8
    for row in rows:
        fit = linregress(list(times[row["model"]]), list(times[row["model"]].values()))
        actual = row["fit_overhead_s"], row["fit_layer_s"], row["fit_r2"]
        assert actual == pytest.approx((fit.intercept, fit.slope, fit.rvalue**2))
        assert (row["mode"], row["raw_fps_3"], row["raw_fps_8"], row["estimate"]) == ("async", None, None, None)


def test_one_depth_or_a_time_of_zero_gives_no_estimate(house):
    house.write("single.log", log({"lone": {"CPU": 2.0}, "zero": {"CPU": 0.0}, "zero_stacked3": {"CPU": 3.0}}))
    house.load()
    columns = "model, overhead_s, estimate, throughput_fps, fit_r2, raw_fps_1"
    assert house.rows(f"SELECT {columns} FROM stacked_latency ORDER BY model") == [
        ("lone", None, None, None, None, 0.5),
        ("zero", None, None, None, None, None),
    ]
    assert house.render("stacked-layers").count("no estimate") == 2


def test_energy_is_in_joules_and_zero_is_below_resolution(house):
    house.write("energy_infer_analysis.log", log({"relu_act": {"MYRIAD": 0.000494, "TPU": 0.0}}))
    house.load()
    assert house.rows("SELECT device, energy_j, below_resolution FROM inference_energy ORDER BY device") == [
        ("MYRIAD", pytest.approx(0.0017784), False),
        ("TPU", 0, True),
    ]
    assert re.search(r"MYRIAD +1\.778 mJ\n.*TPU +below the meter's resolution", house.render("stacked-layers"))


def test_the_difference_section_is_not_a_latency(house):
    titles = ["AVG of Inference Batch Tail", "First of Inference Batch", "Difference between First and AVG"]
    sections = [f"{title}:\n----\n{log({'m': {'CPU': t}})}" for title, t in zip(titles, (4.0, 2.0, -2.0), strict=True)]
    house.write("renamed.txt", "\n".join(sections))
    house.load()
    assert house.rows("SELECT mode, raw_fps_1 FROM stacked_latency ORDER BY 1") == [
        ("batch", 0.25),
        ("first_batch", 0.5),
    ]
    assert house.rows("SELECT metric, better FROM samples WHERE value < 0") == [("latency_difference", None)]


def test_a_name_without_a_mode_gets_a_message_that_works(house):
    house.write("analysis.log", log({"m": {"CPU": 2.0}}))
    [problem] = house.load().problems
    assert "--label mode=single" in problem.message
    house.load(labels={"mode": "single"})
    assert house.rows("SELECT mode FROM stacked_latency") == [("single",)]


def test_numbers_after_a_damaged_line_are_not_given_to_the_case_before(house):
    text = log({"a": {"CPU": 1.0, "GPU": 2.0}, "b": {"CPU": 3.0}, "c": {"CPU": 4.0}})
    house.write("single.log", text.replace("->GPU:\n", "").replace("b:", "b ???"))
    assert not house.load().ok
    assert house.rows("SELECT model, device, time_s FROM stacked_timings ORDER BY 1") == [
        ("a", "CPU", 1),
        ("c", "CPU", 4),
    ]


def test_a_number_cut_short_is_not_stored(house):
    house.write("single.log", log({"a": {"CPU": 1.0}}) + "b:\n->CPU:\n\tmean:  5.39e-0")
    assert [(each.kind, each.line) for each in house.load().problems] == [("damaged", 9)]
    assert house.rows("SELECT model FROM stacked_timings") == [("a",)]
