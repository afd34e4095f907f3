"""What differs between the gadgets of pencil puzzles and those of games."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from gadgetry.boards.registry import Part, entry_named
from gadgetry.gadgets.findings import Condition, Counterexample
from gadgetry.gadgets.report import GadgetReport
from gadgetry.gadgets.sets import AnyGadget, GadgetSet, Subject
from gadgetry.solvers.options import SolveOptions
from gadgetry.solvers.pencil import insist_on_agreement
from gadgetry.solvers.proof_folder import ProofFolder
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.canvas import Picture
from gadgetry.support.toml_files import TomlTable


class GadgetKind(Part, ABC):
    """A ``cap`` limits the counting of fillings, and 0 skips it."""

    newest_format: ClassVar[int] = 1  # of its gadget files
    engines: ClassVar[Sequence[str]] = ("auto",)
    output_endings: ClassVar[Sequence[str]] = (".svg", ".png", ".tex")

    @abstractmethod
    def parse_gadget(self, table: TomlTable, name: str, folder: Path | None) -> AnyGadget:
        """The folder is where its parts may lie."""

    @abstractmethod
    def load_set(self, table: TomlTable, name: str, folder: Path) -> GadgetSet: ...

    @abstractmethod
    def check_gadget(self, gadget: Any, options: SolveOptions, cap: int) -> GadgetReport: ...

    def with_neighbours(self, gadget: Any, gadgets: Any) -> Any:
        """Give the gadget with what is known of all its neighbours in the set, if anything is."""
        return None

    @abstractmethod
    def conditions(
        self, gadgets: Any, options: SolveOptions, has_faults: Callable[[], bool]
    ) -> Iterator[Condition]:
        """What must hold for a set's gadgets to compose."""

    @abstractmethod
    def role_objection(self, gadget: Any) -> str | None:
        """Why the claim of a gadget on its own suits its role in no kind of set."""

    @abstractmethod
    def figure(self, gadget: Any, report: GadgetReport) -> Picture | None: ...

    def set_figure(self, gadgets: Any) -> Picture | None:
        return None

    def claim_in(self, folder: ProofFolder, gadget: Any) -> bool:
        """Add the evidence for a correct gadget's claim, and tell whether that was possible."""
        return False

    def relation_in(self, folder: ProofFolder, gadget: Any) -> bool:
        """The same for the relation of a gadget that has no claim, or a wrong one."""
        return False

    def set_account(self, gadgets: Any) -> str:
        """For a report: why a board of these gadgets has the answer of its source."""
        return ""

    def gadget_account(self, gadget: Any) -> str:
        """For a report: what the values of a set's gadget mean."""
        return ""

    def blank_report(self, gadgets: GadgetSet, cap: int) -> GadgetReport:
        return GadgetReport(gadgets.name, gadgets.puzzle)

    def rests_on_encoder(self, report: GadgetReport) -> bool:
        return False


def check_gadgets(subject: Subject, options: SolveOptions, cap: int) -> Iterator[GadgetReport]:
    """Yield the report as it grows. A set's says "correct" only at the very end."""
    kind = GadgetKind.of(subject.puzzle)
    if not entry_named(subject.puzzle).is_game:
        insist_on_agreement(subject.puzzle)
    if not isinstance(subject, GadgetSet):
        report = kind.check_gadget(subject, options, cap)
        if not report.counterexamples and (objection := kind.role_objection(subject)):
            fault = Counterexample("roles", subject.name, objection)
            report = replace(report, correct=False, counterexamples=(fault,))
        yield report
        return
    report = kind.blank_report(subject, cap)

    def has_faults() -> bool:
        return bool(report.counterexamples)

    def grown(found: tuple[Counterexample, ...]) -> GadgetReport:
        everything = report.counterexamples + found
        return replace(report, counterexamples=everything, correct=False if everything else None)

    for gadget in subject.gadgets:
        part = kind.check_gadget(gadget, options, cap)
        if part.correct is not True and (among := kind.with_neighbours(gadget, subject)):
            again = kind.check_gadget(among, options, cap)
            part = replace(again, rests_on_set=True) if again.correct else part
        yield (report := replace(grown(part.counterexamples), gadgets=(*report.gadgets, part)))
    for condition in kind.conditions(subject, options, has_faults):
        report = grown((condition.counterexample,) if condition.counterexample else ())
        yield (report := replace(report, conditions=(*report.conditions, condition)))
    reasons = [part.reason for part in report.gadgets if part.reason]
    if reasons and not report.counterexamples:
        raise Undecided(reasons[0])
    assumed = " and ".join(each.assumed for each in report.conditions if each.assumed)
    yield replace(report, correct=not report.counterexamples, assume=assumed or None)


def add_report(subject: Subject, folder: ProofFolder, report: GadgetReport) -> None:
    """Put the claims of the correct gadgets into a proof folder, and say what it lacks."""
    kind = GadgetKind.of(subject.puzzle)
    is_set = isinstance(subject, GadgetSet)
    gadgets = subject.gadgets if isinstance(subject, GadgetSet) else (subject,)
    for gadget, part in zip(gadgets, report.gadgets if is_set else (report,), strict=False):
        if part.correct and (part.rests_on_set or not kind.claim_in(folder, gadget)):
            folder.leave_open(f"the gadget {gadget.name} is correct")
        is_listed = part.correct is False or (part.correct is None and bool(part.relation))
        has_relation = is_listed and kind.relation_in(folder, gadget)
        shown = ("too loose", "no filling") if has_relation else ()
        if part.correct is None and part.relation and not has_relation:
            folder.leave_open(f"the gadget {gadget.name} has the relation that the run printed")
        if part.correct is False and not any(x.kind in shown for x in part.counterexamples):
            folder.leave_open(f"the gadget {gadget.name} is NOT correct")
    for condition in report.conditions:
        verb = "FAILS" if condition.counterexample else "meets"
        folder.leave_open(f"{subject.name} {verb} '{condition.name}': {condition.statement}")
