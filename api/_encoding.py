"""Writing puzzles and levels as formulas and circuits."""

from gadgetry._puzzle import Puzzle, PuzzleInput, fetch, load, name_of
from gadgetry.encoders.export import WRITERS
from gadgetry.encoders.games.export import sequential_aiger
from gadgetry.encoders.games.unrolling import bounded_cnf
from gadgetry.encoders.options import at_most_one_by
from gadgetry.encoders.pencil.encoding import encode_board
from gadgetry.solvers.engines.space import system_of
from gadgetry.support.errors import InputError, blaming
from gadgetry.support.files import StrPath
from gadgetry.support.writing import checked_ending, write_atomically


def encode(
    puzzle: PuzzleInput,
    output: StrPath,
    *,
    bound: int | None = None,
    at_most_one: str | None = None,
) -> dict[str, int]:
    """Write an exact encoding as ``.cnf``, ``.smt2``, ``.aag`` or ``.aig``, and return its sizes.

    A level's formula is satisfiable just if it has a solution of at most ``bound`` moves. With no
    bound, AIGER gets the transition system itself.
    """
    ending = checked_ending(output, WRITERS)
    fetched = fetch(puzzle)
    loaded = load(fetched)
    with blaming(name_of(fetched)), at_most_one_by(at_most_one):
        if isinstance(loaded, Puzzle):
            if bound is not None:
                raise InputError("a pencil puzzle takes no bound")
            cnf = encode_board(loaded._board).cnf
        elif at_most_one:
            raise InputError("only a pencil puzzle has a choice of at-most-one encodings")
        elif bound is None and ending in (".aag", ".aig"):
            system = system_of(loaded._game)
            write_atomically(output, sequential_aiger(system, binary=ending == ".aig"))
            return {"inputs": len(system.moves), "latches": len(system.latches)}
        elif bound is None or bound < 0:
            raise InputError(f"a level needs a bound of 0 or more moves to be written as {ending}")
        else:
            cnf = bounded_cnf(system_of(loaded._game), bound)
    write_atomically(output, WRITERS[ending](cnf))
    return {"variables": cnf.variables, "clauses": len(cnf.clauses)}
