"""Boards to CNF, and models back to answers. No logic is shared with the rule checkers."""
