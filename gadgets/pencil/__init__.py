"""Pencil gadgets: their files, and their check."""
