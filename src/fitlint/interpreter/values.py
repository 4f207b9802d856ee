"""What the interpreter knows about a value."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

import libcst as cst

from fitlint.catalog import LIBRARIES
from fitlint.catalog.entries import Entry
from fitlint.interpreter.state import Slot
from fitlint.lineage.data import Data, Estimator, Fit, Reach
from fitlint.lineage.events import Train
from fitlint.lineage.operations import Operation
from fitlint.lineage.rows import Selection
from fitlint.source.sites import NodeSite


class Value:
    __slots__ = ()


@dataclass(eq=False, repr=False, slots=True)
class Const(Value):
    value: Any


NONE, TRUE, FALSE = Const(None), Const(True), Const(False)


@dataclass(eq=False, repr=False, slots=True)
class Symbol(Value):
    """A number, text or truth value that is not known. Equal expressions give the same symbol."""

    span: tuple[Hashable, Hashable] | None = None
    """If it changes from one round of a loop to the next: the bounds of that loop's counter."""
    terms: frozenset[Hashable] = frozenset()
    """What it adds or subtracts. Rows stand for their number."""
    text: str = ""
    """The part of it that is known."""
    negates: Value | None = None

    @staticmethod
    def counter() -> "Symbol":
        return Symbol(span=(None, None))


def text_of(value: Value | None) -> str:
    """As much of a text as is known."""
    if isinstance(value, Const) and isinstance(value.value, str):
        return value.value
    return value.text if isinstance(value, Symbol) else ""


def span_among(values: Iterable[object]) -> tuple[Hashable, Hashable] | None:
    return next((each.span for each in values if isinstance(each, Symbol) and each.span), None)


class Shape(Enum):
    TABLE = auto()
    COLUMN = auto()
    ROW = auto()
    """One row, value or window, whose statistics say nothing about other rows."""
    GROUPS = auto()
    SAMPLES = auto()
    """Groups by an identifier or a date, each of which tends to lie within one part."""
    WINDOWS = auto()


GROUPED = (Shape.GROUPS, Shape.SAMPLES)


class Prediction(NamedTuple):
    model: "Learner"
    training: Train | None
    features: Data | None


class Thing(Value):
    """Data, or an unknown object, which becomes data of unknown origin once it is used as such."""

    guesses: tuple[Data, ...] = ()
    """After unseen code: the data that its rows may be a part of. A name can settle that."""
    mask: Selection | None = None
    prediction: Prediction | None = None
    view_of: "tuple[Thing, Reach] | None" = None
    members: dict[str, Slot[Value]] | None = None
    model: "Learner | None" = None
    is_from_file = False

    def __init__(self, data: Data | None = None, shape: Shape = Shape.TABLE) -> None:
        self.data = Slot(data)
        self.shape = shape


@dataclass(eq=False, repr=False, slots=True)
class Statistic(Value):
    """Something learned from rows. Whatever it is combined with carries its fits."""

    fits: tuple[Fit, ...]


@dataclass(eq=False, repr=False, slots=True)
class Indexer(Value):
    """What takes rows first in a key, as `frame.loc` does."""

    table: Thing


@dataclass(eq=False, repr=False, slots=True)
class Slice(Value):
    start: Value
    stop: Value
    step: Value


class Contents(NamedTuple):
    values: tuple[Value, ...]
    exact: bool = True
    """False if the values are only examples of what is inside."""
    keys: tuple[Value, ...] = ()


class Collection(Value):
    __slots__ = ("contents",)

    def __init__(self, contents: Contents) -> None:
        self.contents = Slot(contents)


class Items(Collection):
    """A list, tuple, set or iterator."""

    __slots__ = ()

    @staticmethod
    def of(*values: Value, exact: bool = True) -> "Items":
        return Items(Contents(values, exact))


class Positions(Items):
    """A `range`, which picks rows as a slice does."""

    __slots__ = ("bounds",)

    def __init__(self, bounds: Slice, example: Symbol) -> None:
        super().__init__(Contents((example,), exact=False))
        self.bounds = bounds


class Entries(Collection):
    """A dictionary."""

    __slots__ = ()


class Lesson(NamedTuple):
    """What an estimator's last fit left in it."""

    fit: Fit | None = None
    training: Train | None = None
    target: Data | None = None


@dataclass(eq=False, repr=False, slots=True)
class Learner(Value):
    """A transformer, a model, or a composite of them."""

    estimator: Estimator
    entry: Entry
    operation: Operation | None = None
    members: "tuple[Member, ...]" = ()
    lesson: Slot[Lesson] = field(default_factory=Slot)
    assumed: bool = False
    """Whether it is taken for a model only because it is called like one."""


class Member(NamedTuple):
    name: str | None
    value: Value
    columns: Value | None = None


@dataclass(eq=False, repr=False, slots=True)
class Splitter(Value):
    folds: bool
    seed: Hashable


class Scope:
    __slots__ = ("born", "parent", "redirected", "stars", "variables")

    def __init__(self, parent: "Scope | None" = None) -> None:
        self.parent = parent
        self.variables: dict[str, Slot[Value]] = {}
        self.redirected: dict[str, Scope] = {}
        """The names that are declared `global` or `nonlocal`."""
        self.stars: list[Imported] = []
        self.born = Slot().born

    def slot(self, name: str) -> Slot[Value]:
        slot = self.variables.get(name)
        if slot is None:
            slot = self.variables[name] = Slot(born=self.born)
        return slot

    @property
    def module(self) -> "Scope":
        return self.parent.module if self.parent else self


@dataclass(eq=False, repr=False, slots=True)
class Imported(Value):
    """A dotted name from another module. Nothing is looked up before it is used."""

    name: str
    importer: str = ""
    level: int = 0
    is_library: bool = field(init=False)
    _members: "dict[str, Imported]" = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.is_library = not self.level and self.name.partition(".")[0] in LIBRARIES

    def member(self, name: str) -> "Imported":
        if name not in self._members:
            dotted = f"{self.name}.{name}" if self.name else name
            self._members[name] = Imported(dotted, self.importer, self.level)
        return self._members[name]


@dataclass(eq=False, repr=False, slots=True)
class Builtin(Value):
    name: str


@dataclass(eq=False, repr=False, slots=True)
class Function(Value):
    node: cst.FunctionDef | cst.Lambda
    site: NodeSite
    closure: Scope
    defaults: dict[str, Value]
    decorators: frozenset[str] = frozenset()
    owner: "Class | None" = None


@dataclass(eq=False, repr=False, slots=True)
class Class(Value):
    site: NodeSite
    name: str
    bases: tuple[Value, ...]
    scope: Scope
    fields: tuple[str, ...] = ()
    """The annotated names in its body, as a data class would take them."""


@dataclass(eq=False, repr=False, slots=True)
class Instance(Value):
    kind: Class
    scope: Scope = field(default_factory=Scope)
    model: Learner | None = None
    """Stands in for the part of it that is inherited from a library."""


@dataclass(eq=False, repr=False, slots=True)
class Super(Value):
    instance: Instance
    after: Class


@dataclass(eq=False, repr=False, slots=True)
class Method(Value):
    receiver: Value
    name: str


def is_blank(value: Value) -> bool:
    """Whether there is no data, estimator or code in it to follow."""
    if type(value) is Thing:
        return value.data.content is None and value.model is None
    return isinstance(value, Const | Symbol)
