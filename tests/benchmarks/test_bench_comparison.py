"""Solver time, repeats, ties, the SMT track and the competitions' files."""

import json
from pathlib import Path
from random import Random
from statistics import fmean

import pytest
from conftest import program

import gadgetry
from gadgetry.benchmarks.export import for_sat_competition
from gadgetry.benchmarks.instances import instances_of
from gadgetry.benchmarks.jobs import Job
from gadgetry.benchmarks.plots import cactus_points
from gadgetry.benchmarks.runner import run_job
from gadgetry.benchmarks.significance import compare
from gadgetry.benchmarks.tables import summary_table
from gadgetry.solvers.options import Setup
from gadgetry.support.files import Text


def suite(folder, *entries):
    path = folder / "suite.toml"
    path.write_text("format = 1\n" + "".join(f"[[instances]]\n{entry}\n" for entry in entries))
    return path


def report(folder, times, **changed):
    """``times`` has, by solver, each instance's solver times. None stands for a time-out."""
    common = {
        "format": 3,
        "suite": "s",
        "puzzle": "makaro",
        "origin": "",
        "timeout": 10,
        "memory": 9,
    }
    lines = [
        {**common, "job": "", "instance": str(number), "digest": str(number), "solver": solver}
        | {"repeat": repeat, "solver_cpu_seconds": seconds or 9, "seconds": 9 - (seconds or 0)}
        | {"outcome": "correct" if seconds else "out of time"}
        | changed.get(solver, {})
        for solver, instances in times.items()
        for number, repeats in enumerate(instances)
        for repeat, seconds in enumerate(repeats)
    ]
    (folder / "r").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return gadgetry.bench_report(folder / "r")


def test_rows_are_ranked_by_solver_time_with_their_spread(tmp_path):
    made = report(tmp_path, {"a": [[4, 2], [4, 4]], "b": [[1, 7], [1, 1]], "c": [[1, 1], [None]]})
    assert [(row.setup, row.solver_par2, row.spread, row.par2) for row in made.rows] == [
        ("b", 2.5, (1, 4), 6.5),
        ("a", 3.5, (3, 4), 5.5),
        ("c", 10.5, None, 14),
        ("virtual best", 1, (1, 1), 8),
    ]


def test_a_result_without_solver_time_makes_the_whole_time_count(tmp_path):
    made = report(tmp_path, {"a": [[1]], "b": [[2]]}, b={"format": 1, "solver_cpu_seconds": None})
    assert [(row.setup, row.solver_par2) for row in made.rows[:2]] == [("b", None), ("a", None)]
    assert "ranked by the whole time" in " ".join(made.to_json()["remarks"])


def test_a_wrong_answer_ranks_last(tmp_path):
    made = report(tmp_path, {"a": [[None]], "b": [[None]]}, a={"outcome": "wrong"})
    assert [row.setup for row in made.rows] == ["b", "a", "virtual best"]


def test_a_program_that_was_ever_wrong_is_last_everywhere_and_not_the_virtual_best(tmp_path):
    lie = {"solver": "dimacs:liar", "outcome": "wrong", "sweeps": 1, "digest": "other"}
    made = report(tmp_path, {"dimacs:liar": [[1]], "a": [[2]], "b": [[1]]}, b=lie)
    scores = [(row.setup, row.solver_par2) for row in made.rows if row.track == "pencil"]
    assert scores == [("a", 2), ("dimacs:liar", 1), ("virtual best", 2)]


def test_a_program_without_proofs_does_not_outrank_a_built_in_solver(tmp_path):
    no = {"verdict": "unsolvable", "certify": True, "confirmed_by": "cadical195"}
    made = report(tmp_path, {"dimacs:x": [[1]], "a": [[2]]}, a=no, **{"dimacs:x": no})
    assert [row.setup for row in made.rows[:2]] == ["a", "dimacs:x"]
    assert 'a guessed "no"' in made.to_json()["remarks"][-1]


def test_a_setup_that_skipped_the_hard_instances_does_not_rank_first(tmp_path):
    made = report(tmp_path, {"easy": [[1]], "all": [[2], [8]]})
    assert [row.setup for row in made.rows[:2]] == ["all", "easy"]
    assert "ran different jobs" in made.to_json()["remarks"][0]


def test_pairs_are_compared_instance_by_instance(tmp_path):
    unsolved = [[None] * 3] * 9
    times = {"a": [[1, 2, 3], [2, 3, 4]], "b": [[2, 3, 4], [1, 2, 3.1]], "slow": [[7, 8, 9]] * 2}
    made = report(tmp_path, {name: own * 4 + unsolved for name, own in times.items()})
    assert [row.tied_with for row in made.rows] == [("b",), ("a",), (), ()]
    assert [(x.first, x.second, x.wins, x.losses, x.result) for x in made.comparisons] == [
        ("a", "b", 4, 4, "cannot be told apart"),
        ("a", "slow", 8, 0, "faster"),
        ("b", "slow", 8, 0, "faster"),
    ]
    assert made.comparisons[1].p == pytest.approx(3 * 2 / 2**8)
    assert "cannot be told apart" in made.html()


