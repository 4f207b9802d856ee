"""Functions and methods that pick, repeat or join rows."""

from collections.abc import Callable

from fitlint.interpreter.libraries import combining, indexing, masks, naming, tables
from fitlint.interpreter.libraries.selections import Filter
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import (
    GROUPED,
    NONE,
    Const,
    Instance,
    Items,
    Positions,
    Shape,
    Slice,
    Symbol,
    Thing,
    Value,
)
from fitlint.lineage.data import Data, Fit, Step
from fitlint.lineage.operations import Effect, Learning, Operation
from fitlint.lineage.rows import Cut, Role

_OVERSAMPLING = Operation("resampling", Learning.VALUES, Effect.OVERSAMPLE)
_USUAL_HEAD = 5


def _operands(m: Machine, call: Call) -> list[Data]:
    first = call.get(0, "objs", "tup", "arrays", "blocks") or Items.of()
    is_list = isinstance(first, Items)
    values = m.contents(first).values if isinstance(first, Items) else call.arguments[:2]
    if is_list and not tables.tables_in(m, first) and len(values) < 2:
        values = call.arguments[:2]  # As in `np.append([], row)`.
    return [tables.as_data(m, each, call.node) for each in values or [first]]


def stack_rows(m: Machine, call: Call) -> Value:
    return _joined(m, call, tables.stacked(_operands(m, call)))


def stack_columns(m: Machine, call: Call) -> Value:
    first, *others = operands = _operands(m, call)
    if any(tables.are_opposites(first, other) for other in others):
        return stack_rows(m, call)  # Flat arrays are joined end to end.
    return _joined(m, call, tables.side_by_side(operands).then(Step(Effect.REARRANGE)))


def _joined(m: Machine, call: Call, data: Data) -> Thing:
    result = Thing(data._replace(column=None))
    found = [table for value in call.values for table in tables.tables_in(m, value)]
    if all(table.prediction for table in found):
        result.prediction = next((table.prediction for table in found), None)
    return result


def concatenate(m: Machine, call: Call) -> Value:
    axis = call.constant(1 if isinstance(call.get(0), Items) else 2, "axis", "dim", "how")
    by_columns = axis in (1, -1, 2, "columns", "horizontal")
    return stack_columns(m, call) if by_columns else stack_rows(m, call)


def _between(m: Machine, call: Call, table: Thing, start: Value, stop: Value) -> Value:
    if table.shape in GROUPED:
        return indexing.pick_rows(m, Thing(m.data(table)), Thing(), call.node)
    return indexing.get_item(m, table, Slice(start, stop, NONE), call.node)


def head(m: Machine, call: Call, table: Thing) -> Value:
    return _between(m, call, table, NONE, call.get(1, "n") or Const(_USUAL_HEAD))


def tail(m: Machine, call: Call, table: Thing) -> Value:
    size = call.get(1, "n") or Const(_USUAL_HEAD)
    if isinstance(size, Const) and type(size.value) is int:
        return _between(m, call, table, Const(-size.value), NONE)
    terms = size.terms if isinstance(size, Symbol) else frozenset()
    return _between(m, call, table, m.intern(("last", size), lambda: Symbol(terms=terms)), NONE)


def skip(m: Machine, call: Call, table: Thing) -> Value:
    return _between(m, call, table, call.get(1) or NONE, NONE)


def take(m: Machine, call: Call, table: Thing) -> Value:
    key = call.get(1, "indices") or Thing()
    if isinstance(key, Const | Symbol):
        return head(m, call, table)
    pick = indexing.pick_columns if call.constant(2, "axis") == 1 else indexing.pick_rows
    positions = key if isinstance(key, Positions) else tables.as_table(m, key, call.node)
    return pick(m, table, positions, call.node)


def filter_rows(m: Machine, call: Call, table: Thing) -> Value:
    condition = call.get(1, "expr", "items") or Thing()
    if isinstance(condition, Thing) and condition.mask:
        return indexing.pick_rows(m, table, condition, call.node)
    if not isinstance(condition, Const):
        return indexing.pick_columns(m, table, condition, call.node)
    selection = masks.of_query(m, str(condition.value), call.node)
    data = tables.as_data(m, table, call.node)
    return tables.derived(table, indexing.restricted(m, data, selection, call.node))


