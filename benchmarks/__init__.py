"""Suites, their runner and their reports."""
