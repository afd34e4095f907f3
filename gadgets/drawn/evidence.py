"""The evidence for a drawn gadget's claim: a filling for each state, and that there is no other."""

import posixpath
import re
from pathlib import PurePath

import tomlkit

from gadgetry.gadgets.drawn.gadget import DrawnGadget
from gadgetry.gadgets.drawn.gadget_file import OWN_FILE
from gadgetry.gadgets.drawn.rechecking import AnotherState
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.evidence.encoded import origin_of
from gadgetry.solvers.proof_folder import ProofFolder


def claim_drawn(folder: ProofFolder, gadget: DrawnGadget) -> None:
    formula, models = AnotherState(gadget), []
    with open_backend("cadical195") as backend:
        backend.add(formula.clauses)
        while (model := backend.solve()) is not None:
            models.append(sorted(model))
            backend.add(formula.learn(model))
    stored: dict[str, str] = {}
    own = _add_with_parts(folder, gadget, OWN_FILE, stored)
    evidence = {
        **origin_of(gadget.puzzle),
        "parts": {name: name for name in stored.values()},
        "hints": folder.add_fields("fillings", {"models": models}),
        "proof": folder.add_refutation("states", formula.clauses),
    }
    folder.claim("drawn gadget", own, **evidence)


def _add_with_parts(
    folder: ProofFolder, gadget: DrawnGadget, path: str, stored: dict[str, str]
) -> str:
    """Store a gadget's file, naming its parts as they are stored, and not by local paths."""
    document = tomlkit.parse(gadget.files[path])
    for part in document.get("parts", ()):
        inner = posixpath.join(posixpath.dirname(path), part["gadget"])
        if inner not in stored:
            stored[inner] = _add_with_parts(folder, gadget, inner, stored)
        part["gadget"] = stored[inner]
    stem = re.sub("-[0-9]+$", "", PurePath(path).stem) if path else PurePath(gadget.name).stem
    return folder.add(stem, ".toml", tomlkit.dumps(document))
