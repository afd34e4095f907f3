"""What a reduction needs of a tile in each role, and which tiles it needs."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, combinations, islice, permutations, product

from gadgetry.boards.grid import SIDES, Side
from gadgetry.gadgets.findings import Condition, Counterexample
from gadgetry.gadgets.pencil.gadget import EMPTY, PASSIVE, TILES, Gadget, Port
from gadgetry.gadgets.sets import FIVE_TILES, T_METACELL
from gadgetry.gadgets.tiles import two_valued
from gadgetry.gadgets.tiles.conditions import condition_on_gadgets
from gadgetry.gadgets.tiles.tile_set import Need, TileSet, describe, need
from gadgetry.support.errors import with_article

Group = frozenset[Port]

# The ports of each role, the drain aside.
_PORT_ROLES: dict[str, list[tuple[str, ...]]] = {
    "blank": [()],
    "wire": [("input", "output")],
    "crossover": [("input", "input", "output", "output")],
    "variable": [("positive", "negative", "negative")],
    "clause": [("input", "input"), ("input", "input", "input")],
    "join": [("input", "input", "output")],
    "reservoir": [()],
}
_DRAINED = ("variable", "clause", "join")


def role_conditions(tile_set: TileSet) -> Iterator[Condition]:
    statement = (
        "no claim lets a tile forge a true literal, and each allows what a model needs of it"
    )
    if tile_set.is_two_valued:
        statement = "each claim allows just the values that the tile's role does"
    if tile_set.scheme != T_METACELL:
        yield condition_on_gadgets(tile_set, "roles", statement, partial(_objection, tile_set))
    missing = next((wanted for wanted in needs(tile_set) if not tile_set.find(wanted)), None)
    lack = f"no {describe(missing)}" if missing else None
    if tile_set.is_two_valued:
        lack = lack or two_valued.lack(two_valued.parts_of(tile_set))
    fault = Counterexample("coverage", tile_set.name, f"the set has {lack}") if lack else None
    statement = "there is a tile for every arrangement of ports that a layout can ask for"
    yield Condition("coverage", statement, fault)


def needs(tile_set: TileSet) -> Iterator[Need]:
    if tile_set.scheme == T_METACELL:
        return placed_needs("metacell", ("",) * 3)
    if tile_set.scheme == FIVE_TILES:
        reservoirs = [need("reservoir", {})] * tile_set.has_filler
        return chain(five_tile_needs(crossover=tile_set.has_crossover), reservoirs)
    if not tile_set.is_two_valued:
        return all_needs(crossover=tile_set.has_crossover, flows=tile_set.terminator is not None)
    parts = two_valued.parts_of(tile_set)
    shapes = ((role, shape) for role, shapes in two_valued.SHAPES.items() for shape in shapes)
    placed = (placed_needs(role, shape) for role, shape in shapes if (role, len(shape)) in parts)
    return chain.from_iterable(placed)


def used_tiles(tile_set: TileSet) -> list[Gadget]:
    return list(dict.fromkeys(filter(None, map(tile_set.find, needs(tile_set)))))


def five_tile_needs(*, crossover: bool) -> Iterator[Need]:
    """A wire serves as a clause of two, and a variable's positive port faces no other."""
    for role, ports in all_needs(crossover=crossover):
        stems = [side.opposite for side, port_role in ports if port_role == "positive"]
        if (role, len(ports)) != ("clause", 2) and dict(ports).keys().isdisjoint(stems):
            yield role, ports


def all_needs(*, crossover: bool, flows: bool = False) -> Iterator[Need]:
    """Balls flow between the tiles of a set that has a terminator."""
    absent = {"join": not flows, "crossover": not (flows or crossover), "reservoir": True}
    for role, shapes in _PORT_ROLES.items():
        if absent.get(role):
            continue
        for shape in shapes:
            roles = (*shape, "drain") if flows and role in _DRAINED else shape
            if flows and shape.count("input") == 3:  # a join and a clause of two stand in
                continue
            yield from placed_needs(role, roles)


def placed_needs(role: str, port_roles: Sequence[str]) -> Iterator[Need]:
    for sides in permutations(SIDES, len(port_roles)):
        ports = dict(zip(sides, port_roles, strict=True))
        if role != "crossover" or ports[Side.N] != ports[Side.S]:
            yield need(role, ports)


