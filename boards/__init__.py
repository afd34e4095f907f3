"""Boards, rules, file formats and pictures. Nothing here knows of solvers."""
