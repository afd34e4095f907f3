"""Full disks, damaged caches, stray processes and other ways of starting children."""

import json
import multiprocessing
import os
import shutil
import signal
import stat
import subprocess
import sys
import warnings
from pathlib import Path

import psutil
import pytest
from conftest import COMMAND, ROOT, is_running, program, wait_until

import gadgetry
from gadgetry.solvers.supervision import last_report

YES = "herugolf/3/1/02ih"
NO = "herugolf/3/1/01ih"
PAPER = gadgetry.example("paper")
AKARI = ROOT / "examples" / "akari"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's devices")


def shell(arguments, redirection):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("redirection", [">/dev/full 2>/dev/full", ">/dev/full", ">&-", ">&- 2>&-"])
@pytest.mark.parametrize(
    "arguments",
    [["solve", YES], ["solve", NO, "--json"], ["solve", "missing"], ["solve"], ["example"]],
    ids=" ".join,
)
def test_output_that_cannot_be_written_is_no_verdict(arguments, redirection):
    assert shell(arguments, redirection).returncode in (2, 3)


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_messages_that_cannot_be_written_cost_no_result(redirection):
    done = shell(["solve", "missing", YES, "--json"], redirection)
    verdicts = [json.loads(line).get("verdict") for line in done.stdout.splitlines()]
    assert (done.returncode, verdicts) == (2, [None, "solvable"])


def akari_with(folder, statement):
    """A plug-in that runs the statement when it judges an answer."""
    (path := folder / "mine.py").write_text(
        f"{(AKARI / 'akari.py').read_text()}\n"
        "import os, sys, warnings, gadgetry\n"
        "class Faulty(BOARD):\n"
        "    def faults(self, answer):\n"
        f"        {statement}\n"
        "        return super().faults(answer)\n"
        "BOARD = Faulty\n"
    )
    return path


@pytest.mark.parametrize(
    "statement",
    [
        "raise EOFError",
        "raise BrokenPipeError(32, 'gone')",
        "raise MemoryError",
        "raise ValueError(lambda: 'cannot be pickled')",
        "sys.exit(1)",
        "os._exit(1)",
    ],
)
def test_every_input_gets_its_line_whatever_happens(statement, cli, tmp_path):
    plugin = akari_with(tmp_path, statement)
    done = cli("solve", NO, AKARI / "puzzle.pzprv3", YES, "--plugin", plugin, "--json")
    first, failed, last = done.lines
    assert (done.returncode, first["verdict"], last["verdict"]) == (3, "unsolvable", "solvable")
    assert "error" in failed or failed["verdict"] == "unknown"


def test_a_plug_in_that_exits_as_it_loads_is_bad_input(cli, tmp_path):
    (tmp_path / "mine.py").write_text("raise SystemExit(1)\n")
    done = cli("solve", YES, "--plugin", "mine.py", status=2)
    assert "cannot be loaded: SystemExit" in done.stderr


def test_a_library_that_cannot_be_imported_is_no_verdict(cli, tmp_path):
    (tmp_path / "typer.py").write_text("raise ImportError('broken')\n")
    done = cli("solve", YES, env={**os.environ, "PYTHONPATH": str(tmp_path)})
    assert (done.returncode, "broken" in done.stderr) == (3, True)


def test_a_refused_option_gives_each_input_a_line(cli):
    done = cli("verify", PAPER, PAPER, "--to", "sudoku", "--json")
    assert (done.returncode, len(done.lines), done.stderr.count("\n")) == (2, 2, 1)
    done = cli("solve", YES, "--timeout", "soon", "--json")
    assert (done.returncode, "soon" in done.lines[0]["error"]) == (2, True)


def test_a_warning_is_printed_once_and_escaped(cli, tmp_path):
    plugin = akari_with(tmp_path, r"warnings.warn('odd \x1b[2J', gadgetry.InputWarning)")
    puzzle = AKARI / "puzzle.pzprv3"
    environment = {**os.environ, "PYTHONWARNINGS": "error::UserWarning"}
    done = cli("solve", puzzle, puzzle, "--plugin", plugin, "--json", env=environment)
    assert (done.returncode, done.stderr) == (0, "warning: odd \\x1b[2J\n")


