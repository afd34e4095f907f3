"""Running work so that every "no" it relies on is confirmed by a separate checker."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextvars import copy_context
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from gadgetry.encoders.export import dimacs_text, variables_in
from gadgetry.encoders.options import OPTIONS
from gadgetry.puzzles.errors import printable
from gadgetry.puzzles.files import StrPath
from gadgetry.puzzles.writing import make_folder, write_atomically
from gadgetry.solvers.backend import Undecided, WrongAnswer
from gadgetry.solvers.ledger import LEDGER, Ledger, Uncertified
from gadgetry.solvers.supervision import last_report


@dataclass(frozen=True, kw_only=True)
class Certifiable(ABC):
    """``certified`` is None unless it was asked for. ``certificate`` says how, or why not."""

    certified: bool | None = None
    certificate: str | None = None

    def _certification(self, reason: str | None) -> dict[str, object]:
        """JSON fields. A missing certificate is a reason, if there is no other."""
        reason = reason or (self.certificate if self.certified is False else None)
        return {"certified": self.certified, "certificate": self.certificate, "reason": reason}

    @abstractmethod
    def _gap(self) -> str | None:
        """Why this result could not be certified, even if all that it relied on is confirmed."""

    @abstractmethod
    def _retracted(self) -> Self:
        """With no verdict that rests on a "no"."""


R = TypeVar("R", bound=Certifiable)
Work = Callable[[], Iterator[R]]


def _unconfirmed(report: R) -> R:
    return replace(report, certified=False, certificate="the work did not finish")


class Certify(NamedTuple):
    """A folder for the proofs implies that they are wanted."""

    wanted: bool
    folder: StrPath | None
    subject: str

    def run(
        self, work: Work[R], blank: R, timeout: float | None, progress: Callable[[R], object] | None
    ) -> tuple[R, str | None]:
        """As ``last_report``."""
        if self.wanted or self.folder is not None:
            work, blank = partial(_certifying, work, self.subject, self.folder), _unconfirmed(blank)
        return last_report(work, blank, timeout, progress)


def _certifying(work: Work[R], subject: str, folder: StrPath | None) -> Iterator[R]:
    """The verdict comes first, so that it stands if time runs out during the check."""
    if folder is not None:
        make_folder(folder, must_be_empty=False)
    context, ledger = copy_context(), Ledger()
    context.run(LEDGER.set, ledger)
    context.run(OPTIONS.set, OPTIONS.get()._replace(infers=False))
    reports, report, stop = work(), None, None
    try:
        while (newer := context.run(next, reports, None)) is not None:
            yield _unconfirmed(report := newer)
    except Undecided as error:
        stop = error
    if report is not None:
        try:
            if gap := report._gap():
                raise Uncertified(gap)
            yield replace(report, certified=True, certificate=_confirm(ledger, subject, folder))
        except Uncertified as error:
            yield replace(report, certified=False, certificate=str(error))
        except WrongAnswer as error:
            yield replace(report._retracted(), certified=False, certificate=str(error))
            raise
    if stop:
        raise stop


def _confirm(ledger: Ledger, subject: str, folder: StrPath | None) -> str:
    from gadgetry.solvers import proofs

    names = (Path(folder or "", f"refutation-{number}") for number in count(1))
    for refutation in ledger.refutations:
        proof = proofs.prove(clauses := refutation.formula())
        if folder is not None:
            name = next(name for name in names if not name.with_suffix(".cnf").exists())
            text = dimacs_text(variables_in(clauses), clauses, [f"from {printable(subject)}"])
            write_atomically(name.with_suffix(".cnf"), text)
            write_atomically(name.with_suffix(".drat"), proof)
        if not proofs.is_refutation(clauses, proof):
            raise WrongAnswer(f"{proofs.checker_name()} rejects the proof")
    facts = list(dict.fromkeys(check() for check in ledger.checks))
    if amount := len(ledger.refutations):
        facts.append(
            f"{amount:,} DRAT proof{'s' * (amount > 1)} checked by {proofs.checker_name()}"
        )
    return "; ".join(facts) or "replayed on the plain rules"