@pytest.mark.parametrize(("setups", "enough"), [(2, 6), (3, 7), (6, 10)])
def test_repeats_do_not_make_up_for_too_few_instances(setups, enough, tmp_path):
    for instances, result in ((enough - 1, "too few instances"), (enough, "faster")):
        times = [[[n + 1 + k / 100] * 5 for k in range(instances)] for n in range(setups)]
        made = report(tmp_path, {str(n): own for n, own in enumerate(times)})
        assert {(x.result, x.p is None) for x in made.comparisons} == {(result, instances < enough)}


@pytest.mark.parametrize(("setups", "repeats", "trials"), [(2, 3, 300), (2, 5, 300), (4, 1, 100)])
def test_equal_solvers_that_differ_by_instance_are_seldom_told_apart(setups, repeats, trials):
    rng = Random(repeats)

    def scores(sizes):
        own = (size * rng.lognormvariate(0, 1) for size in sizes)
        means = (fmean(x * rng.lognormvariate(0, 0.2) for _ in range(repeats)) for x in own)
        return {index: (mean, True) for index, mean in enumerate(means)}

    def is_any_told_apart():
        sizes = [rng.lognormvariate(0, 2) for _ in range(20)]
        pairs = compare({str(name): scores(sizes) for name in range(setups)})
        return any(pair.result != "cannot be told apart" for pair in pairs)

    assert 0.01 <= fmean(is_any_told_apart() for _ in range(trials)) <= 0.08


def test_one_noisy_time_out_does_not_hide_a_tenfold_difference(tmp_path):
    fast = [[0.01 * n] * 3 for n in range(1, 21)]
    slow = [[0.1 * n] * 3 for n in range(1, 21)]
    made = report(tmp_path, {"a": [*fast, [None, None, 9]], "b": [*slow, [None, 9, 9]]})
    (pair,) = made.comparisons
    assert (pair.first, pair.wins, pair.losses, pair.result) == ("a", 20, 1, "faster")


@pytest.mark.parametrize(
    ("changed", "said"),
    [
        ({"timeout": 20}, "20 s, 9 MiB"),
        ({"memory": 99}, "10 s, 99 MiB"),
        ({"machine": {"processor": "Z80", "cores": 1}}, "Z80, 1 cores"),
        ({"certify": True}, "with --certify"),
    ],
)
def test_runs_under_different_conditions_are_ranked_apart(changed, said, tmp_path):
    made = report(tmp_path, {"a": [[1]] * 8, "b": [[2]] * 8}, b=changed)
    assert [row.setup for row in made.rows] == ["a", "virtual best", "b", "virtual best"]
    assert (made.rows[2].conditions, made.comparisons) == (said, [])
    assert "cannot be compared" in made.to_json()["remarks"][0]


@pytest.mark.parametrize(
    ("changed", "said"),
    [
        ({"format": 2}, "not comparable"),
        ({"machine": {"host": "other"}}, "2 machines"),
        ({"exported": False}, "not as the exported formula: b"),
    ],
)
def test_lesser_differences_are_remarked_on(changed, said, tmp_path):
    made = report(tmp_path, {"a": [[1]], "b": [[2]]}, a={"exported": True}, b=changed)
    assert [said in remark for remark in made.to_json()["remarks"]] == [True]


def test_a_repeat_that_timed_out_shows_in_the_cactus_plot(tmp_path):
    made = report(tmp_path, {"a": [[1, 2, 3, 4], [5, None, 6, 7]]})
    assert max(cactus_points(made.records, made.rankings[0].clock)) == 1.75
    assert "a: 7 of 8 runs" in made.html()


def test_a_no_is_shown_with_what_confirms_it(tmp_path):
    no = {"verdict": "unsolvable"}
    made = report(tmp_path, {"a": [[1]], "b": [[2]]}, a=no, b=no | {"expected": "unsolvable"})
    table = summary_table(made.rankings)
    assert [row[3:5] for row in (table.headings, *table.rows[:2])] == [
        ["correct", "unconfirmed"],
        ["0", "1"],
        ["1", "0"],
    ]
    assert made.html().count("unsolvable (unconfirmed)") == 1
    made = report(tmp_path, {"a": [[1]], "b": [[2]]}, a=no, b=no | {"certified": True})
    counts = [(row.unconfirmed, row.confirmed, row.certified) for row in made.rows[:2]]
    assert counts == [(0, 0, 1), (0, 1, 0)]
    assert "unsolvable (confirmed by b)" in made.html()


