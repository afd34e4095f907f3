"""The normal form of constraint-logic graphs."""
