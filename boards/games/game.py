"""What every game's level can do."""

import re
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Set
from contextlib import suppress
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from gadgetry.boards.fault import Fault
from gadgetry.boards.instance import Format
from gadgetry.boards.pencil.formats import starts_like_a_puzzle
from gadgetry.boards.registry import Entry, entries, game_named, registered
from gadgetry.support.canvas import Picture
from gadgetry.support.errors import InputError, blaming, quoted
from gadgetry.support.files import Text
from gadgetry.support.limits import natural

State = TypeVar("State", bound=Hashable)
# A place, and what is there. Each game says what its facts are.
Fact = tuple[Hashable, str]


class IllegalMove(Exception):
    def __init__(self, rule: str, message: str) -> None:
        super().__init__(message)
        self.rule = rule


class Line(NamedTuple):
    """A line of a game's file, without its comment."""

    number: int
    words: list[str]

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.number)

    def arguments(self, form: str) -> list[str]:
        """The words after the keyword, which must be as many as the form has."""
        if len(self.words) != len(form.split()):
            raise self.error(f"expected '{form}', found {quoted(' '.join(self.words))}")
        return self.words[1:]

    def amount(self, word: str, what: str) -> int:
        number = natural(word)
        if number is None:
            raise self.error(f"expected {what}, found {quoted(word)}")
        return number


def statements(text: Text) -> Iterator[Line]:
    return (Line(number, line.split()) for number, line in text.statements("//"))


def by_keyword(lines: Iterable[Line], forms: Sequence[str]) -> dict[str, list[Line]]:
    """Group lines by their first word, and check each against its form."""
    form_of = {form.split()[0]: form for form in forms}
    groups: dict[str, list[Line]] = {keyword: [] for keyword in form_of}
    for line in lines:
        keyword = line.words[0].lower()
        if keyword not in groups:
            raise line.error(f"unknown keyword {quoted(line.words[0])}; try {', '.join(groups)}")
        groups[keyword].append(Line(line.number, line.arguments(form_of[keyword])))
    return groups


def only(lines: Sequence[Line], keyword: str) -> Line:
    if not lines:
        raise InputError(f"there is no '{keyword}' line")
    if len(lines) > 1:
        raise lines[1].error(f"there is a second '{keyword}' line")
    return lines[0]


class Game(ABC, Generic[State]):
    """A level with its rules. Moves are text, as in a move list."""

    puzzle: ClassVar[str]
    ending: ClassVar[str]
    other_endings: ClassVar[Sequence[str]] = ()

    @classmethod
    def recognises(cls, content: str) -> bool:
        """Whether a file is this game's. Its ending, or the name as its first line, says so too."""
        return False

    @classmethod
    def levels_in(cls, content: str) -> Sequence[str]:
        """The text of each level, if a file may hold several."""
        return [content]

    @classmethod
    @abstractmethod
    def read(cls, content: str) -> Self:
        """Read the text of one level. Raises InputError."""

    @abstractmethod
    def source(self) -> str:
        """The reverse of read."""

    @property
    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def play(self, state: State, move: str) -> State:
        """Make a move. Raises IllegalMove, or InputError if the text is not a move at all."""

    @abstractmethod
    def conceivable_moves(self, state: State) -> Iterable[str]:
        """Every legal move, and perhaps others."""

    @abstractmethod
    def unsolved(self, state: State) -> str | None:
        """What is still to be done, or None."""

    def facts(self, state: State) -> Set[Fact]:
        """What can be seen of a state, for gadgets and for local actions."""
        raise InputError(f"gadgets and local actions need the method 'facts' of {self.puzzle}")

    @abstractmethod
    def picture(self, state: State) -> Picture: ...

    @abstractmethod
    def text(self, state: State) -> str: ...

    @property
    @abstractmethod
    def sizes(self) -> dict[str, int]: ...

    @property
    def steps_for_a_move(self) -> int:
        """The work of ``play``, which copies the position. A step is about a microsecond."""
        return 2 + self.sizes.get("nodes", 0) // 4

    def progress(self, state: State) -> tuple[int, ...]:
        """Measure what no move can lower, so that one that raises it cannot be taken back."""
        return ()

    def estimate(self, state: State) -> float:
        """A guess at the distance to the goal. It orders a plain search, and changes no verdict."""
        return 0

    def moves_from(self, state: State) -> Iterator[tuple[str, State]]:
        """Each legal move, with its result."""
        for move in self.conceivable_moves(state):
            with suppress(IllegalMove):
                yield move, self.play(state, move)

    def states_along(self, moves: Iterable[str]) -> Iterator[State]:
        """The start, and the state after each move up to the first illegal one."""
        yield (state := self.start)
        with suppress(IllegalMove):
            for move in moves:
                yield (state := self.play(state, move))

    def replay(self, moves: Iterable[str]) -> tuple[State, Fault | None]:
        """The state before the first illegal move, and why the moves are no solution."""
        advance, current = self._session()
        for number, move in enumerate(moves, 1):
            try:
                advance(move)
            except IllegalMove as error:
                return current(), Fault(error.rule, None, f"{quoted(move)}: {error}", number)
        left = self.unsolved(state := current())
        return state, None if left is None else Fault("unsolved", None, left)

    def _session(self) -> tuple[Callable[[str], object], Callable[[], State]]:
        """Functions that make a move, and that give the state so far."""
        states = deque([self.start], maxlen=1)
        return lambda move: states.append(self.play(states[0], move)), lambda: states[0]

    @abstractmethod
    def check_notation(self, move: str) -> object:
        """Raise InputError if the text is not a move."""

    def moves_in(self, line: str) -> Sequence[str]:
        """The moves on a line of a move list, if the game has a way to write several."""
        return [line]

    def move_list(self, moves: Sequence[str]) -> str:
        """The text of a ``.moves`` file."""
        return "".join(f"{move}\n" for move in moves)


