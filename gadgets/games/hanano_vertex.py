"""Hanano vertices: a stack of bands, each with a tunnel that one stone comes and goes by."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise, permutations, product
from typing import NamedTuple

from gadgetry.boards.games.hanano import Hanano
from gadgetry.boards.grid import Position, Side
from gadgetry.gadgets.games.exploration import Exploration
from gadgetry.gadgets.games.gadget import Finding, GadgetFile, GameGadget
from gadgetry.gadgets.games.hanano_cascade import cascade_faults
from gadgetry.gadgets.games.hanano_stretch import even_rows
from gadgetry.gadgets.games.hanano_tile import Rows, insist_on_walls, level_of, parse_rows
from gadgetry.gadgets.games.harness import Harness, Leak, holding
from gadgetry.gadgets.games.machine import CLAIM_KEYS, parse_machine
from gadgetry.gadgets.games.state_machine import parse_state_machine
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.toml_files import TomlTable

# Room for the edge's stone to get out of the way, and for something else to follow it.
TUNNEL = 2
_MOST_PORTS = 4
_LONGEST_STRETCH = 6


class Band(NamedTuple):
    rows: Rows
    side: Side
    port_row: int


class PlacedBand(NamedTuple):
    """One port's band in an arrangement, and the stretch rows above it."""

    port: int
    side: Side
    stretch: int = 0


Arrangement = tuple[PlacedBand, ...]


def _stretched(arrangement: Arrangement, stretches: Sequence[int]) -> Arrangement:
    """Put so many stretch rows into each gap between two bands."""
    lengths = zip(arrangement, (0, *stretches), strict=True)
    return tuple(band._replace(stretch=length) for band, length in lengths)


@dataclass(frozen=True, eq=False)
class Vertex(GameGadget):
    """A vertex. Each port gets a short tunnel as its surroundings, and is 0 with its stone there.

    No vertex may let anything out but that one stone, so a real tunnel can do no more than this.
    """

    top: Rows
    bottom: Rows
    bands: Sequence[Mapping[Side, Band]]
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
            tuple(map(PlacedBand, order, sides))
            for order in permutations(range(len(self.bands)))
            for sides in product(*(self.bands[port] for port in order))
        )
        for arrangement in (self.as_drawn, *every) if self.stretch_row else [self.as_drawn]:
            order = tuple(band.port for band in arrangement)
            # A state machine or an assumption may tell any two ports apart.
            is_ordered = self.state_machine or self.assumption.excluded
            claim = order if is_ordered else self.machine and self.machine.reordered(order)
            distinct.setdefault((*self._forms(arrangement), claim), arrangement)
        return list(distinct.values())

    def _forms(self, arrangement: Arrangement) -> list[Hanano]:
        """Draw an arrangement with no stretch, and with one row in every gap."""
        stretched = _stretched(arrangement, [1] * len(arrangement[1:]))
        return [level_of(self.stacked(form)[0]) for form in (arrangement, stretched)]

    def _stretchings(self, arrangement: Arrangement, longest: int) -> list[Arrangement]:
        """List the stretches to try. If even, the longest stands for one less and for any more."""
        if not self.stretch_row:
            return [arrangement]
        lengths = [*range(longest - 1), longest]
        gaps = product(lengths, repeat=len(arrangement) - 1)
        return [_stretched(arrangement, stretches) for stretches in gaps]

    def harnesses(self) -> Iterator[Harness]:
        for arrangement in self.arrangements:
            yield from map(self.harness, self._stretchings(arrangement, 2))

    def explorations(self) -> Iterator[Exploration]:
        """Stretch each arrangement further and further, until more rows can change nothing."""
        unsettled, explored = self.arrangements, set[Arrangement]()
        for longest in range(2, _LONGEST_STRETCH + 1):
            uneven: dict[Arrangement, None] = {}
            for arrangement in unsettled:
                for form in self._stretchings(arrangement, longest):
                    if form in explored:
                        continue
                    explored.add(form)
                    found = self.drawn if form == self.as_drawn else self.exploration(form)
                    yield found
                    if not self._is_even(form, longest, found):
                        uneven[arrangement] = None
            if not (unsettled := list(uneven)):
                return
        raise Undecided(
            f"{self.name} ({self._described(unsettled[0])}) passes at short stretches, but a piece"
            " rests, ends or blooms in the stretch rows, so a longer one may play differently"
        )

    def _is_even(self, form: Arrangement, longest: int, found: Exploration) -> bool:
        """Whether every gap of the longest stretch has a pair of even rows."""
        gaps, row = [], len(self.top)
        for port, side, stretch in form:
            if stretch == longest:
                gaps.append(range(row, row + stretch - 1))
            row += stretch + len(self.bands[port][side].rows)
        if not gaps:
            return True
        even = even_rows(found, chain(*gaps))
        return all(even.intersection(gap) for gap in gaps)

    def exploration(self, arrangement: Arrangement) -> Exploration:
        return self.explore(self.harness(arrangement))

    def harness(self, arrangement: Arrangement) -> Harness:
        rows, openings = self.stacked(arrangement)
        grid = [[*"#" * TUNNEL, *row, *"#" * TUNNEL] for row in rows]
        leaks, ports, skipped = [], [], []
        blooms_sideways = any(token[-1] in "<>" for row in rows for token in row)
        for row, column in openings:
            outward = 1 if column else -1
            port, near, far = ((row, TUNNEL + column + outward * n) for n in range(TUNNEL + 1))
            for _, at in (near, far):
                grid[row][at] = "."
            gone = holding([near, far], "bud")
            ports.append((gone, gone.negated()))
            both_out = (holding([near], "bud"), holding([far], "bud"))
            leaks += [
                Leak("a gray block or a bloomed stone leaves", holding([near], "flower", "other")),
                Leak("a flower touches a tunnel", holding([port], "flower")),
                Leak("two stones can leave by one tunnel", gone, holding([port], "bud")),
                Leak("two stones leave by one tunnel", *both_out),
            ]
            if (row + 1, column) in openings:
                leaks.append(Leak("two tunnels touch, with no wall between them"))
            # How far off the stone is matters only when something stands ready to follow it.
            if not blooms_sideways:
                nothing_ready = holding([port], "flower", "other").negated()
                skipped.append((holding([far], "bud"), nothing_ready))
        inside = product(range(len(rows)), range(TUNNEL, TUNNEL + self.width))
        finished = holding(inside, "bud").negated()
        orientation, level = self._described(arrangement), level_of(grid)
        return Harness(
            orientation, level, ports, leaks, finished=finished, losable=True, skipped=skipped
        )

    def _described(self, arrangement: Arrangement) -> str:
        if arrangement == self.as_drawn:
            return "as drawn"
        words = []
        for port, side, stretch in arrangement:
            if stretch:
                words.append(f"stretched by {stretch}")
            words.append(f"{self.fields[port].name} {'left' if side is Side.W else 'right'}")
        return ", ".join(words)

    def other_faults(self, found: Exploration) -> Iterator[Finding]:
        return cascade_faults(found)

    def tiles(self) -> Iterator[Hanano]:
        return (tile for arrangement in self.arrangements for tile in self._forms(arrangement))


