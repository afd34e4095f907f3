"""Measuring other people's solvers: their builds, their proofs, and what they are charged."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT, program

import gadgetry
from gadgetry.benchmarks import runner
from gadgetry.solvers.backends import commands
from gadgetry.solvers.backends.catalogue import build_of

NO = 'generate = "pigeonholes"\nsizes = 4\nexpected = "unsolvable"'
YES = 'text = "herugolf/3/1/02ih"\nexpected = "solvable"'
UNSAT = "echo s UNSATISFIABLE; exit 20"


def needs(name):
    return pytest.mark.skipif(not shutil.which(name), reason=f"{name} is absent")


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run solvers on one entry, and give their records in the same order."""
    monkeypatch.chdir(tmp_path)

    def run(entry, *solvers, **options):
        (tmp_path / "suite.toml").write_text(f"format = 1\n[[instances]]\n{entry}\n")
        made = gadgetry.bench_run("suite.toml", "r", solver=solvers, **options)
        return sorted(made.records, key=lambda record: solvers.index(record.solver))

    return run


def python(folder, code):
    (folder / "solver.py").write_text(
        "import os, signal, sys, time\n"
        "def burn(seconds):\n"
        "    while time.process_time() < seconds: pass\n"
        f"{code}\nprint('s UNSATISFIABLE')\n"
    )
    return f"dimacs:{sys.executable} -S solver.py"


@needs("cadical")
def test_only_its_own_proof_certifies_a_solver(run, tmp_path):
    program(tmp_path, UNSAT, "liar")
    program(tmp_path, "echo s UNSATISFIABLE; exit 10", "muddled")
    own = "dimacs:cadical {} {proof}"
    solvers = [own, "glucose42", "dimacs:./liar", "dimacs:./liar {} {proof}", "dimacs:./muddled"]
    records = run(NO, *solvers, certify=True)
    assert [(r.outcome, r.certified, r.confirmed_by) for r in records] == [
        ("correct", True, None),
        ("correct", True, None),
        ("correct", False, "cadical195"),
        ("wrong", False, None),
        ("crashed", None, None),
    ]
    rows = gadgetry.bench_report("r").rows
    assert [(row.setup, row.certified, row.confirmed) for row in rows[2:5:2]] == [
        ("dimacs:./liar", 0, 1),
        ("dimacs:./liar {} {proof}", 0, 0),
    ]


def test_a_rebuilt_solver_is_run_again(run, tmp_path):
    program(tmp_path, "echo s UNKNOWN")
    (old,) = run(NO, "dimacs:./solver")
    program(tmp_path, UNSAT)
    (new,) = run(NO, "dimacs:./solver")
    assert (old.outcome, new.outcome, run(NO, "dimacs:./solver")) == ("unknown", "correct", [new])
    names = [row.setup for row in gadgetry.bench_report("r").rows]
    assert names[:2] == [f"dimacs:./solver [{record.build}]" for record in (new, old)]


@pytest.mark.parametrize("command", ["./bin/wrapper", "sh bin/wrapper", "env X=1 bin/inner {}"])
def test_a_build_includes_what_a_command_leads_to(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "bin").mkdir()
    program(folder, 'echo >> log; exec "$(dirname "$0")/inner" "$@"', "wrapper")
    builds = []
    for number, version in enumerate("121"):
        program(folder, f"echo {version}", "inner")
        (tmp_path / "log").write_text(str(number))
        builds.append(build_of(f"dimacs:{command}"))
    assert builds[0] == builds[2] != builds[1]


@needs("cc")
def test_a_build_includes_the_solvers_own_libraries(tmp_path):
    (tmp_path / "main.c").write_text("int f(); int main() { return f(); }")
    builds = set()
    for version in "12":
        (tmp_path / "f.c").write_text(f"int f() {{ return {version}; }}")
        link = f"test -e a.out || cc main.c -L. -lf -Wl,-rpath,{tmp_path}"
        subprocess.run(
            f"cc -shared f.c -o libf.so && ({link})", shell=True, cwd=tmp_path, check=True
        )
        builds.add(build_of(f"dimacs:{tmp_path}/a.out"))
    assert len(builds) == 2


