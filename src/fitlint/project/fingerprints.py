"""What stays of a finding when its code is moved or reformatted."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from fitlint.diagnostics import Diagnostic, Excerpt

_TOKEN = re.compile(
    r"""
      \#[^\n]*
    | (?P<prefix>[bfrtuBFRTU]{0,2}) (?P<quote>"{3}|'{3}|"|') (?P<string>(?:\\.|[^\\])*?) (?P=quote)
    | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?!\w)
    | (?P<other>\w+|[^\s\\])
    """,
    re.VERBOSE | re.DOTALL,
)


def normal_source(excerpt: Excerpt) -> str:
    """The code under an excerpt, on one line and in one style."""
    lines = list(excerpt.lines) or [""]
    lines[-1] = lines[-1][: excerpt.span.end_column - 1]
    lines[0] = lines[0][excerpt.span.column - 1 :]
    text = ""
    for token in _tokens("\n".join(lines)):
        if token in (")", "]", "}"):
            text = text.removesuffix(",")
        if text[-1:] == "," or (text[-1:].isalnum() and token[0].isalnum()):
            text += " "
        text += token
    return text


def identity(source: str) -> str:
    """Normal source, less what formatters add and remove even inside strings."""
    return re.sub(r"[\s(),]", "", source)


def with_fingerprints(diagnostics: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    """The diagnostics of one file. Those that look the same are told apart by their order."""
    seen: Counter[tuple[str, str]] = Counter()
    for diagnostic in diagnostics:
        key = (diagnostic.code, identity(normal_source(diagnostic.primary)))
        seen[key] += 1
        digest = hashlib.sha256(ascii((*key, seen[key])).encode()).hexdigest()
        yield diagnostic._replace(fingerprint=digest[:32])


def _tokens(source: str) -> Iterator[str]:
    for match in _TOKEN.finditer(source):
        if match["quote"]:
            prefix = "".join(sorted(match["prefix"].lower().replace("u", "")))
            yield prefix + "'" + re.sub(r"\\?['\"]", "'", match["string"]) + "'"
        elif number := match["number"]:
            yield number if number.isdigit() else repr(float(number))
        elif match["other"]:
            yield match["other"]
