"""Which paths name the same subject."""

import io
import zipfile

import pytest

from benchhouse.inputs.subjects import subject_of


@pytest.mark.parametrize(
    ("subject", "paths"),
    [
        ("artifact/perf", ["artifact-123.zip/perf.csv", "artifact-124.tar.gz/perf.csv", "artifact_9/perf.csv"]),
        ("artifact/perf", ["artifact.zip/perf.csv", "artifact (2).zip/perf.csv", "artifact-12345678901-2/perf.csv"]),
        ("results/bert", ["results-77.zip/bert.csv", "results/2025-01-02/bert.csv", "results/123.zip/bert.csv"]),
        ("ci/builds/bert", ["ci/builds/41/bert.csv", "ci/builds/42/bert.csv"]),
        ("bert_run", ["bert_run1.csv", "bert_run_2.csv", "bert_run_20250102-030405.csv"]),
        ("build/bert_bs8", ["build-7-2025-01-02/bert_bs8.csv", "build#8/bert_bs8.csv"]),
        ("out/bert", ["out/4f2a9c1/bert.csv", "out/bert-0b81d07e.csv", "out/bert_1735787045.csv"]),
        ("out/bert", ["out/123e4567-e89b-12d3-a456-426614174000/bert.csv"]),
        ("tmp/tmp/bert", ["/tmp/tmp.aZ3kQ9xW1b/bert.csv", "/tmp/tmpk3_9zq1x/bert.csv"]),
    ],
)
def test_what_counts_executions_is_left_out(subject, paths):
    assert set(map(subject_of, paths)) == {subject}


@pytest.mark.parametrize(
    "subject",
    [
        "resnet-50", "resnet-101/perf", "batch_128", "bert/1/perf", "llama_70b1024", "a100b64", "rows_1000000000",
        "size_1073741824", "run_8b", "run_1.5b", "rerun2", "run_1024_128", "sglang_1000_1024_128",
        "defaced", "tmpl_bert_l",
    ],
)  # fmt: skip
def test_what_may_name_the_subject_stays(subject):
    assert subject_of(f"{subject}.csv") == subject


def test_archives_of_two_builds_give_one_history_and_two_models_do_not(house):
    for rate, name in enumerate(["artifact-123", "artifact-124", "resnet-50", "resnet-101"], 1):
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            archive.writestr("perf.csv", f"Concurrency,Inferences/Second,Client Send\n1,{rate},35\n")
        house.write(f"{name}.zip", content.getvalue())
    house.load()
    assert house.rows(
        "SELECT params ->> 'source', count(*) FROM results WHERE metric = 'throughput' GROUP BY ALL ORDER BY 1"
    ) == [("artifact/perf", 2), ("resnet-101/perf", 1), ("resnet-50/perf", 1)]
    assert house.bench("compare", "resnet-50.zip", "artifact-124.zip").returncode == 0
