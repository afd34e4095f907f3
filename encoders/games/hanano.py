"""Hanano as a transition system.

A step is one of three things: a row of falling, the visit of one stone in a bloom pass, or, when
all is at rest, a player's move. So falls and cascades of any length take the steps that they need.
"""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import combinations

from gadgetry.boards.games.game import Fact
from gadgetry.boards.games.hanano import Hanano, move_text
from gadgetry.boards.grid import SIDES, Side, moved
from gadgetry.encoders.cnf import FALSE, TRUE
from gadgetry.encoders.games.encoder import GameEncoder
from gadgetry.encoders.games.hanano_actions import hanano_actions
from gadgetry.encoders.games.hanano_bodies import HERE, Body, BodyCell
from gadgetry.encoders.games.system import System
from gadgetry.support.limits import MAX_SYMBOLIC_PIECES, refuse_above

# A literal for each piece.
Group = Mapping[Body, int]

_SIDEWAYS = (Side.W, Side.E)
_STONE = [BodyCell(HERE)]


class HananoSystem:
    def __init__(self, level: Hanano) -> None:
        refuse_above(MAX_SYMBOLIC_PIECES, len(level.pieces), "pieces for a symbolic engine")
        self.system = system = System()
        self._terrain = level.terrain
        pieces = sorted(level.pieces, key=lambda piece: min(at for at, _ in piece.parts))
        arrows = {part.side for piece in pieces for _, part in piece.parts if part.kind == "stone"}
        can_rise = bool(arrows & {Side.N, Side.S})
        self.bodies = [Body(system, level.terrain, piece, can_rise) for piece in pieces]
        self._buds = [body for body in self.bodies if body.bloomed in system.latches]
        self._walled = {s: {body: body.hits_wall(s.step) for body in self.bodies} for s in SIDES}
        self._against: dict[Side, dict[Body, dict[Body, int]]] = {
            side: {body: {} for body in self.bodies} for side in SIDES
        }
        for one, other in combinations(self.bodies, 2):
            system.require(-one.runs_into(other, HERE))
            for side in SIDES:
                if (contact := one.runs_into(other, side.step)) != FALSE:
                    self._against[side][one][other] = contact
                    self._against[side.opposite][other][one] = contact
        self._encode_step()
        system.goal = system.all(body.bloomed for body in self.bodies)
        system.most_steps = self._most_steps
        system.fact = self._fact

    def _fact(self, fact: Fact) -> int:
        position, wanted = fact
        system = self.system
        cases = [TRUE] if wanted == "flower" and position in self._terrain.flowers else []
        for body in self.bodies:
            fitting = {"flower": TRUE, "bud": -body.bloomed, "other": body.bloomed}[wanted]
            for cell in body.cells:
                if bool(cell.flower) == (wanted == "flower"):
                    cases.append(system.both(fitting, cell.present, body.has_on(cell, position)))
        return system.any(cases)

    def _most_steps(self, moves: int) -> int:
        """Pieces fall only by their heights and lifts, and a move or a bloom brings one pass."""
        heights = sum(max(body.axes[0]) - body.start[0] for body in self.bodies)
        return moves + heights + len(self._buds) * (len(self.bodies) + moves + len(self._buds) + 1)

    def _encode_step(self) -> None:
        system = self.system
        # True from the start of a pass until something changes.
        tried = system.latch(False)
        pending = {bud: system.latch(False) for bud in self._buds}
        touching = {bud: system.both(-bud.bloomed, self._touches_flower(bud)) for bud in self._buds}
        in_pass = self._overlap(pending, touching)
        supported = self._chain(self._walled[Side.S], Side.N)
        falling = system.both(-in_pass, -system.all(supported.values()))
        new_pass = system.both(-in_pass, -falling, -tried, system.any(touching.values()))
        at_rest = system.both(-in_pass, -falling, -new_pass)

        listed = {}
        for bud in self._buds:
            goes_on = system.both(in_pass, pending[bud])
            listed[bud] = system.either(goes_on, system.both(new_pass, -bud.bloomed))
        visited = self._visit(listed, touching, pending, new_pass)
        shoved, blooms = self._bloom(visited)
        played = self._play(at_rest)
        for body in self.bodies:
            going = {side: system.either(shoved[side][body], played[side][body]) for side in SIDES}
            going[Side.S] = system.either(going[Side.S], system.both(falling, -supported[body]))
            body.set_motion(going)
        for bud in self._buds:
            blooms_now = system.both(visited[bud], blooms)
            system.set_next(bud.bloomed, system.either(bud.bloomed, blooms_now))
        changed = system.either(falling, at_rest, blooms)
        system.set_next(tried, system.both(system.either(tried, new_pass), -changed))

    def _overlap(self, one: Group, other: Group) -> int:
        both = self.system.both
        return self.system.any(both(x, other.get(body, FALSE)) for body, x in one.items())

    def _chain(self, seeds: Group, side: Side) -> dict[Body, int]:
        """The seeds, and all that lie against them toward a side, in turn."""
        reached = {body: seeds.get(body, FALSE) for body in self.bodies}
        behind = self._against[side.opposite]
        for _ in range(len(self.bodies) - 1):
            for body in self.bodies:
                is_pushed = self._overlap(behind[body], reached)
                reached[body] = self.system.either(reached[body], is_pushed)
        return reached

    def _touches_flower(self, bud: Body) -> int:
        fixed = {at for at, part in self._terrain.fixed_flowers if part.colour == bud.colour}
        cases = [bud.is_at(lambda place: any(moved(place, side.step) in fixed for side in SIDES))]
        for body in self.bodies:
            flowers = [cell for cell in body.cells if cell.flower == bud.colour]
            if body is bud:
                cases += [cell.present for cell in flowers if cell.present == TRUE]
            else:
                cases += [bud.meets(_STONE, side.step, body, flowers) for side in SIDES]
        return self.system.any(cases)

    def _visit(self, listed: Group, touching: Group, pending: Group, new_pass: int) -> Group:
        """The first listed stone that touches a flower. Those before it have had their turn."""
        system = self.system
        before: dict[Body, dict[Body, int]] = {bud: {} for bud in self._buds}
        remembered = {}
        for one, other in combinations(self._buds, 2):
            latch = system.latch(False)
            earlier = system.choose(new_pass, one.blooms_before(other), latch)
            before[other][one], before[one][other] = earlier, -earlier
            remembered[latch] = (earlier, one, other)
        ready = {bud: system.both(listed[bud], touching[bud]) for bud in self._buds}
        behind = {bud: self._overlap(before[bud], ready) for bud in self._buds}
        later = {bud: system.both(listed[bud], behind[bud]) for bud in self._buds}
        for bud in self._buds:
            system.set_next(pending[bud], later[bud])
        for latch, (earlier, one, other) in remembered.items():
            system.set_next(latch, system.both(earlier, later[one], later[other]))
        return {bud: system.both(ready[bud], -behind[bud]) for bud in self._buds}

    def _bloom(self, visited: Group) -> tuple[dict[Side, Group], int]:
        """What shifts to each side, and whether the visited stone blooms."""
        system = self.system
        stones = {
            side: {bud: visited[bud] for bud in self._buds if bud.arrow is side} for side in SIDES
        }
        on_spot = {
            side: {
                body: system.any(
                    system.both(chosen, bud.meets(_STONE, side.step, body, body.cells))
                    for bud, chosen in stones[side].items()
                    if bud is not body
                )
                for body in self.bodies
            }
            for side in SIDES
        }
        # A stone has one arrow, so one chain for each side serves for both push and recoil.
        chains = {}
        for side in SIDES:
            recoiling = stones[side.opposite]
            seeds = {b: system.either(x, recoiling.get(b, FALSE)) for b, x in on_spot[side].items()}
            chains[side] = self._chain(seeds, side)
        stuck = {side: self._overlap(chains[side], self._walled[side]) for side in SIDES}
        push, recoil = {}, {}
        for side in SIDES:
            chosen, back = system.any(stones[side].values()), side.opposite
            free = self._terrain.open_cells
            spots = {bud: bud.is_off(free, [side.step]) for bud in stones[side]}
            solid = self._overlap(stones[side], spots)
            in_own_way = self._overlap(stones[side], chains[side])
            push[side] = system.both(chosen, -solid, -stuck[side], -in_own_way)
            refilled = self._overlap(on_spot[side], chains[back])
            recoil[back] = system.both(chosen, -push[side], -stuck[back], -refilled)
        shoved: dict[Side, Group] = {}
        for side in SIDES:
            shifts = system.either(push[side], recoil[side])
            shoved[side] = {body: system.both(x, shifts) for body, x in chains[side].items()}
        return shoved, system.either(*push.values(), *recoil.values())

    def _play(self, at_rest: int) -> dict[Side, Group]:
        """What the player's move shifts to each side."""
        system = self.system
        picks = {
            side: {body: system.move(partial(_describe, body, side)) for body in self.bodies}
            for side in _SIDEWAYS
        }
        system.take_turns(at_rest)
        motion: dict[Side, Group] = dict.fromkeys(SIDES, dict.fromkeys(self.bodies, FALSE))
        for side in _SIDEWAYS:
            back = side.opposite
            # A piece gives way when the picked one comes against it from the other direction.
            partners = {
                body: self._overlap(self._against[side][body], picks[back]) for body in self.bodies
            }
            motion[side] = {
                body: system.either(picks[side][body], partners[body]) for body in self.bodies
            }
            for clash in system.clashes(partners.values()):
                system.require(-clash)
            swapping = system.any(partners.values())
            for body, partner in partners.items():
                system.require(-motion[side][body], -self._walled[side][body])
                system.require(-partner, body.is_narrow)
                system.require(-picks[back][body], -swapping, body.is_narrow)
                for other, contact in self._against[side][body].items():
                    system.require(-partner, -contact, picks[back][other])
                system.undoing.append((picks[side][body], picks[back][body]))
        return motion


def _describe(body: Body, side: Side, holds: Callable[[int], bool]) -> str:
    return move_text(body.position(holds), side)


def hanano_system(level: Hanano) -> System:
    return HananoSystem(level).system


ENCODER = GameEncoder(hanano_system, hanano_actions)