@pytest.mark.parametrize("script", ["exec no-such-solver", "rm $0; echo s UNKNOWN", "echo >> $0"])
def test_a_program_that_is_missing_or_has_changed_stops_the_run(script, run, tmp_path):
    program(tmp_path, script)
    with pytest.raises(gadgetry.InputError, match=r"not found|not the build"):
        run(NO, "dimacs:./solver", repeat=2)
    assert len((tmp_path / "r").read_text().splitlines()) == ("$0" in script)


def test_a_seed_is_the_repeats_number(run, tmp_path):
    program(tmp_path, f"echo $1 >> seeds; {UNSAT}")
    run(NO, "dimacs:./solver --seed={seed}", repeat=2)
    assert (tmp_path / "seeds").read_text().split() == ["--seed=0", "--seed=1"]


def test_the_limit_counts_cpu_time(run, tmp_path):
    (waiting,) = run(NO, python(tmp_path, "time.sleep(0.8)"), timeout=0.4)
    assert (waiting.outcome, waiting.solver_cpu_seconds < 0.4) == ("correct", True)
    (working,) = run(NO, python(tmp_path, "os.fork(); burn(1e9)"), timeout=0.2)
    assert (working.outcome, working.solver_cpu_seconds > 0.2) == ("out of time", True)


