"""The Lean project for a set of Subway Shuffle gadgets."""

from collections.abc import Iterator, Sequence
from string import Template

from gadgetry.gadgets.games.roles import GameSet
from gadgetry.gadgets.games.subway_piece import IN, OUT, SubwayPiece
from gadgetry.theorems.errors import NoProof
from gadgetry.theorems.library import library_files
from gadgetry.theorems.project import Project, theorem_name
from gadgetry.theorems.subway.survey import ENTERED, PATTERNS, PHASES, REST, State, Survey
from gadgetry.theorems.text import boolean, comment_text, listed

_ROLES = ("and", "or", "final")


def _number(state: State | None) -> str:
    return "0x" + "".join(map(str, reversed(state.held))) if state else "0"


def _insist_on_triangle(edge: SubwayPiece) -> None:
    """The proof is written for this one edge gadget."""
    ends, entries = edge.of_kind("end"), edge.of_kind("entry")
    wanted = {(frozenset(ends), IN), *((frozenset([entries[0], end]), OUT) for end in ends)}
    if {(frozenset([a, b]), colour) for a, b, colour in edge.edges} != wanted or entries[1:]:
        raise NoProof(f"{edge.name} is not the triangle for which the proof is written")


def _gadget(role: str, survey: Survey, states: Sequence[State]) -> str:
    nodes = comment_text(", ".join(survey.nodes))
    starts = (
        f"\n    | {', '.join(map(boolean, x))} => {_number(survey.start(states, x))}"
        for x in PATTERNS
    )
    edges = listed(f"\n    ({a}, {b}, .{colour})" for a, b, colour in survey.edges)
    return (
        f"/-- {comment_text(survey.name)}, with the nodes {nodes}. -/\n"
        f"def {role}Gadget : Gadget where\n"
        f"  edges := {edges}\n  entries := {survey.entries}\n  start{''.join(starts)}\n"
    )


def _survey(role: str, survey: Survey, states: Sequence[State]) -> str:
    table = listed(
        listed(
            f"\n    {listed(_number(x) for x in states if x[:2] == (pattern, phase))}"
            for phase in PHASES
        )
        for pattern in PATTERNS
    )

    def tours() -> Iterator[str]:
        for state in (state for state in states if state.phase == REST):
            for _, *tour in survey.tours(state):
                steps = listed(f"({boolean(x.phase == ENTERED)}, {_number(x)})" for x in tour)
                yield f"\n    ({_number(state)}, {steps})"

    ways = listed(dict.fromkeys(tours()))
    return f"def {role}Survey : Survey where\n  table := {table}\n  tours := {ways}\n"


def subway_project(gadgets: GameSet) -> Project:
    _insist_on_triangle(gadgets.of("edge", SubwayPiece))
    surveys = {role: Survey(gadgets.of(role, SubwayPiece)) for role in _ROLES}
    found = [(role, survey, survey.states()) for role, survey in surveys.items()]
    theorem, final = theorem_name(gadgets.puzzle), surveys["final"]
    if final.goal is None:
        raise NoProof(f"{final.name} has no special token")
    fields = {
        "theorem": theorem,
        "goal": final.goal,
        "special": final.special,
        "gadgets": "\n".join(_gadget(*each) for each in found),
        "surveys": "\n".join(_survey(*each) for each in found),
    }
    generated = {
        name: Template(text).substitute(fields)
        for name, text in library_files("subway/generated").items()
    }
    return Project(
        title="Constraint logic reduces to Subway Shuffle",
        theorem=theorem,
        claim=(
            "For every AND/OR graph with no loop, its level has four colours and one empty node, is"
            " solvable just if the target edge can be reversed, and has at most 100 (n + 1) edges,"
            " where n counts the vertices and edges of the graph."
        ),
        assumptions=(
            "that the level can be made planar; here one track node is joined to every gadget",
            "that reversing an edge of such a graph is PSPACE-hard (Hearn and Demaine 2005)",
            "that the reduction runs in polynomial time, and that the game is in PSPACE",
        ),
        reduction=(
            "To see that the reduction is fast, read `reduce` in `Reduction.lean`, which joins the"
            " gadgets as `Network.lean` says."
        ),
        modules=library_files("subway/fixed") | generated,
    )
