"""Rechecking a proof folder with no solver, and renewing one."""

import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from gadgetry.checker.faults import OTHER_CLAUSES, Unjudged
from gadgetry.checker.folder import MANIFEST, Fields, Findings, Folder
from gadgetry.checker.recheck import own_check, recheck_folder
from gadgetry.support.errors import InputError, blaming, quoted
from gadgetry.support.files import StrPath, reason_of
from gadgetry.support.writing import check_folder


@dataclass(frozen=True)
class RecheckResult:
    """``claims`` are confirmed, as long as the ``assumptions`` hold. All are sentences."""

    input: str
    claims: tuple[str, ...]
    assumptions: tuple[str, ...]
    faults: tuple[str, ...]

    @property
    def valid(self) -> bool:
        return not self.faults

    def to_json(self) -> dict[str, object]:
        return {"valid": self.valid, **asdict(self)}


def recheck(folder: StrPath, *, renew: StrPath | None = None) -> RecheckResult:
    """Confirm the claims of a folder that ``proofs`` wrote. This needs no solver.

    Nothing in the folder is run. If it is about a plug-in's puzzle, load the plug-in first.
    With ``renew``, a solver proves the claims anew in that empty folder, and the result is about
    it. If one of them cannot be proved, nothing is written.
    """
    name = os.fspath(folder)
    with blaming(name):
        _insist_on_manifest(Path(name))
        try:
            return _rechecked(name) if renew is None else _renewed(name, os.fspath(renew))
        except OSError as error:
            raise InputError(f"cannot be used: {reason_of(error)}") from None


def _insist_on_manifest(path: Path) -> None:
    if not os.path.isdir(path):
        raise InputError("this is not a folder" if os.path.exists(path) else "no such folder")
    if os.access(path, os.X_OK) and not os.path.lexists(path / MANIFEST):
        inner = min(path.glob(f"*/{MANIFEST}"), default=None)
        hint = f"; the folder {quoted(inner.parent.name)} in it has one" if inner else ""
        raise InputError(f"this is no proof folder, as it has no {MANIFEST}{hint}")


def _rechecked(name: str) -> RecheckResult:
    found = recheck_folder(Path(name), _check)
    assumptions = tuple(dict.fromkeys(found.assumptions))
    return RecheckResult(name, tuple(found.claims), assumptions, tuple(found.faults))


def _renewed(old: str, new: str) -> RecheckResult:
    """The new folder appears only once the checker has accepted it."""
    from gadgetry.gadgets.renewal import renew_folder

    target = Path(new).resolve()
    if target.is_relative_to(Path(old).resolve()):
        raise InputError("the new folder must lie outside the old one", source=new)
    check_folder(new)
    place = target if target.exists() else target.parent
    with TemporaryDirectory(".tmp", ".gadgetry-", place) as draft:
        if faults := renew_folder(Path(old), Path(draft)):
            return RecheckResult(old, (), (), tuple(faults))
        if not (result := _rechecked(draft)).valid:
            return RecheckResult(old, (), (), result.faults)
        target.mkdir(exist_ok=True)
        for file in sorted(Path(draft).iterdir(), key=lambda file: file.name == MANIFEST):
            file.rename(target / file.name)
    return replace(result, input=new)


def _check(claim: Fields, folder: Folder, findings: Findings) -> None:
    if own := own_check(claim["kind"]):
        return own(claim, folder, findings)
    if claim["kind"] in ("drawn gadget", "encoded tile"):
        raise Unjudged(OTHER_CLAUSES)
    if claim["kind"] == "gadget":
        from gadgetry.gadgets.pencil.rechecking import check_gadget_claim as check
    else:
        from gadgetry.solvers.evidence.encoded import check_encoded_board as check
    return check(claim, folder, findings)
