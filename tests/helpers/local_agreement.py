"""Comparing ground actions and checked invariants with exhaustive search on seeded random levels.

For a long run: python tests/helpers/local_agreement.py GAME FIRST_SEED END_SEED
"""

import json
import random
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from levels import level, random_level

from gadgetry import InputError
from gadgetry.encoders.games.actions import TooManyActions
from gadgetry.encoders.games.encoder import GameEncoder
from gadgetry.encoders.games.hanano_actions import derived
from gadgetry.solvers.engines.outcome import Limits
from gadgetry.solvers.invariants.abstraction import InvariantBuilder, Region, Update, effect_of
from gadgetry.solvers.invariants.engine import certificate_of, objection_to
from gadgetry.solvers.playing import play
from gadgetry.solvers.verdict import Undecided

MOST_STATES = 400


def one_hole_level(rng):
    nodes, colours = "abcdefg"[: rng.randint(3, 7)], "xyz"[: rng.randint(1, 3)]
    pairs = [rng.sample(nodes, 2) for _ in range(rng.randint(len(nodes), 3 * len(nodes)))]
    lines = [f"edge {a} {b} {rng.choice(colours)}" for a, b in [nodes[:2], *pairs]]
    lines += [f"token {node} {rng.choice(colours)}" for node in nodes[1:]]
    return level(";".join(["subway-shuffle", *lines, "special b", f"target {rng.choice(nodes)}"]))


def narrow_level(rng):
    """Shafts and tunnels, which give several regions, and stones that wait for room to bloom."""
    rows, columns = rng.randint(3, 6), rng.randint(4, 7)
    grid = [
        [rng.choices(".#", (3, 4) if row % 2 else (7, 1))[0] for _ in range(columns)]
        for row in range(rows)
    ]
    for token in [
        *rng.choices(["R^", "Rv", "R<", "R>", "1", "2"], k=rng.randint(2, 4)),
        "R*",
        "R*",
    ]:
        grid[rng.randrange(rows)][rng.randrange(columns)] = token
    return level(";".join(["hanano", *map(" ".join, grid)]))


def some_level(name, rng):
    special = {"hanano": narrow_level, "subway-shuffle": one_hole_level}.get(name)
    return special(rng) if special and rng.random() < 0.7 else random_level(name, rng)


def closure(start, successors):
    """Each state with its successors, or None if there are too many."""
    found, queue = {}, [start]
    for state in queue:
        if state not in found:
            found[state] = set(successors(state))
            queue += found[state]
        if len(found) > MOST_STATES:
            return None
    return found


def applicable(actions, state):
    for group in actions.sweep:
        effects = set()
        for action in group:
            reached = [0]
            for place in reached:
                open_ = (x for x in actions.passages if x.origin == place and state & set(x.facts))
                reached += {x.place for x in open_} - {*reached, *action.blocks}
            is_met = state.issuperset(action.needs) and state.isdisjoint(action.forbids)
            if is_met and (action.place or 0) in reached:
                effects.add(state.difference(action.removes).union(action.adds))
        assert len(effects) <= 1
        yield from effects


def assert_actions_agree(game, graph, is_solvable):
    actions = GameEncoder.of(game.puzzle).actions(game)
    local = closure(frozenset(actions.start), lambda state: applicable(actions, state))
    if local is None:
        return
    assert any(map(actions.is_goal, local)) == is_solvable
    for state in local:
        assert all(len(state.intersection(facts)) == 1 for facts in actions.exactly_one)
        assert not any(state.issuperset(pair) for pair in actions.mutexes)
    if game.puzzle == "subway-shuffle":
        occupied = dict(game.start.colours).keys()
        if len(game.nodes) != len(occupied) + 1:  # the actions are single slides
            assert len(local) == len(graph)
            return
        # Rotations reach just the states that have the hole at its start.
        at_home = [state for state in graph if dict(state.colours).keys() == occupied]
        assert len(at_home) == sum(actions.wanted[0] not in state for state in local)
        return
    things = derived(game).pieces if game.puzzle == "hanano" else list(game.edges)

    def plain(state):
        return frozenset(things[fact] for fact in state)

    for state, following in local.items():
        assert set(map(plain, following)) | {plain(state)} == graph[plain(state)] | {plain(state)}


