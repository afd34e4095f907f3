"""Pictures as SVG."""

from collections.abc import Sequence
from html import escape

from gadgetry.support.canvas import INK, OUTLINE_WIDTH, PAPER, Canvas, Picture, Point
from gadgetry.support.errors import printable

_CELL_PIXELS = 36
_LONGEST_SIDE_PIXELS = 1400


def _number(value: float) -> str:
    return f"{value:.3f}".rstrip("0").rstrip(".")


class _SvgCanvas(Canvas):
    def __init__(self) -> None:
        self.elements = ["<g>"]

    def _add(self, tag: str, style: str, content: str = "", **lengths: float) -> None:
        geometry = "".join(f' {name}="{_number(value)}"' for name, value in lengths.items())
        ending = f">{content}</{tag}>" if content else "/>"
        self.elements.append(f"<{tag}{geometry} {style}{ending}")

    def rectangle(self, corner: Point, size: Point, colour: str, opacity: float = 1) -> None:
        style = f'fill="{colour}"' + (f' fill-opacity="{opacity}"' if opacity < 1 else "")
        self._add("rect", style, x=corner[0], y=corner[1], width=size[0], height=size[1])

    def line(self, start: Point, end: Point, width: float, colour: str) -> None:
        style = f'stroke="{colour}" stroke-width="{width}"'
        self._add("line", style, x1=start[0], y1=start[1], x2=end[0], y2=end[1])

    def circle(self, centre: Point, radius: float, colour: str) -> None:
        style = f'fill="{colour}" stroke="{INK}" stroke-width="{OUTLINE_WIDTH}"'
        self._add("circle", style, cx=centre[0], cy=centre[1], r=radius)

    def polygon(self, corners: Sequence[Point], colour: str) -> None:
        points = " ".join(f"{_number(x)},{_number(y)}" for x, y in corners)
        self._add("polygon", f'points="{points}" fill="{colour}"')

    def text(self, centre: Point, text: str, size: float, colour: str) -> None:
        # Browsers round tiny font sizes, so the text is set large and scaled down.
        style = f'transform="scale(.05)" font-size="{_number(size * 20)}" fill="{colour}"'
        x, baseline = centre[0] * 20, (centre[1] + 0.36 * size) * 20
        self._add("text", style, escape(printable(text)), x=x, y=baseline)

    def move_origin(self, origin: Point) -> None:
        x, y = map(_number, origin)
        self.elements.append(f'</g><g transform="translate({x} {y})">')


def to_svg(picture: Picture) -> str:
    canvas = _SvgCanvas()
    canvas.rectangle((0, 0), (picture.width, picture.height), PAPER)
    picture.paint(canvas)
    scale = min(_CELL_PIXELS, _LONGEST_SIDE_PIXELS / max(picture.width, picture.height))
    head = (
        '<svg xmlns="http://www.w3.org/2000/svg"'
        f' width="{_number(picture.width * scale)}" height="{_number(picture.height * scale)}"'
        f' viewBox="0 0 {_number(picture.width)} {_number(picture.height)}"'
        ' font-family="Helvetica, Arial, sans-serif" text-anchor="middle" stroke-linecap="square">'
    )
    return "\n".join([head, *canvas.elements, "</g></svg>", ""])
