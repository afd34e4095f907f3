"""The states and moves that a reduction takes from a gadget. They are searched for, not stored."""

from collections.abc import Callable

from gadgetry.gadgets.games.exploration import Exploration, Way
from gadgetry.gadgets.games.gadget import GameGadget
from gadgetry.gadgets.games.machine import Reading
from gadgetry.reductions.report import LiftError
from gadgetry.support.errors import InputError


def _any(state: int) -> bool:
    return True


def state_reading(
    gadget: GameGadget, found: Exploration, reading: Reading, fits: Callable[[int], bool] = _any
) -> int:
    """A state to start from."""
    for state in found.core:
        if found.views[state].reading == reading and fits(state):
            return state
    raise InputError(f"the gadget {gadget.name} has no state with {gadget.said(reading)}")


def flip_way(
    gadget: GameGadget,
    found: Exploration,
    start: int,
    wanted: Reading,
    fits: Callable[[int], bool] = _any,
) -> Way:
    """Moves that can all be taken back. A port that is to stay as it is never changes."""
    before = found.views[start].reading or ()

    def is_between(state: int) -> bool:
        values = zip(found.views[state].reading or (), before, wanted, strict=False)
        return state in found.core and all(value in ends for value, *ends in values)

    way = found.way(start, lambda s: found.views[s].reading == wanted and fits(s), is_between)
    if way is None:
        change = f"from {gadget.said(before)} to {gadget.said(wanted)}"
        raise LiftError(f"{gadget.name} cannot go {change}")
    return way


def ending_way(gadget: GameGadget, found: Exploration, start: int) -> Way:
    reading = found.views[start].reading
    way = found.way(start, lambda s: found.views[s].finished, lambda s: found.reads(s, [reading]))
    if way is None:
        raise LiftError(f"{gadget.name} cannot be finished with {gadget.said(reading or ())}")
    return way
