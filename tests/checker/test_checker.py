"""Attacks on the checker of invariants: whatever it accepts must be unsolvable."""

import json
from functools import cache

import pytest
from conftest import ROOT
from levels import level
from local_agreement import compare, is_accepted

import gadgetry
from gadgetry.encoders.games.hanano_actions import HananoActions, derived
from gadgetry.solvers.invariants import certificate as writing
from gadgetry.solvers.invariants.abstraction import InvariantBuilder
from gadgetry.solvers.invariants.engine import objection_to
from gadgetry.solvers.verdict import Undecided

GAMES = ["hanano", "subway-shuffle", "ncl"]
# In this graph, play goes on in several vertices, so the tables alone do not exclude the goal.
NO = gadgetry.example("unsolvable-graph").read_text()
YES = "ncl\nedge t A B 2\nedge e A B 2\nedge f B A 2\ntarget t\n"


def built(source, to):
    made = gadgetry.reduce(source, to)._made
    game = made.target._game
    return game, InvariantBuilder.of(to).abstraction(game, made.hints())


@cache
def honest(to):
    game, whole = built(NO, to)
    return game, writing.certificate_of(to, whole)


def objection(to, change):
    game, certificate = honest(to)
    change(fields := json.loads(certificate))
    return objection_to(game, json.dumps(fields))


@pytest.mark.parametrize("game", GAMES)
def test_random_levels_agree_with_exhaustive_search(game):
    events = compare(game, range(30))
    for event in ("actions listed", "proved", "proved at random", "forgeries refused"):
        assert events[event] >= 3, event


@pytest.mark.parametrize("to", GAMES)
def test_an_honest_certificate_holds_and_needs_its_cubes(to):
    assert objection(to, lambda fields: None) is None
    assert "admits a solved state" in objection(to, lambda fields: fields["cubes"].clear())


def largest(fields):
    return max(fields["tables"], key=lambda table: len(table["live"]))


def without_a_row(fields):
    rows = largest(fields)["live"]
    rows.remove(next(row for row in rows if any(row[1])))


def with_the_start_lost(fields):
    table = largest(fields)
    table["lost"], table["live"] = table["lost"] + table["live"], []


def with_a_cube_at_the_start(fields):
    fields["cubes"].append([[fields["visible"][0], 0]])


def with_a_counter_in_no_table(fields):
    fields["visible"].append(10**6)
    fields["cubes"].append([[10**6, 1]])


@pytest.mark.parametrize("to", ["subway-shuffle", "ncl"])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        (without_a_row, "a move leaves a table"),
        (with_the_start_lost, "a lost row is solved"),
        (with_a_cube_at_the_start, "a cube holds at the start"),
        (with_a_counter_in_no_table, "not visible in a table"),
        (lambda fields: largest(fields)["live"].clear(), "a table lacks the start"),
        (lambda fields: fields.update(tables=[], cubes=[]), "admits a solved state"),
    ],
)
def test_a_changed_certificate_is_rejected(to, change, message):
    assert message in objection(to, change)


@pytest.mark.parametrize("to", GAMES)
def test_a_solvable_board_gets_no_invariant_and_no_cubes_can_forge_one(to, monkeypatch):
    game, whole = built(YES, to)
    with pytest.raises(Undecided, match="can be solved together"):
        writing.certificate_of(to, whole)
    frozen = [[(counter, value)] for counter in whole.visible for value in (-1, 1)]
    for cubes in ([], frozen, frozen[::2], frozen[1::2]):
        monkeypatch.setattr(writing, "unreachable_cubes", lambda *_, cubes=cubes: cubes)
        assert "admits a solved state" in objection_to(game, writing.certificate_of(to, whole))


@pytest.mark.parametrize("to", GAMES)
def test_another_boards_certificate_proves_nothing(to):
    assert not is_accepted(gadgetry.reduce(YES, to).puzzle._game, honest(to)[1])


