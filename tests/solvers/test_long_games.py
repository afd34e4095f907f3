"""Levels with long solutions."""

import random

from levels import level, random_level

import gadgetry
from gadgetry.solvers.search.subway_shuffle import SparseSubwaySpace, subway_space


def path(length):
    edges = "".join(f"edge v{i} v{i + 1} red\n" for i in range(length))
    return f"subway-shuffle\n{edges}token v0 red\nspecial v0\ntarget v{length}\n"


def test_a_state_does_not_grow_with_the_path():
    assert subway_space(level(path(3000))).start == (0,)
    assert len(gadgetry.solve(path(3000)).solution) == 3000


def test_sparse_states_follow_the_rules():
    rng = random.Random(5)
    for _ in range(300):
        game = random_level("subway-shuffle", rng)
        space = SparseSubwaySpace(game)
        packed_of = {game.start: space.start}
        queue = [game.start]
        for state in queue:
            packed, legal = packed_of[state], dict(game.moves_from(state))
            successors = dict(space.successors(packed))
            assert successors.keys() == legal.keys()
            assert space.is_goal(packed) == (game.unsolved(state) is None)
            for move, after in legal.items():
                if after not in packed_of:
                    queue.append(after)
                assert packed_of.setdefault(after, successors[move]) == successors[move]
        assert len(set(packed_of.values())) == len(packed_of)
        assert not (space.is_dead(space.start) and any(map(space.is_goal, packed_of.values())))
