"""Source problems, normal forms, layout, the constructions, and the round trip."""
