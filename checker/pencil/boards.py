"""Claims about a whole board: that it has these solutions, and perhaps no others."""

from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from itertools import chain

from gadgetry.checker.faults import Rejected, demand, numbers, typed
from gadgetry.checker.folder import Fields, Findings, Folder
from gadgetry.checker.lrat import Clause
from gadgetry.checker.pencil.constraints import Clauses, Literal, no, some
from gadgetry.checker.pencil.dosun_fuwari import DosunFuwari
from gadgetry.checker.pencil.herugolf import Herugolf
from gadgetry.checker.pencil.marked import Akari, Minesweeper, Norinori
from gadgetry.checker.pencil.numbered import Cojun, Makaro
from gadgetry.checker.pencil.rules import Port, Rules
from gadgetry.support.errors import counted

# By a puzzle's name in pzprv3 files.
RULES: dict[str, type[Rules]] = {
    "makaro": Makaro,
    "dosufuwa": DosunFuwari,
    "herugolf": Herugolf,
    "lightup": Akari,
    "cojun": Cojun,
    "mines": Minesweeper,
    "norinori": Norinori,
}


def _read_file(text: str, ports: Sequence[Port] | None = None) -> Rules:
    name = text.split("\n", 2)[1]
    demand(name in RULES, "the checker does not know the rules of this puzzle")
    return RULES[name](text, ports)


_last_board = lru_cache(maxsize=1)(_read_file)  # several claims may be about one large board


def read_board(text: str, ports: Sequence[Port] | None = None) -> Rules:
    board = copy(_last_board(text)) if ports is None else _read_file(text, ports)
    demand(not board.answer, "a board is not blank")
    return board


def trust_in(board: Rules) -> str:
    return f"the rules of {board.puzzle} are those that {type(board).__module__} states"


def checked_solution(board: Rules, text: str) -> frozenset[Literal]:
    solved = _read_file(text)
    demand(solved.subject() == board.subject(), "a solution is of another board")
    marks = solved.written()
    demand(all(map(board.admits, marks)), "a cell cannot have its mark")
    for row, column in board.breaches(marks):
        raise Rejected(f"a solution breaks a rule in row {row + 1}, column {column + 1}")
    return frozenset(marks)


def another_solution(
    board: Rules, known: Sequence[frozenset[Literal]], omitted: Sequence[int]
) -> list[Clause]:
    """If the board has a solution besides these, the clauses have a model.

    The constraints of the ``omitted`` cells, counted in reading order, are left out.
    """
    skipped = set(omitted)
    cells = (cell for index, cell in enumerate(board.cells()) if index not in skipped)
    marks = [mark for cell in board.cells() for mark in board.marks(cell)] if known else []
    others = (some(*(no(x) if x in solution else x for x in marks)) for solution in known)
    return Clauses(chain(board.constraints(cells), others)).clauses


def note_solutions(claim: Fields, puzzle: str, findings: Findings) -> None:
    name, files, is_complete = claim["file"], claim["solutions"], "proof" in claim
    demand(files or is_complete, "it says nothing")
    answer = "no solution"
    if files:
        amount = f"{'exactly' if is_complete else 'at least'} {counted(len(files), 'solution')}"
        answer = f"{amount} ({files[0]}{', ...' if files[1:] else ''})"
    method = ", by a refutation of the whole board" if is_complete else ""
    findings.answers[name] = bool(files)
    findings.claims.append(f"the {puzzle} board {name} has {answer}{method}")


def check_board(claim: Fields, folder: Folder, findings: Findings) -> None:
    board = read_board(folder.text(claim["file"], ".pzprv3"))
    texts = (folder.text(name, ".pzprv3") for name in typed(claim["solutions"], list))
    known = [checked_solution(board, text) for text in texts]
    demand(len(set(known)) == len(known), "a solution is listed twice")
    if "proof" in claim:
        listed = folder.fields(claim["hints"], "omitted")["omitted"] if "hints" in claim else []
        omitted = numbers(listed, board.rows * board.columns)
        folder.confirm_refuted(another_solution(board, known, omitted), claim["proof"])
    note_solutions(claim, board.puzzle, findings)
    findings.assumptions.append(trust_in(board))
