"""The examples and links of the README and the manual.

Each page's blocks run in order, in a folder of their own that holds a copy of ``examples``.

- A block fenced with ``title="NAME"`` is saved under that name.
- A ``pycon`` block is a doctest.
- In a ``console`` block, each line after ``$`` is run, and must print what follows it, where
  ``...`` stands for anything.
- In an ``sh`` block, each line that starts with ``gadgetry`` is run, and may print anything.

A command must exit with 0, unless a comment on its line starts with ``# exit status N``.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Their examples search for gadgets, or check whole sets.
SLOW_PAGES = {"finding.md", "plugins.md", "tutorial.md"}
BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```", re.M | re.S)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def read(page):
    return page.read_text(encoding="utf-8")


def run_command(command, expected):
    # Without pipefail, only the last command of a pipeline could fail.
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    printed = done.stdout + done.stderr
    stated = re.search(r"# exit status (\d+)", command)
    status = int(stated[1]) if stated else 0
    assert done.returncode == status, f"wrong exit status: {command}\n{printed}"
    matches = doctest.OutputChecker().check_output(expected, printed, FLAGS)
    assert matches, f"wrong output: {command}\n{printed}"


def run_examples(text):
    for fence, block in BLOCK.findall(text):
        if title := re.search(r'title="(.+)"', fence):
            Path(title[1]).write_text(block, encoding="utf-8")
        elif fence == "pycon":
            test = doctest.DocTestParser().get_doctest(block, {}, "pycon", None, 0)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test).failed == 0, "wrong output"
        elif fence == "console":
            for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
                command, _, expected = step.partition("\n")
                run_command(command, expected)
        elif fence == "sh":
            for command in re.findall(r"^gadgetry .*", block, re.M):
                run_command(command, "...")


def prose(page):
    return BLOCK.sub("", read(page))


def anchors(page):
    """The names that GitHub gives to the page's headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    broken = []
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    return broken


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    return tmp_path


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=pytest.mark.slow if page.name in SLOW_PAGES else ())
        for page in PAGES
    ],
)
def test_examples(page, folder):
    if page.name == "benchmarks.md" and not shutil.which("cadical"):
        pytest.skip("cadical is absent")
    shutil.copytree(ROOT / "examples", folder / "examples")
    run_examples(read(page))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert broken_links(page) == []


def test_the_plugin_tutorial_quotes_its_example():
    blocks = BLOCK.findall(read(ROOT / "docs" / "plugins.md"))
    quoted = [block for fence, block in blocks if fence == "python"]
    example = read(ROOT / "examples" / "sentries" / "sentries.py")
    assert quoted
    assert [block for block in quoted if block not in example] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in read(PAGES[0])] == []


@pytest.mark.parametrize(
    ("fence", "block", "complaint"),
    [
        ("console", "$ false", "wrong exit status"),
        ("console", "$ false | cat", "wrong exit status"),
        ("console", "$ true  # exit status 1", "wrong exit status"),
        ("console", "$ echo yes\nno", "wrong output"),
        ("sh", "gadgetry solve absent.pzprv3", "wrong exit status"),
        ("pycon", ">>> 1 + 1\n3", "wrong output"),
    ],
)
@pytest.mark.usefixtures("folder")
def test_a_wrong_example_is_caught(fence, block, complaint):
    with pytest.raises(AssertionError, match=complaint):
        run_examples(f"```{fence}\n{block}\n```\n")


def test_a_broken_link_is_caught(tmp_path):
    (tmp_path / "other.md").write_text("## What `verify` does\n\n```text\n# wall\n```\n")
    good = ["other.md", "other.md#what-verify-does", "#top"]
    bad = ["absent.md", "other.md#top", "other.md#wall", "#what-verify-does"]
    page = tmp_path / "page.md"
    page.write_text("# Top\n\n" + " ".join(f"[text]({link})" for link in good + bad))
    assert broken_links(page) == bad
