"""Constraint-logic graphs as sources: their normal form, and how they are decided."""
