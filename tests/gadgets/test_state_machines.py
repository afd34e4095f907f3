"""Claims with hidden states, against brute force and on the published latch."""

import re
from itertools import product

import pytest
from conftest import ROOT
from hypothesis import assume, given, settings, strategies as st

import gadgetry
from gadgetry.gadgets.games.automata import Automaton, Edge, shortest_difference

LONGEST = 5  # brute force tries the runs up to this length

# The readings are L A B. While L is out, the side that the hidden bit names may be out.
LATCH = """
a: 1 * * <-> 1 * *: b
a: * 0 * <-> * 1 *: a
a: 1 * 0 <-> 1 * 1: a
a: 0 * 1 <-> 1 * 1: a
b: * * 0 <-> * * 1: b
b: 1 0 * <-> 1 1 *: b
b: 0 1 * <-> 1 1 *: b
"""


def with_machine(gadget, start, transitions, more=""):
    unclaimed = re.sub(r"(?m)^(claim|steps|ends|role) = .*$", "", gadget)
    return f'{unclaimed}\n[machine]\nstart = "{start}"\ntransitions = """\n{transitions}"""\n{more}'


def faults(gadget):
    report = gadgetry.gadget_check(gadget)
    assert report.correct is (not report.counterexamples)
    return [(fault.kind, fault.message) for fault in report.counterexamples]


def closure(nodes, pairs):
    found = set(nodes)
    while more := {after for before, after in pairs if before in found} - found:
        found |= more
    return found


def agrees_with(report, played, claimed, steps_in):
    """The two sets of runs were found by brute force."""
    if not (differing := played ^ claimed):
        assert report.correct or len(steps_in(report.counterexample.message)) > LONGEST
        return
    run = steps_in(report.counterexample.message)
    assert report.correct is False
    assert run in differing
    assert len(run) == min(map(len, differing))
    assert report.counterexample.kind == ("too loose" if run in played else "too strict")


nodes = st.integers(0, 3)
automata = st.tuples(
    st.sets(st.tuples(nodes, st.sampled_from(["", "a", "b"]), nodes), max_size=10), st.sets(nodes)
)


@settings(max_examples=150)
@given(automata, automata, st.booleans())
def test_the_shortest_difference_is_that_of_brute_force(one, other, is_close):
    if is_close:
        other = (one[0] ^ set(sorted(other[0])[:1]), one[1])

    def accepts(edges, ends, word):
        silent = [(before, after) for before, letter, after in edges if not letter]
        now = closure({0}, silent)
        for wanted in word:
            now = closure({z for x, y, z in edges if x in now and y == wanted}, silent)
        return bool(now & ends)

    def automaton(edges, ends):
        def leaving(node):
            return [Edge((y,) if y else None, z) for x, y, z in edges if x == node]

        return Automaton(0, leaving, ends.__contains__)

    words = (word for length in range(7) for word in product("ab", repeat=length))
    first = next((word for word in words if accepts(*one, word) != accepts(*other, word)), None)
    found = shortest_difference(automaton(*one), automaton(*other))
    if first is None:
        assert found is None or len(found[0]) > 6
    else:
        assert found == ([(letter,) for letter in first], accepts(*one, first))


def runs_of_readings(start, pairs):
    """A node is a hidden state and a reading. A run leaves out the first reading."""
    silent = [pair for pair in pairs if pair[0][1] == pair[1][1]]
    runs, last = {()}, {(): closure({start}, silent)}
    for _ in range(LONGEST):
        longer = {}
        for run, now in last.items():
            for before, after in pairs:
                if before in now and before[1] != after[1]:
                    longer.setdefault((*run, after[1]), set()).add(after)
        last = {run: closure(now, silent) for run, now in longer.items()}
        runs.update(last)
    return runs


