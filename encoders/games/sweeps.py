"""Unrolling ground actions. A step is a sweep: each action in turn, if the player chooses it.

The state gets a new variable only where an action may change it, so a model is a serial play.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import partial
from heapq import heapify, heappop, heappush

from gadgetry.encoders.cnf import FALSE, TRUE, Cnf
from gadgetry.encoders.games.actions import Action, Actions, AtLeast
from gadgetry.encoders.games.plans import moves_of
from gadgetry.encoders.games.states import HELPER, BooleanState, WordState
from gadgetry.encoders.smt import BOOLEAN, Script
from gadgetry.support.limits import MAX_ENCODING_VARIABLES, refuse_above

_Arc = tuple[int, int]


def _eliminations(arcs: Iterable[_Arc]) -> Iterator[tuple[int, int, int]]:
    """Take vertices out one by one, and yield each path a, b, c that an arc a, c must replace.

    Arcs have no cycle just if this never joins a vertex to itself (Rankooh and Rintanen, 2022).
    """
    before, after = defaultdict[int, set[int]](set), defaultdict[int, set[int]](set)
    for tail, head in arcs:
        after[tail].add(head)
        before[head].add(tail)
    queue = [(0, vertex) for vertex in before]
    heapify(queue)
    while queue:
        assumed, middle = heappop(queue)
        if (cost := len(before[middle]) * len(after[middle])) > assumed:
            heappush(queue, (cost, middle))
            continue
        for head in after[middle]:
            before[head].remove(middle)
        for tail in sorted(before[middle]):
            after[tail].remove(middle)
            for head in sorted(after[middle]):
                yield tail, middle, head
                if tail != head:
                    after[tail].add(head)
                    before[head].add(tail)


class Sweeps:
    """An unrolling that grows by a sweep at a time. In "bool", ``cnf`` is the whole formula."""

    def __init__(self, actions: Actions, theory: str = BOOLEAN) -> None:
        self._actions = actions
        self.cnf = Cnf.with_constants()
        self.steps = self._declared = 0
        self._holds: BooleanState | WordState = (
            BooleanState(actions, self.cnf)
            if theory == BOOLEAN
            else WordState(actions, self.cnf, theory)
        )
        # A variable, and the actions of which it takes one.
        self._choices: list[tuple[int, Sequence[Action]]] = []
        self._note_goal()
        self._shortcuts = list(_eliminations(passage[:2] for passage in actions.passages))

    def _require(self, *literals: int) -> None:
        if TRUE not in literals:
            self.cnf.clauses.append([x for x in literals if x != FALSE] or [FALSE])

    def add_step(self) -> None:
        self.cnf.expect(0)
        self.steps += 1
        reached = self._reached_places() if self._actions.passages else {}
        for index, group in enumerate(self._actions.sweep):
            self._add_group(group, self._actions.sums.get(index), reached)
        self._holds.end_sweep()
        for fact, other in self._actions.mutexes:
            self._require(-self._holds[fact], -self._holds[other])
        self._note_goal()

    def _note_goal(self) -> None:
        """Look at the goal after each step, so that more steps only add to the variables."""
        self._wanted = [self._holds[fact] for fact in self._actions.wanted]
        self._unwanted = [self._holds[fact] for fact in self._actions.unwanted]

    def _reached_places(self) -> dict[int, int]:
        """A tree of open passages from place 0. No action of the step may block its places."""
        fresh = partial(self.cnf.variable, HELPER)
        reached = {0: TRUE} | {passage.place: fresh() for passage in self._actions.passages}
        used, entering = defaultdict[_Arc, int](fresh), defaultdict(list)
        for origin, place, facts, *_ in self._actions.passages:
            entering[place].append(arc := used[origin, place])
            self._require(-arc, reached[origin])
            self._require(-arc, *(self._holds[fact] for fact in facts))
        for place, arcs in entering.items():
            self._require(-reached[place], *arcs)
        leads = defaultdict[_Arc, int](fresh)
        for pair, arc in used.items():
            self._require(-arc, leads[pair])
        for tail, middle, head in self._shortcuts:
            whole = FALSE if tail == head else leads[tail, head]
            self._require(-leads[tail, middle], -leads[middle, head], whole)
        return reached

    def _offers(
        self, group: Sequence[Action], total: AtLeast | None, reached: dict[int, int]
    ) -> Iterator[tuple[Sequence[Action], list[int]]]:
        """Yield what the player can choose in a group, each with the literals that it needs."""
        holds = self._holds
        if total and isinstance(holds, WordState):
            changed = [*(holds[x] for x in group[0].removes), *(-holds[x] for x in group[0].adds)]
            yield group, [*changed, holds.at_least(total)]
            return
        for action in group:
            conditions = [holds[fact] for fact in action.needs]
            conditions += [-holds[fact] for fact in action.forbids]
            if action.place is not None:
                conditions.append(reached.get(action.place, TRUE if action.place == 0 else FALSE))
                conditions += [-reached.get(place, FALSE) for place in action.blocks]
            yield (action,), conditions

    def _add_group(
        self, group: Sequence[Action], total: AtLeast | None, reached: dict[int, int]
    ) -> None:
        adding, removing = defaultdict(list), defaultdict(list)
        for actions, conditions in self._offers(group, total, reached):
            if FALSE in conditions:
                continue
            taken = self.cnf.variable(("step {}: {}", self.steps, actions[0].moves[0]))
            self._choices.append((taken, actions))
            self.cnf.clauses += [(-taken, literal) for literal in conditions if literal != TRUE]
            for fact in actions[0].adds:
                adding[fact].append(taken)
            for fact in actions[0].removes:
                removing[fact].append(taken)
        if adding or removing:
            self._holds.change(adding, removing)

    def goal(self) -> int:
        """A literal that demands the goal after the steps so far."""
        goal = self.cnf.variable(("solved after {} steps", self.steps))
        if self._wanted:
            self._require(-goal, *self._wanted)
        for literal in self._unwanted:
            self._require(-goal, -literal)
        return goal

    def new_script(self) -> Script:
        """The clauses in ``cnf``, with the variables and words that are new since the last call."""
        declared, self._declared = self._declared, self.cnf.variables
        return self._holds.script(declared)

    def moves(self, true: Container[int]) -> tuple[str, ...]:
        """The moves that a model takes."""
        state, plan = set(self._actions.start), []
        for actions in (actions for taken, actions in self._choices if taken in true):
            allowed = (x for x in actions if state >= {*x.needs} and state.isdisjoint(x.forbids))
            plan.append(action := next(allowed, actions[0]))
            state.difference_update(action.removes)
            state.update(action.adds)
        return moves_of(self._actions, plan)


def solved_in_sweeps(actions: Actions, steps: int, theory: str = BOOLEAN) -> Sweeps:
    """Unroll a formula that is satisfiable just if so many sweeps can solve the level."""
    refuse_above(
        MAX_ENCODING_VARIABLES, steps * max(1, len(actions.sweep)), "variables in the encoding"
    )
    sweeps = Sweeps(actions, theory)
    for _ in range(steps):
        sweeps.add_step()
    sweeps.cnf.clauses.append((sweeps.goal(),))
    return sweeps
