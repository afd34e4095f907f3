"""The roles in a two-valued set, whose wires carry false as faithfully as true.

A joint's value is true if the input port there holds the signal, and false if the output does.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import combinations

from gadgetry.boards.grid import Side
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.tiles.tile_set import TileSet

GATES: dict[str, Callable[[bool, bool], bool]] = {
    "and": lambda a, b: a and b,
    "or": lambda a, b: a or b,
    "nand": lambda a, b: not (a and b),
    "nor": lambda a, b: not (a or b),
    "xor": lambda a, b: a != b,
}
# The ports that a tile in each role may have.
SHAPES: dict[str, list[tuple[str, ...]]] = {
    "blank": [()],
    "wire": [("input", "output")],
    "crossover": [("input", "input", "output", "output")],
    "variable": [("output",)],
    "split": [("input", "output", "output")],
    "not": [("input", "output")],
    **{gate: [("input", "input", "output")] for gate in GATES},
    "clause": [("input",) * width for width in (1, 2, 3)],
    "one-in-three": [("input",) * 3],
}
# These treat their ports alike, so the ports need no roles.
UNDIRECTED = ("blank", "wire", "crossover", "variable", "not", "clause", "one-in-three")
_ESSENTIAL = (("blank", 0), ("wire", 2), ("variable", 1), ("split", 3))

# A role, and a number of ports.
Part = tuple[str, int]


def parts_of(tile_set: TileSet) -> frozenset[Part]:
    """What the set has, and what every such set needs."""
    return frozenset({*_ESSENTIAL, *((tile.role, len(tile.ports)) for tile in tile_set.gadgets)})


def lack(parts: Collection[Part]) -> str | None:
    """What is missing, if these parts cannot express every formula."""
    roles = {role for role, _ in parts}
    if "one-in-three" in roles:
        return None
    if roles.isdisjoint(("not", "nand", "nor")):
        return "no negation: it needs a not, nand, nor or one-in-three tile"
    if "clause" not in roles:
        return "nothing that insists on true: it needs a clause or a one-in-three tile"
    if ("clause", 3) not in parts and roles.isdisjoint(("and", "or", "nand", "nor")):
        return "no and, or, nand or nor, and no clause or one-in-three with three inputs"
    return None


def allows(role: str, ports: Mapping[Side, str], held: Collection[Side]) -> bool:
    """Whether a tile must be able to hold the signal on just these sides. If not, it must not."""
    inputs = [side in held for side, kind in ports.items() if kind == "input"]
    outputs = [side not in held for side, kind in ports.items() if kind == "output"]
    match role:
        case "wire" | "one-in-three":
            return len(held) == 1
        case "not":
            return len(held) != 1
        case "crossover":
            return all((side in held) != (side.opposite in held) for side in ports)
        case "clause":
            return bool(held)
        case "split":
            return len({*inputs, *outputs}) == 1
    return role not in GATES or [GATES[role](*inputs)] == outputs


def holdings(role: str, ports: Mapping[Side, str], *, allowed: bool) -> Iterator[frozenset[Side]]:
    """The sets of sides on which a tile may hold the signal, or else those on which it may not."""
    subsets = (c for size in range(len(ports) + 1) for c in combinations(ports, size))
    return (frozenset(held) for held in subsets if allows(role, ports, held) == allowed)


def port_roles(tile: Gadget) -> dict[Side, str]:
    return {port.side: port.role for port in tile.ports if port.side}
