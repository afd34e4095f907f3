"""Pictures as PNG, drawn by Pillow."""

import io
from collections.abc import Sequence
from functools import cache
from math import sqrt

from PIL import Image, ImageColor, ImageDraw, ImageFont

from gadgetry.support.canvas import INK, OUTLINE_WIDTH, PAPER, Canvas, Picture, Point
from gadgetry.support.errors import printable

_CELL_PIXELS = 48
_MOST_PIXELS = 16_000_000
# Pillow does not smooth edges, so the picture is drawn larger and then reduced.
_OVERSAMPLING = 2


@cache
def _lettering(text: str, pixels: int) -> Image.Image:
    """The text as a mask, centred. Boards repeat a few texts very often."""
    mask = Image.new("L", (pixels * (len(text) + 1), pixels * 2))
    baseline = (mask.width / 2, pixels * 1.36)
    ImageDraw.Draw(mask).text(baseline, text, 255, ImageFont.load_default(pixels), anchor="ms")
    return mask


class _PngCanvas(Canvas):
    def __init__(self, image: Image.Image, scale: int) -> None:
        self._draw = ImageDraw.Draw(image, "RGBA")
        self._scale = scale
        self._origin: Point = (0, 0)

    def _pixel(self, x: float, y: float) -> tuple[int, int]:
        left, top = self._origin
        return round((x + left) * self._scale), round((y + top) * self._scale)

    def rectangle(self, corner: Point, size: Point, colour: str, opacity: float = 1) -> None:
        left, top = self._pixel(*corner)
        right, bottom = self._pixel(corner[0] + size[0], corner[1] + size[1])
        fill = (*ImageColor.getrgb(colour), round(255 * opacity))
        self._draw.rectangle((left, top, max(left, right - 1), max(top, bottom - 1)), fill)

    def line(self, start: Point, end: Point, width: float, colour: str) -> None:
        corner = (min(start[0], end[0]) - width / 2, min(start[1], end[1]) - width / 2)
        size = (abs(end[0] - start[0]) + width, abs(end[1] - start[1]) + width)
        self.rectangle(corner, size, colour)

    def circle(self, centre: Point, radius: float, colour: str) -> None:
        outline = max(1, round(OUTLINE_WIDTH * self._scale))
        self._draw.circle(self._pixel(*centre), radius * self._scale, colour, INK, outline)

    def polygon(self, corners: Sequence[Point], colour: str) -> None:
        self._draw.polygon([self._pixel(*corner) for corner in corners], colour)

    def text(self, centre: Point, text: str, size: float, colour: str) -> None:
        mask = _lettering(printable(text), max(2, round(size * self._scale)))
        x, y = self._pixel(*centre)
        self._draw.bitmap((x - mask.width // 2, y - mask.height // 2), mask, colour)

    def move_origin(self, origin: Point) -> None:
        self._origin = origin


def to_png(picture: Picture) -> bytes:
    fitting = int(sqrt(_MOST_PIXELS / (picture.width * picture.height)))
    scale = max(1, min(_CELL_PIXELS, fitting)) * _OVERSAMPLING
    image = Image.new("RGB", (round(picture.width * scale), round(picture.height * scale)), PAPER)
    picture.paint(_PngCanvas(image, scale))
    file = io.BytesIO()
    image.reduce(_OVERSAMPLING).save(file, "PNG")
    return file.getvalue()
