"""Hanano levels whose shortest solutions are exponentially long, after Liu and Yang (2019).

Each bar must cross its room. At some places it rests only on a prop, and a prop stands there only
on the bar below, at one end of its room or the other. So each trip of a bar takes two of the next.
"""

from gadgetry.boards.games.hanano import Hanano
from gadgetry.gadgets.games.hanano_tile import level_of

_TOP = ("#################.######", "################*.^#####")
# A bar with its knob and feet, above two props.
_STOREY = (
    "###########b......######",
    "#bbbbbbbbbbbbbbbb......#",
    "#b......b...b...b......#",
    "##.#.#.#..l.......r....#",
    "##########l.#####.r#####",
)
_GROUND = (*_STOREY[:2], "#" * 24)
_TOKENS = {"*": "R*", "^": "R^", "b": "1", "l": "2", "r": "3"}


def exponential_level(bars: int) -> Hanano:
    rows = (*_TOP, *_STOREY * (bars - 1), *_GROUND)
    return level_of([[_TOKENS.get(cell, cell) for cell in row] for row in rows])
