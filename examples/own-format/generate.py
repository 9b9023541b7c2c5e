"""Writes the files of this example again. Their numbers are invented."""

import random
from pathlib import Path

HERE = Path(__file__).parent
ROWS = 500_000


def main() -> None:
    rng = random.Random(1)
    for day, commit in (("2025-11-03", "4f2a9c1"), ("2025-11-04", "b81d07e")):
        lines = [f"build {commit} on ci-large"]
        for benchmark, workers, usual_ms in (("csv_import", 1, 1240), ("csv_import", 4, 365), ("json_import", 4, 910)):
            lines.append(f"== {benchmark} workers={workers}")
            for number in (1, 2, 3):
                elapsed = rng.gauss(usual_ms, usual_ms / 50)
                result = f"{elapsed:,.1f} ms, {ROWS / elapsed * 1000:,.0f} rows/s"
                has_failed = (day, benchmark, number) == ("2025-11-04", "json_import", 3)
                lines.append(f"pass {number}: {'FAILED out of memory' if has_failed else result}")
        write(f"results/{day}.log", lines)
    for device, usual_s in (("a100", 0.041), ("l4", 0.118)):
        steps = (f"{step},{rng.gauss(usual_s, usual_s / 30):.5f}" for step in range(1, 21))
        write(f"timings/{device}/resnet50_bs32_2025-11-03.csv", ["Step,Step Time", *steps])


def write(name: str, lines: list[str]) -> None:
    (HERE / name).parent.mkdir(parents=True, exist_ok=True)
    (HERE / name).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
