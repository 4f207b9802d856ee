"""Runs one file: its top level, then the functions that nothing has called."""

import sys
from collections.abc import Sequence

import libcst as cst

from fitlint.catalog import Declarations
from fitlint.interpreter.language import calls, classes, expressions, statements, uncalled
from fitlint.interpreter.language.functions import release_leftovers
from fitlint.interpreter.libraries import composites
from fitlint.interpreter.libraries.unseen import lose_sight_of
from fitlint.interpreter.machine import Call, Frame, Machine
from fitlint.interpreter.modules import ModuleFinder, Modules
from fitlint.interpreter.values import Class, Const, Function, Imported, Scope, Value
from fitlint.lineage.events import Trace
from fitlint.source.parsing import Parsed, ParsedCell

_MAIN = "__main__"
_PYTHON_FRAMES = 15_000
"""Enough for the deepest expression that is parsed, inside the deepest chain of calls."""


def interpret(parsed: Parsed, finder: ModuleFinder, declared: Declarations) -> Trace:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _PYTHON_FRAMES))
    interpreter = Interpreter(finder, declared)
    try:
        return interpreter.run(parsed)
    finally:
        interpreter.close()
        sys.setrecursionlimit(limit)


class Interpreter(Machine):
    """The libcst visitor. It dispatches on a node's type, since `node.visit` rebuilds the tree."""

    def __init__(self, finder: ModuleFinder, declared: Declarations) -> None:
        super().__init__(declared)
        self.modules = Modules(finder, self.state, self._run_imported)

    def run(self, parsed: Parsed) -> Trace:
        if not any(cell.body for cell in parsed.cells):
            return self.trace
        scope = Scope()
        self.modules.register(parsed.document.path, scope)
        self._run_module(parsed, scope, _MAIN)
        release_leftovers(self, scope)
        uncalled.enter_all(self, parsed.document.path)
        composites.try_out_unused(self)
        return self.trace

    def close(self) -> None:
        """Unties the cycles that hold the trees, which the collector frees far more slowly."""
        for scope in self.closures:
            scope.variables.clear()
        vars(self).clear()

    def evaluate(self, node: cst.BaseExpression) -> Value:
        return expressions.HANDLERS[type(node)](self, node)

    def execute(self, block: Sequence[cst.CSTNode]) -> bool:
        return statements.execute(self, block)

    def call(self, callee: Value, call: Call) -> Value:
        return calls.call_value(self, callee, call)

    def call_method(self, receiver: Value, name: str, call: Call) -> Value:
        return calls.call_method(self, receiver, name, call)

    def has_method(self, receiver: Value, name: str) -> bool:
        return classes.method_of(self, receiver, name) is not None

    def resolve(self, imported: Imported) -> Value:
        return imported if self.declaration_of(imported.name) else self.modules.resolve(imported)

    def from_stars(self, scope: Scope, name: str) -> Value | None:
        return self.modules.from_stars(scope, name)

    def _run_imported(self, parsed: Parsed, scope: Scope) -> None:
        outer = self.frame, self.entry, self.repeating, self.unrolled
        self.entry, self.repeating, self.unrolled = scope, 0, 1
        self._run_module(parsed, scope, parsed.document.path)
        self.frame, self.entry, self.repeating, self.unrolled = outer

    def _run_module(self, parsed: Parsed, scope: Scope, name: str) -> None:
        scope.slot("__name__").content = Const(name)
        for cell in parsed.cells:
            self._forget_what_is_unseen(cell, scope)
            for statement in cell.body:
                self.frame = Frame(scope, cell, statement, statement)
                if name == _MAIN:
                    self.effort.start_afresh()
                self.execute((statement,))

    def _forget_what_is_unseen(self, cell: ParsedCell, scope: Scope) -> None:
        self.forgiving += cell.hides_code
        for name in sorted(cell.clobbered & scope.variables.keys()):
            slot = scope.variables[name]
            if not isinstance(slot.content, Imported | Function | Class):
                if isinstance(slot.content, Value):
                    lose_sight_of(self, slot.content)
                self.state.write(slot, None)
