"""Measurements behind docs/figures.md."""
