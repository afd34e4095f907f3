"""Mutation testing of the checker of games' gadgets.

For the full counts: python tests/game_mutation.py SET [MOST_MUTANTS_OF_A_GADGET]

Every single change of a shipped gadget must be rejected, or confirmed harmless by round trips
through whole boards that hold it. Those are decided by the search engine, which knows nothing of
claims.
"""

import random
import re
import sys
from collections import Counter
from dataclasses import replace

import gadgetry
from gadgetry.puzzles.files import Text
from gadgetry.reductions.catalogue import shipped, shipped_names
from gadgetry.reductions.games.round_trip import GameTrip
from gadgetry.reductions.machines.check import check_by_search
from gadgetry.reductions.machines.gadget_file import Shelf
from gadgetry.reductions.machines.game_set import GameSet
from gadgetry.reductions.machines.roles import ROLES, set_conditions
from gadgetry.reductions.sources.problem import problem_of
from gadgetry.reductions.sources.reading import parse_source
from gadgetry.solvers.backend import Undecided
from gadgetry.solvers.supervision import last_report

SETS = [s for s in (shipped(*pair) for pair in shipped_names()) if isinstance(s, GameSet)]
COLOURS = ["yellow", "blue", "green", "purple"]


def bench(*gates):
    return "\n".join(["INPUT(a)", "INPUT(b)", "OUTPUT(out)", *gates, ""])


def graph(edges, **inflows):
    lines = [f"edge e{n} {edge}" for n, edge in enumerate(edges.split(";"), 1)]
    return "\n".join(
        ["ncl", *lines, *(f"inflow {v} {n}" for v, n in inflows.items()), "target e1\n"]
    )


def truth_table(gate, inputs):
    """For each row, a circuit that is satisfiable just if the gate gives 1, and one for 0."""
    rows = [
        [f"{x} = {'vdd' if row >> i & 1 else 'gnd'}" for i, x in enumerate("pq")]
        for row in range(2**inputs)
    ]
    return [bench(*row, *gate, f"out = {last}(g)") for row in rows for last in ("BUF", "NOT")]


AND_PAIRS = [graph("B A 2;A B 1;A B 1"), graph("B A 1;B A 1;A B 2")]
ORS = [graph("A B 2;A B 2;B A 2"), graph("B A 2;A B 2;A B 2"), graph("B A 2;B B 2;A A 1")]
DEEPER = [
    graph("A B 1;A B 1;C B 2;C A 2;D C 2;D D 2"),
    graph("C B 2;A B 1;B A 1;D A 2;C C 2;D D 2"),
]
EXTRAS = [
    graph("A B 2;B A 2"),
    graph("A B 1;B A 1", A=1, B=1),
    graph("C A 2;A D 1;E A 1", C=0, D=0, E=0),
    graph("B A 1;B A 1;A B 1;A B 1"),
    graph("B A 1;C A 1;A D 1;A E 1", B=0, C=0, D=0, E=0),
]
# Sources whose boards hold each gadget.
SOURCES = {
    "hanano/circuit": {
        **{
            role: [bench("out = BUF(a)"), bench("n = NOT(a)", "out = AND(a, n)")]
            for role in ("variable", "sink")
        },
        **{role: truth_table(["g = BUF(p)"], 1) for role in ("false", "not", "output")},
        "and": truth_table(["g = AND(p, q)"], 2),
        "or": truth_table(["g = OR(p, q)"], 2),
        "xnor": truth_table(["g = XNOR(p, q)"], 2),
        **{role: truth_table(["g = AND(p, p)"], 1) for role in ("split", "nsplit")},
        "crossover": truth_table(["r = AND(p, q)", "s = XOR(p, r)", "g = AND(s, p, q)"], 2),
    },
    "hanano/ncl": {
        "and": [*AND_PAIRS, ORS[2], DEEPER[0]],
        "or": ORS,
        "final": ORS,
        "bend": [graph("A B 2;B A 2"), graph("A C 2;C B 2;B A 2;B A 2")],
    },
    "subway-shuffle/paper": dict.fromkeys(
        ROLES["subway-shuffle", "graph"], AND_PAIRS + ORS + DEEPER
    ),
    "ncl/and-or": dict.fromkeys(ROLES["ncl", "graph"], EXTRAS),
}


def _grid_changes(rows):
    """A wall cell that touches only walls is out of every piece's reach, and stays as it is."""
    cells = {(r, c): token for r, row in enumerate(rows) for c, token in enumerate(row)}
    stone = "Rv" if "Rv" in cells.values() or "1" in cells.values() else "R^"
    for (r, c), token in cells.items():
        beside = {cells.get(at, "#") for at in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))}
        if {token, *beside} != {"#"}:
            for other in sorted({"#", ".", "R*", stone, *beside} - {token}):
                yield r, [*rows[r][:c], other, *rows[r][c + 1 :]]


