"""A Paddle CI log in which one operator got slower, one is flaky, and the profiler fails on one."""

from datetime import datetime, timedelta

PREFIX = "[check_op_benchmark_result.py:84] "
GPU_MS = {"abs": 0.02, "concat": 0.06, "layer_norm": 0.11, "matmul": 1.4, "reduce_sum": 0.05, "softmax": 0.4}
SLOWDOWN = {"matmul": 1.12, "softmax": 0.85, "layer_norm": 1.03}


def block(title, gpu, total, backward=None):
    """The lines of one speed case. `gpu` and `total` are develop's and the PR's time in ms."""

    def change(develop, pr):
        return f"{(pr - develop) / develop * 100:.5f}" if develop else ""

    times = "(develop: {:.7f} -> PR: {:.7f})".format
    lines = [
        f"------ OP: {title} ------",
        f"GPU time change: {change(*gpu)} {times(*gpu)}",
        f"Total time change: {change(*total)}% {times(*total)}",
        f"backward: {'backward' in title if backward is None else backward}",
        "parameters:",
        "\tx (Variable) - dtype: float32, shape: [16, 128]",
    ]
    return [f"{PREFIX}[INFO] {line}" for line in lines]


def failure(title, kind="speed"):
    return f'{PREFIX}[ERROR] Check {kind} result with case "{title}" failed.'


def retry(number):
    return f"[tools/ci_op_benchmark.sh:230] [INFO] retry {number} times ..."


def checked(cases):
    """One round: `cases` maps each title to its GPU times."""
    lines = [line for title, gpu in cases.items() for line in block(title, gpu, [each + 0.01 for each in gpu])]
    return lines + [failure(title) for title, (develop, pr) in cases.items() if develop and pr / develop > 1.05]


def generate(folder, rng):
    cases = {}
    for op, time in GPU_MS.items():
        for direction, cost in (("backward", 2.2), ("forward", 1)):
            cases[f"{op}_0 ({direction})"] = time * cost, time * cost * SLOWDOWN.get(op, 1) * rng.gauss(1, 0.006)
    cases["concat_0 (forward)"] = 0, GPU_MS["concat"]
    lines = checked({**cases, "abs_0 (forward)": (0.02, 0.0217)})
    for number in (1, 2, 3):
        lines += [retry(number), *checked(cases)]
    start = datetime(2025, 11, 4, 9, 10)
    stamped = (f"{start + timedelta(seconds=index)} {line}\n" for index, line in enumerate(lines))
    (folder / "op_benchmark_ci.log").write_text("".join(stamped))
