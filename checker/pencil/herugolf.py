"""The rules of Herugolf. A mark is a ball's route to a hole, named by its strokes' directions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from gadgetry.checker.faults import TooLarge, demand
from gadgetry.checker.pencil.constraints import (
    Cell,
    Constraint,
    Literal,
    at_most_one,
    exactly,
    has,
    no,
    some,
)
from gadgetry.checker.pencil.rules import NUMBER, OPPOSITE, STEPS, Port, Rules, beside

_HOLE, _WATER = "H", "i"
_MOST_STROKES = 100


def _may_use(port: Port) -> Literal:
    return has(port.cell, f"may use the port on side {port.side}")


class Herugolf(Rules):
    puzzle = "herugolf"
    port_kinds = ("ball", "shared")
    proviso = "no ball ends in a hole across a gadget's border, except by a port's own move"

    def read(self) -> None:
        self.clues = self.block(f"{NUMBER}|[0Hi]")
        blocks = {"E": self.block("1", "0", (0, 1)), "S": self.block("1", "0", (1, 0))}
        self.answer = blocks["E"] | blocks["S"]
        self._lines_drawn = {(cell, beside(cell, s)) for s in blocks for cell in blocks[s]}
        self._routes: dict[Literal, list[Cell]] = {}
        for cell, clue in self.clues.items():
            if clue.isdigit():
                self._play([cell], "", int(clue))
        for port in self.ports:
            if port.kind == "ball":
                self._routes[self._crossing(port)] = [port.cell, port.facing]
        self._covering = defaultdict[Cell, list[Literal]](list)
        for route, cells in self._routes.items():
            for cell in cells:
                self._covering[cell].append(route)

    def _play(self, route: list[Cell], sides: str, length: int) -> None:
        """Note each way on to a hole. Round a piece of a board, the ground is empty."""
        self.spend(len(route) + 4 * length)
        if len(sides) > _MOST_STROKES:
            raise TooLarge("a ball has too many strokes")
        for side in STEPS:
            if not length or not (self.is_piece or self.contains(beside(route[-1], side, length))):
                continue
            *passed, stop = stroke = [beside(route[-1], side, n) for n in range(1, length + 1)]
            is_clear = all(self.clues.get(cell, _WATER) == _WATER for cell in passed)
            if is_clear and set(route).isdisjoint(stroke):
                if self.clues.get(stop) == _HOLE:
                    self._routes[has(route[0], sides + side)] = route + stroke
                elif stop not in self.clues:
                    self._play(route + stroke, sides + side, length - 1)

    def _crossing(self, port: Port) -> Literal:
        clue = self.clues.get(port.cell)
        demand(clue in ("1", _HOLE), "a ball port is neither a 1 nor a hole")
        return has(port.cell, port.side) if clue == "1" else has(port.facing, OPPOSITE[port.side])

    def marks(self, cell: Cell) -> list[Literal]:
        return self._covering[cell] if self.clues.get(cell, "").isdigit() else []

    def written(self) -> set[Literal]:
        lines = {
            route: {(min(step), max(step)) for step in pairwise(cells)}
            for route, cells in self._routes.items()
        }
        drawn = {route for route in lines if lines[route] <= self._lines_drawn}
        stray = self._lines_drawn.difference(*(lines[route] for route in drawn))
        demand(not stray, "a line is no ball's route to a hole")
        return drawn

    def at(self, cell: Cell) -> Iterator[Constraint]:
        routes = self._covering.get(cell, [])
        if self.clues.get(cell, _WATER) != _WATER:
            yield exactly(1, routes)
        elif len(routes) > 1:
            yield at_most_one(*routes)

    def constraints(self, cells: Iterable[Cell] | None = None) -> Iterator[Constraint]:
        yield from super().constraints(cells)
        if self.is_piece:
            yield from (
                x for cell in self._covering if not self.contains(cell) for x in self.at(cell)
            )
        for port in self.ports:
            if port.kind == "shared":
                yield from (some(no(route), _may_use(port)) for route in self.routes_on(port))

    def _stretch(self, port: Port) -> list[Cell]:
        along, reach = "E" if port.side in "NS" else "S", port.reach
        demand(0 <= reach < max(self.rows, self.columns), "a port is wider than its piece")
        return [beside(port.cell, along, n) for n in range(-reach, reach + 1)]

    def differs(self, port: Port, values: Sequence[int]) -> list[Literal]:
        (value,) = values
        demand(value in (0, 1), "a port has no such value")
        is_on = self._crossing(port) if port.kind == "ball" else _may_use(port)
        return [no(is_on) if value else is_on]

    def routes_on(self, port: Port) -> list[Literal]:
        using = (route for cell in self._stretch(port) for route in self._covering.get(cell, []))
        return list(dict.fromkeys(using))

    def shelter(self) -> Iterator[Constraint]:
        """No line leaves the piece, or lies on a row or column that it shares, but at a port."""
        shared = {x for port in self.ports if port.kind == "shared" for x in self._stretch(port)}
        crossings = {self._crossing(port) for port in self.ports if port.kind == "ball"}
        for cell, routes in self._covering.items():
            near = [beside(cell, side) for side in STEPS] if shared else [cell]
            if cell not in shared and not all(map(self.contains, near)):
                yield from (some(no(route)) for route in routes if route not in crossings)
