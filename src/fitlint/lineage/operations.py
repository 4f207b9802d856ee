"""What a preprocessing step does, apart from the library that provides it."""

from enum import Enum
from typing import NamedTuple


class Learning(Enum):
    NOTHING = "nothing"
    """Row-wise: it cannot leak, and needs no fit."""
    COLUMNS = "columns"
    """Only the number and names of the columns."""
    CATEGORIES = "categories"
    """Which values occur: fine on the whole table, wrong when done again for held-out rows."""
    VALUES = "values"
    TARGET = "target"
    """From the values and the target."""


class Effect(Enum):
    SCALE = "scale"
    EXPAND = "expand"
    IMPUTE = "impute"
    ENCODE = "encode"
    SELECT = "select"
    CONVERT = "convert"
    """Any other change of representation: projections, text vectors, bins."""
    OVERSAMPLE = "oversample"
    UNDERSAMPLE = "undersample"
    REARRANGE = "rearrange"
    """Columns were picked, dropped or added by position."""
    COMPUTE = "compute"
    """Row-wise arithmetic that is not followed in detail."""
    UNKNOWN = "unknown"
    """Code that cannot be seen, which may have done anything."""


RESAMPLING = (Effect.OVERSAMPLE, Effect.UNDERSAMPLE)


class Operation(NamedTuple):
    name: str
    learning: Learning
    effect: Effect
    learns: str = "statistics"
    """What a fit stores, in words that follow "learns the training ..."."""
    centres: bool = False
    """Whether it turns a constant column into zeros."""
    adds_constant: bool = False
    """Whether its output has a column of ones."""
