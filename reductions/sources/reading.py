"""Recognising a source by its content."""

from collections.abc import Callable

from gadgetry.boards.games.game import named_game, parse_game
from gadgetry.boards.games.ncl import Ncl
from gadgetry.reductions.sources import aiger, bench, covers, expressions, grid_graph
from gadgetry.reductions.sources.circuit import Circuit
from gadgetry.reductions.sources.formula import Formula, is_dimacs, parse_dimacs
from gadgetry.reductions.sources.netlist import Netlist
from gadgetry.reductions.sources.own_problems import SourceProblem, read_own
from gadgetry.support.errors import InputError, blaming, with_article
from gadgetry.support.files import Text

Source = Formula | Circuit | Ncl | grid_graph.GridGraph | SourceProblem

# Each format's comment mark, the test of its first statement, and its reader.
_NETLIST_FORMATS = (
    ("#", expressions.is_equations, expressions.read_equations),
    ("#", bench.is_bench, bench.read_bench),
    ("#", covers.is_blif, covers.read_blif),
    ("#", covers.is_pla, covers.read_pla),
    ("//", expressions.is_verilog, expressions.read_verilog),
)


def _circuit_reader(text: Text) -> Callable[[Text], Netlist] | None:
    if aiger.is_aiger(text):
        return aiger.read_aiger
    for comment, recognises, reader in _NETLIST_FORMATS:
        if recognises(text.first_statement(comment)):
            # A DIMACS comment can look like a gate, as "c = f(x)" does.
            return None if is_dimacs(text) else reader
    return None


def kind_of(text: Text) -> str:
    """A plug-in's kind; or else, without parsing it all, one of the built-in kinds."""
    own = read_own(text)
    return _built_in_kind(text) if own is None else own.kind


def _built_in_kind(text: Text) -> str:
    if grid_graph.is_grid_graph(text):
        return grid_graph.KIND
    if game := named_game(text):
        if game.name != "ncl":
            cause = f"this is a level of {game.name}, and a source is a formula, circuit or graph"
            raise InputError(cause, source=text.name)
        return "graph"
    return "circuit" if _circuit_reader(text) else "formula"


def parse_source(text: Text, output_pin: str | None = None) -> Source:
    with blaming(text.name):
        source: object
        if (own := read_own(text)) is not None:
            kind, source = own.kind, own
        elif grid_graph.is_grid_graph(text):
            kind, source = grid_graph.KIND, grid_graph.parse_grid_graph(text)
        elif reader := _circuit_reader(text):
            return reader(text).circuit(output_pin)
        else:
            kind = _built_in_kind(text)
            source = parse_dimacs(text) if kind == "formula" else parse_game(text)
        if output_pin is not None:
            raise InputError(f"this is {with_article(kind)}, and only a circuit has an output pin")
    assert isinstance(source, Formula | Ncl | grid_graph.GridGraph | SourceProblem)
    return source
