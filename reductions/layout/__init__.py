"""Orthogonal drawings on a grid. Nothing here knows of puzzles."""
