"""What a program does, as the short list of events that the rules read."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Any, Protocol, TypeVar

from fitlint.lineage.data import Data, Estimator, Step
from fitlint.lineage.places import Place
from fitlint.lineage.rows import Cut, Role, Rows


class Event(Protocol):
    """Anything in a trace: the classes below, and `Fit`."""

    @property
    def place(self) -> Place: ...


@dataclass(eq=False, slots=True)
class Split:
    place: Place
    cut: Cut
    input: Data


@dataclass(eq=False, slots=True)
class NamePair:
    """Two parts of one table that share no rows are named as its training and its test part."""

    place: Place
    training: Rows
    held: Rows


@dataclass(eq=False, slots=True)
class Unpack:
    """The results of a split function are given names."""

    place: Place
    names: tuple[tuple[str, Role | None, Role], ...]
    """Each name, with the role that it suggests and the role of the result in its position."""


@dataclass(eq=False, slots=True)
class Transform:
    place: Place
    step: Step
    input: Data
    output: Data


@dataclass(eq=False, slots=True)
class UnfittedUse:
    """A transformer that needs a fit is applied while it is known to have none."""

    place: Place
    estimator: Estimator


@dataclass(eq=False, slots=True)
class Train:
    place: Place
    model: Estimator
    features: Data
    target: Data | None = None


@dataclass(eq=False, slots=True)
class Evaluate:
    """A model predicts, is scored or is validated."""

    place: Place
    training: Train | None
    """None if the model was trained out of sight."""
    features: Data
    target: Data | None = None
    scored: bool = False


@dataclass(eq=False, slots=True)
class CrossValidate:
    """A library holds out parts of the data by itself: in folds, or by `validation_split=`."""

    place: Place
    features: Data
    target: Data | None = None


class Fate(Enum):
    RETURNED = "returned"
    SAVED = "saved"
    SPLIT = "split"
    LEFT = "left in a variable at the end"
    SHOWN = "printed or plotted"


@dataclass(eq=False, slots=True)
class Release:
    """Data goes where it cannot be followed."""

    place: Place
    data: Data
    fate: Fate


_E = TypeVar("_E")


class Trace:
    """The events of one program, in the order in which they happen."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.events: list[Event] = list(events)
        self._by_kind: dict[type, tuple[int, list[Any]]] = {}

    def close(self) -> None:
        """Unties cuts from their sides, so that the sites are freed without the collector."""
        for split in self.of(Split):
            split.cut.sides.clear()

    def of(self, kind: type[_E]) -> list[_E]:
        """The list is shared between callers. Events are only ever added, at the end."""
        seen, found = self._by_kind.get(kind, (0, []))
        if seen < len(self.events):
            found = found + [event for event in self.events[seen:] if isinstance(event, kind)]
            self._by_kind[kind] = len(self.events), found
        return found
