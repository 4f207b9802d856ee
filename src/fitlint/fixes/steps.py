"""Statements that prepare a whole table, and can be done to each of its parts instead."""

import ast
from dataclasses import dataclass, field

from fitlint.fixes import flow, objects
from fitlint.fixes.nodes import (
    argument_of,
    arguments_of,
    has_stars,
    is_in_place,
    is_whole_slice,
    keyword_of,
    method_of,
    name_of,
    names_in,
    receiver_of,
    root_of,
    same,
    spine,
)
from fitlint.fixes.outline import Outline, Statement
from fitlint.fixes.program import Program

_ROW_WISE_METHODS = "astype clip copy fillna flatten ravel replace round to_numpy toarray todense"
_ROW_WISE_FUNCTIONS = (
    "numpy.abs numpy.array numpy.asarray numpy.clip numpy.exp numpy.float32 numpy.log numpy.log1p "
    "numpy.nan_to_num numpy.ravel numpy.sqrt torch.FloatTensor torch.from_numpy torch.tensor"
)
_OPTIONS_ACROSS_ROWS = ("method", "limit", "axis")
_VIEWS = ("values", "T", "iloc", "loc", "at", "iat", "plot", "style", "str", "dt", "dtypes")
STACKS = ("numpy.hstack", "numpy.column_stack", "scipy.sparse.hstack")
STRUCTURE = ("columns", "index", "shape", "size", "ndim")


@dataclass(eq=False)
class Step:
    statement: Statement
    table: ast.expr
    """What stands for the whole table in it."""
    only_learns: bool = False
    """Whether it fits an object or sets a statistic, and leaves the table as it is."""
    loop: Statement | None = None
    """The loop over columns whose body it is."""
    calls: list[ast.Call] = field(default_factory=list)
    """Those that fit or apply a transformer."""
    statistics: list[ast.Call] = field(default_factory=list)
    frames: list[ast.Call] = field(default_factory=list)
    """Calls of `DataFrame` that number the rows afresh."""

    @property
    def learners(self) -> set[str]:
        """The variables that hold what it learns."""
        names = set(self.statement.binds if self.only_learns else ())
        for call in filter(method_of, self.calls):
            holder = receiver_of(call)
            if not any(isinstance(each, ast.Call) for each in spine(holder)):
                names |= names_in(root_of(holder))
        return names


def column_names(outline: Outline, key: ast.expr) -> frozenset[str] | None:
    """The names that a key can hold: a string, a list of them, or a loop variable over that."""
    if isinstance(key, ast.Name):
        origin = flow.definition(outline, key.id, outline.statement_of(key))
        if origin and isinstance(origin.node, ast.For) and name_of(origin.node.target):
            key = origin.node.iter
    key = flow.assigned_value(outline, key)
    items = key.elts if isinstance(key, ast.List | ast.Tuple) else [key]
    names = [item.value for item in items if isinstance(item, ast.Constant)]
    strings = frozenset(name for name in names if isinstance(name, str))
    return (
        strings if items and len(names) == len(items) and len(strings) == len(set(names)) else None
    )


def _lists_columns(outline: Outline, key: ast.expr) -> bool:
    """Whether it is some of a frame's `columns`, and so no mask or list of rows."""
    key = flow.assigned_value(outline, key)
    if isinstance(key, ast.ListComp):
        loop = key.generators[0]
        return same(key.elt, loop.target) and _lists_columns(outline, loop.iter)
    if isinstance(key, ast.Call) and name_of(key.func) == "list" and key.args:
        return _lists_columns(outline, key.args[0])
    if isinstance(key, ast.Call) and method_of(key) in ("tolist", "to_list", "drop", "difference"):
        return _lists_columns(outline, receiver_of(key))
    return isinstance(key, ast.Attribute) and key.attr == "columns"


