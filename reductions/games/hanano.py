"""The two reductions to Hanano."""

from gadgetry.reductions.games.circuit_hanano import CircuitHanano
from gadgetry.reductions.games.construction import GameConstruction
from gadgetry.reductions.games.ncl_hanano import KEPT_KINDS, NclHanano

CONSTRUCTION = GameConstruction(NclHanano, KEPT_KINDS, CircuitHanano)
