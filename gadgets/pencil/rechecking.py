"""Confirming a pencil gadget's claim from a proof folder, with no solver."""

from collections.abc import Iterator

from gadgetry.checker.faults import Rejected, demand, typed
from gadgetry.checker.folder import Fields, Findings, Folder
from gadgetry.checker.lrat import check_stored_refutation
from gadgetry.encoders.cnf import Clause, folded
from gadgetry.encoders.model.connectivity import cuts
from gadgetry.encoders.model.open_board import BeyondPiece
from gadgetry.gadgets.claims import States
from gadgetry.gadgets.pencil.gadget import EMPTY, Claim, Gadget
from gadgetry.gadgets.pencil.gadget_file import FORMAT, OWN_FILE, parse_gadget
from gadgetry.gadgets.pencil.open_gadget import OpenGadget
from gadgetry.solvers.evidence.encoded import (
    following_clauses,
    insist_on_plug_in,
    read_model,
    whose,
)
from gadgetry.support.errors import counted
from gadgetry.support.files import Text
from gadgetry.support.toml_files import TomlTable


class AnotherState:
    """The clauses of a filling whose states are not yet known to be possible."""

    def __init__(self, gadget: Gadget) -> None:
        try:
            self.board = board = OpenGadget(gadget)
        except BeyondPiece as error:
            raise Rejected(str(error)) from None
        self._rules = list(board.clauses)
        if gadget.surroundings == EMPTY:
            self._rules += [[literal] for literal in board.emptiness]
        self.clauses = list(self._rules)
        self.possible: set[States] = set()

    def learn(self, model: frozenset[int]) -> list[Clause]:
        """From a model of the rules: cuts that it breaks, or else that its states are possible."""
        true = {x if x in model else -x for x in range(1, self.board.cnf.variables + 1)}
        demand(not any(map(true.isdisjoint, self._rules)), "a filling breaks the rules")
        learned = [cut for graph in self.board.graphs for cut in cuts(graph, model)]
        if not learned:
            self.possible.add(states := self.board.ports.states(true))
            learned = list(folded(-literal for literal in self.board.ports.literals(states)))
        self.clauses += learned
        return learned


def read_gadget(claim: Fields, folder: Folder) -> Gadget:
    names = {**typed(claim.get("parts", {}), dict), OWN_FILE: claim["file"]}

    def read(path: str) -> Text:
        demand(path not in folder.files or names[path] == path, "a part is not the file it names")
        return Text(names[path], folder.text(names[path], ".toml"))

    insist_on_plug_in(claim)
    table = TomlTable.parse(read(OWN_FILE), newest=FORMAT)
    gadget = parse_gadget(table, claim["file"], read)
    demand(gadget.puzzle == claim["puzzle"], "the gadget is of another puzzle")
    demand(len(gadget.files) == len(names), "a listed part is not used")
    return gadget


def check_gadget_claim(claim: Fields, folder: Folder, findings: Findings) -> None:
    gadget = read_gadget(claim, folder)
    evidence = typed(folder.fields(claim["evidence"], "orientations")["orientations"], list)
    demand(len(evidence) == len(gadget.symmetries), "an orientation has no evidence")
    formulas = list(map(AnotherState, gadget.orientations()))
    with following_clauses(folder):
        for formula, fields in zip(formulas, evidence, strict=True):
            demand(
                typed(fields, dict).keys() == {"models", "proof"}, "the evidence has other fields"
            )
            for model in typed(fields["models"], list):
                formula.learn(read_model(model, formula.board.cnf.variables))
            check_stored_refutation(formula.clauses, fields["proof"])
    how = "with nothing outside" if gadget.surroundings == EMPTY else "with no rule broken inside"
    is_alike = all(formula.possible == formulas[0].possible for formula in formulas)
    for formula in formulas[:1] if is_alike else formulas:
        turned = f"in each of its {len(formulas)} orientations"
        if not is_alike:
            turned = str(formula.board.gadget.orientation).replace("°", " degrees")
        findings.claims.append(
            f"the {gadget.puzzle} gadget {gadget.name}{f', {turned},' * (len(formulas) > 1)} can be"
            f" filled {how} for just {counted(len(formula.possible), 'combination')} of states"
            + _verdict(gadget, formula.possible)
        )
    findings.assumptions += _assumptions(gadget, formulas[0].board)


def _verdict(gadget: Gadget, possible: set[States]) -> str:
    """Compare the states with the claim. A filling alone shows nothing about real surroundings."""
    claim, is_closed = gadget.claim or Claim(), gadget.surroundings == EMPTY
    missing = {*(claim.must or frozenset())} - possible
    extra = set() if claim.may is None else possible - claim.may

    def example(states: set[States]) -> str:
        return ascii(" ".join(gadget.said(min(states, key=str)).split()))[1:-1]

    if wrong := missing | (extra if is_closed else set()):
        return f", so its claim is WRONG about {example(wrong)}"
    if extra:
        return f", so if these fit real surroundings, its claim is WRONG about {example(extra)}"
    if claim.cases or (claim.must and not is_closed):
        return "; this confirms only a part of its claim"
    return ", as it claims" if claim.must or claim.may is not None else ""


def _assumptions(gadget: Gadget, board: OpenGadget) -> Iterator[str]:
    puzzle = gadget.puzzle
    yield f"the {whose(puzzle)} model of {puzzle}, and its compiler, state the puzzle's rules"
    yield from (f"{gadget.name} rests on {assumption}" for assumption in board.assumptions())
    if board.filler:
        yield f"the filler rooms of {gadget.name} can be filled, by the filler lemma"
    if gadget.is_among_tiles and board.has_pieces:
        yield f"no piece comes near {gadget.name} but through its ports"
    claim = gadget.claim or Claim()
    if claim.assume:
        yield f"the neighbours of {gadget.name} keep its assumption: {claim.assume}"
    if gadget.surroundings != EMPTY and (claim.must or claim.cases):
        yield f"not checked: whether the fillings of {gadget.name} fit its surroundings"
    if claim.cases:
        yield f"not checked: how many fillings {gadget.name} has, and which ports they connect"
