"""Gadgets of pencil puzzles: tiles, tile sets and their checks."""
