"""Suites, their runner and their reports; and the measurements behind docs/figures.md."""

from pathlib import Path

# The measurements were released as "python -m gadgetry.benchmarks.NAME".
__path__.append(str(Path(__file__).parent / "figures"))