class NamedGame(Game[State]):
    """A game whose file has its name on the first line, and then lines of words."""

    @classmethod
    @abstractmethod
    def parse(cls, lines: Sequence[Line]) -> Self:
        """Read a level from the lines after the one that names the game."""

    @abstractmethod
    def file_lines(self) -> Iterable[str]:
        """The reverse of parse."""

    @classmethod
    def read(cls, content: str) -> Self:
        first, *lines = statements(Text("", content))
        try:
            return cls.parse(lines)
        except InputError as error:
            error.line = error.line or first.number
            raise

    def source(self) -> str:
        return "\n".join([self.puzzle, *self.file_lines(), ""])


class LevelFormat(Format):
    def __init__(self, game: type[Game[Any]]) -> None:
        self.game, self.own_endings = game, (game.ending, *game.other_endings)
        self.endings = (*self.own_endings, ".html", ".moves", ".svg", ".png")


def named_game(text: Text) -> Entry | None:
    return game_named(text.first_statement("//").lower())


def plug_in_formats(among: Iterable[Entry]) -> list[LevelFormat]:
    return [LevelFormat.of(entry.name) for entry in among if entry.is_game and entry.plugin]


def game_of(text: Text) -> type[Game[Any]] | None:
    """The game that the text has levels of."""
    # A pencil puzzle does not wait for the search for installed plug-ins.
    is_pencil = starts_like_a_puzzle(text)
    formats = plug_in_formats(registered() if is_pencil or named_game(text) else entries())
    if is_pencil and not formats:
        return None
    if entry := named_game(text):
        return LevelFormat.of(entry.name).game
    file = re.sub(r"#[0-9]+$", "", text.name.lower())
    games = [found.game for found in formats if file.endswith(found.own_endings)]
    if not (games or is_pencil):
        games = [found.game for found in formats if found.game.recognises(text.content)]
    if games[1:]:
        names = " and ".join(game.puzzle for game in games)
        raise InputError(f"this could be a level of {names}; load one plug-in", source=text.name)
    return games[0] if games else None


def each_level(text: Text) -> list[Text]:
    """The levels of a collection, named FILE#1 and so on. Any other text stays as it is."""
    with blaming(text.name):
        levels = game.levels_in(text.content) if (game := game_of(text)) else ()
    if len(levels) < 2:
        return [text]
    return [Text(f"{text.name}#{number}", level) for number, level in enumerate(levels, 1)]


def parse_game(text: Text) -> Game[Any] | None:
    """The level, or None if the text is no game's."""
    game = game_of(text)
    if game is None:
        return None
    text.refuse_binary()
    with blaming(text.name):
        if (count := len(game.levels_in(text.content))) > 1:
            raise InputError(f"this holds {count:,} levels; name one, as in 'FILE#1'")
        return game.read(text.content)