def test_a_solver_that_hangs_is_stopped_by_the_wall_clock(run, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "_IDLE_SECONDS", 0)
    (record,) = run(NO, f"dimacs:{program(tmp_path, 'sleep 1000')}", timeout=0.1)
    assert (record.outcome, "wall time" in record.reason) == ("out of time", True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets us adopt orphans")
@pytest.mark.parametrize("ending", ["os.kill(loser, 9)", "pass"], ids=["killed", "left running"])
def test_a_portfolio_is_charged_for_its_loser(ending, run, tmp_path):
    code = (
        "reading, writing = os.pipe()\n"
        "if not (loser := os.fork()): burn(0.3); os.write(writing, b'.'); burn(1e9)\n"
        f"os.read(reading, 1); {ending}"
    )
    (record,) = run(NO, python(tmp_path, code))
    assert (record.outcome, record.solver_cpu_seconds >= 0.3) == ("correct", True)


@pytest.mark.parametrize("is_program", [True, False])
def test_our_own_work_is_not_the_solvers(is_program, tmp_path):
    (tmp_path / "heavy.py").write_text(
        "import time\nfrom gadgetry.benchmarks import asking\n"
        "def heavy(*given, encode=asking.pencil_question):\n"
        "    asking.kept, until = b'x' * 2**27, time.process_time() + 0.3\n"
        "    while time.process_time() < until: pass\n"
        "    return encode(*given)\n"
        "asking.pencil_question = heavy\n" + (ROOT / "tests" / "faults" / "shade.py").read_text()
    )
    (tmp_path / "suite.toml").write_text(f"format = 1\n[[instances]]\n{NO}\n")
    solver = f"dimacs:{program(tmp_path, f'sleep 0.2; {UNSAT}')}" if is_program else "minisat22"
    limits = ["--timeout=0.2", "--memory=50", "--plugin=heavy.py", f"--solver={solver}"]
    command = [sys.executable, "-m", "gadgetry", "bench", "run", "suite.toml", "-o", "r", *limits]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    record = json.loads((tmp_path / "r").read_text())
    assert (record["outcome"], record["encoding_seconds"] > 0.3) == ("correct", True)


@needs("minisat")
@pytest.mark.parametrize("how", ["copied", "wrapped"])
def test_minisat_under_another_name_is_run_once(how, run, tmp_path):
    inner = (
        shutil.copy(shutil.which("minisat"), tmp_path / "mine") if how == "copied" else "minisat"
    )
    program(tmp_path, f'echo >> runs; exec {inner} "$@"')
    (record,) = run(YES, "dimacs:./solver")
    assert (record.outcome, (tmp_path / "runs").read_text()) == ("correct", "\n")


@pytest.mark.parametrize("second", [0, 0.4], ids=["remembers", "solves again"])
def test_a_program_that_needs_a_second_run_is_charged_the_longer(second, run, tmp_path):
    code = (
        f"burn({second} if sys.argv[2:] else 0.4)\n"
        "if sys.argv[2:]: open(sys.argv[2], 'w').write('SAT\\n1 0\\n')\n"
        "print('SATISFIABLE'); sys.exit(10)"
    )
    (record,) = run(YES, python(tmp_path, code))
    assert (record.outcome, 0.4 <= record.solver_cpu_seconds < 0.8) == ("correct", True)


def test_a_program_may_empty_its_temporary_folder(run, tmp_path):
    (record,) = run(NO, f"dimacs:{program(tmp_path, f'rm -r ${{TMPDIR:?}}/*; {UNSAT}')}")
    assert record.outcome == "correct"


def test_endless_output_is_stopped(run, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "DEFAULT_MEMORY", 200)
    (record,) = run(NO, f"dimacs:{program(tmp_path, 'exec yes c')}", memory=50)
    assert (record.outcome, "too much memory" in record.reason) == ("unknown", True)


def test_a_proof_that_cannot_be_checked_solves_nothing(run, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "_CHECKING_FACTOR", 0.01)
    code = "open(sys.argv[2], 'w').write('d 1 0\\n' * 2_000_000)"
    (record,) = run(NO, python(tmp_path, code) + " {} {proof}", certify=True, timeout=10)
    assert (record.outcome, record.certified) == ("unknown", False)
    assert record.reason == "the check of its proof ran out of time"


def without_comments(path, *starts):
    lines = path.read_text().splitlines()
    return [line for line in lines if line.startswith(starts)]


def test_the_formula_that_is_timed_is_the_one_exported(run, tmp_path):
    program(tmp_path, "cat $1 >> given; echo s UNKNOWN")
    (record,) = run('name = "loop"\ntext = "slither/4/4/g3t"', "dimacs:./solver")
    (file,) = gadgetry.bench_export("suite.toml", "out", formats="cnf")
    given, exported = (
        without_comments(path, *"p-123456789")
        for path in (tmp_path / "given", tmp_path / "out" / file.file)
    )
    assert (record.exported, given) == (True, exported)


@pytest.mark.parametrize("theory", ["bool", "bv", "lia"])
def test_every_smt_solver_gets_the_exported_text(theory, run, tmp_path, monkeypatch):
    from gadgetry.benchmarks.asking import ask
    from gadgetry.benchmarks.suite import Choices, load_suite
    from gadgetry.solvers.backends.smt_backend import SmtBackend

    program(tmp_path, "cat $1 > given; echo unknown")
    run(f'generate = "graph"\nsweeps = 2\ntheories = "{theory}"', "smtlib:./solver")
    (file,) = gadgetry.bench_export("suite.toml", "out", formats="smt2")
    given, exported = (
        without_comments(path, "(set-logic", "(declare", "(assert")
        for path in (tmp_path / "given", tmp_path / "out" / file.file)
    )
    assert given == exported
    scripts, load = [], SmtBackend.load
    monkeypatch.setattr(SmtBackend, "load", lambda *x: (scripts.append(x[1]), load(*x)))
    pytest.importorskip("cvc5")
    for job in load_suite("suite.toml").jobs(Choices(solvers=["z3", "cvc5"])):
        ask(gadgetry.load(tmp_path / "out" / file.puzzle_file), job, lambda *_: None)
    assert [script.commands().splitlines() for script in scripts] == [exported[1:]] * 2


def test_a_windows_path_keeps_its_backslashes(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "name", "nt")
        words = commands.words_of(r'dimacs:C:\tools\kissat.exe "C:\my files\x"')
    assert words == [r"C:\tools\kissat.exe", r"C:\my files\x"]
