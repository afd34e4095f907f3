"""Cactus, scatter and scaling plots, as SVG for a page."""

import io
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from statistics import fmean, median
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from gadgetry.benchmarks.analysis import Clock, grouped, instance_of
from gadgetry.benchmarks.rankings import VIRTUAL_BEST, Ranking
from gadgetry.benchmarks.results import BenchRecord
from gadgetry.support.errors import printable

_STYLE: Any = {"svg.fonttype": "none", "text.parse_math": False, "font.size": 9, "axes.grid": True}
_METADATA = ("Date", "Creator", "Format", "Type")
_SHORTEST = 1e-4
_MARKERS = "os^Dv"
_MOST_SCATTER_PLOTS = 12

_PICKS: Sequence[Callable[[Sequence[float]], float]] = (min, median, max)


def _label(name: str) -> str:
    """Shorten a name in its middle, since builds and counts come at its end."""
    name = printable(name)
    name = name if len(name) <= 60 else f"{name[:20]}...{name[-37:]}"
    return f" {name}"  # a legend drops what starts with an underscore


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


def _curves(
    axes: Axes, curves: Mapping[str, Mapping[float, Sequence[float]]], across: str, clock: Clock
) -> str:
    """Draw a line through the medians of each point's times, and a band over their extremes."""
    for index, (setup, points) in enumerate(curves.items()):
        look: dict[str, Any] = {"color": f"C{index % 10}", "marker": _MARKERS[index // 10 % 5]}
        if setup.startswith(VIRTUAL_BEST):
            look = {"color": "black", "linestyle": "--"}
        least, times, most = (
            [max(pick(seconds), _SHORTEST) for seconds in points.values()] for pick in _PICKS
        )
        axes.fill_between(list(points), least, most, color=look["color"], alpha=0.12, linewidth=0)
        axes.plot(list(points), times, label=_label(setup), markersize=3, linewidth=1, **look)
    if not any(curves.values()):
        axes.set_ylim(0.1, 10)
    axes.set(xlabel=across, ylabel=clock.name)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.figure.legend(loc="outside right upper", frameon=False, ncols=1 + len(curves) // 20)
    return _svg(axes, "y")


def cactus_points(records: Sequence[BenchRecord], clock: Clock) -> dict[float, list[float]]:
    """The time by which so many instances are solved. Each repeat counts for its share of one."""
    runs = grouped(records, instance_of).values()
    solved = sorted(
        (clock.seconds(r), 1 / len(own)) for own in runs for r in own if r.outcome == "correct"
    )
    totals = accumulate(share for _, share in solved)
    return {total: [seconds] for total, (seconds, _) in zip(totals, solved, strict=True)}


def cactus(ranking: Ranking) -> str:
    curves = {}
    for setup, records in {**ranking.setups, VIRTUAL_BEST: ranking.virtual_best}.items():
        points = cactus_points(records, ranking.clock)
        curves[f"{setup}: {len(points)} of {len(records)} runs"] = points
    with rc_context(_STYLE):
        axes = _axes(8)
        axes.axvline(ranking.instances, color="gray", linewidth=0.7)
        return _curves(axes, curves, "instances solved", ranking.clock)


# A name, and the repeats of its jobs by what they are paired on.
Side = tuple[str, Mapping[Any, Sequence[BenchRecord]]]


def scatter(first: Side, second: Side, clock: Clock) -> str:
    pairs = [(own, second[1][key]) for key, own in first[1].items() if key in second[1]]
    if not pairs:
        return ""
    across, up = (
        [[max(clock.penalised(record), _SHORTEST) for record in pair[side]] for pair in pairs]
        for side in (0, 1)
    )
    solved = (all(record.outcome == "correct" for record in chain(*pair)) for pair in pairs)
    colours = ["C0" if both else "C3" for both in solved]
    span = [min(chain(*across, *up)) / 2, max(chain(*across, *up)) * 2]
    x, y = list(map(fmean, across)), list(map(fmean, up))
    with rc_context(_STYLE):
        axes = _axes(3.6)
        axes.plot(span, span, color="gray", linewidth=0.7)
        axes.hlines(y, list(map(min, across)), list(map(max, across)), colours, linewidth=0.6)
        axes.vlines(x, list(map(min, up)), list(map(max, up)), colours, linewidth=0.6)
        axes.scatter(x, y, s=14, alpha=0.7, c=colours)
        axes.set(xlim=span, ylim=span, xlabel=_label(first[0]), ylabel=_label(second[0]))
        return _svg(axes, "xy")


def scatters(ranking: Ranking) -> Iterator[str]:
    """Plot the best setup against each of the next."""
    best, *others = ((setup, grouped(own, instance_of)) for setup, own in ranking.setups.items())
    return (scatter(best, other, ranking.clock) for other in others[:_MOST_SCATTER_PLOTS])


def scalings(ranking: Ranking) -> Iterator[str]:
    """For each family of several sizes, plot the times where all of a size were solved."""
    sized = grouped((r for r in ranking.records if r.size), lambda record: record.family)
    for family in (name for name, found in sized.items() if len({r.size for r in found}) > 1):
        curves = {}
        for setup, records in ranking.setups.items():
            own = grouped((r for r in records if r.family == family), lambda r: float(r.size or 0))
            curves[setup] = {
                size: list(map(ranking.clock.seconds, own[size]))
                for size in sorted(own)
                if all(record.outcome == "correct" for record in own[size])
            }
        with rc_context(_STYLE):
            yield _curves(_axes(8, str(family)), curves, "size", ranking.clock)
