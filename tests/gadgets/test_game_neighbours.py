"""A game's gadget is correct only if it works among its real neighbours."""

import shutil

import pytest
from conftest import ROOT
from game_changes import parse, written
from game_mutation import AND_PAIRS, DEEPER, ORS
from hypothesis import given, settings, strategies as st
from levels import fewest_moves, level

import gadgetry
from gadgetry.gadgets.games.loading import GadgetFolder
from gadgetry.support.files import Text
from gadgetry.support.toml_files import TomlTable

FAULTS = ROOT / "tests" / "faults"


@pytest.fixture
def changed_set(tmp_path):
    """A shipped set, with the files of one of the faults, or with these texts."""

    def make(name, fault=None, **texts):
        gadgetry.gadget_export(name, folder := tmp_path / "set")
        if fault:
            shutil.copytree(FAULTS / fault, folder, dirs_exist_ok=True)
        for role, text in texts.items():
            (folder / f"{role}.toml").write_text(text)
        return folder

    return make


def is_replayed(fault):
    return all(f.move is None for f in gadgetry.check(fault.level, fault.moves).faults)


def hanano(claim, ports, **blocks):
    lines = ["format = 1", 'puzzle = "hanano"', f'claim = "{claim}"']
    lines += [f'{key} = """\n{rows.replace(";", chr(10))}\n"""' for key, rows in blocks.items()]
    return "\n".join([*lines, "[ports]", *(f"{p} = {{ {keys} }}" for p, keys in ports.items()), ""])


def with_lines(name, lines):
    gadget = parse(gadgetry.gadget_export(name))
    gadget["graph"] += [line.split() for line in lines.split(";")]
    return gadget


@pytest.mark.parametrize("engine", ["search", "bmc"])
def test_a_bar_that_follows_the_stone_into_the_tunnel_is_a_leak(engine):
    fault = gadgetry.gadget_check(FAULTS / "bar-in-tunnel/final.toml", engine=engine).counterexample
    assert (fault.kind, fault.message) == ("leak", "a gray block or a bloomed stone leaves")
    assert is_replayed(fault)


@pytest.mark.slow
@pytest.mark.parametrize("graph", ["no-4.ncl", "no-14.ncl"])
def test_a_leaky_gadget_is_exposed_by_the_unrolling(graph, changed_set):
    folder = changed_set("hanano/ncl", "bar-in-tunnel")
    result = gadgetry.verify(FAULTS / graph, "hanano", gadgets=folder, force=True)
    assert (result.target, result.engine) == ("solvable", "bmc")
    assert [failure.direction for failure in result.failures] == ["no became yes"]


def test_no_argument_calls_a_board_with_a_leaky_gadget_unsolvable(changed_set, past_the_limit):
    folder = changed_set("hanano/ncl", "bar-in-tunnel")
    result = gadgetry.verify(FAULTS / "no-4.ncl", "hanano", gadgets=folder, force=True)
    assert result.target == "unknown"
    assert any("fails its check (leak)" in stage.detail for stage in result.stages)


def test_tunnels_need_a_wall_between_them():
    ports = {"a": "band = [2, 2]", "b": "band = [3, 3]"}
    report = gadgetry.gadget_check(hanano("true", ports, grid="# # #;# . .;# Rv .;# # #"))
    assert report.counterexample.message == "two tunnels touch, with no wall between them"


def with_a_pit(flowers, stretch):
    """A stone is pushed down a shaft, and must land beside one of the flowers of the pit.

    A gray cell in the stretch row makes a bar that drops into the pit first, and raises its floor.
    """
    band = "# # . # # . # #;# # . # # . Rv .;# # . # # R* # #"
    pit = [f"# # . {'R*' if flower else '#'} # # # #" for flower in reversed(flowers)]
    grid = ";".join(["# " * 8, "# Rv . # # # # #", band, band, *pit, "# " * 8])
    ports = {"a": "band = [3, 5]", "b": "band = [6, 8]"}
    return hanano("true", ports, grid=grid, stretch=f"# # {stretch} # # # # #")


