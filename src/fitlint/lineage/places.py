"""Where, and on which path through the program, something happens."""

from collections.abc import Hashable
from typing import NamedTuple, Protocol

from fitlint.diagnostics import Span


class Site(Protocol):
    """An expression in the user's code. Equal sites hash alike; positions are found on demand."""

    @property
    def path(self) -> str: ...

    def __hash__(self) -> int: ...

    def span(self) -> Span: ...

    def statement_rows(self) -> range:
        """The rows of the enclosing statement, or of its header if it has a body."""

    def text(self) -> str: ...


Conditions = frozenset[tuple[Hashable, bool]]
"""The undecided tests on the way to an event, each with the outcome that was assumed."""

ALWAYS: Conditions = frozenset()


def compatible(first: Conditions, second: Conditions) -> bool:
    """Whether one run of the program can satisfy both."""
    return not any((test, not outcome) in second for test, outcome in first)


class Place(NamedTuple):
    site: Site
    chain: tuple[Site, ...] = ()
    """The calls that led here, outermost first."""
    conditions: Conditions = ALWAYS
    entry: Hashable = None
    """The function that was entered with made-up arguments because nobody calls it, if any."""

    def in_one_run_with(self, other: "Place") -> bool:
        return self.entry == other.entry and compatible(self.conditions, other.conditions)

    def within(self, path: str) -> "Place | None":
        """The deepest call on the way here that stands in the given file."""
        calls = (*self.chain, self.site)
        for depth in reversed(range(len(calls))):
            if calls[depth].path == path:
                return self._replace(site=calls[depth], chain=calls[:depth])
        return None
