"""The manual's examples, run as they stand.

A block fenced with ``title="NAME"`` is saved under that name. In a ``console`` block, each line
after ``$`` is run, and must print what follows it, where ``...`` stands for anything.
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

PAGES = [
    page
    for page in sorted((ROOT / "docs").glob("*.md"))
    if re.search("```(console|pycon)", page.read_text())
]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for fence, block in re.findall(r"^```([^\n]*)\n(.*?)^```", page.read_text(), re.M | re.S):
        if title := re.search(r'title="(.+)"', fence):
            Path(title[1]).write_text(block)
        elif fence == "pycon":
            test = doctest.DocTestParser().get_doctest(block, {}, page.name, None, 0)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test).failed == 0
        elif fence == "console":
            for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
                command, _, expected = step.partition("\n")
                done = subprocess.run(command, shell=True, capture_output=True, text=True)
                printed = done.stdout + done.stderr
                assert doctest.OutputChecker().check_output(expected, printed, FLAGS), printed


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
