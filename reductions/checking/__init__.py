"""Checking gadgets against their claims, and tile sets for composing correctly."""
