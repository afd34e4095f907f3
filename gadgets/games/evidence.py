"""The evidence for the claim of a game's gadget: the levels in which it was explored."""

import json
from collections.abc import Container, Iterable
from typing import Any

from gadgetry.checker.faults import Rejected, read_json
from gadgetry.checker.folder import Fields
from gadgetry.checker.game_gadgets import Surroundings, frozen
from gadgetry.checker.levels import read_level
from gadgetry.gadgets.games.gadget import GameGadget
from gadgetry.gadgets.games.harness import Harness, Predicate
from gadgetry.gadgets.games.machine import PortMachine, Reading, Step
from gadgetry.solvers.proof_folder import ProofFolder


def claim_game_gadget(folder: ProofFolder, gadget: GameGadget) -> bool:
    """Add the evidence for a gadget, or its parts, and tell whether that covers its claim."""
    if gadget.composed_ends() is not None:
        for part in gadget.parts_as_fed():
            _claim_explored(folder, part)
        return False
    return _claim_explored(folder, gadget)


class _Anything(Container[Any]):
    def __contains__(self, _: object) -> bool:
        return True


def _claim_explored(folder: ProofFolder, gadget: GameGadget) -> bool:
    """Add a gadget's levels. Of hidden states, they show only the steps, and that none leaks."""
    harnesses = [found.harness for found in gadget.explorations()]
    if not all(map(_can_be_written, harnesses)):
        return False
    levels = [_surroundings(folder, gadget.name, harness) for harness in harnesses]
    machine = gadget.machine or _as_played(harnesses, levels)
    stated = {
        "columns": [field.name for field in gadget.fields],
        "readings": sorted(machine.states),
        "steps": sorted(machine.steps),
        "ends": sorted(machine.ends),
        "surroundings": levels,
    }
    folder.claim("game gadget", folder.add_fields(gadget.name, stated))
    if gadget.assumption.excluded:
        folder.leave_open(f"the neighbours of {gadget.name} keep to {gadget.assumption.text}")
    return machine is gadget.machine


def _as_played(harnesses: Iterable[Harness], levels: Iterable[Fields]) -> PortMachine:
    steps, ends = set[Step](), set[Reading]()
    for harness, fields in zip(harnesses, levels, strict=True):
        played = Surroundings(harness.level, read_json(json.dumps(fields)))
        seen, ended = played.explore(_Anything(), _Anything())
        steps |= seen
        ends |= ended
    readings = frozenset(reading for step in steps for reading in step)
    return PortMachine(readings, frozenset((a, b) for a, b in steps if a != b), frozenset(ends))


def _can_be_written(harness: Harness) -> bool:
    """Whether its level and its facts are the same when they are read back."""
    game = harness.level
    facts = game.facts(game.start)
    try:
        read = read_level(f"level{game.ending}", game.source())
        return facts == read.facts(read.start) == set(frozen(read_json(json.dumps(list(facts)))))
    except (Rejected, TypeError, ValueError):
        return False


def _test(predicate: Predicate) -> Fields:
    return {"facts": sorted(predicate.facts, key=repr), "present": predicate.present}


def _cases(cases: Iterable[Iterable[Predicate]]) -> list[list[Fields]]:
    return [list(map(_test, case)) for case in cases]


def _surroundings(folder: ProofFolder, name: str, harness: Harness) -> Fields:
    return {
        "orientation": harness.orientation,
        "level": folder.add(f"{name} level", harness.level.ending, harness.level.source()),
        "losable": harness.losable,
        "ports": _cases(harness.ports),
        "at_rest": _test(harness.at_rest),
        "finished": _test(harness.finished),
        "leaks": _cases(leak.predicates for leak in harness.leaks),
        "skipped": _cases(harness.skipped),
    }
