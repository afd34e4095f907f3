"""That a set of gadgets reduces constraint logic to Subway Shuffle."""
