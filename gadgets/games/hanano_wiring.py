"""Hanano gates that are made of other gates, on a row of wires."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from gadgetry.gadgets.claims import combinations_of, parse_claim
from gadgetry.gadgets.games.gadget import GadgetFile, GameGadget, listing
from gadgetry.gadgets.games.hanano_gate import STONE, GateTile, gate_machine, ports_by_kind
from gadgetry.gadgets.games.harness import Harness
from gadgetry.gadgets.games.machine import Reading
from gadgetry.support.errors import blaming
from gadgetry.support.limits import refuse_above

_MOST_WIRES = 12
_MOST_PARTS = 1000


@dataclass(frozen=True, eq=False)
class CompositeGate(GameGadget):
    """A gate of parts. Each takes wires from the given one on, and puts its exits there."""

    inputs: int
    parts: tuple[tuple[GateTile, int], ...]
    claims_ends = True

    def harnesses(self) -> Iterator[Harness]:
        """Yield none: its parts are checked in their own surroundings, and it by their claims."""
        yield from ()

    def composed_ends(self) -> set[Reading]:
        return set(plans_of(self))

    def parts_as_fed(self) -> Iterator[GateTile]:
        """Each different part, with each choice of the stones that the parts above can send it."""
        wires, fed = [{STONE}] * self.inputs, dict[tuple[GateTile, tuple[str, ...]], GateTile]()
        for gate, first in self.parts:
            taken = slice(first, first + len(gate.entrances))
            leaving = [set[str]() for _ in gate.exits]
            for stones in product(*(sorted(kinds or {STONE}) for kinds in wires[taken])):
                if (gate, stones) not in fed:
                    is_usual = stones == gate.arriving
                    fed[gate, stones] = gate if is_usual else replace(gate, arriving=stones)
                    yield fed[gate, stones]
                for kinds, more in zip(leaving, fed[gate, stones].leaving(), strict=True):
                    kinds |= more
            wires[taken] = leaving


def parts_of(gadget: GameGadget) -> tuple[tuple[GateTile, int], ...]:
    if isinstance(gadget, GateTile):
        return ((gadget, 0),)
    return gadget.parts if isinstance(gadget, CompositeGate) else ()


def plans_of(gadget: GateTile | CompositeGate) -> dict[Reading, tuple[Reading, ...]]:
    """For each reading that its parts' claims allow, an end for each part that leads to it."""
    plans: dict[tuple[Reading, Reading], tuple[Reading, ...]] = {
        (given, given): () for given in combinations_of(gadget.fields[: gadget.inputs])
    }
    for gate, first in parts_of(gadget):
        count, longer = len(gate.entrances), dict[tuple[Reading, Reading], tuple[Reading, ...]]()
        ends = sorted(gate.machine.ends) if gate.machine else []
        for ((given, wires), plan), end in product(plans.items(), ends):
            if end[:count] == wires[first : first + count]:
                after = wires[:first] + end[count:] + wires[first + count :]
                longer.setdefault((given, after), (*plan, end))
        plans = longer
    return {given + wires: plan for (given, wires), plan in plans.items()}


def parse_wiring(file: GadgetFile) -> CompositeGate:
    file.allow_only("parts", "claim", "table")
    table, find = file.table, file.find
    entrances, exits = ports_by_kind(file.ports("kind"))
    parts: list[tuple[GateTile, int]] = []
    wires = len(entrances)
    for line in listing(table, "parts"):
        with blaming(table.text.name, line.number):
            (word,) = line.arguments("GADGET WIRE")
            offset, inner = line.amount(word, "a wire's number") - 1, parts_of(find(line.words[0]))
            for gate, first in inner:
                if not 0 <= offset + first <= wires - len(gate.entrances):
                    raise line.error(f"this does not fit on the {wires} wires that there are here")
                parts.append((gate, offset + first))
                wires += len(gate.exits) - len(gate.entrances)
                refuse_above(_MOST_WIRES, wires, "wires side by side")
                refuse_above(_MOST_PARTS, len(parts), "parts")
            if not inner:
                raise line.error("a part must be a gate")
    if wires != len(exits):
        raise table.error("parts", f"{wires} wires are left, and there are {len(exits)} exits")
    fields = file.fields(dict.fromkeys(entrances + exits, 2))
    ends = parse_claim(table, fields)
    machine = None if ends is None else gate_machine(fields, len(entrances), ends)
    return CompositeGate(*file.heading, fields, machine, len(entrances), tuple(parts))
