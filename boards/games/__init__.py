"""The games with moves: plain simulators, files and pictures."""
