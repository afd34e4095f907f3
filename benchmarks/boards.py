"""From an instance to the board that is solved."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from gadgetry.benchmarks.jobs import BenchInstance
from gadgetry.support.files import Text

if TYPE_CHECKING:
    from gadgetry.reductions.construction import Reduced


def writer_of(instance: BenchInstance) -> Callable[[], tuple[Text, "Reduced | None"]]:
    """Loading the gadgets comes now. Calling the result reduces, and gives the board's text."""
    text = Text(instance.name, instance.content)
    if instance.construction is None:
        return lambda: (text, None)
    from gadgetry.gadgets.catalogue import shipped_set
    from gadgetry.reductions.construction import Construction, build
    from gadgetry.reductions.sources.reading import parse_source

    gadgets = shipped_set(instance.puzzle, instance.construction)
    Construction.of(instance.puzzle)  # importing it is no part of the work

    def write() -> tuple[Text, "Reduced"]:
        reduced = build(parse_source(text, instance.output_pin), gadgets)
        return Text(text.name, reduced.target._file()), reduced

    return write
