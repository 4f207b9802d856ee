"""Where the nodes of one statement stand in the text that it was parsed from.

libcst's code generator says which tokens belong to a node. It does not always reproduce the
whitespace between them, so the tokens are then looked up in the real text.
"""

import re
import sys
from contextlib import AbstractContextManager
from typing import Any

import libcst as cst
from libcst._nodes.internal import CodegenState

from fitlint.source.limits import MAX_BRANCHES, MAX_DEPTH

_TRIVIA = re.compile(r"(?:[ \t\f\n]+|\\\n|#[^\n]*|\A\ufeff)*")
_FRAMES = 4 * (MAX_DEPTH + MAX_BRANCHES)
_SPACING = frozenset({cst.SimpleWhitespace, cst.Comment, cst.Newline})


class Layout:
    def __init__(self, root: cst.CSTNode, text: str, start: int) -> None:
        recorder = _Recorder(text, start)
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + _FRAMES)
        try:
            if isinstance(root, cst.If):
                root._codegen(recorder, is_elif=text.startswith("elif", _skip_trivia(text, start)))
            else:
                root._codegen(recorder)
        finally:
            sys.setrecursionlimit(limit)
        self._starts, self._ends = recorder.starts, recorder.ends
        self._tokens = recorder.node_tokens

    def __contains__(self, node: cst.CSTNode) -> bool:
        return node in self._tokens

    def offsets(self, node: cst.CSTNode) -> tuple[int, int]:
        first, after = self._tokens[node]
        if first == after:
            at = self._ends[first - 1] if first else self._starts[0]
            return at, at
        return self._starts[first], self._ends[after - 1]

    def statement_of(self, node: cst.CSTNode) -> cst.CSTNode | None:
        """The innermost small or compound statement around a node."""
        first, after = self._tokens[node]
        # Nodes are recorded as they end, so ancestors come after it, innermost first.
        seen = False
        for other, (_, other_after) in self._tokens.items():
            seen = seen or other is node
            if seen and isinstance(other, cst.BaseSmallStatement | cst.BaseCompoundStatement):
                decorators = getattr(other, "decorators", ())
                other_first = self._tokens[decorators[0] if decorators else other][0]
                if other_first <= first and after <= other_after:
                    return other
        return None


def _skip_trivia(text: str, at: int) -> int:
    gap = _TRIVIA.match(text, at)
    return gap.end() if gap else at


class _Recorder(CodegenState):
    """Notes the offsets of each token but whitespace and comments, and the tokens of each node."""

    def __init__(self, text: str, start: int) -> None:
        super().__init__(default_indent="", default_newline="\n")
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.node_tokens: dict[cst.CSTNode, tuple[int, int]] = {}
        self._text = text
        self._at = start
        self._kind: type = object
        self._open: list[int] = []
        self._proper: dict[cst.CSTNode, tuple[int, int]] = {}
        self._open_proper: list[tuple[cst.CSTNode, int]] = []

    def add_indent_tokens(self) -> None:
        pass

    def add_token(self, value: str) -> None:
        if self._kind in _SPACING:
            return
        start = self._at
        if self._kind is not cst.FormattedStringText and self._kind is not cst.TemplatedStringText:
            value = value.strip()
            if not value:
                return
            if not self._text.startswith(value, start):
                start = _skip_trivia(self._text, start)
        self._at = start + len(value)
        self.starts.append(start)
        self.ends.append(self._at)

    def before_codegen(self, node: cst.CSTNode) -> None:
        self._kind = type(node)
        self._open.append(len(self.starts))

    def after_codegen(self, node: cst.CSTNode) -> None:
        self._kind = object
        whole = self._open.pop(), len(self.starts)
        self.node_tokens[node] = self._proper.pop(node, whole)

    def record_syntactic_position(  # type: ignore[override]
        self, node: cst.CSTNode, **_: Any
    ) -> AbstractContextManager[None]:
        """Wraps a node proper: without its parentheses, its comma or its decorators."""
        self._open_proper.append((node, len(self.starts)))
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        node, first = self._open_proper.pop()
        if first < len(self.starts):  # `()` is nothing but its parentheses.
            self._proper[node] = first, len(self.starts)
