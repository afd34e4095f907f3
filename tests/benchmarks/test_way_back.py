"""Exports go through other people's solvers, and ``check`` judges what those print."""

import re
import shutil
import subprocess

import pytest
import z3

import gadgetry

ENTRIES = [
    'name = "a|b\\\\ \\n(assert false)"\ntext = "slither/2/2/j"\nexpected = "solvable"',
    'generate = "pigeonholes"\nsizes = 2\nexpected = "unsolvable"',
    *(
        f'files = "{name}"\nsweeps = 6\ntheories = ["bool", "bv", "lia"]\nexpected = "solvable"'
        for name in ("hanano", "subway", "ncl")
    ),
]
LEVELS = {
    "hanano": "hanano\nR< . . #\n# # . #\n. . . #\n. # # #\n. . . R*\n",
    "subway": gadgetry.example("subway-shuffle").read_text(),
    # These names are those of the circuit's own signals.
    "ncl": "ncl\nedge solved X A 2\nedge latch0 A B 2\ninflow X 0\ninflow B 0\ntarget solved\n",
}


def installed(name):
    return shutil.which(name) or pytest.skip(f"{name} is absent")


def printed(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def by_cadical(path):
    output = printed(installed("cadical"), "--strict", path)
    return output if "s SATISFIABLE" in output else re.search("s UNSATISFIABLE()", output)[1]


def by_minisat(path):
    printed(installed("minisat"), path, result := path.with_suffix(".result"))
    return result.read_text().removeprefix("UNSAT\n")


def by_z3(path):
    (solver := z3.Solver(ctx=z3.Context())).from_file(str(path))
    return {"sat": lambda: solver.model().sexpr(), "unsat": str}[str(solver.check())]()


def by_cvc5(path):
    cvc5 = pytest.importorskip("cvc5")
    solver = cvc5.Solver(cvc5.TermManager())
    for option in ("strict-parsing", "produce-models"):
        solver.setOption(option, "true")
    parser = cvc5.InputParser(solver)
    text = path.read_text().replace("(exit)", "") + "(get-model)"
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "export")
    output = ""
    while output != "unsat\n" and not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, parser.getSymbolManager())
    assert "error" not in output
    return output.removeprefix("unsat\n")


def by_abc(path, engine="dsat"):
    witness = path.with_suffix(".cex")
    script = f"read {path}; {engine}; write_cex -a {witness}"
    output = printed(installed("berkeley-abc"), "-s", "-c", script)
    return "" if "UNSATISFIABLE" in output else witness.read_text()


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    for name, text in LEVELS.items():
        (folder / name).write_text(text)
    (folder / "s.toml").write_text("\n[[instances]]\n".join(["format = 1", *ENTRIES]))
    return folder / "out", gadgetry.bench_export(folder / "s.toml", folder / "out")


@pytest.mark.parametrize(
    ("ending", "solve", "amount"),
    [
        (".cnf", by_cadical, 5),
        (".cnf", by_minisat, 5),
        (".smt2", by_z3, 11),
        (".smt2", by_cvc5, 11),
        (".aig", by_abc, 5),
    ],
)
def test_every_export_loads_and_its_model_is_a_solution(ending, solve, amount, exported):
    folder, files = exported
    own = [file for file in files if file.file.endswith(ending)]
    assert len(own) == amount
    for file in own:
        output = solve(folder / file.file)
        assert bool(output) == (file.expected == "sat"), file.file
        assert not output or gadgetry.check(folder / file.puzzle_file, output).valid, file.file


@pytest.mark.parametrize("name", LEVELS)
def test_single_moves_are_read_back(name, tmp_path):
    level = LEVELS[name]
    gadgetry.encode(level, tmp_path / "a.cnf", bound=len(gadgetry.solve(level).solution) + 1)
    gadgetry.encode(level, tmp_path / "a.aig")
    assert gadgetry.check(level, by_cadical(tmp_path / "a.cnf")).valid
    witness = by_abc(tmp_path / "a.aig", "pdr")
    lines = witness.partition("#")[0].split()
    for text in (witness, "\n".join(["1", "b0", *lines, ".", ""])):
        assert gadgetry.check(level, text).valid
    assert not gadgetry.check(level, "\n".join(["1", "b0", *lines[:2], ".", ""])).valid


@pytest.mark.parametrize("at_most_one", ["grouped", "sequential", "binary"])
def test_a_model_is_judged_by_the_rules(at_most_one, tmp_path):
    puzzle = gadgetry.example("makaro")
    gadgetry.encode(puzzle, tmp_path / "a.cnf", at_most_one=at_most_one)
    output = by_cadical(tmp_path / "a.cnf")
    assert gadgetry.check(puzzle, output).puzzle.answer == gadgetry.solve(puzzle).solved.answer
    assert not gadgetry.check(puzzle, re.sub(r"(?m)^v (-?)(\d+) -?", r"v -\2 ", output)).valid


def test_a_model_comes_through_a_pipe_as_moves_do(cli, tmp_path):
    (tmp_path / "v.subway").write_text(
        "subway-shuffle\nedge v 0 x\ntoken v x\nspecial v\ntarget 0\n"
    )
    cli("encode", "v.subway", "--sweeps", 1, "--theory", "lia", "-o", "a.smt2", status=0)
    for given in (by_z3(tmp_path / "a.smt2"), "v 0"):
        assert "valid" in cli("check", "v.subway", "-", stdin=given, status=0).stdout


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("s UNSATISFIABLE\n", "does not say satisfiable"),
        ("0\nb0\n.\n", "does not say satisfiable"),
        ("s SATISFIABLE\n", "has printed no model"),
        ("s SATISFIABLE\nv 1 -2\n", "cut short"),
        ("sat\n((v1 true)\n", "cut short"),
        ("v 1 -1 0\n", "two values"),
        ("v 1 99999 0\n", "fits no formula"),
        ("v 1 99999999999 0\n", "too large"),
    ],
)
def test_an_output_with_no_model_of_this_puzzle_is_refused(output, message):
    with pytest.raises(gadgetry.InputError, match=message):
        gadgetry.check(gadgetry.example("makaro"), output)
