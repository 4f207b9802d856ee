"""The unit of code: a notebook cell, or a whole script."""

from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Cell:
    number: int | None
    """Counts all of a notebook's cells from 1; None in a script."""
    text: str
    """The code, with every line end turned into a line feed."""

    @cached_property
    def lines(self) -> tuple[str, ...]:
        """Row `n` is `lines[n - 1]`. A final line end starts no further line."""
        return tuple(self.text.removesuffix("\n").split("\n"))
