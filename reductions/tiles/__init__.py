"""Gadget files and tile sets."""
