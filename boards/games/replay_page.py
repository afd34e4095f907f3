"""One self-contained HTML page that steps through a list of moves."""

import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.support.errors import printable
from gadgetry.support.svg import to_svg


def replay_page(game: Game[Any], moves: Sequence[str], title: str, ending: str = "") -> str:
    """Write the page. It ends with ``ending``, or else with whether the level is solved."""
    # Frames share most of their lines, so each is stored once.
    shapes: dict[str, int] = {}
    frames = [
        [shapes.setdefault(line, len(shapes)) for line in to_svg(game.picture(state)).splitlines()]
        for state in game.states_along(moves)
    ]
    ending = printable(ending or str(game.replay(moves)[1] or "solved"))
    data = {"shapes": list(shapes), "frames": frames, "moves": list(moves), "ending": ending}
    template = Template(Path(__file__).with_name("replay.html").read_text("utf-8"))
    script_safe = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return template.substitute(title=escape(printable(title)), data=script_safe)