def test_a_childs_warning_reaches_the_caller():
    def work():
        warnings.warn("odd", gadgetry.InputWarning, stacklevel=1)
        yield "done"

    with pytest.warns(gadgetry.InputWarning, match="odd"):
        assert last_report(work, None, 600) == ("done", None)
    with warnings.catch_warnings(action="error"), pytest.raises(gadgetry.InputWarning):
        last_report(work, None, 600)


@pytest.mark.slow
def test_a_damaged_numba_cache_is_made_again(cli, tmp_path):
    # Everything is compiled twice here, and the speed of the result does not matter.
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_OPT": "0"}
    level = gadgetry.example("hanano")
    assert cli("solve", level, env=environment).returncode == 0
    indexes = sorted(tmp_path.rglob("*.nbi"))
    for index in indexes[::2]:
        index.write_bytes(b"")
    for code in tmp_path.rglob("*.nbc"):
        code.write_bytes(code.read_bytes()[:100])
    assert cli("solve", level, env=environment).returncode == 0
    assert indexes
    assert all(index.stat().st_size for index in indexes)
    assert all(code.stat().st_size > 100 for code in tmp_path.rglob("*.nbc"))


@pytest.mark.parametrize(
    "arguments",
    [
        ["solve", YES, "-o", "nodir/x.svg"],
        ["solve", YES, "-o", "folder.svg"],
        ["solve", YES, "-o", "x" * 300 + ".svg"],
        ["solve", YES, "--proofs", "nodir/proofs"],
        ["solve", YES, "--proofs", "file"],
        ["verify", PAPER, "--to", "dosun-fuwari", "-o", "nodir/x.svg"],
        ["verify", PAPER, "--to", "dosun-fuwari", "-o", "file/x.html"],
        ["gadget", "check", "makaro/paper/bend", "-o", "nodir/x.svg"],
        ["gadget", "find", ROOT / "examples/templates/makaro-wire.toml", "-o", "nodir/x.toml"],
        ["audit", "--to", "makaro", "-o", "nodir/found"],
        ["audit", "--to", "makaro", "-o", "."],
        ["audit", "-o", "nodir/found"],
        ["bench", "run", "smoke", "-o", "nodir/r.jsonl"],
    ],
    ids=lambda arguments: " ".join(str(word)[-14:] for word in arguments),
)
def test_a_bad_output_is_refused_before_any_solver_runs(arguments, cli, tmp_path):
    (tmp_path / "folder.svg").mkdir()
    solver = program(tmp_path, "touch ran; echo s UNKNOWN", "file")
    done = cli(*arguments, "--solver", f"dimacs:{solver}")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert done.stderr.startswith(f"error: {arguments[-1][:20]}")
    assert sorted(os.listdir(tmp_path)) == ["file", "folder.svg"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["reduce", "missing", "--to", "makaro", "-o", "nodir/x.svg"],
        ["encode", "missing", "-o", "nodir/x.cnf"],
        ["convert", "missing", "-o", "nodir/x.svg"],
        ["generate", "missing", "-o", "nodir/x"],
        ["bench", "report", "missing", "-o", "x.csv", "-o", "nodir/x.html"],
        ["bench", "export", "missing", "-o", "nodir/x"],
    ],
    ids=" ".join,
)
def test_a_bad_output_is_refused_before_the_input_is_read(arguments, cli):
    done = cli(*arguments)
    assert (done.returncode, done.stderr.startswith("error: nodir/x")) == (2, True)


def test_an_ending_of_the_wrong_kind_is_refused_without_waiting_for_the_answer(cli, tmp_path):
    solver = f"dimacs:{program(tmp_path, 'sleep 1000')}"
    done = cli("solve", YES, "-o", "x.moves", "--solver", solver)
    assert (done.returncode, "must end in .pzprv3" in done.stderr) == (2, True)


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755, 0o444])
def test_a_replaced_file_keeps_its_mode(mode, tmp_path):
    (path := tmp_path / "x.url").touch()
    path.chmod(mode)
    (link := tmp_path / "link.url").symlink_to(path)
    gadgetry.convert(YES, link)
    assert (stat.S_IMODE(path.stat().st_mode), YES in path.read_text()) == (mode, True)


