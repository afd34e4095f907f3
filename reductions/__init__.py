"""Source problems, normal forms, layout, gadgets as data, and the round trip."""
