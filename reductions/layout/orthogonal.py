"""Drawing a planar graph of degree at most 4 without crossings, after Tamassia (1987).

A minimum-cost flow chooses the angles and the fewest bends; the faces are then cut into
rectangles, which fixes a valid set of lengths.
"""

from collections.abc import Sequence
from itertools import count, pairwise
from math import isqrt

import networkx as nx

from gadgetry.boards.grid import Position
from gadgetry.reductions.layout.compaction import compacted
from gadgetry.reductions.layout.drawing import Drawing, Edge, Node, corners_only
from gadgetry.reductions.layout.faces import embedding_of, faces_of

# Headings are quarter turns clockwise from north.
_EAST, _SOUTH = 1, 2
# Small graphs are drawn once for each of several outer faces, this many nodes in all.
_TRIAL_BUDGET = 200


def draw_planar(edges: Sequence[Edge]) -> Drawing:
    graph: nx.Graph[Node] = nx.Graph(edges)
    component_of = {n: i for i, nodes in enumerate(nx.connected_components(graph)) for n in nodes}
    components: dict[int, list[Edge]] = {}
    for edge in edges:
        components.setdefault(component_of[edge[0]], []).append(edge)
    trials = max(1, _TRIAL_BUDGET // len(graph))
    return _shelved([_draw_connected(part, trials) for part in components.values()])


def _draw_connected(edges: Sequence[Edge], trials: int) -> Drawing:
    embedding = embedding_of(edges)
    faces = sorted(faces_of(embedding), key=len, reverse=True)
    drawings = [compacted(_draw(edges, faces, outer)) for outer in range(len(faces))[:trials]]
    best = min(drawings, key=lambda drawing: (drawing.extent.size, drawing.length))
    return best if best.extent.rows <= best.extent.columns else best.transposed()


def _shelved(drawings: list[Drawing]) -> Drawing:
    """Lay drawings side by side, on shelves that make the whole roughly square."""
    width = isqrt(2 * sum(drawing.extent.size for drawing in drawings))
    whole = Drawing()
    top = left = bottom = 0
    for drawing in sorted(drawings, key=lambda drawing: -drawing.extent.rows):
        extent = drawing.extent
        width = max(width, extent.columns)
        if left + extent.columns > width:
            top, left = bottom, 0
        part = drawing.shifted(top, left)
        whole.points.update(part.points)
        whole.paths.update(part.paths)
        left, bottom = left + extent.columns, max(bottom, top + extent.rows)
    return whole


def _turns(faces: list[list[Edge]], outer: int) -> tuple[dict[Edge, int], dict[Edge, int]]:
    """For each half-edge, the right turns at its head, and the right turns along it."""
    face_of = {half: index for index, face in enumerate(faces) for half in face}
    network: nx.MultiDiGraph[Node | int] = nx.MultiDiGraph()
    for index, face in enumerate(faces):
        network.add_node(index, demand=len(face) + (4 if index == outer else -4))
    for half, face_index in face_of.items():
        tail, head = half
        # A unit of flow is a right angle; each corner has been given its first one already.
        spare = network.nodes[head]["demand"] if head in network else -4
        network.add_node(head, demand=spare + 1)
        network.add_edge(head, face_index, key=half, weight=0)
        if face_of[head, tail] != face_index:
            network.add_edge(face_index, face_of[head, tail], key=half, weight=1)
    flow = nx.network_simplex(network)[1]
    given = {(t, h): flow[f].get(face_of[h, t], {}).get((t, h), 0) for (t, h), f in face_of.items()}
    at_head = {half: 1 - flow[half[1]][face][half] for half, face in face_of.items()}
    return at_head, {(tail, head): given[tail, head] - given[head, tail] for tail, head in given}


class _Shape:
    """A graph whose edges have headings but no lengths yet."""

    def __init__(self) -> None:
        self.links: dict[Node, dict[int, Node]] = {}
        self._names = count()

    def new_point(self) -> Node:
        return Node("point", next(self._names))

    def link(self, tail: Node, heading: int, head: Node) -> None:
        self.links.setdefault(tail, {})[heading % 4] = head
        self.links.setdefault(head, {})[(heading + 2) % 4] = tail

    def enclose(self, node: Node, heading: int) -> set[Node]:
        """Put a frame round everything, tied to a node that is open to the outside."""
        frame = [self.new_point() for _ in range(5)]
        self.link(node, heading, frame[0])
        for turn, (tail, head) in enumerate(pairwise([*frame, frame[0]]), 1):
            self.link(tail, heading + turn, head)
        return set(frame)

    def cut_reflex_corner(self, corner: Node, heading: int) -> None:
        """Carry an edge on beyond its end, to the first side of the face that can stop it."""
        node, turned = corner, 0
        while True:
            links = self.links[node]
            turned += next(t for t in (1, 0, -1, -2) if (heading + turned + t) % 4 in links)
            ahead = links[(heading + turned) % 4]
            if turned == 1:
                break
            node = ahead
        middle = self.new_point()
        self.link(node, heading + 1, middle)
        self.link(middle, heading + 1, ahead)
        self.link(corner, heading, middle)

    def coordinates(self, heading: int) -> dict[Node, int]:
        """Longest paths in one direction; nodes linked across it stay level."""
        level = nx.utils.UnionFind(self.links)
        for node, links in self.links.items():
            level.union(node, links.get((heading + 1) % 4, node))
        order: nx.DiGraph[Node] = nx.DiGraph()
        order.add_edges_from(
            (level[node], level[links[heading]])
            for node, links in self.links.items()
            if heading in links
        )
        layers = enumerate(nx.topological_generations(order))
        depth = {line: index for index, layer in layers for line in layer}
        return {node: depth[level[node]] for node in self.links}


def _headings(
    faces: list[list[Edge]], at_head: dict[Edge, int], along: dict[Edge, int]
) -> dict[Edge, int]:
    """The heading with which each half-edge leaves its tail."""
    following = {a: b for face in faces for a, b in pairwise([*face, face[0]])}
    headings = {faces[0][0]: _EAST}
    queue = list(headings)
    for half in queue:
        arrival = headings[half] + along[half]
        for other, turn in ((following[half], at_head[half]), ((half[1], half[0]), 2)):
            if other not in headings:
                headings[other] = arrival + turn
                queue.append(other)
    return headings


def _draw(edges: Sequence[Edge], faces: list[list[Edge]], outer: int) -> Drawing:
    at_head, along = _turns(faces, outer)
    headings = _headings(faces, at_head, along)
    shape = _Shape()
    chains = {}
    for edge in edges:
        chains[edge] = [edge[0], *(shape.new_point() for _ in range(abs(along[edge]))), edge[1]]
        for bends, (tail, head) in enumerate(pairwise(chains[edge])):
            shape.link(tail, headings[edge] + (bends if along[edge] > 0 else -bends), head)
    half = next(half for half in faces[outer] if at_head[half] < 1 or along[half] < 0)
    if at_head[half] < 1:
        frame = shape.enclose(half[1], headings[half] + along[half] + 1)
    else:
        frame = shape.enclose(shape.links[half[0]][headings[half] % 4], headings[half])
    for node in [node for node in shape.links if node not in frame]:
        links = shape.links[node]
        for heading in [0, 1, 2, 3] * 2:  # a dead end needs two cuts
            if (heading + 2) % 4 in links and not links.keys() & {heading, (heading + 1) % 4}:
                shape.cut_reflex_corner(node, heading)
    rows, columns = shape.coordinates(_SOUTH), shape.coordinates(_EAST)

    def position(node: Node) -> Position:
        return rows[node], columns[node]

    points = {node: position(node) for edge in edges for node in edge}
    return Drawing(points, {e: corners_only(list(map(position, c))) for e, c in chains.items()})
