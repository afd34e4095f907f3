"""Control characters in a user's names reach the terminal escaped, in every command."""

import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest
from conftest import COMMAND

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
    "command",
    [
        "solve @.ncl",
        "solve s.subway",
        "solve s.subway --solver @",
        "solve --@",
        "check @.ncl m.moves",
        "check @.ncl m.moves @",
        "encode @.ncl -o @.aag",
        "convert @.ncl -o @.svg",
        "reduce @.bench --to hanano -o @.hanano",
        "verify @.bench --to hanano",
        "verify @.ncl --to subway-shuffle",
        "audit --gadgets @ --trials 1",
        "generate @",
        "example @",
        "gadget check @.toml",
        "gadget check @",
        "gadget check port.toml",
        "gadget export @",
        "gadget find @.toml",
        "bench run suite.toml -o new.jsonl",
        "bench report @.jsonl",
        "bench export suite.toml -o @-exported",
    ],
)
def test_names_are_escaped(command, folder):
    reader, terminal = pty.openpty()
    arguments = [word.replace("@", NASTY) for word in command.split()]
    printed = b""
    with subprocess.Popen([*COMMAND, *arguments], cwd=folder, stdout=terminal, stderr=terminal):
        os.close(terminal)
        with suppress(OSError):  # it marks the end
            while chunk := os.read(reader, 65536):
                printed += chunk
    os.close(reader)
    text = OWN.sub("", printed.decode())
    assert re.search(r"\\x1b|\\u001b", text), text
    assert not re.search(r"[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f]", text), text
