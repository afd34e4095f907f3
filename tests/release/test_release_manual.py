"""What the manual shows is there: today's manual, and the released one but for the changelog."""

import re
from importlib import import_module

import pytest
import typer
from release_tools import HERE, STORED, command, json_lines, recorded

import gadgetry
from gadgetry.cli.dispatch import app_for

ROOT = HERE.parent.parent
CHANGELOG = (ROOT / "CHANGELOG.md").read_text("utf-8")
MANUAL = "".join(page.read_text("utf-8") for page in sorted(ROOT.glob("docs/*.md")))
COMMANDS = (ROOT / "docs" / "commands.md").read_text("utf-8")


def shown(heading):
    lines = map(str.split, recorded("shown.txt"))
    return {name for first, *names in lines if first == heading for name in names}


def leaves(group, words=()):
    for name, each in group.commands.items():
        if hasattr(each, "commands"):
            yield from leaves(each, (*words, name))
        else:
            yield (*words, name), each


def test_the_changelog_starts_with_this_version():
    assert re.search(r"^## (.+)", CHANGELOG, re.M)[1] == gadgetry.__version__


@pytest.mark.parametrize("module", ["gadgetry", "gadgetry.plugin"])
def test_a_released_name_is_there_or_in_the_changelog(module):
    gone = shown(module) - set(import_module(module).__all__)
    assert [name for name in sorted(gone) if f"`{name}`" not in CHANGELOG] == []


def test_every_flag_that_is_shown_exists():
    app = typer.main.get_command(app_for())
    commands = [app, *(each for _, each in leaves(app))]
    flags = {flag for each in commands for option in each.params for flag in option.opts}
    ours = re.findall(r"`(?:gadgetry [^`]*|[a-z -]*)?(--[a-z][a-z-]+)[^`]*`", MANUAL)
    assert {flag for flag in shown("flags") - flags if flag not in CHANGELOG} == set()
    assert set(ours) - flags - {"--help", "--prefix"} == set()


def test_each_command_is_a_function_of_the_same_name():
    names = {
        "_".join(words).replace("-", "_") for words, _ in leaves(typer.main.get_command(app_for()))
    }
    assert names - set(gadgetry.__all__) == {"solvers"}


@pytest.mark.parametrize(
    "run",
    [
        "verify sources/yes.cnf --to herugolf",
        "solve puzzles/makaro.url",
        "check puzzles/makaro.pzprv3",
        "check-model norinori --boards 10",
        "audit --to herugolf --trials 2",
        "gadget check gadgets/found.toml",
        "gadget find gadgets/template.toml",
        "solvers",
    ],
)
def test_a_command_has_the_json_fields_that_its_rows_name(run):
    name = re.match(r"(gadget )?[\w-]+", run)[0]
    cells = re.findall(rf"^\| `{name}[ `].*\|(.*)\|$", COMMANDS, re.M)
    fields = re.findall(r"`(\w+)`", re.sub(r"\(.*?\)", "", " ".join(cells)))
    printed = json_lines(command(STORED, *run.split(), "--json"))[0]
    assert fields
    assert set(fields) - set(printed) == set()
