"""A set of gadgets for a game, with one gadget for each role."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from gadgetry.gadgets.games.gadget import GameGadget
from gadgetry.gadgets.sets import GadgetSet

G = TypeVar("G", bound=GameGadget)


@dataclass(frozen=True, eq=False)
class GameSet(GadgetSet):
    gadgets: tuple[GameGadget, ...]
    made_for: str

    @property
    def source(self) -> str:
        return self.made_for

    @cached_property
    def by_role(self) -> dict[str, GameGadget]:
        return {gadget.role: gadget for gadget in self.gadgets}

    def of(self, role: str, kind: type[G]) -> G:
        gadget = self.by_role[role]
        assert isinstance(gadget, kind)
        return gadget
