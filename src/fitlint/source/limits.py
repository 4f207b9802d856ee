"""Refusing code that would exhaust libcst, whose parser overflows the stack instead of raising."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fitlint.source.scanning import logical_lines, marks

MAX_CHARACTERS = 2_000_000
"""Of code in one file. Outputs and Markdown do not count."""
MAX_TOKENS = 250_000
"""Words, symbols and line ends in that code. Each can cost libcst two kilobytes."""
MAX_NESTING = 200
"""Brackets within brackets; CPython stops at the same depth."""
MAX_DEPTH = 2_500
"""Operators, attributes, calls and subscripts that apply to one another in one expression."""
MAX_BRANCHES = 1_000
"""`elif` clauses in a row, since each is a child of the one before."""

_ANY_TOKEN = re.compile(r"\d+\.\d+|\w+|\S|\n")
_TOKEN = re.compile(r"\d[\d_]*\.?\w*|\w+|\*\*|//|<<|>>|[-+*/%@&|^~.,;<>=]")
_OPERATOR_WORDS = frozenset({"and", "or", "not", "if", "await", "in", "is"})
_ELIF = re.compile(r"([ \t\f]*)(elif\b|else\b)?")


def exceeded_size(texts: Sequence[str]) -> str | None:
    """Which limit on size a file's code is past, if any."""
    characters = sum(map(len, texts))
    if characters > MAX_CHARACTERS:
        return f"more than {MAX_CHARACTERS:,} characters of code"
    # Strings and comments count, since exported notebooks keep code in them.
    tokens = (1 for text in texts for _ in _ANY_TOKEN.finditer(text))
    if characters > MAX_TOKENS and sum(tokens) > MAX_TOKENS:
        return f"more than {MAX_TOKENS:,} words, symbols and line ends of code"
    return None


def exceeded_limit(text: str) -> str | None:
    """Which limit on nesting the code is past, if any."""
    brackets = text.count("(") + text.count("[") + text.count("{")
    if len(text) <= MAX_DEPTH and brackets <= MAX_NESTING:
        return None
    lines = list(logical_lines(text))
    for start, end in lines:
        if end - start > MAX_NESTING and (cause := _too_deep(text[start:end] + "\n")):
            return cause
    if text.count("elif") > MAX_BRANCHES and _most_branches(text, lines) > MAX_BRANCHES:
        return f"more than {MAX_BRANCHES:,} `elif` branches in a row"
    return None


@dataclass
class _Group:
    """An upper bound on the height of the tree for the code between two brackets."""

    finished: int = 0
    """The tallest of the items before the last comma."""
    clauses: int = 0
    """`lambda` and `for`, which nest across commas."""
    operators: int = 0
    tallest_operand: int = 0
    operand: int = 0

    def height(self) -> int:
        item = self.operators + max(self.tallest_operand, self.operand)
        return max(self.finished, self.clauses + item)

    def read(self, token: str) -> None:
        if token == ".":
            self.operand += 1
        elif token in (",", ";"):
            self.finished = self.height()
            self.operators = self.tallest_operand = self.operand = 0
        elif token in ("lambda", "for"):
            self.clauses += 1
        elif token in _OPERATOR_WORDS or not (token[0].isalnum() or token[0] == "_"):
            self.operators += 1
            self.tallest_operand = max(self.tallest_operand, self.operand)
            self.operand = 0


def _too_deep(line: str) -> str | None:
    groups = [_Group()]
    done = 0
    for kind, start, end in marks(line):
        group = groups[-1]
        for token in _TOKEN.findall(line, done, start):
            group.read(token)
        done = end
        if kind == "open":
            groups.append(_Group())
            if len(groups) > MAX_NESTING + 1:
                return f"brackets nested more than {MAX_NESTING} deep"
        elif kind == "close":
            inner = groups.pop().height()
            groups[-1].operand = max(groups[-1].operand, inner) + 1
        elif kind == "string":
            group.operand += 1  # Adjacent strings nest too.
    for token in _TOKEN.findall(line, done):
        groups[-1].read(token)
    if sum(group.height() for group in groups) > MAX_DEPTH:
        return f"an expression that chains more than {MAX_DEPTH:,} operations"
    return None


def _most_branches(text: str, lines: list[tuple[int, int]]) -> int:
    """The most `elif` clauses that enclose any one line."""
    most = 0
    open_branches: list[int] = []
    for start, _ in lines:
        found = _ELIF.match(text, start)
        assert found is not None
        indent, keyword = len(found[1].rpartition("\f")[2].expandtabs()), found[2]
        while open_branches and open_branches[-1] >= indent + bool(keyword):
            open_branches.pop()
        if keyword == "elif":
            open_branches.append(indent)
            most = max(most, len(open_branches))
    return most
