"""The evidence for a pencil gadget's claim: a filling for each state, and no other state."""

import posixpath
import re
from pathlib import PurePath

from gadgetry.checker.folder import Fields
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.gadget_file import OWN_FILE
from gadgetry.gadgets.pencil.rechecking import AnotherState
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.evidence.encoded import origin_of
from gadgetry.solvers.proof_folder import ProofFolder


def claim_gadget(folder: ProofFolder, gadget: Gadget) -> None:
    stored: dict[str, str] = {}
    own = _add_with_parts(folder, gadget, OWN_FILE, stored)
    orientations = list(map(_evidence, gadget.orientations()))
    evidence = folder.add_fields("evidence", {"orientations": orientations})
    parts = {name: name for name in stored.values()}
    folder.claim("gadget", own, **origin_of(gadget.puzzle), parts=parts, evidence=evidence)


def _evidence(gadget: Gadget) -> Fields:
    from gadgetry.solvers.proofs import prove

    formula, models = AnotherState(gadget), []
    with open_backend("cadical195") as backend:
        backend.add(formula.clauses)
        while (model := backend.solve()) is not None:
            models.append(sorted(model))
            backend.add(formula.learn(model))
    return {"models": models, "proof": prove(formula.clauses)}


def _add_with_parts(folder: ProofFolder, gadget: Gadget, path: str, stored: dict[str, str]) -> str:
    """Store a gadget's file, naming its parts as they are stored, and not by local paths."""
    import tomlkit

    document = tomlkit.parse(gadget.files[path])
    for part in document.get("parts", ()):
        inner = posixpath.join(posixpath.dirname(path), part["gadget"])
        if inner not in stored:
            stored[inner] = _add_with_parts(folder, gadget, inner, stored)
        part["gadget"] = stored[inner]
    stem = re.sub("-[0-9]+$", "", PurePath(path).stem) if path else PurePath(gadget.name).stem
    return folder.add(stem, ".toml", tomlkit.dumps(document))
