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
    ],
)
def test_a_secret_is_masked_and_the_rest_is_kept(text):
    assert storable(text) == text.replace("hunter2", "***")


@pytest.mark.parametrize("text", ["BenchmarkTokenize/max_tokens=8", "--tokenizer gpt2", "Time to First Token: 3"])
def test_ordinary_names_are_left_alone(text):
    assert storable(text) == text


def test_equal_settings_have_one_spelling():
    text = as_json({"b": 4.0, "a": True, "none": None, "empty": "", "api_key": "hunter2", 'q"': "\ud800é"})
    assert text == as_json({'q"': "?é", "a": "true", "b": "4"})
    assert list(json.loads(text).items()) == [("a", "true"), ("b", "4"), ('q"', "?é")]
