"""Gadgets for games: their files, their claims as state machines, and their checks."""
