"""Reducing a formula to a pencil puzzle."""
