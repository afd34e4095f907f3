"""The Lean project for a set of tiles."""

from collections.abc import Callable
from string import Template

from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.theorems.library import library_files, library_text
from gadgetry.theorems.pencil.certificates import Certificates
from gadgetry.theorems.pencil.formalising import formalised
from gadgetry.theorems.pencil.puzzles import Formalised
from gadgetry.theorems.project import Project, theorem_name
from gadgetry.theorems.text import comment_text

_TILES_PER_SIZE_SQUARED = 320
_ASSUMPTIONS = (
    "that the reduction runs in polynomial time; each cell is a short function of the formula",
    "that the puzzle is in NP",
)
_PRINTED = "that the rules in Statement.lean, which are printed from the model, are the puzzle's"


def definitions(puzzle: Formalised) -> dict[str, str]:
    """Give the files that do not depend on a search. What the statement can do without is left
    to the proof."""
    is_stated = {"Formulas": True, "Rooms": puzzle.has_rooms, "Language": False}
    parts: dict[bool, list[str]] = {True: [], False: []}
    for name, is_needed in is_stated.items():
        parts[is_needed or puzzle.is_printed].append(library_text(f"statement/{name}.lean"))
    claim = Template(library_text("statement/Reduction.lean")).substitute(factor=_factor(puzzle))
    heading = f"/-! # SAT reduces to {comment_text(puzzle.name)} -/\n"
    return {
        "Statement.lean": "\n".join([heading, *parts[True], puzzle.rules_text(), claim]),
        "Proof/Language.lean": "\n".join(["import Statement\n", *parts[False]]),
        "Proof/Model.lean": puzzle.model_text(),
        **library_files("crossbar"),
    }


def _factor(puzzle: Formalised) -> int:
    return _TILES_PER_SIZE_SQUARED * puzzle.tiling.side**2


def pencil_project(tile_set: TileSet, progress: Callable[[str], object]) -> Project:
    puzzle, theorem = formalised(tile_set), theorem_name(tile_set.puzzle)
    certificates = Certificates(puzzle)
    modules = definitions(puzzle) | {"Reduction.lean": certificates.reduction()}
    modules["Proof/Tiling.lean"] = certificates.tiling()
    modules["Proof/Legality.lean"] = certificates.legality()
    progress("filling the tiles")
    modules["Proof/Fillings.lean"] = certificates.fillings()
    progress("proving the tiles' claims")
    modules["Proof/Claims.lean"] = certificates.claims()
    modules["Theorem.lean"] = Template(library_text("puzzles/Theorem.lean")).substitute(
        theorem=theorem
    )
    return Project(
        title=f"SAT reduces to {puzzle.name}",
        theorem=theorem,
        claim=(
            f"For every CNF formula, its crossbar is a legal board of {puzzle.name}, is solvable"
            f" just if the formula is satisfiable, and has at most {_factor(puzzle):,} (n + 1)²"
            " cells, where n counts the formula's clauses and literals."
        ),
        assumptions=(*_ASSUMPTIONS, *[_PRINTED] * puzzle.is_printed),
        reduction=(
            "To see that the reduction is fast, read `reduce` in `Reduction.lean`, which lays the"
            " tiles as `Crossbar.lean` says."
        ),
        modules=modules,
    )