def column_key(node: ast.expr) -> tuple[ast.expr, ast.expr] | None:
    """The table and the key of `table[key]` and `table.loc[:, key]`."""
    if not isinstance(node, ast.Subscript):
        return None
    if not isinstance(node.slice, ast.Tuple):
        is_indexer = getattr(node.value, "attr", None) in _VIEWS
        return None if is_indexer else (node.value, node.slice)
    rows, *columns = node.slice.elts
    if isinstance(node.value, ast.Attribute) and node.value.attr == "loc" and len(columns) == 1:
        return (node.value.value, columns[0]) if is_whole_slice(rows) else None
    return None


def is_column_attribute(outline: Outline, node: ast.AST) -> bool:
    """`table.age`, as opposed to a method or a view of the table."""
    if not isinstance(node, ast.Attribute) or node.attr in _VIEWS or node.attr in STRUCTURE:
        return False
    user = outline.parents[node]
    return not (isinstance(user, ast.Call) and user.func is node)


class Reader:
    """Recognises steps: what a row becomes may depend only on itself and on what is learned."""

    def __init__(self, program: Program, *, is_frame: bool = True) -> None:
        """Unless the table `is_frame`, `table.x` and `table["x"]` may be whole tables."""
        self._is_frame = is_frame
        self._program = program
        self._outline = program.outline
        self._statistics: set[str] = set()
        self.results: set[str] = set()
        """Further variables that have a row for each of the table's."""

    def step(self, statement: Statement, table: ast.expr) -> Step | None:
        target, value = statement.target, statement.value
        if value is None:
            return None
        step = Step(statement, table, only_learns=True)
        if (target is None or name_of(target)) and self._is_fit(step, value):
            return step
        if name_of(target) and names_in(value) and self._is_statistic(step, value):
            self._statistics |= statement.binds
            return step
        step = Step(statement, table)
        writes = (
            is_in_place(value) if target is None else name_of(target) or self._picks(step, target)
        )
        return step if writes and self._is_row_wise(step, value) else None

    def fit_on_anything(self, statement: Statement, table: ast.Name) -> Step | None:
        """A fit may mix the table's rows as it likes, since it gets only the training part."""
        call = statement.value
        if not (isinstance(call, ast.Call) and method_of(call) in objects.FIT_ONLY and call.args):
            return None
        nodes = [node for node in ast.walk(call.args[0]) if isinstance(node, ast.expr)]
        names = {name_of(node) for node in nodes if not self._outline.dotted(node)}
        picks_rows = any(
            isinstance(node, ast.Subscript) and not self._is_columns(node) for node in nodes
        )
        if names - {None} != {table.id} or picks_rows or not self._program.fits_of(call):
            return None
        return Step(statement, table, only_learns=True, calls=[call])

    def _is_columns(self, node: ast.Subscript) -> bool:
        pick = column_key(node)
        return bool(pick and column_names(self._outline, pick[1]))

    def expression(self, node: ast.expr, table: ast.expr) -> Step | None:
        step = Step(self._outline.statement_of(node), table)
        return step if self._is_row_wise(step, node) else None

    def _is_fit(self, step: Step, node: ast.expr) -> bool:
        if not (isinstance(node, ast.Call) and method_of(node) in objects.FIT_ONLY):
            return False
        return bool(self._program.fits_of(node)) and self._takes_rows(step, node)

    def _takes_rows(self, step: Step, call: ast.Call) -> bool:
        features = None if has_stars(call) else argument_of(call, 0, "X")
        if features is None or not self._is_row_wise(step, features):
            return False
        step.calls.append(call)
        return True

    def _is_row_wise(self, step: Step, node: ast.expr) -> bool:
        if same(node, step.table) or name_of(node) in self.results:
            return True
        if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.MatMult):
            sides = [node.left, node.right]
            tables = [side for side in sides if not self._is_statistic(step, side)]
            return bool(tables) and all(self._is_row_wise(step, side) for side in tables)
        if isinstance(node, ast.Call):
            return not has_stars(node) and self._is_row_wise_call(step, node)
        if isinstance(node, ast.Attribute) and node.attr == "values":
            return self._is_row_wise(step, node.value)
        return self._picks(step, node)

    def _picks(self, step: Step, node: ast.expr) -> bool:
        """Whether it takes whole columns."""
        if isinstance(node, ast.Attribute):
            is_column = self._is_frame and is_column_attribute(self._outline, node)
            return is_column and same(node.value, step.table)
        if (pick := column_key(node)) and column_names(self._outline, pick[1]):
            return self._is_frame and self._is_row_wise(step, pick[0])
        if pick and name_of(pick[1]) and _lists_columns(self._outline, pick[1]):
            return self._is_row_wise(step, pick[0])
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Tuple):
            is_indexer = getattr(node.value, "attr", None) in ("iloc", "loc")
            table = node.value.value if is_indexer else node.value  # type: ignore[attr-defined]
            is_fixed = not names_in(node.slice) & names_in(step.table)
            return (
                is_whole_slice(node.slice.elts[0]) and is_fixed and self._is_row_wise(step, table)
            )
        return False

    def _is_row_wise_call(self, step: Step, call: ast.Call) -> bool:
        method, dotted = method_of(call), self._outline.dotted(call.func)
        if dotted in STACKS and self.results and len(arguments_of(call)) == len(call.args) == 1:
            items = getattr(call.args[0], "elts", ())
            return bool(items) and all(self._is_row_wise(step, item) for item in items)
        if dotted == "pandas.DataFrame":
            return self._is_labelled_frame(step, call)
        if dotted and objects.class_for_function(self._outline, call):
            return self._takes_rows(step, call)
        if dotted:
            table, *options = arguments_of(call) or [call.func]
            is_known = dotted in _ROW_WISE_FUNCTIONS.split()
        elif method in ("fit_transform", "transform"):
            receiver = receiver_of(call)
            if method_of(receiver) == "fit" and not self._is_fit(step, receiver):
                return False
            return self._program.applies_transformer(call) and self._takes_rows(step, call)
        else:
            table, options = receiver_of(call), arguments_of(call)
            is_column = method == "reshape" and ast.unparse(call).endswith(("(-1, 1)", "(-1, 1))"))
            is_known = is_column or method in _ROW_WISE_METHODS.split()
        return (
            is_known
            and not any(keyword.arg in _OPTIONS_ACROSS_ROWS for keyword in call.keywords)
            and all(self._is_statistic(step, option) for option in options)
            and self._is_row_wise(step, table)
        )

    def _is_labelled_frame(self, step: Step, call: ast.Call) -> bool:
        """Each part needs the labels of its own rows, so the table has to be a frame."""
        index, columns = keyword_of(call, "index"), keyword_of(call, "columns")
        label = index or columns
        is_labelled = isinstance(label, ast.Attribute) and same(label.value, step.table)
        if len(call.args) != 1 or not is_labelled:
            return False
        if index is None:
            step.frames.append(call)
        return self._is_row_wise(step, call.args[0])

    def _is_statistic(self, step: Step, node: ast.expr) -> bool:
        """Whether it is the same for every row: a constant, or something learned from the table."""
        if isinstance(node, ast.Constant) or name_of(node) in self._statistics:
            return True
        if isinstance(node, ast.Name | ast.Attribute):
            value = flow.assigned_value(self._outline, node)
            is_fixed = isinstance(value, ast.Constant) or name_of(node) in ("float", "int", "str")
            return is_fixed or bool(self._outline.dotted(node))
        if isinstance(node, ast.UnaryOp):
            return self._is_statistic(step, node.operand)
        if isinstance(node, ast.BinOp | ast.Tuple):
            items = node.elts if isinstance(node, ast.Tuple) else [node.left, node.right]
            return all(self._is_statistic(step, item) for item in items)
        if isinstance(node, ast.Dict):
            return all(key and self._is_statistic(step, key) for key in [*node.keys, *node.values])
        if isinstance(node, ast.Subscript):
            return isinstance(node.slice, ast.Constant) and self._is_statistic(step, node.value)
        subject = self._program.subject(node) if isinstance(node, ast.Call) else None
        if not (isinstance(node, ast.Call) and subject and self._program.fits_of(node)):
            return False
        inner = Step(step.statement, step.table)
        if not self._is_row_wise(inner, subject) or inner.calls or inner.statistics:
            return False
        if node not in step.statistics:
            step.statistics.append(node)
        return True
