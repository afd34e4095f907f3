"""What a benchmark run is made of. A job holds its input's text, so it can run on any machine."""

import hashlib
import json
from dataclasses import asdict, dataclass
from typing import Any, Self

from gadgetry.solvers.options import Setup


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class BenchInstance:
    """A puzzle or level; or, if it has a ``construction``, a source to be reduced to the puzzle."""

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

    @property
    def digest(self) -> str:
        return _digest(self.content, self.puzzle, self.construction, self.output_pin)


@dataclass(frozen=True)
class Job:
    suite: str
    instance: BenchInstance
    setup: Setup
    timeout: float
    memory: int
    plugins: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        """Equal for just the jobs that a resumed run need not repeat."""
        instance = self.instance
        limits = (float(self.timeout), self.memory)
        return _digest(instance.name, instance.digest, instance.expected, self.setup, limits)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        instance, setup = BenchInstance(**fields["instance"]), Setup(*fields["setup"])
        return cls(**{**fields, "instance": instance, "setup": setup})
