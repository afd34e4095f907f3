"""Games as plug-ins, by the example of Sokoban. docs/games.md runs its commands too."""

import os
import re

import pytest
from conftest import ROOT
from hypothesis import given, settings, strategies as st

import gadgetry

SOKOBAN = ROOT / "examples" / "sokoban"
SOURCE = (SOKOBAN / "sokoban.py").read_text()
PLUGIN = ("--plugin", SOKOBAN / "sokoban.py")
LEVELS = SOKOBAN / "levels"
ONE_WAY = (SOKOBAN / "gadgets" / "one-way.toml").read_text()

LEVEL = "  #####\n###   #\n#+$ * #\n#  ####\n####\n"
SLC = """<?xml version="1.0" encoding="ISO-8859-1"?>
<SokobanLevels><Title>#@$.#</Title>{}</SokobanLevels>"""


def in_xml(level):
    return f"<Level Id='1'>{''.join(f'<L>{row}</L>' for row in level.splitlines())}</Level>"


@pytest.fixture
def sokoban(load_plugin):
    return load_plugin(SOKOBAN / "sokoban.py")


@pytest.fixture
def changed(load_plugin, tmp_path):
    """Load the plug-in with one thing changed."""

    def load(old, new):
        assert old in SOURCE
        (tmp_path / "changed.py").write_text(SOURCE.replace(old, new))
        load_plugin(tmp_path / "changed.py")

    return load


def test_a_level_is_solved_checked_and_replayed_by_the_commands(cli, tmp_path):
    level = f"{LEVELS / 'three.sok'}#2"
    cli("solve", level, "--engine", "bmc", "-o", "s.moves", *PLUGIN, status=0)
    moves = (tmp_path / "s.moves").read_text()
    assert re.fullmatch(r"[lurdLURD\n]+", moves)
    cli("check", level, "s.moves", *PLUGIN, status=0)
    refused = cli("check", level, "-", *PLUGIN, "--json", stdin="3r", status=1).lines[0]
    assert [(fault["rule"], fault["move"]) for fault in refused["faults"]] == [("wall", 2)]


def test_the_replay_page_steps_through_a_solution(cli, page, tmp_path):
    cli("solve", LEVELS / "corner.xsb", "-o", "replay.html", *PLUGIN, status=0)
    page.goto((tmp_path / "replay.html").as_uri())
    loose, on_goals = (page.locator(f'[fill="{colour}"]') for colour in ("#c98a2b", "#0a7d33"))
    assert loose.count() > 0 == on_goals.count()
    page.keyboard.press("End")
    assert on_goals.count() > 0 == loose.count()
    assert page.text_content("#status").endswith("(solved)")


def test_an_installed_game_solves_each_level_of_a_collection(cli, tmp_path):
    (info := tmp_path / "site" / "boxes-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: boxes\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[gadgetry.puzzles]\nsokoban = sokoban\n")
    paths = os.pathsep.join(map(str, (info.parent, SOKOBAN)))
    environment = {**os.environ, "PYTHONPATH": paths, "PYTHONDONTWRITEBYTECODE": "1"}
    (tmp_path / "all.txt").write_text("#####\n#@$.#\n#####\n\n#####\n#@.$#\n#####\n\n#@$.#\n")
    first, second, third = cli("solve", "all.txt", "--json", env=environment, status=2).lines
    assert [(x["input"], x["verdict"]) for x in (first, second)] == [
        ("all.txt#1", "solvable"),
        ("all.txt#2", "unsolvable"),
    ]
    assert third["error"].startswith("all.txt#3:1: the walls are open")
    cli("gadget", "check", "-", stdin=ONE_WAY, env=environment, status=0)


