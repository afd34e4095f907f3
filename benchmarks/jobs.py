"""What a benchmark run is made of. A job holds its input's text, so it can run on any machine."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from gadgetry.encoders.smt import BOOLEAN
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER
from gadgetry.solvers.options import Setup
from gadgetry.support.files import Text

if TYPE_CHECKING:
    from gadgetry.reductions.construction import Built


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def job_key(
    instance: tuple[str, str, str | None],
    setup: Setup,
    limits: tuple[float, int],
    repeat: int,
    certify: bool,
) -> str:
    """Name a job by its instance's name, digest and expected answer, and by how it is run.

    What later formats have added is left out where it has its default, so stored keys still hold.
    """
    choices = setup[:3] if setup.theory in (None, BOOLEAN) else setup
    later = [repeat, certify] if repeat or certify else []
    return _digest(*instance, choices, (float(limits[0]), limits[1]), *later)


@dataclass(frozen=True)
class BenchInstance:
    """A puzzle or level; or, if it has a ``construction``, a source to be reduced to the puzzle.

    With ``sweeps``, the question is whether so many sweeps solve the level, as one formula.
    """

    name: str
    content: str
    puzzle: str
    origin: str
    construction: str | None = None
    output_pin: str | None = None
    expected: str | None = None
    family: str | None = None
    size: int | None = None
    seed: int | None = None
    sweeps: int | None = None

    @property
    def digest(self) -> str:
        unrolled = () if self.sweeps is None else (self.sweeps,)
        return _digest(self.content, self.puzzle, self.construction, self.output_pin, *unrolled)


@dataclass(frozen=True)
class Job:
    suite: str
    instance: BenchInstance
    setup: Setup
    timeout: float
    memory: int
    plugins: tuple[str, ...] = ()
    repeat: int = 0
    certify: bool = False
    build: str | None = None

    @property
    def key(self) -> str:
        """The job's name in a result file. A resumed run skips it, if the build is the same."""
        instance = (self.instance.name, self.instance.digest, self.instance.expected)
        return job_key(instance, self.setup, (self.timeout, self.memory), self.repeat, self.certify)

    @property
    def is_exported_formula(self) -> bool:
        """Whether its back end gets one formula. "auto" and the engines work in their own ways."""
        is_named = self.setup.engine is None and self.setup.solver != DEFAULT_SOLVER
        return is_named or self.instance.sweeps is not None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        instance, setup = BenchInstance(**fields["instance"]), Setup(*fields["setup"])
        return cls(**{**fields, "instance": instance, "setup": setup})


class Running(NamedTuple):
    """What a worker tells when its solver, or its checker, starts.

    ``since`` is the CPU time so far, and ``own_bytes`` the memory that is not the solver's. That is
    None if the solver is a program, and so has none of the worker's memory.
    """

    since: float
    own_bytes: int | None


def writer_of(instance: BenchInstance) -> Callable[[], tuple[Text, "Built | None"]]:
    """Load the gadgets, and return a function that reduces and gives the board's text."""
    text = Text(instance.name, instance.content)
    if instance.construction is None:
        return lambda: (text, None)
    from gadgetry.reductions.sources.reading import parse_source
    from gadgetry.reductions.targets import named_construction

    construction = named_construction(instance.puzzle, instance.construction)

    def write() -> tuple[Text, "Built"]:
        reduced = construction.build(parse_source(text, instance.output_pin))
        return Text(text.name, reduced.target.file_text()), reduced

    return write
