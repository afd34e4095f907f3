import gc
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "gadgetry"]

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """As in the command's own process, the collector need not scan large boards all the time."""
    gc.freeze()
    gc.set_threshold(200_000, 50, 100)


def wait_until(condition):
    deadline = time.monotonic() + 300  # far beyond need: it only keeps a failure from hanging
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def program(folder, script, name="solver"):
    """A shell script that can stand in for a solver."""
    path = folder / name
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


@pytest.fixture(scope="session")
def corpus():
    folder = ROOT.parent / "shared" / "corpus"
    if not folder.is_dir():
        pytest.skip("../shared/corpus is absent")
    return folder


@pytest.fixture(scope="session")
def pzpr():
    """What puzz.link's engine says of each URL or pzprv3 text."""
    folder = ROOT / "tests" / "referee"
    if not shutil.which("node") or not (folder / "node_modules" / "pzpr").is_dir():
        pytest.skip("node or pzpr is absent; with node, run: npm install --prefix tests/referee")

    def judge(inputs):
        command = ["node", folder / "judge.js"]
        done = subprocess.run(command, input=json.dumps(inputs), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return judge


@pytest.fixture
def cli(tmp_path):
    """Run the real command in an empty folder. If ``status`` is given, it must exit with it."""

    def run(*arguments, stdin="", env=None, status=None):
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            text=True,
            cwd=tmp_path,
            env=env,
            timeout=300,
        )
        assert "Traceback" not in done.stderr
        assert status in (None, done.returncode), done.stdout + done.stderr
        if "--json" in arguments:
            done.lines = [json.loads(line) for line in done.stdout.splitlines()]
        return done

    return run


@pytest.fixture(scope="module")
def page():
    """A page of a real browser."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is absent")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=quiet)
        yield browser.new_page()
        browser.close()


@pytest.fixture
def load_plugin(monkeypatch):
    """Load plug-ins into this process, for one test alone."""
    from gadgetry import plugin
    from gadgetry.boards import registry

    monkeypatch.setattr(registry, "_ENTRIES", registry.entries())
    monkeypatch.setattr(registry, "_PLUGINS", registry.loaded_plugins())
    yield plugin.load
    registry.Part.find.cache_clear()


@pytest.fixture
def past_the_limit(monkeypatch):
    """Every game's board counts as too large to be decided whole."""
    monkeypatch.setattr(
        "gadgetry.reductions.games.construction.GameBoard.is_past_limit", lambda _: True
    )
    monkeypatch.setattr("gadgetry.reductions.games.construction.STEPS", {"search": 100})


@pytest.fixture
def no_solvers(tmp_path_factory):
    """An environment in which no solver can be imported."""
    folder = tmp_path_factory.mktemp("blocked")
    for name in ("pysat", "pysolvers", "z3", "numba"):
        (folder / f"{name}.py").write_text("raise ImportError('blocked')")
    return {**os.environ, "PYTHONPATH": str(folder)}
