"""Each layer finds what it needs of every built-in puzzle."""

import pytest

import gadgetry
from gadgetry.boards.games.game import LevelFormat
from gadgetry.boards.pencil.formats import PencilFormat
from gadgetry.boards.registry import registered
from gadgetry.encoders.games.encoder import GameEncoder
from gadgetry.encoders.pencil.encoding import PencilEncoder
from gadgetry.gadgets.games.loading import GameGadgets
from gadgetry.gadgets.synthesis.encoding import Synthesis
from gadgetry.gadgets.tiles.kind import PencilGadgets
from gadgetry.reductions.construction import Scheme
from gadgetry.reductions.targets import targets
from gadgetry.solvers.games import GameSolver
from gadgetry.solvers.pencil import PencilSolver

PENCIL_PARTS = [
    PencilFormat,
    PencilEncoder,
    PencilSolver,
    Synthesis,
    PencilGadgets,
    Scheme,
]
GAME_PARTS = [LevelFormat, GameEncoder, GameSolver, GameGadgets, Scheme]


@pytest.mark.parametrize("entry", registered(), ids=lambda entry: entry.name)
def test_a_puzzle_has_a_part_of_each_kind(entry):
    parts = list(entry.parts())
    for kind in GAME_PARTS if entry.is_game else PENCIL_PARTS:
        assert any(isinstance(part, kind) for part in parts), kind.__name__


def test_all_is_every_puzzle_that_has_a_set_for_the_source():
    with_sets = {info.puzzle for info in gadgetry.gadget_list(sets=True)}
    kinds = ("formula", "graph", "grid-graph")
    chosen = {name for kind in kinds for name, _ in targets("all", None, None, kind)}
    assert chosen == with_sets - {"ncl"}
