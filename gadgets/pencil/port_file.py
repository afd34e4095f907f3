"""Reading a gadget's ports: where they lie, and the names of their states."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product
from math import prod

from gadgetry.boards.grid import SIDES, Position, Side, moved
from gadgetry.encoders.model.compiler import Compiler
from gadgetry.encoders.model.language import Kind, spot_at
from gadgetry.encoders.model.model import Marks
from gadgetry.encoders.model.open_graphs import ends_of, ends_within
from gadgetry.encoders.model.pattern import Pattern
from gadgetry.gadgets.claims import State, refuse_clashing_names
from gadgetry.gadgets.pencil.gadget import Gadget, GadgetCell, Port, Site, StatePattern, matches
from gadgetry.gadgets.pencil.ports import DRAWN, Conventions, OwnCell
from gadgetry.support.errors import InputError, blaming, counted, quoted
from gadgetry.support.limits import natural, refuse_above
from gadgetry.support.toml_files import TomlTable

PORT_ROLES = ("positive", "negative", "input", "output", "drain")
_DRAWN_KEYS = ("cells", "of", "states", "only", "side", "role")
_TILE_KEYS = ("kind", "role", "cell", "side", "reach", "mark")
_MOST_SITES = 64
_MOST_PATTERNS = 256
_MOST_TILE_COMBINATIONS = 4096
_TRUTHS = {"false": 0, "true": 1}


def with_ports(
    gadget: Gadget,
    table: TomlTable,
    mapped: Mapping[str, Sequence[Position]],
    of_parts: Mapping[str, Port],
    *,
    is_first_format: bool,
) -> Gadget:
    """A drawn port's cell beyond the outline joins the gadget, unless it only names a line."""
    ports: list[Port] = []
    for name in dict.fromkeys([*table.entries, *mapped]):
        with blaming(table.text.name, table.line_of(name)):
            if not (name.isascii() and name.isidentifier()):
                raise InputError(f"a port's name must be letters, digits and _, not {quoted(name)}")
            refuse_clashing_names([name])
            if not isinstance(table.entries.get(name, {}), dict):
                cause = f"a port is written as {name}.cells = [[ROW, COLUMN]]"
                raise InputError(f"{cause}, and any other key must come before [ports]")
            own = table.table(name)
            if is_first_format or not (name in mapped or {"cells", "of"} & own.entries.keys()):
                port = _on_a_side(gadget, name, own, ports)
            else:
                port = _drawn(gadget, name, own, mapped.get(name), of_parts)
            ports.append(replace(port, role=own.choice("role", PORT_ROLES, default="")))
    joined = (site.position for port in ports for site in port.sites if not site.side)
    gadget = replace(gadget, cells=dict.fromkeys(joined, GadgetCell()) | dict(gadget.cells))

    rules = Compiler(gadget.model, gadget.scene) if DRAWN in (p.kind for p in ports) else None
    amount = 1
    for index, port in enumerate(ports):
        with blaming(table.text.name, table.line_of(port.name)):
            if rules and port.kind == DRAWN:
                port = replace(port, options=tuple(_options(rules, site) for site in port.sites))
                ports[index] = _with_states(port, table.table(port.name))
            else:
                amount *= prod(each.state_count for each in port.kind.readings(gadget, port))
                refuse_above(_MOST_TILE_COMBINATIONS, amount, "combinations of port values")
    return replace(gadget, ports=tuple(ports))


def _stated_side(table: TomlTable, name: str) -> Side | None:
    stated = table.choice("side", [side.name.lower() for side in SIDES], default="")
    return Side.__members__.get((stated or name).upper())


