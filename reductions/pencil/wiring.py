"""Drawing a network. A signal with several readers passes through a chain of splits."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from gadgetry.boards.grid import Position
from gadgetry.reductions.layout.compaction import compacted
from gadgetry.reductions.layout.drawing import Drawing, Edge, Node, corners_only
from gadgetry.reductions.layout.faces import embedding_of
from gadgetry.reductions.layout.orthogonal import draw_planar
from gadgetry.reductions.pencil.network import Element, Network

_COLUMNS_PER_ELEMENT = 6  # three pins, each with room for a variable on its left


class Wiring(NamedTuple):
    """A drawing, and the signal on each of its edges."""

    drawing: Drawing
    signals: dict[Edge, int]


def _nodes(elements: Sequence[Element]) -> list[Node]:
    """A variable has the number of its signal."""
    return [
        Node(role, output if role == "variable" and output else index)
        for index, (role, _, output) in enumerate(elements)
    ]


def draw_without_crossings(network: Network) -> Wiring:
    nodes, embedding = _nodes(network.elements), embedding_of(network.incidence_edges())
    signals: dict[Edge, int] = {}
    splits = (Node("split", number) for number in count())
    for index, (_, _, signal) in enumerate(network.elements):
        if signal is None:
            continue
        around = [~node for node in embedding.neighbors_cw_order(signal)]
        start = around.index(index)
        tail, *readers, last = (nodes[each] for each in around[start:] + around[:start])
        for reader in readers:
            split = next(splits)
            signals[tail, split] = signals[split, reader] = signal
            tail = split
        signals[tail, last] = signal
    return Wiring(draw_planar(list(signals)), signals)


class _Pin(NamedTuple):
    """A node's port, and the column in which its wire goes up to the signal's track."""

    column: int
    node: Node


def draw_on_tracks(network: Network, refuse_tiles: Callable[[int], None]) -> Wiring:
    """The elements stand in a row, and each signal runs on a level track above them.

    Each signal must be produced before it is read.
    """
    drawing, signals = Drawing(), dict[Edge, int]()
    pins: defaultdict[int, list[_Pin]] = defaultdict(list)
    for index, (element, node) in enumerate(
        zip(network.elements, _nodes(network.elements), strict=True)
    ):
        if element.role != "variable":
            left = index * _COLUMNS_PER_ELEMENT
            drawing.points[node] = (0, left + 2)
            for place, signal in enumerate(filter(None, (*element.inputs, element.output))):
                pins[signal].append(_Pin(left + 2 * place, node))
    variables = {signal for role, _, signal in network.elements if role == "variable"}
    splits = (Node("split", number) for number in count())
    for signal, track in _tracks(pins, refuse_tiles).items():
        row, (*readers, last) = -1 - track, pins[signal]
        start: list[Position]
        if signal in variables:
            tail = Node("variable", signal)
            start = [drawing.points.setdefault(tail, (row, pins[signal][0].column - 1))]
        else:
            column, tail = readers.pop(0)
            start = [drawing.points[tail], (0, column), (row, column)]
        paths = {}
        for column, reader in readers:
            drawing.points[split := next(splits)] = (row, column)
            paths[tail, split] = [*start, (row, column)]
            paths[split, reader] = [(row, column), (0, column), drawing.points[reader]]
            tail, start = split, [(row, column)]
        end = [(row, last.column), (0, last.column), drawing.points[last.node]]
        paths[tail, last.node] = start + end
        drawing.paths.update((edge, corners_only(path)) for edge, path in paths.items())
        signals.update(dict.fromkeys(paths, signal))
    return Wiring(compacted(drawing), signals)


def _tracks(pins: dict[int, list[_Pin]], refuse_tiles: Callable[[int], None]) -> dict[int, int]:
    """Short signals take the low tracks, to cross few others. A set of columns is a bit mask."""
    busy: list[int] = []
    tracks, crossings = {}, 0
    for signal in sorted(pins, key=lambda x: pins[x][-1].column - pins[x][0].column):
        first, last = pins[signal][0].column, pins[signal][-1].column
        span = (1 << last + 2) - (1 << max(first - 1, 0))
        track = next((track for track, used in enumerate(busy) if not used & span), len(busy))
        if track == len(busy):
            busy.append(0)
        busy[track] |= span
        tracks[signal] = track
        own = sum(1 << pin.column for pin in pins[signal])
        crossings += sum((used & own).bit_count() for used in busy[:track])
        refuse_tiles(crossings)
    return tracks
