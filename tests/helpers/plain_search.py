"""Filling a gadget by backtracking, which shares no reasoning with the SAT encoders."""

from collections import Counter

from boards import walks
from gadgetry.boards.pencil.dosun_fuwari import BALLOON, IRON


def makaro_parts(board):
    """Only rooms that are small or beside an arrow; the others can only rule more out."""
    bound = {board.rooms.of_cell[c] for a in board.arrows for c in board.neighbours(a)}
    rooms = [
        cells for room, cells in enumerate(board.rooms.members) if room in bound or len(cells) < 5
    ]
    parts = []
    for cells in rooms:
        table = [[{cell: number} for number in range(1, len(cells) + 1)] for cell in cells]
        parts += [*table, *zip(*table, strict=True)]
    parts += [[{cell: number}] for cell, number in board.givens.items()]

    def fits(marks, new):
        ((cell, number),) = new.items()
        if cell in marks:
            return marks[cell] == number
        rivals = [*board.rooms.members[board.rooms.of_cell[cell]], *board.neighbours(cell)]
        if any(marks.get(other) == number for other in rivals):
            return False
        for black in filter(board.arrows.get, board.neighbours(cell)):
            marks = marks | new
            target = board.beside(black, board.arrows[black])
            size = len(board.rooms.members[board.rooms.of_cell[target]])
            others = [marks.get(c, 0) for c in board.neighbours(black) if c != target]
            if marks.get(target, size) <= max(others, default=0):
                return False
        return True

    return parts, fits


def dosun_fuwari_parts(board):
    """Each piece comes with the whole stack that holds it."""
    room_of = board.rooms.of_cell

    def stack(cell, piece):
        step = -board.columns if piece == BALLOON else board.columns
        inside = 0 <= cell < board.size and room_of[cell] >= 0
        return {cell: piece} | stack(cell + step, piece) if inside else {}

    def fits(marks, new):
        merged = marks | new
        pieces = [(room_of[cell], piece) for cell, piece in merged.items()]
        return len(set(pieces)) == len(pieces) and all(merged[c] == marks[c] for c in marks)

    rooms = sorted(board.rooms.members, key=len)
    return [[stack(c, piece) for c in cells] for cells in rooms for piece in (BALLOON, IRON)], fits


def herugolf_parts(board):
    def lines(ball):
        for walk in walks(board, *ball):
            if walk and walk[-1][3] in board.holes:
                answer = Counter()
                for cell, side, length, _ in walk:
                    board.draw_stroke(answer, cell, side, length)
                if len(answer.keys() & {*board.holes, *board.balls}) == 2:
                    yield dict(answer)

    spare_holes = [[]] * (len(board.holes) > len(board.balls))
    parts = [list(lines(ball)) for ball in board.balls.items()] + spare_holes
    return parts, lambda marks, new: marks.keys().isdisjoint(new)


PARTS = {"makaro": makaro_parts, "dosun-fuwari": dosun_fuwari_parts, "herugolf": herugolf_parts}


def has_filling(trial):
    """Backtracking, on the part that has few options left and has failed often."""
    parts, fits = PARTS[trial.board.puzzle](trial.board)

    def allowed(option):
        return not any(c in trial.barred and trial.barred[c](mark) for c, mark in option.items())

    failures = Counter()

    def search(marks, parts):
        parts = {key: [o for o in part if fits(marks, o)] for key, part in parts.items()}
        if not parts:
            return True
        key = min(parts, key=lambda k: (len(parts[k]) > 1, len(parts[k]) / (1 + failures[k])))
        options = parts.pop(key)
        found = any(search(marks | option, parts) for option in options)
        failures[key] += not found
        return found

    return search({}, {key: list(filter(allowed, part)) for key, part in enumerate(parts)})
