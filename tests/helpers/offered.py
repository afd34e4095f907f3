"""The back ends and constructions that this installation offers, for tests that try each."""

import pytest

import gadgetry
from boards import MAKERS

BACK_ENDS = [info.name for info in gadgetry.list_solvers() if info.available]
CONSTRUCTIONS = [(puzzle, name) for puzzle in MAKERS for name in gadgetry.constructions()[puzzle]]
every_construction = pytest.mark.parametrize(("puzzle", "construction"), CONSTRUCTIONS)
