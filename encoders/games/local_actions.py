"""A plug-in's local actions, as the ground actions and the transition system that engines take."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence, Set
from itertools import islice, product
from typing import Any, NamedTuple

from gadgetry.boards.games.game import Fact, Game
from gadgetry.encoders.cnf import FALSE, TRUE
from gadgetry.encoders.games.actions import Action, Actions, NoActions
from gadgetry.encoders.games.encoder import GameEncoder
from gadgetry.encoders.games.system import System
from gadgetry.support.errors import quoted, shortened
from gadgetry.support.limits import refuse_above

STATES_COMPARED = 1000
_MOST_OPEN_EFFECTS = 8


class LocalAction(NamedTuple):
    """One move, where all facts that it ``needs`` hold and none that it ``forbids``.

    Afterwards those that it ``removes`` do not hold, and those that it ``adds`` do.
    """

    move: str
    needs: Collection[Fact] = ()
    forbids: Collection[Fact] = ()
    adds: Collection[Fact] = ()
    removes: Collection[Fact] = ()


class LocalActions(NamedTuple):
    """A level's moves, with the facts that are ``wanted`` and ``unwanted`` once it is solved.

    A sweep tries the actions in this order.
    """

    actions: Sequence[LocalAction]
    wanted: Collection[Fact] = ()
    unwanted: Collection[Fact] = ()


def encoder_of(derive: Callable[[Any], LocalActions] | None) -> GameEncoder:
    def checked(game: Game[Any]) -> LocalActions:
        if derive is None:
            raise NoActions(
                f"the {game.puzzle} plug-in defines no ACTIONS, so its levels can only be searched"
            )
        actions, wanted, unwanted = derive(game)
        local = LocalActions(list(actions), frozenset(wanted), frozenset(unwanted))
        _compare_with_rules(game, local)
        return local

    return GameEncoder(
        lambda game: _system(game.facts(game.start), checked(game)),
        lambda game: _ground_actions(game.facts(game.start), checked(game)),
    )


def _compare_with_rules(game: Game[Any], local: LocalActions) -> None:
    """Raise NoActions if actions and rules differ near the start, where most mistakes show."""
    by_need = defaultdict[Fact | None, list[LocalAction]](list)
    for action in local.actions:
        by_need[next(iter(action.needs), None)].append(action)
    queue, ways = [game.start], {game.start: ""}
    for state in islice(queue, STATES_COMPARED):
        facts, results = frozenset(game.facts(state)), list(game.moves_from(state))
        by_rules = {(move, frozenset(game.facts(after))) for move, after in results}
        by_actions = {
            (action.move, facts.difference(action.removes).union(action.adds))
            for need in (None, *facts)
            for action in by_need[need]
            if facts.issuperset(action.needs) and facts.isdisjoint(action.forbids)
        }
        is_goal = facts.issuperset(local.wanted) and facts.isdisjoint(local.unwanted)
        moves = [move for move, _ in by_rules ^ by_actions]
        if moves or is_goal != (game.unsolved(state) is None):
            what = f"the move {quoted(min(moves))}" if moves else "the goal"
            when = f"after {shortened(ways[state][2:], 200)}" if ways[state] else "at the start"
            raise NoActions(
                f"the {game.puzzle} plug-in's actions and rules differ on {what} {when}"
            )
        for move, after in results:
            if after not in ways:
                ways[after] = f"{ways[state]}; {move}"
                queue.append(after)


def _facts_in(local: LocalActions) -> list[Fact]:
    """List the facts that are used, in an order that does not depend on the hash seed."""
    used = {fact for _, *lists in local.actions for facts in lists for fact in facts}
    return sorted(used.union(local.wanted, local.unwanted), key=repr)


def _effects(action: LocalAction) -> dict[Fact, bool]:
    return dict.fromkeys(action.removes, False) | dict.fromkeys(action.adds, True)


def _cases(action: LocalAction) -> Iterator[dict[Fact, bool]]:
    """What may hold before it. A ground action must know which of its effects change anything."""
    known = dict.fromkeys(action.forbids, False) | dict.fromkeys(action.needs, True)
    unknown = sorted(_effects(action).keys() - known.keys(), key=repr)
    what = f"facts that {quoted(action.move)} changes and neither needs nor forbids"
    refuse_above(_MOST_OPEN_EFFECTS, len(unknown), what)
    if set(action.needs).isdisjoint(action.forbids):
        for values in product((False, True), repeat=len(unknown)):
            yield known | dict(zip(unknown, values, strict=True))


def _ground_actions(start: Set[Fact], local: LocalActions) -> Actions:
    """Number the facts. The goal can only forbid, so a wanted one stands for its absence."""
    number = {fact: index for index, fact in enumerate(_facts_in(local))}
    if not set(local.wanted).isdisjoint(local.unwanted):
        return Actions(1, {0}, [], unwanted=[0])

    def those(values: dict[Fact, bool], value: bool) -> tuple[int, ...]:
        chosen = (fact for fact in values if (values[fact] != (fact in local.wanted)) == value)
        return tuple(sorted(number[fact] for fact in chosen))

    sweep = []
    for action in local.actions:
        for before in _cases(action):
            if changes := {fact: x for fact, x in _effects(action).items() if x != before[fact]}:
                needs, forbids = those(before, True), those(before, False)
                adds, removes = those(changes, True), those(changes, False)
                sweep.append([Action(needs, forbids, adds, removes, (action.move,))])
    at_first = those({fact: fact in start for fact in number}, True)
    unwanted = sorted(number[fact] for fact in (*local.wanted, *local.unwanted))
    return Actions(len(number), set(at_first), sweep, unwanted=unwanted)


def _system(start: Set[Fact], local: LocalActions) -> System:
    system = System()
    holds = {fact: system.latch(fact in start) for fact in _facts_in(local)}
    system.fact = lambda fact: holds.get(fact, TRUE if fact in start else FALSE)
    setting = defaultdict[tuple[Fact, bool], list[int]](list)

    def literals(present: Collection[Fact], absent: Collection[Fact]) -> list[int]:
        return sorted([*(holds[fact] for fact in present), *(-holds[fact] for fact in absent)])

    for action in local.actions:
        taken = system.move(action.move)
        for literal in literals(action.needs, action.forbids):
            system.require(-taken, literal)
        for effect in _effects(action).items():
            setting[effect].append(taken)
    for fact, latch in holds.items():
        stays = system.both(latch, -system.any(setting[fact, False]))
        system.set_next(latch, system.either(stays, *setting[fact, True]))
    system.take_turns()
    system.goal = system.all(literals(local.wanted, local.unwanted))
    return system
