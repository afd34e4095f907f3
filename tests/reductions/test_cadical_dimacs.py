"""DIMACS files, with CaDiCaL as the referee."""

import random
import shutil
import subprocess
from contextlib import suppress

import pytest

import gadgetry
from gadgetry.reductions.sources.formula import Formula
from gadgetry.reductions.sources.problem import FormulaProblem
from gadgetry.reductions.sources.reading import parse_source
from gadgetry.support import files
from gadgetry.support.files import Text, read_text

COMMENTS = ["c", "c 1 0", "c = f(x) header", "c1 = AND(a, b)", "c\0\xff", "c p cnf 1 1", "c // %"]
GAPS = [" ", "  ", "\t", "\n", "\r\n", "\n\n ", *(f"{x}\n" for x in COMMENTS), " c é\n"]


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is absent")


def cadical(path):
    """Whether it finds a model, or None if it refuses the file."""
    need("cadical")
    status = subprocess.run(["cadical", "-q", path], capture_output=True).returncode
    return {10: True, 20: False}.get(status)


def is_satisfiable(path):
    return FormulaProblem(parse_source(read_text(path))).witness("minisat22") is not None


def random_clauses(rng, most):
    return [
        tuple(rng.choice((-3, -2, -1, 1, 2, 3)) for _ in range(rng.randint(1, 2)))
        for _ in range(rng.randint(0, most))
    ]


def written(rng, header, words):
    leading = "".join(f"{x}\n" for x in rng.sample(COMMENTS, rng.randint(0, 2)))
    # A NUL in the second byte would make the file look like UTF-16.
    text = "c top\n" * leading.startswith("c\0") + f"{leading}{header}\n"
    return (text + "".join(f"{word}{rng.choice(GAPS)}" for word in words)).encode("latin-1")


def test_every_comment_form_is_read_as_cadical_reads_it(tmp_path):
    rng, path, answers = random.Random(1), tmp_path / "f.cnf", set()
    for _ in range(150):
        clauses = random_clauses(rng, 9)
        words = [x for clause in clauses for x in (*clause, 0)]
        path.write_bytes(written(rng, f"p cnf 3 {len(clauses)}", words))
        assert parse_source(read_text(path)) == Formula(3, tuple(clauses))
        answer = is_satisfiable(path)
        assert cadical(path) == answer
        answers.add(answer)
    assert answers == {True, False}


def test_cubes_are_read_as_cadical_reads_them(tmp_path):
    rng, path, answers = random.Random(2), tmp_path / "f.icnf", set()
    for _ in range(150):
        words = [x for clause in random_clauses(rng, 5) for x in (*clause, 0)]
        cubes = "".join(f"a {' '.join(map(str, cube))} 0\n" for cube in random_clauses(rng, 3))
        path.write_bytes(written(rng, "p inccnf", words) + cubes.encode())
        answer = is_satisfiable(path)
        assert cadical(path) == answer
        answers.add(answer)
    assert answers == {True, False}


@pytest.mark.parametrize("body", ["1 a 2 0", "a 1 0 2 0", "a 1 a 2 0", "1 0 a", "1 0 a 2"])
def test_bad_cubes_are_refused(body):
    with pytest.raises(gadgetry.InputError, match=r"f:2: .*cube"):
        parse_source(Text("f", f"p inccnf\n{body}\n"))


def packed(folder, command, text):
    need(command.split()[0])
    (folder / "f.cnf").write_text(text)
    subprocess.run([*command.split(), "f.cnf"], cwd=folder, check=True, capture_output=True)
    return next(folder.glob("f.cnf.*"))


@pytest.mark.parametrize("command", ["gzip", "bzip2", "xz", "lzma", "7z a f.cnf.7z"])
def test_compressed_files(command, tmp_path, monkeypatch):
    path = packed(tmp_path, command, "c\n" * 100_000 + "p cnf 1 2\n1 0\n-1 0\n")
    assert parse_source(read_text(path)) == Formula(1, ((1,), (-1,)))
    (tmp_path / "torn").write_bytes(path.read_bytes()[:-20])
    with pytest.raises(gadgetry.InputError, match="torn: the compressed data is damaged"):
        read_text(tmp_path / "torn")
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10_000)
    with pytest.raises(gadgetry.InputError, match="too large"):
        read_text(path)
    assert cadical(path) is False


def test_a_missing_7z_is_named(tmp_path, monkeypatch):
    (tmp_path / "f.7z").write_bytes(b"7z\xbc\xaf\x27\x1c")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(gadgetry.InputError, match="install the program 7z"):
        read_text(tmp_path / "f.7z")


@pytest.mark.parametrize(
    "whole",
    [
        "c x\np cnf 120 3\n-1 0\n10 -120 0\n12 100 0\n",
        "p cnf 120 3\n-1\n0\n10 -120\n0\n12 100\n0\n",
        "p cnf 120 2\n-1 10\n-120 0\n12 100\n7 0\n",
    ],
)
def test_no_shortening_changes_a_formula(whole):
    expected = parse_source(Text("f", whole))
    for length in range(len(whole)):
        with suppress(gadgetry.InputError):
            assert parse_source(Text("f", whole[:length])) == expected


@pytest.mark.parametrize("ending", ["\n", " \n\n", "\nc end", " c end\n", "\n%\n0\n"])
def test_a_whole_last_line_needs_no_zero(ending):
    assert parse_source(Text("f", f"p cnf 12 2\n-1 0\n1{ending}")) == Formula(12, ((-1,), (1,)))


def test_a_comment_like_a_gate_is_a_comment_and_a_gate_called_c_is_a_gate():
    result = gadgetry.verify("c = f(x) header\np cnf 1 1\n1 0\n", "makaro")
    assert (result.kind, result.source, result.equivalent) == ("formula", "yes", True)
    for gate in ("c = NOT(a)", "c=NOT(a)", "c = LUT 0x1 ( a )"):
        assert parse_source(Text("f", f"{gate}\nINPUT(a)\nOUTPUT(c)\n")).value(frozenset())


@pytest.mark.parametrize("options", [(), ("--timeout", 200), ("--json",)])
def test_the_command_refuses_a_file_cut_short(options, cli, tmp_path):
    (tmp_path / "cut.cnf").write_text("p cnf 12 2\n-1 0\n1")
    done = cli("verify", "cut.cnf", "--to", "herugolf", *options, status=2)
    assert "cut.cnf:3: the last clause does not end in 0, so the file may be cut" in done.stderr
