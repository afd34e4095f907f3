"""Saying why a gadget has no filling."""

from collections.abc import Mapping

from gadgetry.boards.grid import Position, Side
from gadgetry.encoders.model.facts import label
from gadgetry.encoders.model.language import Fact, Kind, position_of, spot_at
from gadgetry.gadgets.claims import States
from gadgetry.gadgets.pencil.fillings import Fillings
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.open_gadget import OpenGadget
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.backends.ledger import unrecorded

_MOST_CAUSES = 4
_WORDS = {
    Kind.EXISTS: ("is on the board", "is off the board"),
    Kind.MARK: ("holds {}", "does not hold {}"),
    Kind.CLUE: ("has {}", "does not have {}"),
    Kind.JOINED: ("shares its room on side {}", "has a wall on side {}"),
    Kind.LINE: ("has a line on side {}", "has no line on side {}"),
    Kind.COVERED: ("is taken by a neighbour", "is left free"),
}


def conflicting_cells(gadget: Gadget, states: States | None, solver: str) -> list[Position]:
    """Find a minimal set of clues that leave these states no filling, or else of cells."""
    board = OpenGadget(gadget, has_switches=True)
    clues, cells = board.clue_switches, board.cell_switches
    with unrecorded(), open_backend(solver) as backend:
        fillings = Fillings(board, backend)
        wanted = [] if states is None else board.ports.literals(states)

        def smallest(fixed: list[int], switches: dict[int, int]) -> list[int]:
            """The set that is found depends on the order, so two orders are tried."""
            by_rows = sorted(switches)
            by_columns = sorted(switches, key=lambda spot: position_of(spot)[::-1], reverse=True)
            orders = ([switches[spot] for spot in order] for order in (by_rows, by_columns))
            needed = min((fillings.conflict(fixed, order) for order in orders), key=len)
            return [spot for spot in by_rows if switches[spot] in needed]

        spots = smallest([*wanted, *cells.values()], clues)
        if not spots:
            spots = smallest(wanted, cells)
            rooms = (room for room in board.scene.rooms if room[0] in spots)
            spots = sorted({*spots, *(spot for room in rooms for spot in room)})
    return [position_of(spot) for spot in spots if spot in board.scene.cells]


def in_words(gadget: Gadget, facts: Mapping[Fact, bool]) -> str:
    """Say that some facts outside have these values, in the rows and columns of the author."""
    causes = list(dict.fromkeys(_said(gadget, *each) for each in facts.items()))
    if len(causes) > _MOST_CAUSES:
        causes[_MOST_CAUSES:] = [f"{len(causes) - _MOST_CAUSES} more such things hold"]
    return " and ".join(causes)


def _said(gadget: Gadget, fact: Fact, holds: bool) -> str:
    spot = fact.spot + spot_at(gadget.margin, gadget.margin)
    if fact.kind not in _WORDS:
        return label(spot, "is in a line of sight to", "a target" if holds else "no target")
    detail = fact.detail.name if isinstance(fact.detail, Side) else fact.detail
    if fact.kind is Kind.MARK:
        names = gadget.model.mark_names
        detail = names.get(detail, detail) if isinstance(detail, int) else "a mark"
    return label(spot, _WORDS[fact.kind][not holds].format(detail or "a clue"))
