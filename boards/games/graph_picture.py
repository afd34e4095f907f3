"""Pictures of graphs with coloured edges and nodes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from math import dist, hypot, isqrt
from typing import NamedTuple

from gadgetry.support.canvas import INK, PAPER, Canvas, Picture, Point
from gadgetry.support.errors import shortened

_EDGE_LENGTH = 3.2
_RADIUS = 0.42
_BORDER = 1.6
_LARGEST_SIDE = 2000
_MOST_NODES_FOR_SPRINGS = 400


class Link(NamedTuple):
    tail: str
    head: str
    colour: str
    width: float = 0.1
    directed: bool = False
    label: str = ""


class Spot(NamedTuple):
    colour: str = PAPER
    mark: str = ""
    ringed: bool = False


def lay_out(
    nodes: Sequence[str], edges: Sequence[tuple[str, str]], given: Mapping[str, Point]
) -> dict[str, Point]:
    """Use the given positions if there is one for every node. Scale them to the picture."""
    points = dict(given) if given.keys() >= set(nodes) else _sprung(nodes, edges)
    lengths = sorted(filter(None, (dist(points[tail], points[head]) for tail, head in edges)))
    xs, ys = zip(*points.values(), strict=True)
    scale = _EDGE_LENGTH / lengths[len(lengths) // 5] if lengths else _EDGE_LENGTH
    scale = min(scale, _LARGEST_SIDE / max(max(xs) - min(xs), max(ys) - min(ys), 1e-9))
    return {
        node: (_BORDER + (x - min(xs)) * scale, _BORDER + (y - min(ys)) * scale)
        for node, (x, y) in points.items()
    }


def _sprung(nodes: Sequence[str], edges: Sequence[tuple[str, str]]) -> dict[str, Point]:
    import networkx as nx

    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(edges)
    if len(nodes) > _MOST_NODES_FOR_SPRINGS:
        order = enumerate(nx.dfs_preorder_nodes(graph))
        return {node: divmod(index, isqrt(len(nodes))) for index, node in order}
    if len(parts := list(nx.connected_components(graph))) > 1:  # springs would fling them apart
        return _in_rows(
            [
                lay_out([x for x in nodes if x in part], [e for e in edges if e[0] in part], {})
                for part in parts
            ]
        )
    attempts = []
    for seed in range(1 + 200 // len(nodes)):
        layout = nx.spring_layout(graph, iterations=200, seed=seed)
        attempts.append({node: (float(x), float(y)) for node, (x, y) in layout.items()})

    def tangle(points: dict[str, Point]) -> float:
        nearest = min((dist(*pair) for pair in combinations(points.values(), 2)), default=1)
        return sum(dist(points[tail], points[head]) for tail, head in edges) / max(nearest, 1e-9)

    return min(attempts, key=tangle)


def _in_rows(parts: Sequence[Mapping[str, Point]]) -> dict[str, Point]:
    """Arrange parts in rows. Each is laid out already, with a border above and to the left."""
    points: dict[str, Point] = {}
    left = top = bottom = 0.0
    for index, part in enumerate(parts):
        if index % (isqrt(len(parts)) + 1) == 0:
            left, top = 0.0, bottom
        placed = {node: (left + x, top + y) for node, (x, y) in part.items()}
        left = max(x for x, _ in placed.values()) + _BORDER
        bottom = max(bottom, *(y + _BORDER for _, y in placed.values()))
        points |= placed
    return points


def graph_picture(
    points: Mapping[str, Point], links: Sequence[Link], spots: Mapping[str, Spot]
) -> Picture:
    bundles = defaultdict(list)
    for link in links:
        bundles[min(link.tail, link.head), max(link.tail, link.head)].append(link)

    def paint(canvas: Canvas) -> None:
        labels = []
        for (first, last), bundle in bundles.items():
            for index, link in enumerate(bundle):
                way = _way(points[first], points[last], index, len(bundle))
                _paint_link(canvas, link, way if link.tail == first else way[::-1])
                if link.label:
                    # Off centre, so that the labels of two crossing edges stay apart.
                    (x, y), (toward_x, toward_y) = way[1], way[0 if first != last else 2]
                    centre = (0.8 * x + 0.2 * toward_x, 0.8 * y + 0.2 * toward_y)
                    labels.append((centre, link.label))
        for node, (x, y) in points.items():
            colour, mark, ringed = spots.get(node, Spot())
            if ringed:
                canvas.circle((x, y), _RADIUS + 0.14, PAPER)
            canvas.circle((x, y), _RADIUS, colour)
            if mark:
                canvas.text((x, y), mark, 0.5, INK if colour == PAPER else PAPER)
            labels.append(((x, y - 0.82), node))
        for centre, label in labels:
            _paint_label(canvas, centre, label)

    xs, ys = zip(*points.values(), strict=True)
    return Picture(max(xs) + _BORDER, max(ys) + _BORDER, paint)


def _way(start: Point, end: Point, index: int, bundle: int) -> list[Point]:
    """Parallel edges bow apart, and loops hang below their node."""
    (x, y), length = start, dist(start, end)
    if not length:
        reach = 0.55 + 0.25 * index
        return [start, (x - reach, y + 2 * reach), (x + reach, y + 2 * reach), end]
    bow = (index - (bundle - 1) / 2) * 0.5 / length
    dx, dy = end[0] - x, end[1] - y
    return [start, (x + dx / 2 - dy * bow, y + dy / 2 + dx * bow), end]


def _paint_link(canvas: Canvas, link: Link, way: list[Point]) -> None:
    def along(start: Point, end: Point, shape: Sequence[Point]) -> list[Point]:
        """A shape given as distances back from the end, and to the side."""
        (x, y), length = end, hypot(end[0] - start[0], end[1] - start[1])
        dx, dy = (x - start[0]) / length, (y - start[1]) / length
        return [(x - back * dx - side * dy, y - back * dy + side * dx) for back, side in shape]

    half = link.width / 2
    for index, end in enumerate(way[1:]):
        length = dist(way[index], end)
        stop = _RADIUS + 0.3 if link.directed and index == len(way) - 2 else 0
        band = [(stop, half), (length, half), (length, -half), (stop, -half)]
        canvas.polygon(along(way[index], end, band), link.colour)
    if link.directed:
        tip = [(_RADIUS, 0), (_RADIUS + 0.5, 0.14 + half), (_RADIUS + 0.5, -0.14 - half)]
        canvas.polygon(along(way[-2], way[-1], tip), link.colour)


def _paint_label(canvas: Canvas, centre: Point, label: str) -> None:
    text = shortened(label, 22)
    width = 0.2 * len(text) + 0.1
    canvas.rectangle((centre[0] - width / 2, centre[1] - 0.2), (width, 0.4), PAPER, opacity=0.85)
    canvas.text(centre, text, 0.34, INK)