def _with_replacement(m: Machine, call: Call, data: Data) -> Data:
    """Drawing from one class balances the classes; drawing from all rows is a bootstrap."""
    shared = data.rows.shared_selections
    tests = (test for each in shared if isinstance(each, Filter) for test in each.tests)
    if data.rows.role is Role.HELD_OUT or not any(test.operator in ("==", "!=") for test in tests):
        return data
    fit = Fit(m.place(call.node), _OVERSAMPLING, data, argument=m.argument_site(call))
    return combining.apply_fits(m, data, [fit], Effect.OVERSAMPLE, call.node)


def sample(m: Machine, call: Call, table: Thing) -> Value:
    data = tables.as_data(m, table, call.node)
    if call.constant(None, "replace", "with_replacement"):
        return Thing(_with_replacement(m, call, data))
    if call.constant(None, "frac", "fraction") == 1:
        return Thing(data)
    seed = m.token(call.get(None, "random_state", "seed"))
    key = (data.rows, *map(m.token, call.values[1:])) if seed is not None else object()
    cut = m.intern(("sample", key), lambda: Cut(random=True, seed=seed))
    if not cut.sides:
        cut.add_side(None, m.site(call.node))
        cut.add_side(None, m.site(call.node))
    return Thing(indexing.restricted(m, data, cut.sides[0], call.node))


def bootstrap(m: Machine, call: Call) -> Value:
    each_data = [tables.as_data(m, each, call.node) for each in call.arguments]
    if each_data and call.constant(None, "replace") is not False:
        each_data[0] = _with_replacement(m, call, each_data[0])
    results = [Thing(data) for data in each_data]
    return results[0] if len(results) == 1 else Items.of(*results)


def examples(m: Machine, call: Call) -> Value:
    features, target = call.get(0, "data") or Thing(), call.get(1, "label", "targets")
    if isinstance(features, Items) and target is None and m.contents(features).exact:
        return Items.of(features, exact=False)
    parts = [Thing(tables.as_data(m, each, call.node)) for each in (features, target) if each]
    return Items.of(Items.of(*parts) if target else parts[0], exact=False)


def batches(m: Machine, call: Call) -> Value:
    dataset = call.get(0, "dataset", "iterable") or Thing()
    if isinstance(dataset, Instance) and m.has_method(dataset, "__getitem__"):
        dataset = tables.examples_of(m, dataset, call.node)
    if sampler := call.keywords.get("sampler"):
        return each_table(m, dataset, lambda t: indexing.pick_rows(m, t, sampler, call.node), call)
    return dataset


def each_table(m: Machine, value: Value, change: Callable[[Thing], Value], call: Call) -> Value:
    """Changes a table, or alike the features and targets of a data set that pairs them."""
    if isinstance(value, Instance) and m.has_method(value, "__getitem__"):
        value = tables.examples_of(m, value, call.node)
    if pair := example_of(m, value):
        parts = (change(Thing(tables.as_data(m, each, call.node))) for each in pair)
        return Items.of(Items.of(*parts), exact=False)
    return change(tables.as_table(m, value, call.node))


def example_of(m: Machine, value: Value) -> tuple[Value, ...] | None:
    """The features and target of a data set that pairs them."""
    if not isinstance(value, Items) or (contents := m.contents(value)).exact:
        return None
    example = contents.values[0] if len(contents.values) == 1 else None
    if isinstance(example, Items) and m.contents(example).exact and tables.tables_in(m, example):
        return m.contents(example).values
    return None


def iterate_rows(m: Machine, call: Call, table: Thing) -> Value:
    row = tables.element(m, table, call.node)
    return Items.of(Items.of(Symbol.counter(), row), exact=False)


def group(m: Machine, call: Call, table: Thing) -> Value:
    keys = tables.column_names(m, call.get(1, "by")) or ()
    by_sample = any(map(naming.names_one_sample, keys))
    return reshaped(m, call, table, Shape.SAMPLES if by_sample else Shape.GROUPS)


def reshaped(m: Machine, call: Call, table: Thing, shape: Shape) -> Value:
    data = tables.as_data(m, table, call.node)
    return tables.derived(table, data, None if table.shape is Shape.ROW else shape)
