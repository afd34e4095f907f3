"""From an instance to the board that is solved."""

from collections.abc import Callable
from typing import Any, NamedTuple

from gadgetry.benchmarks.jobs import Instance
from gadgetry.puzzles.games.game import Game, parse_game
from gadgetry.puzzles.pencil.board import Board
from gadgetry.puzzles.pencil.formats import parse_pencil, to_pzprv3
from gadgetry.support.files import Text


class Written(NamedTuple):
    """A board's text. A reduced one has its source problem, and the way back to it."""

    text: Text
    problem: Any = None
    read_back: Callable[[Any], Any] = id

    def read(self) -> Board | Game[Any]:
        return parse_game(self.text) or parse_pencil(self.text)[0]


def writer_of(instance: Instance) -> Callable[[], Written]:
    """Loading the gadgets comes now, and reducing when the result is called."""
    text = Text(instance.name, instance.content)
    if instance.construction is None:
        return lambda: Written(text)
    from gadgetry.gadgets.games.game_set import GameSet
    from gadgetry.reductions.catalogue import shipped
    from gadgetry.reductions.games.reduction import GameReduction, game_stages
    from gadgetry.reductions.pencil.construction import reduce_formula
    from gadgetry.reductions.sources.formula import Formula
    from gadgetry.reductions.sources.problem import problem_of
    from gadgetry.reductions.sources.reading import parse_source

    gadgets = shipped(instance.puzzle, instance.construction)

    def write() -> Written:
        problem = problem_of(parse_source(text, instance.output_pin))
        if isinstance(gadgets, GameSet):
            *_, game = game_stages(problem, gadgets)
            assert isinstance(game, GameReduction)
            return Written(Text(text.name, game.board.level.source()), problem, game.read_back)
        assert isinstance(problem.source, Formula)
        pencil = reduce_formula(problem.source, gadgets)
        return Written(Text(text.name, to_pzprv3(pencil.board)), problem, pencil.read_back)

    return write
