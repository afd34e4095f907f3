"""Hanano vertices: a stack of bands, each with a tunnel that one stone comes and goes by."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, permutations, product
from typing import NamedTuple

from gadgetry.puzzles.errors import blaming
from gadgetry.puzzles.games.hanano import Hanano
from gadgetry.puzzles.games.hanano_rules import beside
from gadgetry.puzzles.grid import Position, Side
from gadgetry.reductions.machines.exploration import Exploration
from gadgetry.reductions.machines.gadget import (
    COMMON_KEYS,
    Finding,
    GameGadget,
    Heading,
    fields_of,
    port_tables,
)
from gadgetry.reductions.machines.hanano_tile import (
    Rows,
    bloom_order_faults,
    insist_on_walls,
    level_of,
    parse_rows,
)
from gadgetry.reductions.machines.harness import Harness, Leak, sign
from gadgetry.reductions.machines.machine import CLAIM_KEYS, parse_machine
from gadgetry.reductions.tiles.document import Table

_MOST_PORTS = 4


class Band(NamedTuple):
    rows: Rows
    side: Side
    port_row: int


class Layer(NamedTuple):
    """One port's band in an arrangement, and the stretch rows above it."""

    port: int
    side: Side
    stretch: int = 0


Arrangement = tuple[Layer, ...]


@dataclass(frozen=True, eq=False)
class Vertex(GameGadget):
    """In the surroundings each port has a stub of one cell.

    A port is 0 while its stone is there.
    """

    top: Rows
    bottom: Rows
    bands: tuple[Mapping[Side, Band], ...]
    stretch_row: Rows
    as_drawn: Arrangement

    @property
    def width(self) -> int:
        return len(self.top[0])

    def stacked(self, arrangement: Arrangement) -> tuple[Rows, list[Position]]:
        """The cells, and each port's own."""
        rows, ports = list(self.top), {}
        for port, side, stretch in arrangement:
            band = self.bands[port][side]
            rows += self.stretch_row * stretch
            ports[port] = (len(rows) + band.port_row, 0 if side is Side.W else self.width - 1)
            rows += band.rows
        return (*rows, *self.bottom), [ports[port] for port in sorted(ports)]

    @cached_property
    def arrangements(self) -> list[Arrangement]:
        """Every order and facing of the bands, but for those that only exchange equal ports."""
        distinct: dict[object, Arrangement] = {}
        every = (
            tuple(map(Layer, order, sides))
            for order in permutations(range(len(self.bands)))
            for sides in product(*(self.bands[port] for port in order))
        )
        for arrangement in (self.as_drawn, *(every if self.stretch_row else ())):
            claim = self.machine and self.machine.reordered([layer.port for layer in arrangement])
            distinct.setdefault((level_of(self.stacked(arrangement)[0]), claim), arrangement)
        return list(distinct.values())

    def harnesses(self) -> Iterator[Harness]:
        yield from map(self.harness, self.arrangements)
        if self.stretch_row and self.as_drawn[1:]:
            first, *rest = self.as_drawn
            yield self.harness((first, *(layer._replace(stretch=2) for layer in rest)))

    def harness(self, arrangement: Arrangement) -> Harness:
        rows, ports = self.stacked(arrangement)
        ports = [(row, column + 1) for row, column in ports]
        stubs = [beside(port, Side.W if port[1] == 1 else Side.E) for port in ports]
        grid = [["#", *row, "#"] for row in rows]
        for row, column in stubs:
            grid[row][column] = "."
        leaks = [
            Leak("a gray block or a bloomed stone leaves", (sign(stubs, "flower", "other"),)),
            Leak("a flower touches a tunnel", (sign(ports, "flower"),)),
        ]
        out = [sign([stub], "bud") for stub in stubs]
        for gone, port in zip(out, ports, strict=True):
            leaks.append(Leak("two stones can leave by one tunnel", (gone, sign([port], "bud"))))
        inside = product(range(len(rows)), range(1, self.width + 1))
        return Harness(
            self._described(arrangement),
            level_of(grid),
            tuple((gone, gone.negated()) for gone in out),
            tuple(leaks),
            finished=sign(inside, "bud").negated(),
            losable=True,
        )

    def _described(self, arrangement: Arrangement) -> str:
        if arrangement == self.as_drawn:
            return "as drawn"
        words = {Side.W: "left", Side.E: "right"}
        bands = [f"{self.fields[port].name} {words[side]}" for port, side, _ in arrangement]
        return ", ".join(bands + ["stretched"] * any(layer.stretch for layer in arrangement))

    def other_faults(self, found: Exploration) -> Iterator[Finding]:
        return bloom_order_faults(found)

    def tiles(self) -> Iterator[Hanano]:
        return (level_of(self.stacked(arrangement)[0]) for arrangement in self.arrangements)


