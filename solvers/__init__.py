"""Solving puzzles and levels: back ends, engines, time limits and certificates."""
