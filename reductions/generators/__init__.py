"""Seeded sources and hard boards."""
