"""From a meaning in the catalog to the code that models it."""

from collections.abc import Callable
from functools import partial

from fitlint import catalog
from fitlint.catalog.entries import Entry, Meaning, Verb
from fitlint.interpreter.libraries import (
    arithmetic,
    columns,
    construction,
    estimators,
    masks,
    models,
    rows,
    scoring,
    splitting,
    statistics,
    storage,
    tables,
    writing,
)
from fitlint.interpreter.libraries.unseen import call_unseen
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import (
    NONE,
    Const,
    Function,
    Imported,
    Learner,
    Shape,
    Splitter,
    Statistic,
    Symbol,
    Thing,
    Value,
)

_OF_ANYTHING: dict[Meaning, Callable[[Machine, Call], Value]] = {
    Meaning.FOLDS: partial(splitting.splitter, may_split_once=False),
    Meaning.SHUFFLE_SPLITS: partial(splitting.splitter, may_split_once=True),
    Meaning.CLONE: construction.clone,
    Meaning.METRIC: scoring.metric,
    Meaning.BACKPROPAGATE: scoring.backpropagate,
    Meaning.READ_TABLE: storage.read_table,
    Meaning.READ_OBJECT: storage.read_object,
    Meaning.MAKE_UP: storage.make_up,
    Meaning.SAVE: storage.save,
    Meaning.SAVE_TO: storage.save_to,
    Meaning.PATH: storage.join_path,
    Meaning.SHOW: storage.describe,
    Meaning.SUMMARY: storage.describe,
    Meaning.SPLIT_EACH: splitting.split_each,
    Meaning.SPLIT_BY_SIZES: splitting.split_by_sizes,
    Meaning.BOOTSTRAP: rows.bootstrap,
    Meaning.STACK_ROWS: rows.stack_rows,
    Meaning.STACK_COLUMNS: rows.stack_columns,
    Meaning.CONCATENATE: rows.concatenate,
    Meaning.EXAMPLES: rows.examples,
    Meaning.BATCHES: rows.batches,
    Meaning.MERGE: columns.merge,
    Meaning.COLUMN: columns.column,
    Meaning.ALIAS: columns.alias,
    Meaning.SAME: arithmetic.same,
    Meaning.COMPUTE: arithmetic.compute,
    Meaning.SUBTRACT_OR_DIVIDE: arithmetic.subtract_or_divide,
    Meaning.WHERE: arithmetic.where,
}
_OF_A_TABLE: dict[Meaning, Callable[[Machine, Call, Thing], Value]] = {
    Meaning.SPLIT_AT: splitting.split_at,
    Meaning.SAMPLE: rows.sample,
    Meaning.HEAD: rows.head,
    Meaning.TAIL: rows.tail,
    Meaning.SKIP: rows.skip,
    Meaning.TAKE: rows.take,
    Meaning.FILTER: rows.filter_rows,
    Meaning.ITERATE_ROWS: rows.iterate_rows,
    Meaning.GROUP: rows.group,
    Meaning.WINDOW: partial(rows.reshaped, shape=Shape.WINDOWS),
    Meaning.IS_IN: masks.is_in,
    Meaning.IS_MISSING: masks.is_missing,
    Meaning.IS_PRESENT: masks.is_present,
    Meaning.DROP: columns.drop,
    Meaning.POP: columns.pop,
    Meaning.SELECT: columns.select,
    Meaning.REARRANGE: columns.rearrange,
    Meaning.ASSIGN: columns.assign,
    Meaning.RENAME: columns.rename,
    Meaning.ALIGN: columns.align,
    Meaning.ALIGN_BOTH: columns.align_both,
    Meaning.INSERT: columns.insert,
    Meaning.WITH_COLUMN: columns.with_column,
    Meaning.FILL: arithmetic.fill,
    Meaning.PIPE: arithmetic.pipe,
    Meaning.MAP: partial(arithmetic.apply, by_value=True),
    Meaning.APPLY: statistics.apply,
    Meaning.APPLY_KEEPING_ROWS: statistics.apply_keeping_rows,
    Meaning.TOTAL: statistics.total,
    Meaning.AGGREGATE: statistics.aggregate,
}
_ROW_WISE = Entry(Meaning.COMPUTE)


def call_function(m: Machine, name: str, entry: Entry | None, call: Call) -> Value:
    if entry is None:
        return call_unseen(m, call)
    meaning = entry.meaning
    if meaning in _OF_ANYTHING:
        return _OF_ANYTHING[meaning](m, call)
    if meaning in construction.ESTIMATORS:
        return construction.construct(m, call, name, entry)
    if meaning in (Meaning.MODEL_OF_DATA, Meaning.TRAIN):
        return models.model_of_data(m, call, name, entry)
    if meaning is Meaning.CROSS_VALIDATE:
        return models.cross_validate(m, call, entry)
    if meaning is Meaning.SCORE_MODEL:
        return models.score_model(m, call, entry)
    if meaning is Meaning.DATASET:
        return storage.dataset(m, call, name)
    if meaning is Meaning.STATISTIC and entry.operation:
        return statistics.statistic(m, call, entry.operation)

    subject = call.get(0, "data", "X", "x", "a", "dataset")
    if subject is None or isinstance(subject, Const | Symbol):
        return Thing()
    if meaning is Meaning.FIT_AND_APPLY:
        return statistics.fit_and_apply(m, call, tables.as_table(m, subject, call.node), entry)
    return rows.each_table(m, subject, partial(_OF_A_TABLE[meaning], m, call), call)


def call_method(m: Machine, receiver: Value, name: str, call: Call) -> Value:
    if isinstance(receiver, Learner):
        return estimators.call_method(m, receiver, name, call)
    entry, data = catalog.METHODS.get(name), m.data(receiver)
    if name == "split" and not data and (isinstance(receiver, Splitter) or m.data(call.get(0))):
        unknown = m.intern(("splitter", receiver), lambda: Splitter(True, None))
        return splitting.folds(
            m, receiver if isinstance(receiver, Splitter) else unknown, call.node
        )
    if isinstance(receiver, Thing) and _is_used_as_estimator(receiver, name, call, bool(data)):
        receiver.model = receiver.model or models.assumed(m, receiver, name, call)
        result = estimators.call_method(m, receiver.model, name, call)
        return receiver if result is receiver.model else result
    if isinstance(receiver, Statistic) and name != "alias":
        is_final = entry and entry.meaning in (Meaning.SHOW, Meaning.SAVE)
        return Thing() if is_final else arithmetic.compute(m, call.on(receiver))
    if rows.example_of(m, receiver) and (entry is None or entry.meaning is Meaning.SAME):
        return receiver
    if entry is None and not data:
        return call_unseen(m, call)

    result = call_function(m, name, entry or _ROW_WISE, call.on(receiver))
    if call.constant(None, "inplace") and isinstance(receiver, Thing) and (new := m.data(result)):
        writing.overwrite(m, receiver, new)
        return NONE
    return result


def _is_used_as_estimator(receiver: Thing, name: str, call: Call, has_data: bool) -> bool:
    """Unseen code that was given data may return a model as well as more data."""
    verb = catalog.VERBS.get(name)
    if verb is None or (verb is Verb.CONFIGURE and receiver.model is None):
        return False
    is_table_method = has_data and isinstance(call.get(0), Function | Const | Imported)
    return not (verb is Verb.TRANSFORM and is_table_method)
