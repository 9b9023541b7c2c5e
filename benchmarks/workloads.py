"""Seeded inputs for the speed benchmarks. Each function fills a folder, unless an earlier run already has."""

import json
import random
import runpy
from datetime import datetime, timedelta
from functools import wraps
from pathlib import Path
from types import SimpleNamespace

import duckdb

_GENERATORS = Path(__file__).parent.parent / "examples" / "generators"
serving = SimpleNamespace(**runpy.run_path(str(_GENERATORS / "llm_serving.py")))
paddle = SimpleNamespace(**runpy.run_path(str(_GENERATORS / "paddle.py")))

START = datetime(2025, 12, 1)
SERVER = serving.Server(15, 0.11, 0.09, 128)
_BATCHES = (1, 2, 4, 8, 16, 32, 64, 128)
# FastDeploy's scripts ask for these percentiles, where the example generator prints one.
_PERCENTILES = ("P80", "P95", "P99", "P99.9", "P99.95", "P99.99")


def workload(fill):
    @wraps(fill)
    def made(root, *sizes):
        folder = root / "-".join(map(str, (fill.__name__, *sizes)))
        if not folder.exists():
            partial = folder.with_suffix(".partial")
            partial.mkdir(parents=True, exist_ok=True)
            fill(partial, random.Random(fill.__name__), *sizes)
            partial.rename(folder)
        return folder

    return made


def _client_log(folder, rng, model, input_len, batch, time):
    result = serving.measure(rng, SERVER, batch, 3 * batch, input_len, 1024)
    lines = []
    for line in serving.client_log(model, batch, input_len, 1024, result, True).splitlines():
        label, _, value = line.partition(":")
        if label.startswith("P99 "):
            lines += (serving.row(name + label[3:], float(value) * rng.uniform(1, 1.1)) for name in _PERCENTILES)
        else:
            lines.append(line)
    stem = (
        f"benchmarkdata_{model}_inputlength_{input_len}_outputlength_1024_batchsize_{batch}_numprompts_{3 * batch}"
        f"_{time:%Y-%m-%d-%H-%M-%S}"
    )
    (folder / f"{stem}.log").write_text("\n".join(lines) + "\n", "utf-8")
    return stem


@workload
def profile_sweep(folder, rng, megabytes):
    """The stock sweep of sixteen configurations, with profile logs of this size in all."""
    for index in range(16):
        batch, time = _BATCHES[index % 8], START + timedelta(hours=index)
        stem = _client_log(folder, rng, "model", 1024 << index // 8, batch, time)
        with (folder / f"{stem}_profile.log").open("w") as out:
            while out.tell() < megabytes * 1e6 / 16:
                steps = [1024, *(rng.randint(max(1, batch - 3), batch) for _ in range(499))]
                out.write(serving.profile_log(rng, SERVER, steps, time))


@workload
def small_logs(folder, rng, count):
    """Nightly sweeps of five models. The first log has a short profile, without which the script crashes."""
    for index in range(count):
        model, input_len, batch = f"model-{index // 16 % 5}", 1024 << index // 8 % 2, _BATCHES[index % 8]
        stem = _client_log(folder, rng, model, input_len, batch, START + timedelta(minutes=18 * index))
        if not index:
            (folder / f"{stem}_profile.log").write_text(serving.profile_log(rng, SERVER, [1024, 1], START))


@workload
def paddle_log(folder, rng, megabytes):
    """A first round and three retries."""
    cases = {}
    for index in range(int(megabytes * 1e6 / 4 / 490)):
        time = rng.lognormvariate(-2, 1)
        cases[f"op{index // 20}_{index // 2 % 10} ({('forward', 'backward')[index % 2]})"] = (
            time,
            time * rng.gauss(1, 0.02),
        )
    text = "\n".join(paddle.checked(cases)) + "\n"
    with (folder / "ci.log").open("w") as out:
        out.writelines([text, *(part for number in (1, 2, 3) for part in (paddle.retry(number), "\n", text))])


@workload
def go_pair(folder, rng, benchmarks):
    """Ten repeats of three metrics on each side. One benchmark in a hundred is slower."""
    for side in ("old", "new"):
        with (folder / f"{side}.txt").open("w") as out:
            out.write("goos: linux\ngoarch: amd64\npkg: example.org/codec\ncpu: Example CPU\n")
            for index in range(benchmarks):
                time = (100 + index) * (1.1 if side == "new" and index % 100 == 0 else 1)
                out.writelines(
                    f"BenchmarkCase{index // 20}/size={index % 20}-8\t{rng.randrange(1000, 99999)}"
                    f"\t{time * rng.gauss(1, 0.02):.1f} ns/op\t{index % 512} B/op\t{index % 7} allocs/op\n"
                    for _ in range(10)
                )


@workload
def history(folder, rng, series, runs, repeats):
    """A plain table with 1% noise, in which every tenth series steps up by 10% at some run."""
    duckdb.execute(
        f"""SET enable_progress_bar = false; COPY (
                SELECT TIMESTAMP '{START}' + INTERVAL (run) HOUR AS time, 'b' || s AS benchmark, 'ms' AS unit,
                    round((10 + s % 90) * CASE WHEN s % 10 = 0 AND run > hash(s) % {runs} THEN 1.1 ELSE 1 END
                        * (1 + 0.01 * sqrt(-2 * ln((hash(s, run, k) % 999983 + 1) / 999984))
                            * cos(hash(k, run, s, 1) % 999983)), 4) AS value
                FROM range({runs}) AS a (run), range({series}) AS b (s), range({repeats}) AS c (k)
                ORDER BY run, s, k
            ) TO '{folder / "history.csv"}'"""
    )


def for_otava(folder):
    """A history's numbers as the wide table that Otava reads, in a folder beside it."""
    wide = folder.with_name(f"{folder.name}-otava")
    wide.mkdir(exist_ok=True)
    rows = f"SELECT time || 'Z' AS time, benchmark, value FROM '{folder / 'history.csv'}'"
    table = duckdb.sql(f"PIVOT ({rows}) ON benchmark USING first(value) ORDER BY time")
    table.write_csv(str(wide / "wide.csv"))
    test = {"type": "csv", "file": str(wide / "wide.csv"), "time_column": "time", "metrics": table.columns[1:]}
    (wide / "otava.yaml").write_text(json.dumps({"tests": {"all": test}}))
    return wide / "otava.yaml"
