"""A Jupyter notebook as stored, in nbformat 4 or 3. Outputs are skipped, never built."""

import re
from codecs import BOM_UTF8
from collections import defaultdict
from functools import cached_property
from typing import Any

import msgspec

from fitlint.diagnostics import Edit, Span
from fitlint.source import json_text
from fitlint.source.cells import Cell
from fitlint.source.errors import SourceError, version_control_cause
from fitlint.source.json_text import Extent
from fitlint.source.splicing import LINE_END, replacements, splice
from fitlint.source.stored_source import StoredSource

_PYTHON = re.compile("python|pyspark", re.IGNORECASE)
_ENDS = ("\n", "\r")


class _Metadata(msgspec.Struct):
    """Of a notebook or a cell. Tools write all sorts here, and none of it makes a file bad."""

    language_info: Any = None
    kernelspec: Any = None
    language: Any = None
    vscode: Any = None

    def is_foreign(self) -> bool:
        names = (
            _entry(self.language_info, "name"),
            _entry(self.kernelspec, "language"),
            _entry(self.vscode, "languageId"),
            self.language,
        )
        name = next((name for name in names if name and isinstance(name, str)), "python")
        return not _PYTHON.search(name)


class _Cell(msgspec.Struct):
    cell_type: str
    source: list[str] | str | None = None
    input: list[str] | str | None = None
    metadata: _Metadata | list[Any] | None = None

    @property
    def key(self) -> str:
        return "source" if self.input is None else "input"

    @property
    def joiner(self) -> str:
        """Early writers of nbformat 3 left the line ends out of the list of lines."""
        lines = self.input
        return "\n" if isinstance(lines, list) and lines and lines[0][-1:] not in _ENDS else ""

    @property
    def text(self) -> str:
        code = (self.source if self.input is None else self.input) or ""
        return code if isinstance(code, str) else self.joiner.join(code)


class _Worksheet(msgspec.Struct):
    cells: list[_Cell] = []


class _Notebook(msgspec.Struct):
    cells: list[_Cell] | None = None
    worksheets: list[_Worksheet] | None = None
    metadata: _Metadata | list[Any] | None = None


_DECODER = msgspec.json.Decoder(_Notebook)


class Notebook:
    def __init__(self, content: bytes) -> None:
        self._content = content
        self._json = content.removeprefix(BOM_UTF8)
        notebook = self._decode()
        self._in_worksheets = notebook.cells is None
        if notebook.cells is not None:
            self._stored = notebook.cells
        elif notebook.worksheets is not None:
            self._stored = [cell for sheet in notebook.worksheets for cell in sheet.cells]
        else:
            raise SourceError("not a notebook: the JSON has no `cells`")
        self.foreign = _is_foreign(notebook.metadata)
        self.cells = [
            Cell(number, _with_line_feeds(cell.text))
            for number, cell in enumerate(self._stored, 1)
            if cell.cell_type == "code" and not self.foreign and not _is_foreign(cell.metadata)
        ]
        self._sources: dict[int, StoredSource] = {}

    def _decode(self) -> _Notebook:
        if not self._json or self._json.isspace():
            return _Notebook(cells=[])
        try:
            json_text.require_utf8(self._json)
            try:
                return _DECODER.decode(self._json)
            except msgspec.DecodeError:
                self._json = json_text.standardized(self._json)
                return _DECODER.decode(self._json)
        except msgspec.ValidationError as error:
            raise SourceError(f"not a notebook: {error}") from error
        except msgspec.DecodeError as error:
            cause = version_control_cause(self._json) or json_text.explain(error, self._json)
            raise SourceError(cause) from error
        except UnicodeDecodeError as error:
            raise SourceError(f"cannot be decoded as UTF-8: {error.reason}") from error
        except RecursionError as error:
            raise SourceError("the JSON is nested too deeply") from error

    def file_row(self, span: Span) -> int:
        assert span.cell is not None
        cell_start = self._extents[span.cell - 1].start
        offset = self._source(span.cell).row_offset(span.row)
        return self._first_rows[span.cell - 1] + self._json.count(b"\n", cell_start, offset)

    def edited(self, edits: list[Edit]) -> bytes:
        by_cell = defaultdict(list)
        for edit in edits:
            assert edit.span.cell is not None
            by_cell[edit.span.cell].append(edit)
        shift = len(self._content) - len(self._json)
        changes = []
        for number in sorted(by_cell):
            source = self._source(number)
            for replacement in replacements(source.text, by_cell[number]):
                start, end, content = source.change(replacement)
                changes.append((start + shift, end + shift, content))
        return splice(self._content, changes)

    @cached_property
    def _extents(self) -> list[Extent]:
        """Where each cell stands in the JSON."""
        owners = [Extent(0, len(self._json))]
        if self._in_worksheets:
            owners = self._items(owners[0], "worksheets")
        return [cell for owner in owners for cell in self._items(owner, "cells")]

    def _items(self, owner: Extent, key: str) -> list[Extent]:
        array = json_text.members(self._json, owner).get(key)
        return json_text.items(self._json, array) if array else []

    @cached_property
    def _first_rows(self) -> list[int]:
        rows = []
        row, counted = 1, 0
        for start, _ in self._extents:
            row += self._json.count(b"\n", counted, start)
            counted = start
            rows.append(row)
        return rows

    def _source(self, number: int) -> StoredSource:
        if number not in self._sources:
            cell, extent = self._stored[number - 1], self._extents[number - 1]
            value = json_text.members(self._json, extent).get(cell.key, extent)
            self._sources[number] = StoredSource(self._json, value, cell.text, cell.joiner)
        return self._sources[number]


def _entry(mapping: object, key: str) -> object:
    return mapping.get(key) if isinstance(mapping, dict) else None


def _is_foreign(metadata: object) -> bool:
    return isinstance(metadata, _Metadata) and metadata.is_foreign()


def _with_line_feeds(text: str) -> str:
    return LINE_END.sub("\n", text) if "\r" in text else text