def test_a_lost_row_cannot_lead_back():
    game = level("ncl;edge t A B 1;inflow A 0;inflow B 0;target t")
    table = {"facts": [0], "counters": [], "live": [[[0], []]], "lost": [[[], []]]}
    fields = {"facts": ["t"], "updates": [], "tables": [table], "visible": [], "cubes": []}
    certificate = json.dumps({"format": 1, "invariant": "ncl", **fields})
    assert "from a lost row to a live one" in objection_to(game, certificate)


# The stone has no room to bloom until a block that is far from it moves away.
WAITING = level("hanano;R* R> 1 1 2;# # # . 3")


def hanano_objection(game):
    derived.cache_clear()
    try:
        whole = InvariantBuilder.of("hanano").abstraction(game, None)
    finally:
        derived.cache_clear()
    return objection_to(game, writing.certificate_of("hanano", whole))


def test_a_waiting_stone_cannot_be_hidden(monkeypatch):
    assert gadgetry.solve(WAITING.source(), engine="bmc").verdict == "solvable"
    monkeypatch.setattr(writing, "unreachable_cubes", lambda *_: [])
    monkeypatch.setattr(HananoActions, "_note_blocked", lambda *_: None)
    assert "waits to bloom" in hanano_objection(WAITING)


def test_every_false_mutex_is_rejected(monkeypatch):
    game = level("hanano;R^ . . . R*;# 1 . # #")
    found, denied = HananoActions(game), 0
    whole = InvariantBuilder.of("hanano").abstraction(game, None)
    monkeypatch.setattr(writing, "unreachable_cubes", lambda *_: [])
    fields = json.loads(writing.certificate_of("hanano", whole))
    for fact, others in enumerate(fields["mutexes"]):
        for other in set(range(fact)) - set(others):
            if found.names[fact] != found.names[other]:
                others.append(other)
                assert "mutex" in objection_to(game, json.dumps(fields))
                others.pop()
                denied += 1
    assert denied > 3


def test_a_place_cannot_be_left_out():
    game = level("hanano;R^ . . R*")
    fields = {"facts": [[0, [[0, 0, "stone", "R", "N"]]]], "mutexes": [[]], "blocked": []}
    table = {"facts": [0], "counters": [], "live": [], "lost": [[[0], []]]}
    fields |= {"updates": [], "tables": [table], "visible": [], "cubes": []}
    certificate = json.dumps({"format": 1, "invariant": "hanano", **fields})
    assert "unlisted place" in objection_to(game, certificate)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not valid JSON"),
        ("[" * 100_000, "no certificate"),
        ("[]", "expected dict"),
        ('{"format": 1}', "lacks 'invariant'"),
        ('{"format": 2, "invariant": "ncl"}', "reads format 1, not 2"),
        ('{"format": 1, "invariant": "hanano"}', "is for 'hanano'"),
    ],
    ids=lambda text: text[:20],
)
def test_a_file_that_is_no_certificate_is_an_error(text, message, tmp_path):
    (tmp_path / "c.json").write_text(text)
    with pytest.raises(gadgetry.InputError, match=f"c.json.*{message}"):
        gadgetry.check(gadgetry.example("ncl"), invariant=tmp_path / "c.json")


def test_the_command_saves_a_certificate_and_checks_it(cli, tmp_path):
    cli("verify", "-", "--to", "ncl", "--proofs", "p", stdin=NO, status=0)
    certificate = tmp_path / "p" / "invariant-1.json"
    certificate.write_text(json.dumps(json.loads(certificate.read_text()), indent=1), "utf-16")
    cli("check", "p/invariant-1.ncl", "--invariant", certificate, status=0)
    other = cli("check", gadgetry.example("ncl"), "--invariant", certificate, "--json", status=1)
    assert other.lines[0]["faults"][0]["rule"] == "invariant"
    cli("check", gadgetry.example("makaro"), "--invariant", certificate, status=2)


@pytest.mark.parametrize("name", ["hanano", "subway", "ncl"])
def test_a_stored_certificate_of_format_1_holds(name):
    folder = ROOT / "tests" / "checker" / "stored"
    assert gadgetry.check(folder / f"level.{name}", invariant=folder / f"{name}.json").valid
