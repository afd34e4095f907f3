"""Circuit files, with ABC as the writer and the referee."""

import random
import shutil
import subprocess

import pytest
from circuits import truth_table

import gadgetry
from gadgetry.reductions.sources.bench import bench_text
from gadgetry.reductions.sources.reading import parse_source
from gadgetry.support.files import Text, read_text

WRITERS = {
    "strash; write f.aig": "f.aig",
    "strash; write_aiger f.aig": "f.aig",
    "strash; &get; &w f.aig": "f.aig",
    "strash; write f.bench": "f.bench",
    "write_bench f.bench": "f.bench",
    "strash; write_bench f.bench": "f.bench",
    "strash; if -K 5; write_bench f.bench": "f.bench",
    "write f.blif": "f.blif",
    "strash; if -K 4; write f.blif": "f.blif",
    "write f.eqn": "f.eqn",
    "collapse; write f.eqn": "f.eqn",
    "write f.v": "f.v",
    "strash; if -K 4; write f.v": "f.v",
    "collapse; write f.pla": "f.pla",
}
AND = [False, False, False, True]


@pytest.fixture
def abc(tmp_path):
    if not shutil.which("berkeley-abc"):
        pytest.skip("berkeley-abc is absent")

    def run(script):
        command = ["berkeley-abc", "-q", script]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    return run


def parsed(text, pin=None):
    return parse_source(Text("f", text), pin)


def random_bench(rng):
    """With constant outputs, and names that Verilog must escape."""
    names = ["a", "b[0]", "b[1]", "22", "c", "e.x"]
    lines = [f"INPUT({name})" for name in names]
    lines += [f"OUTPUT({name})" for name in ("g39", "g38", "g30", "one", "zero")]
    for number in range(40):
        gate = rng.choice(("AND", "nand", "OR", "nor", "XOR", "xnor", "XOR", "NOT", "BUFF"))
        count = 1 if gate in ("NOT", "BUFF") else 2 if gate[0] in "Xx" else rng.randint(2, 3)
        lines.append(f"g{number} = {gate}({', '.join(rng.sample(names[-14:], count))})")
        names.append(f"g{number}")
    return "\n".join([*lines, "one = vdd", "zero = gnd", ""])


@pytest.mark.parametrize("script", WRITERS)
def test_what_abc_writes_keeps_its_function(script, abc, tmp_path):
    rng = random.Random(script)
    for _ in range(4):
        source = random_bench(rng)
        (tmp_path / "source.bench").write_text(source)
        abc(f"read source.bench; {script}")
        written = read_text(tmp_path / WRITERS[script])
        for index, pin in enumerate(("g39", "g38", "g30", "one", "zero")):
            circuit = parse_source(written, str(index) if ".aig" in script else pin)
            assert truth_table(circuit) == truth_table(parsed(source, pin))


@pytest.mark.parametrize(
    "gate", ["MUX(a, b, c)", "NXOR(a, b)", "BUF(c)", "LUT 0xB4 ( c, a, b )", "LUT 0x2 (b, b)"]
)
def test_gates_mean_what_they_mean_to_abc(gate, abc, tmp_path):
    source = f"INPUT(a)\nINPUT(b)\nINPUT(c)\nOUTPUT(y)\ny = {gate}\n# MUX: abc\n"
    (tmp_path / "source.bench").write_text(source)
    (tmp_path / "ours.bench").write_text(bench_text(parsed(source)))
    assert "Networks are equivalent" in abc("cec -n source.bench ours.bench")


def test_a_mux_is_refused_until_its_meaning_is_given(cli):
    text = "INPUT(s)\nOUTPUT(o)\nn = NOT(s)\no = mux(s, n, s)\n"
    with pytest.raises(gadgetry.InputError, match=r"f:4: MUX.* logic-locking.* --mux"):
        parsed(text)
    assert truth_table(parsed(f"{text}# mux: ABC")) == [False, False]
    for mux, answer in (("abc", "no"), ("locking", "yes")):
        assert gadgetry.verify(text, "hanano", mux=mux).source == answer
    cli("verify", "-", "--to", "hanano", "--mux", "locking", stdin=text, status=0)
    for other, mux in ((f"{text}# MUX: abc\n", "locking"), ("p cnf 0 0\n", "abc"), (text, "a")):
        with pytest.raises(gadgetry.InputError, match="--mux"):
            gadgetry.reduce(other, "hanano", mux=mux)


def test_every_table_of_three_inputs():
    for table in range(256):
        circuit = parsed(f"INPUT(c)\nINPUT(b)\nINPUT(a)\nOUTPUT(y)\ny = lut {table:#x} (a, b, c)")
        assert truth_table(circuit) == [bool(table >> row & 1) for row in range(8)]


