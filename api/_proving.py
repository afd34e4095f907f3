"""Theorems for all sizes."""

import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from gadgetry._reducing import insist_on_correct
from gadgetry.reductions.targets import chosen_construction
from gadgetry.solvers.options import DEFAULT_OPTIONS
from gadgetry.solvers.pencil import insist_on_agreement
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.files import StrPath
from gadgetry.support.writing import check_folder
from gadgetry.theorems import lake
from gadgetry.theorems.errors import Beyond, NoProof
from gadgetry.theorems.schemes import insist_on_reach, project_for


@dataclass(frozen=True)
class ProveResult:
    """``proved`` is true if Lean has accepted the theorem, and false if a gadget is in the way. It
    is None without Lean, or for a set that is beyond the command. ``reason`` then says why.

    ``theorem`` is the name in Lean of the ``claim``, and ``output`` the folder, once that is
    written. ``assumptions`` are what hardness needs besides the theorem.
    """

    puzzle: str
    construction: str
    proved: bool | None = None
    theorem: str | None = None
    claim: str | None = None
    axioms: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    output: str | None = None
    reason: str | None = None

    def to_json(self) -> dict[str, object]:
        return asdict(self)


def prove(
    puzzle: str,
    output: StrPath,
    *,
    construction: str | None = None,
    gadgets: StrPath | None = None,
    force: bool = False,
    progress: Callable[[str], object] | None = None,
) -> ProveResult:
    """Write a Lean project with a set's theorem for all sizes to a new folder, for Lean to check.

    ``construction``, ``gadgets`` and ``force`` are as for ``reduce``. ``progress`` is told of each
    stage.
    """
    tell = progress or (lambda _: None)
    chosen = chosen_construction(puzzle, construction, gadgets, None)
    check_folder(output)
    result = ProveResult(chosen.puzzle, chosen.name)
    if chosen.gadgets is None:
        return replace(result, reason="a plug-in's construction has no set of gadgets")
    try:
        insist_on_reach(chosen.gadgets)
        insist_on_agreement(chosen.puzzle)  # a theorem about a wrong model would be worthless
        if gadgets is not None and not force:
            tell("checking the set")
            insist_on_correct(chosen, DEFAULT_OPTIONS)
        project = project_for(chosen.gadgets, tell)
    except (Beyond, Undecided) as error:
        return replace(result, reason=str(error))
    except NoProof as error:
        return replace(result, proved=False, reason=str(error))
    project.write(Path(output))
    result = replace(result, theorem=project.theorem, claim=project.claim, output=os.fspath(output))
    result = replace(result, assumptions=tuple(project.assumptions))
    if not lake.has_lean():
        return replace(result, reason=f"Lean is not on the path; {lake.HOW_TO_GET_LEAN}")
    tell("starting Lean")
    axioms, objection = lake.check(Path(output), project.theorem, tell)
    return replace(result, proved=None if objection else True, axioms=axioms, reason=objection)
