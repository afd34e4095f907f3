"""Subway Shuffle's ground actions: rotations if the level has one hole, and else single slides.

Erase the loops from the hole's walk. Any play is then a series of rotations, in which the hole goes
from its start to a pivot, round a simple cycle and back the same way, and last one simple path.
Between rotations, a fact is a kind of token on a node. The hole's simple paths are listed over
facts that can hold in pairs, and each rotation adds facts and pairs, until nothing changes.
"""

from collections import defaultdict, deque
from collections.abc import Iterator

from gadgetry.boards.games.subway_shuffle import EMPTY, SPECIAL, SubwayShuffle
from gadgetry.encoders.games.actions import Action, Actions, Passage, TooManyActions

_FEW_PATHS = 20_000
_MOST_PATHS_FOR_A_NODE = 2000
_NODES_FOR_A_ROUND = 200

# A pivot, and the fact on each further node of a cycle.
_Rotation = tuple[int, tuple[int, ...]]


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


def _members(mask: int) -> Iterator[int]:
    while mask:
        yield (highest := mask.bit_length() - 1)
        mask ^= 1 << highest


class _Rotations:
    """All rotations of a level. Node 0 is the hole's start, and sets of facts are bit masks."""

    def __init__(self, level: SubwayShuffle, hole: str) -> None:
        self.nodes = [hole, *(node for node in level.nodes if node != hole)]
        place = {node: index for index, node in enumerate(self.nodes)}
        kinds = token_kinds(level)
        self.target = place[level.target]
        self.facts = [
            (place[node], kind)
            for kind, (colour, starts) in kinds.items()
            for node in distances_along(level, colour, starts)
            if node != hole
        ]
        self.number = {fact: index for index, fact in enumerate(self.facts)}
        self.start = {self.number[place[n], kind] for kind in kinds for n in kinds[kind][1]}
        # For each node and each neighbour: the kinds of token that can slide between them.
        self._riders: list[dict[int, list[str]]] = [{} for _ in self.nodes]
        for source, goal, colour in sorted(level.tracks):
            riders = self._riders[place[source]].setdefault(place[goal], [])
            riders += [kind for kind in kinds if kinds[kind][0] == colour]
        self.on_node = [0] * len(self.nodes)
        for index, (node, _) in enumerate(self.facts):
            self.on_node[node] |= 1 << index
        self.possible = sum(1 << fact for fact in self.start)
        self._beside = [self.possible if x in self.start else 0 for x in range(len(self.facts))]
        self._paths_left = 0
        self.rotations: dict[_Rotation, int] = {}
        self.steps: dict[tuple[int, int], None] = {}  # a node, and a fact that the hole displaces
        # A larger level has more paths, and also takes more rounds of listing them.
        most_at_once = _FEW_PATHS + _MOST_PATHS_FOR_A_NODE * len(self.nodes)
        in_all = most_at_once * (1 + len(self.nodes) // _NODES_FOR_A_ROUND)
        while True:
            self._paths_left = allowed = min(most_at_once, in_all)
            if not (self._list_paths() and self._add_pairs()):
                break
            in_all -= allowed - self._paths_left

    def _list_paths(self) -> bool:
        """Note each rotation with the facts that can hold beside it. Tell whether there is any."""
        onward = [
            [
                (other, self.number[other, kind])
                for other, kinds in riders.items()
                for kind in kinds
                if (other, kind) in self.number and self.possible >> self.number[other, kind] & 1
            ]
            for riders in self._riders
        ]
        path: list[int] = []
        depth_of = {0: 0}
        stack = [(0, self.possible, iter(onward[0]))]
        while stack:
            node, mask, choices = stack[-1]
            for other, fact in choices:
                if other not in depth_of and mask >> fact & 1:
                    self.steps[node, fact] = None
                    path.append(fact)
                    depth_of[other] = len(path)
                    stack.append((other, mask & self._beside[fact], iter(onward[other])))
                    self._close_cycles(other, stack[-1][1], path, depth_of)
                    break
            else:
                del stack[-1], depth_of[node], path[-1:]
        return bool(self.rotations)

    def _close_cycles(
        self, node: int, mask: int, path: list[int], depth_of: dict[int, int]
    ) -> None:
        self._paths_left -= 1
        if self._paths_left < 0:
            raise TooManyActions
        for pivot, kinds in self._riders[node].items():
            depth = depth_of.get(pivot, len(path))
            if depth < len(path) - 1 and self.facts[path[depth]][1] in kinds:
                rotation = (pivot, tuple(path[depth:]))
                self.rotations[rotation] = self.rotations.get(rotation, 0) | mask

    def result(self, cycle: tuple[int, ...]) -> list[int]:
        """Rotate a cycle: each token moves one node back, and the first ends on the last node."""
        facts = [self.facts[fact] for fact in cycle]
        pairs = zip(facts, [*facts[1:], facts[0]], strict=True)
        return [self.number[node, kind] for (node, _), (_, kind) in pairs]

    def mutexes(self) -> list[tuple[int, int]]:
        pairs = []
        for fact in _members(self.possible):
            apart = self.possible & ~self._beside[fact] & ~self.on_node[self.facts[fact][0]]
            pairs += [(fact, other) for other in _members(apart) if other < fact]
        return pairs

    def _add_pairs(self) -> bool:
        has_grown = False
        for (_, cycle), mask in self.rotations.items():
            result = self.result(cycle)
            for fact in result:
                mask = mask & ~self.on_node[self.facts[fact][0]] | 1 << fact
                self.possible |= 1 << fact
            for fact in result:
                if new := mask & ~self._beside[fact]:
                    has_grown = True
                    self._beside[fact] |= new
                    for other in _members(new):
                        self._beside[other] |= 1 << fact
        return has_grown


def _slides(level: SubwayShuffle) -> Actions:
    """List single slides. A fact is a node's content: a kind of token, or none."""
    kinds = token_kinds(level)
    contents = {node: [EMPTY] for node in level.nodes}
    start = dict.fromkeys(level.nodes, EMPTY)
    for kind, (colour, starts) in kinds.items():
        start |= dict.fromkeys(starts, kind)
        for node in distances_along(level, colour, starts):
            contents[node].append(kind)
    facts = [(node, content) for node, own in contents.items() for content in own]
    number = {fact: index for index, fact in enumerate(facts)}
    sweep = []
    for source, goal, colour in sorted(level.tracks):
        for kind in contents[source][1:]:
            if kinds[kind][0] == colour and source != goal:
                before = (number[source, kind], number[goal, EMPTY])
                after = (number[source, EMPTY], number[goal, kind])
                sweep.append([Action(before, (), after, before, (f"{source} {goal}",))])
    return Actions(
        len(facts) + 1,  # the last one never holds
        {number[fact] for fact in start.items()},
        sweep,
        wanted=[number.get((level.target, SPECIAL), len(facts))],
        exactly_one=[[number[node, content] for content in own] for node, own in contents.items()],
    )


def subway_actions(level: SubwayShuffle) -> Actions:
    holes = set(level.nodes).difference(dict(level.tokens.colours))
    if len(holes) != 1:
        return _slides(level)
    found = _Rotations(level, holes.pop())
    solved = len(found.facts)

    def slide(source: int, goal: int) -> str:
        return f"{found.nodes[source]} {found.nodes[goal]}"

    groups = defaultdict(list)
    for pivot, cycle in found.rotations:
        nodes, result = tuple(found.facts[fact][0] for fact in cycle), found.result(cycle)
        if adds := tuple(fact for fact in result if fact not in cycle):
            removes = tuple(fact for fact in cycle if fact not in result)
            moves = tuple(map(slide, (*nodes, pivot), (pivot, *nodes)))
            groups[pivot, nodes].append(Action(cycle, (), adds, removes, moves, pivot, nodes))

    entering, endings = defaultdict(list), []
    for origin, fact in found.steps:
        node, kind = found.facts[fact]
        entering[origin, node].append(fact)
        if (origin, kind) == (found.target, SPECIAL):
            last = (slide(node, origin),)
            endings.append([Action((fact,), (solved,), (solved,), (), last, origin, (node,))])
    passages = [
        Passage(origin, node, tuple(facts), slide(node, origin), slide(origin, node))
        for (origin, node), facts in entering.items()
    ]
    wanted = [solved]
    if (found.target, SPECIAL) in found.number:
        wanted.append(found.number[found.target, SPECIAL])
    sweep, on_nodes = [*groups.values(), *endings], [[*_members(x)] for x in found.on_node[1:]]
    return Actions(solved + 1, found.start, sweep, wanted, (), passages, on_nodes, found.mutexes())
