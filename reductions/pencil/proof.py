"""The proof, for one formula, that each solution of its board gives a model."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gadgetry.boards.grid import Position
from gadgetry.boards.pencil.board import Board
from gadgetry.checker import formulas
from gadgetry.checker.faults import Rejected
from gadgetry.checker.folder import Fields
from gadgetry.checker.lrat import check_refutation
from gadgetry.checker.pencil.tiling import check_tiles
from gadgetry.encoders.export import dimacs_text
from gadgetry.gadgets.pencil.ports import DRAWN, PAIR
from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.reductions.pencil.lemmas import tiling_fields
from gadgetry.reductions.pencil.tiling import PlacedTile
from gadgetry.reductions.sources.formula import Formula
from gadgetry.reductions.sources.normal_form import Step
from gadgetry.solvers.evidence.boards import checkers_rules
from gadgetry.solvers.proof_folder import ProofFolder
from gadgetry.solvers.proofs import Satisfiable, prove


class _ProvedStep(NamedTuple):
    step: Step
    maps: Fields
    proofs: Mapping[str, str]


def _proved(old: Formula, step: Step) -> _ProvedStep:
    kept, defined = list(step.kept), list(map(list, step.defined))
    before, after = (formulas.Formula(x.variables, x.clauses) for x in (old, step.formula))
    denials = formulas.step_formulas(before, after, kept, defined)
    proofs = {}
    for direction, clauses in zip(("forward", "back"), denials, strict=True):
        try:
            proofs[direction] = prove(clauses, cases=clauses[-1])
        except Satisfiable:
            raise Rejected(f"the step '{step.name}' does not keep the models") from None
        check_refutation(clauses, proofs[direction])
    return _ProvedStep(step, {"kept": kept, "defined": defined}, proofs)


class ConstructionProof:
    """As far as the checker accepts it. ``gap`` says why it ends before the board, if it does."""

    def __init__(
        self,
        source: Formula,
        steps: Sequence[Step],
        tile_set: TileSet,
        placed: Mapping[Position, PlacedTile],
        board: Board,
    ) -> None:
        self._steps: list[_ProvedStep] = []
        self._tiles: Fields = {}
        self.gap: str | None = None
        formula = source
        try:
            for step in steps:
                self._steps.append(_proved(formula, step))
                formula = step.formula
            if tile_set.is_two_valued:
                raise Rejected("the checker does not follow the wires of a two-valued set")
            ports = [port for tile in tile_set.gadgets for port in tile.ports]
            is_plain = all(port.kind not in (DRAWN, PAIR) and port.mark == 1 for port in ports)
            if tile_set.scheme or not is_plain:
                raise Rejected("the checker does not read the ports of these tiles")
            if (rules := checkers_rules(board)) is None:
                raise Rejected(f"the checker does not state the rules of this {board.puzzle} board")
            # The checker takes lists, as they come from a file.
            self._tiles = json.loads(json.dumps(tiling_fields(rules, tile_set, placed, formula)))
            check_tiles(rules, formula.clauses, self._tiles)
        except Rejected as error:
            self.gap = str(error)

    def __str__(self) -> str:
        tiles, lemmas = (len(self._tiles[key]) for key in ("tiles", "lemmas"))
        return f"{len(self._steps)} steps and {tiles:,} tiles, by {lemmas:,} lemmas"

    def add_to(self, folder: ProofFolder, source: str, board: str) -> None:
        before = source
        for step, maps, proofs in self._steps:
            text = dimacs_text(step.formula.variables, step.formula.clauses)
            name = folder.add(step.name, ".cnf", text)
            files = {x: folder.add(f"{step.name} {x}", ".lrat", proofs[x]) for x in proofs}
            files["maps"] = folder.add_fields(f"{step.name} maps", maps)
            folder.claim("step", name, before=before, **files)
            before = name
        if self.gap is None:
            tiles = folder.add_fields("tiles", self._tiles)
            folder.claim("tiling", board, formula=before, tiles=tiles)