@pytest.mark.parametrize(
    "saved",
    [
        f"; 12\n\n{LEVEL}\nTitle: A #1 level\nAuthor: Renée\n",
        f"Level 12\n'The $5 box'\n{LEVEL}Solution/Moves\ndrUl\n",
        f"Sokoban\n##########\n\n# My levels\n#\n#\n\n### First ###\n{LEVEL}\n##########\n",
        f"{LEVEL}Comment:\nMind this corner:\n ###\n #$\nComment-End:\n",
        f"https://example.org/levels\n\n{LEVEL}",
        LEVEL.replace(" ", "-"),
        LEVEL.replace(" ", "_").replace("\n", "  \r\n"),
        LEVEL.replace(" ", "\N{NO-BREAK SPACE}"),
        LEVEL.replace("+$ *", "Pb B").rstrip(),
        "2-5#|3#3-#|#+$-*-#|#2-4#|4#",
        "--5#|3#3-#|\n#+$-*-#|#--2(##)|4#|\n",
        SLC.format(f"<LevelCollection>{in_xml(LEVEL)}</LevelCollection>"),
    ],
)
@pytest.mark.usefixtures("sokoban")
def test_a_level_is_read_as_people_save_it(saved, tmp_path):
    (tmp_path / "level.sok").write_bytes(saved.encode("utf-8-sig"))
    assert gadgetry.load(tmp_path / "level.sok").source() == LEVEL


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LEVEL.replace("+", "."), ":1: a level needs one player, and this has 0"),
        (LEVEL.replace("*", "$"), ":1: the numbers of boxes .2. and of goals .1. differ"),
        (LEVEL.replace("* #", "*x#"), ":3: unexpected 'x' in column 6"),
        (LEVEL.replace("  #####", "\t#####"), ":1: unexpected .*t' in column 1"),
        (LEVEL.removesuffix("####\n"), ":4: the walls are open"),
        (f"{LEVEL}\n{LEVEL}", "this holds 2 levels"),
        (SLC.format(in_xml(LEVEL) * 3), "this holds 3 levels"),
        (SLC.format("<Level>"), "this XML cannot be read"),
        ("9999(9999(#@$.))", "a line may stand for"),
        ("#@$." + "#" * 200, "a level may have 200 rows and columns"),
        ("Title: nothing\n", "found 0 levels"),
    ],
)
@pytest.mark.usefixtures("sokoban")
def test_a_bad_level_is_refused(text, cause, tmp_path):
    (tmp_path / "level.xsb").write_text(text)
    with pytest.raises(gadgetry.InputError, match=cause):
        gadgetry.load(tmp_path / "level.xsb")


@pytest.mark.usefixtures("sokoban")
def test_a_pencil_puzzle_that_looks_like_a_level_stays_one():
    assert gadgetry.load("pzprv3\nlightup\n1\n3\n# + .\n").kind == "akari"


@pytest.mark.parametrize("moves", ["RR", "rr", "2R", "2(r)", "R\nR", "Solution: RR", "; best\nR R"])
@pytest.mark.usefixtures("sokoban")
def test_moves_are_read_as_people_save_them(moves):
    assert gadgetry.check("######\n#@$ .#\n######\n", [moves]).valid


def fewest_moves(floor, player, boxes, goals):
    """By brute force, with squares as complex numbers."""
    seen = frontier = {(player, frozenset(boxes))}
    length = 0
    while frontier:
        if any(now == goals for _, now in frontier):
            return length
        length += 1
        frontier = {
            (at + step, frozenset(box + step if box == at + step else box for box in now))
            for at, now in frontier
            for step in (1, -1, 1j, -1j)
            if at + step in floor and (at + step not in now or at + 2 * step in floor - now)
        } - seen
        seen = seen | frontier
    return None


@pytest.mark.usefixtures("sokoban")
def test_the_engines_agree_with_brute_force():
    room = [complex(row, column) for row in (1, 2, 3) for column in (1, 2, 3, 4)]
    inner = [square for square in room if square.real == 2 or square.imag in (2, 3)]
    lengths = set()

    @settings(max_examples=40)
    @given(st.permutations(inner), st.permutations(room), st.integers(1, 2))
    def compare(for_boxes, others, count):
        boxes, goals = set(for_boxes[:count]), set(others[:count])
        player, wall, *_ = (square for square in others[::-1] if square not in boxes)
        floor = set(room) - {wall}

        def character(square):
            pair = "@+" if square == player else "$*" if square in boxes else " ."
            return pair[square in goals] if square in floor else "#"

        level = "\n".join("".join(character(complex(r, c)) for c in range(6)) for r in range(5))
        lengths.add(fewest := fewest_moves(floor, player, boxes, goals))
        assert gadgetry.solve(level).verdict == ("unsolvable" if fewest is None else "solvable")
        if fewest is None:
            assert gadgetry.solve(level, engine="bmc", bound=6).verdict != "solvable"
            return
        assert gadgetry.solve(level, engine="bmc").verdict == "solvable"
        for engine in ("search", "bmc"):
            assert len(gadgetry.solve(level, engine=engine, shortest=True).solved.moves) == fewest

    compare()
    assert None in lengths
    assert len(lengths) > 4


