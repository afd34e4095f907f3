"""Whether a puzzle's numbers are mere names, so that each tile can be given its own."""

from collections.abc import Hashable, Iterable, Iterator

from gadgetry.boards.grid import Side
from gadgetry.encoders.model.compiler import Compiler
from gadgetry.encoders.model.language import (
    AllOf,
    AtLeast,
    Fact,
    InRoom,
    Kind,
    Not,
    Sight,
    position_of,
)
from gadgetry.encoders.model.pattern import Pattern
from gadgetry.gadgets.pencil.gadget import Gadget

STATEMENT = (
    "a number's rules only ask whether cells in its row or column have the same number, and are"
    " the same for the numbers up to 50 and for some large ones"
)
_NUMBERS = [*range(1, 51), 100, 997, 65_536]
_Look = tuple[int, frozenset[Side], str]  # from which spot, which ways, and for which clue


def _form(
    thing: object, clue: str, looks: list[_Look], spot: int = 0, way: frozenset[Side] = frozenset()
) -> Hashable:
    """Describe a fact without the clue's name, and note where it looks for which clue."""
    match thing:
        case Fact(offset, Kind.CLUE, str(named)):
            looks.append((spot + offset, way, named))
            return offset, named == clue
        case Fact(offset, kind, detail):
            return offset, kind, _form(detail, clue, looks, spot + offset, way)
        case Sight(side, target, clear):
            return side, _form((target, clear), clue, looks, spot, way | {side})
        case Not(inner):
            return "not", _form(inner, clue, looks, spot, way)
        case AllOf(parts):
            return _form(parts, clue, looks, spot, way)
        case InRoom(member):  # a room reaches every way
            return "room", _form(member, clue, looks, spot, frozenset(Side))
        case AtLeast() | tuple():
            return tuple(_form(part, clue, looks, spot, way) for part in thing)
    return repr(thing)


def _forms(patterns: Iterable[Pattern], clue: str, looks: list[_Look]) -> Iterator[Hashable]:
    for pattern in patterns:
        facts = tuple(_form(Fact(*key), clue, looks) for key in pattern.facts)
        yield facts, tuple(map(tuple, pattern.cnf.clauses)), len(pattern.deferred)


def objection_to_renumbering(tile: Gadget) -> str | None:
    rules, board = Compiler(tile.model, tile.scene._replace(clues={})), tile.board_class
    numbers = list(map(str, _NUMBERS))
    if board.has_rooms or not all(map(board.is_clue, numbers)):
        return "its boards have rooms, or cannot have every number"
    if not all(clue.isdigit() and int(clue) for clue in tile.scene.clues.values()):
        return "it has a clue that is no number from 1 up"
    looks: list[_Look] = []
    list(_forms((p for rule in tile.model.rules for p in rules.cell_patterns(rule)), "", looks))
    if looks:
        return "a rule for each cell names a number"
    forms = set()
    for clue in numbers:
        looks = []
        forms.add(
            tuple(_forms((each.pattern for each in rules.clue_features(0, clue)), clue, looks))
        )
        if not looks:
            return "no rule compares its numbers"
        for spot, way, named in looks:
            row, column = position_of(spot)
            is_in_line = (not row and way <= {Side.E, Side.W}) or (
                not column and way <= {Side.N, Side.S}
            )
            if named != clue or not is_in_line:
                return f"the rules of a {clue} look for a {named}, or beyond its row and column"
        if len(forms) > 1:
            return f"the rules of a {clue} differ from those of a 1"
    return None
