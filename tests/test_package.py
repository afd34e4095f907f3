import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from conftest import ROOT

LAYERS = {folder.parent.name for folder in ROOT.glob("*/__init__.py")} - {"measurements"}


def test_the_wheel_holds_everything_and_runs_elsewhere(tmp_path):
    source = tmp_path / "source"
    for layer in LAYERS:
        shutil.copytree(ROOT / layer, source / layer, ignore=shutil.ignore_patterns("__pycache__"))
    expected = {
        Path(
            "gadgetry", *file.relative_to(source).parts[file.is_relative_to(source / "api") :]
        ).as_posix()
        for file in source.rglob("*")
        if file.is_file()
    }
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", source]
    subprocess.run(build, cwd=tmp_path, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info" not in name} == expected
        wheel.extractall(tmp_path / "site")

    # Without the site module, the development install cannot be found.
    paths = [str(tmp_path / "site"), sysconfig.get_path("platlib")]
    formula = tmp_path / "site" / "gadgetry" / "examples" / "paper.cnf"
    command = [sys.executable, "-S", "-m", "gadgetry", "verify", formula, "--construction", "paper"]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(paths)}
    output = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    assert output.count(": equivalent") == 3
