"""Checking certificates. It trusts the plain rules and nothing else, and calls no solver."""
