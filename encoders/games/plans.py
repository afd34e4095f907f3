"""From a plan of ground actions to a list of moves."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from itertools import takewhile

from gadgetry.encoders.games.actions import Action, Actions, Passage


def _way_to(action: Action, state: Set[int], onward: dict[int, list[Passage]]) -> list[Passage]:
    """A shortest one. If there is none, the replay of the moves will say so."""
    came_by: dict[int, Passage | None] = {0: None}
    queue = [0]
    for place in queue:
        if action.place in came_by:
            break
        for passage in onward[place]:
            is_free = passage.place not in came_by and passage.place not in action.blocks
            if is_free and not state.isdisjoint(passage.facts):
                came_by[passage.place] = passage
                queue.append(passage.place)
    way, last = [], came_by.get(action.place or 0)
    while last:
        way.append(last)
        last = came_by[last.origin]
    return way[::-1]


def _without_undoing(
    steps: Sequence[tuple[Action, list[Passage]]],
) -> list[tuple[Action, list[Passage]]]:
    """Leave out an action and its reverse if nothing between them looks at what they change."""
    kept: dict[int, tuple[Action, list[Passage]]] = {}
    users = defaultdict[int, list[int]](list)

    def last_user(fact: int) -> int | None:
        while users[fact] and users[fact][-1] not in kept:
            users[fact].pop()
        return users[fact][-1] if users[fact] else None

    for index, (action, way) in enumerate(steps):
        last, *others = {last_user(fact) for fact in (*action.adds, *action.removes)}
        if last is not None and not others:
            earlier = kept[last][0]
            if ({*earlier.adds}, {*earlier.removes}) == ({*action.removes}, {*action.adds}):
                del kept[last]
                continue
        kept[index] = action, way
        passed = (fact for passage in way for fact in passage.facts)
        for fact in {*action.needs, *action.forbids, *action.adds, *action.removes, *passed}:
            users[fact].append(index)
    return list(kept.values())


def moves_of(actions: Actions, plan: Iterable[Action]) -> tuple[str, ...]:
    onward = defaultdict(list)
    for passage in actions.passages:
        onward[passage.origin].append(passage)
    state, steps = set(actions.start), list[tuple[Action, list[Passage]]]()
    for action in plan:
        if actions.is_goal(state):
            break
        if state.issuperset(action.removes) and state.isdisjoint(action.adds):  # not done already
            steps.append((action, _way_to(action, state, onward)))
            state.difference_update(action.removes)
            state.update(action.adds)
    steps = _without_undoing(steps)
    if actions.spelt_out:
        steps = [(action, []) for action in actions.spelt_out([macro for macro, _ in steps])]
    moves: list[str] = []
    returning: list[Passage] = []
    for action, way in steps:
        shared = len(
            list(takewhile(lambda pair: pair[0] == pair[1], zip(returning, way, strict=False)))
        )
        moves += [passage.back for passage in reversed(returning[shared:])]
        moves += [*(passage.there for passage in way[shared:]), *action.moves]
        returning = way
    return tuple(moves)
