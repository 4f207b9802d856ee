"""JSON as bytes: where its values stand, and how its strings are spelled."""

import codecs
import re
from collections import deque
from typing import NamedTuple

import msgspec

_CHUNK = 1 << 16
_STRING = rb'"[^"\\]*(?:\\.[^"\\]*)*"'
_TO_MEMBER = re.compile(rb"\s*[{,]\s*" + _STRING + rb"\s*:\s*")
_TO_ITEM = re.compile(rb"\s*[\[,]\s*")
_PAIR = rb"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w"
_CHARACTER = re.compile(_PAIR + rb"|\\u\w{4}|\\.|[^\x80-\xbf][\x80-\xbf]*")
_SURROGATE = re.compile(rb"\\\\|" + _PAIR + rb"|(\\u[dD][89a-fA-F][0-9a-fA-F]{2})")
_NON_FINITE = re.compile(_STRING + rb'|(NaN|Infinity)|".*', re.DOTALL)
_ESCAPED_NON_ASCII = re.compile(rb"(?<!\\)\\u(?!00[0-7])")


class Extent(NamedTuple):
    start: int
    end: int


class _Key:
    """Compares by identity, so that an object with a repeated key keeps all its members."""

    def __init__(self, name: str) -> None:
        self.name = name


_OBJECT = msgspec.json.Decoder(dict[_Key, msgspec.Raw], dec_hook=lambda _, name: _Key(name))
_ARRAY = msgspec.json.Decoder(list[msgspec.Raw])


def members(content: bytes, extent: Extent) -> dict[str, Extent]:
    """The values of an object. `Raw` is a view that gives a value's length without a copy."""
    found = {}
    at = extent.start
    for key, value in _OBJECT.decode(memoryview(content)[at : extent.end]).items():
        start = _after(_TO_MEMBER, content, at)
        at = start + len(value)
        found[key.name] = Extent(start, at)
    return found


def items(content: bytes, extent: Extent) -> list[Extent]:
    """The values of an array."""
    found = []
    at = extent.start
    for value in _ARRAY.decode(memoryview(content)[at : extent.end]):
        start = _after(_TO_ITEM, content, at)
        at = start + len(value)
        found.append(Extent(start, at))
    return found


def _after(punctuation: re.Pattern[bytes], content: bytes, at: int) -> int:
    match = punctuation.match(content, at)
    assert match is not None
    return match.end()


def characters(content: bytes, string: Extent) -> list[Extent]:
    """How each character of a string is spelled: as itself, or as an escape."""
    spellings = _CHARACTER.finditer(content, string.start + 1, string.end - 1)
    return [Extent(*spelling.span()) for spelling in spellings]


def require_utf8(content: bytes) -> None:
    """The JSON decoder does not look into the strings that it skips."""
    chunks = (content[at : at + _CHUNK] for at in range(0, len(content), _CHUNK))
    deque(codecs.iterdecode(chunks, "utf-8"), maxlen=0)


def escapes_non_ascii(content: bytes) -> bool:
    return content.isascii() and _ESCAPED_NON_ASCII.search(content) is not None


def standardized(content: bytes) -> bytes:
    """Replaces what Python writes but JSON forbids, NaN and lone surrogates, at equal length."""
    if b"NaN" in content or b"Infinity" in content:
        content = _NON_FINITE.sub(lambda m: b"0".ljust(len(m[1])) if m[1] else m[0], content)
    return _SURROGATE.sub(lambda m: rb"\ufffd" if m[1] else m[0], content)


def explain(error: msgspec.DecodeError, content: bytes) -> str:
    """The decoder's complaint, with a line in place of its byte offset."""
    if re.match(rb"\s*<(?:!doctype )?html", content, re.IGNORECASE):
        return "a web page, not a notebook (download the raw file)"
    found = re.fullmatch(r"JSON is malformed: (.*) \(byte (\d+)\)", str(error))
    if not found:
        return f"invalid JSON: {str(error).lower()}"
    line = content.count(b"\n", 0, int(found[2])) + 1
    return f"invalid JSON at line {line}: {found[1]}"
