"""The claim of a game's gadget: in its surroundings, play does just what a state machine allows.

The surroundings are part of an ordinary level, and tests on its facts give the ports' values.
"""

from collections.abc import Container, Sequence, Set
from typing import Any, NamedTuple

from gadgetry.boards.games.game import Game
from gadgetry.checker.faults import TooLarge, demand, distinct, typed, with_keys
from gadgetry.checker.folder import Fields, Findings, Folder
from gadgetry.checker.levels import MOST_STATES, read_level, trust_in
from gadgetry.support.errors import counted

Reading = tuple[int, ...]
Step = tuple[Reading, Reading]


def frozen(value: Any) -> Any:
    """JSON's lists as tuples."""
    return tuple(map(frozen, value)) if isinstance(value, list) else value


class _Test:
    """True if one of the facts holds; or, if not ``present``, if none does."""

    def __init__(self, fields: Fields) -> None:
        with_keys(fields, "facts present")
        self._facts = {(place, what) for place, what in frozen(typed(fields["facts"], list))}
        self._present = typed(fields["present"], bool)

    def holds(self, facts: Set[object]) -> bool:
        return self._facts.isdisjoint(facts) != self._present


class _View(NamedTuple):
    """There is no reading while the gadget is not at rest."""

    reading: Reading | None
    is_finished: bool
    is_skipped: bool


class Surroundings:
    def __init__(self, game: Game[Any], fields: Fields) -> None:
        with_keys(fields, "orientation level losable ports at_rest finished leaks skipped")
        self._game, self._is_losable = game, typed(fields["losable"], bool)
        self._at_rest, self._finished = _Test(fields["at_rest"]), _Test(fields["finished"])
        self._ports, self._leaks, self._skipped = (
            [list(map(_Test, typed(tests, list))) for tests in typed(fields[key], list)]
            for key in ("ports", "leaks", "skipped")
        )
        self._views: dict[object, _View] = {}
        self._moves: dict[object, list[object]] = {}

    def _view(self, state: object) -> _View:
        if state not in self._views:
            if len(self._views) > MOST_STATES:
                raise TooLarge(f"a gadget has more than {MOST_STATES:,} states")
            facts = self._game.facts(state)

            def some_case_holds(cases: Sequence[Sequence[_Test]]) -> bool:
                return any(all(test.holds(facts) for test in case) for case in cases)

            demand(not some_case_holds(self._leaks), "something leaks from the gadget")
            values = ([test.holds(facts) for test in port] for port in self._ports)
            reading = tuple(shown.index(True) if any(shown) else 0 for shown in values)
            self._views[state] = _View(
                reading if self._at_rest.holds(facts) else None,
                self._finished.holds(facts),
                some_case_holds(self._skipped),
            )
        return self._views[state]

    def _following(self, state: object) -> list[object]:
        if state not in self._moves:
            reached = (after for _, after in self._game.moves_from(state))
            self._moves[state] = [after for after in reached if not self._view(after).is_skipped]
        return self._moves[state]

    def explore(self, steps: Container[Step], ends: Container[Any]) -> tuple[set[Step], set[Any]]:
        """Try every play, and return the steps that occur, and the readings at which some end.

        Where play can go wrong, another step counts only if the gadget is finished after it.
        """
        seen, ended = set[Step](), set[Reading | None]()
        queue: list[tuple[object, Reading | None, bool]] = [(self._game.start, None, False)]
        queued = set(queue)
        for state, last, has_strayed in queue:
            reading, is_finished, _ = self._view(state)
            if reading is not None:
                seen.add(step := (reading if last is None else last, reading))
                last, has_strayed = reading, has_strayed or step not in steps
            is_judged = is_finished or not self._is_losable
            demand(not (has_strayed and is_judged), "a play does what the claim forbids")
            if is_finished:
                demand(last in ends, "a play ends where the claim forbids it")
                ended.add(last)
            fresh = {(after, last, has_strayed) for after in self._following(state)} - queued
            queued |= fresh
            queue += fresh
        return seen, ended


def check_game_gadget(claim: Fields, folder: Folder, findings: Findings) -> None:
    name = claim["file"]
    gadget = folder.fields(name, "columns readings steps ends surroundings")
    width = len([typed(column, str) for column in typed(gadget["columns"], list)])

    def reading(values: object) -> Reading:
        found = tuple(typed(value, int) for value in typed(values, list))
        demand(len(found) == width and min(found) >= 0, "a reading does not fit the ports")
        return found

    readings, ends = ({*distinct([*map(reading, gadget[key])])} for key in ("readings", "ends"))
    steps = {*distinct([(reading(before), reading(after)) for before, after in gadget["steps"]])}
    demand(readings.issuperset(x for step in steps for x in step), "a step leaves the readings")
    levels = typed(gadget["surroundings"], list)
    demand(distinct([fields["level"] for fields in levels]), "the gadget has no surroundings")
    games = [read_level(fields["level"], folder.text(fields["level"])) for fields in levels]
    unseen = {"step": set[object](steps), "end": set[object](ends)}
    for game, fields in zip(games, levels, strict=True):
        demand(game.puzzle == games[0].puzzle, "the levels are of different games")
        demand(len(fields["ports"]) == width, "a level has other ports than the gadget")
        seen, ended = Surroundings(game, fields).explore(steps | {(x, x) for x in readings}, ends)
        unseen["step"] -= seen
        unseen["end"] -= ended
    losable, leaks, skipped = (any(x[k] for x in levels) for k in ("losable", "leaks", "skipped"))
    shown = [what for what, x in (("step", steps), ("end", ends)) if x and not unseen[what]]
    findings.claims.append(
        f"in the {counted(len(levels), 'level')} of the {game.puzzle} gadget {name}, no play"
        + (" that avoids the skipped states" if skipped else "")
        + (" leaks or" if leaks else "")
        + (" is finished after" if losable else " makes")
        + " a step between readings that the file does not list"
        + (f", and each listed {' and '.join(shown)} occurs" if shown else "")
    )
    findings.assumptions += [
        trust_in(game),
        f"the levels round the {game.puzzle} gadgets, with their ports, leaks and skipped states,"
        " stand for all real surroundings",
        f"the {game.puzzle} gadgets can do what their claims allow, in any state that is not lost",
    ]
