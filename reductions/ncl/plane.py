"""How the edges of a planar constraint graph lie round its vertices and faces."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import networkx as nx

from gadgetry.boards.games.ncl import Ncl
from gadgetry.gadgets.games.ncl_vertices import End
from gadgetry.reductions.layout.faces import embedding_of, faces_of

Node = str | End


@dataclass(frozen=True)
class Plane:
    """A planar graph with an embedding. Each end is a node of it, so loops and twins are simple."""

    graph: Ncl

    @cached_property
    def _embedding(self) -> "nx.PlanarEmbedding[Node]":
        paths: list[Sequence[Node]] = [
            (tail, End(name, False), End(name, True), head)
            for name, (tail, head, _) in self.graph.edges.items()
        ]
        return embedding_of(link for path in paths for link in pairwise(path))

    def clockwise(self, vertex: str) -> list[End]:
        return [end for end in self._embedding.neighbors_cw_order(vertex) if isinstance(end, End)]

    @cached_property
    def faces(self) -> list[list[End]]:
        """Each face as the ends by which a walk round it leaves the vertices."""
        walks = faces_of(self._embedding)
        return [[b for a, b in walk if isinstance(a, str) and isinstance(b, End)] for walk in walks]

    @cached_property
    def face_after(self) -> dict[End, int]:
        """The face that follows an end, clockwise round its vertex."""
        return {end: number for number, face in enumerate(self.faces) for end in face}
