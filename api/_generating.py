"""Seeded instances."""

from gadgetry.reductions.generators.by_name import generate_text


def generate(
    kind: str, *, size: int | None = None, seed: int = 0, answer: str | None = None
) -> str:
    """The text of a "formula", a "circuit", a planar AND/OR "graph", or an "exponential" level.

    A "grid-graph" has no degree above 3, and asks for a Hamiltonian cycle; its size is its side.
    A "parity" formula is unsatisfiable, and hard for clause learning.
    A "deep-graph" has a long solution, or a target that is legal and cannot be reached.
    "chessboards" and "pigeonholes" are unsolvable puzzles that are hard for their size. ``size``
    counts variables, gates, vertices, bars, pairs of rows or holes. ``answer`` may ask for "yes" or
    "no".
    """
    return generate_text(kind.lower(), size, seed, answer and answer.lower())
