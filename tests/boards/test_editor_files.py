"""pzprv3 files as puzz.link's editor saves them and passes them round."""

import json
import random
import subprocess
from urllib.parse import quote

import pytest
from conftest import ROOT

import gadgetry
from boards import MAKERS, random_board
from gadgetry.boards.pencil.formats import to_link
from gadgetry.support.files import Text

AKARI = ROOT / "examples" / "akari"


def played(inputs):
    """For each input, files with notes, with a history, and in the middle of a trial."""
    command = ["node", ROOT / "tests" / "referee" / "play.js"]
    done = subprocess.run(command, input=json.dumps(inputs), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("puzzle", MAKERS)
def test_files_with_notes_on_many_lines_or_one(puzzle, pzpr):
    rng = random.Random(3)
    boards = [random_board(puzzle, rng, largest=(6, 6)) for _ in range(30)]
    saved = played(list(map(to_link, boards)))
    verdicts = pzpr([files[0] for files in saved])
    for board, files, verdict in zip(boards, saved, verdicts, strict=True):
        if verdict["broken"] != ["brNoLine"]:  # which pzpr says even of a board with no ball
            assert gadgetry.check(files[0]).valid == verdict["complete"]
        for file in files:
            loaded = gadgetry.load(file)
            assert loaded.board == board
            one_line = file.replace("\n", "/")
            assert gadgetry.load(Text("file", one_line)) == loaded
            assert gadgetry.load(one_line) == loaded
            assert gadgetry.load(quote(one_line, safe="")) == loaded
            assert gadgetry.load(f"https://puzz.link/p?{quote(one_line)}") == loaded


def test_a_file_on_one_line(pzpr):
    line = "pzprv3/dosufuwa/2/1/1/0 /0 /. /. /"
    assert gadgetry.solve(line + "\n").verdict == "solvable"
    assert gadgetry.load(pzpr([line])[0]["file"]) == gadgetry.load(line)


@pytest.mark.slow
def test_akaris_greyed_numbers_are_notes(cli, pzpr, tmp_path):
    saved = played([(AKARI / "puzzle.pzprv3").read_text()] * 3)
    names = []
    for number, file in enumerate(file for files in saved for file in files):
        (tmp_path / f"{number}.pzprv3").write_text(file if number % 2 else file.replace("\n", "/"))
        names.append(f"{number}.pzprv3")
    assert any(files[0].partition("info")[0].count("\n") > 10 for files in saved)
    results = cli(
        "solve", *names, "--unique", "--plugin", AKARI / "akari.py", "--json", status=0
    ).lines
    assert [result["unique"] for result in results] == [True] * 9


@pytest.mark.parametrize(
    "given",
    [
        "pzprv3\nmakaro\n1\n2\n1\n0 0 \n- . \n. . \n",
        "pzprv3/makaro/1/2/1/0 0 /- . /. . /",
        "makaro/2/1/0.g",
        "pzprv3\nherugolf\n1\n2\n- H\n0\n",
        "herugolf/2/1/0.h",
    ],
)
def test_a_hidden_number_is_named(given):
    with pytest.raises(gadgetry.InputError, match="hidden number"):
        gadgetry.load(given)
