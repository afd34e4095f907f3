"""Renewing a proof folder, with the claims on pencil gadgets that follow a model's clauses."""

import re
from dataclasses import replace
from pathlib import Path

from gadgetry.checker.folder import Fields, Folder
from gadgetry.gadgets.pencil.evidence import claim_gadget
from gadgetry.gadgets.pencil.rechecking import read_gadget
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
    gadget = read_gadget(claim, old)
    insist_on_agreement(gadget.puzzle)
    claim_gadget(new, replace(gadget, name=re.sub(r"(-[0-9]+)?\.toml$", "", claim["file"])))
