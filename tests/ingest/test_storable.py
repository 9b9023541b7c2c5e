import json

import pytest

from benchhouse.storable import as_json, storable


@pytest.mark.parametrize(
    "text",
    [
        "serve --api-key hunter2 --port 80",
        "OPENAI_API_KEY=hunter2 python run.py",
        "HF_TOKEN=hunter2 ./run",
        "Namespace(api_key='hunter2', n=1)",
        '{"password": "hunter2"}',
        "curl -H 'Authorization: Bearer hunter2' http://localhost",
        "psql postgres://bench:hunter2@localhost/db",
        "curl 'http://localhost/x?a=1&token=hunter2'",
        "AWS_SECRET_ACCESS_KEY=hunter2 aws s3 ls",
        *(f"{name}=hunter2 ./run" for name in ("NPM_TOKEN", "GITLAB_TOKEN", "TOKEN", "OPENAI_KEY", "AWS_ACCESS_KEY")),
        "docker run --env=CODECOV_TOKEN=hunter2 image",
        "run --tokenizer=http://localhost/t?token=hunter2&n=1",
        "run --token hunter2 --github-token hunter2 --fast",
        'curl -H "PRIVATE-TOKEN: hunter2" localhost',
        "curl -H 'Authorization: Basic hunter2' localhost",
        "curl -u bob:hunter2 http://localhost:80",
        "curl -su 'bob:hunter2' localhost",
        "redis-cli -u redis://:hunter2@localhost",
        "mysql -uroot -P3306 -phunter2 -e 'SELECT 1'",
        "redis-benchmark -p 6379 -a hunter2 -n 1000",
        "mongosh -u bob -p hunter2",
        "sshpass -p hunter2 ssh -p 22 host",
        "mysql -p db < load.sql && tool -p8 -a all",
    ],
)
def test_a_secret_is_masked_and_the_rest_is_kept(text):
    assert storable(text) == text.replace("hunter2", "***")


@pytest.mark.parametrize("prefix", ["ghp_", "github_pat_", "glpat-", "sk-", "hf_", "SECRET_KEY_BASE=", "openai_key="])
def test_a_long_random_tail_is_masked(prefix):
    assert storable(f"run {prefix}{'aB3' * 12} fast") == f"run {prefix}*** fast"


@pytest.mark.parametrize(
    "text",
    [
        "BenchmarkTokenize/max_tokens=8",
        "BenchmarkKDF/secret=4096",
        "BenchmarkKDF/secret=long/rounds=4",
        "BM_Lexer/token:int64",
        "secret=16/rounds=4",
        "test_kdf[password=1KiB]",
        "crypto::secret::new",
        "--tokenizer gpt2",
        "Time to First Token: 3",
        "run per_token=1 max_tokens=128 key=16 sort_key=name eos_token=2 eos_token=</s> token=ident",
        "SORT_KEY=name PASSWORD_HASHER=argon2 ./run use_auth_token=True",
        "docker run -u bench:staff image",
        "hf_MegatronBertForQuestionAnswering",
        "sk-learn-random-forest-1000-trees",
    ],
)
def test_ordinary_names_are_left_alone(text):
    assert storable(text) == text


def test_secret_columns_and_labels_are_left_out_and_settings_keep_series_apart(house):
    rows = ["hash,1,8,hunter2", "hash,99,64,hunter3", "KDF/secret=16,2,,", "KDF/secret=4096,3,,"]
    house.write("t.csv", "\n".join(["benchmark,value,password_length,token", *rows, ""]))
    house.load(labels={"github_token": "hunter", "token": "hunter2", "eos_token": "2"})
    assert house.rows("SELECT value FROM results ORDER BY 1") == [(1,), (2,), (3,), (99,)]
    assert house.value("SELECT labels FROM runs") == '{"eos_token":"2"}'
    assert "hunter" not in str([house.rows(f"FROM stored_{table}") for table in ("files", "readings", "series")])


def test_equal_settings_have_one_spelling():
    text = as_json({"b": 4.0, "a": True, "none": None, "empty": "", "api_key": "hunter2", 'q"': "\ud800é"})
    assert text == as_json({'q"': "?é", "a": "true", "b": "4"})
    assert list(json.loads(text).items()) == [("a", "true"), ("b", "4"), ('q"', "?é")]