def _line_changes(words):
    yield []
    if words[0] in ("edge", "token") and len(words) < 5:
        yield from ([*words[:-1], colour] for colour in COLOURS if colour != words[-1])
    elif words[0] == "edge":
        yield [*words[:-1], {"red": "blue", "blue": "red"}[words[-1]]]
        yield [*words[:2], words[3], words[2], words[4]]
    elif words[0] == "inflow":
        yield from ([*words[:2], amount] for amount in "012" if amount != words[2])
    elif len(words) == 2 and words[1].isdigit():
        yield from ([words[0], str(int(words[1]) + step)] for step in (-1, 1))


def mutations(gadget):
    text = gadgetry.gadget_export(gadget.name)
    for found in re.finditer(r'(grid|turned|graph|parts) = """\n(.*?)\n"""', text, re.S):
        rows = [line.split() for line in found[2].splitlines()]
        changes = ((r, new) for r, words in enumerate(rows) for new in _line_changes(words))
        for r, new in _grid_changes(rows) if found[1] in ("grid", "turned") else changes:
            block = "\n".join(map(" ".join, [*rows[:r], new, *rows[r + 1 :]]))
            yield text[: found.start(2)] + block + text[found.end(2) :]


def agrees(game_set, source):
    blank = gadgetry.Verification("", game_set.puzzle, "")
    problem = problem_of(parse_source(Text("source", source)))
    report, reason = last_report(GameTrip(problem, game_set, "search", None, blank).run, blank, 40)
    if reason and not report.failures:
        raise Undecided(reason)
    return report.equivalent


def is_harmless(game_set, gadget, mutant):
    changed = replace(game_set, by_role={**game_set.by_role, gadget.role: mutant})
    if gadget.role == "latch":  # only the OR holds it
        shelf = Shelf(None, "")
        shelf._find = lambda _, stem: changed.by_role[stem]
        whole = shelf.parse(Text("or", gadgetry.gadget_export(game_set.by_role["or"].name)), "or")
        changed = replace(changed, by_role={**changed.by_role, "or": whole})
    sources = SOURCES[game_set.name][gadget.role]
    if game_set.puzzle == "ncl" and gadget.role == "crossover":
        return relation_of(mutant.graph) == relation_of(gadget.graph)
    try:
        return all(agrees(changed, source) for source in sources)
    except gadgetry.InputError:
        return False


def relation_of(level):
    """A crossover's boards are beyond search, so its flips of ports are listed by plain search."""
    inward = {port: level.edges[port].tail == port for port in "WNES"}
    seen, queue, steps = {level.start}, [level.start], set()
    for state in queue:
        for move, after in level.moves_from(state):
            if move in inward:
                steps.add((frozenset(p for p in inward if inward[p] != (p in state)), move))
            if after not in seen:
                seen.add(after)
                queue.append(after)
    return steps


def judge(game_set, gadget, text):
    try:
        mutant = Shelf(None, game_set.name).parse(Text(gadget.name, text), gadget.name)
        if not ROLES[game_set.puzzle, game_set.source][gadget.role].fits(mutant):
            return "rejected"
        conditions = set_conditions(game_set.puzzle, game_set.source, {gadget.role: mutant})
        if not (all(c.holds for c in conditions) and check_by_search(mutant).correct):
            return "rejected"
        return "harmless" if is_harmless(game_set, gadget, mutant) else "MISSED"
    except gadgetry.InputError:
        return "rejected"
    except Undecided:
        return "undecided"


def sample(gadget, most):
    every = list(mutations(gadget))
    return random.Random(5).sample(every, min(most, len(every))), len(every)


if __name__ == "__main__":
    (chosen,) = (game_set for game_set in SETS if game_set.name == sys.argv[1])
    total = Counter()
    gadgetry.solve(gadgetry.example("hanano"))  # so that no child has to load the compiled search
    for part in chosen.gadgets:
        texts, count = sample(part, int(sys.argv[2]) if sys.argv[2:] else sys.maxsize)
        outcomes = Counter()
        for changed_text in texts:
            outcomes[outcome := judge(chosen, part, changed_text)] += 1
            if outcome == "MISSED":
                print("missed:", changed_text, flush=True)
        print(part.name, len(texts), "of", count, dict(outcomes), flush=True)
        total += outcomes
    print(chosen.name, total.total(), dict(total))
    sys.exit("MISSED" in total)