def _band(port: Table, key: str, rows: Rows) -> Band:
    openings = [
        Band(rows, side, number)
        for number, row in enumerate(rows)
        for side, token in ((Side.W, row[0]), (Side.E, row[-1]))
        if token != "#"
    ]
    if len(openings) != 1:
        raise port.error(key, f"a band needs one opening in its sides, and has {len(openings)}")
    return openings[0]


def _span(port: Table, height: int) -> tuple[int, int]:
    match port.required("band", list):
        case [int(first), int(last)] if 1 < first <= last < height:
            return first - 1, last
    raise port.error("band", "a band is [FIRST_ROW, LAST_ROW], between the top and bottom rows")


def parse_vertex(table: Table, heading: Heading) -> Vertex:
    table.allow_only((*COMMON_KEYS, *CLAIM_KEYS, "grid", "stretch"))
    rows = parse_rows(table, "grid")
    ports = port_tables(table, ("kind", "band", "turned"))
    if len(ports) > _MOST_PORTS:
        raise table.error("ports", f"a vertex may have {_MOST_PORTS} ports")

    def more_rows(within: Table, key: str) -> Rows:
        found = parse_rows(within, key) if key in within.entries else ()
        if found and len(found[0]) != len(rows[0]):
            raise within.error(key, f"'{key}' must be as wide as the grid")
        return found

    bands, spans = [], []
    for index, port in enumerate(ports.values()):
        port.choice("kind", ("tunnel",), default="tunnel")
        first, end = _span(port, len(rows))
        drawn = _band(port, "band", rows[first:end])
        bands.append({drawn.side: drawn})
        spans.append((first, end, Layer(index, drawn.side)))
        if turned := more_rows(port, "turned"):
            bands[-1][drawn.side.opposite] = other = _band(port, "turned", turned)
            if other.side is drawn.side:
                raise port.error("turned", "the turned band must open to the other side")
    spans.sort()
    if any(upper[1] != lower[0] for upper, lower in pairwise(spans)):
        raise table.error("ports", "each band must begin right under the one before it")
    fields = fields_of(table, dict.fromkeys(ports, 2))
    vertex = Vertex(
        **heading,
        fields=fields,
        machine=parse_machine(table, fields, [()] * len(fields), ends_anywhere=True),
        top=rows[: spans[0][0]],
        bottom=rows[spans[-1][1] :],
        bands=tuple(bands),
        stretch_row=more_rows(table, "stretch"),
        as_drawn=tuple(layer for _, _, layer in spans),
    )
    if vertex.stretch_row[1:] or any({row[0], row[-1]} != {"#"} for row in vertex.stretch_row):
        raise table.error("stretch", "'stretch' must be one row, with a wall at each end")
    with blaming(table.text.name, table.line_of("grid")):
        for arrangement in vertex.arrangements:
            cells, openings = vertex.stacked(arrangement)
            insist_on_walls(table, level_of(cells), openings)
    return vertex
