"""A file's code as cells, with the way back from a span to the stored bytes."""

from collections.abc import Iterable
from functools import cached_property
from typing import Protocol

from fitlint.diagnostics import Edit, Excerpt, Span
from fitlint.source.cells import Cell
from fitlint.source.script import Script

__all__ = ["Cell", "Document", "read_document"]


def read_document(path: str, content: bytes) -> "Document":
    """Raises `SourceError` if the content is not what its name says."""
    if path.lower().endswith(".ipynb"):
        # Runs over scripts alone do not pay for importing the JSON library.
        from fitlint.source.notebook import Notebook

        return Document(path, content, Notebook(content))
    return Document(path, content, Script(content))


class Storage(Protocol):
    """How a file format holds its cells."""

    cells: list[Cell]
    foreign: bool

    def file_row(self, span: Span) -> int: ...

    def edited(self, edits: list[Edit]) -> bytes: ...


class Document:
    def __init__(self, path: str, content: bytes, storage: Storage) -> None:
        self.path = path
        self.content = content
        self.is_notebook = not isinstance(storage, Script)
        self.cells = storage.cells
        self.foreign = storage.foreign
        """Whether this is a notebook in another language, which has no cells."""
        self._storage = storage

    @cached_property
    def _cells_by_number(self) -> dict[int | None, Cell]:
        return {cell.number: cell for cell in self.cells}

    def excerpt(self, span: Span, message: str) -> Excerpt:
        lines = self._cells_by_number[span.cell].lines[span.row - 1 : span.end_row]
        return Excerpt(span, message, lines, self._storage.file_row(span))

    def edited(self, edits: Iterable[Edit]) -> bytes:
        """The file with the edits made and every other byte as it was.

        Insertions at one place keep their order. Raises `ValueError` for edits that overlap, lie
        outside the code, or cannot be written in the file's encoding.
        """
        edits = list(edits)
        for edit in edits:
            if edit.span.cell not in self._cells_by_number:
                raise ValueError(f"there is no code cell {edit.span.cell}")
        return self._storage.edited(edits) if edits else self.content