@settings(max_examples=100)
@given(st.data())
def test_a_graph_is_judged_as_by_brute_force(data):
    """The claim is the graph's own diagram of states, with a few transitions taken out or added."""
    vertex, weight = st.sampled_from("uvw"), st.integers(1, 2)
    edges = [(port, data.draw(vertex), data.draw(weight)) for port in "AB"]
    edges += [(*pair, data.draw(weight)) for pair in ("uv", "vw", "wu", "vu")]
    first = data.draw(st.tuples(*[st.integers(0, 1)] * len(edges)))  # 1: as listed

    def inflow(state, at):
        return sum(edge[2] for edge, way in zip(edges, state, strict=True) if edge[way] == at)

    least = {at: max(0, inflow(first, at) - data.draw(st.integers(0, 1))) for at in "uvw"}
    states = [x for x in product((0, 1), repeat=6) if all(inflow(x, v) >= least[v] for v in least)]
    moves = [(x, y) for x in states for y in states if sum(map(int.__ne__, x, y)) == 1]
    pairs = [((x[2:], x[:2]), (y[2:], y[:2])) for x, y in moves]
    start, ends = (first[2:], first[:2]), st.sampled_from([(x[2:], x[:2]) for x in states])
    assume(any(pair[0] == start for pair in pairs))
    gone = data.draw(st.sets(st.sampled_from(pairs), max_size=3))
    claim = [pair for pair in pairs if pair not in gone]
    claim += [(start, start), *data.draw(st.lists(st.tuples(ends, ends), max_size=1))]

    def words(values, gap=" "):
        return gap.join(map(str, values))

    graph = [f"inflow {at} {least[at]}" for at in least]
    for name, edge, way in zip("ABcdef", edges, first, strict=True):
        graph.append(f"edge {name} {edge[1 - way]} {edge[way]} {edge[2]}")
    gadget = f'format = 1\npuzzle = "ncl"\ngraph = """{words(graph, chr(10))}"""\n'
    lines = (
        f"{words(s, '')}: {words(x)} -> {words(y)}: {words(t, '')}\n" for (s, x), (t, y) in claim
    )
    claimed = with_machine(
        gadget + "ports = {A = {}, B = {}}", words(first[2:], ""), "".join(lines)
    )

    def steps_in(message):
        return tuple((int(a), int(b)) for a, b in re.findall(r"-> A=(.) B=(.)", message))

    runs = (runs_of_readings(start, listed) for listed in (pairs, claim))
    agrees_with(gadgetry.gadget_check(claimed), *runs, steps_in)


def walks(level, transitions, more=""):
    gadget = f'format = 1\npuzzle = "walks"\nlevel = """{level}"""\nports = {{a = {{}}, b = {{}}}}'
    return with_machine(gadget, "0", transitions, more)


def runs_of_an_agent(pairs):
    """A node is a place and a memory. A run counts if it does not end with the memory x."""
    runs, last = {()}, {(): {"0"}}
    for _ in range(LONGEST - 2):
        longer = {}
        for (run, memories), entry in product(last.items(), "ab"):
            reached = closure({(entry, memory) for memory in memories}, pairs)
            if any(memory != "x" for _, memory in reached):
                runs.add((*run, (entry, "(")))
            for place, memory in reached:
                if place in "ab":
                    longer.setdefault((*run, (entry, place)), set()).add(memory)
        runs.update(run for run, memories in longer.items() if memories - {"x"})
        last = longer
    return runs


def pairs_of(places):
    node = st.tuples(st.sampled_from(places), st.sampled_from("001x"))
    return st.lists(st.tuples(node, node), min_size=1, max_size=9)


def test_an_agents_gadget_is_judged_as_by_brute_force(load_plugin):
    load_plugin(ROOT / "tests" / "helpers" / "walks.py")
    verdicts = set()

    @settings(max_examples=150)
    @given(pairs_of("aabbij"), pairs_of("ab"), st.booleans())
    def compare(pairs, noise, is_exact):
        outside = list(product("ab", "01x"))
        claim = [(x, y) for x in outside for y in sorted(closure({x}, pairs)) if y in outside]
        if not is_exact:
            claim = sorted({*claim} ^ ({noise[0]} if noise[0][0] != noise[0][1] else set()))
        level = "".join(f"{':'.join(x)} {':'.join(y)}\n" for x, y in pairs)
        lines = "".join(f"{s}: {x} -> {y}: {t}\n" for (x, s), (y, t) in claim)
        report = gadgetry.gadget_check(walks(level, lines, 'ends = ["0", "1"]'))
        played, claimed = runs_of_an_agent(pairs), runs_of_an_agent(claim)
        run = (
            tuple(re.findall(r"(.) -> (.)", report.counterexample.message))
            if not report.correct
            else ()
        )
        verdicts.add(report.correct or report.counterexample.kind)
        if played == claimed:
            assert report.correct or len(run) > LONGEST - 2
        else:
            agrees_with(report, played, claimed, lambda _: run)

    compare()
    assert verdicts == {True, "too loose", "too strict"}


