"""Recognising a source by its content."""

from gadgetry.puzzles.errors import InputError, blaming
from gadgetry.puzzles.files import Text
from gadgetry.puzzles.games.game import named_game, parse_game
from gadgetry.puzzles.games.ncl import Ncl
from gadgetry.reductions.sources.aiger import is_aiger, parse_aiger
from gadgetry.reductions.sources.bench import is_bench, parse_bench
from gadgetry.reductions.sources.circuit import Circuit
from gadgetry.reductions.sources.formula import Formula, parse_dimacs

Source = Formula | Circuit | Ncl


def kind_of(text: Text) -> str:
    """Without parsing it all: "formula", "circuit" or "graph"."""
    if game := named_game(text):
        if game.name != "ncl":
            cause = f"this is a level of {game.name}, and a source is a formula, circuit or graph"
            raise InputError(cause, source=text.name)
        return "graph"
    return "circuit" if is_aiger(text) or is_bench(text) else "formula"


def parse_source(text: Text, output_pin: str | None = None) -> Source:
    kind = kind_of(text)
    with blaming(text.name):
        if kind == "circuit":
            return (parse_aiger if is_aiger(text) else parse_bench)(text, output_pin)
        source = parse_dimacs(text) if kind == "formula" else parse_game(text)
        if output_pin is not None:
            raise InputError(f"this is a {kind}, and only a circuit has an output pin")
    assert isinstance(source, Formula | Ncl)
    return source