def demands(gadget: Gadget, ports: Sequence[Port]) -> tuple[list[Group], list[Group]]:
    """The groups in each of which some port must hold, and the sets that must be able to."""
    if gadget.role not in _PORT_ROLES or (gadget.role, len(ports)) == ("variable", 1):
        return [], _allowed_groups(gadget)
    everything = frozenset(ports)
    subsets = [frozenset(c) for size in range(1, 4) for c in combinations(ports, size)]
    if gadget.role == "variable":
        positive = frozenset(port for port in ports if port.role == "positive")
        negative = everything - positive
        return [positive | {port} for port in ports if port in negative], [positive, negative]
    if gadget.role == "clause":
        return [everything], subsets
    if gadget.role == "join":
        output = frozenset(port for port in ports if port.role == "output")
        return [everything], [output, *(subset for subset in subsets if not subset & output)]
    if gadget.role == "crossover":
        level = frozenset(port for port in ports if port.side in (Side.W, Side.E))
        groups = [level, everything - level]
    else:
        groups = [everything] if ports else []
    in_order = ([port for port in ports if port in group] for group in groups)
    return groups, list(map(frozenset, product(*in_order)))


def _allowed_groups(tile: Gadget) -> list[Group]:
    """For a tile of a two-valued set."""
    allowed = two_valued.holdings(tile.role, two_valued.port_roles(tile), allowed=True)
    return [frozenset(port for port in tile.ports if port.side in held) for held in allowed]


def _shape_objection(tile_set: TileSet, role: str, ports: Sequence[Port]) -> str | None:
    roles = sorted(port.role for port in ports)
    if tile_set.is_two_valued:
        shapes, undirected = two_valued.SHAPES.get(role), role in two_valued.UNDIRECTED
        if shapes is None or tile_set.terminator or tile_set.scheme:
            return "a set with a split tile is two-valued, and so has no join, terminator or scheme"
    else:
        shapes, undirected = _PORT_ROLES.get(role), role not in ("variable", "join")
        if shapes is None:
            return f"only a two-valued set has the role {role}, and such a set has a split tile"
    undirected &= not any(roles)
    if not any(len(s) == len(roles) and (undirected or sorted(s) == roles) for s in shapes):
        wanted = " or ".join(map(str, map(list, shapes)))
        return f"{with_article(role)} needs these ports: {wanted}"
    return None


def _objection(tile_set: TileSet, gadget: Gadget) -> str | None:
    ports = [port for port in gadget.ports if port.role != "drain" or tile_set.is_two_valued]
    if objection := _shape_objection(tile_set, gadget.role, ports):
        return objection
    if gadget.claim is None or gadget.claim.may is None:
        return "a tile of a set needs a claim of which states are possible"
    groups, wanted = demands(gadget, ports)
    signals = {p: {h: p.kind.signal(gadget, p, h) for h in (True, False)} for p in gadget.ports}
    required = set()
    for states in sorted(gadget.claim.may):
        rest = iter(states)
        values = {p: tuple(islice(rest, len(each))) for p, each in gadget.port_readings.items()}
        # A port's first value is its signal; a lifted solution also fixes the others.
        if any(values[p][0] not in (signals[p][True][0], signals[p][False][0]) for p in values):
            return f"the claim allows {states}, which has a value that is no signal"
        held = frozenset(port for port in ports if values[port][0] == signals[port][True][0])
        if starved := next((group for group in groups if not group & held), None):
            return f"the claim lets none of {_names(starved)} hold the signal"
        if tile_set.is_two_valued and held not in _allowed_groups(gadget):
            return f"the claim lets just {_names(held)} hold the signal, which its role forbids"
        # Other sets get their fillings from the condition "composition".
        is_sure = not tile_set.own_conventions or gadget.claim.requires(states)
        if is_sure and all(values[port] in signals[port].values() for port in values):
            required.add(held)
    for held in wanted:
        if held not in required:
            return f"the claim does not let just {_names(held)} hold the signal"
    if tile_set.own_conventions and gadget.surroundings not in (PASSIVE, TILES):
        return "a tile for this puzzle must work in all passive surroundings"
    if gadget.surroundings == EMPTY:
        return "a tile has neighbours, so its claim cannot be for empty surroundings"
    return None


def _names(ports: Group) -> str:
    return ", ".join(sorted(port.name for port in ports)) or "no port"
