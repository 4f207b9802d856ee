"""The shapes of the catalog's tables."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any, NamedTuple

from fitlint.lineage.operations import Effect, Learning, Operation


class Meaning(Enum):
    """What a call does. A method's receiver counts as its first argument."""

    # Classes
    TRANSFORMER = auto()
    FUNCTION_TRANSFORMER = auto()
    MODEL = auto()
    CLUSTERER = auto()
    MODEL_OF_DATA = auto()
    """Gets its target and features when it is constructed."""
    SEQUENCE = auto()
    """A pipeline: its members are applied one after another."""
    BRANCHES = auto()
    """Its members are applied side by side, perhaps each to some columns."""
    SEARCH = auto()
    FOLDS = auto()
    SHUFFLE_SPLITS = auto()
    # Functions of estimators
    CLONE = auto()
    CROSS_VALIDATE = auto()
    TRAIN = auto()
    SCORE_MODEL = auto()
    METRIC = auto()
    BACKPROPAGATE = auto()
    # Where rows come from and go to
    READ_TABLE = auto()
    READ_OBJECT = auto()
    DATASET = auto()
    MAKE_UP = auto()
    SAVE = auto()
    SAVE_TO = auto()
    """As SAVE, with the path first."""
    PATH = auto()
    SHOW = auto()
    # Choosing rows
    SPLIT_EACH = auto()
    """Returns the training and the test part of each argument in turn."""
    SPLIT_BY_SIZES = auto()
    SPLIT_AT = auto()
    SAMPLE = auto()
    BOOTSTRAP = auto()
    HEAD = auto()
    TAIL = auto()
    SKIP = auto()
    TAKE = auto()
    FILTER = auto()
    IS_IN = auto()
    IS_MISSING = auto()
    IS_PRESENT = auto()
    WHERE = auto()
    STACK_ROWS = auto()
    CONCATENATE = auto()
    EXAMPLES = auto()
    """Pairs features with their targets."""
    BATCHES = auto()
    ITERATE_ROWS = auto()
    # Columns
    STACK_COLUMNS = auto()
    MERGE = auto()
    DROP = auto()
    POP = auto()
    SELECT = auto()
    ALIGN = auto()
    ALIGN_BOTH = auto()
    REARRANGE = auto()
    ASSIGN = auto()
    INSERT = auto()
    WITH_COLUMN = auto()
    RENAME = auto()
    COLUMN = auto()
    """Refers to a column of the table whose method is being called."""
    ALIAS = auto()
    # Values
    SAME = auto()
    COMPUTE = auto()
    SUBTRACT_OR_DIVIDE = auto()
    FILL = auto()
    MAP = auto()
    APPLY = auto()
    APPLY_KEEPING_ROWS = auto()
    PIPE = auto()
    GROUP = auto()
    WINDOW = auto()
    STATISTIC = auto()
    TOTAL = auto()
    AGGREGATE = auto()
    FIT_AND_APPLY = auto()
    SUMMARY = auto()
    """Describes the data without being features itself."""


class Verb(Enum):
    """What a method of an estimator does."""

    FIT = auto()
    FIT_MORE = auto()
    TRANSFORM = auto()
    FIT_TRANSFORM = auto()
    INVERT = auto()
    RESAMPLE = auto()
    PREDICT = auto()
    FIT_PREDICT = auto()
    SCORE = auto()
    CONFIGURE = auto()
    """Returns the estimator itself."""


class Attribute(Enum):
    """What an attribute of a table is, if not one of its columns."""

    VALUES = auto()
    INDEXER = auto()
    INDEX = auto()
    SHAPE = auto()
    DESCRIPTION = auto()


GIVEN = object()
"""In a variant: any value but None and "auto"."""


class Variant(NamedTuple):
    """How an argument changes an operation."""

    parameter: str
    value: object
    changes: Mapping[str, Any]


class Parameter(NamedTuple):
    position: int | None
    names: tuple[str, ...]


class Entry(NamedTuple):
    meaning: Meaning
    operation: Operation | None = None
    variants: tuple[Variant, ...] = ()
    positional: tuple[str, ...] = ()
    """The names of the leading parameters, where they matter."""
    features: Parameter = Parameter(1, ("X",))
    target: Parameter = Parameter(2, ("y",))
    has_layers: bool = False
    """Whether it is a model that applies the fitted transformers that it is built from."""
    fit_copies: bool = False
    """Whether `fit` returns a new object and leaves this one as it was."""


class Library(NamedTuple):
    packages: tuple[str, ...]
    names: Mapping[str, Entry] = {}
    """By the last component of the dotted name, or by the last two."""
    modules: Mapping[str, Entry] = {}
    """For all other names in a module."""
    classes: Mapping[str, Entry] = {}
    """For all other capitalised names in a module."""
    otherwise: Entry | None = None
    methods: Mapping[str, Entry] = {}
    """Of its tables and arrays."""
    attributes: Mapping[str, Attribute] = {}
    verbs: Mapping[str, Verb] = {}


def each(meaning: Meaning, names: str, **details: Any) -> dict[str, Entry]:
    return dict.fromkeys(names.split(), Entry(meaning, **details))


def operations(
    names: str,
    learning: Learning,
    effect: Effect,
    learns: str = "statistics",
    *variants: Variant,
    meaning: Meaning = Meaning.TRANSFORMER,
    centres: bool = False,
    adds_constant: bool = False,
    **details: Any,
) -> dict[str, Entry]:
    return {
        name: Entry(
            meaning,
            Operation(name, learning, effect, learns, centres, adds_constant),
            variants,
            **details,
        )
        for name in names.split()
    }


def statistics(**learns: str) -> dict[str, Entry]:
    """From what is learned to the functions that compute it."""
    return {
        name: Entry(Meaning.STATISTIC, Operation(noun, Learning.VALUES, Effect.SCALE, noun))
        for key, names in learns.items()
        for noun in [key.replace("_", " ")]
        for name in names.split()
    }


def row_wise_if(parameter: str, value: object = GIVEN) -> Variant:
    return Variant(parameter, value, {"learning": Learning.NOTHING})
