"""Herugolf with unknown balls and holes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

from gadgetry.boards.grid import SIDES, Position, Side
from gadgetry.boards.pencil.herugolf import EMPTY, HOLE
from gadgetry.encoders.cnf import FALSE, TRUE, Clause, folded
from gadgetry.gadgets.pencil.gadget import UNKNOWN, Gadget
from gadgetry.gadgets.synthesis.encoding import Synthesis, TemplateEncoding
from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.genres.herugolf.routes import stray_routes
from gadgetry.solvers.backends.backend import Model


class HerugolfTemplate(TemplateEncoding):
    """The limit is on a new ball's number."""

    usual_limit = 3

    def __init__(self, template: Gadget, limit: int, tile_set: TileSet | None) -> None:
        super().__init__(template, limit, tile_set)
        overlaps = template.overlap or (tile_set is not None and tile_set.overlap)
        border = {cell for side in SIDES for cell in template.grid.border(side) if overlaps}
        self._is: list[dict[str, int]] = []
        for cell, token in enumerate(template.tokens):
            options = [EMPTY, HOLE, *map(str, range(1, limit + 1))]
            given = {token.upper(): TRUE}
            self._is.append({x: self.choice() for x in options} if token == UNKNOWN else given)
            self.one_of([*self._is[cell].values()])
            if cell in border:
                self.require(self._has(cell, EMPTY))
        self.busy = [-self._has(cell, EMPTY) for cell in range(template.grid.size)]
        # Whether a line may be drawn on a cell, and whether a ball crosses the border there.
        self._open = dict.fromkeys(border, FALSE)
        self._crosses: dict[int, int] = {}
        for port, marks in zip(template.ports, self.values, strict=True):
            for row, column in port.positions:
                found = self._open if port.kind.overlap else self._crosses
                found[row * template.grid.columns + column] = marks[1]
        self._state_rules(self._strokes())

    def _has(self, cell: int, token: object) -> int:
        return self._is[cell].get(str(token), FALSE)

    def _strokes(self) -> dict[tuple[Side, tuple[int, ...]], int]:
        grid, strokes = self.template.grid, {}
        longest = max([1, *(int(t) for cell in self._is for t in cell if t.isdigit())])
        for start, side in product(range(grid.size), SIDES):
            cells = [start]
            while len(cells) <= longest and (cell := grid.beside(cells[-1], side)) is not None:
                cells.append(cell)
                if self._open.get(cell) == FALSE:
                    break
                strokes[side, tuple(cells)] = self.mark()
                if self._has(cell, EMPTY) == FALSE:
                    break
        return strokes

    def _state_rules(self, strokes: dict[tuple[Side, tuple[int, ...]], int]) -> None:
        leaving: defaultdict[int, dict[int, int]] = defaultdict(dict)  # each with its length
        arriving: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for (_, line), mark in strokes.items():
            leaving[line[0]][mark] = arriving[line[-1]][mark] = len(line) - 1
        entered: defaultdict[int, dict[Side, int]] = defaultdict(lambda: defaultdict(self.mark))
        passed: defaultdict[int, int] = defaultdict(self.mark)

        def of_length(found: dict[int, int], wanted: int) -> list[int]:
            return [mark for mark, length in found.items() if length == wanted]

        for (side, (start, *cells)), mark in strokes.items():
            length, end = len(cells), cells[-1]
            self.rule(-mark, self._has(start, length), *of_length(arriving[start], length + 1))
            self.rule(-mark, self._has(start, length), self._has(start, EMPTY))
            self.rule(-mark, self._has(end, HOLE), *of_length(leaving[end], length - 1))
            self.rule(-mark, self._has(end, HOLE), self._has(end, EMPTY))
            self.rule(-mark, -passed[start])
            for cell in cells:
                self.rule(-mark, entered[cell][side])
                self.rule(-mark, self._open.get(cell, TRUE))
            for cell in cells[:-1]:
                self.rule(-mark, passed[cell])
                self.rule(-mark, self._has(cell, EMPTY))
        for cell, tokens in enumerate(self._is):
            crosses = self._crosses.get(cell, FALSE)
            self.exclusive([*leaving[cell], crosses])
            self.exclusive([*entered[cell].values(), crosses])
            self.rule(-self._has(cell, HOLE), crosses, *arriving[cell])
            for token in filter(str.isdigit, tokens):
                self.rule(-tokens[token], crosses, *of_length(leaving[cell], int(token)))

    def objections(self, candidate: Gadget, model: Model) -> Iterator[Clause]:
        """A stray route stays one as long as the cells along it stay as they are."""
        grid, alone = candidate.grid, TileSet("", candidate.puzzle, "", ())
        others = self.tile_set or alone
        whole = replace(others, gadgets=(*others.gadgets, candidate))

        def own_cells(tile: Gadget, route: Iterable[Position]) -> Iterator[int]:
            places = map(grid.position, range(grid.size))
            drawn = {tile.orientation.position(grid, at): c for c, at in enumerate(places)}
            return (drawn[at] for at in route if at in drawn and tile.name == candidate.name)

        for stray in stray_routes(whole, involving=candidate):
            cells = set(own_cells(stray.tile, stray.route))
            if stray.other:
                down, right = stray.shift
                shifted = [(row - down, column - right) for row, column in stray.route]
                cells.update(own_cells(stray.other, shifted))
            yield from folded(-self._has(cell, candidate.tokens[cell]) for cell in sorted(cells))

    @property
    def scope(self) -> str:
        return f"new balls of up to {self.limit}"

    def stages(self) -> list[list[int]]:
        unknown = [tokens for tokens in self._is if len(tokens) > 1]
        larger = (range(most + 1, self.limit + 1) for most in range(2, self.limit))
        return [[-tokens[str(ball)] for tokens in unknown for ball in balls] for balls in larger]

    def grid_choices(self) -> Iterable[int]:
        return (choice for tokens in self._is for choice in tokens.values())

    def candidate(self, model: Model) -> Gadget:
        chosen = [next(token for token, x in tokens.items() if x in model) for tokens in self._is]
        return self.template.with_tokens(chosen)


SYNTHESIS = Synthesis(HerugolfTemplate)
