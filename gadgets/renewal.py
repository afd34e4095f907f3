"""Renewing a proof folder, with the claims on pencil gadgets that follow a model's clauses."""

import re
from dataclasses import replace
from pathlib import Path

from gadgetry.checker.faults import Fields, demand
from gadgetry.checker.folder import Folder
from gadgetry.gadgets.drawn.evidence import claim_drawn
from gadgetry.gadgets.drawn.rechecking import read_drawn_gadget
from gadgetry.gadgets.pencil.encoded_tiles import claim_encoded_tile, read_encoded_tile
from gadgetry.solvers.evidence.encoded import insist_on_plug_in
from gadgetry.solvers.evidence.renewal import write_anew
from gadgetry.solvers.pencil import insist_on_agreement
from gadgetry.solvers.proof_folder import ProofFolder


def renew_folder(old: Path, new: Path) -> list[str]:
    """Write the old folder's claims into an empty one. Returns why that failed, if it did."""
    writing = ProofFolder(new)
    if not (faults := write_anew(old, writing, _renew_gadget)):
        writing.save()
    return faults


def _renew_gadget(claim: Fields, old: Folder, new: ProofFolder) -> None:
    insist_on_plug_in(claim)
    insist_on_agreement(claim["puzzle"])
    name = re.sub(r"(-[0-9]+)?\.toml$", "", claim["file"])
    if claim["kind"] == "drawn gadget":
        claim_drawn(new, replace(read_drawn_gadget(claim, old), name=name))
    else:
        tile = replace(read_encoded_tile(claim, old), name=name)
        demand(claim_encoded_tile(new, tile), "the gadget does not do what it claims")
