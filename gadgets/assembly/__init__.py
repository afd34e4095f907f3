"""Sets of pencil gadgets of any shape, which are assembled into square tiles."""
