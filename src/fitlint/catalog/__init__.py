"""What library calls mean. The tables are one file a library; this module looks them up."""

import re
import sys
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from fitlint.catalog import (
    boosting,
    category_encoders,
    companions,
    imbalanced_learn,
    keras,
    numpy,
    pandas,
    polars,
    pytorch,
    scikit_learn,
    scipy,
    spark,
    statsmodels,
)
from fitlint.catalog.entries import GIVEN, Entry, Library, Meaning, operations
from fitlint.lineage.operations import Effect, Learning, Operation

_ALL: tuple[Library, ...] = (
    scikit_learn.LIBRARY,
    imbalanced_learn.LIBRARY,
    category_encoders.LIBRARY,
    numpy.LIBRARY,
    pandas.LIBRARY,
    scipy.LIBRARY,
    boosting.XGBOOST,
    boosting.LIGHTGBM,
    boosting.CATBOOST,
    statsmodels.LIBRARY,
    keras.LIBRARY,
    pytorch.LIBRARY,
    polars.LIBRARY,
    spark.LIBRARY,
    *companions.LIBRARIES,
)
_BY_PACKAGE = {package: library for library in _ALL for package in library.packages}

LIBRARIES = frozenset(_BY_PACKAGE) | sys.stdlib_module_names
"""Top-level names that are never looked for among the project's own modules."""

# The type of a value is rarely known, so the methods of all libraries share one table.
METHODS = {name: entry for library in _ALL for name, entry in library.methods.items()}
ATTRIBUTES = {name: kind for library in _ALL for name, kind in library.attributes.items()}
VERBS = {name: verb for library in _ALL for name, verb in library.verbs.items()}
VALIDATION_KEYWORDS = (*keras.VALIDATION_KEYWORDS, *boosting.VALIDATION_KEYWORDS)

ML_TRACE = re.compile(
    r"sklearn|imblearn|category_encoders|xgboost|lightgbm|catboost|statsmodels|keras|pyspark"
    r"|torch|\.\s*(?:fit|predict|partial_fit)\w*\s*\(|train_test_split|get_dummies"
    r"|(?<![a-wz])[Tt]rain"
)
"""Code without a match, and without an import of project code that has one, is not parsed."""

_CUSTOMARY_ALIASES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot", "sns": "seaborn"}


class Declarations(NamedTuple):
    """The dotted names of a project's own transformer classes and split functions."""

    transformers: tuple[str, ...] = ()
    splits: tuple[str, ...] = ()

    def entry_of(self, dotted_name: str) -> Entry | None:
        """Either name may lack leading packages, as after a relative import."""
        used = f".{dotted_name}"

        def is_among(names: tuple[str, ...]) -> bool:
            return any(used.endswith(f".{name}") or f".{name}".endswith(used) for name in names)

        if is_among(self.transformers):
            name = dotted_name.rpartition(".")[2]
            return operations(name, Learning.VALUES, Effect.CONVERT)[name]
        return Entry(Meaning.SPLIT_EACH) if is_among(self.splits) else None


@cache
def entry_of(dotted_name: str) -> Entry | None:
    package, *path = dotted_name.split(".")
    library = _BY_PACKAGE.get(package)
    if library is None or not path:
        return None
    *modules, name = path
    tables = (library.classes, library.modules) if name[:1].isupper() else (library.modules,)
    by_module = (table[module] for table in tables for module in modules[::-1] if module in table)
    return (
        library.names.get(".".join(path[-2:]))
        or library.names.get(name)
        or next(by_module, library.otherwise)
    )


def is_listed(dotted_name: str) -> bool:
    """Whether the catalog knows this very name, and not only the module that it would be in."""
    library = _BY_PACKAGE.get(dotted_name.partition(".")[0])
    return library is not None and dotted_name.rpartition(".")[2] in library.names


def customary_meaning(name: str) -> str | None:
    """What a name that is used without being defined stands for, by a custom that is safe."""
    if is_listed(f"sklearn.{name}") and ("_" in name or name[:1].isupper()):
        return f"sklearn.{name}"
    return _CUSTOMARY_ALIASES.get(name)


def configured(entry: Entry, parameters: Mapping[str, object]) -> Operation | None:
    """The entry's operation, as the given parameters change it."""
    operation = entry.operation
    for parameter, value, changes in entry.variants:
        given = parameters.get(parameter)
        if value is GIVEN:
            applies = given is not None and not (isinstance(given, str) and given == "auto")
        else:
            applies = isinstance(given, type(value)) and given == value
        if operation and applies:
            operation = operation._replace(**changes)
    return operation


def operation_of(qualified_name: str, parameters: Mapping[str, object]) -> Operation | None:
    """What a transformer or sampler class does, or None for any other name."""
    entry = entry_of(qualified_name)
    return configured(entry, parameters) if entry else None
