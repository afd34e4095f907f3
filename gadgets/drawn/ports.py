"""Reading a gadget's ports: their sites, and the names of their states."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product

from gadgetry.boards.grid import SIDES, Position, Side
from gadgetry.encoders.model.compiler import Compiler
from gadgetry.encoders.model.language import Kind, spot_at
from gadgetry.encoders.model.model import Marks
from gadgetry.encoders.model.pattern import Pattern as RulePattern
from gadgetry.gadgets.claims import refuse_clashing_names
from gadgetry.gadgets.drawn.gadget import (
    DrawnCell,
    DrawnGadget,
    DrawnPort,
    Pattern,
    Site,
    State,
    matches,
)
from gadgetry.gadgets.drawn.open_graphs import ends_of, ends_within
from gadgetry.support.errors import InputError, blaming, counted, quoted
from gadgetry.support.limits import natural, refuse_above
from gadgetry.support.toml_files import TomlTable

_KEYS = ("cells", "of", "states", "only")
_MOST_SITES = 64
_MOST_PATTERNS = 256
_TRUTHS = {"false": 0, "true": 1}


def with_ports(
    gadget: DrawnGadget,
    table: TomlTable,
    mapped: Mapping[str, Sequence[Position]],
    of_parts: Mapping[str, DrawnPort],
) -> DrawnGadget:
    """A port's cell beyond the outline joins the gadget, unless it only names a line."""
    ports = []
    for name in dict.fromkeys([*table.entries, *mapped]):
        with blaming(table.text.name, table.line_of(name)):
            if not (name.isascii() and name.isidentifier()):
                raise InputError(f"a port's name must be letters, digits and _, not {quoted(name)}")
            refuse_clashing_names([name])
            if not isinstance(table.entries.get(name, {}), dict):
                cause = f"a port is written as {name}.cells = [[ROW, COLUMN]]"
                raise InputError(f"{cause}, and any other key must come before [ports]")
            ports.append(_located(gadget, name, table.table(name), mapped.get(name), of_parts))
    cells = dict(gadget.cells)
    for position in (site.position for port in ports for site in port.sites if not site.side):
        cells[position] = cells.get(position, DrawnCell())._replace(is_optional=True)
    gadget = replace(gadget, cells=cells)

    rules = Compiler(gadget.kit.model, gadget.scene)
    for index, port in enumerate(ports):
        with blaming(table.text.name, table.line_of(port.name)):
            port = replace(port, options=tuple(_options(rules, site) for site in port.sites))
            ports[index] = _with_states(port, table.table(port.name))
    return replace(gadget, ports=tuple(ports))


def _located(
    gadget: DrawnGadget,
    name: str,
    table: TomlTable,
    mapped: Sequence[Position] | None,
    of_parts: Mapping[str, DrawnPort],
) -> DrawnPort:
    table.allow_only(_KEYS)
    listed, inherited = table.optional("cells", list), table.optional("of", str)
    if [mapped, listed, inherited].count(None) != 2:
        raise InputError(f"the port {name} needs one of: cells, a part's port, a place on the map")
    if inherited is not None:
        if inherited not in of_parts:
            known = ", ".join(of_parts) or "none"
            raise InputError(f"no part has a port {quoted(inherited)}; the ports are: {known}")
        return replace(of_parts[inherited], name=name)

    if listed and isinstance(listed[0], int):  # one cell may stand for a list
        listed = [listed]
    given = [Site(position) for position in mapped] if mapped else [*map(_site, listed or ())]
    has_lines = gadget.kit.model.kind in (Marks.LINES, Marks.EDGES)
    sites = []
    for site in given:
        (row, column), grid = site.position, gadget.grid
        place = f"row {row + 1}, column {column + 1}"
        if not (-1 <= row <= grid.rows and -1 <= column <= grid.columns):
            raise InputError(f"{place} is neither on the grid nor next to it")
        if site.position not in gadget.cells and gadget.scene.rooms:
            raise InputError(f"{place} is outside, and a port's cell needs a room")
        if site.side and not has_lines:
            raise InputError(f"a port of {gadget.puzzle} is made of cells, and has no side")
        sites += [site._replace(side=s) for s in SIDES] if has_lines and not site.side else [site]
    within = ends_within(gadget.kit.model, gadget.scene.cells)
    if has_lines and any(within.isdisjoint(ends_of(gadget.kit.model, x.line)) for x in sites):
        raise InputError(f"a line of the port {name} does not touch the gadget")
    if not sites or len(set(sites)) < len(sites):
        raise InputError(f"the port {name} needs some cells, each of them once")
    refuse_above(_MOST_SITES, len(sites), "cells in a port")
    return DrawnPort(name, tuple(sites))


def _site(entry: object) -> Site:
    match entry:
        case [int(row), int(column)]:
            return Site((row - 1, column - 1))
        case [int(row), int(column), str(side)] if side.upper() in Side.__members__:
            return Site((row - 1, column - 1), Side[side.upper()])
    raise InputError('a port\'s cell is [ROW, COLUMN], counted from 1, or [ROW, COLUMN, "SIDE"]')


def _options(rules: Compiler, site: Site) -> Sequence[int]:
    """They do not depend on the clues, or a clue that spoils a state would also excuse it."""
    if rules.model.has_lines:
        return range(2)
    spot = spot_at(*site.position)
    room = rules.room_of.get(spot, [])
    marks = rules.model.marks or range(1, max(2, len(room)) + 1)
    stated = [(p, 0) for rule in rules.model.rules for p in rules.cell_patterns(rule)]
    if room:
        stated += [(feature.pattern, spot - feature.spot) for feature in rules.room_features(room)]
    return marks if any(_wants_a_mark(*each) for each in stated) else (0, *marks)


def _wants_a_mark(pattern: RulePattern, spot: int) -> bool:
    marks = {x for (at, kind, _), x in pattern.facts.items() if (at, kind) == (spot, Kind.MARK)}
    return any(clause and marks.issuperset(clause) for clause in pattern.cnf.clauses)


def _with_states(port: DrawnPort, table: TomlTable) -> DrawnPort:
    states = table.table("states")
    named: dict[State, Sequence[Pattern]] = {}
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


def _pattern(port: DrawnPort, text: str) -> Pattern:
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
