"""A search for a wrong set of game gadgets that the checker calls correct.

    python tests/helpers/game_mutation.py SET [WALKS] [FIRST_SEED] [ROLE...]

Each seeded walk changes a shipped set again and again, and keeps each change that passes the check,
so it drifts far from the shipped design. Whole boards are then built from the set. They are decided
by the search engine, which knows nothing of claims, and must agree with their sources.

It uses the public interface alone, so it runs on any release.
"""

import random
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

from game_changes import change, parse, written

import gadgetry

SETS = ["hanano/circuit", "hanano/ncl", "subway-shuffle/paper", "ncl/and-or"]
# The check of this gadget is slow, and so is that of its set.
SLOW_GADGET = ("hanano/ncl", "and")
TRIES = 300
SECONDS_FOR_A_BOARD = 20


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
# Sources whose boards hold each gadget, and are small enough to be decided.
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
        "or": ORS + DEEPER[:1],
        "final": ORS + AND_PAIRS,
        "bend": [graph("A B 2;B A 2"), graph("A C 2;C B 2;B A 2;B A 2")],
    },
    "subway-shuffle/paper": dict.fromkeys(
        ("and", "crossable", "edge", "final", "latch", "or"), AND_PAIRS + ORS + DEEPER
    ),
    "ncl/and-or": {
        **dict.fromkeys(("blue-bend", "blue-end", "junctions", "red-bend", "red-end"), EXTRAS[:3]),
        "half-crossover": EXTRAS[3:],
        "crossover": [],  # its boards are beyond search, so they are only lifted
    },
}
K33 = graph("a y 2;a x 2;x b 2;b y 2;y c 2;c z 2;z a 2;b z 2;c x 2")


@cache
def larger_sources(name):
    """Sources with a solution each. Their boards have many stretches, faces and crossings."""
    if name == "hanano/circuit":
        texts = [gadgetry.generate("circuit", size=8, seed=seed, answer="yes") for seed in range(3)]
        return [(text, gadgetry.verify(text, "hanano").assignment) for text in texts]
    texts = [gadgetry.generate("graph", size=8, seed=seed, answer="yes") for seed in range(4)]
    texts += [K33, *EXTRAS] if name == "ncl/and-or" else [graph("A C 2;C B 2;B A 2;B A 2")]
    solved = [(text, gadgetry.solve(text).solution) for text in texts]
    return [(text, flips) for text, flips in solved if flips]


def passes(path):
    try:
        return gadgetry.gadget_check(path).correct is True
    except gadgetry.InputError:
        return False


def walk(name, folder, rng, roles):
    """Change the set in the folder, and return the roles that have changed."""
    roles = roles or rng.choices(list(SOURCES[name]), k=rng.choice([1, 1, 2, 3]))
    changed, wanted = [], 1 if name == SLOW_GADGET[0] and SLOW_GADGET[1] in roles else 8
    for role in rng.choices(roles, k=TRIES):
        file = folder / f"{role}.toml"
        before = file.read_text()
        change(gadget := parse(before), rng)
        if gadget == parse(before):
            continue
        file.write_text(written(gadget))
        if passes(file) and (name == SLOW_GADGET[0] or passes(folder)):
            changed.append(role)
        else:
            file.write_text(before)
        if len(changed) == wanted:
            break
    return sorted(set(changed))


def disagreement(name, folder, roles):
    """How a board from this set goes wrong, if one does. Raises TimeoutError if it is unknown."""
    puzzle, is_decided = name.partition("/")[0], True
    try:
        for source, solution in larger_sources(name):
            reduction = gadgetry.reduce(source, puzzle, gadgets=folder, force=True)
            reduction.read_back(reduction.lift(solution))
        for source in dict.fromkeys(source for role in roles for source in SOURCES[name][role]):
            trip = gadgetry.verify(
                source,
                puzzle,
                gadgets=folder,
                force=True,
                engine="bmc" if name == "hanano/circuit" else "search",  # too large to search
                timeout=SECONDS_FOR_A_BOARD,
            )
            if trip.failures:
                return f"{trip.failures[-1].direction} on {source!r}"
            is_decided = is_decided and trip.is_confirmed_whole()
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    if not is_decided:
        raise TimeoutError
    return None


def judge(name, seed, roles=()):
    """The outcome of one walk; and for a wrong set that passes, a report."""
    with tempfile.TemporaryDirectory() as place:
        gadgetry.gadget_export(name, folder := Path(place, "mutant"))
        if not (roles := walk(name, folder, random.Random(seed), roles)):
            return "unchanged", ""
        try:
            wrong = disagreement(name, folder, roles)
        except TimeoutError:
            return "undecided", ""
        if wrong is None:
            return "harmless", ""
        if not passes(folder):
            return "rejected", ""
        files = [(folder / f"{role}.toml").read_text() for role in roles]
        return "MISSED", "\n".join([f"seed {seed}: {wrong}", *files])


def main(name, walks="100", first="0", *roles):
    gadgetry.solve(gadgetry.example("hanano"))  # so that no child has to load the compiled search
    outcomes = Counter()
    for seed in range(int(first), int(first) + int(walks)):
        outcome, report = judge(name, seed, roles)
        outcomes[outcome] += 1
        print(report or f"seed {seed}: {outcome}", flush=True)
    print(name, dict(outcomes))
    return "MISSED" in outcomes


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
