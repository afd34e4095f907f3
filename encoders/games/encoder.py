"""A game's two encodings, a transition system and ground actions, and their files."""

from collections.abc import Callable
from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.boards.games.level import Level
from gadgetry.encoders.encoder import Encoder, check_sweeps
from gadgetry.encoders.export import exported
from gadgetry.encoders.games.actions import Actions
from gadgetry.encoders.games.sweeps import solved_in_sweeps
from gadgetry.encoders.games.system import System, sequential_aiger
from gadgetry.encoders.games.unrolling import bounded_cnf
from gadgetry.support.errors import InputError

_AIGER = (".aag", ".aig")


class GameEncoder(Encoder):
    def __init__(self, system: Callable[[Any], System], actions: Callable[[Any], Actions]) -> None:
        self.system, self.actions = system, actions

    def needs_bound(self, ending: str) -> bool:
        return ending not in _AIGER

    def export(
        self,
        instance: Level,
        ending: str,
        bound: int | None,
        at_most_one: str | None,
        sweeps: int | None,
    ) -> tuple[str | bytes, dict[str, int]]:
        if at_most_one:
            raise InputError("only a pencil puzzle has a choice of at-most-one encodings")
        check_sweeps(sweeps, bound)
        if sweeps is not None:
            return exported(solved_in_sweeps(self.actions(instance.game), sweeps).cnf, ending)
        if bound is None and ending in _AIGER:
            system = self.system(instance.game)
            sizes = {"inputs": len(system.moves), "latches": len(system.latches)}
            return sequential_aiger(system, binary=ending == ".aig"), sizes
        if bound is None or bound < 0:
            raise InputError(f"a level needs a bound of 0 or more moves to be written as {ending}")
        return exported(bounded_cnf(self.system(instance.game), bound), ending)


def system_of(game: Game[Any]) -> System:
    return GameEncoder.of(game.puzzle).system(game)
