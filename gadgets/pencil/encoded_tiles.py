"""Proof folders for the tiles that the checker's own rules do not cover, such as a plug-in's.

The folder has the tile's file, from which the puzzle's kit derives each formula again. Rechecking
calls no solver.
"""

from collections.abc import Sequence
from itertools import chain

from gadgetry.checker.faults import Rejected, demand
from gadgetry.checker.folder import Fields, Findings, Folder
from gadgetry.checker.lrat import Clause, check_stored_refutation
from gadgetry.encoders.options import EncodingOptions
from gadgetry.gadgets.claims import combinations_of
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.gadget_file import parse_gadget
from gadgetry.gadgets.pencil.kit import kit_for
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, open_backend
from gadgetry.solvers.evidence.encoded import (
    following_clauses,
    insist_on_plug_in,
    origin_of,
    read_model,
    whose,
)
from gadgetry.solvers.proof_folder import ProofFolder
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.files import Text
from gadgetry.support.toml_files import TomlTable

_OPTIONS = EncodingOptions(infers=False)


def _formulas(gadget: Gadget, *, wanted: bool) -> list[Sequence[Clause]]:
    """For each orientation and each combination that is wanted, or else that is not."""
    if gadget.claim is None:
        raise Rejected("the gadget has no claim")
    kit = kit_for(gadget.puzzle)
    rows = [x for x in combinations_of(kit.all_fields(gadget)) if (x in gadget.claim) == wanted]
    cases = ((tile, kit.by_port(tile, row)) for tile in kit.orientations(gadget) for row in rows)
    try:
        return [
            kit._setting(*x, _OPTIONS, hostile=False, relaxed=not wanted).clauses for x in cases
        ]
    except Undecided as error:
        raise Rejected(str(error)) from None


def read_encoded_tile(claim: Fields, folder: Folder) -> Gadget:
    insist_on_plug_in(claim)
    name = claim["file"]
    gadget = parse_gadget(TomlTable.parse(Text(name, folder.text(name, ".toml"))), name)
    demand(gadget.puzzle == claim["puzzle"], "the gadget is of another puzzle")
    return gadget


def check_encoded_tile(claim: Fields, folder: Folder, findings: Findings) -> None:
    name, gadget = claim["file"], read_encoded_tile(claim, folder)
    evidence = folder.fields(claim["evidence"], "proofs models")
    unwanted, wanted = _formulas(gadget, wanted=False), _formulas(gadget, wanted=True)
    with following_clauses(folder):
        for formula, proof in zip(unwanted, evidence["proofs"], strict=True):
            check_stored_refutation(formula, proof)
        for formula, model in zip(wanted, evidence["models"], strict=True):
            true = read_model(model, max(map(abs, chain(*formula)), default=0))
            is_kept = all(any((abs(x) in true) == (x > 0) for x in clause) for clause in formula)
            demand(is_kept, "a filling breaks a rule")
    puzzle = gadget.puzzle
    findings.claims.append(
        f"the ports of the {puzzle} gadget {name} take only the values that it claims, and each"
        " combination of those has a filling that breaks no rule inside the gadget"
    )
    findings.assumptions += [
        f"the {whose(puzzle)} kit and formulas of {puzzle} cover all of a gadget's surroundings",
        f"the fillings of {puzzle} gadgets can be chosen to fit what lies round them",
    ]


def _model(formula: Sequence[Clause]) -> list[int]:
    with open_backend(DEFAULT_SOLVER) as backend:
        backend.add(formula)
        if (model := backend.solve()) is None:
            raise Rejected("a wanted combination has no filling")
    return sorted(model)


def claim_encoded_tile(folder: ProofFolder, gadget: Gadget) -> bool:
    """Returns whether the kit's formulas confirm the gadget's claim."""
    from gadgetry.solvers.proofs import Satisfiable, prove

    try:
        proofs = list(map(prove, _formulas(gadget, wanted=False)))
        models = list(map(_model, _formulas(gadget, wanted=True)))
    except (Rejected, Satisfiable):
        return False
    name = folder.add(gadget.name.removesuffix(".toml"), ".toml", gadget.text)
    evidence = folder.add_fields("evidence", {"proofs": proofs, "models": models})
    folder.claim("encoded tile", name, evidence=evidence, **origin_of(gadget.puzzle))
    return True
