"""Certified answers, and external programs as back ends."""

import os
import shutil
import sys
from pathlib import Path

import dratify
import pytest
from boards import MAKERS, boards, brute_force
from conftest import program
from hypothesis import given, settings
from hypothesis import strategies as st

import gadgetry
from gadgetry.encoders.encoding import encode_board
from gadgetry.encoders.options import AT_MOST_ONE, OPTIONS, Options
from gadgetry.puzzles.formats import to_pzprv3
from gadgetry.solvers import games, proofs, pysat_backend
from gadgetry.solvers.engines import closed_set
from gadgetry.solvers.engines.outcome import Outcome
from gadgetry.solvers.pencil import solutions

NO = gadgetry.generate("pigeonholes", size=4)
NO_LEVEL = gadgetry.generate("graph", size=6, answer="no")
Z3_PROGRAM = f"smtlib:{Path(sys.executable).with_name('z3')}"

needs_cadical = pytest.mark.skipif(not shutil.which("cadical"), reason="cadical is absent")


def test_the_false_proof_is_rejected():
    assert not proofs.is_refutation([[1], [-1, 2]], "d -1 2 0\n-2 0\n0\n")


def test_a_proof_cut_short_is_rejected():
    clauses = encode_board(gadgetry.load(NO)._board).cnf.clauses
    lines = proofs.prove(clauses).splitlines(keepends=True)
    assert proofs.is_refutation(clauses, "".join(lines))
    assert not proofs.is_refutation(clauses, "".join(lines[: len(lines) // 10]) + "0\n")


@pytest.mark.parametrize("puzzle", MAKERS)
@settings(max_examples=60)
@given(st.data(), st.sampled_from(AT_MOST_ONE), st.booleans())
def test_every_option_of_the_encoders_equals_brute_force(puzzle, data, at_most_one, infers):
    board = data.draw(boards(puzzle))
    token = OPTIONS.set(Options(at_most_one, infers))
    try:
        assert sorted(map(tuple, solutions(board))) == brute_force(board)
    finally:
        OPTIONS.reset(token)
    result = gadgetry.solve(to_pzprv3(board), certify=True, at_most_one=at_most_one)
    assert (result.certified, result.verdict == "solvable") == (True, bool(brute_force(board)))


def test_the_encodings_differ(tmp_path):
    sizes = [gadgetry.encode(NO, tmp_path / "a.cnf", at_most_one=name) for name in AT_MOST_ONE]
    assert len({size["clauses"] for size in sizes}) == len(AT_MOST_ONE)


def test_proofs_are_saved_for_other_checkers(cli, tmp_path):
    done = cli("solve", "-", "--proofs", "proofs", "--solver", "z3", "--json", stdin=NO)
    assert (done.returncode, done.lines[0]["certified"]) == (1, True)
    formula, proof = (path.read_text() for path in sorted((tmp_path / "proofs").iterdir()))
    assert dratify.check_proof(dratify.parse_dimacs(formula), proof, check_rat=False).rup_steps > 10


def test_counting_balls_and_holes_is_not_taken_on_trust(tmp_path):
    gadgetry.solve("pzprv3\nherugolf\n1\n3\n1 h 1\n", proofs=tmp_path)
    assert "\n0\n" not in (tmp_path / "refutation-1.cnf").read_text()


def test_uniqueness_round_trips_and_gadgets_are_certified():
    for result in (
        gadgetry.solve(gadgetry.example("makaro"), unique=True, certify=True),
        gadgetry.verify(gadgetry.example("unsatisfiable"), "makaro", certify=True),
        gadgetry.gadget_check("herugolf/paper/clause-1", certify=True),
    ):
        assert (result.certified, "DRAT" in result.certificate) == (True, True)
    assert gadgetry.solve(NO).certified is None


def test_a_lying_no_is_taken_back(monkeypatch):
    monkeypatch.setattr(pysat_backend.Incremental, "solve", lambda *_: None)
    puzzle = gadgetry.example("makaro")
    assert gadgetry.solve(puzzle).verdict == "unsolvable"
    result = gadgetry.solve(puzzle, certify=True)
    assert (result.verdict, result.certified) == ("unknown", False)
    assert gadgetry.verify(gadgetry.example("paper"), "makaro", certify=True).equivalent is None
    assert gadgetry.gadget_check("makaro/paper/bend", certify=True).correct is None


@pytest.mark.parametrize(
    ("reply", "verdict"), [("VERIFIED", "unsolvable"), ("NOT VERIFIED", "unknown")]
)
def test_drat_trim_is_used_when_on_the_path(reply, verdict, tmp_path, monkeypatch):
    program(
        tmp_path, f'grep -q "^p cnf" "$1" && test -s "$2" && printf "\\rs {reply}\\n"', "drat-trim"
    )
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    result = gadgetry.solve(NO, certify=True)
    assert (result.verdict, "drat-trim" in result.certificate) == (verdict, True)


@pytest.mark.parametrize(("engine", "basis"), [("search", "closed set"), ("pdr", "invariant")])
def test_a_games_no_is_certified(engine, basis):
    result = gadgetry.solve(NO_LEVEL, engine=engine, certify=True)
    assert (result.verdict, result.certified) == ("unsolvable", True)
    assert basis in result.certificate


def test_a_lying_engine_is_caught(monkeypatch):
    monkeypatch.setattr(games, "search", lambda *_: iter([Outcome("search", proof="trust")]))
    result = gadgetry.solve(gadgetry.example("ncl"), certify=True)
    assert (result.verdict, result.certified) == ("unknown", False)


def test_too_many_states_leave_a_no_uncertified_with_the_reason(monkeypatch):
    monkeypatch.setattr(closed_set, "MOST_STATES", 0)
    result = gadgetry.solve(NO_LEVEL, certify=True)
    assert (result.verdict, result.certified) == ("unsolvable", False)
    assert "no closed set" in result.to_json()["reason"]


def test_an_audit_is_not_a_certificate():
    graph = gadgetry.generate("graph", size=16, answer="no")
    result = gadgetry.verify(graph, "hanano", certify=True)
    assert (result.target, result.certified) == ("unsolvable", False)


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
        ("dimacs", "echo s UNKNOWN", "gave up"),
        ("dimacs", "echo s SATISFIABLE; echo v 1 0", "prints no model"),
        ("smtlib", "echo '(error x)'; echo unsat", "gave no answer"),
    ],
)
def test_a_broken_program_gives_unknown(language, script, reason, tmp_path):
    result = gadgetry.solve(NO, solver=f"{language}:{program(tmp_path, script)}")
    assert (result.verdict, reason in result.reason) == ("unknown", True)


def test_a_program_and_its_files_end_with_the_time_limit(cli, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    solver = f"dimacs:{program(tmp_path, 'echo $$ > pid; exec sleep 100')}"
    environment = {**os.environ, "TMPDIR": str(scratch)}
    assert (
        cli("solve", "-", "--solver", solver, "--timeout", 2, stdin=NO, env=environment).returncode
        == 3
    )
    status = Path("/proc", (tmp_path / "pid").read_text().strip(), "status")
    assert not status.exists() or "zombie" in status.read_text()
    assert list(scratch.iterdir()) == []
