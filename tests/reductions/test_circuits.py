"""The readers of circuits, and the generators."""

from itertools import product

import pytest
from circuits import truth_table
from hypothesis import given, strategies as st

import gadgetry
from gadgetry.reductions.sources.problem import problem_of
from gadgetry.reductions.sources.reading import parse_source
from gadgetry.support.files import Text, read_text

MEANINGS = {
    "AND": all,
    "NAND": lambda values: not all(values),
    "OR": any,
    "NOR": lambda values: not any(values),
    "XOR": lambda values: sum(values) % 2 == 1,
    "XNOR": lambda values: sum(values) % 2 == 0,
}


def parsed(text, pin=None):
    return parse_source(Text("source", text.replace(";", "\n")), pin)


@given(st.randoms(use_true_random=False))
def test_gates_in_any_order_mean_what_they_say(rng):
    names, gates = ["a", "b", "c"], []
    for number in range(rng.randint(1, 5)):
        operands = rng.choices(names, k=rng.randint(1, 4))
        gates.append((f"g{number}", rng.choice(sorted(MEANINGS)), operands))
        names.append(f"g{number}")
    lines = [f"{name} = {kind}({', '.join(used)})" for name, kind, used in gates]
    rng.shuffle(lines)
    circuit = parsed(";".join(["INPUT(a);INPUT(b);INPUT(c)", f"OUTPUT({names[-1]})", *lines]))
    expected = []
    for row in product((False, True), repeat=3):
        values = dict(zip("abc", row, strict=True))
        for name, kind, used in gates:
            values[name] = MEANINGS[kind]([values[other] for other in used])
        expected.append(values[names[-1]])
    assert truth_table(circuit) == expected
    assert (problem_of(circuit).witness("minisat22") is not None) == any(expected)


@pytest.mark.parametrize(
    ("name", "pin", "table"),
    [
        ("false.aag", None, [0]),
        ("true.aag", None, [1]),
        ("inverter.aag", None, [1, 0]),
        ("and.aag", None, [0, 0, 0, 1]),
        ("or.aag", None, [0, 1, 1, 1]),
        ("halfadder.aag", "s", [0, 1, 1, 0]),
        ("halfadder.aag", "1", [0, 0, 0, 1]),
    ],
)
def test_the_examples_of_aiger(corpus, name, pin, table):
    assert truth_table(parse_source(read_text(corpus / "sources" / name), pin)) == table


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("INPUT(a);OUTPUT(q);q = DFF(a)", "source:3: with this DFF, the circuit is sequential"),
        ("INPUT(a);OUTPUT(q);q = AND(a, q)", "'q' depends on itself"),
        ("INPUT(a);OUTPUT(q);q = AND(a, b)", "source:3: the signal 'b' is not defined"),
        ("INPUT(a);OUTPUT(q);q = NOT(a, a)", "NOT cannot take 2 operands"),
        ("INPUT(a);OUTPUT(q);q = MUX(a)", "MUX cannot take 1 operands"),
        ("INPUT(a);OUTPUT(q);q = NAND3(a, a)", "unknown gate 'NAND3'"),
        ("INPUT(a);INPUT(a)", "defined twice"),
        ("INPUT(a)", "no output"),
        ("INPUT(a);INPUT(b);OUTPUT(a);OUTPUT(b)", "give --output-pin: a, b"),
        ("aag 1 0 1 1 0;2 3;2", "the circuit is sequential"),
        ("aag 3 2 0 1 1;2;4;6", "expected an AND gate, found the end of the file"),
        ("aag 1 1 0 1 0;2;8", "beyond the 1 declared variables"),
        ("aag 9999999999 9999999999 0 1 0", "too large"),
        ("aig 0 0 0 1 0;0", "binary AIGER"),
        ("hanano;R^", "a source is a formula, circuit or graph"),
    ],
)
def test_bad_circuits_are_refused(text, message):
    with pytest.raises(gadgetry.InputError, match=message):
        parsed(text)


@pytest.mark.parametrize("kind", ["formula", "circuit", "graph"])
@pytest.mark.parametrize("answer", ["yes", "no"])
def test_generated_sources_are_seeded_and_have_their_answer(kind, answer):
    texts = [gadgetry.generate(kind, size=4, seed=seed, answer=answer) for seed in (0, 1, 0)]
    assert texts[0] == texts[2]
    assert texts[0].partition("\n")[2] != texts[1].partition("\n")[2]
    for text in texts:
        assert (problem_of(parsed(text)).witness("minisat22") is None) == (answer == "no")


def test_each_bar_doubles_the_shortest_solution_at_least():
    levels = (gadgetry.generate("exponential", size=bars) for bars in (1, 2, 3))
    assert [len(gadgetry.solve(level, shortest=True).solution) for level in levels] == [7, 29, 83]
