"""What a rule of connectedness asks of a piece of a board: that no part of it is shut in."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from gadgetry.boards.grid import SIDES, Side
from gadgetry.encoders.cnf import FALSE
from gadgetry.encoders.model.connectivity import Graph
from gadgetry.encoders.model.facts import Facts
from gadgetry.encoders.model.language import STEPS, Cell, Fact, Proposition, spot_at
from gadgetry.encoders.model.model import Marks, Model

BEYOND = spot_at(-(10**6), 0)  # the node for all that lies further out
_EAST, _SOUTH = STEPS[Side.E], STEPS[Side.S]


def open_cell_graph(facts: Facts, member: Proposition) -> Graph:
    """The members beside the outline may all be joined outside."""
    cells, is_member = facts.scene.cells, facts.table_of(member)
    rim = sorted({spot + step for spot in cells for step in STEPS.values()} - cells.keys())
    present = {spot: facts.both(facts.exists[spot], is_member[spot]) for spot in [*cells, *rim]}
    present = {spot: literal for spot, literal in present.items() if literal != FALSE}
    neighbours = {s: [s + step for step in STEPS.values() if s + step in present] for s in present}
    return _with_beyond(facts, present, neighbours, [spot for spot in rim if spot in present])


def ends_of(model: Model, line: Proposition) -> tuple[int, int]:
    """The cells that a line joins. For a line along an edge, each stands for its SE corner."""
    assert isinstance(line, Fact)
    if model.kind is Marks.EDGES:
        return line.spot, line.spot - (_SOUTH if line.detail is Side.E else _EAST)
    return line.spot, line.spot + (_EAST if line.detail is Side.E else _SOUTH)


def _lines_at(model: Model, end: int) -> list[Proposition]:
    if model.kind is Marks.EDGES:
        across = Cell(end + _EAST + _SOUTH)
        return [*map(Cell(end).line, (Side.E, Side.S)), *map(across.line, (Side.N, Side.W))]
    return list(map(Cell(end).line, SIDES))


def ends_within(model: Model, cells: Iterable[int]) -> set[int]:
    """Where lines meet on these cells."""
    steps = (0, _EAST, _SOUTH, _EAST + _SOUTH) if model.kind is Marks.EDGES else (0,)
    return {spot - step for spot in cells for step in steps}


def open_loop_graph(facts: Facts) -> Graph:
    """Lines neither end nor branch, and those that leave the gadget may all be joined outside."""
    model, ends = facts.model, ends_within(facts.model, facts.scene.cells)
    meeting: defaultdict[int, dict[int, None]] = defaultdict(dict)
    for fact in (fact for end in sorted(ends) for fact in _lines_at(model, end)):
        if (literal := facts.literal(fact)) != FALSE:
            for end in ends_of(model, fact):
                meeting[end][literal] = None
    onward = {end: facts.cnf.variable(("a line goes on",)) for end in meeting if end not in ends}
    neighbours: defaultdict[int, list[int]] = defaultdict(list)
    for end, known in meeting.items():
        lines = [*known, onward[end]] if end in onward else [*known]
        facts.add(combinations([-line for line in lines], 3))
        for line in lines:
            others = [other for other in lines if other != line]
            facts.add([(-line, *others)])
            neighbours[line] += others
    present = {line: line for line in neighbours}
    return _with_beyond(facts, present, neighbours, list(onward.values()))


def _with_beyond(
    facts: Facts, present: dict[int, int], neighbours: dict[int, list[int]], rim: list[int]
) -> Graph:
    for node in rim:
        neighbours[node].append(BEYOND)
    beyond = facts.cnf.variable(("the connected part goes on outside",))
    return Graph({**present, BEYOND: beyond}, {**neighbours, BEYOND: rim})
