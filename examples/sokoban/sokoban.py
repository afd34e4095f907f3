"""Sokoban as a plug-in: push every box on to a goal. docs/games.md walks through this file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import inf
from textwrap import dedent, wrap
from typing import ClassVar, NamedTuple, Self
from xml.etree import ElementTree

from gadgetry.plugin import (
    Canvas,
    Fact,
    Game,
    IllegalMove,
    InputError,
    LocalAction,
    LocalActions,
    Picture,
    Surroundings,
)

Square = tuple[int, int]  # row and column, from 1
Rows = Sequence[tuple[int, str]]  # each with the number of its line in the file

STEPS = {"l": (0, -1), "u": (-1, 0), "r": (0, 1), "d": (1, 0)}
FLOOR, PLAYERS, BOXES, GOALS = " -_", "@+", "$*", ".+*"
CHARACTERS = "#" + FLOOR + PLAYERS + BOXES + GOALS
LONGEST_SIDE = 200
MOST_MOVES = 1_000_000  # on one line
# As in "Solution: ", "Solution/Moves", "Solution (12/3)", "Solution 12/3" and "Solution ".
SOLUTION_HEADING = r"(?i)^solution([^:]*:|/\w+| *\([^()]*[/mp][^()]*\)| [0-9/ ]*$|\b)"


class Position(NamedTuple):
    player: Square
    boxes: frozenset[Square]


def beside(square: Square, direction: str) -> Square:
    down, right = STEPS[direction]
    return square[0] + down, square[1] + right


@dataclass(frozen=True)
class Sokoban(Game[Position]):
    puzzle: ClassVar[str] = "sokoban"
    ending: ClassVar[str] = ".xsb"
    other_endings: ClassVar[Sequence[str]] = (".sok", ".slc")

    walls: frozenset[Square]
    floor: frozenset[Square]  # where the player could walk if there were no boxes
    goals: frozenset[Square]
    first: Position

    # The rules

    @property
    def start(self) -> Position:
        return self.first

    def conceivable_moves(self, state: Position) -> list[str]:
        """As usual, a push is a capital."""
        return [x.upper() if beside(state.player, x) in state.boxes else x for x in STEPS]

    def play(self, state: Position, move: str) -> Position:
        direction = self.check_notation(move)
        ahead = beside(state.player, direction)
        if ahead in self.walls:
            raise IllegalMove("wall", "there is a wall in the way")
        if ahead not in state.boxes:
            return Position(ahead, state.boxes)
        beyond = beside(ahead, direction)
        if beyond in self.walls or beyond in state.boxes:
            raise IllegalMove("blocked", "the box cannot move")
        return Position(ahead, state.boxes - {ahead} | {beyond})

    def unsolved(self, state: Position) -> str | None:
        empty = self.goals - state.boxes
        return "the goal in row {}, column {} has no box".format(*min(empty)) if empty else None

    def facts(self, state: Position) -> set[Fact]:
        return {(state.player, "player"), *((box, "box") for box in state.boxes)}

    # A hint for search

    def estimate(self, state: Position) -> float:
        """Each box's pushes to a goal, and then the player's way to the nearest box on none."""
        pushes = sum(self.pushes_to_a_goal.get(box, inf) for box in state.boxes)
        row, column = state.player
        ways = (abs(row - r) + abs(column - c) for r, c in state.boxes - self.goals)
        return pushes + min(ways, default=0) / LONGEST_SIDE

    @cached_property
    def pushes_to_a_goal(self) -> dict[Square, int]:
        """For a box with no other in its way. A square that is left out is a dead end."""
        pushes, queue = dict.fromkeys(self.goals, 0), list(self.goals)
        for square in queue:
            for direction in STEPS:
                before = beside(square, direction)
                if before not in pushes and {before, beside(before, direction)} <= self.floor:
                    pushes[before] = pushes[square] + 1
                    queue.append(before)
        return pushes

    # Moves as text

    def check_notation(self, move: str) -> str:
        if move.lower() not in STEPS:
            raise InputError(f"expected the letters l, u, r and d, found '{move[:40]}'")
        return move.lower()

    def moves_in(self, line: str) -> list[str]:
        """LURD, perhaps with run lengths, or after a heading such as ``Solution:``."""
        letters = re.sub(SOLUTION_HEADING, "", line.partition(";")[0])
        if re.fullmatch(r"(?i)[lurd0-9() ]*", letters):
            return list(written_out(letters.replace(" ", ""), MOST_MOVES))
        return [line]

    def move_list(self, moves: Sequence[str]) -> str:
        return "".join(f"{line}\n" for line in wrap("".join(moves)))

    # The file

    @classmethod
    def recognises(cls, content: str) -> bool:
        return any(re.search("[@+$]", row) for rows in boards_in(content) for _, row in rows)

    @classmethod
    def levels_in(cls, content: str) -> list[str]:
        return ["".join(f"{row}\n" for _, row in rows) for rows in boards_in(content)]

    @classmethod
    def read(cls, content: str) -> Self:
        boards = boards_in(content)
        if len(boards) != 1:
            raise InputError(f"expected the rows of one level, and found {len(boards)} levels")
        squares = squares_of(boards[0], CHARACTERS)
        level = cls.of(squares, [line for line, _ in boards[0]])
        boxes, goals = len(level.first.boxes), len(level.goals)
        if boxes != goals:
            cause = f"the numbers of boxes ({boxes}) and of goals ({goals}) differ"
            raise InputError(cause, boards[0][0][0])
        return level

    @classmethod
    def of(cls, squares: dict[Square, str], lines: Sequence[int]) -> Self:
        def having(characters: str) -> frozenset[Square]:
            return frozenset(at for at, character in squares.items() if character in characters)

        walls, players = having("#"), having(PLAYERS)
        if len(players) != 1:
            raise InputError(f"a level needs one player, and this has {len(players)}", lines[0])
        floor, queue = set(players), list(players)
        for square in queue:
            for other in (beside(square, direction) for direction in STEPS):
                if other not in squares:
                    cause = f"the walls are open in column {square[1]}, so the player can leave"
                    raise InputError(cause, lines[square[0] - 1])
                if other not in walls and other not in floor:
                    floor.add(other)
                    queue.append(other)
        return cls(walls, frozenset(floor), having(GOALS), Position(queue[0], having(BOXES)))

    def source(self) -> str:
        return self.text(self.start) + "\n"

    # Pictures

    @property
    def sizes(self) -> dict[str, int]:
        rows, columns = zip(*self.walls, *self.goals, *self.first.boxes, strict=True)
        return {"rows": max(rows), "columns": max(columns)}

    def text(self, state: Position) -> str:
        def character(square: Square) -> str:
            pair = "@+" if square == state.player else "$*" if square in state.boxes else " ."
            return "#" if square in self.walls else pair[square in self.goals]

        rows, columns = (range(1, size + 1) for size in self.sizes.values())
        return "\n".join("".join(character((r, c)) for c in columns).rstrip() for r in rows)

    def picture(self, state: Position) -> Picture:
        def paint(canvas: Canvas) -> None:
            def fill(square: Square, side: float, colour: str) -> None:
                corner = (square[1] - 0.5 - side / 2, square[0] - 0.5 - side / 2)
                canvas.rectangle(corner, (side, side), colour)

            for square in sorted(self.walls | self.floor):
                fill(square, 1, "#5b4a3c" if square in self.walls else "#f1ead8")
            for square in sorted(self.goals):
                fill(square, 0.9, "#a8dcb0")
            for square in sorted(state.boxes):
                fill(square, 0.7, "#0a7d33" if square in self.goals else "#c98a2b")
            canvas.circle((state.player[1] - 0.5, state.player[0] - 0.5), 0.3, "#2f6fd6")

        return Picture(self.sizes["columns"], self.sizes["rows"], paint)


def written_out(text: str, longest: int) -> str:
    """Without run lengths: ``3#`` is ``###``, and ``2(lr)`` is ``lrlr``."""
    characters: list[str] = []
    groups = []  # the open ones, each with its count and where it starts
    for digits, character in re.findall(r"([1-9][0-9]{0,6})?(.)", text):
        count, start = int(digits or 1), len(characters)
        if character == "(":
            groups.append((count, start))
        elif character == ")" and groups:
            count, start = groups.pop()
        else:
            characters.append(character)
        if start + count * (len(characters) - start) > longest:
            raise InputError(f"a line may stand for {longest:,} characters")
        if count != 1:
            characters[start:] = characters[start:] * count
    return text if groups else "".join(characters)