@pytest.mark.parametrize(
    "text",
    [
        "aag 2 2 0 0 0 1 1\n2\n4\n2\n4\nb0 bad\nc0 kept\nc\n",
        "aag 2 2 0 1 0 0 2\n2\n4\n1\n2\n4\n",
        "input(a)\ninput(b)\noutput(y)\ny = and2(a, b)\n",
        ".model m\n.inputs a \\\n b\n.outputs y\n.names a b y\n0- 0\n-0 0\n.exdc\n.names y\n.end\n",
        ".i 2\n.o 1\n11|1\n00 -\n.e\n",
        "INORDER = a b;\nOUTORDER = y;\ny = !(!a + !b * 1);",
        "/* a\n */ module m(a,b,y); input a,b; output y; nand g(n,a,b); not(y,n); endmodule",
        "module m(a,b,y); input a,b; output y; assign y = a ^ a & ~b ? b : 1'b0 | 1'b0; endmodule",
    ],
)
def test_ways_to_write_an_and(text):
    assert truth_table(parsed(text)) == AND


def test_constraints_of_abc_and_through_a_round_trip(abc, tmp_path):
    (tmp_path / "c.aig").write_bytes(b"aig 2 2 0 0 0 1 1\n2\n4\n")
    abc("read c.aig; write d.aig")
    assert truth_table(parse_source(read_text(tmp_path / "d.aig"))) == AND
    for constraint, answer in ((2, "yes"), (3, "no")):
        result = gadgetry.verify(f"aag 3 2 0 0 1 1 1\n2\n4\n6\n{constraint}\n6 4 2\n", "hanano")
        assert (result.source, result.equivalent) == (answer, True)


@pytest.mark.parametrize("script", WRITERS)
def test_no_shortening_changes_a_circuit_in_silence(script, abc, tmp_path):
    source = "INPUT(a)\nINPUT(b)\nINPUT(c)\nOUTPUT(y)\nx = XOR(a, b)\ny = OR(x, c)\n"
    (tmp_path / "source.bench").write_text(source)
    abc(f"read source.bench; {script}")
    data = (tmp_path / WRITERS[script]).read_bytes()
    for length in range(len(data)):
        (tmp_path / "cut").write_bytes(data[:length])
        try:
            circuit = parse_source(read_text(tmp_path / "cut"))
        except gadgetry.InputError:
            continue
        assert truth_table(circuit) == truth_table(parsed(source))


def test_ascii_aiger_that_may_have_lost_a_digit():
    with pytest.raises(gadgetry.InputError, match=r"f:5: .* cut short"):
        parsed("aag 10 2 0 1 1\n2\n20\n4\n4 2 2")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"aig 1 0 1 1 0\n3\n2\n", "sequential"),
        (b"aig 1 1 0 0 0 0 0 1 0\n1\n2\n", "justice"),
        (b"aig 9999999999 9999999999 0 1 0\n2\n", "too large"),
        (b"aig 4 2 0 1 1\n6\n\2\2", "declares 4 variables, not 3"),
        (b"aig 3 2 0 1 1\n6\n\2\5", "out of range"),
        (b"aig 3 2 0 1 1\n6\n\2\2\2\2", "more data"),
        (b"aig 3 2 0 1 1\n6\n\2", "cut short"),
        (b"aig2 3 2 0 1 1\n\6\2\2", "compact AIGER"),
        (b"INPUT(a)\nOUTPUT(y)\ny = LUT 0x4 (a)", ":3: the table has more bits"),
        (b"INPUT(a)\nOUTPUT(y)\ny = LUT 0x1 (a" + b",a" * 16 + b")", "too large: 17 inputs"),
        (b"INPUT(a)\nOUTPUT(y)\ny = LUT 0x8 (a, y)", ":3: .* depends on itself"),
        (b".inputs a\n.outputs y\n.latch a y 0\n.end", ":3: .* sequential"),
        (b".inputs a\n.outputs y\n.gate inv a=a O=y\n.end", ":3: .* 'unmap'"),
        (b".inputs a\n.outputs y\n.names a y\n1 1\n0 0\n.end", ":5: .* all end in 1"),
        (b".inputs a\n.outputs y\n.names a a a y\n1x1 1\n.end", ":4: expected a row"),
        (b".i 1\n.o 1\n.type r\n1 0\n.e", ":3: the type must be"),
        (b"INORDER = a;\nOUTORDER = y;\ny = " + b"(" * 9999, ":3: .* nested too deeply"),
        (b"module m(a,y);\ninput [1:0] a;", ":2: expected the name of a one-bit signal"),
        (b"module m(a,y);\nreg y;", ":2: .* sequential"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_circuits_are_refused(data, message, tmp_path):
    (tmp_path / "f").write_bytes(data)
    with pytest.raises(gadgetry.InputError, match=message):
        parse_source(read_text(tmp_path / "f"))
