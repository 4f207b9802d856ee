"""Events that need values, and so happen only at run time."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from fitlint.lineage.data import Fit
from fitlint.lineage.events import Train
from fitlint.lineage.places import Place


class Shape(NamedTuple):
    """None stands for anything."""

    rows: int | None = None
    width: int | None = None
    names: tuple[str, ...] | None = None

    def allows(self, given: "Shape") -> bool:
        return all(a is None or b is None or a == b for a, b in zip(self, given, strict=True))


@dataclass(eq=False, slots=True)
class ShapeCheck:
    """An array is compared with the shape that it should have."""

    place: Place
    subject: str
    """What takes or returns the array."""
    is_output: bool
    given: Shape
    expected: Shape
    expected_since: Place | None = None
    """The call that set the expectation. None if it was declared."""
    maker: tuple[str, Place] | None = None
    """The earlier step that made the array, or for an output, the array behind it."""


@dataclass(eq=False, slots=True)
class Squeeze:
    """The many-valued column that a min-max fit leaves the least room, outliers apart."""

    place: Place
    fit: Fit
    column: str
    share: float
    """How much of the range the rows fill, without the most extreme `OUTLIERS` of them."""


OUTLIERS = 0.01
SLIVER = 0.05
"""A share of the range that is too small."""


class Sensitivity(Enum):
    """Why the scale of the columns matters to a model."""

    DISTANCE = "compares rows by distance"
    PENALTY = "penalises all weights alike"
    CONDITIONING = "solves a linear system"


class Spread(NamedTuple):
    column: str
    deviation: float


@dataclass(eq=False, slots=True)
class SensitiveTraining:
    """A model is trained to which the scale of the columns matters."""

    place: Place
    training: Train
    sensitivity: Sensitivity
    extremes: tuple[Spread, Spread] | None
    """The narrowest and the widest many-valued column, if they were measured."""
