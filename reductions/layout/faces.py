"""Planar embeddings and their faces."""

from collections.abc import Iterable, Sequence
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


def grid_points(edges: Sequence[tuple[N, N]]) -> dict[N, tuple[int, int]]:
    """A straight-line drawing of a planar graph (de Fraysseix, Pach and Pollack 1990)."""
    # networkx takes nodes out of sets, and only numbers come out in the same order in every run.
    nodes = list(dict.fromkeys(node for edge in edges for node in edge))
    number = {node: index for index, node in enumerate(nodes)}
    embedding = embedding_of((number[a], number[b]) for a, b in edges)
    drawn = nx.combinatorial_embedding_to_pos(embedding)
    return {node: drawn[number[node]] for node in nodes}
