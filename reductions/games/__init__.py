"""The reductions to games."""
