"""A Python file as stored."""

import io
import tokenize
from importlib.util import decode_source

from fitlint.diagnostics import Edit, Span
from fitlint.source.cells import Cell
from fitlint.source.errors import SourceError
from fitlint.source.splicing import replacements, splice


class Script:
    foreign = False

    def __init__(self, content: bytes) -> None:
        try:
            text = decode_source(content)
        except (SyntaxError, UnicodeError, LookupError) as error:
            raise SourceError(f"cannot be decoded: {error}") from error
        # `decode_source` drops a carriage return that ends the file.
        self.cells = [Cell(None, text + "\n" if content.endswith(b"\r") else text)]
        self._content = content

    def file_row(self, span: Span) -> int:
        return span.row

    def edited(self, edits: list[Edit]) -> bytes:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(self._content).readline)
        text = self._content.decode(encoding)
        if text.encode(encoding) != self._content:
            raise ValueError(f"writing the file as {encoding} would change other bytes")
        return splice(text, replacements(text, edits)).encode(encoding)
