"""Sets of rows, described by where they came from and how they were selected.

The central question is whether two sets overlap. `None` answers "unknown", and rules stay silent
on it.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from enum import Enum
from itertools import count
from typing import NamedTuple

from fitlint.lineage.places import Site


class Role(Enum):
    TRAINING = "training"
    HELD_OUT = "held-out"


class Origin(Enum):
    LOADED = "loaded"
    """A named file or data set. It shares no rows with another one."""
    MADE_UP = "made up"
    """Literals, grids and random numbers."""
    UNKNOWN = "unknown"


@dataclass(eq=False, slots=True)
class Source:
    label: str
    origin: Origin
    site: Site | None = None
    role: Role | None = None
    """What a name or a declaration says that these rows are for."""
    largest: float = field(default=0, kw_only=True)
    """The largest of its numbers, if they are typed in."""


@dataclass(eq=False)
class Selection:
    """A way of picking some rows. Subclasses know which other selections they exclude."""

    site: Site | None
    is_paired: bool = field(default=False, kw_only=True)
    """Whether the program also picks rows that it excludes, which makes the two a split."""

    serial: int = field(default_factory=count().__next__, kw_only=True)
    """Puts a set of selections in the order in which they were made."""

    @property
    def rotates(self) -> bool:
        """Whether it picks other rows in each round, as a fold does."""
        return False

    def excludes(self, other: "Selection") -> bool:
        """Whether no row can be picked by both. Asked both ways round."""
        return False

    def is_apart_from(self, other: "Selection") -> bool:
        return self.excludes(other) or other.excludes(self)

    def cuts_across(self, other: "Selection") -> bool:
        """Whether this one is sure to pick some of the rows that `other` picks."""
        return False

    def reaches_every_part(self) -> bool:
        """Whether it keeps some of each part of the rows that it was applied to."""
        return True

    def describe(self) -> str:
        return self.site.text() if self.site else "some rows"


@dataclass(eq=False, slots=True)
class Cut:
    """One division of rows into sides that share none."""

    random: bool
    folds: bool = False
    """Whether each side is held out in turn."""
    seed: Hashable = None
    sides: "list[Side]" = field(default_factory=list)

    def add_side(self, role: Role | None, site: Site | None) -> "Side":
        self.sides.append(Side(site, self, role, len(self.sides)))
        return self.sides[-1]


@dataclass(eq=False)
class Side(Selection):
    cut: Cut
    role: Role | None
    position: int

    @property
    def rotates(self) -> bool:
        return self.cut.folds

    def __eq__(self, other: object) -> bool:
        """A split that is made twice has the same sides, at other sites."""
        return isinstance(other, Side) and (other.cut, other.position) == (self.cut, self.position)

    def __hash__(self) -> int:
        return id(self.cut) + self.position

    def excludes(self, other: Selection) -> bool:
        return isinstance(other, Side) and other.cut is self.cut and other != self

    def cuts_across(self, other: Selection) -> bool:
        if not self.cut.random:
            return False
        # Two cuts with one seed may shuffle alike, whatever else differs.
        return not (
            isinstance(other, Side)
            and self.cut.seed is not None
            and self.cut.seed == other.cut.seed
        )

    def reaches_every_part(self) -> bool:
        return self.cut.random

    def describe(self) -> str:
        noun = "fold" if self.cut.folds else "rows"
        return f"{self.role.value if self.role else 'other'} {noun}"


class Part(NamedTuple):
    """The rows of one source that pass all of some selections."""

    source: Source
    selections: frozenset[Selection] = frozenset()

    @property
    def sides(self) -> list[Side]:
        return [selection for selection in self.selections if isinstance(selection, Side)]

    @property
    def role(self) -> Role | None:
        roles = {side.role for side in self.sides}
        # Held-out rows that are split again, into validation and test, all stay held out.
        return next(
            (role for role in (Role.HELD_OUT, Role.TRAINING) if role in roles), self.source.role
        )

    def separator(self, other: "Part") -> Selection | None:
        """The selection of this part that keeps it apart from the other, if there is one."""
        theirs = other.selections - self.selections
        for mine in sorted(self.selections - other.selections, key=lambda each: each.serial):
            if any(map(mine.is_apart_from, theirs)):
                return mine
        return None

    def overlaps(self, other: "Part") -> bool | None:
        if self.separator(other):
            return False
        if self.source is not other.source:
            return _sources_overlap(self.source, other.source)
        mine, theirs = self.selections - other.selections, other.selections - self.selections
        if not mine or not theirs:
            return all(selection.reaches_every_part() for selection in mine | theirs) or None
        return all(a.cuts_across(b) or b.cuts_across(a) for a in mine for b in theirs) or None


def _sources_overlap(first: Source, second: Source) -> bool | None:
    if Origin.UNKNOWN not in (first.origin, second.origin):
        return False
    if Origin.MADE_UP in (first.origin, second.origin):
        return False if (first.role or second.role) else None
    return False if {first.role, second.role} == {Role.TRAINING, Role.HELD_OUT} else None


class Rows(NamedTuple):
    parts: tuple[Part, ...]
    """In the order in which they were joined."""

    @staticmethod
    def of(source: Source) -> "Rows":
        return Rows((Part(source),))

    @staticmethod
    def union(several: "Iterable[Rows]") -> "Rows":
        return Rows(tuple(dict.fromkeys(part for rows in several for part in rows.parts)))

    def select(self, selection: Selection) -> "Rows":
        return Rows(tuple(Part(p.source, p.selections | {selection}) for p in self.parts))

    @property
    def role(self) -> Role | None:
        """The role that all parts agree on."""
        roles = {part.role for part in self.parts}
        return roles.pop() if len(roles) == 1 else None

    @property
    def shared_selections(self) -> frozenset[Selection]:
        return frozenset.intersection(*(part.selections for part in self.parts))

    def comes_from(self, origin: Origin) -> bool:
        return all(part.source.origin is origin for part in self.parts)

    def shares_source(self, other: "Rows") -> bool:
        return any(a.source is b.source for a in self.parts for b in other.parts)

    def covers(self, other: "Rows") -> bool:
        return all(
            any(a.source is b.source and a.selections <= b.selections for a in self.parts)
            for b in other.parts
        )

    def overlaps(self, other: "Rows") -> bool | None:
        if not self.parts or not other.parts:
            return None
        if self.covers(other) or other.covers(self):
            return True
        answers = {a.overlaps(b) for a in self.parts for b in other.parts}
        if True in answers:
            return True
        return None if None in answers else False

    def separator(self, other: "Rows") -> Selection | None:
        """The selection that cut these rows away from the others, if one did."""
        found = (a.separator(b) for a in self.parts for b in other.parts)
        return next(filter(None, found), None)
