"""The command line: arguments, progress and printing over the public functions."""
