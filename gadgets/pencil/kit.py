"""A kit is what a pencil puzzle must say about its gadgets, and a tile set is made with one."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, ClassVar, Generic, TypeVar

from gadgetry.boards.grid import Grid, Side
from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.boards.registry import Part
from gadgetry.encoders.options import EncodingOptions
from gadgetry.gadgets.claims import Combination, Field
from gadgetry.gadgets.findings import Condition
from gadgetry.gadgets.pencil.gadget import Gadget, Port, Symmetry
from gadgetry.gadgets.pencil.setting import Setting
from gadgetry.gadgets.pencil.terminator import Terminator
from gadgetry.gadgets.pencil.trial import Trial
from gadgetry.gadgets.sets import GadgetSet
from gadgetry.support.errors import InputError

Cell = TypeVar("Cell")

PortValues = Mapping[Port, Combination]


class AnyKit(ABC, Generic[Cell]):
    """Across every joint, exactly one of the two facing ports *holds* the signal.

    A variable gives a true literal away, wires pass it on, and a clause needs to hold one.
    """

    port_kinds: ClassVar[tuple[str, ...]]
    legend: ClassVar[str]
    # Whether docs/reductions.md proves that the settings and the conditions cover every real board.
    # The tiles of any other kit are also tried together.
    _is_proved: ClassVar[bool] = False
    # Whether its conditions choose fillings that fit each other. If not, each tile of a set must
    # work in every surrounding.
    _chooses_fillings: ClassVar[bool] = False

    @abstractmethod
    def is_token(self, token: str) -> bool: ...

    def turn_token(self, token: str, symmetry: Symmetry) -> str:
        return token

    @abstractmethod
    def fields(self, gadget: Gadget, port: Port) -> list[Field]:
        """The port's values. Raises InputError if its cell does not suit it."""

    @abstractmethod
    def signal(self, gadget: Gadget, port: Port, holds: bool) -> Combination:
        """The values that a lifted solution gives to the port."""

    @abstractmethod
    def holds(self, gadget: Gadget, port: Port, filling: Answer) -> bool:
        """Read the signal from an answer on the gadget's own cells."""

    @abstractmethod
    def cells(self, gadget: Gadget) -> list[Cell]:
        """The gadget's cells, in a form that can be laid beside any other's."""

    @abstractmethod
    def board(self, grid: Grid, cells: list[Cell]) -> Board: ...

    @abstractmethod
    def _setting(
        self,
        gadget: Gadget,
        values: PortValues,
        options: EncodingOptions,
        *,
        hostile: bool,
        relaxed: bool = True,
    ) -> Setting:
        """In the worst or the best surroundings. A relaxed one may leave filler out."""

    def _witness(self, tile_set: "TileSet", tile: Gadget, held: frozenset[Side]) -> Answer | None:
        """A filling that is chosen to suit the set's other tiles, if this kit chooses any."""
        return None

    @abstractmethod
    def conditions(self, tile_set: "TileSet") -> Iterator[Condition]:
        """What must hold for the set's tiles to affect each other through their ports alone."""

    def finish(self, board: Board, answer: Answer) -> None:
        """Fill in what the tiles' own fillings leave open."""

    def orientations(self, gadget: Gadget) -> Iterator[Gadget]:
        return gadget.orientations(self.turn_token)

    def alone(self, gadget: Gadget) -> Board:
        """The gadget as a board, for showing it."""
        return _alone(self, gadget)

    def by_port(self, gadget: Gadget, combination: Combination) -> PortValues:
        values = iter(combination)
        return {p: tuple(islice(values, len(self.fields(gadget, p)))) for p in gadget.ports}

    def all_fields(self, gadget: Gadget) -> Sequence[Field]:
        return [field for port in gadget.ports for field in self.fields(gadget, port)]


class Kit(AnyKit[Cell]):
    """A kit for a puzzle with no model, which makes up the surroundings of a gadget itself."""

    @abstractmethod
    def trial(self, gadget: Gadget, values: PortValues, *, hostile: bool) -> Trial:
        """Hostile surroundings give the gadget no help at all; the others give all they could."""

    def _setting(
        self,
        gadget: Gadget,
        values: PortValues,
        options: EncodingOptions,
        *,
        hostile: bool,
        relaxed: bool = True,
    ) -> Setting:
        return self.trial(gadget, values, hostile=hostile)._setting(relaxed, options)


@lru_cache(maxsize=64)
def _alone(kit: AnyKit[Any], gadget: Gadget) -> Board:
    return kit.board(gadget, kit.cells(gadget))


@dataclass(frozen=True)
class TileKit(Part):
    kit: AnyKit[Any]


def kit_for(puzzle: str) -> AnyKit[Any]:
    if (part := TileKit.find(puzzle)) is None:
        lacks = "no KIT that is a Kit, nor a MODEL with a ClueBoard"
        raise InputError(f"{puzzle} can have no gadgets, as its plug-in has {lacks}")
    return part.kit


# What a grid point needs: a role, and the role of the port on each side that has one.
Need = tuple[str, frozenset[tuple[Side, str]]]


def need(role: str, ports: Mapping[Side, str]) -> Need:
    return role, frozenset(ports.items())


def describe(wanted: Need) -> str:
    ports = ", ".join(f"{side.name} {role}" for side, role in sorted(wanted[1]))
    return f"{wanted[0]} with ports {ports}" if ports else wanted[0]


@dataclass(frozen=True, eq=False)
class TileSet(GadgetSet):
    gadgets: tuple[Gadget, ...]
    terminator: Terminator | None = None
    claims_parsimony: bool = False

    source: ClassVar[str] = "formula"

    @property
    def kit(self) -> AnyKit[Any]:
        return kit_for(self.puzzle)

    @property
    def size(self) -> int:
        return self.gadgets[0].rows

    @cached_property
    def overlap(self) -> int:
        """Every tile has this many rows in common with a neighbour, even one with no port."""
        return max((gadget.overlap for gadget in self.gadgets), default=0)

    @property
    def pitch(self) -> int:
        return self.size - self.overlap

    @property
    def has_crossover(self) -> bool:
        return any(gadget.role == "crossover" for gadget in self.gadgets)

    @property
    def is_two_valued(self) -> bool:
        """Whether its wires carry false as well as true. Others may lose a true on the way."""
        return any(gadget.role == "split" for gadget in self.gadgets)

    @cached_property
    def tiles(self) -> list[Gadget]:
        """Every gadget in every orientation that it allows."""
        return [tile for gadget in self.gadgets for tile in self.kit.orientations(gadget)]

    def find(self, wanted: Need) -> Gadget | None:
        """A port with no role fits any."""
        role, ports = wanted[0], dict(wanted[1])
        for tile in self.tiles:
            fits = all(p.side in ports and p.role in ("", ports[p.side]) for p in tile.ports)
            if tile.role == role and len(tile.ports) == len(ports) and fits:
                return tile
        return None

    def tile_for(self, wanted: Need) -> Gadget:
        tile = self.find(wanted)
        if tile is None:
            raise InputError(f"the set has no {describe(wanted)}", source=self.name)
        return tile
