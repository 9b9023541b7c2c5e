"""The README, the tutorial and the Python page run as written, and the references leave nothing out."""

import inspect
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from benchhouse.loaders.common import format_settings

import benchhouse
from benchhouse import project
from benchhouse.cli import app
from benchhouse.rendering.outputs import Output
from benchhouse.warehouse import rules
from support import ROOT


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)


def commands(group=None, words=("bench",)):
    """Every command that does something, by the words that call it."""
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


def options(command):
    return {each.opts[0] for each in command.params if each.param_type_name == "option"}


COMMANDS = dict(commands())


@pytest.fixture
def checkout(house):
    shutil.copytree(ROOT / "examples/logs", house.folder / "examples/logs")


def test_the_readme_commands(house):
    shutil.copytree(ROOT / "examples/logs", house.folder / "logs")
    for name in "old.txt", "new.txt":
        shutil.copy(house.folder / "logs/go" / name, house.folder)
    lines = re.findall(r"^    bench (.*)", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    done = {words[0]: house.bench(*words) for words in (shlex.split(line, comments=True) for line in lines)}
    statuses = {name: each.returncode for name, each in done.items()}
    assert statuses == {"load": 0, "compare": 1, "changes": 0, "sql": 0, "report": 0}
    assert "regressed" in done["compare"].stdout
    assert "parse_json" in done["changes"].stdout
    assert (house.folder / "site/index.html").is_file()


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_the_demo_says_where_its_site_is(house, checkout):
    installed = ["--old-file=.venv/.run", f"BIN={Path(sys.executable).parent}"]
    done = subprocess.run(["make", "-sf", ROOT / "Makefile", *installed, "demo"], capture_output=True, check=True)
    assert b"demo/site/index.html" in done.stderr
    assert (house.folder / "demo/site/index.html").is_file()


def test_the_tutorial(checkout):
    steps = re.findall(
        r'^\$ ((?:"[^"]*"|.)*)\n((?:(?!\$ ).*\n)*)', "".join(blocks("tutorial", "console")), re.MULTILINE
    )
    assert len(steps) == page("tutorial").count("\n$ ")
    status = 0
    for command, shown in steps:
        if command == "echo $?":
            assert status == int(shown)
            status = 0
            continue
        assert status == 0, f"before {command}"
        done = subprocess.run(
            [sys.executable, "-m", "benchhouse", *shlex.split(command)[1:]],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=os.environ | {"NO_COLOR": "1"},
        )
        status = done.returncode
        pattern = ".*".join(map(re.escape, shown.strip().split("...")))
        assert re.fullmatch(pattern, done.stdout.strip(), re.DOTALL), f"{command}\n{done.stdout}"
    assert status == 0


def test_the_python_examples(checkout):
    code = "".join(blocks("python", "python"))
    assert "assert" in code
    exec(code, {})


def test_every_command_and_option_is_in_the_reference():
    rows = re.findall(r"^\| `(bench(?: [a-z]+)+)[^|]*\|[^|]*\|(.*)\|$", page("commands"), re.MULTILINE)
    documented = {name: set(re.findall(r"`(--[\w-]+)`", cell)) for name, cell in rows}
    assert documented == {name: options(command) - {"--db"} for name, command in COMMANDS.items()}
    assert [each for each in options(typer.main.get_command(app)) if f"`{each}" not in page("commands")] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_help_describes_every_parameter_and_its_examples_parse(name):
    command = COMMANDS[name]
    assert [each.name for each in command.params if not each.help] == []
    examples = re.findall(rf"^ +{name}\b(.*)", command.help, re.MULTILINE)
    assert examples
    for example in examples:
        command.make_context(name, shlex.split(example))


def test_every_setting_is_in_the_reference():
    rows = re.findall(r"^\| `\[*(\w+)\]*` \|[^|]*\|(.*)\|$", page("commands").split("## bench.toml")[1], re.MULTILINE)
    inside = {"reports": Output.__dataclass_fields__, "metrics": rules._KEYS, "formats": format_settings.SETTINGS}
    expected = {key: set(inside.get(key, ())) for key in project._SETTINGS}
    assert {key: set(re.findall(r"`(\w+)`", cell)) for key, cell in rows} == expected


@pytest.mark.parametrize("name", benchhouse.__all__)
def test_every_public_name_is_in_the_python_page(name):
    thing = getattr(benchhouse, name)
    if inspect.isclass(thing):
        assert f"`{name}`" in page("python")
    else:
        [arguments] = re.findall(rf"^\| `{name}\((.*?)\)`", page("python"), re.MULTILINE)
        assert re.findall(r"\w+", arguments) == [each for each in inspect.signature(thing).parameters if each != "db"]


@pytest.mark.parametrize("path", sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]), ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for link, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", path.read_text("utf-8")):
        target = path.parent / link if link else path
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", each.lower().replace(" ", "-")) for each in headings]
