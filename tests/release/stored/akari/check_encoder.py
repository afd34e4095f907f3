"""Compare Akari's encoder with its rules, on seeded small boards."""

from pathlib import Path
from random import Random

from gadgetry import plugin

akari = plugin.load(Path(__file__).with_name("akari.py"))
rng = Random(1)
boards = [akari.BOARD(3, 3, tuple(rng.choices("........##0123", k=9))) for _ in range(300)]
met = plugin.check_encoder(akari.ENCODING, boards, marks=lambda board, cell: (0, 1))
print(f"{met} solutions agree")
