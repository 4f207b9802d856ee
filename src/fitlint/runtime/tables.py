"""The lineage classes, with what only the runtime can add. None of them holds data."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from weakref import WeakSet

from fitlint.lineage.data import Data, Fit, Step
from fitlint.lineage.events import Split, Transform
from fitlint.lineage.observations import Squeeze
from fitlint.lineage.operations import Effect
from fitlint.lineage.places import Place
from fitlint.lineage.rows import Cut, Origin, Rows, Selection, Source
from fitlint.runtime.fingerprints import Fingerprint, Hashes, Mask
from fitlint.runtime.measurements import Profile

_LONGEST_HISTORY = 64


@dataclass(eq=False)
class SeenSource(Source):
    profile: Profile | None = None
    apart_from: WeakSet[Source] = field(default_factory=WeakSet)
    """The earlier sources of the same width with which it shares no rows but by chance."""


def new_rows(profile: Profile | None = None, apart_from: Iterable[Source] = ()) -> Rows:
    source = SeenSource("an array", Origin.UNKNOWN, None, None, profile, WeakSet(apart_from))
    return Rows.of(source)


@dataclass(eq=False)
class SeenCut(Cut):
    splits: dict[Rows, Split] = field(default_factory=dict)


@dataclass(eq=False)
class SeenFit(Fit):
    squeeze: Squeeze | None = None
    output: Profile | None = None
    """That of the first array that it made."""


@dataclass(eq=False)
class SeenStep(Step):
    event: Transform | None = None


def apply(
    place: Place, effect: Effect, fit: Fit | None, data: Data, width: int | None
) -> Transform:
    if len(data.history) >= _LONGEST_HISTORY:
        data = Data(data.rows, ((Step(Effect.UNKNOWN), None),), data.width)
    step = SeenStep(effect, fit, place)
    step.event = Transform(place, step, data, data.flattened().then(step, width))
    return step.event


@dataclass(eq=False)
class Order:
    """Shared by the tables that have the same rows in the same positions."""

    members: tuple[tuple[Mask, Rows], ...] = ()
    """If they were joined from several tables: which of the sampled rows came from which."""


@dataclass(eq=False)
class Picked(Selection):
    """Rows that were taken from a table by hand, as far as its sample shows them."""

    order: Order
    mask: Mask

    def excludes(self, other: Selection) -> bool:
        return self._shares_rows(other) is False

    def cuts_across(self, other: Selection) -> bool:
        return self._shares_rows(other) is True

    def reaches_every_part(self) -> bool:
        return False

    def describe(self) -> str:
        return "rows picked by hand"

    def _shares_rows(self, other: Selection) -> bool | None:
        if not isinstance(other, Picked) or other.order is not self.order:
            return None
        if len(self.mask) != len(other.mask) or not (self.mask.any() and other.mask.any()):
            return None
        return bool((self.mask & other.mask).any())


@dataclass(eq=False)
class Table:
    """What is known about one array or frame."""

    fingerprint: Fingerprint | None
    data: Data
    order: Order = field(default_factory=Order)
    maker: tuple[str, Place] | None = None
    inherited: Hashes | None = None
    """The columns of the maker's input. One that it left as it was says nothing about it."""

    def __post_init__(self) -> None:
        if self.fingerprint:
            self.data = self.data._replace(length=self.fingerprint.length)

    @property
    def columns(self) -> Hashes | None:
        return self.fingerprint.columns if self.fingerprint else None
