"""A plain CSV of 60 commits, with a step, an improvement, a lone spike, a slow drift and a series that stops."""

from datetime import datetime, timedelta

COMMITS = 60

# Benchmark, metric, unit, noise, and the true level at each commit (None once it stops reporting).
SERIES = [
    ("parse_json", "time", "ms", 0.012, lambda n: 41.0 if n < 46 else 48.5),
    ("parse_json", "peak_memory", "MB", 0.003, lambda n: 212 if n < 46 else 263),
    ("compress", "throughput", "MB/s", 0.015, lambda n: 380 if n < 24 else 475),
    ("sort_records", "time", "ms", 0.012, lambda n: 17.5 if n == 33 else 12.4),
    ("startup", "time", "ms", 0.008, lambda n: 88 + 0.16 * n),
    ("export_pdf", "time", "s", 0.015, lambda n: 2.3 if n < 41 else None),
]


def generate(folder, rng):
    lines = ["time,commit,benchmark,metric,value,unit"]
    for n in range(COMMITS):
        time = datetime(2025, 10, 8, 9) + timedelta(days=n, minutes=rng.randrange(480))
        commit = f"{rng.getrandbits(40):010x}"
        for benchmark, metric, unit, noise, level in SERIES:
            if level(n) is not None:
                value = level(n) * rng.lognormvariate(0, noise)
                lines.append(f"{time:%Y-%m-%dT%H:%MZ},{commit},{benchmark},{metric},{value:.4g},{unit}")
    (folder / "nightly.csv").write_text("\n".join(lines) + "\n")
