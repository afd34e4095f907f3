"""Bipartite matching. networkx's is slow to import, and recurses once per step of a path."""

from collections.abc import Mapping, Sequence


def match_all(options: Mapping[int, Sequence[int]]) -> dict[int, int] | None:
    """Give each key one of its options, all different; None if that is impossible."""
    choice: dict[int, int] = {}
    owner: dict[int, int] = {}
    for key, candidates in options.items():
        free = next((option for option in candidates if option not in owner), None)
        if free is not None:
            choice[key], owner[free] = free, key
    for key in options:
        if key not in choice and not _augment(key, options, choice, owner):
            return None
    return choice


def _augment(
    start: int, options: Mapping[int, Sequence[int]], choice: dict[int, int], owner: dict[int, int]
) -> bool:
    wanted_by: dict[int, int] = {}
    queue = [start]
    for key in queue:
        for option in options[key]:
            if option in wanted_by:
                continue
            wanted_by[option] = key
            if option in owner:
                queue.append(owner[option])
                continue
            freed: int | None = option
            while freed is not None:
                taker = wanted_by[freed]
                owner[freed] = taker
                given_up = choice.get(taker)
                choice[taker] = freed
                freed = given_up
            return True
    return False