@pytest.mark.parametrize(
    ("level", "kind", "message"),
    [
        ("a:0 b:0", "too loose", "it has the run a -> b, and the machine does not"),
        ("hub:0 hub:1", "leak", "something changes while the agent walks outside"),
        ("a:0 hub:1", "leak", "something changes while the agent walks outside"),
        ("a:0 i:0\ni:0 hub:0", "leak", "the agent gets in or out, and not by a port"),
        ("hub:0 i:0", "leak", "the agent gets in or out, and not by a port"),
    ],
)
def test_an_agent_cannot_act_unseen(level, kind, message, load_plugin):
    load_plugin(ROOT / "tests" / "helpers" / "walks.py")
    assert faults(walks(level, "0: a -> a: 0")) == [(kind, message)]


@pytest.fixture
def latch(corpus):
    return (corpus / "gadgets" / "ncl-latch.toml").read_text()


def test_the_latch_has_a_hidden_bit(latch):
    assert faults(with_machine(latch, "a", LATCH)) == []
    assert gadgetry.gadget_check(latch).correct is False
    [(kind, message)] = faults(with_machine(latch, "b", LATCH))
    assert (kind, message.count("->")) in {("too loose", 1), ("too strict", 1)}


def test_a_latch_that_does_not_lock_fails(latch):
    loose = latch.replace("edge L", "inflow o 0\nedge L")
    [(kind, message)] = faults(with_machine(loose, "a", LATCH))
    assert kind == "too loose"
    assert message == "it has the run L=0 A=0 B=1 -> L=0 A=0 B=0, and the machine does not"


def test_a_latch_that_cannot_be_unlocked_fails(latch):
    [(kind, message)] = faults(with_machine(latch.replace("L blue", "L red"), "a", LATCH))
    run = "L=0 A=0 B=1 -> L=1 A=0 B=1 -> L=1 A=0 B=0"
    assert kind == "too strict"
    assert message == f"the machine has the run {run}, and the gadget cannot make its step 2"


def test_a_machine_that_forgets_which_output_came_back_is_told_from_the_latch(latch):
    """It differs only after the bit has been set, locked and tried."""
    forgetful = LATCH + "b: 0 1 1 -> 0 1 1: a\n"
    [(kind, message)] = faults(with_machine(latch, "a", forgetful))
    assert (kind, message.count("->")) == ("too strict", 6)


@pytest.mark.parametrize(
    ("name", "lines", "ends"),
    [
        ("hanano/ncl/bend", ["s: 1 1 <-> 0 1: s", "s: 1 1 <-> 1 0: s"], ""),
        ("hanano/ncl/final", ["s: 0 <-> 1: s", "s: 1 -> 1: won"], 'ends = "won"'),
        ("subway-shuffle/paper/final", ["s: 0 <-> 1: s", "s: 1 -> 1: won"], 'ends = "won"'),
        (
            "subway-shuffle/paper/edge",
            ["s: 1 0 <-> 2 0: s", "s: 0 1 <-> 0 2: s", "s: 1 0 <-> 0 1: s"],
            "",
        ),
    ],
)
def test_a_shipped_gadget_has_its_machine_and_no_other(name, lines, ends):
    gadget = gadgetry.gadget_export(name)
    assert faults(with_machine(gadget, "s", "\n".join(lines), ends)) == []
    wrong = with_machine(gadget, "s", "\n".join(lines[:-1]), "")
    assert [kind for kind, _ in faults(wrong)] == ["too strict" if ends else "too loose"]


@pytest.mark.parametrize(
    ("start", "transitions", "more", "cause"),
    [
        ("s", "s: 0 1 => 1 1: s", "", "expected 'STATE: VALUES -> VALUES: STATE'"),
        ("s", "s: 0 -> 1: s", "", "needs a value or \\* for each of"),
        ("s", "s: 0 2 -> 1 1: s", "", "has no value '2'"),
        ("t", "s: 0 1 -> 1 1: s", "", "no transition has the state 't'"),
        ("s", "s: 0 1 -> 1 1: s", 'ends = "s"', "ends"),
    ],
)
def test_a_bad_machine_is_refused(start, transitions, more, cause):
    gadget = with_machine(gadgetry.gadget_export("ncl/and-or/red-bend"), start, transitions, more)
    with pytest.raises(gadgetry.InputError, match=cause):
        gadgetry.gadget_check(gadget)


def test_a_machine_stands_alone_and_is_checked_by_search():
    shipped = gadgetry.gadget_export("ncl/and-or/red-bend")
    with pytest.raises(gadgetry.InputError, match="cannot stand beside it"):
        gadgetry.gadget_check(shipped + with_machine("", "s", "s: * * -> * *: s"))
    with pytest.raises(gadgetry.InputError, match="not by bmc"):
        gadgetry.gadget_check(with_machine(shipped, "s", "s: * * -> * *: s"), engine="bmc")
