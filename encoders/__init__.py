"""Boards as CNF, and levels as transition systems. No logic is shared with the plain rules."""
