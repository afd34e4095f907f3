"""A circuit as gates on neighbouring wires, one after the other, with crossovers where needed."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from gadgetry.reductions.sources.circuit import Circuit
from gadgetry.reductions.sources.normal_form import MOST_UNUSED_VARIABLES
from gadgetry.support.limits import MAX_GATES, refuse_above


class Operation(NamedTuple):
    """A gate takes the wires from ``first`` on, and puts its exits in their place."""

    role: str
    first: int
    variable: int = 0


@dataclass(eq=False)
class _Wire:
    negated: bool = False


@dataclass
class _Task:
    """A gate under way. Its operands are folded into one wire as they come."""

    signal: int
    operation: str
    gates: list[int]  # operands that may need working out first, from the last to the first
    others: list[int]
    wanted_negated: bool
    wire: _Wire | None = field(default=None)


class _Scheduler:
    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._gates = dict(circuit.numbered_gates())
        self._uses = Counter([abs(circuit.output)])
        for signal, gate in reversed(self._gates.items()):
            if self._uses[signal]:
                self._uses.update(map(abs, gate.operands))
        self._wires: list[_Wire] = []
        self._wire_of: dict[int, _Wire] = {}
        self._cursor = 0  # where the last gate was
        # A wire that must be true is ended by an OUTPUT of its own, rather than crossed.
        self._goal = _Task(0, "and", [], [], False)
        self.operations: list[Operation] = []

    def plan(self) -> list[Operation]:
        unused = [x for x in range(1, len(self._circuit.inputs) + 1) if not self._uses[x]]
        for variable in unused[:MOST_UNUSED_VARIABLES]:
            self._emit("variable", 0, 0, [_Wire()], variable)
            self._emit("sink", 0, 1, [])
        output = self._circuit.output
        is_conjunction = output in self._gates and self._gates[output].operation == "and"
        operands = self._gates[output].operands if is_conjunction else (output,)
        self._goal = self._task(0, "and", operands, False)
        stack = [self._goal]
        while stack:
            task = stack[-1]
            if task.gates and abs(task.gates[-1]) not in self._wire_of:
                signal, wants_negated = abs(task.gates[-1]), task.gates[-1] < 0
                stack.append(self._task(signal, *self._gates[signal], wants_negated))
            elif task.gates or task.others:
                self._fold(task, task.gates.pop() if task.gates else self._nearest(task))
            else:
                task.wire = self._wire_of[task.signal] = task.wire or self._constant(task)
                stack.pop()
        self._end_goal()
        return self.operations

    def _task(self, signal: int, operation: str, operands: tuple[int, ...], negated: bool) -> _Task:
        waiting = {x for x in operands if abs(x) in self._gates and abs(x) not in self._wire_of}
        gates = [x for x in reversed(operands) if x in waiting]
        return _Task(signal, operation, gates, [x for x in operands if x not in waiting], negated)

    def _emit(
        self, role: str, first: int, taken: int, made: list[_Wire], variable: int = 0
    ) -> None:
        self.operations.append(Operation(role, first, variable))
        refuse_above(MAX_GATES, len(self.operations), "gates or more, with crossovers")
        self._wires[first : first + taken] = made
        self._cursor = first

    def _constant(self, task: _Task) -> _Wire:
        wire = _Wire(negated=task.operation == "and")
        self._emit("false", min(self._cursor, len(self._wires)), 0, [wire])
        return wire

    def _nearest(self, task: _Task) -> int:
        """Start at the nearer outermost operand, so that the rest lie in one direction."""
        place = {wire: index for index, wire in enumerate(self._wires)}
        live = {x: place[self._wire_of[abs(x)]] for x in task.others if abs(x) in self._wire_of}
        here = place[task.wire] if task.wire else self._cursor
        options = list(live)
        if live and not task.wire:
            options = [choose(live, key=live.__getitem__) for choose in (min, max)]
        chosen = min(options, key=lambda x: abs(live[x] - here), default=task.others[0])
        task.others.remove(chosen)
        return chosen

    def _take(self, task: _Task, literal: int) -> _Wire:
        """A wire of the literal's own. If the signal is needed again, its other copy stays."""
        signal = abs(literal)
        if signal not in self._wire_of:
            self._wire_of[signal] = _Wire()
            at = min(self._cursor, len(self._wires))
            if task.wire:
                at = self._wires.index(task.wire) + 1
            self._emit("variable", at, 0, [self._wire_of[signal]], signal)
        wire = self._wire_of[signal]
        self._uses[signal] -= 1
        if self._uses[signal]:
            at = self._wires.index(wire)
            negates = task.operation == "xor" or wire.negated != (literal < 0)
            wire.negated ^= negates
            copy = _Wire(wire.negated)
            others = (self._wire_of.get(abs(x)) for x in task.others)
            partners = [task.wire] if task.wire else others
            goes_left = any(other in self._wires[:at] for other in partners)
            made = [copy, wire] if goes_left else [wire, copy]
            self._emit("nsplit" if negates else "split", at, 1, made)
            wire = copy
        wire.negated ^= literal < 0
        return wire

    def _fold(self, task: _Task, literal: int) -> None:
        wire = self._take(task, literal)
        if task is self._goal and task.wire and abs(self._distance(task.wire, wire)) > 1:
            self._end_goal()
        if task.wire is None:
            task.wire = wire
            return
        while abs(distance := self._distance(task.wire, wire)) > 1:
            at = self._wires.index(task.wire) - (distance < 0)
            if self._goal.wire in self._wires[at : at + 2]:
                self._end_goal()
            else:
                self._emit("crossover", at, 2, self._wires[at : at + 2][::-1])
        pair, is_last = [task.wire, wire], not (task.gates or task.others)
        if task.operation == "xor":
            role, negated = "xnor", wire.negated == task.wire.negated
        elif task.wanted_negated and is_last and wire.negated and task.wire.negated:
            role, negated = "or", True
        else:
            role, negated = "and", False
            for operand in pair:
                self._make_plain(operand)
        task.wire = _Wire(negated)
        self._emit(role, min(map(self._wires.index, pair)), 2, [task.wire])

    def _distance(self, start: _Wire, end: _Wire) -> int:
        return self._wires.index(end) - self._wires.index(start)

    def _make_plain(self, wire: _Wire) -> None:
        if wire.negated:
            self._emit("not", self._wires.index(wire), 1, [wire])
            wire.negated = False

    def _end_goal(self) -> None:
        assert self._goal.wire
        self._make_plain(self._goal.wire)
        self._emit("output", self._wires.index(self._goal.wire), 1, [])
        self._goal.wire = None


def netlist(circuit: Circuit) -> list[Operation]:
    return _Scheduler(circuit).plan()
