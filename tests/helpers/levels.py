"""Random small levels of each game, and plain breadth-first search on the simulators."""

from contextlib import suppress

from gadgetry import InputError
from gadgetry.boards.games.game import IllegalMove, parse_game
from gadgetry.support.files import Text


def level(text):
    return parse_game(Text("level", text.replace(";", "\n")))


K33 = ["a x", "x b", "b y", "y c", "c z", "z a", "a y", "b z", "c x"]
CROSSED_GRAPH = "ncl\ntarget e6\n" + "".join(f"edge e{n} {e} blue\n" for n, e in enumerate(K33))

# Two blocks that hold each other, and a third that bends back on itself.
KNOTS = [["7 7 .", "7 8 8", "7 7 8", ". 8 8"], ["7 7", "7 8", "7 7"], ["7 . 7", "7 7 7"]]


def hanano_text(rng):
    rows, columns = rng.randint(2, 5), rng.randint(3, 6)
    colours = "RBY"[: rng.choice([1, 1, 1, 2, 3])]

    def token():
        colour, arrow = rng.choice(colours), rng.choice("^v<>")
        options = [".", "#", colour + arrow, colour + "*", colour + "*" + arrow, rng.choice("112")]
        return rng.choices(options, [22, 3, 7, 2, 2, 5])[0]

    grid = [[token() for _ in range(columns)] for _ in range(rows)]
    knot = rng.choice(KNOTS)
    if rng.random() < 0.3 and len(knot) < rows:
        left = rng.randint(0, columns - len(knot[0].split()))
        for row, line in zip(grid, knot, strict=False):
            row[left : left + len(line.split())] = line.split()
    return "\n".join(["hanano", *map(" ".join, grid)])


def subway_text(rng):
    nodes, colours = "abcdefg"[: rng.randint(2, 7)], ["red", "blue", "green"][: rng.randint(1, 3)]
    lines = [
        f"edge {' '.join(rng.choices(nodes, k=2))} {rng.choice(colours)}"
        for _ in range(2 * len(nodes))
    ]
    taken = rng.sample(nodes, max(1, len(nodes) - rng.choice([0, 1, 1, 1, 2, 3])))
    lines += [f"token {node} {rng.choice(colours)}" for node in taken]
    return "\n".join(
        ["subway-shuffle", *lines, f"special {taken[0]}", f"target {rng.choice(nodes)}"]
    )


def ncl_text(rng):
    nodes = "ABCDE"[: rng.randint(1, 5)]
    edges = [
        (*rng.choices(nodes, k=2), rng.choice([1, 1, 2, 2, 3, 5])) for _ in range(rng.randint(1, 8))
    ]
    lines = [
        f"edge e{number} {tail} {head} {weight}"
        for number, (tail, head, weight) in enumerate(edges)
    ]
    for node in sorted({node for edge in edges for node in edge[:2]}):
        inflow = sum(weight for _, head, weight in edges if head == node)
        lines.append(f"inflow {node} {max(0, inflow - rng.choice([0, 0, 0, 1, 2]))}")
    return "\n".join(["ncl", *lines, "target e0"])


TEXTS = {"hanano": hanano_text, "subway-shuffle": subway_text, "ncl": ncl_text}


def random_level(game, rng):
    while True:
        with suppress(InputError):
            found = level(TEXTS[game](rng))
            if len(getattr(found, "pieces", ())) <= 7:
                return found


def successors(game, state):
    found = {}
    for move in game.conceivable_moves(state):
        with suppress(IllegalMove):
            found[move] = game.play(state, move)
    return found


def fewest_moves(game, most_states):
    """The length of a shortest solution, None if there is none, or ... if it is hard to say."""
    depth = {game.start: 0}
    queue = [game.start]
    for state in queue:
        if game.unsolved(state) is None:
            return depth[state]
        for after in successors(game, state).values():
            if after not in depth:
                depth[after] = depth[state] + 1
                queue.append(after)
        if len(queue) > most_states:
            return ...
    return None
