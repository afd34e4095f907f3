"""The claim of a pencil gadget: its ports take the values in its table, and no others."""

from collections.abc import Sequence
from itertools import islice

from gadgetry.checker.faults import demand, distinct, typed, with_keys
from gadgetry.checker.folder import Fields, Findings, Folder
from gadgetry.checker.lrat import Clause
from gadgetry.checker.pencil.boards import read_board, trust_in
from gadgetry.checker.pencil.constraints import (
    Clauses,
    Literal,
    holds,
    read_cell,
    read_literal,
    some,
)
from gadgetry.checker.pencil.rules import Port, Rules
from gadgetry.support.errors import counted


def departures(piece: Rules, row: Sequence[int]) -> list[Literal]:
    """One of these is true just if the ports do not have the values in this row."""
    widths = [2 if port.kind == "room" else 1 for port in piece.ports]
    demand(len(row) == sum(widths), "a row of the table does not fit the ports")
    values = (typed(value, int) for value in row)
    pairs = zip(piece.ports, widths, strict=True)
    return [x for port, width in pairs for x in piece.differs(port, list(islice(values, width)))]


def unlisted_filling(piece: Rules, table: Sequence[Sequence[int]]) -> list[Clause]:
    return Clauses([*piece.constraints(), *(some(*departures(piece, x)) for x in table)]).clauses


def check_tile(claim: Fields, folder: Folder, findings: Findings) -> None:
    name = claim["file"]
    gadget = folder.fields(name, "columns table orientations")
    table, drawings = typed(gadget["table"], list), typed(gadget["orientations"], list)
    demand(drawings, "the gadget has no drawing")
    distinct([tuple(typed(row, list)) for row in table])
    distinct([drawing["board"] for drawing in drawings])
    is_sheltered, pieces = True, []
    for drawing in drawings:
        with_keys(drawing, "orientation board proof ports fillings")
        ports = [Port(k, read_cell(c), s, typed(r, int)) for k, c, s, r in drawing["ports"]]
        pieces.append(piece := read_board(folder.text(drawing["board"], ".pzprv3"), ports))
        demand(piece.puzzle == pieces[0].puzzle, "the drawings are of different puzzles")
        folder.confirm_refuted(unlisted_filling(piece, table), drawing["proof"])
        constraints, shelter = list(piece.constraints()), list(piece.shelter())
        for row, filling in zip(table, drawing["fillings"], strict=True):
            true = set(distinct(list(map(read_literal, typed(filling, list)))))
            demand(all(literal[3] for literal in true), "a filling lists a false literal")
            demand(all(holds(x, true) for x in constraints), "a filling breaks a rule")
            demand(not holds(some(*departures(piece, row)), true), "a filling is not its row's")
            is_sheltered &= all(holds(x, true) for x in shelter)
    findings.claims.append(
        f"in {counted(len(drawings), 'drawing')}, the ports of the {piece.puzzle} gadget {name}"
        f" take only the {counted(len(table), 'row')} of its table, and each row has a filling that"
        + (" needs nothing from outside" if is_sheltered else " breaks no rule inside the gadget")
    )
    findings.assumptions.append(trust_in(piece))
    if piece.proviso:
        findings.assumptions.append(f"wherever {piece.puzzle} gadgets are used, {piece.proviso}")
    if not is_sheltered:
        findings.assumptions.append(
            f"the fillings of {piece.puzzle} gadgets can be chosen to fit what lies round them"
        )
