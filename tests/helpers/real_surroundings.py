"""A gadget's surroundings as a real board, worked out for each puzzle without its model."""

from collections import defaultdict
from dataclasses import replace

from gadgetry.boards.grid import SIDES, Grid, Side
from gadgetry.boards.pencil.dosun_fuwari import BALLOON, IRON, DosunFuwari
from gadgetry.boards.pencil.rooms import BLACK, Rooms
from gadgetry.gadgets.pencil.herugolf_routes import HOLE, is_output
from gadgetry.gadgets.pencil.kit import kit_for
from gadgetry.gadgets.pencil.trial import Trial


def makaro(kit, gadget, values, hostile):
    """The best surroundings only. They suit every arrow, and differ from every number."""
    assert not hostile
    board = kit.alone(gadget)
    arrows = {c: None if board.beside(c, s) is None else s for c, s in board.arrows.items()}
    givens = {gadget.cell_of(port): number for port, (number,) in values.items()}
    return Trial(replace(board, arrows=arrows, givens=givens), gadget, 0, relaxed=True)


def dosun_fuwari(kit, gadget, values, hostile):
    """A piece that lies beyond a port gets an outlying cell of its room, under the gadget."""
    alone = kit.alone(gadget)
    inner = alone.rooms
    of_cell, members = list(inner.of_cell), [list(cells) for cells in inner.members]
    barred = defaultdict(set)
    outliers = []
    for port, inside in values.items():
        room = of_cell[gadget.cell_of(port)]
        for piece, is_inside in zip((BALLOON, IRON), inside, strict=True):
            if not is_inside:
                outlier = len(of_cell) + gadget.columns
                of_cell += [BLACK] * 2 * gadget.columns
                of_cell[outlier] = room
                members[room].append(outlier)
                outliers.append((outlier, piece))
    for outlier, piece in outliers:
        for cell in members[of_cell[outlier]]:
            barred[cell].add(BALLOON + IRON - piece if cell == outlier else piece)
    for side, piece in ((Side.N, BALLOON), (Side.S, IRON)):
        # The cell across a port is in the same room, so it never gives support.
        ports = [gadget.cell_of(port) for port in gadget.ports if port.side is side]
        for cell in gadget.border(side) if hostile else ports:
            barred[cell].add(piece)
    board = DosunFuwari(len(of_cell) // gadget.columns, gadget.columns, Rooms(of_cell, members))
    return Trial(board, gadget, 0, {cell: marks.__contains__ for cell, marks in barred.items()})


def herugolf(kit, gadget, values, hostile):
    """Friendly surroundings are open ground, where a ball may go out and come back."""
    ball = max((int(token) for token in gadget.tokens if token.isdigit()), default=1)
    margin = 1 if hostile else 1 + ball * (ball + 1) // 4
    grid = Grid(gadget.rows + 2 * margin, gadget.columns + 2 * margin)
    frame = Trial(kit.board(grid, []), gadget, margin)
    inner = frame.gadget_cells()
    cells = [""] * grid.size
    for cell, token in zip(inner, kit.cells(gadget), strict=True):
        cells[cell] = token
    barred = {}
    if hostile:
        barred = {cell: bool for side in SIDES for cell in grid.border(side)}
        if gadget.overlap:
            barred |= {inner[cell]: bool for side in SIDES for cell in gadget.border(side)}
    for port, (value,) in values.items():
        (row, column), (down, right) = port.position, port.side.step
        if port.kind == "shared":
            for cell in (frame.cell(*position) for position in port.positions()):
                barred[cell] = (lambda _: False) if value else bool
        elif value:
            across = frame.cell(row + down, column + right)
            cells[across] = HOLE.lower() if is_output(gadget, port) else "1"
            barred[across] = port.side.opposite.value.__ne__
    return Trial(kit.board(grid, cells), gadget, margin, barred)


TRIALS = {"makaro": makaro, "dosun-fuwari": dosun_fuwari, "herugolf": herugolf}


def trial_of(gadget, combination, hostile=False):
    kit = kit_for(gadget.puzzle)
    return TRIALS[gadget.puzzle](kit, gadget, kit.by_port(gadget, combination), hostile)
