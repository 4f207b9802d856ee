"""Assignment to names, attributes, items and tuples of them, and deletion."""

import libcst as cst

from fitlint.interpreter.language import containers, operators
from fitlint.interpreter.language.attributes import set_attribute
from fitlint.interpreter.language.names import bind
from fitlint.interpreter.language.subscripts import evaluate_key
from fitlint.interpreter.libraries import splitting, tables, writing
from fitlint.interpreter.machine import Machine
from fitlint.interpreter.values import Collection, Const, Indexer, Items, Symbol, Thing, Value


def plain(m: Machine, node: cst.Assign) -> bool:
    conditions = m.state.conditions
    value = m.evaluate(node.value)
    if m.state.conditions != conditions and _cannot_unpack(m, node.targets[0].target, value):
        return False  # Of the alternatives, this is not the one that the program takes.
    for target in node.targets:
        assign(m, target.target, value)
    return True


def _cannot_unpack(m: Machine, target: cst.BaseExpression, value: Value) -> bool:
    if not isinstance(target, cst.Tuple | cst.List) or not isinstance(value, Items):
        return False
    values, exact, _ = m.contents(value)
    has_star = any(isinstance(each, cst.StarredElement) for each in target.elements)
    return exact and not has_star and len(values) != len(target.elements)


def annotated(m: Machine, node: cst.AnnAssign) -> bool:
    if node.value is not None:
        assign(m, node.target, m.evaluate(node.value))
    return True


def augmented(m: Machine, node: cst.AugAssign) -> bool:
    old, operand = m.evaluate(node.target), m.evaluate(node.value)
    operator = operators.SYMBOLS[type(node.operator).__name__.removesuffix("Assign")]
    if isinstance(old, Items) and operator == "+":
        containers.extend(m, old, operand)
        return True
    new = operators.binary(m, operator, old, operand, node)
    if isinstance(new, Const) and m.repeating:
        new = Symbol.counter()
    if isinstance(old, Thing) and isinstance(new, Thing) and m.data(old) and (data := m.data(new)):
        writing.overwrite(m, old, data)  # Arrays change in place, so their aliases change too.
        old.prediction, new = new.prediction, old
    assign(m, node.target, new)
    return True


def delete(m: Machine, node: cst.Del) -> bool:
    targets: list[cst.BaseExpression] = [node.target]
    if isinstance(node.target, cst.Tuple | cst.List):
        targets = [element.value for element in node.target.elements]
    for each in targets:
        if isinstance(each, cst.Subscript):
            owner, key = m.evaluate(each.value), evaluate_key(m, each)
            if isinstance(owner, Collection):
                containers.remove(m, owner, key)
            elif isinstance(owner, Thing) and (data := m.data(owner)):
                m.state.write(owner.data, data.drop(tables.column_names(m, key) or ()))
    return True


def assign(m: Machine, target: cst.BaseExpression, value: Value) -> None:
    if type(target) is cst.Name:
        bind(m, target.value, value, target)
    elif isinstance(target, cst.Tuple | cst.List):
        _unpack(m, target, value)
    elif isinstance(target, cst.Attribute):
        set_attribute(m, m.evaluate(target.value), target.attr.value, value, target)
    elif isinstance(target, cst.Subscript):
        owner, key = m.evaluate(target.value), evaluate_key(m, target)
        if isinstance(owner, Collection):
            containers.set_item(m, owner, key, value, target)
        elif isinstance(owner, Thing | Indexer):
            writing.set_item(m, owner, key, value, m.frame.statement)


def _unpack(m: Machine, target: cst.Tuple | cst.List, value: Value) -> None:
    elements = target.elements
    parts = _parts(m, value, [isinstance(each, cst.StarredElement) for each in elements])
    if isinstance(value, splitting.SplitResult) and len(m.contents(value).values) == len(elements):
        splitting.name_sides(m, value, [element.value for element in elements])
    for element, part in zip(elements, parts, strict=True):
        assign(m, element.value, part)


def _parts(m: Machine, value: Value, starred: list[bool]) -> list[Value]:
    count = len(starred)
    if not isinstance(value, Items):
        return tables.unpack(m, value, count)
    values, exact, _ = m.contents(value)
    if exact and True in starred and len(values) >= count - 1:
        start = starred.index(True)
        stop = len(values) - (count - 1 - start)
        return [*values[:start], Items.of(*values[start:stop]), *values[stop:]]
    if len(values) == count and (exact or count > 1):
        return list(values)
    if not exact and len(values) == 1:
        return tables.unpack(m, values[0], count)
    return [Thing() for _ in starred]
