"""Damaged files give an InputError of one line, or are read.

For a long run: python tests/test_fuzz.py ROUNDS [KIND...]
"""

import random
import re
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import pytest
from conftest import ROOT

import gadgetry
from gadgetry.benchmarks.suite import SHIPPED, Choices, load_suite
from gadgetry.gadgets.catalogue import find_subject
from gadgetry.reductions.sources.reading import parse_source
from gadgetry.support.files import read_text

ODD_WORDS = [
    "",
    "0",
    "-1",
    "9" * 30,
    "1e400",
    "nan",
    "²",
    '"',
    "[]",
    "{}",
    "true",
    "null",
    "\n",
    "?",
    "#",
    "é",
    "\t",
]
AIGER = "aag 3 2 0 1 1\n2\n4\n7\n6 3 5\ni0 x\no0 out\nc\nan OR\n"
OTHER_SOURCES = [
    "p inccnf\n1 -2 0\na 1 0\na 2 3 0\n",
    "aig 3 2 0 0 1 1 1\n6\n2\n\2\2i0 x\nc\n",
    "INPUT(a)\nINPUT(b)\nOUTPUT(y)\nx = LUT 0x6 ( a, b )\ny = MUX(x, a, b)\n",
    ".model m\n.inputs a \\\n b\n.outputs y\n.names a b y\n1- 1\n01 1\n.end\n",
    ".i 2\n.o 1\n.ilb a b\n.ob y\n.p 2\n1- 1\n01 1\n.e\n",
    "INORDER = a b;\nOUTORDER = y;\ny = (!a * b) + 0;\n",
    "module m(a, y);\ninput a;\noutput y;\nnot g(n, a);\nassign y = n ? a : 1'b1;\nendmodule\n",
]
MOVES = [
    "3,2 right\n3,3 left\n",
    "x: solvable, 2 moves\n   1. 3,2 right; 3,3 left\n",
    '{"solution": ["3,2 right"], "counterexamples": [{"moves": null}]}\n',
]
GADGETS = [
    "makaro/compact/bend",
    "dosun-fuwari/compact/clause-ws",
    "herugolf/planar/bend",
    "hanano/circuit/not",
    "hanano/circuit/or",
    "hanano/ncl/bend",
    "subway-shuffle/paper/or",
    "subway-shuffle/paper/latch",
    "ncl/and-or/junctions",
]


def example(name):
    return gadgetry.example(name).read_text()


def read_results(path):
    report = gadgetry.bench_report(path)
    return report.csv(), report.rows


@cache
def samples():
    puzzles = [example(name) for name in ("makaro", "dosun-fuwari", "herugolf")]
    levels = [example(name) for name in ("hanano", "subway-shuffle", "ncl")]
    solved = [gadgetry.solve(link).solution for link in puzzles]
    return {
        "inputs": (lambda path: gadgetry.load(path).svg(), puzzles + levels + solved),
        "sources": (
            lambda p: parse_source(read_text(p)),
            [example("paper"), example("majority"), AIGER, *OTHER_SOURCES],
        ),
        "moves": (lambda path: gadgetry.check(levels[0], path), MOVES),
        **{
            f"printed {link.kind}": (partial(gadgetry.check, link), [link.text([(1, 1), (1, 2)])])
            for link in map(gadgetry.load, solved)
        },
        "gadgets": (find_subject, list(map(gadgetry.gadget_export, GADGETS))),
        "suites": (lambda p: load_suite(p).jobs(Choices()), [(SHIPPED / "smoke.toml").read_text()]),
        "results": (
            read_results,
            [(ROOT / "tests/release/stored/bench/results.jsonl").read_text()],
        ),
    }


def damaged(text, rng):
    parts = re.findall(r"\w+|\W", text) if rng.random() < 0.8 else list(text)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(parts))
        parts[at : at + rng.choice((0, 1, 1, 1, 5))] = [rng.choice(rng.choice((ODD_WORDS, parts)))]
    return "".join(parts[: rng.randrange(len(parts))] if rng.random() < 0.1 else parts)


def fuzz(kind, rounds, folder):
    (read, texts), rng, path, refused = samples()[kind], random.Random(7), folder / "damaged", []
    for _ in range(rounds):
        path.write_text(text := damaged(rng.choice(texts), rng))
        try:
            read(path)
        except gadgetry.InputError as error:
            refused.append(str(error))
        except Exception as error:
            error.add_note(text)
            raise
    assert 0 < len(refused) < rounds
    assert [message for message in refused if "\n" in message or "damaged" not in message] == []


@pytest.mark.filterwarnings("ignore::gadgetry.support.errors.InputWarning")
@pytest.mark.parametrize(
    "kind",
    ["inputs", "sources", "moves", "gadgets", "suites", "results"]
    + [f"printed {puzzle}" for puzzle in ("makaro", "dosun-fuwari", "herugolf")],
)
def test_only_clear_errors_come_out(kind, tmp_path):
    fuzz(kind, 200, tmp_path)


if __name__ == "__main__":
    for name in sys.argv[2:] or samples():
        with tempfile.TemporaryDirectory() as scratch:
            fuzz(name, int(sys.argv[1]), Path(scratch))
