"""Stacked-layer logs in which time really is overhead + depth x layer time, with noise."""

import statistics

OVERHEAD_S = {"CPU": 5e-5, "GPU": 1.8e-4, "MYRIAD": 1.7e-3}
LAYER_S = {"CPU": 1e-6, "GPU": 6e-7, "MYRIAD": 9e-6}
MODEL_COST = {"relu_act": 1, "small_dense": 12, "small_conv2d": 60}


def block(measure, devices=tuple(OVERHEAD_S)):
    """One section of a log. `measure(model, depth, device)` gives the values that a case's statistics cover."""
    lines = []
    for model in MODEL_COST:
        for depth in (1, 3, 8):
            lines.append(f"{model}:" if depth == 1 else f"{model}_stacked{depth}:")
            for device in devices:
                values = measure(model, depth, device)
                figures = min(values), statistics.mean(values), statistics.median(values), max(values)
                lines.append(f"->{device}:")
                names = "min:", "mean:", "median:", "max:", "std:"
                for name, figure in zip(names, (*figures, statistics.pstdev(values)), strict=True):
                    lines.append(f"\t{name:7}{figure:.8g}")
            lines.append("")
    return "\n".join(lines) + "\n"


def generate(folder, rng):
    def times(overhead_factor):
        def measure(model, depth, device):
            typical = OVERHEAD_S[device] * overhead_factor + depth * LAYER_S[device] * MODEL_COST[model]
            return [typical * rng.lognormvariate(0, 0.05) for _ in range(64)]

        return measure

    def energy(model, depth, device):
        return [seconds * 0.9 / 3.6 for seconds in times(1)(model, depth, device)]  # 0.9 W, in mWh

    sections = {"AVG of Inference Batch Tail:": times(0.9), "First of Inference Batch:": times(2.5)}
    logs = {
        "single": block(times(1)),
        "sync_batch": "\n\n".join(f"{title}\n{'-' * len(title)}\n{block(each)}" for title, each in sections.items()),
        "async_batch": block(times(0.5)),
        "energy": block(energy, ["MYRIAD"]),
    }
    for name, text in logs.items():
        (folder / f"2025-11-03_{name}_infer_analysis.log").write_text(text)