def cut_at_random(whole, rng):
    """Other regions and counters, which may overlap. Any choice must be sound."""
    counters = range(rng.randint(1, 4))
    effects = list(dict.fromkeys(map(effect_of, whole.actions)))
    updates = {
        x: [Update(rng.choice(counters), "set", rng.randint(0, 1))]
        for x in effects
        if rng.random() < 0.5
    }
    owners = [fact if isinstance(fact, str) else fact[0] for fact in whole.described["facts"]]
    regions = []
    for _ in range(3):
        chosen = {owner for owner in dict.fromkeys(owners) if rng.random() < 0.5}
        facts = frozenset(fact for fact, owner in enumerate(owners) if owner in chosen)
        regions.append(Region(facts, tuple(x for x in counters if rng.random() < 0.7)))
    return replace(whole, regions=regions, updates=updates, visible=set(counters))


def forgeries(game, whole, rng):
    """Honest work on a level that lacks some of its moves, which looks right in every other way."""
    for share in (0.02, 0.1, 0.3, 0.6, 1):
        fewer = replace(whole, actions=[x for x in whole.actions if rng.random() >= share])
        for attempt in (fewer, cut_at_random(fewer, rng)):
            with suppress(Undecided):
                yield certificate_of(game.puzzle, attempt)


def mutated(certificate, rng):
    """One list loses or gains an item, or one number changes."""
    fields = json.loads(certificate)
    lists = [value for value in fields.values() if isinstance(value, list)]
    for items in lists:
        inner = (x.values() if isinstance(x, dict) else [x] for x in items)
        lists += [value for values in inner for value in values if isinstance(value, list)]
    for _ in range(rng.randint(1, 3)):
        if items := rng.choice(lists):
            at = rng.randrange(len(items))
            options = [[], [items[at]] * 2, [rng.choice(items)], [rng.randint(-1, 3)]]
            items[at : at + 1] = rng.choice(options)
    return json.dumps(fields)


def is_accepted(game, certificate):
    try:
        return objection_to(game, certificate) is None
    except InputError:
        return False


def assert_invariants_agree(game, is_solvable, rng, events):
    whole = InvariantBuilder.of(game.puzzle).abstraction(game, None)
    for name, attempt in (("proved", whole), ("proved at random", cut_at_random(whole, rng))):
        with suppress(Undecided):
            certificate = certificate_of(game.puzzle, attempt)
            assert not is_solvable
            assert objection_to(game, certificate) is None
            events[name] += 1
    if is_solvable:
        for forged in forgeries(game, whole, rng):
            for certificate in (forged, mutated(forged, rng), mutated(forged, rng)):
                assert not is_accepted(game, certificate), certificate
                events["forgeries refused"] += 1


def compare(name, seeds):
    events = Counter()
    for seed in seeds:
        rng = random.Random(seed)
        game = some_level(name, rng)
        graph = closure(game.start, lambda state: (x for _, x in game.moves_from(state)))  # noqa: B023
        if graph is None:
            continue
        is_solvable = any(game.unsolved(state) is None for state in graph)
        events["solvable" if is_solvable else "unsolvable"] += 1
        try:
            with suppress(TooManyActions):
                assert_actions_agree(game, graph, is_solvable)
                events["actions listed"] += 1
                if is_solvable:  # with a limit on steps, nothing but the sweeps runs
                    *_, outcome = play(game, "bmc", Limits(steps=10**9), "minisat22")
                    assert outcome.moves is not None
            with suppress(TooManyActions):
                assert_invariants_agree(game, is_solvable, rng, events)
        except BaseException as error:
            error.add_note("\n".join([f"seed {seed}", game.source()]))
            raise
    return events


if __name__ == "__main__":
    print(dict(compare(sys.argv[1], range(int(sys.argv[2]), int(sys.argv[3])))))
