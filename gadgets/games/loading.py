"""Reading and checking the gadgets of games, whose format docs/games.md describes."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gadgetry.boards.registry import game_named
from gadgetry.gadgets.findings import Condition
from gadgetry.gadgets.games.check import check_by_bmc, check_by_search, undischarged
from gadgetry.gadgets.games.gadget import GadgetFile, GameGadget
from gadgetry.gadgets.games.roles import GameSet, SetScheme
from gadgetry.gadgets.kind import GadgetKind
from gadgetry.gadgets.report import GadgetReport
from gadgetry.gadgets.sets import LIBRARY, constructions_of, gadget_files
from gadgetry.solvers.options import SolveOptions
from gadgetry.solvers.proof_folder import ProofFolder
from gadgetry.support.canvas import Picture
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.files import read_text
from gadgetry.support.toml_files import TomlTable

_DEEPEST_PARTS = 4
_STEM = re.compile(r"[\w-]{1,80}")


class GadgetFolder:
    """The gadgets of one folder, each read once. A part that is not there is a shipped one."""

    def __init__(self, folder: Path | None, name: str) -> None:
        self._folder, self._name = folder, name
        self._read: dict[Path, GameGadget] = {}
        self._depth = 0

    def load(self, file: Path) -> GameGadget:
        if file not in self._read:
            own = file.parent == self._folder
            prefix = self._name if own else file.parent.relative_to(LIBRARY).as_posix()
            self._read[file] = self.parse(TomlTable.parse(read_text(file)), f"{prefix}/{file.stem}")
        return self._read[file]

    def _find(self, puzzle: str, stem: str) -> GameGadget:
        folders = [self._folder, *(LIBRARY / puzzle / name for name in constructions_of(puzzle))]
        files = (folder / f"{stem}.toml" for folder in folders if folder)
        file = next(filter(Path.is_file, files), None) if _STEM.fullmatch(stem) else None
        if file is None:
            raise InputError(f"there is no gadget {quoted(stem)}, beside this one or shipped")
        if self._depth == _DEEPEST_PARTS:
            raise InputError(f"parts may be nested {_DEEPEST_PARTS} deep, and not in a circle")
        self._depth += 1
        try:
            return self.load(file)
        finally:
            self._depth -= 1

    def parse(self, table: TomlTable, name: str) -> GameGadget:
        game = game_named(table.required("puzzle", str).strip().lower())
        if game is None:
            raise table.error("puzzle", "this gadget is not for a game")
        role = (table.optional("role", str) or "").strip().lower()
        description = table.optional("description", str) or ""
        heading, find = (name, game.name, role, description), partial(self._find, game.name)
        gadget = GameGadgets.of(game.name).parse(GadgetFile(table, heading, find))
        if (expression := table.optional("assume", str)) is None:
            return gadget
        with table.blaming("assume"):
            return gadget.assuming(expression)


@dataclass(frozen=True)
class GameGadgets(GadgetKind):
    parse: Callable[[GadgetFile], GameGadget]
    schemes: Sequence[SetScheme]
    engines = ("auto", "search", "bmc")
    output_endings = (*GadgetKind.output_endings, ".html")

    def parse_gadget(self, table: TomlTable, name: str, folder: Path | None) -> GameGadget:
        return GadgetFolder(folder, os.path.dirname(name) or ".").parse(table, name)

    def load_set(self, table: TomlTable, name: str, folder: Path) -> GameSet:
        if not self.schemes:
            raise table.error("puzzle", "this game has no sets; check its gadgets one by one")
        table.allow_only(("format", "puzzle", "source", "description"))
        puzzle = table.required("puzzle", str).strip().lower()
        schemes = {scheme.source: scheme for scheme in self.schemes}
        scheme = schemes[table.choice("source", schemes)]
        roles, own = scheme.roles, GadgetFolder(folder, name)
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
        if missing := [role for role in roles if roles[role].is_needed and role not in by_role]:
            raise InputError(f"no gadget has the role {quoted(missing[0])}", source=table.text.name)
        description = table.optional("description", str) or ""
        return GameSet(name, puzzle, description, tuple(by_role.values()), scheme.source)

    def check_gadget(self, gadget: GameGadget, options: SolveOptions, cap: int) -> GadgetReport:
        """Check it by search, or by BMC if there is a bound."""
        if options.limits.bound is None:
            return check_by_search(gadget)
        return check_by_bmc(gadget, options.solver, options.limits.bound)

    def conditions(
        self, gadgets: GameSet, options: SolveOptions, has_faults: Callable[[], bool]
    ) -> Iterator[Condition]:
        scheme = next(scheme for scheme in self.schemes if scheme.source == gadgets.source)
        return scheme.conditions(gadgets.gadgets)

    def role_objection(self, gadget: GameGadget) -> str | None:
        if not gadget.role or not (gadget.machine or gadget.state_machine):
            return None
        roles = [
            scheme.roles[gadget.role] for scheme in self.schemes if gadget.role in scheme.roles
        ]
        fitting = [role for role in roles if role.fits(gadget)]
        if not fitting:
            shapes = " or ".join(role.shape for role in roles)
            needs = f"it must be {shapes}" if roles else "no set has a place"
            return f"for the role {quoted(gadget.role)}, {needs}"
        if all(role.is_needed for role in fitting) and (fault := undischarged(gadget)):
            return f"in the role {gadget.role}, {fault.message}"
        if gadget.machine and any(role.is_claimed(gadget, gadget.machine) for role in fitting):
            return None
        return f"its claim is not that of the role {gadget.role}"

    def claim_in(self, folder: ProofFolder, gadget: GameGadget) -> bool:
        from gadgetry.gadgets.games.evidence import claim_game_gadget

        return claim_game_gadget(folder, gadget)

    def figure(self, gadget: GameGadget, report: GadgetReport) -> Picture:
        if (traced := report.traced()) and traced.game:
            return traced.game.picture(traced.game.replay(traced.moves or ())[0])
        if (harness := next(gadget.harnesses(), None)) is None:
            raise InputError("a gate that is made of parts has no figure", source=gadget.name)
        return harness.level.picture(harness.level.start)
