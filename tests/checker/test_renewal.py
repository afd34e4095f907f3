"""recheck --renew. tests/release renews the folders that a release has stored."""

import shutil

import pytest
from conftest import ROOT
from folders import forge, manifest_of, write_manifest

import gadgetry
from gadgetry.encoders.pencil import encoding

STORED = ROOT / "tests" / "release" / "stored" / "27601dc" / "folders"


@pytest.fixture
def stored(tmp_path):
    return lambda name: shutil.copytree(STORED / name, tmp_path / "old")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("name", ["encoded-boards", "drawn-gadget"])
def test_a_proof_that_no_longer_fits_needs_renewing(name, stored, cli, tmp_path, no_solvers):
    old = stored(name)
    forge(old, manifest_of(old)["claims"][1]["proof"], "9 0 1 0\n")
    before = contents(old)
    assert "--renew" in cli("recheck", "old", status=2).stderr
    (line,) = cli("recheck", "old", "--renew", "new", "--json", status=0).lines
    assert (line["input"], len(line["claims"])) == ("new", len(manifest_of(old)["claims"]))
    assert cli("recheck", "new", "--json", env=no_solvers, status=0).lines == [line]
    assert contents(old) == before
    assert not list((tmp_path / "new").glob("refutation*"))


def test_a_comparison_waits_for_the_claim_that_needs_renewing(tmp_path, monkeypatch):
    monkeypatch.setattr("gadgetry.solvers.evidence.boards.checkers_rules", lambda _: None)
    gadgetry.verify("p cnf 1 2\n1 0\n-1 0\n", "akari", proofs=(old := tmp_path / "old"))

    def reordered(*arguments):
        (found := encoding.encode_board(*arguments)).cnf.clauses.reverse()
        return found

    monkeypatch.setattr("gadgetry.solvers.evidence.encoded.encode_board", reordered)
    assert not gadgetry.recheck(old).valid  # this release wrote it, so it should fit
    write_manifest(old, manifest_of(old) | {"version": "0.1.5"})
    with pytest.raises(gadgetry.InputError, match="--renew"):
        gadgetry.recheck(old)
    assert gadgetry.recheck(old, renew=tmp_path / "new").claims[-1].endswith("same answer")


def test_a_fault_in_an_old_folder_is_not_taken_for_its_age(stored):
    old = stored("encoded-boards")
    forge(old, "solution-1.pzprv3", (old / "board-1.pzprv3").read_text())
    forge(old, manifest_of(old)["claims"][1]["proof"], "9 0 1 0\n")
    faults = gadgetry.recheck(old).faults
    assert ("breaks a rule" in faults[0], "--renew" in faults[1]) == (True, True)


@pytest.mark.parametrize(
    ("name", "file", "old", "new"),
    [
        ("encoded-boards", "board-2.pzprv3", "4 . 4", "3 . 3"),
        ("unsatisfiable-and-examples", "source-1.cnf", "-1 0", "1 0"),
        ("levels", "level-1.subway", "blue", "red"),
    ],
)
def test_a_false_claim_does_not_survive(name, file, old, new, stored, tmp_path, load_plugin):
    load_plugin(ROOT / "examples" / "sentries" / "sentries.py")
    text = ((folder := stored(name)) / file).read_text()
    forge(folder, file, text.replace(old, new))
    result = gadgetry.recheck(folder, renew=tmp_path / "new")
    assert (result.claims, file in result.faults[0]) == ((), True)
    assert [path.name for path in tmp_path.iterdir()] == ["old"]


def test_new_evidence_takes_no_name_that_a_later_claim_keeps(tmp_path):
    gadgetry.solve("slither/3/1/4g4", proofs=(old := tmp_path / "old"))
    gadgetry.solve("makaro/2/2/00j", count=True, proofs=old)
    first, second = (manifest := manifest_of(old))["claims"]
    first["proof"], second["proof"] = second["proof"], first["proof"]
    write_manifest(old, manifest)
    assert gadgetry.recheck(old, renew=tmp_path / "new").valid


def test_damage_is_not_made_good(stored, tmp_path):
    ((old := stored("levels")) / "circuit-1.txt").write_text("another circuit")
    faults = gadgetry.recheck(old, renew=tmp_path / "new").faults
    assert faults == ("circuit-1.txt has been changed",)


def test_what_is_assumed_is_kept_with_its_files_and_without_paths(stored, tmp_path):
    manifest = manifest_of(old := stored("levels"))
    manifest["claims"][0]["from"] = "/home/someone/not.bench to hanano/circuit"
    write_manifest(old, manifest)
    assert gadgetry.recheck(old, renew=(new := tmp_path / "new")).valid
    assert manifest_of(new)["unconfirmed"] == manifest["unconfirmed"] != []
    assert manifest_of(new)["claims"][0]["from"] == "not.bench to hanano/circuit"
    assert contents(new)["circuit-1.txt"] == contents(old)["circuit-1.txt"]


def test_adding_to_an_old_folder_keeps_its_age(stored):
    gadgetry.solve("makaro/2/2/00j", proofs=(old := stored("satisfiable")))
    assert (manifest_of(old)["version"], gadgetry.recheck(old).valid) == ("0.1.0", True)


@pytest.mark.parametrize(
    ("new", "cause"), [("old", "outside"), ("old/in", "outside"), (".", "empty")]
)
def test_the_new_folder_overwrites_nothing(new, cause, stored, tmp_path):
    with pytest.raises(gadgetry.InputError, match=cause):
        gadgetry.recheck(stored("satisfiable"), renew=tmp_path / new)


def test_a_gadgets_false_claim_is_renewed_as_false(stored, tmp_path, load_plugin):
    load_plugin(ROOT / "examples" / "sentries" / "sentries.py")
    text = ((folder := stored("encoded-tile")) / "one-of-two-1.toml").read_text()
    forge(folder, "one-of-two-1.toml", text.replace("not (W and E)", "W != E"))
    assert "WRONG" in gadgetry.recheck(folder, renew=tmp_path / "new").claims[0]
