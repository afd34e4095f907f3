"""Constraint-logic gadgets: a graph that stands for some vertices."""

from collections.abc import Iterator
from dataclasses import dataclass

from gadgetry.boards.games.game import Line
from gadgetry.boards.games.ncl import Ncl
from gadgetry.gadgets.games.gadget import GadgetFile, GameGadget, listing
from gadgetry.gadgets.games.harness import Harness, holding
from gadgetry.gadgets.games.machine import parse_machine
from gadgetry.gadgets.games.state_machine import parse_state_machine


@dataclass(frozen=True, eq=False)
class NclPiece(GameGadget):
    """A port is an edge with one end at a vertex of its own name, which needs no inflow."""

    graph: Ncl

    def harnesses(self) -> Iterator[Harness]:
        ports = []
        for port, _ in self.fields:
            turned = holding([port], "reversed")
            predicates = (turned, turned.negated())
            ports.append(predicates if self.graph.edges[port].tail == port else predicates[::-1])
        yield Harness("as drawn", self.graph, ports)


def parse_ncl_piece(file: GadgetFile) -> NclPiece:
    file.allow_only("claim", "table", "steps", "graph", "machine")
    table, ports, place = file.table, list(file.ports()), file.table.line_of("ports")
    loose = [["inflow", port, "0"] for port in ports] + [["target", ports[0]]]
    with table.blaming("graph"):
        graph = Ncl.parse([*listing(table, "graph"), *(Line(place, words) for words in loose)])
    for port in ports:
        if graph.incident[port] != [port] or graph.edges[port].tail == graph.edges[port].head:
            raise table.error("ports", f"{port} must be the one edge at a vertex of that name")
    fields = file.fields(dict.fromkeys(ports, 2))
    hidden = parse_state_machine(table, fields, has_goal=False)
    machine = parse_machine(table, fields, [()] * len(ports), ends_anywhere=False)
    return NclPiece(*file.heading, fields, machine, graph, state_machine=hidden)
