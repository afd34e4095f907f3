"""Straight-line drawings without crossings."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gadgetry.reductions.layout.faces import grid_points

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

_MOST_NODES_TO_RELAX = 250
_ROUNDS = 150
_UNITS_FOR_AN_EDGE = 100


def draw_straight(edges: Sequence[tuple[str, str]]) -> dict[str, tuple[float, float]]:
    """A drawing on a grid is cramped, so small graphs are relaxed."""
    drawn = grid_points(edges)
    points = np.array(list(drawn.values()), np.int64)
    if len(drawn) <= _MOST_NODES_TO_RELAX:
        index = {node: number for number, node in enumerate(drawn)}
        joined = {(index[min(edge)], index[max(edge)]) for edge in edges if edge[0] != edge[1]}
        pairs = np.array(sorted(joined), np.int64)
        relaxed = np.rint(_relaxed(points / 4, pairs) * _UNITS_FOR_AN_EDGE).astype(np.int64)
        if not has_crossing(relaxed, pairs):
            points = relaxed - relaxed.min(axis=0)
    return {node: (x, y) for node, (x, y) in zip(drawn, points.tolist(), strict=True)}


def _relaxed(start: Floats, pairs: Indices) -> Floats:
    """Springs, after Bertault (2000). Nothing moves by half its distance from an edge."""
    points = start[:, 0] + 1j * start[:, 1]
    tails, heads = pairs.T
    nodes = np.arange(len(points))[:, None]
    incident = (nodes == tails) | (nodes == heads)
    for heat in np.linspace(3, 0.02, _ROUNDS):
        apart = points[:, None] - points
        force = 0.15 * (apart / np.maximum(abs(apart), 1e-9) ** 3).sum(axis=1)
        along = points[heads] - points[tails]
        np.add.at(force, tails, 0.1 * along)
        np.add.at(force, heads, -0.1 * along)
        offset = points[:, None] - points[tails]
        share = np.clip((offset / along).real, 0, 1)
        away = offset - share * along
        gap = np.where(incident, np.inf, np.maximum(abs(away), 1e-9))
        push = away / gap * np.maximum(0, 0.15 / gap - 0.15)
        force += push.sum(axis=1)
        np.add.at(force, tails, -(push * (1 - share)).sum(axis=0))
        np.add.at(force, heads, -(push * share).sum(axis=0))
        room = gap.min(axis=1)
        for ends in (tails, heads):
            np.minimum.at(room, ends, gap.min(axis=0))
        farthest = np.minimum(0.45 * room, heat)
        points += force * np.minimum(1, farthest / np.maximum(abs(force), 1e-9))
    return np.column_stack([points.real, points.imag])


def has_crossing(points: Indices, pairs: Indices) -> bool:
    """Whether a node lies on an edge that it is no end of, or two edges cross. It is exact."""
    tails, heads = points[pairs.T]
    along, offset = heads - tails, points[:, None] - tails
    side = np.sign(along[:, 0] * offset[..., 1] - along[:, 1] * offset[..., 0])
    between = (offset * (points[:, None] - heads)).sum(axis=2) <= 0
    if ((side == 0) & between).sum() != 2 * len(pairs):
        return True
    straddles = side[pairs[:, 0]] * side[pairs[:, 1]] < 0
    return bool((straddles & straddles.T).any())
