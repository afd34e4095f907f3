"""The release's commands and flags (flags.txt), and exit statuses and JSON fields (runs.txt)."""

import json
import re
import shlex
import signal
import subprocess

import pytest
from release_tools import GADGETRY, command, copy_stored, json_lines, python, recorded

import gadgetry

JSON_TYPES = {bool: "bool", int: "int", float: "number", str: "text", list: "list", dict: "object"}
OPTION = re.compile(r"(?P<flags>-[\w-]+(?:,?\s+-[\w-]+)*)(?P<value>\s+\S*[^.\s](?=\s\s|$))?")


def sections(name):
    """Each heading of a record, with the indented lines below it."""
    found = {}
    for line in recorded(name):
        if line.startswith(" "):
            found[next(reversed(found))].append(line.strip())
        else:
            found[line] = []
    return found


def options_in_help(folder, words):
    """Each option's flags and traits, in the words of flags.txt."""
    text = command(folder, *words, "--help", env={"COLUMNS": "400", "TERMINAL_WIDTH": "400"})
    text = re.sub(r"\x1b\[[\d;]*m", "", text)
    assert " ".join(["Usage: gadgetry", *words]) in text
    entries = []
    for line in text[text.index("Options") :].splitlines():
        line = line.strip("│| *")
        if OPTION.match(line):
            entries.append(line)
        elif entries:
            entries[-1] += f"  {line}"
    options = []
    for entry in entries:
        option = OPTION.match(entry)
        traits = sorted(re.findall(r"-[\w-]+", option["flags"]), key=len, reverse=True)
        if option["value"]:
            traits.append("VALUE")
        if "[required]" in entry:
            traits.append("required")
        traits += [f"default={x}" for x in re.findall(r"\[default:\s+(.*?)\]", entry)]
        options.append(traits)
    return options


FLAGS = sections("flags.txt")


@pytest.mark.parametrize("name", FLAGS)
def test_command_has_its_flags(name, tmp_path):
    options = options_in_help(tmp_path, name.split()[1:])
    by_flag = {word: set(traits) for traits in options for word in traits if word.startswith("-")}
    released = [line.split() for line in FLAGS[name]]
    for traits in released:
        assert traits[0] in by_flag
        assert set(traits) - {"required"} <= by_flag[traits[0]]
        assert ("VALUE" in traits) == ("VALUE" in by_flag[traits[0]]), traits[0]
    required = {traits[0] for traits in released if "required" in traits}
    assert [t for t in options if "required" in t and required.isdisjoint(t)] == []


def fields_in(value, place, found):
    """Gather, for each place in the JSON that has objects, their fields and those fields' types."""
    if isinstance(value, list):
        for item in value:
            fields_in(item, f"{place}[]", found)
    elif isinstance(value, dict):
        for key, item in value.items():
            types = found.setdefault(place or ".", {}).setdefault(key, set())
            if item is not None:
                types.add(JSON_TYPES[type(item)])
            fields_in(item, f"{place}.{key}", found)
    return found


def fields_printed(folder, heading):
    status, line = re.fullmatch(r"(\d) gadgetry (.*)", heading).groups()
    printed = command(copy_stored(folder), *shlex.split(line), status=int(status))
    found = {}
    if "--json" in line:
        for value in json_lines(printed):
            fields_in(value, "", found)
    return found


RUNS = sections("runs.txt")


@pytest.mark.parametrize("heading", RUNS)
def test_run_has_its_status_and_fields(heading, tmp_path):
    found = fields_printed(tmp_path, heading)
    for place, *fields in map(shlex.split, RUNS[heading]):
        assert place in found
        for field in fields:
            key, _, kind = field.partition(":")
            assert key in found[place], f"{key} is gone from {place}"
            if kind:
                allowed = {"int", "number"} if kind == "number" else {kind}
                assert found[place][key], f"{key} in {place} is null"
                assert found[place][key] <= allowed, f"{key} in {place} is no longer {kind}"
    for name in re.findall(r" -o (\S+)", heading):
        assert (tmp_path / name).exists()


def test_module_runs_as_the_command(tmp_path):
    assert python(tmp_path, "-m", "gadgetry", "--version") == f"gadgetry {gadgetry.__version__}\n"


def test_inputs_are_answered_in_order_and_bad_input_decides_the_status(tmp_path):
    inputs = ["puzzles/unsolvable.pzprv3", "missing.url", "-", "https://puzz.link/p?dosufuwa/1/1/"]
    link = (copy_stored(tmp_path) / "puzzles" / "makaro.url").read_text()
    lines = json_lines(command(tmp_path, "solve", *inputs, "--json", stdin=link, status=2))
    assert [line.get("verdict") for line in lines] == ["unsolvable", None, "solvable", "unsolvable"]


def test_interrupted_command_exits_with_130(tmp_path):
    (copy_stored(tmp_path) / "hard.txt").write_text(gadgetry.generate("chessboards", size=15))
    with subprocess.Popen(
        [GADGETRY, "solve", "puzzles/makaro.url", "hard.txt", "--json", "--timeout", "600"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        # A shell's background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert json.loads(process.stdout.readline())["verdict"] == "solvable"
            process.send_signal(signal.SIGINT)
            assert process.wait(300) == 130
        finally:
            process.kill()


def test_audit_saves_its_evidence(tmp_path):
    """Nothing reads audit.json back, so what is promised is how it is written."""
    tile = copy_stored(tmp_path) / "akari" / "sets" / "walled" / "straight.toml"
    tile.write_text(tile.read_text().replace(". 1 . . . 1 .", ". 1 . # . 1 ."))
    options = ["--plugin", "akari/akari.py", "--gadgets", tile.parent, "-o", "evidence", "--json"]
    [result] = json_lines(command(tmp_path, "audit", *options, status=1))
    assert result["passed"] is False
    assert result["direction"] in [x["direction"] for x in result["verification"]["failures"]]
    assert isinstance(result["verification"]["failures"][0]["detail"], str)
    assert {"source", "target", "equivalent", "stages"} <= set(result["verification"])
    names = {"source.cnf", "board.pzprv3", "board.svg", "report.html", "audit.json"}
    assert {f"evidence/{name}" for name in names} <= set(result["files"])
    assert (tmp_path / "evidence" / "source.cnf").read_text() == result["source"]
    saved = json.loads((tmp_path / "evidence" / "audit.json").read_text())
    assert saved.items() >= {"format": 1, **result}.items()


@pytest.mark.slow
def test_verify_names_the_inputs_of_a_circuit(tmp_path):
    arguments = ["sources/two-outputs.bench", "--output-pin", "other", "--json"]
    trips = json_lines(command(copy_stored(tmp_path), "verify", *arguments))
    trip = next(trip for trip in trips if trip["puzzle"] == "hanano")
    assert (trip["kind"], trip["equivalent"], trip["inputs"]) == ("circuit", True, {"a": False})


@pytest.mark.slow
def test_check_of_all_has_a_line_for_each_gadget_and_set(tmp_path):
    reports = json_lines(command(tmp_path, "gadget", "check", "--all", "--json"))
    listed = [*gadgetry.gadget_list(), *gadgetry.gadget_list(sets=True)]
    assert {report["name"] for report in reports} == {info.name for info in listed}
