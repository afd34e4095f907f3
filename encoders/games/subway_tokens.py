"""The kinds of token in a Subway Shuffle level, and where each could get to."""

from collections import defaultdict, deque

from gadgetry.boards.games.subway_shuffle import SPECIAL, SubwayShuffle


def distances_along(level: SubwayShuffle, colour: str, sources: list[str]) -> dict[str, int]:
    """How far each node is from the sources along one colour, where it can be reached at all."""
    beside = defaultdict(list)
    for source, goal, track in sorted(level.tracks):
        if track == colour:
            beside[source].append(goal)
    found = dict.fromkeys(sources, 0)
    queue = deque(found)
    while queue:
        node = queue.popleft()
        for other in beside[node]:
            if other not in found:
                found[other] = found[node] + 1
                queue.append(other)
    return found


def token_kinds(level: SubwayShuffle) -> dict[str, tuple[str, list[str]]]:
    """For each kind of token, its colour and where its tokens start."""
    kinds: dict[str, tuple[str, list[str]]] = {}
    for node, colour in sorted(level.tokens.colours):
        kind = SPECIAL if node == level.tokens.special else colour
        kinds.setdefault(kind, (colour, []))[1].append(node)
    return kinds