@pytest.mark.usefixtures("sokoban")
def test_a_no_from_the_actions_says_what_it_rests_on():
    result = gadgetry.solve("######\n#@$ #.\n######\n", engine="pdr")
    assert result.verdict == "unsolvable"
    assert "the sokoban plug-in's actions" in " ".join(result.assumptions)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[here], [there, box]", "[here], [there]", "differ on the move 'r' at the start"),
        ("if beyond in level.floor:", "if beyond in level.goals:", "differ on the move 'R' at"),
        ("for goal in level.goals])", "for goal in ()])", "differ on the goal at the start"),
        ("ACTIONS = local_actions", "", "defines no ACTIONS"),
    ],
)
def test_actions_that_are_not_the_rules_decide_nothing(old, new, cause, changed):
    changed(old, new)
    level = "######\n#@$ .#\n######\n"
    with pytest.raises(gadgetry.InputError, match=cause):
        gadgetry.solve(level, engine="bmc")
    assert gadgetry.solve(level).verdict == "solvable"


def test_a_wrong_estimate_changes_no_verdict(changed):
    changed("return pushes + ", "return inf + ")
    assert gadgetry.solve(LEVELS / "corner.xsb").verdict == "solvable"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("GAME = Sokoban", "GAME = 1", "GAME must be a subclass of Game"),
        ("def unsolved(", "def solved(", "Sokoban lacks unsolved"),
        ('= ".xsb"', '= ".png"', "an ending is a dot and"),
        ('= "sokoban"', '= "hanano"', "is taken"),
        ("ACTIONS = local_actions", "ACTIONS = []", "ACTIONS must be a function"),
    ],
)
def test_a_bad_plug_in_is_refused(old, new, cause, changed):
    with pytest.raises(gadgetry.InputError, match=cause):
        changed(old, new)


@pytest.mark.parametrize(
    ("old", "new", "kind", "message"),
    [
        ("# *  #", "#    #", "too loose", "it has the run b -> a, and the machine does not"),
        ("## # #", "## ###", "too strict", "the machine has the run a -> b, and the gadget can"),
        ("a -> b", "a <-> b", "too strict", "the machine has the run b -> a, and the gadget can"),
        ("b: ready", "b: used", "too loose", "it has the run a -> b, a -> b, and the machine"),
        ("## # #", "#  # #", "leak", "a box leaves the gadget"),
    ],
)
@pytest.mark.usefixtures("sokoban")
def test_a_wrong_one_way_gadget_fails_with_a_shortest_run(old, new, kind, message):
    assert gadgetry.gadget_check(ONE_WAY).correct
    fault = gadgetry.gadget_check(ONE_WAY.replace(old, new)).counterexample
    assert (fault.kind, fault.message[: len(message)]) == (kind, message)
    assert all(f.move is None for f in gadgetry.check(fault.level, fault.moves).faults)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("#a#b##", "#ab###", "put a wall between"),
        ("#a#b##", "#a#b #", ":9: the rim may have only walls and ports"),
        ("#a#b##", "#a####", "draw the port b once"),
        ("# *  #", "# *@ #", ":8: unexpected '@'"),
        ("# *  #", "# *$ #", "as many goals as boxes"),
        ("a -> b", "a -> c", "there is no port 'c'"),
    ],
)
@pytest.mark.usefixtures("sokoban")
def test_a_bad_gadget_is_refused(old, new, cause):
    with pytest.raises(gadgetry.InputError, match=cause):
        gadgetry.gadget_check(ONE_WAY.replace(old, new))


PUSHED_ON = """format = 1
puzzle = "sokoban"
claim = "not (near and far)"
steps = "0 0 -> 1 0\\n1 0 -> 0 1"
level = "#######\\n#@$  ##\\n######."
ports.near = { at = [2, 4], holds = "box" }
ports.far = { at = [2, 5], holds = "box" }
"""


@pytest.mark.usefixtures("sokoban")
def test_ports_may_show_facts():
    assert gadgetry.gadget_check(PUSHED_ON).correct
    for engine in ("search", "bmc"):
        fault = gadgetry.gadget_check(PUSHED_ON.replace("1 0 -> 0 1", ""), engine=engine)
        assert (fault.counterexample.kind, fault.counterexample.moves) == ("too loose", ("R", "R"))
    unclaimed = re.sub("(claim|steps).*", "", PUSHED_ON)
    machine = 'machine = { start = "s", transitions = "s: 0 0 -> 1 0: t\\nt: 1 0 -> 0 0: u" }'
    report = gadgetry.gadget_check(unclaimed.replace('5], holds = "', '5], holds = "a ') + machine)
    assert (report.correct, "is it spelt right?" in report.reason) == (None, True)
