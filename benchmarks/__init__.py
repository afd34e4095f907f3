"""Suites, their runner and their reports; and the measurements behind docs/figures.md."""
