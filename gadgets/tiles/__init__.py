"""Sets of pencil gadgets that are laid out as square tiles, and the conditions for that."""
