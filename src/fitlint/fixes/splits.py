"""A split as it is written: what goes in, and the variables that hold the parts."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass

from fitlint.fixes import displays, flow
from fitlint.fixes.editing import Editor
from fitlint.fixes.nodes import (
    has_stars,
    is_whole_slice,
    keyword_of,
    method_of,
    name_of,
    receiver_of,
    same,
)
from fitlint.fixes.outline import Statement
from fitlint.fixes.program import Program
from fitlint.fixes.withheld import Withheld, need
from fitlint.lineage.places import Site
from fitlint.lineage.rows import Side
from fitlint.rules.holdouts import Holdout
from fitlint.rules.leaks import Leak

_NOT_UNPACKED = "the parts of the split are not unpacked into plain variables"


@dataclass
class Split:
    statements: list[Statement]
    """More than one if the training part is split again, or each part is sliced off by itself."""
    inputs: list[ast.expr]
    parts: list[list[str]]
    """For each input: its training part, and then all of its other parts."""
    call: ast.Call | None = None
    slices: tuple[ast.Subscript, ...] = ()

    @property
    def first(self) -> Statement:
        return self.statements[0]

    @property
    def last(self) -> Statement:
        return self.statements[-1]

    def training_part(self, whole: ast.expr) -> str | None:
        pairs = zip(self.inputs, self.parts, strict=True)
        return next((parts[0] for given, parts in pairs if same(given, whole)), None)

    def follow_with(self, program: Program, editor: Editor, lines: list[str]) -> None:
        node = self.last.node
        if isinstance(node, ast.Return) and node.value:
            names = ", ".join(name for parts in self.parts for name in parts)
            start, value = program.outline.span(node), program.outline.span(node.value)
            keyword = start._replace(end_row=start.row, end_column=start.column + len("return"))
            need(value.row == start.row, _NOT_UNPACKED)
            editor.replace_span(self.last, keyword, f"{names} =")
            lines = [*lines, f"return {names}"]
        editor.insert_after(self.last, lines)


def at(
    program: Program, editor: Editor, statement: Statement, leak: Leak, tables: Iterable[str]
) -> Split | None:
    """The split that starts with this statement. One without a function must be of the tables."""
    found = [by_function(program, editor, statement)]
    for table in tables:
        found.append(_by_slices(program, statement, table, leak.holdout.cut_site))
        found.append(_by_sample(statement, table, leak.holdout))
    return next(filter(None, found), None)


def split_call(program: Program, statement: Statement) -> ast.Call | None:
    call = statement.node.value if isinstance(statement.node, ast.Return) else statement.value
    if not isinstance(call, ast.Call):
        return None
    dotted = program.outline.dotted(call.func)
    return call if dotted.startswith("sklearn.") and dotted.endswith(".train_test_split") else None


def by_function(program: Program, editor: Editor, statement: Statement) -> Split | None:
    call = split_call(program, statement)
    if call is None:
        return None
    need(not has_stars(call), _NOT_UNPACKED)
    if isinstance(statement.node, ast.Return):
        stems = [name_of(each) or "Xy"[position > 0] for position, each in enumerate(call.args)]
        parts = [
            [editor.new_name(f"{stem}_{side}", statement.scope) for side in ("train", "test")]
            for stem in stems
        ]
        return Split([statement], list(call.args), parts, call)
    return Split([statement], list(call.args), _unpacked(statement, call), call)


def _unpacked(statement: Statement, call: ast.Call) -> list[list[str]]:
    names = [name_of(each) or "" for each in getattr(statement.target, "elts", ())]
    need(all(names) and len(names) == 2 * len(call.args), _NOT_UNPACKED)
    pairs = zip(names[::2], names[1::2], strict=True)
    return [[training, held] if held.strip("_") else [training] for training, held in pairs]


def follow_resplits(program: Program, split: Split, position: int) -> None:
    """Where validation rows are cut from the training part, a fit has to wait for that too."""
    outline = program.outline
    while not isinstance(split.last.node, ast.Return):
        training = split.parts[position][0]
        resplits = [
            (reader, call)
            for reader in flow.readers(outline, training, split.last)
            if (call := split_call(program, reader)) and training in map(name_of, call.args)
        ]
        if not resplits:
            return
        statement, call = resplits[0]
        if len(resplits) > 1 or statement.block is not split.last.block:
            raise Withheld(f"`{training}` is split again at {outline.where(statement)}")
        for other in flow.between(outline, split.last, statement):
            for name in split.parts[position]:
                nodes = other.reads.get(name)
                is_size = nodes and all(displays.measures(outline, node) for node in nodes)
                is_read = nodes is not None and not (
                    is_size and displays.is_display(program, other)
                )
                if is_read or other.changes(name):
                    raise Withheld(f"{outline.where(other)} uses `{name}` between the two splits")
        pieces = dict(zip(map(name_of, call.args), _unpacked(statement, call), strict=True))
        for parts in split.parts:
            whole, *others = parts
            is_still_used = whole not in statement.binds and flow.readers(outline, whole, statement)
            # An input that is not split again has no training part that matches the others'.
            parts[:] = [*pieces.get(whole, [""]), *others, *([whole] if is_still_used else [])]
        need(len(set(split.parts[position])) == len(split.parts[position]), _NOT_UNPACKED)
        split.statements.append(statement)


def _by_slices(
    program: Program, statement: Statement, table: str, held: Site | None
) -> Split | None:
    """`train, test = table[:n], table[n:]`, in one statement or in two."""
    statements = [statement] if isinstance(statement.target, ast.Tuple) else _with_next(statement)
    slices = {
        name: value
        for each in statements
        for name, value in each.assignments.items()
        if isinstance(value, ast.Subscript) and _is_row_slice(value, table)
    }
    if len(slices) != 2 or held is None or table in slices or not slices.keys() & statement.binds:
        return None
    held_names = [name for name, cut in slices.items() if program.outline.span(cut) == held.span()]
    if len(held_names) != 1 or any(slices.keys() & each.reads.keys() for each in statements):
        return None
    cuts = tuple(slices.values())
    parts = sorted(slices, key=held_names.__contains__)
    return Split(statements, [cuts[0].value], [parts], None, cuts)


def _by_sample(statement: Statement, table: str, holdout: Holdout) -> Split | None:
    """`train = table.sample(...)`, and then `test = table.drop(train.index)`."""
    statements = _with_next(statement)
    pairs = [pair for each in statements for pair in each.assignments.items()]
    held = holdout.held.separator(holdout.training)
    if len(pairs) != 2 or not isinstance(held, Side):
        return None
    (drawn, sample), (rest, remainder) = pairs
    if not isinstance(sample, ast.Call) or method_of(sample) != "sample" or table in (drawn, rest):
        return None
    is_plain = name_of(receiver_of(sample)) == table and not keyword_of(sample, "weights")
    if not is_plain or ast.unparse(remainder) != f"{table}.drop({drawn}.index)":
        return None
    holds_out_sample = held is held.cut.sides[0]
    parts = [rest, drawn] if holds_out_sample else [drawn, rest]
    return Split(statements, [receiver_of(sample)], [parts])


def _with_next(statement: Statement) -> list[Statement]:
    position = statement.block.index(statement)
    return statement.block[position : position + 2]


def _is_row_slice(node: ast.Subscript, table: str) -> bool:
    if name_of(node.value) != table:
        return False
    rows, *columns = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    return isinstance(rows, ast.Slice) and all(map(is_whole_slice, columns))
