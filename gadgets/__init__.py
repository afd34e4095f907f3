"""Gadget files, their claims, their sets, and the checks of them."""
