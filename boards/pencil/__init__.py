"""Pencil puzzles: boards, their rules, their files and their pictures."""
