"""The evidence for a pencil gadget's claim."""

from collections.abc import Sequence

from gadgetry.boards.grid import moved
from gadgetry.boards.pencil.formats import to_pzprv3
from gadgetry.boards.registry import entry_named
from gadgetry.checker.faults import Rejected
from gadgetry.checker.folder import Fields
from gadgetry.checker.pencil.boards import read_board
from gadgetry.checker.pencil.constraints import Cell, Clauses, Literal
from gadgetry.checker.pencil.rules import Port as CheckersPort, Rules
from gadgetry.checker.pencil.tiles import departures, unlisted_filling
from gadgetry.gadgets.claims import Combination
from gadgetry.gadgets.pencil.gadget import Gadget, Port
from gadgetry.gadgets.pencil.kit import kit_for
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.proof_folder import ProofFolder
from gadgetry.solvers.proofs import Satisfiable, prove


def checkers_port(port: Port, first: Cell = (0, 0)) -> CheckersPort:
    return CheckersPort(port.kind, moved(port.position, first), port.side.name, port.reach)


def claim_tile(folder: ProofFolder, gadget: Gadget) -> bool:
    """Returns whether the checker's rules confirm the gadget's claim."""
    if gadget.claim is None or entry_named(gadget.puzzle).plugin:
        return False
    kit, table, found = kit_for(gadget.puzzle), sorted(gadget.claim), []
    try:
        for tile in kit.orientations(gadget):
            text, ports = to_pzprv3(kit.alone(tile)), list(map(checkers_port, tile.ports))
            piece = read_board(text, ports)
            proof = prove(unlisted_filling(piece, table))
            found.append((tile, text, proof, {"ports": ports, "fillings": _fillings(piece, table)}))
    except (Rejected, Satisfiable):  # the checker knows less of the surroundings than the model
        return False
    orientations: list[Fields] = []
    for tile, text, proof, fields in found:
        stem = folder.add_files(f"{gadget.name} piece", {".pzprv3": text, ".lrat": proof})
        files = {"board": f"{stem}.pzprv3", "proof": f"{stem}.lrat"}
        orientations.append({"orientation": str(tile.orientation), **files, **fields})
    columns = [field.name for field in kit.all_fields(gadget)]
    stated = {"columns": columns, "table": table, "orientations": orientations}
    folder.claim("tile", folder.add_fields(gadget.name, stated))
    return True


def _fillings(piece: Rules, table: Sequence[Combination]) -> list[list[Literal]]:
    """For each row, a filling's true literals. It needs no help, if all rows have such a one."""
    for shelter in (piece.shelter(), ()):
        cnf = Clauses([*piece.constraints(), *shelter])
        rows = [[-x for x in cnf.numbered(departures(piece, row))] for row in table]
        with open_backend("cadical195") as backend:
            backend.add(cnf.clauses)
            models = [model for row in rows if (model := backend.solve(row)) is not None]
        if len(models) == len(table):
            named = cnf.variables.items()
            return [[(*name, True) for name, x in named if x in model] for model in models]
    raise Rejected("a row has no filling")
