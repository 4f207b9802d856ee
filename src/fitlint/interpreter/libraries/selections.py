"""The ways in which source code picks rows, and which of them exclude each other."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

from fitlint.interpreter.machine import Machine
from fitlint.interpreter.values import Symbol, span_among
from fitlint.lineage.rows import Rows, Selection, Side

_LEAST_SHARE_BEFORE_LOOKBACK = 0.75
_BELOW, _ABOVE = ("<", "<="), (">", ">=")


@dataclass(eq=False)
class Deliberate(Selection):
    """Rows that are picked on purpose, which may leave out a whole part of joined tables."""

    def reaches_every_part(self) -> bool:
        return False


@dataclass(eq=False)
class Range(Deliberate):
    of: Rows
    start: Any
    stop: Any
    moves: bool = False
    """Whether it comes from a loop, and so is no part that the author has set aside."""

    @property
    def rotates(self) -> bool:
        return span_among([self.start, self.stop]) is not None

    def excludes(self, other: Selection) -> bool:
        if not isinstance(other, Range) or other.of != self.of:
            return False
        stop, start = self.stop, other.start
        if stop is None or start is None:
            return False
        if stop == start:
            return True
        if self.moves or other.moves:
            are_numbers = type(stop) is int and type(start) is int
            follows = isinstance(start, Symbol) and not start.span and stop in start.terms
            return (are_numbers and 0 < stop <= start) or (follows and type(stop) is not int)
        is_head_and_tail = self.start is None and other.stop is None
        if type(stop) is int and type(start) is int:
            if (stop < 0) != (start < 0):
                return start < 0
            # A tail may reach back a little, for the history of its first window.
            reach = stop * _LEAST_SHARE_BEFORE_LOOKBACK if is_head_and_tail and stop > 0 else stop
            return start >= reach
        if type(stop) is str and type(start) is str:
            return stop <= start
        return self.start is None or other.stop is None


class Test(NamedTuple):
    subject: Hashable
    operator: str
    bound: Any

    def contradicts(self, other: "Test") -> bool:
        """Asked both ways round."""
        if self.subject != other.subject:
            return False
        ours, theirs = self.bound, other.bound
        numbers = isinstance(ours, int | float) and isinstance(theirs, int | float)
        comparable = numbers or (isinstance(ours, str) and isinstance(theirs, str))
        if self.operator in _BELOW and other.operator in _ABOVE:
            return ours <= theirs if comparable else True
        if self.operator != "==":
            return False
        if ours == theirs:
            return other.operator in ("!=", "<", ">")
        if not comparable:
            return False
        outside = other.operator in (_BELOW if ours > theirs else _ABOVE)
        return other.operator == "==" or outside


@dataclass(eq=False)
class Filter(Deliberate):
    tests: frozenset[Test] = frozenset()
    """All of them hold. There may be more conditions, which are not understood."""

    def excludes(self, other: Selection) -> bool:
        return isinstance(other, Filter) and any(
            ours.contradicts(theirs) for ours in self.tests for theirs in other.tests
        )


@dataclass(eq=False)
class Complement(Deliberate):
    of: Selection

    def excludes(self, other: Selection) -> bool:
        return other == self.of


def complement(m: Machine, selection: Selection) -> Selection:
    if isinstance(selection, Complement):
        return selection.of
    if isinstance(selection, Side) and len(sides := selection.cut.sides) == 2:
        return sides[1 - selection.position]
    return m.intern(("not", selection), lambda: Complement(selection.site, selection))


def extra_selections(part_of: Rows, whole: Rows) -> frozenset[Selection]:
    """What picks the first rows from the second, or from others that run parallel to them."""
    return part_of.shared_selections.difference(*(part.selections for part in whole.parts))
