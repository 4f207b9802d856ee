"""The state of one run, and the services that every part of the interpreter needs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import libcst as cst

from fitlint.catalog import Declarations
from fitlint.catalog.entries import Entry, Parameter
from fitlint.interpreter.effort import Effort
from fitlint.interpreter.joining import interest, summarise
from fitlint.interpreter.state import Choice, Exit, Slot, State
from fitlint.interpreter.values import (
    Class,
    Collection,
    Const,
    Contents,
    Function,
    Imported,
    Items,
    Learner,
    Scope,
    Slice,
    Thing,
    Value,
)
from fitlint.lineage.data import Data, Estimator, Fit
from fitlint.lineage.events import Event, Trace
from fitlint.lineage.places import Place, Site
from fitlint.lineage.rows import Role, Source
from fitlint.source.parsing import ParsedCell
from fitlint.source.sites import NodeSite

_T = TypeVar("_T")


@dataclass(eq=False, repr=False, slots=True)
class Frame:
    """The code that is being run: a module's top level, or one call of a function."""

    scope: Scope
    cell: ParsedCell
    top: cst.BaseStatement
    statement: cst.CSTNode
    chain: tuple[Site, ...] = ()
    function: Function | None = None
    result: Slot[Value] | None = None
    function_exit: Exit | None = None
    round_exit: Exit | None = None
    has_broken: bool = False
    yielded: Items | None = None


@dataclass(eq=False, repr=False, slots=True)
class Call:
    node: cst.CSTNode
    arguments: list[Value]
    keywords: dict[str, Value]
    complete: bool = True
    """False if `*` or `**` may have passed arguments that are not listed."""
    container: Estimator | None = None
    """The outermost pipeline that makes this call."""

    def get(self, position: int | None, *names: str) -> Value | None:
        if position is not None and position < len(self.arguments):
            return self.arguments[position]
        return next((self.keywords[name] for name in names if name in self.keywords), None)

    def given(self, parameter: Parameter) -> Value | None:
        return self.get(parameter.position, *parameter.names)

    def constant(self, position: int | None, *names: str) -> Any:
        value = self.get(position, *names)
        return value.value if isinstance(value, Const) else None

    @property
    def values(self) -> list[Value]:
        return [*self.arguments, *self.keywords.values()]

    def passing(self, *arguments: Value) -> "Call":
        """A call that a library makes on behalf of this one."""
        return Call(self.node, list(arguments), {}, True, self.container)

    def on(self, receiver: Value) -> "Call":
        return Call(self.node, [receiver, *self.arguments], self.keywords, self.complete)


class Machine(ABC):
    """The language and the libraries call each other through the abstract methods."""

    frame: Frame

    def __init__(self, declared: Declarations) -> None:
        self.declared = declared
        self.state = State(summarise, interest)
        self.trace = Trace()
        self.entry: Hashable = None
        self.effort = Effort()
        self.repeating = 0
        """How many enclosing loops are run once, to stand for all of their rounds."""
        self.unrolled = 1
        """The product of the lengths of the enclosing loops that are run round by round."""
        self.forgiving = 0
        """Above zero where an error may be expected, or unseen code may have fitted anything."""
        self.subject: Thing | None = None
        """The table whose method's arguments are being evaluated."""
        self.callers: list[Function] = []
        self.times_entered: dict[cst.CSTNode, int] = {}
        self.definitions: list[Function | Class] = []
        self.unnamed_sources: set[Source] = set()
        self.last_named: dict[Role, Data] = {}
        self.closures: list[Scope] = []
        self.applied: set[Fit] = set()
        self.maybe_fitted: set[Estimator] = set()
        self.unused_pipelines: dict[Estimator, Learner] = {}
        self._interned: dict[Hashable, Any] = {}

    @abstractmethod
    def evaluate(self, node: cst.BaseExpression) -> Value: ...

    @abstractmethod
    def execute(self, block: Sequence[cst.CSTNode]) -> bool:
        """Returns whether control reaches its end."""

    @abstractmethod
    def call(self, callee: Value, call: Call) -> Value: ...

    @abstractmethod
    def call_method(self, receiver: Value, name: str, call: Call) -> Value: ...

    @abstractmethod
    def has_method(self, receiver: Value, name: str) -> bool:
        """Whether the project's own code defines it."""

    @abstractmethod
    def resolve(self, imported: Imported) -> Value:
        """What the name is in the project's own module, or else the import itself."""

    @abstractmethod
    def from_stars(self, scope: Scope, name: str) -> Value | None:
        """What a module's `import *` statements give it under this name."""

    def declaration_of(self, dotted_name: str) -> Entry | None:
        return self.declared.entry_of(dotted_name) if any(self.declared) else None

    def site(self, node: cst.CSTNode) -> NodeSite:
        frame = self.frame
        return NodeSite(frame.cell, frame.top, frame.statement, node)

    def receiver_site(self, call: Call) -> NodeSite | None:
        func = call.node.func if isinstance(call.node, cst.Call) else None
        return self.site(func.value) if isinstance(func, cst.Attribute) else None

    def argument_site(self, call: Call) -> NodeSite | None:
        arguments = call.node.args if isinstance(call.node, cst.Call) else ()
        return self.site(arguments[0].value) if arguments else None

    def place(self, node: cst.CSTNode) -> Place:
        return Place(self.site(node), self.frame.chain, self.state.conditions, self.entry)

    def emit(self, event: Event) -> None:
        self.trace.events.append(event)
        self.effort.note_event()

    def intern(self, key: Hashable, make: Callable[[], _T]) -> _T:
        """The same object for the same key, so that equal expressions are recognised."""
        if key not in self._interned:
            self._interned[key] = make()
        return self._interned[key]  # type: ignore[no-any-return]

    def data(self, value: Value | None) -> Data | None:
        """The data in a value that is already known to be a table or an array."""
        if type(value) is not Thing:
            return None
        content = value.data.content
        return self.state.read(value.data) if isinstance(content, Choice) else content

    def contents(self, collection: Collection) -> Contents:
        return self.state.read(collection.contents) or Contents((), exact=False)

    def token(self, value: Value | None, depth: int = 2) -> Hashable:
        """Equal for values that are sure to be equal."""
        if isinstance(value, Const):
            return value.value  # type: ignore[no-any-return]
        if isinstance(value, Imported):
            return Imported, value.name
        if isinstance(value, Slice):
            return Slice, self.token(value.start), self.token(value.stop)
        if isinstance(value, Items) and depth and (contents := self.contents(value)).exact:
            return tuple(self.token(each, depth - 1) for each in contents.values)
        return value
