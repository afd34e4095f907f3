"""Random small boards, and their solutions by brute force on the rule checkers."""

from itertools import permutations, product

from hypothesis import strategies as st

from gadgetry.boards.grid import SIDES, Grid, Side
from gadgetry.boards.pencil.dosun_fuwari import BALLOON, IRON, DosunFuwari
from gadgetry.boards.pencil.herugolf import Herugolf
from gadgetry.boards.pencil.makaro import Makaro
from gadgetry.boards.pencil.rooms import Rooms, Walls


def random_rooms(rng, grid, black, largest):
    labels = [None] * grid.size
    for first in range(grid.size):
        if labels[first] is None and first not in black:
            room = [first]
            for _ in range(rng.randint(1, largest) if rng.random() < 0.2 else largest - 1):
                free = [c for cell in room for c in grid.neighbours(cell) if labels[c] is None]
                free = [cell for cell in free if cell not in black and cell not in room]
                room += rng.sample(free, min(1, len(free)))
            for cell in room:
                labels[cell] = first
    return Walls.between(grid, labels)


def random_makaro(rng, grid):
    arrows = {c: rng.choice([*SIDES, None]) for c in range(grid.size) if rng.random() < 0.15}
    white = [cell for cell in range(grid.size) if cell not in arrows]
    givens = {cell: rng.randint(1, 3) for cell in white if rng.random() < 0.08}
    return Makaro.build(grid, random_rooms(rng, grid, arrows, rng.randint(1, 4)), arrows, givens)


def random_dosun_fuwari(rng, grid):
    black = {cell for cell in range(grid.size) if rng.random() < 0.12}
    walls = random_rooms(rng, grid, black, rng.randint(3, 7))
    rooms = Rooms.enclosed(grid, walls, (cell not in black for cell in range(grid.size)))
    return DosunFuwari(grid.rows, grid.columns, rooms)


def random_herugolf(rng, grid):
    """Most holes lie where some ball can get to, or hardly any board would have a solution."""
    starts = rng.sample(range(grid.size), min(rng.choice([0, 1, 2, 3, 3, 4]), grid.size // 2))
    balls = {cell: rng.choice([1, 2, 2, 2, 3]) for cell in starts}
    holes = set()
    for ball in [*balls.items(), *[(0, 0)] * (rng.random() < 0.1)]:
        free = [cell for cell in range(grid.size) if cell not in balls and cell not in holes]
        ends = [walk[-1][3] for walk in walks(grid, *ball) if walk and walk[-1][3] in free]
        holes.update(rng.sample(ends or free, min(1, len(free))))
    water = {c for c in range(grid.size) if c not in (*balls, *holes) and rng.random() < 0.1}
    return Herugolf(grid.rows, grid.columns, balls, frozenset(holes), frozenset(water))


# How to make a board, and the largest side that brute force can afford.
MAKERS = {
    "makaro": (random_makaro, (3, 4)),
    "dosun-fuwari": (random_dosun_fuwari, (3, 4)),
    "herugolf": (random_herugolf, (5, 6)),
}


def random_board(puzzle, rng, largest=None):
    make, sides = MAKERS[puzzle]
    return make(rng, Grid(*rng.sample([rng.randint(1, side) for side in largest or sides], 2)))


def boards(puzzle, largest=None):
    return st.randoms(use_true_random=True).map(lambda rng: random_board(puzzle, rng, largest))


def walks(board, cell, length, visited=()):
    """Every self-avoiding way to hit a ball, as lists of strokes. It ignores what is in the way."""
    yield []
    for side in SIDES if length else ():
        cells = [cell]
        while len(cells) <= length and cells[-1] is not None:
            cells.append(board.beside(cells[-1], side))
        if cells[-1] is not None and not set(cells[1:]) & set(visited):
            for rest in walks(board, cells[-1], length - 1, (*visited, *cells)):
                yield [(cell, side, length, cells[-1]), *rest]


def candidates(board):
    """Answers that include every solution, and many that break a rule."""
    if isinstance(board, Herugolf):
        routes = [
            [walk for walk in walks(board, *ball) if walk and walk[-1][3] in board.holes]
            for ball in board.balls.items()
        ]
        for choice in product(*routes):
            answer = board.blank_answer()
            for cell, side, length, _ in (stroke for route in choice for stroke in route):
                board.draw_stroke(answer, cell, side, length)
            yield answer
        return
    if isinstance(board, Makaro):
        marks = [range(1, len(cells) + 1) for cells in board.rooms.members]
    else:
        marks = [(BALLOON, IRON)] * len(board.rooms.members)
    places = map(permutations, board.rooms.members, map(len, marks))
    for choice in product(*places):
        answer = [0] * board.size
        for cells, values in zip(choice, marks, strict=True):
            for cell, value in zip(cells, values, strict=True):
                answer[cell] = value
        yield answer


def is_solution(board, answer):
    return next(board.faults(answer), None) is None


def brute_force(board):
    return sorted({tuple(answer) for answer in candidates(board) if is_solution(board, answer)})


def scribbled(rng, board, answer):
    """The answer with one cell or one piece of line changed."""
    answer = list(answer)
    cell = rng.randrange(board.size)
    if isinstance(board, Herugolf):
        side = rng.choice([Side.E, Side.S])
        if (other := board.beside(cell, side)) is not None:
            answer[cell] ^= side
            answer[other] ^= side.opposite
    elif board.rooms.of_cell[cell] >= 0 and cell not in getattr(board, "givens", ()):
        size = len(board.rooms.members[board.rooms.of_cell[cell]])
        answer[cell] = rng.randint(0, size if isinstance(board, Makaro) else 2)
    return answer
