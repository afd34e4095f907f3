import gzip
import random
from urllib.parse import quote

import pytest
from hypothesis import given, strategies as st
from saved_forms import SAVED_FORMS

import gadgetry
from boards import MAKERS, boards, random_board, scribbled
from gadgetry.boards.pencil.formats import parse_pencil, to_link, to_pzprv3
from gadgetry.support import files
from gadgetry.support.files import Text

BARE = "makaro/5/5/7ov9ltmqjdcgei0h1eh0l"
LINK = f"https://puzz.link/p?{BARE}"


@pytest.mark.parametrize("puzzle", MAKERS)
@given(data=st.data())
def test_links_and_files_keep_everything(puzzle, data):
    board = data.draw(boards(puzzle, largest=(9, 50)))
    rng = data.draw(st.randoms(use_true_random=True))
    answer = board.blank_answer()
    for _ in range(20):
        answer = scribbled(rng, board, answer)
    assert parse_pencil(Text("link", to_link(board)))[0] == board
    assert parse_pencil(Text("file", to_pzprv3(board, answer))) == (board, answer)


@pytest.mark.parametrize("puzzle", MAKERS)
def test_pzpr_reads_what_we_write_and_we_read_what_it_writes(puzzle, pzpr):
    rng = random.Random(2)
    made = [random_board(puzzle, rng, largest=(8, 45)) for _ in range(60)]
    for written in (to_link, to_pzprv3):
        for board, report in zip(made, pzpr(list(map(written, made))), strict=True):
            assert parse_pencil(Text("pzpr", report["file"]))[0] == board


def test_a_ball_of_16_through_a_link():
    link = "https://puzz.link/p?herugolf/17/1/0000-10wh"
    puzzle = gadgetry.load(link)
    assert puzzle.pzprv3().splitlines()[4].split() == ["16", *"." * 15, "H"]
    assert puzzle.url() == link
    assert gadgetry.solve(link).verdict == "solvable"


def test_a_clue_of_11_through_a_link():
    link = "https://puzz.link/p?makaro/11/1/00-109o"
    puzzle = gadgetry.load(link)
    assert puzzle.pzprv3().splitlines()[6].split() == ["11", "10", *"." * 9]
    assert puzzle.url() == link


def test_a_link_gives_columns_first_and_a_file_rows_first():
    puzzle = gadgetry.load("herugolf/3/1/02ih")
    assert (puzzle.rows, puzzle.columns) == (1, 3)
    assert puzzle.pzprv3().split()[2:4] == ["1", "3"]


def test_a_bent_line_is_saved_and_read_back(tmp_path):
    solved = gadgetry.solve("herugolf/3/2/002lh").solved
    solved.save(tmp_path / "bent.pzprv3")
    lines = (tmp_path / "bent.pzprv3").read_text().splitlines()
    assert [line.strip() for line in lines[4:]] == ["2 . .", ". . H", "1 1", "0 0", "0 0 1"]
    assert gadgetry.load(tmp_path / "bent.pzprv3") == solved
    assert gadgetry.check(tmp_path / "bent.pzprv3").valid


@pytest.mark.parametrize(
    "link",
    [
        BARE,
        f"http://pzv.jp/p.html?{BARE}",
        f"https://pzplus.tck.mn/p?{BARE}/",
        f"puzz.link/p?{BARE}",
        LINK.replace("makaro", "makaro_edit"),
        f"https://puzz.link/p?{quote(BARE, safe='')}",
        quote(LINK, safe=""),
        f"  {LINK}\n",
        f"<{LINK}>",
        f"{LINK}&utm_source=x",
        f"{LINK}#top",
        LINK.upper(),
        f"[InternetShortcut]\nURL={LINK}\n",
        "https://puzz.link/p?"
        + gadgetry.load(LINK).pzprv3().replace("\n", "/").replace(" ", "%20"),
    ],
)
def test_forms_of_a_link(link):
    assert gadgetry.load(link).url() == LINK


@pytest.mark.parametrize("form", SAVED_FORMS)
@pytest.mark.parametrize("puzzle", MAKERS)
def test_forms_of_a_file(puzzle, form, tmp_path):
    solved = gadgetry.solve(gadgetry.example(puzzle)).solved
    (tmp_path / "saved").write_bytes(SAVED_FORMS[form](solved.pzprv3()))
    assert gadgetry.load(tmp_path / "saved") == solved


