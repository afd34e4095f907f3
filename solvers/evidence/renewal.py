"""Writing a proof folder again, with each refutation found anew by a solver."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from gadgetry.checker.faults import Fields, Rejected, Unjudged, demand
from gadgetry.checker.folder import Findings, Folder
from gadgetry.checker.lrat import Clause
from gadgetry.checker.recheck import own_check, recheck_folder
from gadgetry.solvers.evidence.boards import refuted_by_encoder
from gadgetry.solvers.evidence.encoded import origin_of, read_solutions
from gadgetry.solvers.pencil import insist_on_agreement
from gadgetry.solvers.proof_folder import ProofFolder
from gadgetry.solvers.proofs import Satisfiable, prove
from gadgetry.solvers.verdict import Undecided

# It reads a claim from the old folder, and proves and states it in the new one.
Renew = Callable[[Fields, Folder, ProofFolder], None]

_FILE_NAME = re.compile(r"[a-z0-9][a-z0-9.-]*[a-z0-9]")


class _Carried(Folder):
    """An old folder for the checker to go through.

    What the checker reads is copied to the new folder, and what it wants refuted is refuted there.
    """

    def __init__(self, new: ProofFolder, path: Path) -> None:
        super().__init__(path)
        self._new = new
        for claim in self.claims:
            if own_check(str(claim.get("kind"))):  # its files keep their names, so hold these
                for name in self.files.keys() & (str(claim[x]) for x in claim if x != "from"):
                    new.write(name, "")
        for note in self.unconfirmed:
            new.note(note)
            for name in self.files.keys() & _FILE_NAME.findall(note):
                new.write(name, self._read(name))

    def changed_files(self) -> Iterator[str]:
        """Damage to a refutation does no harm, as none is kept."""
        return (name for name in super().changed_files() if not name.endswith(".lrat"))

    def text(self, name: str, ending: str = "") -> str:
        self._new.write(name, text := super().text(name, ending))
        return text

    def confirm_refuted(self, formula: Sequence[Clause], name: str) -> None:
        demand(name in self.files and name.endswith(".lrat"), "a refutation is not listed")
        # An implication's last clause lists its conclusions, which are far quicker one by one.
        cases = formula[-1] if formula and isinstance(formula[-1], range) else ()
        self._new.write(name, prove(formula, cases))


def write_anew(old: Path, new: ProofFolder, renew_gadget: Renew) -> list[str]:
    """Prove each claim of the old folder in the new one. Returns why that failed, if it did."""

    uncopied = cache(partial(Folder, old))

    def renew(claim: Fields, folder: Folder, findings: Findings) -> None:
        new.relabel(claim.get("from", ""))
        try:
            if check := own_check(claim["kind"]):
                check(claim, folder, findings)
                new.claim(**{key: value for key, value in claim.items() if key != "from"})
            elif claim["kind"] == "encoded board":
                _renew_encoded_board(claim, folder, new)
                findings.answers[claim["file"]] = bool(claim["solutions"])
            else:
                renew_gadget(claim, uncopied(), new)
        except Satisfiable:
            raise Rejected("it cannot be proved: the solver finds a case that it denies") from None
        except Undecided as error:
            raise Unjudged(str(error)) from None

    return recheck_folder(old, renew, partial(_Carried, new)).faults


def _renew_encoded_board(claim: Fields, folder: Folder, new: ProofFolder) -> None:
    board, known = read_solutions(claim, folder)
    if "proof" in claim:
        insist_on_agreement(board.puzzle, board)
    evidence = refuted_by_encoder(new, board, known) if "proof" in claim else {}
    origin = origin_of(board.puzzle)
    new.claim("encoded board", claim["file"], **origin, solutions=claim["solutions"], **evidence)
