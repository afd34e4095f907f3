"""Reports, from stored results."""

import csv
import io
import json

import pytest

import gadgetry

NASTY = '=<b>&"$x^$'


def results(path, *jobs):
    common = {
        "format": 1,
        "suite": "s",
        "puzzle": "makaro",
        "origin": "",
        "timeout": 10,
        "memory": 99,
    }
    lines = [
        {**common, "job": name + solver, "instance": name, "digest": name, "solver": solver}
        | {"outcome": "correct" if seconds else "out of time", "seconds": seconds or 10}
        | {"verdict": "unsolvable" if seconds else "unknown", "family": NASTY, "size": len(name)}
        for name, solver, seconds in jobs
    ]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


@pytest.fixture
def run(tmp_path):
    return results(
        tmp_path / "new", ("a", "x", 1), (NASTY, "x", None), ("a", NASTY, 4), (NASTY, NASTY, 3)
    )


def test_par2_and_the_virtual_best(run):
    rows = [
        (row.setup, row.outcomes["correct"], row.par2) for row in gadgetry.bench_report(run).rows
    ]
    assert rows == [(NASTY, 2, 3.5), ("x", 1, 10.5), ("virtual best", 2, 2)]


def test_the_difference_between_two_runs(run, tmp_path, cli):
    old = results(
        tmp_path / "old", ("a", "x", 1.2), (NASTY, "x", 5), ("a", NASTY, 1), ("b", "x", 1)
    )
    changes = gadgetry.bench_report(run, against=old).changes
    assert {(c.instance, c.setup) for c in changes} == {
        (NASTY, "x"),
        ("a", NASTY),
        ("b", "x"),
        (NASTY, NASTY),
    }
    assert "4 changed" in cli("bench", "report", old, run, status=0).stdout


def test_names_stay_text_in_csv(run):
    rows = list(csv.DictReader(io.StringIO(gadgetry.bench_report(run).csv())))
    assert [row["instance"] for row in rows] == ["a", f"'{NASTY}"] * 2


def test_the_page_in_a_browser(run, page, tmp_path):
    gadgetry.bench_report(run, against=run, output=tmp_path / "report.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    captions = page.locator(".picture figcaption").all_inner_texts()
    assert [text.split()[0] for text in captions] == ["Each", "Cactus", "Scatter", "Scaling,"]
    assert page.locator("svg:visible").count() == 4
    assert all(NASTY in text for text in page.locator("svg").all_text_contents()[1:])
    assert (page.locator("b").count(), requests) == (0, [page.url])
