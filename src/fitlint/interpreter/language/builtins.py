"""Built-in functions, and the few from the standard library that pass values on."""

from collections.abc import Callable
from dataclasses import dataclass

from fitlint import catalog
from fitlint.interpreter.language import attributes, classes, containers, functions, operators
from fitlint.interpreter.libraries import dispatch, tables
from fitlint.interpreter.libraries.storage import show
from fitlint.interpreter.libraries.unseen import call_unseen
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import (
    NONE,
    TRUE,
    Class,
    Collection,
    Const,
    Contents,
    Entries,
    Instance,
    Items,
    Learner,
    Positions,
    Slice,
    Super,
    Symbol,
    Thing,
    Value,
    span_among,
)

_MOST_MAPPED = 4


class _Length(Const):
    __slots__ = ()


@dataclass(eq=False, repr=False, slots=True)
class Partial(Value):
    function: Value
    bound: Call


def call_builtin(m: Machine, name: str, call: Call) -> Value:
    if name in _WITHOUT_ARGUMENTS and not call.arguments:
        return _WITHOUT_ARGUMENTS[name](m, call)
    if name in _HANDLERS and call.arguments:
        return _HANDLERS[name](m, call, call.arguments[0])
    if name in ("exec", "eval", "globals", "locals", "vars"):
        return call_unseen(m, call)
    return m.intern((name, *map(m.token, call.values)), Symbol)


def _print(m: Machine, call: Call, first: Value) -> Value:
    for value in call.arguments:
        show(m, value, call.node)
    return NONE


def _length(m: Machine, call: Call, value: Value) -> Value:
    if isinstance(value, Collection) and (contents := m.contents(value)).exact:
        return _Length(len(contents.values))
    return tables.count(m, value)


def _range(m: Machine, call: Call, first: Value) -> Value:
    bounds = [call.constant(position) for position in range(len(call.arguments))]
    # Only a loop over the positions of a known list is worth running round by round.
    is_known = len(bounds) < 3 and all(type(bound) is int for bound in bounds)
    if is_known and isinstance(call.arguments[-1], _Length) and bounds[0] >= 0:
        return Items.of(*map(Const, range(*bounds)))
    start, stop = [NONE, *call.arguments[:2]][-2:]
    span = span_among(call.arguments) or (m.token(start) or None, m.token(stop))
    return Positions(Slice(start, stop, NONE), Symbol(span))


def _enumerate(m: Machine, call: Call, iterable: Value) -> Value:
    values, exact, _ = containers.iterate(m, iterable, call.node)
    start = call.constant(1, "start") if call.get(1, "start") else 0
    is_known = exact and type(start) is int
    numbers = [Const(start + i) if is_known else Symbol.counter() for i in range(len(values))]
    return Items.of(*map(Items.of, numbers, values), exact=exact)


def _zip(m: Machine, call: Call, first: Value) -> Value:
    columns = [containers.iterate(m, each, call.node) for each in call.arguments]
    lengths = [len(column.values) for column in columns if column.exact]

    def at(column: Contents, index: int) -> Value:
        if len(column.values) == 1 and not column.exact:
            return column.values[0]
        return column.values[index] if index < len(column.values) else Thing()

    rows = [Items.of(*(at(c, i) for c in columns)) for i in range(min(lengths, default=1))]
    return Items.of(*rows, exact=bool(lengths) and call.complete)


def _list(m: Machine, call: Call, iterable: Value) -> Value:
    if isinstance(iterable, Collection):
        return Items(containers.iterate(m, iterable, call.node))
    return _as(m, "copy", call.passing(iterable))


def _reordered(m: Machine, call: Call, iterable: Value) -> Value:
    result = _list(m, call, iterable)
    return Items.of(*m.contents(result).values, exact=False) if type(result) is Items else result


def _set(m: Machine, call: Call, iterable: Value) -> Value:
    return _list(m, call, iterable) if isinstance(iterable, Collection) else Thing()


def _dict(m: Machine, call: Call, source: Value | None = None) -> Value:
    pairs: list[tuple[Value, Value]] = []
    exact = call.complete
    if isinstance(source, Entries):
        source = m.call_method(source, "items", call.passing())
    if isinstance(source, Items):
        values, is_exact, _ = m.contents(source)
        found = [m.contents(each).values for each in values if isinstance(each, Items)]
        pairs = [(each[0], each[1]) for each in found if len(each) == 2]
        exact = exact and is_exact and len(pairs) == len(values)
    elif source is not None:
        return _as(m, "copy", call.passing(source))
    pairs += [(Const(name), value) for name, value in call.keywords.items()]
    return containers.dictionary(m, pairs, exact, call.node)