SLEEPER = "sh -c 'echo $$ > pid; exec sleep 1000'"
# Ways in which a script starts a child. The last three take it out of the script's process group.
CHILDREN = [f"{SLEEPER} &", f"({SLEEPER} &)", f"timeout 999 {SLEEPER} &", f"setsid {SLEEPER} &"]
CHILDREN.append(f"(setsid {SLEEPER} &)")


def child_in(folder):
    wait_until(lambda: (folder / "pid").exists() and (folder / "pid").read_text())
    return int((folder / "pid").read_text())


@pytest.mark.parametrize(
    ("child", "sent"),
    [
        *((child, signal.SIGINT) for child in CHILDREN),
        *((child, sent) for child in CHILDREN[:2] for sent in (signal.SIGTERM, signal.SIGKILL)),
    ],
)
def test_a_programs_children_end_with_us(child, sent, tmp_path):
    solver = program(tmp_path, f"{child}\nsleep 1000")
    command = [*COMMAND, "solve", YES, "--solver", f"dimacs:{solver}"]
    with subprocess.Popen(command, cwd=tmp_path, env={**os.environ, "TMPDIR": tmp_path}) as process:
        pid = child_in(tmp_path)
        process.send_signal(sent)
    wait_until(lambda: not is_running(pid))


@pytest.mark.parametrize("child", CHILDREN)
def test_a_programs_children_and_files_end_at_the_time_limit(child, tmp_path, monkeypatch):
    """The clock stands still until the child is running."""
    monkeypatch.chdir(tmp_path)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    pid = Path("pid")

    class Clock:
        @staticmethod
        def monotonic():
            return 2 if pid.exists() and pid.read_text() else 0

    monkeypatch.setattr("gadgetry.solvers.supervision.time", Clock)
    solver = program(tmp_path, f"{child}\nsleep 1000")
    assert "time limit" in gadgetry.solve(YES, solver=f"dimacs:{solver}", timeout=1).reason
    wait_until(lambda: not is_running(child_in(tmp_path)))
    assert os.listdir(scratch) == []


@pytest.mark.parametrize(("child", "timeout"), [(CHILDREN[0], None), (CHILDREN[-1], 600)])
def test_a_child_that_is_left_behind_is_not_waited_for(child, timeout, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    solver = program(tmp_path, f"{child}\nuntil test -s pid; do :; done; echo s UNSATISFIABLE")
    assert gadgetry.solve(NO, solver=f"dimacs:{solver}", timeout=timeout).verdict == "unsolvable"
    wait_until(lambda: not is_running(child_in(tmp_path)))


def test_a_program_that_ends_leaves_no_process():
    before = set(psutil.Process().children())
    assert "gave no answer" in gadgetry.solve(YES, solver=f"dimacs:{shutil.which('true')}").reason
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_a_time_limit_works_in_a_pools_worker(method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply(gadgetry.solve, (YES,), {"timeout": 600}).verdict == "solvable"


@pytest.mark.slow
def test_a_spawned_child_has_the_plug_ins_and_the_options(tmp_path):
    (script := tmp_path / "script.py").write_text(f"""
import multiprocessing, os, gadgetry
from gadgetry import plugin

if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    del os.fork
    plugin.load({str(AKARI / "akari.py")!r})
    puzzle = gadgetry.load({str(AKARI / "puzzle.pzprv3")!r})
    assert gadgetry.check(gadgetry.solve(puzzle, timeout=600).solved).valid
    assert gadgetry.gadget_check("akari/walled/bend", timeout=600, certify=True).certified
    for to in ("akari", "makaro", "hanano"):
        assert gadgetry.verify(gadgetry.example("paper"), to, timeout=600).equivalent
    for to in ("subway-shuffle/paper/final", "hanano/ncl/final", "hanano/circuit/not"):
        assert gadgetry.gadget_check(to, timeout=600).correct
    for name in ("pairwise", "sequential"):
        board = gadgetry.generate("pigeonholes", size=4)
        copier = "dimacs:cp {{}} " + name + ".cnf"
        gadgetry.solve(board, at_most_one=name, solver=copier, timeout=600)
""")
    subprocess.run([sys.executable, script], cwd=tmp_path, check=True)
    formulas = {path.read_text() for path in tmp_path.glob("*.cnf")}
    assert len(formulas) == 2
