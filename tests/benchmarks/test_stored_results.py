"""A result file and an export manifest, as commit 27601dc wrote them."""

import json
import shutil

from conftest import ROOT

import gadgetry

STORED = ROOT / "tests" / "release" / "stored" / "27601dc" / "bench"


def test_results_of_format_2_open_whole():
    report = gadgetry.bench_report(STORED / "results.jsonl")
    lines = map(json.loads, (STORED / "results.jsonl").read_text().splitlines())
    for record, line in zip(report.records, lines, strict=True):
        assert line.pop("format") == 2
        assert {key: getattr(record, key) for key in line} == line
    assert {row.track for row in report.rows} == {"pencil", "games", "smt"}
    assert all(record.certify for record in report.records)
    # CaDiCaL wrote those proofs, whichever solver was measured.
    assert [(row.certified, row.confirmed) for row in report.rows[:2]] == [(0, 2)] * 2
    assert "confirmed by cadical195" in report.html()


def test_results_of_format_2_resume(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "bench"))
    report = gadgetry.bench_run("suite.toml", "results.jsonl", repeat=2, certify=True)
    assert [record.outcome for record in report.records] == ["correct"] * 8
    stored = (STORED / "results.jsonl").read_text()
    assert {record.job for record in report.records} == {
        json.loads(line)["job"] for line in stored.splitlines()
    }
    assert (tmp_path / "bench" / "results.jsonl").read_text().startswith(stored)


def test_an_export_still_has_each_entry_of_the_stored_manifest(tmp_path, monkeypatch):
    monkeypatch.chdir(STORED)
    gadgetry.bench_export("suite.toml", tmp_path, formats="cnf")
    stored, fresh = (json.loads((x / "manifest.json").read_text()) for x in (STORED, tmp_path))
    assert fresh["format"] == stored["format"]
    for old, new in zip(stored["files"], fresh["files"], strict=True):
        assert new.items() >= old.items()
