"""Confirming a drawn gadget's claim from a proof folder, with no solver."""

from collections.abc import Iterator

from gadgetry.checker.faults import Rejected, demand, typed
from gadgetry.checker.folder import Fields, Findings, Folder
from gadgetry.encoders.cnf import Clause
from gadgetry.encoders.model.connectivity import cuts
from gadgetry.encoders.model.open_board import BeyondPiece
from gadgetry.encoders.options import AT_MOST_ONE
from gadgetry.gadgets.drawn.claim import ports_text
from gadgetry.gadgets.drawn.gadget import EMPTY, Claim, DrawnGadget, States
from gadgetry.gadgets.drawn.gadget_file import FORMAT, OWN_FILE, parse_drawn
from gadgetry.gadgets.drawn.literals import Literals, PortLiterals
from gadgetry.gadgets.drawn.open_gadget import OpenDrawing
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

    def __init__(self, gadget: DrawnGadget) -> None:
        self.board = board = OpenDrawing(gadget, AT_MOST_ONE[0])
        self._ports = [PortLiterals(board, port) for port in gadget.ports]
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
            self.possible.add(states := tuple(port.state(Literals(model)) for port in self._ports))
            pairs = zip(self._ports, states, strict=True)
            learned = [[-literal for port, state in pairs for literal in port.literals(state)]]
        self.clauses += learned
        return learned


def read_drawn_gadget(claim: Fields, folder: Folder) -> DrawnGadget:
    names = {**typed(claim["parts"], dict), OWN_FILE: claim["file"]}

    def read(path: str) -> Text:
        demand(path not in folder.files or names[path] == path, "a part is not the file it names")
        return Text(names[path], folder.text(names[path], ".toml"))

    insist_on_plug_in(claim)
    table = TomlTable.parse(read(OWN_FILE), newest=FORMAT)
    demand(table.entries["format"] == FORMAT, "the gadget has another format")
    gadget = parse_drawn(table, claim["file"], read)
    demand(gadget.puzzle == claim["puzzle"], "the gadget is of another puzzle")
    demand(len(gadget.files) == len(claim["parts"]) + 1, "a listed part is not used")
    return gadget


def check_drawn_gadget(claim: Fields, folder: Folder, findings: Findings) -> None:
    gadget = read_drawn_gadget(claim, folder)
    try:
        formula = AnotherState(gadget)
    except BeyondPiece as error:
        raise Rejected(str(error)) from None
    models = typed(folder.fields(claim["hints"], "models")["models"], list)
    with following_clauses(folder):
        for model in models:
            formula.learn(read_model(model, formula.board.cnf.variables))
        folder.confirm_refuted(formula.clauses, claim["proof"])
    how = "with nothing outside" if gadget.surroundings == EMPTY else "with no rule broken inside"
    findings.claims.append(
        f"the {gadget.puzzle} gadget {gadget.name} can be filled {how} for just"
        f" {counted(len(formula.possible), 'combination')} of states"
        + _verdict(gadget, formula.possible)
    )
    findings.assumptions += _assumptions(gadget, formula.board)


def _verdict(gadget: DrawnGadget, possible: set[States]) -> str:
    """Compare the states with the claim. A filling alone shows nothing about real surroundings."""
    claim, is_closed = gadget.claim or Claim(), gadget.surroundings == EMPTY
    missing = {*(claim.must or frozenset())} - possible
    extra = set() if claim.may is None else possible - claim.may

    def example(states: set[States]) -> str:
        return ascii(" ".join(ports_text(gadget.ports, min(states, key=str)).split()))[1:-1]

    if wrong := missing | (extra if is_closed else set()):
        return f", so its claim is WRONG about {example(wrong)}"
    if extra:
        return f", so if these fit real surroundings, its claim is WRONG about {example(extra)}"
    if claim.cases or (claim.must and not is_closed):
        return "; this confirms only a part of its claim"
    return ", as it claims" if claim.must or claim.may is not None else ""


def _assumptions(gadget: DrawnGadget, board: OpenDrawing) -> Iterator[str]:
    puzzle = gadget.puzzle
    yield f"the {whose(puzzle)} model of {puzzle}, and its compiler, state the puzzle's rules"
    yield from (f"{gadget.name} rests on {assumption}" for assumption in board.assumptions())
    claim = gadget.claim or Claim()
    if gadget.surroundings != EMPTY and (claim.must or claim.cases):
        yield f"not checked: whether the fillings of {gadget.name} fit its surroundings"
    if claim.cases:
        yield f"not checked: how many fillings {gadget.name} has, and which ports they connect"