def test_repeats_differ_and_are_added_to_a_finished_run(cli, tmp_path):
    path, results = suite(tmp_path, 'generate = "pigeonholes"\nsizes = 6'), tmp_path / "r"
    (first,) = gadgetry.bench_run(path, results, solver="minisat22").records
    done = cli("bench", "run", path, "-o", results, "--solver=minisat22", "--repeat=3", status=0)
    assert "3 jobs, none wrong, 3 unconfirmed" in done.stdout
    records = gadgetry.bench_report(results).records
    assert (records[0], len(results.read_text().splitlines())) == (first, 3)
    assert [record.repeat for record in records] == [0, 1, 2]
    assert len({record.conflicts for record in records}) == 3
    assert all(0 < record.solver_cpu_seconds < record.seconds for record in records)
    with pytest.raises(gadgetry.InputError, match="at least 1"):
        gadgetry.bench_run(path, results, repeat=0)
    with pytest.raises(gadgetry.InputError, match="too large"):
        gadgetry.bench_run(path, results, repeat=10**9)


def test_an_unrolling_is_one_question_for_every_solver(tmp_path):
    (tmp_path / "g.ncl").write_text(gadgetry.generate("deep-graph", size=6, answer="yes"))
    path = suite(tmp_path, 'files = "g.ncl"\nsweeps = [0, 12]')
    made = gadgetry.bench_run(path, tmp_path / "r", solver=["z3", "minisat22"])
    assert {row.track for row in made.rows} == {"smt"}
    # Too few sweeps do not make the level unsolvable, so the two answers do not clash.
    assert {(r.sweeps, r.verdict, r.outcome) for r in made.records} == {
        (0, "unsolvable", "correct"),
        (12, "solvable", "correct"),
    }
    files = gadgetry.bench_export(path, tmp_path / "out", formats="cnf")
    sizes = next(r.sizes for r in made.records if r.sweeps and r.solver != "z3")
    assert f"p cnf {sizes['variables']} " in (tmp_path / "out" / files[1].file).read_text()


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('generate = "pigeonholes"\nsweeps = 2', "toml:4: only a level is unrolled"),
        ('generate = "graph"\nsweeps = -1', "toml:4: .*from 0 up"),
    ],
)
def test_sweeps_that_mean_nothing_are_refused(entry, message, tmp_path):
    with pytest.raises(gadgetry.InputError, match=message):
        gadgetry.bench_run(suite(tmp_path, entry), tmp_path / "r")


def test_dimacs_has_only_clauses_that_the_competition_allows():
    written = for_sat_competition("c x\np cnf 3 4\n1 2 1 0\n2 -2 3 0\n0\n-3 0\n", ["note"])
    assert written == "c note\nc x\np cnf 3 4\n1 2 0\n1 0\n-1 0\n-3 0\n"


@pytest.mark.parametrize("size", [2, 4, 10])
def test_parity_formulas_fail_by_their_one_odd_vertex(size):
    from pysat.formula import CNF
    from pysat.solvers import Solver

    for seed in range(5):
        clauses = CNF(from_string=gadgetry.generate("parity", size=size, seed=seed)).clauses
        assert len(clauses) == 4 * size
        assert not Solver(bootstrap_with=clauses).solve()
        assert Solver(bootstrap_with=clauses[4:]).solve()


def test_certifying_confirms_a_true_no_and_catches_a_false_one(cli, tmp_path):
    (tmp_path / "g.ncl").write_text(gadgetry.generate("graph", answer="no"))
    entries = ('generate = "pigeonholes"\nsizes = 4', 'text = "herugolf/3/1/02ih"\nname = "yes"')
    path = suite(tmp_path, *entries, 'files = "g.ncl"\nengines = "search"')
    liar = f"dimacs:{program(tmp_path, 'echo s UNSATISFIABLE')}"
    cli("bench", "run", path, "-o", "r", "--solver", liar, "--certify", status=1)
    level, refuted, lie = sorted(
        gadgetry.bench_report(tmp_path / "r").records, key=lambda r: r.instance
    )
    assert (lie.outcome, lie.certified, "has a model" in lie.reason) == ("wrong", False, True)
    assert [(r.outcome, r.certified, r.confirmed_by) for r in (level, refuted)] == [
        ("correct", True, None),
        ("correct", False, "cadical195"),
    ]
    assert (level.proof_bytes, refuted.proof_bytes > 1000) == (None, True)
    assert min(level.checking_seconds, refuted.checking_seconds, refuted.proving_seconds) > 0


def test_a_check_that_cannot_finish_leaves_the_answer_unconfirmed(tmp_path):
    (tmp_path / "hog.py").write_text(
        "import time\nfrom gadgetry.solvers import proofs\n"
        "proofs.prove = lambda clauses: (b'x' * 2**28, time.sleep(100))\n"
        + (Path(__file__).parents[1] / "faults" / "shade.py").read_text()
    )
    (instance,) = instances_of(Text("p", gadgetry.generate("pigeonholes", size=2)))
    setup, plugins = Setup("minisat22", None, "grouped"), (str(tmp_path / "hog.py"),)
    record = run_job(Job("s", instance, setup, 600, 150, plugins, certify=True), lambda: False)
    assert (record.outcome, record.certified, record.unconfirmed) == ("correct", False, True)
    assert (record.reason, record.peak_mib < 150) == ("the check ran out of memory", True)