def _on_a_side(gadget: Gadget, name: str, table: TomlTable, others: Sequence[Port]) -> Port:
    """Read a port of a tile's kind, which lies on the border of its grid."""
    table.allow_only(_TILE_KEYS)
    conventions = Conventions.of(gadget.puzzle)
    kinds = {kind.name: kind for kind in conventions.port_kinds}
    if getattr(gadget.board_class, "answer_kind", "") == "lamps":  # as stored files name it
        kinds["lamp"] = kinds["cell"]
    side, position = _place_on_the_border(gadget, name, table)
    kind = kinds[table.choice("kind", kinds, None if conventions.needs_kind else next(iter(kinds)))]
    reach, (down, right) = table.optional("reach", int) or 0, side.step
    if reach and not kind.overlap:
        raise InputError("only a shared port has a reach")
    if not 0 <= reach < gadget.grid.size:
        raise InputError("the port reaches beyond the grid")
    along = sorted(range(-reach, reach + 1), key=abs)
    sites = tuple(Site(moved(position, (right * far, down * far))) for far in along)
    if position in gadget.filler:
        raise InputError(f"the port {name} cannot be on filler")
    if not all(site.position in gadget.cells for site in sites):
        raise InputError("the port reaches beyond the grid")
    if gadget.cells[position].is_unknown and not isinstance(kind, OwnCell):
        raise InputError(f"the cell of the port {name} must be known")
    for other in others:
        if not set(other.sites).isdisjoint(sites):
            raise InputError(f"the ports {other.name} and {name} have a cell in common")
    marks, mark = gadget.model.marks, table.optional("mark", int)
    if mark is not None and not (
        isinstance(kind, OwnCell) and (mark in marks if marks else mark > 0)
    ):
        raise table.error(
            "mark", f"a {kind.name} port of {gadget.puzzle} cannot read the mark {mark}"
        )
    return Port(name, kind, sites, side, mark=mark or min(marks, default=1))


