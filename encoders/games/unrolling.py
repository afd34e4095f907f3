"""A transition system, step after step, as clauses."""

from collections.abc import Container, Iterable
from itertools import islice

from gadgetry.encoders.cnf import FALSE, TRUE, Clause, Cnf
from gadgetry.encoders.games.system import AndGraph, System
from gadgetry.support.limits import MAX_ENCODING_VARIABLES, refuse_above


class Frame:
    """The system's gates for given latches and moves, built in another circuit when needed."""

    def __init__(self, system: System, circuit: AndGraph, values: dict[int, int]) -> None:
        self._operands = system.operands
        self._circuit = circuit
        self.values = {TRUE: TRUE, **values}

    def __call__(self, literal: int) -> int:
        if (gate := abs(literal)) not in self.values:
            self._build(gate)
        return self.values[gate] if literal > 0 else -self.values[gate]

    def _build(self, wanted: int) -> None:
        values, operands = self.values, self._operands
        # Each gate waits with the operands that it has so far, so a wide one is read only once.
        stack: list[tuple[int, list[int]]] = [(wanted, [])]
        while stack:
            gate, literals = stack[-1]
            for operand in operands[gate][len(literals) :]:
                value = values.get(abs(operand))
                if value is None:
                    stack.append((abs(operand), []))
                    break
                if operand < 0:
                    value = -value
                if value == FALSE:
                    values[stack.pop()[0]] = FALSE
                    break
                literals.append(value)
            else:
                values[stack.pop()[0]] = self._circuit.all(literals)

    def holds(self, literal: int) -> bool:
        return self(literal) == TRUE


def gate_clauses(circuit: AndGraph, skip: int = 0) -> list[Clause]:
    clauses: list[Clause] = []
    for operands, gate in islice(circuit.gates.items(), skip, None):
        clauses += [(-gate, operand) for operand in operands]
        clauses.append((gate, *[-operand for operand in operands]))
    return clauses


class Unrolling:
    """Steps of a system. Step t binds only if ``taken[t]`` is true, so a game may end early."""

    def __init__(self, system: System) -> None:
        self._system = system
        self.circuit = AndGraph()
        self._latches = dict.fromkeys(system.latches, FALSE)
        self._clauses: list[Clause] = [(TRUE,)]
        self._gates_given = 0
        self.taken = [TRUE]  # from step 1 on; taken[0] stands for the start
        self._moves: list[dict[int, int]] = []
        self._goals = [self._frame({})(system.goal)]
        self._turns: list[int] = []
        # For each number of steps: literals for "more than 0 moves", "more than 1", and so on.
        self._counts: list[list[int]] = [[]]

    @property
    def steps(self) -> int:
        return len(self._moves)

    def _frame(self, moves: dict[int, int]) -> Frame:
        return Frame(self._system, self.circuit, self._latches | moves)

    def add_step(self) -> None:
        system, circuit = self._system, self.circuit
        frame = self._frame({})
        turn = frame(system.player_to_move)
        moves = {move: circuit.fresh() if turn != FALSE else FALSE for move in system.moves}
        frame.values.update(moves)
        taken = circuit.fresh()
        self._clauses.append((-taken, self.taken[-1]))
        clauses = [list(map(frame, clause)) for clause in system.constraints]
        if self._moves:
            last = self._moves[-1]
            clauses += [[-last[first], -moves[second]] for first, second in system.undoing]
        open_clauses = (clause for clause in clauses if TRUE not in clause)
        self._clauses += [(-taken, *(x for x in clause if x != FALSE)) for clause in open_clauses]
        self.taken.append(taken)
        self._moves.append(moves)
        self._turns.append(turn)
        self._latches = {latch: frame(value) for latch, value in system.latches.items()}
        self._goals.append(self._frame({})(system.goal))

    def within(self, moves: int, steps: int) -> int:
        """The literal for "that many steps are taken, and at most this many are the player's"."""
        if moves >= steps:
            return self.taken[steps]
        circuit = self.circuit
        for turn in self._turns[len(self._counts) - 1 : steps]:
            pairs = zip([*self._counts[-1], FALSE], [TRUE, *self._counts[-1]], strict=True)
            counts = [circuit.either(had, circuit.both(fewer, turn)) for had, fewer in pairs]
            self._counts.append(counts)
        return circuit.both(self.taken[steps], -self._counts[steps][moves])

    def solved_within(self, moves: int, steps: range) -> dict[int, int]:
        """For each of these steps: the goal holds after it, within this many moves."""
        return {
            step: self.circuit.both(self._goals[step], self.within(moves, step)) for step in steps
        }

    def choices(self, true: Container[int], steps: int) -> list[int | None]:
        """The system's move input that a model picks in each step, if any."""
        taken = self._moves[:steps]
        return [next((move for move, x in step.items() if x in true), None) for step in taken]

    def new_clauses(self) -> list[Clause]:
        clauses = gate_clauses(self.circuit, self._gates_given) + self._clauses
        self._clauses, self._gates_given = [], len(self.circuit.gates)
        return clauses

    def labels(self) -> dict[int, tuple[int, str]]:
        names = self._system.move_names()
        steps = enumerate(self._moves, 1)
        return {
            x: (number, names[move]) for number, step in steps for move, x in step.items() if x > 0
        }


def narrate(system: System, choices: Iterable[int | None]) -> tuple[str, ...]:
    """Run the system on a choice for each step, and give the player's moves as text."""
    latches = dict.fromkeys(system.latches, FALSE)
    texts = []
    for choice in choices:
        frame = concrete_frame(system, latches, choice)
        if not all(any(map(frame.holds, clause)) for clause in system.constraints):
            continue  # as in the exported circuit, an illegal step changes nothing
        if choice is not None:
            text = system.moves[choice]
            texts.append(text if isinstance(text, str) else text(frame.holds))
        latches = {latch: frame(value) for latch, value in system.latches.items()}
    return tuple(texts)


def concrete_frame(system: System, latches: dict[int, int], choice: int | None) -> Frame:
    moves = {move: TRUE if move == choice else FALSE for move in system.moves}
    return Frame(system, AndGraph(), latches | moves)


def bounded_cnf(system: System, bound: int) -> Cnf:
    """Write a formula that is satisfiable just if at most this many moves solve the level."""
    steps = system.most_steps(bound)
    refuse_above(MAX_ENCODING_VARIABLES, steps * system.variables, "variables in the encoding")
    unrolling = Unrolling(system)
    for _ in range(steps):
        unrolling.add_step()
    wanted = list(unrolling.solved_within(bound, range(steps + 1)).values())
    cnf, labels = Cnf(), unrolling.labels()
    for variable in range(1, unrolling.circuit.variables + 1):
        cnf.variable(("step {}: {}", *labels[variable]) if variable in labels else ("",))
    cnf.clauses = [*unrolling.new_clauses(), wanted]
    return cnf
