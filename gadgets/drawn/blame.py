"""Saying why a drawn gadget has no filling."""

from collections.abc import Sequence

from gadgetry.boards.grid import Position, Side
from gadgetry.encoders.model.facts import label
from gadgetry.encoders.model.language import Fact, Kind, position_of
from gadgetry.gadgets.drawn.fillings import Fillings
from gadgetry.gadgets.drawn.gadget import DrawnGadget, States
from gadgetry.gadgets.drawn.open_gadget import OpenDrawing
from gadgetry.gadgets.drawn.pictures import View
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.options import SolveOptions

_MOST_CAUSES = 4
_WORDS = {
    Kind.EXISTS: ("is on the board", "is off the board"),
    Kind.MARK: ("holds {}", "does not hold {}"),
    Kind.CLUE: ("has {}", "does not have {}"),
    Kind.JOINED: ("shares its room on side {}", "has a wall on side {}"),
    Kind.LINE: ("has a line on side {}", "has no line on side {}"),
    Kind.COVERED: ("is taken by a neighbour", "is left free"),
}


def conflicting_cells(
    gadget: DrawnGadget, states: States | None, options: SolveOptions
) -> list[Position]:
    """A minimal set of clues that leave these states no filling, or else of cells and rooms."""
    board = OpenDrawing(gadget, options.encoding.at_most_one, has_switches=True)
    clues, cells = board.clue_switches, board.cell_switches
    with open_backend(options.sat_solver) as backend:
        fillings = Fillings(board, backend, connects=False)
        wanted = [] if states is None else fillings.literals(states)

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
    return list(map(position_of, spots))


def spoiling_surroundings(
    fillings: Fillings, states: States, obstacle: Sequence[int]
) -> tuple[str, View]:
    """The few things outside that suffice to spoil these states, in words and as a picture."""
    board = fillings.board
    causes, spots = [], []
    for literal in fillings.conflict(fillings.literals(states), obstacle):
        if -literal in fillings.exposed:
            spots.append(spot := fillings.exposed[-literal])
            causes.append(f"a clue outside keeps {label(spot)} empty")
        else:
            spots.append((fact := board.outside[abs(literal)]).spot)
            causes.append(_in_words(board, fact, holds=literal > 0))
    causes = list(dict.fromkeys(causes))
    if len(causes) > _MOST_CAUSES:
        causes[_MOST_CAUSES:] = [f"{len(causes) - _MOST_CAUSES} more such things hold"]
    return " and ".join(causes), View.blank(board.gadget, set(map(position_of, spots)))


def _in_words(board: OpenDrawing, fact: Fact, holds: bool) -> str:
    if fact.kind not in _WORDS:
        return label(fact.spot, "is in a line of sight to", "a target" if holds else "no target")
    detail = fact.detail.name if isinstance(fact.detail, Side) else fact.detail
    if fact.kind is Kind.MARK:
        detail = board.model.mark_names.get(detail, detail) if isinstance(detail, int) else "a mark"
    return label(fact.spot, _WORDS[fact.kind][not holds].format(detail or "a clue"))
