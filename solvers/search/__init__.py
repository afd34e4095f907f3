"""What the explicit search of one game needs."""
