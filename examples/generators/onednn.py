"""A oneDNN sweep as its shell script leaves it: the whole trace, and the lines that the filter keeps."""

from datetime import datetime, timedelta

LATENCY_US = {"inception": 21000, "mobilenet-v1": 7400, "resnet50_v1-5": 33000, "ssd-resnet34": 410000}
SPEEDUP = {"inception": 1.4, "mobilenet-v1": 0.93, "resnet50_v1-5": 1.9, "ssd-resnet34": 1}


def settings(batch, onednn):
    return [f"+ echo 'BATCH={batch}, ONEDNN={onednn}'", f"BATCH={batch}, ONEDNN={onednn}"]


def attempt(model, time_us, at=datetime(2025, 11, 5, 10), folder="/home/ci/tf-graphs"):
    """The lines of one benchmark_model command. It fails if `time_us` is None."""
    graph = f"{folder}/{model}.pb"
    prefix = f"{at:%Y-%m-%d %H:%M:%S.%f}: {{}} tensorflow/tools/benchmark/benchmark_model.cc:600] ".format
    lines = [
        f"+ bazel-bin/tensorflow/tools/benchmark/benchmark_model --graph={graph} --input_layer=input:0",
        f"{prefix('I')}Graph: [{graph}]",
    ]
    if time_us is None:
        return [*lines, f"{prefix('E')}Timing failed with UNIMPLEMENTED: Conv2D supports only NHWC on the CPU"]
    means = time_us * 4, time_us, time_us * 21 // 20
    lines.append(f"{prefix('I')}count=1 curr={means[0]}")
    for mean in means[1:]:
        spread = f"min={mean * 9 // 10} max={mean * 6 // 5} avg={mean:g} std={mean // 30}"
        lines.append(f"{prefix('I')}count=50 first={mean} curr={mean} {spread}")
    timings = "Warmup: {}, no stats: {}, with stats: {}".format(*means)
    return [*lines, f"{prefix('I')}Average inference timings in us: {timings}"]


def filtered(lines):
    return [line for line in lines if any(part in line for part in ("+ bazel-bin", "no stats:", "'BATCH="))]


def generate(folder, rng):
    lines, at = [], datetime(2025, 11, 5, 10)
    for onednn in (0, 1):
        for batch in (1, 16, 64):
            lines += settings(batch, onednn)
            for model, latency in LATENCY_US.items():
                at += timedelta(seconds=rng.uniform(20, 30))
                time = latency * batch**0.85 / (SPEEDUP[model] * batch**0.04) ** onednn * rng.gauss(1, 0.02)
                lines += attempt(model, None if model == "ssd-resnet34" and not onednn else int(time), at)
    for name, kept in {"verbose.log": lines, "to_parse.log": filtered(lines)}.items():
        (folder / name).write_text("\n".join(kept) + "\n")
