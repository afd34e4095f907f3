"""Proof folders and invariants as release 0.1.0 wrote them."""

import json
import shutil
from pathlib import Path

import pytest

import gadgetry

ROOT = Path(__file__).parents[2]
STORED = Path(__file__).parent / "stored" / "27601dc" / "folders"
FOLDERS = sorted(manifest.parent.name for manifest in STORED.glob("*/manifest.json"))
PLUGINS = {"encoded-tile": ("--plugin", ROOT / "examples" / "sentries" / "sentries.py")}


def claims_in(folder):
    return json.loads((folder / "manifest.json").read_text())["claims"]


def test_they_hold_every_kind_of_claim():
    claims = [claim for name in FOLDERS for claim in claims_in(STORED / name)]
    assert len({claim["kind"] for claim in claims}) == 11
    levels = [claim for claim in claims if claim["kind"] == "level"]
    assert len({(claim.get("shortest"), "invariant" in claim) for claim in levels}) == 4


@pytest.mark.parametrize("name", FOLDERS)
def test_a_stored_folder_is_valid(name, cli, tmp_path):
    shutil.copytree(STORED / name, tmp_path / name)
    (line,) = cli("recheck", name, "--json", *PLUGINS.get(name, ()), status=0).lines
    assert len(line["claims"]) >= len(claims_in(STORED / name))


@pytest.mark.parametrize("name", ["hanano", "subway", "ncl"])
def test_a_stored_invariant_holds(name):
    folder = STORED / "invariants"
    assert gadgetry.check(folder / f"level.{name}", invariant=folder / f"{name}.json").valid
