"""Proof folders and invariants as release 0.1.0 wrote them."""

import json
from pathlib import Path

import pytest

import gadgetry

ROOT = Path(__file__).parents[2]
STORED = Path(__file__).parent / "stored" / "27601dc" / "folders"
FOLDERS = sorted(manifest.parent.name for manifest in STORED.glob("*/manifest.json"))
FOLLOW_AN_ENCODER = ("encoded board", "encoded tile", "drawn gadget")


def claims_in(folder):
    return json.loads((folder / "manifest.json").read_text())["claims"]


def test_they_hold_every_kind_of_claim():
    claims = [claim for name in FOLDERS for claim in claims_in(STORED / name)]
    assert len({claim["kind"] for claim in claims}) == 11
    levels = [claim for claim in claims if claim["kind"] == "level"]
    assert len({(claim.get("shortest"), "invariant" in claim) for claim in levels}) == 4


@pytest.mark.parametrize("name", FOLDERS)
def test_a_stored_folder_is_valid_as_it_is_or_once_it_is_renewed(name, load_plugin, tmp_path):
    load_plugin(ROOT / "examples" / "sentries" / "sentries.py")
    claims = claims_in(folder := STORED / name)
    renewed = gadgetry.recheck(folder, renew=tmp_path / "new")
    assert (renewed.faults, len(claims_in(tmp_path / "new"))) == ((), len(claims))
    if any(claim["kind"] in FOLLOW_AN_ENCODER for claim in claims):
        try:
            unchanged = gadgetry.recheck(folder)
        except gadgetry.InputError as error:
            assert "--renew" in str(error)  # noqa: PT017
            return
    else:
        unchanged = gadgetry.recheck(folder)
        assert (renewed.claims, renewed.assumptions) == (unchanged.claims, unchanged.assumptions)
    assert (unchanged.faults, len(unchanged.claims)) == ((), len(renewed.claims))


@pytest.mark.parametrize("name", ["hanano", "subway", "ncl"])
def test_a_stored_invariant_holds(name):
    folder = STORED / "invariants"
    assert gadgetry.check(folder / f"level.{name}", invariant=folder / f"{name}.json").valid
