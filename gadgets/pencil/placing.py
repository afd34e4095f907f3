"""Putting a gadget on a board, and reading its ports there without any solver."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from functools import cached_property

from gadgetry.boards.grid import Grid, Position, Side, moved
from gadgetry.boards.pencil.board import Answer
from gadgetry.boards.pencil.cell_board import CellBoard
from gadgetry.boards.pencil.rooms import Walls
from gadgetry.encoders.model.language import AllOf, Fact, Kind, Not, Proposition, position_of
from gadgetry.gadgets.claims import States
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.ports import state_proposition
from gadgetry.gadgets.views import PortMark, View


def window_round(positions: Iterable[Position]) -> tuple[Grid, Position]:
    """Give the smallest board that has these positions, and where (0, 0) lies on it."""
    rows, columns = zip(*positions, strict=True)
    top, left = min(rows), min(columns)
    return Grid(max(rows) - top + 1, max(columns) - left + 1), (-top, -left)


def view_on(
    gadget: Gadget, board: CellBoard, answer: Answer, corner: Position, *, is_real: bool = False
) -> View:
    ports = [PortMark(port.name, port.sites) for port in gadget.ports]
    return View(board, answer, (), corner, frozenset(gadget.cells), ports, gadget.margin, is_real)


def drawn_with(
    gadget: Gadget,
    window: tuple[Grid, Position],
    marks: Mapping[Position, int],
    clues: Mapping[Position, str] | None = None,
    rooms: Iterable[Iterable[Position]] = (),
) -> View:
    """Draw the gadget with these marks, and with more clues and rooms outside it."""
    (grid, (down, right)), board_class = window, gadget.board_class
    positions = [moved(grid.position(cell), (-down, -right)) for cell in range(grid.size)]
    every = {at: cell.clue for at, cell in gadget.cells.items()}
    every |= {at: cell.clue for at, cell in gadget.filler.items()} if clues is None else clues
    labels: dict[Position, Hashable] = {
        at: index for index, room in enumerate([*rooms, *gadget.rooms]) for at in room
    }
    for room in gadget.whole_rooms:
        labels |= dict.fromkeys(room, labels[room[0]])
    written = {cell: every[at] for cell, at in enumerate(positions) if every.get(at)}
    walls = Walls.between(grid, list(map(labels.get, positions)))
    board = board_class.from_clues(grid, written, walls)
    answer = [
        marks.get(at, given) for at, given in zip(positions, board.blank_answer(), strict=True)
    ]
    return view_on(gadget, board, answer, (down, right))


def blank_view(gadget: Gadget, blamed: Collection[Position] = ()) -> View:
    """Draw the gadget with nothing filled in but what is given."""
    first = min(gadget.model.marks, default=1)
    marks = {position: first for position, cell in gadget.cells.items() if cell.is_marked}
    sites = (position for port in gadget.ports for position in port.positions)
    return drawn_with(
        gadget, window_round([*gadget.cells, *gadget.filler, *sites, *blamed]), marks
    ).blaming(blamed)


class Observer:
    """Says what is true on a solved board, on which a gadget's first cell lies at the corner."""

    def __init__(self, gadget: Gadget, board: CellBoard, answer: Answer, corner: Position) -> None:
        self._gadget, self._board, self._answer, self._corner = gadget, board, answer, corner

    def _cell(self, position: Position) -> int | None:
        return self._board.cell_at(*moved(position, self._corner))

    @cached_property
    def _owned(self) -> set[int]:
        clues = (self._cell(at) for at, cell in self._gadget.cells.items() if cell.clue)
        pieces = (self._board.piece_at(self._answer, cell) for cell in clues if cell is not None)
        return set().union(*pieces)

    def is_true(self, proposition: Proposition) -> bool:
        match proposition:
            case Not(inner):
                return not self.is_true(inner)
            case AllOf(parts):
                return all(map(self.is_true, parts))
        assert isinstance(proposition, Fact)
        position, detail = position_of(proposition.spot), proposition.detail
        cell = self._cell(position)
        if isinstance(detail, Side):
            across = self._cell(moved(position, detail.step))
            if cell is None:
                return across is not None and bool(self._answer[across] & detail.opposite)
            return bool(self._answer[cell] & detail)
        if cell is None:
            return False
        if proposition.kind is Kind.OWNED:
            return cell in self._owned
        if proposition.kind is Kind.CLUE:
            return self._gadget.model.clues_of(self._board).get(cell) == detail
        return bool(self._answer[cell]) if detail is None else self._answer[cell] == detail

    def shows(self, states: States) -> bool:
        return all(
            (reading.is_permission and state) or self.is_true(state_proposition(reading, state))
            for reading, state in zip(self._gadget.readings, states, strict=True)
        )


def is_witness(gadget: Gadget, view: View, states: States) -> bool:
    """Whether the plain rules accept the board, and the gadget has these states on it."""
    if next(view.board.faults(view.answer), None):
        return False
    observer = Observer(gadget, view.board, view.answer, view.corner)
    known = (view.cell_at(at) for at, cell in gadget.cells.items() if cell.is_marked)
    empty = (view.cell_at(at) for at in gadget.filler if gadget.has_empty_filler)
    if any(cell is not None and view.answer[cell] for cell in empty):
        return False
    return all(cell is not None and view.answer[cell] for cell in known) and observer.shows(states)
