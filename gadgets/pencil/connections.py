"""Which ports a filling connects."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterator
from itertools import combinations

from gadgetry.boards.grid import SIDES, Side
from gadgetry.encoders.cnf import FALSE, Clause
from gadgetry.encoders.model.language import STEPS, Cell, Kind, spot_at
from gadgetry.encoders.model.open_graphs import ends_of
from gadgetry.gadgets.pencil.gadget import Partition
from gadgetry.gadgets.pencil.open_gadget import OpenGadget


class Connections:
    """A variable for each two ports. Clauses make it true if they are connected inside the gadget,
    and ``cuts`` make it false if they are not."""

    def __init__(self, board: OpenGadget) -> None:
        self._names = [port.name for port in board.gadget.ports]
        self._links: defaultdict[Hashable, list[tuple[Hashable, int]]] = defaultdict(list)
        for one, other, literal in _lines(board) if board.model.has_lines else _cells(board):
            if literal != FALSE:
                self._links[one].append((other, literal))
                self._links[other].append((one, literal))
        self._joined: dict[tuple[str, str], int] = {}
        for index, name in enumerate(self._names[:-1]):
            nodes = dict.fromkeys([*self._names, *self._links])
            reached = {node: board.cnf.variable(("{} reaches a node", name)) for node in nodes}
            board.add([(reached[name],)])
            for node, links in self._links.items():
                board.add((-reached[node], -link, reached[other]) for other, link in links)
            self._joined |= {(name, other): reached[other] for other in self._names[index + 1 :]}

    def _component(self, name: str, true: Container[int]) -> list[Hashable]:
        reached: list[Hashable] = [name]
        seen = set(reached)
        for node in reached:
            for other, link in self._links.get(node, ()):
                if link in true and other not in seen:
                    seen.add(other)
                    reached.append(other)
        return reached

    def cuts(self, true: Container[int]) -> Iterator[Clause]:
        """If two ports are connected, some link leaves the part that one of them now reaches."""
        for pair, joined in self._joined.items():
            for name, other in (pair, pair[::-1]) if joined in true else ():
                if other not in (part := set(self._component(name, true))):
                    links = (link for node in part for link in self._links.get(node, ()))
                    yield [-joined, *sorted({link for to, link in links if to not in part})]

    def partition(self, true: Container[int]) -> Partition:
        names = frozenset(self._names)
        return frozenset(names.intersection(self._component(name, true)) for name in names)

    def literals(self, partition: Partition) -> list[int]:
        together = {pair for group in partition for pair in combinations(sorted(group), 2)}
        return [x if tuple(sorted(pair)) in together else -x for pair, x in self._joined.items()]


Link = tuple[Hashable, Hashable, int]


def _cells(board: OpenGadget) -> Iterator[Link]:
    """Neighbours are linked if a rule of connectedness counts both, or else by equal marks."""
    cells = board.scene.cells
    tables = [board.table_of(member) for member in board.members]
    tables = tables or [board.table(Kind.MARK, mark) for mark in board.all_marks]
    for spot in cells:
        for other in (spot + STEPS[Side.E], spot + STEPS[Side.S]):
            for table in tables if other in cells else ():
                yield spot, other, board.both(table[spot], table[other])
    for port in board.gadget.ports:
        for spot in (spot_at(*site.position) for site in port.sites):
            yield port.name, spot, -board.conjunction(-table[spot] for table in tables)


def _lines(board: OpenGadget) -> Iterator[Link]:
    ports = [(port.name, site.line) for port in board.gadget.ports for site in port.sites]
    inner = (Cell(spot).line(side) for spot in board.scene.cells for side in SIDES)
    for line in dict.fromkeys([*inner, *(line for _, line in ports)]):
        yield *ends_of(board.model, line), board.literal(line)
    for name, line in ports:
        yield name, ends_of(board.model, line)[0], board.literal(line)
