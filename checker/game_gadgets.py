"""The claim of a game's gadget: in its surroundings, play does just what a state machine allows.

The surroundings are part of an ordinary level, and tests on its facts give the ports' values.
"""

from collections.abc import Sequence, Set
from typing import Any, NamedTuple

from gadgetry.boards.games.game import Game
from gadgetry.checker.faults import TooLarge, demand, typed
from gadgetry.checker.folder import Fields, Findings, Folder
from gadgetry.checker.levels import MOST_STATES, read_level, trust_in
from gadgetry.support.errors import counted

Reading = tuple[int, ...]


def frozen(value: Any) -> Any:
    """JSON's lists as tuples."""
    return tuple(map(frozen, value)) if isinstance(value, list) else value


class _Test:
    """True if one of the facts holds; or, if not ``present``, if none does."""

    def __init__(self, fields: Fields) -> None:
        self._facts, self._present = set(frozen(fields["facts"])), typed(fields["present"], bool)

    def holds(self, facts: Set[object]) -> bool:
        return self._facts.isdisjoint(facts) != self._present


class _View(NamedTuple):
    """There is no reading while the gadget is not at rest."""

    reading: Reading | None
    is_finished: bool
    is_skipped: bool


class _Surroundings:
    def __init__(self, game: Game[Any], fields: Fields) -> None:
        self._game, self._is_losable = game, typed(fields["losable"], bool)
        self._at_rest, self._finished = _Test(fields["at_rest"]), _Test(fields["finished"])
        self._ports, self._leaks, self._skipped = (
            [list(map(_Test, tests)) for tests in fields[key]]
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

    def explore(self, steps: Set[tuple[Reading, Reading]], ends: Set[Reading]) -> set[object]:
        """Try every play, and return the steps that occur, and the readings at which some end.

        Where play can go wrong, another step counts only if the gadget is finished after it.
        """
        seen: set[object] = set()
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
                seen.add(last)
            fresh = {(after, last, has_strayed) for after in self._following(state)} - queued
            queued |= fresh
            queue += fresh
        return seen


def check_game_gadget(claim: Fields, folder: Folder, findings: Findings) -> None:
    name = claim["file"]
    gadget = folder.fields(name)
    readings, steps, ends = (set(frozen(gadget[key])) for key in ("readings", "steps", "ends"))
    demand(readings.issuperset(x for step in steps for x in step), "a step leaves the readings")
    levels, seen = typed(gadget["surroundings"], list), set[object]()
    demand(levels, "the gadget has no surroundings")
    for fields in levels:
        game = read_level(fields["level"], folder.text(fields["level"]))
        seen |= _Surroundings(game, fields).explore(steps | {(x, x) for x in readings}, ends)
    shown = [what for what, x in (("step", steps), ("end", ends)) if x and seen.issuperset(x)]
    wrong = "is finished after" if any(fields["losable"] for fields in levels) else "makes"
    findings.claims.append(
        f"in {counted(len(levels), 'level')} with the {game.puzzle} gadget {name}, no play leaks or"
        f" {wrong} a step that its claim forbids"
        + (f", and each claimed {' and '.join(shown)} occurs" if shown else "")
    )
    findings.assumptions += [
        trust_in(game),
        f"the levels round the {game.puzzle} gadgets, with their ports, leaks and skipped states,"
        " stand for all real surroundings",
        f"the {game.puzzle} gadgets can do what their claims allow after any careful play",
    ]
