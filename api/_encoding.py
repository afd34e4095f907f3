"""Writing puzzles and levels as formulas and circuits."""

from gadgetry.boards.reading import PuzzleInput, fetch, load, name_of
from gadgetry.encoders.export import WRITERS
from gadgetry.encoders.options import at_most_one_named
from gadgetry.encoders.questions import export
from gadgetry.support.errors import blaming
from gadgetry.support.files import StrPath
from gadgetry.support.writing import checked_ending, write_atomically


def encode(
    puzzle: PuzzleInput,
    output: StrPath,
    *,
    bound: int | None = None,
    at_most_one: str | None = None,
    sweeps: int | None = None,
    theory: str | None = None,
) -> dict[str, int]:
    """Write an exact encoding as ``.cnf``, ``.smt2``, ``.aag`` or ``.aig``, and return its sizes.

    A level's formula is satisfiable just if it has a solution of at most ``bound`` moves. With no
    bound, AIGER gets the transition system itself. With ``sweeps`` instead, the formula is
    the unrolling of so many sweeps of the level's ground actions, in the ``theory`` "bool", or as
    ``.smt2`` also "bv" or "lia".
    """
    ending = checked_ending(output, WRITERS)
    fetched = fetch(puzzle)
    loaded = load(fetched)
    with blaming(name_of(fetched)):
        at_most_one_named(at_most_one)
        content, sizes = export(loaded, ending, bound, at_most_one, sweeps, theory)
    write_atomically(output, content)
    return sizes