@pytest.mark.parametrize("stretch", [1, 3, 4, 6])
def test_a_fault_at_one_stretch_alone_is_found(stretch):
    flowers = [height != stretch for height in range(9)]
    fault = gadgetry.gadget_check(with_a_pit(flowers, "1")).counterexample
    assert fault.kind == "too strict"
    assert fault.orientation == f"a right, stretched by {stretch}, b right"


def test_a_vertex_that_may_fail_at_a_longer_stretch_is_unknown():
    report = gadgetry.gadget_check(with_a_pit([True] * 9, "1"))
    assert report.correct is None
    assert "a longer one may play differently" in report.reason


def test_a_stone_may_fall_through_the_stretch():
    assert gadgetry.gadget_check(with_a_pit([True], ".")).correct is True


def test_a_sets_cells_include_its_stretch_rows(changed_set, past_the_limit):
    gadget = parse(gadgetry.gadget_export("hanano/ncl/bend"))
    gadget["stretch"][0][1] = "B*"
    folder = changed_set("hanano/ncl", bend=written(gadget))
    trip = gadgetry.verify(FAULTS / "no-4.ncl", "hanano", gadgets=folder, force=True)
    assert any("fails the condition 'cells'" in stage.detail for stage in trip.stages)


def test_a_flower_that_reaches_a_wire_for_a_moment_is_a_leak():
    """The red bloom lifts the yellow flower, and the blue bloom lets it down again."""
    grid = """\
        #  #  .   #   #   #
        #  #  Y*v #   #   #
        #  .  1   #   #   #
        #  .  R^  B<  #   #
        #  .  2   R*v B*v #
        #  .  2   2   2   #
        #  #  #   #   #   #"""
    ports = {"a": 'kind = "entrance", column = 3'}
    gate = GadgetFolder(None, "").parse(
        TomlTable.parse(Text("gate", hanano("not a", ports, grid=grid))), "gate"
    )
    fault = next(gate.other_faults(gate.drawn))
    assert fault.message == "for a moment during the last move, a flower touches a wire"
    assert len(fault.moves) == 1


def test_a_part_is_tried_with_the_stone_that_really_arrives():
    report = gadgetry.gadget_check(FAULTS / "blue-stone/whole.toml")
    assert report.correct is False
    assert report.counterexample.orientation == "with B^ arriving at a"


STONES = st.sampled_from([colour + arrow for colour in "RB" for arrow in "^v<>"])
FLOWERS = st.sampled_from(["R*", "B*"])


@settings(max_examples=150)
@given(first=STONES, second=STONES, flowers=st.tuples(FLOWERS, FLOWERS), negates=st.booleans())
def test_a_gate_of_parts_is_correct_only_if_the_joined_parts_agree(
    tmp_path_factory, first, second, flowers, negates
):
    """A stone falls into a NOT, or not, and then into a sink; each has colours of its own."""
    entrance, exit_ = 'kind = "entrance", column = 3', 'kind = "exit", column = {}'
    negation = "# # . # # # #;# # . S . . #;# . . # # . #;# . . F # . #;# . . # # . #;# . # # # . #"
    negation = (negation + ";# # # # # . #").replace("S", second).replace("F", flowers[0])
    column = 6 if negates else 3
    sink = [["#"] * 7 for _ in range(5)]
    for row, token in zip(sink, [".", ".", ".", flowers[1], "#"], strict=True):
        row[column - 1] = token
    grids = {"source": f"# # # # # # #;# {first} . # # # #;# # . # # # #"}
    grids |= {"not": negation} if negates else {}
    grids["end"] = ";".join(map(" ".join, sink))
    files = {
        "source": hanano("out", {"out": exit_.format(3)}, grid=grids["source"]),
        "not": hanano("out != a", {"a": entrance, "out": exit_.format(6)}, grid=negation),
        "end": hanano("true", {"a": f'kind = "entrance", column = {column}'}, grid=grids["end"]),
    }
    parts = ";".join([*(f"{name} 2" for name in grids), "sink 1"])
    files["whole"] = hanano("true", {"a": 'kind = "entrance"'}, parts=parts)
    folder = tmp_path_factory.mktemp("parts")
    for name, text in files.items():
        (folder / f"{name}.toml").write_text(text)
    is_solvable = fewest_moves(level(";".join(["hanano", *grids.values()])), 10_000) is not None
    report = gadgetry.gadget_check(folder / "whole.toml")
    assert report.correct is not None, report.reason
    if report.correct:
        assert is_solvable
    elif not negates:
        assert not is_solvable


