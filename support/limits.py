"""Size limits, checked before anything is allocated. docs/formats.md states them."""

from gadgetry.support.errors import InputError

MAX_FILE_BYTES = 256 * 2**20
MAX_FOLDER_BYTES = 2**30
MAX_FOLDER_FILES = 100_000
MAX_GADGET_CELLS = 40_000
MAX_CELLS = 20_000_000
MAX_OPEN_CELLS = 5_000_000
MAX_SYMBOLIC_PIECES = 300
MAX_PICTURE_CELLS = 4_000_000
MAX_FORMULA_VARIABLES = 1_000_000
MAX_GATES = 100_000
MAX_LUT_INPUTS = 16
MAX_GRAPH_EDGES = 5_000
MAX_ENCODING_VARIABLES = 10_000_000
MAX_MODEL_CELLS = 2_000_000
MAX_MODEL_CLAUSES = 50_000_000
MAX_NUMBERED_ROOM = 300
MAX_RECTANGLE_REACH = 3_000_000
MAX_STROKE_CELLS = 2_000_000_000
SHORT_STROKE = 10
MAX_STROKE_OVERLAP = 2_000_000
MAX_DIGITS = 18


def refuse_above(limit: int, amount: int, what: str) -> None:
    if amount > limit:
        raise InputError(f"too large: {amount:,} {what}, and the limit is {limit:,}")


def natural(token: str) -> int | None:
    """The token as a number, if it is a short run of ASCII digits."""
    return int(token) if token.isascii() and token.isdigit() and len(token) <= MAX_DIGITS else None
