"""Back ends behind one interface, limits, and solving boards with them."""
