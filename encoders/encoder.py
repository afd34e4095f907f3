"""Writing any puzzle or level as a formula or a circuit."""

from abc import ABC, abstractmethod
from typing import Any

from gadgetry.boards.registry import Part
from gadgetry.support.errors import InputError


def check_sweeps(sweeps: int | None, bound: int | None) -> None:
    if sweeps is not None and (sweeps < 0 or bound is not None):
        raise InputError("give either a bound, or a number of sweeps from 0 up")


class Encoder(Part, ABC):
    def needs_bound(self, ending: str) -> bool:
        """Whether this kind of file can hold only the solutions up to some length."""
        return False

    @abstractmethod
    def export(
        self,
        instance: Any,
        ending: str,
        bound: int | None,
        at_most_one: str | None,
        sweeps: int | None,
    ) -> tuple[str | bytes, dict[str, int]]:
        """The content of a file with an exact encoding, and its sizes."""
