"""A set of gadgets for a game: a folder with a set.toml, and one gadget for each role."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

from gadgetry.gadgets.games.check import check_by_bmc, check_by_search
from gadgetry.gadgets.games.gadget import GameGadget
from gadgetry.gadgets.games.gadget_file import GadgetFolder, game_of
from gadgetry.gadgets.games.roles import ROLES, set_conditions
from gadgetry.gadgets.pencil.tile_set import SET_FILE, SHIPPED, gadget_files
from gadgetry.gadgets.report import GadgetReport, set_reports
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.files import read_text
from gadgetry.support.toml_files import TomlTable

G = TypeVar("G", bound=GameGadget)


@dataclass(frozen=True, eq=False)
class GameSet:
    """``source`` is "circuit" or "graph"."""

    name: str
    puzzle: str
    source: str
    description: str
    by_role: Mapping[str, GameGadget]

    @property
    def construction(self) -> str:
        return self.name.removeprefix(f"{self.puzzle}/")

    @property
    def gadgets(self) -> tuple[GameGadget, ...]:
        return tuple(self.by_role.values())

    def of(self, role: str, kind: type[G]) -> G:
        gadget = self.by_role[role]
        assert isinstance(gadget, kind)
        return gadget


def load_game_set(folder: Path, name: str) -> GameSet:
    table = TomlTable.parse(read_text(folder / SET_FILE))
    table.allow_only(("format", "puzzle", "source", "description"))
    puzzle = str(game_of(table))
    source = table.choice("source", [kind for game, kind in ROLES if game == puzzle])
    roles, own = ROLES[puzzle, source], GadgetFolder(folder, name)
    by_role: dict[str, GameGadget] = {}
    for file in gadget_files(folder):
        gadget = own.load(file)
        if gadget.role not in roles or gadget.role in by_role:
            cause = f"each gadget of this set needs a role of its own, from: {', '.join(roles)}"
            raise InputError(cause, source=str(file))
        if gadget.puzzle != puzzle or not roles[gadget.role].fits(gadget):
            cause = f"for the role {quoted(gadget.role)}, it must be {roles[gadget.role].shape}"
            raise InputError(cause, source=str(file))
        by_role[gadget.role] = gadget
    if missing := [role for role in roles if role not in by_role and role != "latch"]:
        raise InputError(f"no gadget has the role {quoted(missing[0])}", source=table.text.name)
    return GameSet(name, puzzle, source, table.optional("description", str) or "", by_role)


@cache
def shipped_game_set(puzzle: str, construction: str) -> GameSet:
    return load_game_set(SHIPPED / puzzle / construction, f"{puzzle}/{construction}")


def check_game_set(
    game_set: GameSet, solver: str | None = None, bound: int | None = None
) -> Iterator[GadgetReport]:
    """By search; or by BMC, if there is a bound."""
    parts = (
        check_by_search(gadget) if bound is None else check_by_bmc(gadget, solver, bound)
        for gadget in game_set.gadgets
    )
    conditions = set_conditions(game_set.puzzle, game_set.source, game_set.by_role)
    return set_reports(GadgetReport(game_set.name, game_set.puzzle), parts, conditions)