@pytest.mark.parametrize("puzzle", MAKERS)
def test_every_shortening_of_a_link_is_an_error(puzzle):
    link = gadgetry.load(gadgetry.example(puzzle)).url()
    body = link.rstrip("/").rindex("/") + 1
    for length in range(len("https://"), len(link)):
        with pytest.raises(gadgetry.InputError, match="cut short" if length >= body else None):
            gadgetry.load(link[:length])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("https://puzz.link/p?kakuro/5/5/g5k2o1k3g", "'kakuro' is not supported"),
        ("makaro/99999/99999/", "too large: 9,999,800,001 cells"),
        ("makaro/0/3/", "at least one row"),
        ("makaro/v:/1/1/g", "variants are not supported"),
        (f"{LINK}0", "goes on after the board is full"),
        ("herugolf/2/1/0.h", "hidden number"),
        ("herugolf/2/1/g1h", "lies in water"),
        ("herugolf/2/1/01j", "more cells than its size"),
        ("no-such-file", "no-such-file: cannot be read: no such file"),
        ("\n", "the input is empty"),
        ("\np cnf 1 1\n1 0\n", "<text>:2: expected a puzz.link URL, a pzprv3 file or a level"),
        (f"{LINK}\n{LINK}\n", ":2: there is more text after the link"),
        ("pzprv3\nsudoku\n9\n", "<text>:2: the puzzle 'sudoku' is not supported"),
        ("pzprv3\nherugolf\n1\nx\n", "<text>:4: expected the number of columns"),
        ("pzprv3\nherugolf\n2\n2\n1 H\n.\n", "<text>:6: this row of the board has 1 entries"),
        ("pzprv3\nherugolf\n2\n2\n1 H\n", "<text>:5: the file ends before all rows"),
        ("pzprv3\nherugolf\n1\n2\n1 \x1b\n", r"<text>:5: '\x1b' has no meaning"),
        ("pzprv3\nherugolf\n1\n2\n1 H\n1\n1\n", "<text>:7: unexpected text"),
    ],
)
def test_bad_input_is_named(given, message):
    with pytest.raises(gadgetry.InputError) as caught:
        gadgetry.solve(given)
    assert message in str(caught.value)


@pytest.mark.parametrize("puzzle", MAKERS)
@given(data=st.data())
def test_damaged_input_loads_or_gives_a_clear_error(puzzle, data):
    solved = gadgetry.solve(gadgetry.example(puzzle)).solved
    text = data.draw(st.sampled_from([solved.url(), solved.pzprv3()]))
    at = data.draw(st.integers(0, len(text) - 1))
    damage = data.draw(st.text("019azH-.#/ \n[²%", max_size=3))
    try:
        result = gadgetry.check(Text("damaged", text[:at] + damage + text[at + 1 :]))
    except gadgetry.InputError as error:
        assert str(error).startswith("damaged")  # noqa: PT017
    else:
        assert result.puzzle.text()


def test_compressed_files_keep_to_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 1000)
    (tmp_path / "bomb").write_bytes(gzip.compress(b" " * 100_000))
    with pytest.raises(gadgetry.InputError, match="too large"):
        gadgetry.load(tmp_path / "bomb")
    (tmp_path / "torn").write_bytes(gzip.compress(LINK.encode())[:-9])
    with pytest.raises(gadgetry.InputError, match="damaged"):
        gadgetry.load(tmp_path / "torn")


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "utf-8", "utf-16-le", "utf-32-be"])
def test_names_stay_different_in_any_encoding(encoding, tmp_path):
    text = "subway-shuffle // café\nedge é ü red\nedge ü à red\ntoken é red\nspecial é\ntarget à\n"
    (tmp_path / "level").write_bytes(text.encode(encoding))
    (tmp_path / "moves").write_bytes("é ü\nü à\n".encode(encoding))
    assert len(gadgetry.solve(tmp_path / "level").solution) == 2
    assert gadgetry.check(tmp_path / "level", tmp_path / "moves").valid
