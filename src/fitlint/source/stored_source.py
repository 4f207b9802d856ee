"""One cell's code inside the notebook's JSON: one string, or a list of them."""

import json
from functools import cached_property
from itertools import islice

from fitlint.source import json_text
from fitlint.source.json_text import Extent
from fitlint.source.splicing import LINE_END, Replacement


class StoredSource:
    def __init__(self, content: bytes, extent: Extent, text: str, joiner: str) -> None:
        self.text = text
        self._content = content
        self._extent = extent
        self._joiner = joiner
        self._is_list = content.startswith(b"[", extent.start)
        if self._is_list:
            self._strings = json_text.items(content, extent)
        else:
            self._strings = [extent] if content.startswith(b'"', extent.start) else []

    def row_offset(self, row: int) -> int:
        """The offset of the string in which a row of the code starts."""
        breaks = list(islice(LINE_END.finditer(self.text), row - 1))
        remaining = breaks[-1].end() if breaks else 0
        start = self._extent.start
        for start, end in self._strings:
            remaining -= len(json.loads(self._content[start:end])) + len(self._joiner)
            if remaining < 0:
                break
        return start

    def change(self, replacement: Replacement) -> tuple[int, int, bytes]:
        """The bytes to replace, and their replacement, leaving one line to a string."""
        start, end, content = replacement
        if not self._strings:
            if not self._is_list:
                raise ValueError("the cell has no source")
            inside = self._extent.start + 1
            return inside, inside, b'"%s"' % self._spell(content, is_last=True) if content else b""

        characters = self._characters
        last = self._strings[-1]
        closing = last.end - 1
        first = characters[start].start if start < len(characters) else closing
        after = characters[end].start if end < len(characters) else closing
        # At the very end there is no next string to run into, and none may be left empty.
        is_last = after == closing and last.end - last.start > 2
        spelled = self._spell(content, is_last)
        if is_last and start > 0 and not self._joiner:
            if not content:
                first = characters[start - 1].end
            elif start == end and self.text.endswith("\n"):
                spelled = self._next_string + spelled
        return first, after, spelled

    def _spell(self, content: str, is_last: bool) -> bytes:
        ascii_only = not content.isascii() and json_text.escapes_non_ascii(self._content)
        *lines, rest = [
            json.dumps(line, ensure_ascii=ascii_only)[1:-1].encode() for line in content.split("\n")
        ]
        if self._joiner:
            return self._next_string.join([*lines, rest])
        strings = [line + rb"\n" for line in lines]
        return self._next_string.join(strings if is_last and not rest else [*strings, rest])

    @cached_property
    def _characters(self) -> list[Extent]:
        found = []
        for string in self._strings:
            found += json_text.characters(self._content, string)
            if self._joiner and string is not self._strings[-1]:
                found.append(Extent(string.end - 1, string.end))
        return found

    @cached_property
    def _next_string(self) -> bytes:
        """What closes one string of the list and opens another, laid out like the others."""
        if not self._is_list:
            return b""
        if len(self._strings) > 1:
            return self._content[self._strings[0].end - 1 : self._strings[1].start + 1]
        opening = self._strings[0].start if self._strings else self._extent.start + 1
        return b'",%s"' % self._content[self._extent.start + 1 : opening]
