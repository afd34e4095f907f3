"""That a set of tiles, laid as a crossbar, reduces SAT to its puzzle."""
