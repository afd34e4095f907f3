"""Each game as a symbolic transition system."""
