"""Symbolic transition systems: a circuit of AND gates over latches and move inputs."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from operator import neg

from gadgetry.boards.games.game import Fact
from gadgetry.encoders.aiger import Aiger
from gadgetry.encoders.cnf import FALSE, TRUE
from gadgetry.support.limits import MAX_ENCODING_VARIABLES, refuse_above

_PAIRWISE_UP_TO = 40

# A move as text, or a function that finds the text from the latches' values.
Wording = str | Callable[[Callable[[int], bool]], str]


class AndGraph:
    """A circuit of AND gates, in order, with constants folded and equal gates shared."""

    def __init__(self) -> None:
        self.variables = TRUE
        self.gates: dict[tuple[int, ...], int] = {}
        self.operands: dict[int, tuple[int, ...]] = {}

    def fresh(self) -> int:
        self.variables += 1
        if (total := self.variables) > MAX_ENCODING_VARIABLES:
            refuse_above(MAX_ENCODING_VARIABLES, total, "variables or more in the encoding")
        return self.variables

    def all(self, literals: Iterable[int]) -> int:
        operands = set(literals)
        operands.discard(TRUE)
        if FALSE in operands or not operands.isdisjoint(map(neg, operands)):
            return FALSE
        if len(operands) < 2:
            return operands.pop() if operands else TRUE
        key = tuple(sorted(operands))
        if key not in self.gates:
            self.gates[key] = self.fresh()
            self.operands[self.variables] = key
        return self.gates[key]

    def any(self, literals: Iterable[int]) -> int:
        return -self.all([-literal for literal in literals])

    def both(self, *literals: int) -> int:
        return self.all(literals)

    def either(self, *literals: int) -> int:
        return self.any(literals)

    def choose(self, condition: int, then: int, otherwise: int) -> int:
        return self.either(self.both(condition, then), self.both(-condition, otherwise))

    def clashes(self, literals: Iterable[int]) -> list[int]:
        """Literals that are all false just when at most one of the given ones is true."""
        seen, found = FALSE, []
        for literal in literals:
            found.append(self.both(seen, literal))
            seen = self.either(seen, literal)
        return found


@dataclass
class System(AndGraph):
    """One step of a game. A step is a player's move, or else something that follows from one.

    Latches start false. In a player's step exactly one move input is true, and in any other none.
    """

    latches: dict[int, int] = field(default_factory=dict)  # each with its next value
    moves: dict[int, Wording] = field(default_factory=dict)
    constraints: list[Sequence[int]] = field(default_factory=list)  # clauses that a step must meet
    goal: int = FALSE
    player_to_move: int = TRUE
    # Pairs of moves of which the second, in the very next step, only takes back the first.
    undoing: list[tuple[int, int]] = field(default_factory=list)
    # An upper bound on the steps that a game of this many moves can take.
    most_steps: Callable[[int], int] = field(default=lambda moves: moves)
    # Whether one of the game's facts holds, in terms of the latches.
    fact: Callable[[Fact], int] = field(default=lambda fact: FALSE)

    def __post_init__(self) -> None:
        AndGraph.__init__(self)

    def latch(self, initially: bool) -> int:
        variable = self.fresh()
        self.latches[variable] = variable
        return -variable if initially else variable

    def set_next(self, latch: int, value: int) -> None:
        self.latches[abs(latch)] = value if latch > 0 else -value

    def move(self, text: Wording) -> int:
        variable = self.fresh()
        self.moves[variable] = text
        return variable

    def move_names(self) -> dict[int, str]:
        numbered = enumerate(self.moves.items(), 1)
        return {x: text if isinstance(text, str) else f"move {n}" for n, (x, text) in numbered}

    def exactly_one(self, literals: Collection[int]) -> None:
        self.require(*literals)
        if len(literals) <= _PAIRWISE_UP_TO:
            self.constraints += combinations(map(neg, literals), 2)
        else:
            self.constraints += [(-clash,) for clash in self.clashes(literals)]

    def require(self, *clause: int) -> None:
        if TRUE not in clause:
            self.constraints.append(clause)

    def take_turns(self, player_to_move: int = TRUE) -> None:
        """Call this once all moves are declared."""
        self.player_to_move = player_to_move
        self.exactly_one([*self.moves, -player_to_move])


def sequential_aiger(system: System, *, binary: bool) -> bytes:
    """Write a circuit whose output says "solved". An illegal step changes nothing."""
    aiger = Aiger(list(system.move_names().values()), len(system.latches))
    literals = {v: 2 * index for index, v in enumerate([*system.moves, *system.latches], 1)}
    literals[TRUE] = 1

    def of(literal: int) -> int:
        return literals[abs(literal)] ^ (literal < 0)

    for operands, gate in system.gates.items():
        literals[gate] = aiger.all(map(of, operands))
    legal = aiger.all([aiger.any(map(of, clause)) for clause in system.constraints])
    for index, (latch, value) in enumerate(system.latches.items()):
        cases = [aiger.all([legal, of(value)]), aiger.all([legal ^ 1, of(latch)])]
        aiger.next_values[index] = aiger.any(cases)
    return aiger.file(of(system.goal), binary=binary)