def _map(m: Machine, call: Call, function: Value) -> Value:
    values, exact, _ = containers.iterate(m, call.get(1) or Thing(), call.node)
    results = [m.call(function, call.passing(value)) for value in values[:_MOST_MAPPED]]
    return Items.of(*results, exact=exact and len(results) == len(values))


def _next(m: Machine, call: Call, iterator: Value) -> Value:
    return next(iter(containers.iterate(m, iterator, call.node).values), None) or Thing()


def _number(m: Machine, call: Call, value: Value) -> Value:
    if isinstance(value, Const):
        is_whole = isinstance(value.value, int)
        return value if is_whole else m.intern(("number", value.value), Symbol)
    return value


def _extreme(name: str) -> Callable[[Machine, Call, Value], Value]:
    def handle(m: Machine, call: Call, first: Value) -> Value:
        if "key" in call.keywords and isinstance(first, Items):
            return containers.get_item(m, first, Symbol(), call.node)
        if not any(tables.carries_anything(m, each) for each in call.arguments):
            span = span_among(call.arguments)
            return m.intern((name, *map(m.token, call.arguments)), lambda: Symbol(span))
        return _as(m, name if len(call.arguments) == 1 else "clip", call)

    return handle


def _as(m: Machine, method: str, call: Call) -> Value:
    return dispatch.call_function(m, method, catalog.entry_of(f"numpy.{method}"), call)


def _get_attribute(m: Machine, call: Call, owner: Value) -> Value:
    name, default = call.constant(1), call.get(2)
    if not isinstance(name, str):
        return Thing()
    if default and isinstance(owner, Instance) and not classes.look_up(m, owner, name):
        return default
    return attributes.get_attribute(m, owner, name, call.node)


def _set_attribute(m: Machine, call: Call, owner: Value) -> Value:
    if isinstance(name := call.constant(1), str) and (value := call.get(2)):
        attributes.set_attribute(m, owner, name, value, call.node)
    return NONE


def _has_attribute(m: Machine, call: Call, owner: Value) -> Value:
    name = call.constant(1)
    if isinstance(name, str) and isinstance(owner, Instance | Class):
        if classes.look_up(m, owner, name):
            return TRUE
        if not name.startswith("__") and name not in catalog.VERBS:
            return Const(False)
    if isinstance(name, str) and isinstance(owner, Learner) and name.endswith("_"):
        return Const(m.state.read(owner.lesson) is not None)
    return m.intern(("hasattr", m.token(owner), name), Symbol)


def _super(m: Machine, call: Call, kind: Value | None = None) -> Value:
    function = m.frame.function
    if function is None or function.owner is None:
        return Thing()
    parameters = functions.positional_parameters(function.node)
    instance = m.evaluate(parameters[0].name) if parameters else None
    return Super(instance, function.owner) if isinstance(instance, Instance) else Thing()


def _product(m: Machine, call: Call, first: Value) -> Value:
    examples = (containers.iterate(m, each, call.node).values for each in call.arguments)
    return Items.of(
        Items.of(*(each[0] if len(each) == 1 else Thing() for each in examples)), exact=False
    )


_HANDLERS: dict[str, Callable[[Machine, Call, Value], Value]] = {
    **dict.fromkeys(["print", "display"], _print),
    **dict.fromkeys(["list", "tuple", "iter"], _list),
    **dict.fromkeys(["sorted", "reversed"], _reordered),
    **dict.fromkeys(["int", "float", "round", "abs"], _number),
    **dict.fromkeys(["range", "xrange"], _range),
    **dict.fromkeys(["dict", "collections.OrderedDict"], _dict),
    "len": _length,
    "enumerate": _enumerate,
    "zip": _zip,
    "set": _set,
    "map": _map,
    "filter": lambda m, call, test: _reordered(m, call, call.get(1) or Thing()),
    "next": _next,
    "min": _extreme("min"),
    "max": _extreme("max"),
    "str": lambda m, call, value: operators.joined_text(m, [value]) if not m.data(value) else value,
    "open": lambda m, call, path: path,
    "getattr": _get_attribute,
    "setattr": _set_attribute,
    "hasattr": _has_attribute,
    "super": _super,
    "collections.defaultdict": lambda m, call, factory: Entries(Contents((), exact=False)),
    "functools.partial": lambda m, call, function: Partial(
        function, Call(call.node, call.arguments[1:], call.keywords)
    ),
    "itertools.product": _product,
}
_WITHOUT_ARGUMENTS: dict[str, Callable[[Machine, Call], Value]] = {
    **dict.fromkeys(["list", "tuple", "set"], lambda m, call: Items.of()),
    **dict.fromkeys(["dict", "collections.OrderedDict"], _dict),
    "super": _super,
}
STANDARD_LIBRARY = frozenset(name for name in _HANDLERS if "." in name)
