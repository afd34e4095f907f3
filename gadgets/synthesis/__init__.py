"""Finding gadgets by counterexample-guided synthesis. The checker knows nothing of this."""
