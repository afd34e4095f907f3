"""Theorems for all sizes, as Lean projects. Nothing here is trusted: Lean checks what it writes."""