def test_parts_of_another_colour_can_be_correct(tmp_path):
    shutil.copytree(FAULTS / "blue-stone", tmp_path, dirs_exist_ok=True)
    (tmp_path / "blue.toml").write_text(
        gadgetry.gadget_export("hanano/circuit/sink").replace("R*", "B*")
    )
    whole = tmp_path / "whole.toml"
    whole.write_text(whole.read_text().replace("sink 2", "blue 2"))
    assert gadgetry.gadget_check(whole).correct is True


def test_a_part_with_a_choice_is_lifted(changed_set):
    folder = changed_set("hanano/circuit", "free-part")
    trip = gadgetry.verify(FAULTS / "free-part.bench", "hanano", gadgets=folder)
    assert (trip.equivalent, trip.inputs) == (True, {"a": True})


def test_the_pocket_set_is_correct_and_its_boards_agree(changed_set):
    folder = changed_set("subway-shuffle/paper", "pocket")
    assert gadgetry.gadget_check(folder).correct is True
    trips = [
        gadgetry.verify(source, "subway-shuffle", gadgets=folder, force=True, engine="search")
        for source in AND_PAIRS + ORS + DEEPER
    ]
    assert {(trip.source, trip.method, trip.equivalent) for trip in trips} == {
        (answer, "whole-board solve", True) for answer in ("yes", "no")
    }


@pytest.mark.parametrize(("fault", "is_correct"), [(None, True), ("pocket", False)])
def test_a_vertex_is_tried_against_what_the_sets_edges_can_do(changed_set, fault, is_correct):
    """This AND lets the hole out by a yellow port, but only once a green token is taken."""
    vertex = written(with_lines("subway-shuffle/paper/and", "edge B C yellow"))
    report = gadgetry.gadget_check(changed_set("subway-shuffle/paper", fault, **{"and": vertex}))
    assert report.correct is is_correct
    if not is_correct:
        (joints,) = (condition for condition in report.conditions if condition.name == "joints")
        assert joints.counterexample.message.endswith("the hole leaves by B")
        assert is_replayed(joints.counterexample)


def test_the_hole_cannot_count_on_leaving_by_another_entry():
    """Two entries lie in two faces on a real board, and the track between them is not free."""
    edges = ["E a purple", "E a yellow", "a b yellow", "b s yellow", "s F purple"]
    tokens = ["E purple", "a purple", "b yellow", "s yellow", "F purple", "A yellow"]
    lines = [
        *(f"edge {e}" for e in edges),
        *(f"token {t}" for t in tokens),
        "special s",
        "target a",
    ]
    gadget = {"format": 1, "puzzle": "subway-shuffle", "claim": "true", "ends": "true"}
    gadget["graph"] = [line.split() for line in lines]
    gadget["ports"] = {"A": {"kind": "socket"}, "E": {"kind": "entry"}, "F": {"kind": "entry"}}
    fault = gadgetry.gadget_check(written(gadget)).counterexample
    assert (fault.kind, fault.message) == (
        "too strict",
        "from here, with A=0, it cannot be finished",
    )


def test_the_special_token_must_stay_in_its_gadget():
    final = gadgetry.gadget_export("subway-shuffle/paper/final").replace("special m", "special A")
    fault = gadgetry.gadget_check(final).counterexample
    assert (fault.kind, fault.message) == ("leak", "the special token is left on a port")
