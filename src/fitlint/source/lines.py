"""Lines of code that remember where the user wrote them, however they are cut and joined."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Line(NamedTuple):
    text: str
    row: int
    columns: Sequence[int]
    """The user's column for each character, and one more for the end."""

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    def cut(self, start: int, end: int | None = None) -> "Line":
        end = len(self.text) if end is None else end
        return Line(self.text[start:end], self.row, self.columns[start : end + 1])

    def followed_by(self, rest: "Line") -> "Line":
        return Line(self.text + rest.text, self.row, [*self.columns[:-1], *rest.columns])

    def replaced_from(self, start: int, code: str) -> "Line":
        """The line with made-up code standing for everything from `start` on."""
        columns = [self.columns[start]] * len(code) + [self.columns[-1]]
        return self.cut(0, start).followed_by(Line(code, self.row, columns))


def numbered(lines: Iterable[str]) -> list[Line]:
    return [Line(text, row, range(1, len(text) + 2)) for row, text in enumerate(lines, 1)]


def joined(lines: Iterable[Line]) -> str:
    return "".join([line.text + "\n" for line in lines])
