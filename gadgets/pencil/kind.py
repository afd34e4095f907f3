"""Reading and checking the gadgets and tile sets of pencil puzzles."""

from collections.abc import Callable, Iterator
from pathlib import Path

from gadgetry.gadgets.findings import Condition
from gadgetry.gadgets.kind import GadgetKind
from gadgetry.gadgets.pencil.account import set_account, tile_account
from gadgetry.gadgets.pencil.check import check_gadget
from gadgetry.gadgets.pencil.figure import gadget_figure
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.gadget_file import misfit, parse_gadget
from gadgetry.gadgets.pencil.kit import TileSet
from gadgetry.gadgets.pencil.parsimony import parsimony_condition
from gadgetry.gadgets.pencil.real_boards import real_boards_condition
from gadgetry.gadgets.pencil.roles import role_conditions
from gadgetry.gadgets.pencil.terminator import Terminator
from gadgetry.gadgets.report import GadgetReport
from gadgetry.gadgets.sets import GadgetSet, gadget_files, puzzle_of
from gadgetry.solvers.options import SolveOptions
from gadgetry.solvers.proof_folder import ProofFolder
from gadgetry.support.canvas import Picture
from gadgetry.support.errors import InputError
from gadgetry.support.files import read_text
from gadgetry.support.toml_files import TomlTable


class PencilGadgets(GadgetKind):
    def parse_gadget(self, table: TomlTable, name: str, folder: Path | None) -> Gadget:
        return parse_gadget(table, name)

    def load_set(self, table: TomlTable, name: str, folder: Path) -> TileSet:
        table.allow_only(("format", "puzzle", "description", "terminator", "parsimonious"))
        puzzle, files = puzzle_of(table), gadget_files(folder)
        tiles = [parse_gadget(TomlTable.parse(read_text(f)), f"{name}/{f.stem}") for f in files]
        for file, tile in zip(files, tiles, strict=True):
            if cause := misfit(tile, puzzle, tiles[0]):
                raise InputError(cause, source=str(file))
        terminator = Terminator.parse(table, puzzle) if "terminator" in table.entries else None
        description = table.optional("description", str) or ""
        claims_parsimony = bool(table.optional("parsimonious", bool))
        tile_set = TileSet(name, puzzle, description, tuple(tiles), terminator, claims_parsimony)
        if claims_parsimony and not tile_set.is_two_valued:
            cause = "only a two-valued set, which has a split tile, can be shown parsimonious"
            raise table.error("parsimonious", cause)
        return tile_set

    def check_gadget(self, gadget: Gadget, options: SolveOptions, cap: int) -> GadgetReport:
        return check_gadget(gadget, options, cap)

    def conditions(
        self, gadgets: TileSet, options: SolveOptions, has_faults: Callable[[], bool]
    ) -> Iterator[Condition]:
        yield from role_conditions(gadgets)
        yield from gadgets.kit.conditions(gadgets)
        if gadgets.claims_parsimony:
            yield parsimony_condition(gadgets, options)
        # Only a set that has passed so far is sure to make boards.
        if not gadgets.kit._is_proved and not has_faults():
            yield real_boards_condition(gadgets, options.sat_solver)

    def role_objection(self, gadget: Gadget) -> str | None:
        return None

    def figure(self, gadget: Gadget, report: GadgetReport) -> Picture | None:
        return gadget_figure(gadget, report) if report.relation else None

    def claim_in(self, folder: ProofFolder, gadget: Gadget) -> bool:
        from gadgetry.gadgets.pencil.encoded_tiles import claim_encoded_tile
        from gadgetry.gadgets.pencil.evidence import claim_tile

        return claim_tile(folder, gadget) or claim_encoded_tile(folder, gadget)

    def set_account(self, gadgets: TileSet) -> str:
        return set_account(gadgets)

    def gadget_account(self, gadget: Gadget) -> str:
        return tile_account(gadget)

    def blank_report(self, gadgets: GadgetSet, cap: int) -> GadgetReport:
        return GadgetReport(gadgets.name, gadgets.puzzle, cap=cap)

    def rests_on_encoder(self, report: GadgetReport) -> bool:
        """A gadget that is too loose is shown so by a filling; the other verdicts need a "no"."""
        return report.correct or any(x.kind == "too strict" for x in report.counterexamples)
