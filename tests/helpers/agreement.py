"""Comparing the games' encodings and engines with the simulators, on seeded random levels.

For a long run: python tests/helpers/agreement.py GAME FIRST_SEED END_SEED
"""

import random
import sys
from collections import Counter
from contextlib import suppress
from functools import partial

import numpy as np
from levels import fewest_moves, random_level, successors

from gadgetry.boards.games.game import IllegalMove
from gadgetry.boards.games.hanano_rules import Simulation
from gadgetry.encoders.cnf import FALSE, TRUE
from gadgetry.encoders.games.encoder import system_of
from gadgetry.encoders.games.hanano import HananoSystem
from gadgetry.encoders.games.unrolling import concrete_frame
from gadgetry.solvers.engines.outcome import Limits
from gadgetry.solvers.playing import play
from gadgetry.solvers.search.hanano_pruning import MOVES
from gadgetry.solvers.search.hanano_space import HananoSpace
from gadgetry.solvers.supervision import last_report
from gadgetry.solvers.verdict import Undecided


def symbolic_step(system, latches, choice):
    """The latches when all is at rest again and the steps taken, or None if it is illegal."""
    steps = 0
    while choice or not concrete_frame(system, latches, None).holds(system.player_to_move):
        frame = concrete_frame(system, latches, choice)
        if not all(any(map(frame.holds, clause)) for clause in system.constraints):
            assert choice, "only a player's move can be illegal"
            return None
        latches = {latch: frame(value) for latch, value in system.latches.items()}
        choice, steps = None, steps + 1
    return latches, steps


def assert_same_steps(game, rng, events, length=5):
    """Walk at random, and at each position compare every move in all three forms."""
    hanano = HananoSystem(game) if game.puzzle == "hanano" else None
    system = hanano.system if hanano else system_of(game)
    latches, steps = symbolic_step(system, dict.fromkeys(system.latches, FALSE), None)
    state = game.start
    for moves in range(length):
        holds = concrete_frame(system, latches, None).holds
        assert holds(system.goal) == (game.unsolved(state) is None)
        assert steps <= system.most_steps(moves)
        expected, found = successors(game, state), {}
        for choice, wording in system.moves.items():
            if stepped := symbolic_step(system, latches, choice):
                after = game.play(state, wording if isinstance(wording, str) else wording(holds))
                found[choice] = (after, *stepped)
                if hanano:
                    assert_same_position(hanano, stepped[0], after)
        assert Counter(after for after, _, _ in found.values()) == Counter(expected.values())
        if hanano:
            assert_same_rows(game, state, expected)
            note_events(game, state, events)
        if not found:
            return
        state, latches, more = found[rng.choice(sorted(found))]
        steps += more


def assert_same_position(hanano, latches, state):
    def holds(literal):
        return (abs(literal) == TRUE or latches[abs(literal)] == TRUE) == (literal > 0)

    pieces = set()
    for body in hanano.bodies:
        row, column = body.position(holds)
        cells = (cell for cell in body.cells if holds(cell.present))
        pieces.add(frozenset(((row + c.offset[0], column + c.offset[1]), c.flower) for c in cells))
    assert pieces == {
        frozenset((at, part.colour * (part.kind == "flower")) for at, part in piece.parts)
        for piece in state
    }


def assert_same_rows(game, state, expected):
    if not state:
        return
    space = HananoSpace(type(game)(game.terrain, state))

    def cells(row):
        found = []
        for shape, code in zip(space._shapes, row.tolist(), strict=True):
            bloomed, anchor = divmod(code, space._plane)
            parts = [*shape.parts, *[(shape.arrow, shape.colour)] * bloomed]
            found.append(sorted((anchor + offset, flower) for offset, flower in parts))
        return sorted(found)

    def wanted(after):
        placed = map(space._shape_and_anchor, after)
        return sorted(
            [(anchor + offset, flower) for offset, flower in shape.parts]
            for shape, anchor in placed
        )

    space._pruner.roles_in = lambda states: np.full_like(states, MOVES)
    rows = space.successors(space.start[None])[0]
    assert len(rows) == len(expected)
    for (move,), row in zip(space.moves(space.start), rows, strict=True):
        assert cells(row) == wanted(game.play(state, move))


def note_events(game, state, events):
    loading = Simulation(game.terrain, game.pieces)
    loading.settle()
    tables = [loading]
    for move in game.conceivable_moves(state):
        with suppress(IllegalMove):
            tables.append(Simulation(game.terrain, state))
            tables[-1].move(*game.check_notation(move))
    for table in tables:
        events.update({*table.events, *["chain"] * (table.events.count("bloom") > 1)})


def answer(game, engine, solver=None, **limits):
    """The length of the solution, None for "unsolvable", or "unknown"."""
    try:
        *_, last = play(game, engine, Limits(**limits), solver)
    except Undecided as error:
        assert "no solution of at most" in str(error)  # noqa: PT017
        return "unknown"
    return None if last.proof else len(last.moves)


def assert_pdr_agrees(game, fewest, events, seconds):
    last, reason = last_report(partial(play, game, "pdr", Limits()), None, seconds)
    if seconds and reason and "time limit" in reason:
        events["pdr undecided"] += 1
    else:
        assert reason is None
        assert (bool(last.proof), last.moves is None) == (fewest is None, fewest is None)


def assert_engines_agree(game, events, with_pdr, pdr_seconds):
    fewest = fewest_moves(game, most_states=150)
    if fewest is ...:
        return
    events["unsolvable" if fewest is None else "solvable"] += 1
    assert answer(game, "search", shortest=True) == fewest
    assert (answer(game, "search") is None) == (fewest is None)
    if with_pdr:
        assert_pdr_agrees(game, fewest, events, pdr_seconds)
    if fewest is None:
        assert answer(game, "bmc", "cadical195", bound=3) in (None, "unknown")
    elif fewest <= 6:
        assert answer(game, "bmc", shortest=True) == fewest
        assert answer(game, "bmc", "cadical195") >= fewest
        assert not fewest or answer(game, "bmc", "glucose42", bound=fewest - 1) == "unknown"


def compare(name, seeds, beyond_pdr=(), pdr_seconds=None):
    """Some tiny levels have no small invariant, and pdr has no limit on its work.

    A test names their seeds, and pdr must decide all the others. A long run, which cannot know
    them, gives it some seconds for each level instead.
    """
    events = Counter()
    for seed in seeds:
        rng = random.Random(seed)
        game = random_level(name, rng)
        try:
            assert_same_steps(game, rng, events)
            assert_engines_agree(game, events, seed not in beyond_pdr, pdr_seconds)
        except BaseException as error:
            error.add_note("\n".join([f"seed {seed}", name, *game.file_lines()]))
            raise
    return events


if __name__ == "__main__":
    print(dict(compare(sys.argv[1], range(int(sys.argv[2]), int(sys.argv[3])), pdr_seconds=2)))
