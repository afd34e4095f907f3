"""From an instance to the board that is solved."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from gadgetry.benchmarks.jobs import BenchInstance
from gadgetry.support.files import Text

if TYPE_CHECKING:
    from gadgetry.reductions.construction import Built


def writer_of(instance: BenchInstance) -> Callable[[], tuple[Text, "Built | None"]]:
    """Load the gadgets, and return a function that reduces and gives the board's text."""
    text = Text(instance.name, instance.content)
    if instance.construction is None:
        return lambda: (text, None)
    from gadgetry.reductions.sources.reading import parse_source
    from gadgetry.reductions.targets import named_construction

    construction = named_construction(instance.puzzle, instance.construction)

    def write() -> tuple[Text, "Built"]:
        reduced = construction.build(parse_source(text, instance.output_pin))
        return Text(text.name, reduced.target.file_text()), reduced

    return write