def rows_on(line: str) -> list[str]:
    """It has none if it is a title or a remark. A typing error does not make a row a title."""
    if "#" in line and re.fullmatch(r"[-_ #@+$*.pPbB0-9|()]*[-_#*|)]", line):
        plain = written_out(line, LONGEST_SIDE * (LONGEST_SIDE + 1)).translate(
            str.maketrans("pPbB", "@+$*")
        )
        return plain.rstrip("|").split("|")
    inner = line.strip(FLOOR + "\t")
    strange = sum(character not in CHARACTERS + "\t" for character in inner)
    is_walled = inner.startswith("#") and inner.endswith("#") and not re.search(r"\w{3}", inner)
    return [line] if "#" in inner and (not strange or (is_walled and strange < 3)) else []


def boards_in(content: str) -> list[Rows]:
    """The rows of each level. Titles, comments and saved solutions are passed over."""
    if "<SokobanLevels" in content:
        return boards_in_xml(content)
    plain = content.replace("\N{NO-BREAK SPACE}", " ")  # as in a level copied from a web page
    long_comment = r"(?im)^comment: *\n(?:(?!comment).*\n)*+comment.end:"
    plain = re.sub(long_comment, lambda comment: "\n" * comment[0].count("\n"), plain)
    lines = enumerate((rows_on(line.partition(";")[0].rstrip()) for line in plain.split("\n")), 1)
    blocks = (
        [(number, row) for number, rows in block for row in rows]
        for _, block in groupby(lines, lambda line: bool(line[1]))
    )
    # Nothing but walls is a rule between two levels.
    return [rows for rows in blocks if any(row.strip("#" + FLOOR) for _, row in rows)]


