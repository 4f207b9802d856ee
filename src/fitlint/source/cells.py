"""The unit of code: a notebook cell, or a whole script."""

from functools import cached_property


class Cell:
    def __init__(self, number: int | None, text: str) -> None:
        self.number = number
        """Counts all of a notebook's cells from 1; None in a script."""
        self.text = text
        """The code, with every line end turned into a line feed."""

    @cached_property
    def lines(self) -> tuple[str, ...]:
        """Row `n` is `lines[n - 1]`. A final line end starts no further line."""
        return tuple(self.text.removesuffix("\n").split("\n"))
