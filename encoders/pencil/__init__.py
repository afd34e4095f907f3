"""Pencil puzzles as CNF."""
