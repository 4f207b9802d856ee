"""Collects the edits of one repair, and keeps the layout around them."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import count, groupby, pairwise, takewhile
from typing import NamedTuple

from fitlint.diagnostics import Edit, Fix, Span
from fitlint.fixes.outline import Located, Outline, Statement
from fitlint.fixes.withheld import Withheld, need
from fitlint.source.parsing import ParsedCell

_LINE_TAIL = re.compile(r"(?:\s*;)?(?P<comment>\s*#.*)?\s*")
_QUOTE_OR_BREAK = re.compile(r"""['"\n\\]""")
_SUPPRESSION = re.compile(r"#\s*fitlint\s*:\s*ignore(?!-)")


class Repair(NamedTuple):
    fix: Fix
    can_raise: bool
    """Whether the message warns of a new error, and so must reach the user."""


class Editor:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._edits: list[Edit] = []
        self._dropped_rows: defaultdict[ParsedCell, set[int]] = defaultdict(set)
        self._deleted: set[Statement] = set()
        self._new_names: set[str] = set()
        self._new_imports: set[str] = set()
        self._remarks: dict[str, None] = {}
        self._can_raise = False

    def replace(self, node: Located, content: str) -> None:
        outline = self._outline
        statement, text = outline.statement_of(node), outline.text(node)
        # Before Python 3.12, an f-string takes no quotes, and positions in it can be off.
        if any(isinstance(each, ast.JoinedStr) for each in outline.enclosing(node)):
            is_found = text.replace(" ", "") == ast.unparse(node).replace(" ", "")
            is_plain = is_found and not _QUOTE_OR_BREAK.search(content)
            need(is_plain, f"{outline.where(statement)} would have to change inside an f-string")
        if content != text:
            self.replace_span(statement, outline.span(node), content)

    def replace_span(self, statement: Statement, span: Span, content: str) -> None:
        masked = statement.cell.masked_rows.intersection(range(span.row, span.end_row + 1))
        if masked and (span.row != span.end_row or _QUOTE_OR_BREAK.search(content)):
            raise self._in_magic(statement)
        self._edits.append(Edit(span, content))

    def rewritten(self, node: Located, changes: Mapping[ast.AST, str]) -> str:
        """The node's text, with other text in the place of some nodes inside it."""
        if node in changes:
            return changes[node]
        outline = self._outline
        whole, text = outline.span(node), outline.text(node)
        starts = [1 - whole.column, *(found.end() for found in re.finditer("\n", text))]

        def offset(row: int, column: int) -> int:
            return starts[row - whole.row] + column - 1

        outermost = [
            (outline.span(each), changes[each])  # type: ignore[arg-type]
            for each in ast.walk(node)
            if each in changes and not _is_within(outline, each, node, changes)
        ]
        for span, content in sorted(outermost, key=lambda pair: pair[0][2:], reverse=True):
            text = text[: offset(*span[2:4])] + content + text[offset(*span[4:]) :]
        return text

    def insert_before(self, statement: Statement, lines: Iterable[str]) -> None:
        span, indent = self._own_lines(statement)
        start = span._replace(column=1, end_row=span.row, end_column=1)
        self._edits.append(Edit(start, "".join(f"{indent}{line}\n" for line in lines)))

    def insert_after(self, statement: Statement, lines: Iterable[str]) -> None:
        span, indent = self._own_lines(statement)
        column = len(statement.cell.cell.lines[span.end_row - 1]) + 1
        end = span._replace(row=span.end_row, column=column, end_column=column)
        self._edits.append(Edit(end, "".join(f"\n{indent}{line}" for line in lines)))

    def delete(self, statement: Statement) -> None:
        """A comment at the end of its line stays."""
        if statement in self._deleted:
            return
        span = self._remove(statement)
        if comment := self.comment_after(statement):
            length = len(statement.cell.cell.lines[span.end_row - 1]) - len(comment.lstrip())
            self._edits.append(Edit(span._replace(end_column=length + 1), ""))
        else:
            self._dropped_rows[statement.cell].update(range(span.row, span.end_row + 1))

    def cut(self, statement: Statement, others: Collection[Statement] = ()) -> list[str]:
        """Deletes its lines, and returns the comments above if only `others` share them."""
        span, lines = self._remove(statement), statement.cell.cell.lines
        first, last = span.row, span.end_row
        for other in (self._outline.span(each.node) for each in others):
            if (other.cell, other.row) == (span.cell, last + 1):
                last = other.end_row
        following = lines[last].strip() if last < len(lines) else ""
        if not following or following.startswith("#"):
            while first > 1 and _is_prose(lines[first - 2]):
                first -= 1
            if first == 1 and statement.cell.cell.number is None:
                first = span.row  # The head of a script is about the file.
        self._dropped_rows[statement.cell].update(range(first, span.end_row + 1))
        return [line.lstrip() for line in lines[first - 1 : span.row - 1]]

    def comment_after(self, statement: Statement) -> str:
        span = self._outline.span(statement.node)
        rest = statement.cell.cell.lines[span.end_row - 1][span.end_column - 1 :]
        tail = _LINE_TAIL.fullmatch(rest)
        return (tail and tail["comment"]) or ""

    def _remove(self, statement: Statement) -> Span:
        span, _ = self._own_lines(statement)
        where = self._outline.where(statement)
        if any(map(_SUPPRESSION.search, statement.cell.cell.lines[span.row - 1 : span.end_row])):
            raise Withheld(f"{where} would have to go too, and it has a suppression")
        self._deleted.add(statement)
        if statement.parent and self._deleted.issuperset(statement.block):
            raise Withheld(f"removing {where} would leave its block empty")
        return span

    def _own_lines(self, statement: Statement) -> tuple[Span, str]:
        span, lines = self._outline.span(statement.node), statement.cell.cell.lines
        if statement.cell.masked_rows.intersection(range(span.row, span.end_row + 1)):
            raise self._in_magic(statement)
        indent = lines[span.row - 1][: span.column - 1]
        tail = _LINE_TAIL.fullmatch(lines[span.end_row - 1][span.end_column - 1 :])
        continues = span.row > 1 and lines[span.row - 2].endswith("\\")
        is_elif = lines[span.row - 1].startswith("elif", span.column - 1)
        if indent.strip() or not tail or continues or is_elif:
            raise Withheld(f"{self._outline.where(statement)} needs a line to itself")
        return span, indent

    def _in_magic(self, statement: Statement) -> Withheld:
        return Withheld(f"{self._outline.where(statement)} is inside a magic, where no line fits")

    def is_deleted(self, statement: Statement) -> bool:
        return statement in self._deleted

    def new_name(self, wish: str, scope: Statement | None = None) -> str:
        """A name that nothing in the function, or else in the whole file, uses."""
        taken = set(self._new_names)
        for each in self._outline.inside(scope) if scope else self._outline.statements:
            taken.update(each.reads, each.binds, each.parameters)
        names = (wish if number == 1 else f"{wish}_{number}" for number in count(1))
        name = next(each for each in names if each not in taken)
        self._new_names.add(name)
        return name

    def imported(self, module: str, name: str, at: Statement) -> str:
        """The name, which is imported first if it is not yet by the time of `at`."""
        outline = self._outline
        binders = [each for each in outline.statements if name in each.binds]
        is_ours = all(getattr(each.node, "module", None) == module for each in binders)
        need(is_ours, f"the name `{name}` is taken")
        if name not in self._new_imports and not any(each.precedes(at) for each in binders):
            self._new_imports.add(name)
            self._add_import(module, name, at)
        return name

    def pipeline_function(self, name: str, at: Statement) -> str:
        """imbalanced-learn's pipelines do all that scikit-learn's do."""
        is_other = self._outline.imports.get(name) == f"imblearn.pipeline.{name}"
        return self.imported("imblearn.pipeline" if is_other else "sklearn.pipeline", name, at)

    def _add_import(self, module: str, name: str, at: Statement) -> None:
        line = f"from {module} import {name}"
        earlier = [
            each
            for each in self._outline.statements[: at.index]
            if isinstance(each.node, ast.Import | ast.ImportFrom) and each.precedes(at)
        ]
        package = module.partition(".")[0] + "."
        kin = [e for e in earlier if (getattr(e.node, "module", None) or "").startswith(package)]
        # In the first group of them, it also serves the repairs that are made further up.
        group = takewhile(
            earlier.__contains__, self._outline.statements[kin[0].index :] if kin else ()
        )
        kin = [each for each in group if each in kin]
        before = [each for each in kin if each.node.module <= module]  # type: ignore[attr-defined]
        if kin and not before:
            self.insert_before(kin[0], [line])
        elif earlier:
            self.insert_after((before or earlier)[-1], [line])
        else:
            self.insert_before(at, [line])

    def remark(self, words: str, *, can_raise: bool = False) -> None:
        """Adds to the message something that the user should know before accepting the repair."""
        self._remarks[words] = None
        self._can_raise |= can_raise

    def finish(self, message: str) -> Repair:
        edits = [*self._edits, *self._fillers(), *self._row_deletions()]
        edits.sort(key=lambda edit: (edit.span.cell or 0, edit.span[2:]))
        for (first, _), (second, _) in pairwise(edits):
            if first.cell == second.cell and second[2:4] < first[4:]:
                raise Withheld("the parts to change are nested in one another")
        return Repair(Fix("; ".join([message, *self._remarks]), tuple(edits)), self._can_raise)

    def _fillers(self) -> Iterable[Edit]:
        """IPython rejects a cell magic that has no body."""
        for parsed, rows in self._dropped_rows.items():
            lines = enumerate(parsed.cell.lines, 1)
            left = [(row, line) for row, line in lines if line.strip() and row not in rows]
            if left and left[-1][1].startswith("%%"):
                end = left[-1][0], len(left[-1][1]) + 1
                yield Edit(Span(self._outline.path, parsed.cell.number, *end, *end), "\npass")

    def _row_deletions(self) -> Iterable[Edit]:
        for parsed, rows in self._dropped_rows.items():
            cell, lines = parsed.cell, parsed.cell.lines
            for _, run in groupby(enumerate(sorted(rows)), lambda pair: pair[1] - pair[0]):
                first, *_, last = [row for _, row in run] * 2
                if last < len(lines) and not lines[last].strip() and _is_blank(lines, first - 1):
                    last += 1  # It was a paragraph of its own.
                start, end = (first, 1), (last + 1, 1)
                if last == len(lines) and not cell.text.endswith("\n"):
                    end = (last, len(lines[-1]) + 1)
                    start = (first - 1, len(lines[first - 2]) + 1) if first > 1 else start
                yield Edit(Span(self._outline.path, cell.number, *start, *end), "")


def _is_blank(lines: tuple[str, ...], row: int) -> bool:
    return row == 0 or not lines[row - 1].strip()


def _is_prose(line: str) -> bool:
    """A comment that is neither a cell marker nor a directive, and does not end a string."""
    marker = r"\s*#(?!\s*(?:%%|In\s*\[|\w+\s*:\s*(?:ignore|off|on|disable)))"
    return bool(re.match(marker, line)) and not re.search("'''|\"\"\"", line)


def _is_within(outline: Outline, node: ast.AST, top: ast.AST, nodes: Iterable[ast.AST]) -> bool:
    for outer in outline.enclosing(node):
        if outer is top:
            break
        if outer in nodes:
            return True
    return False