def _place_on_the_border(gadget: Gadget, name: str, table: TomlTable) -> tuple[Side, Position]:
    """A port is in the middle of the side that it is named after, unless it says otherwise."""
    grid, side, is_stated = gadget.grid, _stated_side(table, name), "side" in table.entries
    match table.optional("cell", list):
        case None if side is not None:
            border = grid.border(side)
            return side, grid.position(border[len(border) // 2])
        case None:
            raise InputError(f"the port {name} needs one of: cells, cell, side, a place on the map")
        case [int(row), int(column)]:
            position = (row - 1 - gadget.margin, column - 1 - gadget.margin)
            sides = [s for s in SIDES if grid.cell_at(*position) in grid.border(s)]
            if side in sides or (len(sides) == 1 and not is_stated):
                return side if side in sides else sides[0], position
            if sides and not is_stated:
                raise InputError(f"the port {name} is in a corner, so it needs a side")
            where = side.name if side and is_stated else "grid"
            raise InputError(f"the port {name} is not on the {where} border")
    raise InputError("a port's cell must be [ROW, COLUMN], counted from 1")


def _drawn(
    gadget: Gadget,
    name: str,
    table: TomlTable,
    mapped: Sequence[Position] | None,
    of_parts: Mapping[str, Port],
) -> Port:
    table.allow_only(_DRAWN_KEYS)
    listed, inherited = table.optional("cells", list), table.optional("of", str)
    if [mapped, listed, inherited].count(None) != 2:
        raise InputError(f"the port {name} needs one of: cells, a part's port, a place on the map")
    if inherited is not None:
        if inherited not in of_parts:
            known = ", ".join(of_parts) or "none"
            raise InputError(f"no part has a port {quoted(inherited)}; the ports are: {known}")
        port = replace(of_parts[inherited], name=name)
        return replace(port, side=_stated_side(table, name)) if port.kind == DRAWN else port

    if listed and isinstance(listed[0], int):  # one cell may stand for a list
        listed = [listed]
    given = [Site(position) for position in mapped] if mapped else [*map(_site, listed or ())]
    has_lines = gadget.model.kind in (Marks.LINES, Marks.EDGES)
    sites, grid, margin = [], gadget.grid, gadget.margin
    for (row, column), side in given:
        place = f"row {row + 1}, column {column + 1}"
        if not (-1 <= row <= grid.rows + 2 * margin and -1 <= column <= grid.columns + 2 * margin):
            raise InputError(f"{place} is neither on the grid nor next to it")
        site = Site((row - margin, column - margin), side)
        if site.position not in gadget.cells and gadget.board_class.has_rooms and not side:
            raise InputError(f"{place} is outside, and a port's cell needs a room")
        if side and not has_lines:
            raise InputError(f"a port of {gadget.puzzle} is made of cells, and has no side")
        sites += [site._replace(side=s) for s in SIDES] if has_lines and not side else [site]
    within = ends_within(gadget.model, gadget.scene.cells)
    if has_lines and any(within.isdisjoint(ends_of(gadget.model, x.line)) for x in sites):
        raise InputError(f"a line of the port {name} does not touch the gadget")
    if not sites or len(set(sites)) < len(sites):
        raise InputError(f"the port {name} needs some cells, each of them once")
    refuse_above(_MOST_SITES, len(sites), "cells in a port")
    return Port(name, DRAWN, tuple(sites), _stated_side(table, name))


def _site(entry: object) -> Site:
    match entry:
        case [int(row), int(column)]:
            return Site((row - 1, column - 1))
        case [int(row), int(column), str(side)] if side.upper() in Side.__members__:
            return Site((row - 1, column - 1), Side[side.upper()])
    raise InputError('a port\'s cell is [ROW, COLUMN], counted from 1, or [ROW, COLUMN, "SIDE"]')


def _options(rules: Compiler, site: Site) -> Sequence[int]:
    """Give the numbers that a site can show. They do not depend on the clues, or a clue that spoils
    a state would also excuse it."""
    if rules.model.has_lines:
        return range(2)
    spot = spot_at(*site.position)
    room = rules.room_of.get(spot, [])
    marks = rules.model.marks or range(1, max(2, len(room)) + 1)
    stated = [(p, 0) for rule in rules.model.rules for p in rules.cell_patterns(rule)]
    if room:
        stated += [(feature.pattern, spot - feature.spot) for feature in rules.room_features(room)]
    return marks if any(_wants_a_mark(*each) for each in stated) else (0, *marks)


def _wants_a_mark(pattern: Pattern, spot: int) -> bool:
    marks = {x for (at, kind, _), x in pattern.facts.items() if (at, kind) == (spot, Kind.MARK)}
    return any(clause and marks.issuperset(clause) for clause in pattern.cnf.clauses)


def _with_states(port: Port, table: TomlTable) -> Port:
    states = table.table("states")
    named: dict[State, Sequence[StatePattern]] = {}
    for word in states.entries:
        with states.blaming(word):
            if (state := _state_named(word)) in named:
                raise InputError(f"the port {port.name} has the state {state} twice")
            named[state] = [_pattern(port, text) for text in states.several(word, str)]
            refuse_above(_MOST_PATTERNS, sum(map(len, named.values())), "patterns in a port")
            if not named[state]:
                raise InputError(f"the state {word} needs a pattern")
    for one, other in combinations(named, 2):
        if any(matches(*pair) for pair in product(named[one], named[other])):
            raise InputError(f"the states {one} and {other} of the port {port.name} overlap")
    if len(set(map(type, named))) > 1:
        raise InputError(f"name the states of {port.name} with words or with numbers, not both")
    only = table.entries.get("only", port.has_only_names)
    if not isinstance(only, bool) or (only and not (named or port.named)):
        raise InputError("'only' is true or false, and needs named states")
    return replace(port, named=named or port.named, has_only_names=only)


def _state_named(word: str) -> State:
    if (number := _TRUTHS.get(word.lower(), natural(word))) is not None:
        return number
    if not (word.isascii() and word.isidentifier()):
        raise InputError(f"a state's name is a number or a word, and {quoted(word)} is not")
    return word


def _pattern(port: Port, text: str) -> StatePattern:
    words = text.split()
    if len(words) == 1 and len(port.sites) > 1:
        words = list(words[0])
    if len(words) != len(port.sites):
        wanted = counted(len(port.sites), "value")
        raise InputError(
            f"a state of {port.name} has {wanted}, and {quoted(text)} has {len(words)}"
        )
    for word, options in zip(words, port.options, strict=True):
        if word != "*" and natural(word) not in options:
            choices = ", ".join(map(str, options))
            raise InputError(f"a cell of {port.name} takes {choices} or *, not {quoted(word)}")
    return tuple(map(natural, words))
