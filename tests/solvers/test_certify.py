"""Certified answers, and external programs as back ends."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from conftest import ROOT, program
from hypothesis import given, settings, strategies as st

import gadgetry
from boards import MAKERS, boards, brute_force
from gadgetry.boards.pencil.formats import to_pzprv3
from gadgetry.checker import levels
from gadgetry.encoders.options import AT_MOST_ONE, EncodingOptions
from gadgetry.encoders.pencil.encoding import encode_board
from gadgetry.solvers import certification, playing, proofs
from gadgetry.solvers.backends import pysat_backend
from gadgetry.solvers.engines.outcome import Outcome
from gadgetry.solvers.pencil import solutions

NO = gadgetry.generate("pigeonholes", size=4)
NO_LEVEL = gadgetry.generate("graph", size=6, answer="no")
TWO_WAYS = (
    "subway-shuffle\nedge a b red\nedge b c red\nedge a d red\nedge d e red\nedge e c red\n"
    "token a red\nspecial a\ntarget c\n"
)
GOAL_FALSE = "subway-shuffle\nedge a b red\nedge b c blue\ntoken a red\nspecial a\ntarget c\n"
MINISAT_SCRIPT = 'exec minisat "$@"'
Z3_PROGRAM = f"smtlib:{Path(sys.executable).with_name('z3')}"

needs_cadical = pytest.mark.skipif(not shutil.which("cadical"), reason="cadical is absent")


@pytest.mark.parametrize("puzzle", MAKERS)
@settings(max_examples=60)
@given(st.data(), st.sampled_from(AT_MOST_ONE), st.booleans())
def test_every_option_of_the_encoders_equals_brute_force(puzzle, data, at_most_one, infers):
    board = data.draw(boards(puzzle))
    encoding = encode_board(board, EncodingOptions(at_most_one, infers))
    assert sorted(map(tuple, solutions(board, encoding=encoding))) == brute_force(board)
    result = gadgetry.solve(to_pzprv3(board), certify=True, at_most_one=at_most_one)
    assert (result.certified, result.verdict == "solvable") == (True, bool(brute_force(board)))


def test_the_encodings_differ(tmp_path):
    sizes = [gadgetry.encode(NO, tmp_path / "a.cnf", at_most_one=name) for name in AT_MOST_ONE]
    assert len({size["clauses"] for size in sizes}) == len(AT_MOST_ONE)


def test_a_folder_holds_no_file_that_its_claims_do_not_use(tmp_path):
    assert gadgetry.solve(NO, proofs=tmp_path, solver="z3").certified
    claims = json.dumps(json.loads((tmp_path / "manifest.json").read_text())["claims"])
    assert [path.name for path in tmp_path.iterdir() if path.name not in claims] == [
        "manifest.json"
    ]


def test_counting_balls_and_holes_is_not_taken_on_trust():
    result = gadgetry.solve("pzprv3\nherugolf\n1\n3\n1 h 1\n", certify=True)
    assert "1 LRAT proof checked" in result.certificate


def test_uniqueness_round_trips_and_gadgets_are_certified():
    for result in (
        gadgetry.solve(gadgetry.example("makaro"), unique=True, certify=True),
        gadgetry.verify(gadgetry.example("unsatisfiable"), "makaro", certify=True),
        gadgetry.gadget_check("herugolf/paper/clause-1", certify=True),
    ):
        assert (result.certified, "LRAT" in result.certificate) == (True, True)
    assert gadgetry.solve(NO).certified is None


def test_a_lying_no_is_taken_back(monkeypatch):
    monkeypatch.setattr(pysat_backend.Incremental, "solve", lambda *_: None)
    puzzle = gadgetry.example("makaro")
    assert gadgetry.solve(puzzle).verdict == "unsolvable"
    result = gadgetry.solve(puzzle, certify=True)
    assert (result.verdict, result.certified) == ("unknown", False)
    assert gadgetry.verify(gadgetry.example("paper"), "makaro", certify=True).equivalent is None
    assert gadgetry.gadget_check("makaro/paper/bend", certify=True).correct is None


def test_a_proof_that_the_checker_rejects_is_no_certificate(monkeypatch):
    monkeypatch.setattr(proofs, "prove", lambda clauses: f"{len(clauses) + 1} 0 1 0\n")
    result = gadgetry.solve(NO, certify=True)
    assert (result.verdict, "rejects" in result.certificate) == ("unknown", True)


@pytest.mark.parametrize(("engine", "basis"), [("search", "closed set"), ("pdr", "invariant")])
def test_a_games_no_is_certified(engine, basis):
    result = gadgetry.solve(NO_LEVEL, engine=engine, certify=True)
    assert (result.verdict, result.certified) == ("unsolvable", True)
    assert basis in result.certificate


def test_a_lying_engine_is_caught(monkeypatch):
    monkeypatch.setattr(
        "gadgetry.solvers.search.ncl.search", lambda *_: iter([Outcome("search", proof="trust")])
    )
    result = gadgetry.solve(gadgetry.example("ncl"), certify=True)
    assert (result.verdict, result.certified) == ("unknown", False)


def test_too_many_states_leave_a_no_uncertified_with_the_reason(monkeypatch):
    monkeypatch.setattr(levels, "MOST_STATES", 0)
    result = gadgetry.solve(NO_LEVEL, certify=True)
    assert (result.verdict, result.certified) == ("unsolvable", False)
    assert "no closed set" in result.to_json()["reason"]


@pytest.mark.parametrize(
    "solver", [pytest.param("dimacs:cadical -q {}", marks=needs_cadical), Z3_PROGRAM]
)
def test_a_program_is_a_back_end(solver):
    assert gadgetry.solve(gadgetry.example("herugolf"), unique=True, solver=solver).unique
    assert gadgetry.solve(NO, solver=solver).verdict == "unsolvable"
    result = gadgetry.solve(gadgetry.example("ncl"), engine="bmc", shortest=True, solver=solver)
    assert (len(result.solution), result.shortest) == (3, True)


@pytest.mark.parametrize(
    ("language", "script", "reason"),
    [
        ("dimacs", "exit 20", "gave no answer"),
        ("dimacs", "echo s UNSATISFIABLE; kill -9 $$", "gave no answer"),
        ("dimacs", "echo s UNSATISFIABLE; exit 10", "exited with 10"),
        ("dimacs", "echo s UNSATISFIABLE; sh -c 'kill -SEGV $$'; exit", "exited with 139"),
        ("dimacs", "echo s UNSATISFIABLE; echo v 1 -2 0", "contradicts itself"),
        ("dimacs", "echo s UNSATISFIABLE; echo s SATISFIABLE", "contradicts itself"),
        ("smtlib", "echo unsat; echo '((v1 true))'", "contradicts itself"),
        ("smtlib", "echo unsat; exit 1", "exited with 1"),
        ("dimacs", "echo s UNKNOWN", "gave up"),
        ("dimacs", "echo s SATISFIABLE; echo v 1 0", "prints no model"),
        ("smtlib", "echo '(error x)'; echo unsat", "gave no answer"),
    ],
)
def test_a_broken_program_gives_unknown(language, script, reason, tmp_path):
    result = gadgetry.solve(NO, solver=f"{language}:{program(tmp_path, script)}")
    assert (result.verdict, reason in result.reason) == ("unknown", True)


def test_an_smt_program_may_quote_its_symbols(tmp_path):
    script = f"{Z3_PROGRAM.partition(':')[2]} \"$1\" | sed -E 's/(v[0-9]+)/|\\1|/'"
    solver = f"smtlib:{program(tmp_path, script)}"
    assert gadgetry.solve(gadgetry.example("herugolf"), solver=solver).verdict == "solvable"


@pytest.mark.skipif(not shutil.which("minisat"), reason="minisat is absent")
@pytest.mark.parametrize("command", ["minisat", "minisat -verb=0 {}", "minisat {} /dev/stdout", ""])
def test_minisat_works_as_typed(command, tmp_path):
    solver = f"dimacs:{command or program(tmp_path, MINISAT_SCRIPT)}"
    assert gadgetry.solve(gadgetry.example("herugolf"), unique=True, solver=solver).unique
    assert gadgetry.solve("makaro/2/2/00j", count=True, solver=solver).count == 24
    assert gadgetry.solve(NO, solver=solver).verdict == "unsolvable"


@pytest.mark.parametrize(
    ("language", "script", "outcome"),
    [
        ("dimacs", "echo s SATISFIABLE", "unknown"),
        ("smtlib", "echo sat", "unknown"),
        ("dimacs", "echo s SATISFIABLE; echo v -1 0", "wrong"),
    ],
)
def test_no_model_is_unconfirmed_and_a_false_one_wrong(language, script, outcome, tmp_path):
    (tmp_path / "a.url").write_text("herugolf/3/1/02ih")
    solver = f"{language}:{program(tmp_path, script, '.solver')}"
    (record,) = gadgetry.bench_run(tmp_path, tmp_path / "r", solver=solver).records
    assert (record.outcome, "is unconfirmed" in record.reason) == (outcome, outcome == "unknown")


def test_a_checker_out_of_memory_has_refuted_nothing(monkeypatch):
    def exhausted(*_, **__):
        raise MemoryError

    monkeypatch.setattr(certification, "check_refutation", exhausted)
    result = gadgetry.solve(NO, certify=True)
    assert (result.verdict, result.certified, result.reason) == ("unsolvable", False, None)


@needs_cadical
@pytest.mark.parametrize("options", [{"shortest": True}, {"bound": 5}])
def test_a_false_shortest_length_is_never_certified(options, tmp_path):
    lengths = set()
    for lie in range(1, 7):
        script = (
            f"echo >> {tmp_path}/calls{lie}\n"
            f"test $(wc -l < {tmp_path}/calls{lie}) = {lie} && echo s UNSATISFIABLE && exit\n"
            'cadical -q "$1"'
        )
        solver = f"dimacs:{program(tmp_path, script)}"
        result = gadgetry.solve(TWO_WAYS, engine="bmc", solver=solver, certify=True, **options)
        lengths.add(length := len(result.solution or ()))
        assert not result.shortest or (length, result.certified) == (2, True)
    assert {2, 3} <= lengths


@pytest.mark.parametrize("engine", ["search", "bmc"])
def test_a_shortest_length_is_checked_or_marked(engine, monkeypatch):
    result = gadgetry.solve(TWO_WAYS, engine=engine, shortest=True, certify=True)
    assert (result.shortest, result.certified, "shorter" in result.certificate) == (True,) * 3
    monkeypatch.setattr(levels, "MOST_STATES", 0)
    result = gadgetry.solve(TWO_WAYS, engine=engine, shortest=True, certify=True)
    assert (result.shortest, result.certified) == (True, False)


def test_a_trivial_invariant_is_confirmed_on_the_plain_rules(tmp_path, monkeypatch):
    result = gadgetry.solve(GOAL_FALSE, engine="pdr", proofs=tmp_path)
    assert (result.verdict, result.certified) == ("unsolvable", True)
    assert "closed set" in result.certificate
    wrong_system = playing.system_of(gadgetry.load(GOAL_FALSE).game)
    monkeypatch.setattr(playing, "system_of", lambda _: wrong_system)
    result = gadgetry.solve(TWO_WAYS, engine="pdr", certify=True)
    assert (result.verdict, result.certified) == ("unknown", False)


@pytest.mark.slow
def test_a_pencil_no_is_said_to_rest_on_the_encoder(cli, tmp_path):
    plugin = ("--plugin", ROOT / "examples" / "akari" / "akari.py")
    source = gadgetry.example("unsatisfiable")
    for options in ((), ("--certify",)):
        assert "rests on the built-in" in cli("solve", "-", *options, stdin=NO, status=1).stdout
    # The page holds the check of the whole set, which takes ten seconds, so it is written once.
    for options in ((), ("--certify", "-o", "r.html")):
        done = cli("verify", source, "--to", "akari", *plugin, *options, status=0)
        assert done.stdout.count("rests on the akari plug-in's encoder") == 1
    assert "rests on the akari plug-in" in (tmp_path / "r.html").read_text()
    for result in (
        gadgetry.solve(NO),
        gadgetry.solve(gadgetry.example("makaro"), unique=True),
        gadgetry.gadget_check("makaro/paper/bend"),
    ):
        assert "encoder" in result.to_json()["assumptions"][0]
    assert gadgetry.solve(gadgetry.example("makaro"), certify=True).assumptions == ()