def _band(port: TomlTable, key: str, rows: Rows) -> Band:
    openings = [
        Band(rows, side, number)
        for number, row in enumerate(rows)
        for side, token in ((Side.W, row[0]), (Side.E, row[-1]))
        if token != "#"
    ]
    if len(openings) != 1:
        raise port.error(key, f"a band needs one opening in its sides, and has {len(openings)}")
    return openings[0]


def _span(port: TomlTable, height: int) -> tuple[int, int]:
    match port.required("band", list):
        case [int(first), int(last)] if 1 < first <= last < height:
            return first - 1, last
    raise port.error("band", "a band is [FIRST_ROW, LAST_ROW], between the top and bottom rows")


def parse_vertex(file: GadgetFile) -> Vertex:
    file.allow_only(*CLAIM_KEYS, "grid", "stretch", "machine")
    table, rows = file.table, parse_rows(file.table, "grid")
    ports = file.ports("kind", "band", "turned")
    if len(ports) > _MOST_PORTS:
        raise table.error("ports", f"a vertex may have {_MOST_PORTS} ports")

    def more_rows(within: TomlTable, key: str) -> Rows:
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
        spans.append((first, end, PlacedBand(index, drawn.side)))
        if turned := more_rows(port, "turned"):
            bands[-1][drawn.side.opposite] = other = _band(port, "turned", turned)
            if other.side is drawn.side:
                raise port.error("turned", "the turned band must open to the other side")
    spans.sort()
    if any(upper[1] != lower[0] for upper, lower in pairwise(spans)):
        raise table.error("ports", "each band must begin right under the one before it")
    fields = file.fields(dict.fromkeys(ports, 2))
    hidden = parse_state_machine(table, fields, has_goal=True)
    machine = parse_machine(table, fields, [()] * len(fields), ends_anywhere=True)
    top, bottom = rows[: spans[0][0]], rows[spans[-1][1] :]
    stretch_row, as_drawn = more_rows(table, "stretch"), tuple(band for _, _, band in spans)
    vertex = Vertex(
        *file.heading,
        fields,
        machine,
        top,
        bottom,
        bands,
        stretch_row,
        as_drawn,
        state_machine=hidden,
    )
    if vertex.stretch_row[1:] or any({row[0], row[-1]} != {"#"} for row in vertex.stretch_row):
        raise table.error("stretch", "'stretch' must be one row, with a wall at each end")
    with table.blaming("grid"):
        for arrangement in vertex.arrangements:
            cells, openings = vertex.stacked(arrangement)
            insist_on_walls(table, level_of(cells), openings)
    return vertex
