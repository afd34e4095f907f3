"""Mutation testing of the gadget checker. For the full counts, run: python tests/mutation.py

Every single-cell change of a shipped gadget must be rejected, or confirmed harmless by methods that
share nothing with the SAT encoders' reasoning: plain search for each unwanted combination, and the
rule checker on a whole board for the lifted solution.
"""

import sys
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import chain

from boards import is_solution, walks
from formulas import formula, models

import gadgetry
from gadgetry.puzzles.dosun_fuwari import BALLOON, IRON
from gadgetry.puzzles.files import Text
from gadgetry.puzzles.registry import BUILT_IN_GENRES
from gadgetry.reductions.checking.relation import cases
from gadgetry.reductions.checking.verdicts import set_conditions
from gadgetry.reductions.pencil import reduce_formula
from gadgetry.reductions.sources.samples import uniform_3cnf
from gadgetry.reductions.tiles.claims import combinations_of
from gadgetry.reductions.tiles.gadget_file import parse_gadget
from gadgetry.reductions.tiles.tile_set import constructions_of, shipped_set
from gadgetry.reductions.tiling import lay_board

SETS = [shipped_set(g.name, name) for g in BUILT_IN_GENRES for name in constructions_of(g.name)]
# A letter that no neighbour has always makes a new room, so one such letter stands for all.
TOKENS = {"makaro": ["new", *"o^v<>"], "dosun-fuwari": ["new", "#"], "herugolf": [*".H123456789"]}


def mutations(gadget):
    for cell, token in enumerate(gadget.tokens):
        beside = [gadget.tokens[other] for other in gadget.neighbours(cell)]
        for other in sorted({*TOKENS[gadget.puzzle], *beside} - {token}):
            yield cell, other


def mutated(gadget, cell, token):
    head, rest = gadgetry.gadget_export(gadget.name).split('grid = """')
    grid, tail = rest.split('"""', 1)
    rows = [line.split() for line in grid.strip().splitlines()]
    row, column = gadget.position(cell)
    rows[row][column] = token
    text = '"""'.join([f"{head}grid = ", "\n".join(map(" ".join, rows)), tail])
    return parse_gadget(Text(gadget.name, text), gadget.name)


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


@cache
def board_with(tile_set, gadget):
    """A small reduction of a satisfiable formula in which the gadget occurs, and a model."""
    sources = (uniform_3cnf(seed, 3 + seed % 3, 1 + seed % 5) for seed in range(500))
    for source in chain([formula(2, [1], [-1, 2])], sources):
        reduction = reduce_formula(source, tile_set)
        used = {placed.tile.name for placed in reduction.placed.values()}
        if gadget.name in used:
            return reduction, min(models(source), key=sorted)
    raise AssertionError(f"no formula uses {gadget.name}")


def is_harmless(tile_set, gadget, mutant, changed_set):
    kit = tile_set.kit
    for combination in combinations_of(kit.all_fields(mutant)):
        trial = kit.trial(mutant, kit.by_port(mutant, combination), hostile=False)
        if has_filling(trial) != (combination in gadget.claim):
            return False
    reduction, model = board_with(tile_set, gadget)
    images = dict(zip(kit.orientations(gadget), kit.orientations(mutant), strict=True))
    placed = {at: p._replace(tile=images.get(p.tile, p.tile)) for at, p in reduction.placed.items()}
    board = lay_board(placed, reduction.steps[-1].formula, changed_set)
    changed = replace(reduction, placed=placed, board=board)
    return is_solution(board, changed.lift(model))


def judge(tile_set, gadget, cell, token):
    try:
        mutant = mutated(gadget, cell, token)
    except gadgetry.InputError:
        return "rejected"
    gadgets = tuple(mutant if other is gadget else other for other in tile_set.gadgets)
    changed_set = replace(tile_set, gadgets=gadgets)
    wanted_first = sorted(
        cases(mutant, "cadical195"), key=lambda c: c.combination not in mutant.claim
    )
    relation = (case.breaks(case.combination in mutant.claim) for case in wanted_first)
    conditions = (not condition.holds for condition in set_conditions(changed_set))
    cheapest_first = (conditions, relation) if gadget.puzzle == "makaro" else (relation, conditions)
    if any(chain(*cheapest_first)):
        return "rejected"
    return "harmless" if is_harmless(tile_set, gadget, mutant, changed_set) else "MISSED"


if __name__ == "__main__":
    missed = False
    for tile_set in SETS:
        if tile_set.name in sys.argv[1:] or not sys.argv[1:]:
            outcomes = Counter()
            for gadget in tile_set.gadgets:
                for change in mutations(gadget):
                    outcomes[outcome := judge(tile_set, gadget, *change)] += 1
                    if outcome == "MISSED":
                        print("missed:", gadget.name, *change, flush=True)
            print(tile_set.name, outcomes.total(), dict(outcomes), flush=True)
            missed |= "MISSED" in outcomes
    sys.exit(missed)
