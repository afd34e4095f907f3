"""How a comparison ends when the two sides disagree."""

from gadgetry.boards.pencil.board import Answer, Board

_COMPLAINTS = {
    "too lax": "{} admits this answer, and the rules do not",
    "too strict": "the rules admit this answer, and {} does not",
    "twice": "{} has this answer twice",
    "relaxed": "the relaxed encoding loses every solution",
    "window": "a gadget check would refuse the bracketed part of this solution",
    "file": "this does not read back from its file",
    "link": "this does not read back from its link",
}


class Differs(Exception):
    """``subject`` is the encoding that differs from the rules, and ``cells`` are to be shown."""

    def __init__(
        self,
        kind: str,
        board: Board,
        answer: Answer,
        subject: str = "the encoding",
        cells: tuple[int, ...] = (),
    ) -> None:
        super().__init__(_COMPLAINTS[kind].format(subject))
        self.kind, self.board, self.answer = kind, board, answer
        self.subject, self.cells = subject, cells
