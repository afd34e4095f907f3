"""Auditing reductions, with planted faults; and the page for a referee."""

import json

import pytest

import gadgetry
from gadgetry.reductions.auditing import smaller_sources, source_text
from gadgetry.reductions.sources.reading import parse_source
from gadgetry.support.files import Text


def planted(folder, name, file, text):
    gadgetry.gadget_export(name, folder)
    (folder / f"{file}.toml").write_text(text)
    return folder


def loose_clause(folder):
    text = gadgetry.gadget_export("makaro/paper/clause-3").replace(
        "a a > k k k < b b", "a a k k k k < b b"
    )
    return planted(folder, "makaro/paper", "clause-3", text)


@pytest.mark.parametrize(
    ("to", "name"),
    [
        ("dosun-fuwari", None),
        ("hanano", "circuit"),
        pytest.param("subway-shuffle", None, marks=pytest.mark.slow),
    ],
)
@pytest.mark.slow
def test_a_shipped_reduction_passes_with_both_answers(to, name):
    result = gadgetry.audit(to, construction=name, trials=10, timeout=None)
    assert (result.passed, result.undecided, result.yes + result.no) == (True, 0, 10)
    assert min(result.yes, result.no) >= 3


@pytest.mark.slow
def test_a_fault_in_a_pencil_set_is_found_shrunk_and_saved(cli, tmp_path):
    folder = loose_clause(tmp_path / "tiles")
    done = cli("audit", "--gadgets", folder, "-o", "found", "--timeout", "inf", "--json")
    (line,) = done.lines
    assert (done.returncode, line["passed"]) == (1, False)
    assert (
        json.loads((tmp_path / "found" / "audit.json").read_text())["direction"]
        == line["direction"]
    )
    assert "NOT equivalent" in (tmp_path / "found" / "report.html").read_text()
    assert (tmp_path / "found" / "board.svg").read_text().startswith("<svg")
    assert gadgetry.load(tmp_path / "found" / "board.pzprv3").kind == "makaro"

    def directions(text):
        return {
            f.direction
            for f in gadgetry.verify(text, "makaro", gadgets=folder, force=True).failures
        }

    source = (tmp_path / "found" / "source.cnf").read_text()
    assert line["direction"] in directions(source)
    all_smaller = list(smaller_sources(parse_source(Text("", source))))
    assert all_smaller
    for smaller in all_smaller:
        assert line["direction"] not in directions(source_text(smaller))


def test_a_fault_in_a_circuit_set_is_found(tmp_path):
    broken = 'role = "xnor"\n' + gadgetry.example("broken-xnor").read_text()
    result = gadgetry.audit(
        gadgets=planted(tmp_path / "gates", "hanano/circuit", "xnor", broken), timeout=None
    )
    assert (result.passed, "XOR" in result.source) == (False, True)
    assert len(parse_source(Text("", result.source)).gates) <= 3


def test_a_fault_in_a_graph_set_is_found(tmp_path):
    broken = gadgetry.gadget_export("subway-shuffle/paper/final").replace("m E blue", "m E yellow")
    result = gadgetry.audit(
        gadgets=planted(tmp_path / "set", "subway-shuffle", "final", broken), timeout=None
    )
    assert (result.direction, gadgetry.load(result.source).sizes["nodes"]) == (
        "read-back failed",
        2,
    )


def test_an_audit_that_decides_nothing_does_not_pass():
    result = gadgetry.audit("makaro", trials=2, solver="dimacs:true", timeout=None)
    assert (result.passed, result.undecided) == (None, 2)
