"""Planar embeddings and their faces."""

from collections.abc import Iterable
from typing import TypeVar

import networkx as nx

N = TypeVar("N")


def embedding_of(edges: Iterable[tuple[N, N]]) -> "nx.PlanarEmbedding[N]":
    _, embedding = nx.check_planarity(nx.Graph(edges))
    assert isinstance(embedding, nx.PlanarEmbedding)
    return embedding


def faces_of(embedding: "nx.PlanarEmbedding[N]") -> list[list[tuple[N, N]]]:
    """Each face as its half-edges in order. A face lies to the right of its half-edges."""
    seen: set[tuple[N, N]] = set()
    faces = []
    for tail, head in embedding.edges:
        if (tail, head) not in seen:
            nodes = embedding.traverse_face(tail, head, seen)
            faces.append(list(zip(nodes, [*nodes[1:], tail], strict=True)))
    return faces
