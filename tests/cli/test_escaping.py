"""Control characters in a user's names reach the terminal escaped, in every command."""

import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest
from conftest import COMMAND, ROOT

import gadgetry

pty = pytest.importorskip("pty")

# Sets the window's title, rings the bell, and has the one-byte form of an escape sequence.
NASTY = "x\x1b]0;t\x07\x9b2J"
IN_TOML = r"x\u001b]0;t\u0007\u009b2J"
LEVEL = (
    f"ncl\nedge {NASTY} A{NASTY} B 2\nedge e A{NASTY} B 2\nedge f B A{NASTY} 2\ntarget {NASTY}\n"
)
# What the product itself sends: colours, and the spinner's moves.
OWN = re.compile(r"\x1b\[[0-9;?]*[mKAlh]")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nasty")
    gadget = gadgetry.gadget_export("makaro/paper/bend")
    files = {
        f"{NASTY}.ncl": LEVEL,
        "s.subway": f"subway-shuffle\nedge {NASTY} b {NASTY}\ntoken {NASTY} {NASTY}\n"
        f"special {NASTY}\ntarget b\n",
        "m.moves": f"{NASTY}z\n",
        f"{NASTY}.bench": f"INPUT({NASTY.replace(';', '')})\nOUTPUT({NASTY.replace(';', '')})\n",
        f"{NASTY}.toml": gadget,
        f"{NASTY}-template.toml": (ROOT / "examples/templates/dosun-fuwari-wire.toml").read_text(),
        "port.toml": gadget.replace("[ports]", f'[ports]\n"{IN_TOML}" = {{}}'),
        "suite.toml": f'format = 1\n[[instances]]\nname = "{IN_TOML}"\n'
        'text = "herugolf/3/1/02ih"\nexpected = "unsolvable"\n',
        f"{NASTY}.jsonl": "",
    }
    for name, content in files.items():
        (folder / name).write_text(content)
    gadgetry.gadget_export("makaro/paper", folder / NASTY)
    (folder / NASTY / "bend.toml").rename(folder / NASTY / f"{NASTY}.toml")
    gadgetry.bench_run(folder / "suite.toml", folder / f"{NASTY}.jsonl")
    return folder


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("solve @.ncl", 0),
        ("solve s.subway", 0),
        ("solve s.subway --solver @", 2),
        ("solve --@", 2),
        ("check @.ncl m.moves", 1),
        ("check @.ncl m.moves @", 2),
        ("encode @.ncl -o @.aag", 0),
        ("convert @.ncl -o @.svg", 0),
        ("reduce @.bench --to hanano -o @.hanano", 0),
        ("verify @.bench --to hanano", 0),
        ("verify @.ncl --to subway-shuffle", 0),
        ("audit --gadgets @ --trials 1", 0),
        ("generate @", 2),
        ("example @", 2),
        ("gadget check @.toml", 0),
        ("gadget check @", 0),
        ("gadget check port.toml", 2),
        ("gadget export @", 2),
        ("gadget find @.toml", 2),
        ("gadget find @-template.toml -o @-found.toml", 0),
        ("bench run suite.toml -o new.jsonl", 1),
        ("bench report @.jsonl", 1),
        ("bench export suite.toml -o @-exported", 0),
    ],
)
def test_names_are_escaped(command, status, folder):
    reader, terminal = pty.openpty()
    arguments = [word.replace("@", NASTY) for word in command.split()]
    printed = b""
    with subprocess.Popen(
        [*COMMAND, *arguments], cwd=folder, stdout=terminal, stderr=terminal
    ) as process:
        os.close(terminal)
        with suppress(OSError):  # it marks the end
            while chunk := os.read(reader, 65536):
                printed += chunk
    os.close(reader)
    text = OWN.sub("", printed.decode())
    assert process.returncode == status, text
    assert re.search(r"\\x1b|\\u001b", text), text
    assert not re.search(r"[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f]", text), text