def boards_in_xml(content: str) -> list[Rows]:
    """An ``.slc`` file. Its rows are numbered within their level."""
    try:
        levels = ElementTree.fromstring(content.strip()).iterfind(".//{*}Level")
    except ElementTree.ParseError as error:
        raise InputError(f"this XML cannot be read: {error}") from None
    boards = ([row.text or "" for row in level.iterfind("{*}L")] for level in levels)
    return [list(enumerate(rows, 1)) for rows in boards if rows]


def squares_of(rows: Rows, allowed: str) -> dict[Square, str]:
    squares = {}
    for row, (line, text) in enumerate(rows, 1):
        if max(row, len(text)) > LONGEST_SIDE:
            raise InputError(f"a level may have {LONGEST_SIDE} rows and columns", line)
        for column, character in enumerate(text, 1):
            if character not in allowed:
                raise InputError(f"unexpected {character!r} in column {column}", line)
            squares[row, column] = character
    return squares


def local_actions(level: Sokoban) -> LocalActions:
    """Written apart from the rules, so that each checks the other."""

    def in_direction(letter: str, down: int, right: int) -> Iterator[LocalAction]:
        # In this order, one sweep can go all the way along a line.
        for row, column in sorted(level.floor, reverse=down + right < 0):
            ahead, beyond = ((row + n * down, column + n * right) for n in (1, 2))
            here, there = ((row, column), "player"), (ahead, "player")
            box, pushed = (ahead, "box"), (beyond, "box")
            if ahead in level.floor:
                yield LocalAction(letter, [here], [there, box], [there], [here])
                if beyond in level.floor:
                    before, after = [here, box], [there, pushed]
                    yield LocalAction(letter.upper(), before, after, adds=after, removes=before)

    actions = [action for letter, step in STEPS.items() for action in in_direction(letter, *step)]
    return LocalActions(actions, wanted=[(goal, "box") for goal in level.goals])


def surroundings(drawing: str, ports: Sequence[str]) -> Surroundings:
    """A corridor all round the gadget. A port is a gap in its outer wall, drawn as a letter."""
    if not all(len(port) == 1 and port.isalpha() for port in ports):
        raise InputError("a port's name must be one letter")
    lines = enumerate(dedent(drawing).split("\n"), 1)
    rows = [(number, line.rstrip()) for number, line in lines if line.strip()]
    drawn = squares_of(rows, "#" + FLOOR + "$*." + "".join(ports))
    height, width = len(rows), max(len(text) for _, text in rows)
    squares = {(r, c): "#" for r in range(1, height + 5) for c in range(1, width + 5)}
    block = {(r, c) for r in range(3, height + 3) for c in range(3, width + 3)}
    corridor = sorted({(r, c) for r in range(2, height + 4) for c in range(2, width + 4)} - block)
    squares |= dict.fromkeys(corridor, " ") | {corridor[0]: "@"}
    squares |= {(r + 2, c + 2): character for (r, c), character in drawn.items()}
    doorsteps: dict[str, Fact] = {}
    for port in ports:
        gaps = [square for square in block if squares[square] == port]
        outer = [beside(gap, x) for gap in gaps for x in STEPS if beside(gap, x) not in block]
        if len(gaps) != 1 or len(outer) != 1:
            raise InputError(f"draw the port {port} once, on the rim and not in a corner")
        if any(squares[beside(gaps[0], direction)] in ports for direction in STEPS):
            raise InputError(f"put a wall between the port {port} and the one beside it")
        doorsteps[port] = (outer[0], "player")
    for square in sorted(block):
        is_on_rim = any(beside(square, direction) not in block for direction in STEPS)
        if is_on_rim and squares[square] not in ("#", *ports):
            raise InputError("the rim may have only walls and ports", rows[square[0] - 3][0])
    level = Sokoban.of(squares, lines=[1] * (height + 4))
    if level.goals and len(level.goals) != len(level.first.boxes):
        raise InputError("a gadget needs as many goals as boxes, or else no goal")
    leaks = {"a box leaves the gadget": [(square, "box") for square in corridor]}
    return Surroundings(level, doorsteps, [(square, "player") for square in corridor], leaks)


GAME = Sokoban
ACTIONS = local_actions
SURROUNDINGS = surroundings
