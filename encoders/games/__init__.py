"""Each game as a symbolic transition system, and as packed states for explicit search."""
