"""Confirming the claims of a proof folder, one after another."""

import json
from collections.abc import Callable
from pathlib import Path

from gadgetry.checker.faults import MALFORMED, Rejected, Unjudged, demand, typed
from gadgetry.checker.folder import MANIFEST, Fields, Findings, Folder
from gadgetry.checker.formulas import check_formula, check_step
from gadgetry.support.errors import InputError, printable

Check = Callable[[Fields, Folder, Findings], None]

# The forms of each kind of claim, by their fields other than "kind", "file" and "from".
_FORMS = {
    "formula": ["model", "proof"],
    "step": ["before maps forward back"],
    "comparison": ["source"],
    "board": ["solutions", "solutions proof", "solutions proof hints"],
    "tiling": ["formula tiles"],
    "tile": [""],
    "level": ["", "moves shortest", "invariant proof"],
    "game gadget": [""],
    "encoded board": [f"puzzle plug-in solutions {x}" for x in ("", "proof", "proof hints")],
    "gadget": ["puzzle plug-in parts evidence"],
    # These two can only be renewed.
    "encoded tile": ["puzzle plug-in evidence"],
    "drawn gadget": ["puzzle plug-in parts hints proof"],
}
NOTE = "the manifest says: "


def _check_comparison(claim: Fields, folder: Folder, findings: Findings) -> None:
    source, target, answers = claim["source"], claim["file"], findings.answers
    for name in (source, target):
        if name not in answers and name in findings.unjudged:
            raise Unjudged(findings.unjudged[name])
    demand(source in answers and target in answers, "one of the two answers is not confirmed")
    verb = (
        "have the same answer" if answers[source] == answers[target] else "have DIFFERENT answers"
    )
    findings.claims.append(f"{source} and {target} {verb}")


def own_check(kind: str) -> Check | None:
    """The check of a kind of claim that needs no encoder. Only the code that it uses is loaded."""
    match kind:
        case "board":
            from gadgetry.checker.pencil.boards import check_board

            return check_board
        case "tiling":
            from gadgetry.checker.pencil.tiling import check_tiling

            return check_tiling
        case "tile":
            from gadgetry.checker.pencil.tiles import check_tile

            return check_tile
        case "level":
            from gadgetry.checker.levels import check_level

            return check_level
        case "game gadget":
            from gadgetry.checker.game_gadgets import check_game_gadget

            return check_game_gadget
    return {"formula": check_formula, "step": check_step, "comparison": _check_comparison}.get(kind)


def _one_line(text: str) -> str:
    """Text that may be the folder's, with nothing that could lay it out as a list of its own."""
    return printable(" ".join(text.split())).encode("ascii", "backslashreplace").decode()


def _objection(error: Exception) -> str:
    if isinstance(error, Rejected | InputError):
        return str(error)[:300]
    return f"it is malformed ({type(error).__name__}: {str(error)[:100]})"


def recheck_folder(path: Path, check: Check, read: Callable[[Path], Folder] = Folder) -> Findings:
    """Give each claim to ``check``.

    Raises InputError if no fault is found and yet not all could be checked.
    """
    try:
        folder = read(path)
    except InputError:
        raise
    except (Rejected, *MALFORMED) as error:
        place = "" if isinstance(error, Rejected) else f"{MANIFEST}: "
        return Findings(faults=[_one_line(place + _objection(error))])
    findings = Findings(faults=[f"{name} has been changed" for name in folder.changed_files()])
    unchecked = []
    for number, claim in enumerate(folder.claims, 1):
        subject = str(claim.get("file"))
        place = f"claim {number}, about {subject[:200]}"
        try:
            demand(claim["kind"] in _FORMS, "this release knows no such kind of claim")
            forms = [{"kind", "file", *form.split()} for form in _FORMS[claim["kind"]]]
            demand(claim.keys() - {"from"} in forms, "it has not the fields of its kind")
            typed(claim.get("from", ""), str)
            check(claim, folder, findings)
        except Unjudged as error:
            findings.unjudged[subject] = str(error)
            unchecked.append(_one_line(f"{place}, was not checked: {error}"))
        except (Rejected, *MALFORMED) as error:
            findings.faults.append(_one_line(f"{place}: {_objection(error)}"))
    if not folder.claims:
        findings.faults.append("the folder holds no claim that can be confirmed")
    if unchecked and not findings.faults:
        raise InputError(unchecked[0])
    findings.faults += unchecked
    findings.assumptions += (NOTE + json.dumps(" ".join(x.split())) for x in folder.unconfirmed)
    return findings
