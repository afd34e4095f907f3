"""Building an inductive invariant of a whole level. Nothing here is trusted: it is checked."""
