"""One night of SHARK results with a baseline snapshot that lacks the newest model."""

import csv
from datetime import datetime, timedelta

COLUMNS = ["model", "engine", "dialect", "device", "shape_type", "data_type", "iter/sec", "ms/iter", "datetime"]
# Model, data type, framework latency on the CPU in ms, and how many times faster it is compiled.
MODELS = [
    ("bert-base-uncased", "int64", 62.0, 1.4),
    ("mobilenet_v3_small", "float32", 5.1, 3.2),
    ("resnet50", "float32", 24.0, 0.93),
    ("squeezenet1_0", "float32", 7.7, 0.42),
    ("vit-base-patch16", "float32", 48.0, 0.75),
]
DEVICE_SPEED = {"cpu": 1, "cuda": 6}


def write(path, rng, device, start, models, compiled_gain):
    with open(path, "w", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(COLUMNS)
        for model, data_type, cpu_ms, gain in models:
            for shape_type, penalty in (("static", 1), ("dynamic", 1.3)):
                framework_ms = cpu_ms / DEVICE_SPEED[device]
                engines = {"torch": framework_ms}
                if compiled_gain:
                    compiled_ms = framework_ms * penalty / (gain * compiled_gain)
                    engines |= {"shark_python": compiled_ms * 1.08, "shark_iree_c": compiled_ms}
                for engine, typical in engines.items():
                    ms = round(typical * rng.lognormvariate(0, 0.02), 3)
                    start += timedelta(seconds=20)
                    writer.writerow(
                        [model, engine, "linalg", device, shape_type, data_type, f"{1000 / ms:.3f}", ms, start]
                    )


def generate(folder, rng):
    for device, gain in (("cpu", 1), ("cuda", 3.5)):
        write(folder / f"{device}_baseline.csv", rng, device, datetime(2025, 9, 19, 12), MODELS[:-1], None)
        write(folder / f"{device}_iree_20251106.csv", rng, device, datetime(2025, 11, 6, 2), MODELS, gain)
        write(folder / f"{device}_shark_20251106.csv", rng, device, datetime(2025, 11, 6, 3), MODELS, gain * 1.1)
    versions = "iree=20251106.408\nshark=20251106.300\ntf=Tensorflow XLA 2.11.0\ntorch=Torch Inductor 2.0.0\n"
    (folder / "version_info.txt").write_text(versions)
