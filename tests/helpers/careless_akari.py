"""The Akari example with a careless kit: no conditions, and a trial that takes any border.

Its trial walls each tile in, so nothing that the kit says shows light passing between tiles.
"""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from gadgetry import plugin as api

SPEC = spec_from_file_location("akari", Path(__file__).parents[2] / "examples/akari/akari.py")
akari = sys.modules["akari"] = module_from_spec(SPEC)
SPEC.loader.exec_module(akari)


class CarelessKit(akari.AkariKit):
    def trial(self, gadget, values, *, hostile):
        grid = api.Grid(gadget.rows + 2, gadget.columns + 2)
        frame, cells = api.Trial(self.board(grid, []), gadget, margin=1), ["#"] * grid.size
        for cell, token in zip(frame.gadget_cells(), gadget.tokens, strict=True):
            cells[cell] = token
        dark = []
        for port, (has_lamp,) in values.items():
            (row, column), (down, right) = port.position, port.side.step
            cells[across := frame.cell(row + down, column + right)] = "."
            dark.append(across if has_lamp else frame.cell(row, column))
        return api.Trial(self.board(grid, cells), gadget, 1, barred=dict.fromkeys(dark, bool))

    def conditions(self, tile_set):
        yield from ()


BOARD, ENCODING, GADGETS = akari.BOARD, akari.ENCODING, akari.GADGETS
KIT = CarelessKit()
