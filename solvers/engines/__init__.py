"""Engines that decide games. None of them knows a game."""
