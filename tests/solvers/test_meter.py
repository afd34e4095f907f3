"""What the back ends tell of their own work, and how repeats vary it."""

import pytest
from conftest import program
from pysat.examples.genhard import PHP
from pysat.solvers import Solver

import gadgetry
from gadgetry.solvers.backends import meter
from gadgetry.solvers.backends.catalogue import SOLVERS, open_backend
from gadgetry.solvers.backends.meter import Meter, metering

PIGEONS = PHP(5).clauses
SILENT = {"bitwuzla", "cms", "kissat404"}


def measured(name, seed=0, clauses=PIGEONS):
    with metering(found := Meter(seed)), open_backend(name) as backend:
        backend.add(clauses)
        assert backend.solve() is None
    return found


@pytest.mark.parametrize("name", [info.name for info in SOLVERS if info.available])
def test_a_seed_changes_the_search_and_always_in_the_same_way(name):
    runs = [measured(name, seed) for seed in (0, 1, 2, 1)]
    assert all(run.seconds > 0 for run in runs)
    efforts = [tuple(run.effort.values()) for run in runs]
    assert efforts[1] == efforts[3]
    if name in SILENT:
        assert set(efforts) == {()}
    else:
        assert len(set(efforts)) > 1
        assert min(map(min, efforts)) > 0


def test_counts_are_the_solvers_own_and_a_second_call_does_not_double_them():
    clauses = [[*clause, 99] for clause in PIGEONS]
    with metering(found := Meter()), open_backend("glucose42") as backend:
        backend.add(clauses)
        assert (backend.solve([-99]), backend.solve([-99])) == (None, None)
    with Solver(name="glucose42", bootstrap_with=clauses) as solver:
        solver.solve([-99])
        assert found.effort["conflicts"] == solver.accum_stats()["conflicts"]


def test_auto_tells_no_count_that_leaves_out_kissat():
    assert measured("auto").effort
    assert measured("auto", clauses=PHP(7).clauses).effort == {}


@pytest.mark.parametrize(
    "statistics",
    [
        "c conflicts: 12 3.5 per second\nc decisions: 34 1.0 per conflict",
        "conflicts             : 12   (5 /sec)\ndecisions             : 34",
        "(:sat-conflicts 12\n :sat-decisions 34)",
    ],
)
def test_a_programs_statistics_are_read(statistics, tmp_path):
    script = program(tmp_path, f"echo s UNSATISFIABLE; echo '{statistics}'")
    assert measured(f"dimacs:{script}").effort == {"conflicts": 12, "decisions": 34}


def test_writing_a_solvers_input_is_not_its_time(monkeypatch):
    from gadgetry.solvers.backends import z3_backend

    now, write = [0], z3_backend.dimacs_text

    def slowly(*arguments):
        now[0] += 100
        return write(*arguments)

    monkeypatch.setattr(meter, "cpu_seconds", lambda: now[0])
    monkeypatch.setattr(z3_backend, "dimacs_text", slowly)
    assert (measured("z3").seconds, now) == (0, [100])


@pytest.mark.parametrize("name", [x.name for x in SOLVERS if x.package == "python-sat"])
def test_no_solver_pays_for_the_python_wrapper(name, monkeypatch):
    with Solver(name=name.replace("auto", "minisat22")) as solver:
        monkeypatch.setattr(type(solver.solver), "add_clause", None)
    with open_backend(name) as backend:
        backend.add(PIGEONS)
        monkeypatch.undo()
        assert backend.solve() is None


@pytest.mark.parametrize(
    "name",
    [
        "cadical195:phase=false,elim=0",
        "CaDiCaL300:phase=0,elim=0",
        "glucose42:rnd-freq=0.5",
        "z3:phase=random",
    ],
)
def test_an_option_changes_the_search(name):
    assert measured(name).effort != measured(name.partition(":")[0]).effort


@pytest.mark.parametrize("solver", ["cadical153", "cadical195", "cadical300"])
def test_cadicals_common_options_are_taken(solver):
    options = ("arena", "check", "elim", "probe", "rephase", "subsume", "subsumestr", "vivify")
    assert measured(f"{solver}:" + ",".join(f"{option}=0" for option in options)).seconds > 0


@pytest.mark.parametrize(
    "name",
    [
        *("cadical195:elimm=0", "cadical195:elim=x", "cadical195:elim", "cadical153:"),
        *("cadical195:elim=2", "cadical300:seed=-1", "glucose42:rnd-freq=2"),
        *("auto:elim=0", "kissat404:elim=0", "minisat22:x=1", "glucose42:x=1"),
        *("z3:nonsense=1", "cvc5:nonsense=1", "bitwuzla:nonsense=1"),
    ],
)
def test_an_option_is_never_ignored(name):
    with pytest.raises(gadgetry.InputError, match=r"option|not installed"):
        gadgetry.solve("makaro/2/1/gh", solver=name)
