"""Cactus, scatter and scaling plots, as SVG for a page."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from statistics import median
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from gadgetry.benchmarks.analysis import VIRTUAL_BEST, grouped, penalised
from gadgetry.benchmarks.results import BenchRecord
from gadgetry.support.errors import printable, shortened

_STYLE: Any = {"svg.fonttype": "none", "text.parse_math": False, "font.size": 9, "axes.grid": True}
_METADATA = ("Date", "Creator", "Format", "Type")
_SHORTEST = 1e-4
_MARKERS = "os^Dv"
_MOST_SCATTER_PLOTS = 12

Setups = Mapping[str, Sequence[BenchRecord]]


def _label(name: str) -> str:
    return " " + shortened(printable(name), 48)  # a legend drops what starts with an underscore


def _axes(width: float, title: str = "") -> Axes:
    axes = Figure((width, 3.6), layout="constrained").subplots()
    axes.set_title(_label(title))
    axes.grid(color="#e6e6e6")
    axes.set_axisbelow(True)
    return axes


def _svg(axes: Axes, logarithmic: str) -> str:
    for name in logarithmic:
        axes.set(**{f"{name}scale": "log"})
        axis = getattr(axes, f"{name}axis")
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        low, high = axis.get_view_interval()
        axis.set_minor_formatter(axis.get_major_formatter() if high < 10 * low else NullFormatter())
    text = io.StringIO()
    with warnings.catch_warnings(action="ignore"):  # the browser, not matplotlib, needs the glyphs
        assert isinstance(axes.figure, Figure)
        axes.figure.savefig(text, format="svg", metadata=dict.fromkeys(_METADATA))
    return "<svg" + text.getvalue().partition("<svg")[2]


def _curves(axes: Axes, curves: Mapping[str, Mapping[int, float]], across: str) -> str:
    for index, (setup, points) in enumerate(curves.items()):
        look: dict[str, Any] = {"color": f"C{index % 10}", "marker": _MARKERS[index // 10 % 5]}
        if setup == VIRTUAL_BEST:
            look = {"color": "black", "linestyle": "--"}
        times = [max(seconds, _SHORTEST) for seconds in points.values()]
        axes.plot(list(points), times, label=_label(setup), markersize=3, linewidth=1, **look)
    if not any(curves.values()):
        axes.set_ylim(0.1, 10)
    axes.set(xlabel=across, ylabel="seconds")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.figure.legend(loc="outside right upper", frameon=False, ncols=1 + len(curves) // 20)
    return _svg(axes, "y")


def cactus(setups: Setups) -> str:
    curves = {
        setup: dict(enumerate(sorted(r.seconds for r in records if r.outcome == "correct"), 1))
        for setup, records in setups.items()
    }
    with rc_context(_STYLE):
        return _curves(_axes(10), curves, "instances solved")


def scatter(
    first: tuple[str, Mapping[Any, BenchRecord]], second: tuple[str, Mapping[Any, BenchRecord]]
) -> str:
    """Each side is a name, and records by what they are paired on."""
    pairs = [(record, second[1][key]) for key, record in first[1].items() if key in second[1]]
    if not pairs:
        return ""
    across, up = ([max(penalised(pair[side]), _SHORTEST) for pair in pairs] for side in (0, 1))
    solved = (all(record.outcome == "correct" for record in pair) for pair in pairs)
    span = [min(across + up) / 2, max(across + up) * 2]
    with rc_context(_STYLE):
        axes = _axes(3.6)
        axes.plot(span, span, color="gray", linewidth=0.7)
        axes.scatter(across, up, s=14, alpha=0.7, c=["C0" if both else "C3" for both in solved])
        axes.set(xlim=span, ylim=span, xlabel=_label(first[0]), ylabel=_label(second[0]))
        return _svg(axes, "xy")


def scatters(setups: Setups) -> Iterator[str]:
    """The best setup against each of the next."""
    best, *others = (
        (setup, {(r.instance, r.digest): r for r in records})
        for setup, records in setups.items()
        if setup != VIRTUAL_BEST
    )
    return (scatter(best, other) for other in others[:_MOST_SCATTER_PLOTS])


def scalings(setups: Setups) -> Iterator[str]:
    """For each family of several sizes, the median time where all of a size were solved."""
    sized = grouped((r for r in setups[VIRTUAL_BEST] if r.size), lambda record: record.family)
    for family in (name for name, found in sized.items() if len({r.size for r in found}) > 1):
        curves = {}
        for setup, records in setups.items():
            own = grouped((r for r in records if r.family == family), lambda r: r.size or 0)
            if setup != VIRTUAL_BEST:
                curves[setup] = {
                    size: median(record.seconds for record in own[size])
                    for size in sorted(own)
                    if all(record.outcome == "correct" for record in own[size])
                }
        with rc_context(_STYLE):
            yield _curves(_axes(5.6, str(family)), curves, "size")
