"""The few shapes that pictures are made of. Lengths are in cells, and y runs downward."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

Point = tuple[float, float]

INK = "#111111"
PAPER = "#ffffff"
GRID_INK = "#b4b4b4"
ANSWER_INK = "#0a7d33"
WATER = "#bcdcf5"
HIGHLIGHT = "#e5322d"
OUTLINE_WIDTH = 0.05


class Canvas(ABC):
    @abstractmethod
    def rectangle(self, corner: Point, size: Point, colour: str, opacity: float = 1) -> None: ...

    @abstractmethod
    def line(self, start: Point, end: Point, width: float, colour: str) -> None:
        """A horizontal or vertical line with square ends."""

    @abstractmethod
    def circle(self, centre: Point, radius: float, colour: str) -> None:
        """A disc, outlined in ink."""

    @abstractmethod
    def polygon(self, corners: Sequence[Point], colour: str) -> None: ...

    @abstractmethod
    def text(self, centre: Point, text: str, size: float, colour: str) -> None: ...

    @abstractmethod
    def move_origin(self, origin: Point) -> None:
        """Draw from now on as if this point of the picture were (0, 0)."""


@dataclass(frozen=True)
class Picture:
    width: float
    height: float
    paint: Callable[[Canvas], None]
