"""Split functions and splitters, whose results are training or held-out rows by position."""

from collections.abc import Hashable, Sequence
from functools import partial
from itertools import pairwise

import libcst as cst

from fitlint.interpreter.libraries import indexing, rows, storage, tables
from fitlint.interpreter.libraries.naming import role_of
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import NONE, Const, Contents, Items, Slice, Splitter, Thing, Value
from fitlint.lineage.data import Data
from fitlint.lineage.events import Fate, Unpack
from fitlint.lineage.operations import RESAMPLING
from fitlint.lineage.rows import Cut, Origin, Role, Rows, Side, Source

_ROLES = (Role.TRAINING, Role.HELD_OUT)
_ALL_FOLDS = "folds"
"""Stands for the seed of any splitter, since two of them may well give the same folds."""


class SplitResult(Items):
    __slots__ = ("place", "sides", "statement")

    def __init__(self, m: Machine, call: Call, parts: Sequence[Value], sides: list[Side]) -> None:
        super().__init__(Contents(tuple(parts)))
        self.sides = sides
        self.place = m.place(call.node)
        self.statement = m.frame.statement


def _sides(m: Machine, node: cst.CSTNode, key: Hashable, count: int, cut: Cut) -> list[Side]:
    """A cut that is repeatable is the same as an earlier one with its key."""
    cut = m.intern(("cut", key), lambda: cut) if cut.seed is not None or not cut.random else cut
    if cut.sides:
        return [Side(m.site(node), cut, _ROLES[each > 0], each) for each in range(count)]
    return [cut.add_side(_ROLES[each > 0], m.site(node)) for each in range(count)]


def _parts(m: Machine, call: Call, value: Value, sides: list[Side]) -> list[Value]:
    def side_of(side: Side, table: Thing) -> Value:
        return Thing(indexing.restricted(m, tables.as_data(m, table, call.node), side, call.node))

    parts = [rows.each_table(m, value, partial(side_of, side), call) for side in sides]
    storage.release(m, parts[0], Fate.SPLIT, call.node)
    return parts


def split_each(m: Machine, call: Call) -> Value:
    arrays = [each for each in call.arguments if not isinstance(each, Const)]
    arrays = arrays or [value for name, value in call.keywords.items() if name in ("X", "y")]
    if not arrays:
        return Thing()
    options = frozenset(
        (name, name == "stratify" or m.token(value))
        for name, value in call.keywords.items()
        if value is not NONE and name != "shuffle"
    )
    shuffles = call.constant(None, "shuffle") is not False
    seed = m.token(call.get(None, "random_state", "seed")) if call.complete else call.node
    data = tables.as_data(m, arrays[0], call.node)
    resamplings = tuple(step for step in data.steps if step.effect in RESAMPLING)
    key = (data.rows, resamplings, shuffles, options)
    sides = _sides(m, call.node, key, len(_ROLES), Cut(random=shuffles, seed=seed))
    parts = [part for array in arrays for part in _parts(m, call, array, sides)]
    return SplitResult(m, call, parts, sides)


def name_sides(m: Machine, result: SplitResult, targets: Sequence[cst.BaseExpression]) -> None:
    nodes = [each.attr if isinstance(each, cst.Attribute) else each for each in targets]
    names = [node.value if isinstance(node, cst.Name) else "" for node in nodes]
    for side, target in zip(result.sides, targets, strict=False):
        if side.site == result.place.site:
            side.site = m.site(target)
    # Rows that are thrown away are not held out: the split only draws a sample.
    is_discarded = all(name and not name.strip("_") for name in names[1::2])
    result.sides[1].role = None if is_discarded else Role.HELD_OUT
    place = result.place if result.statement is m.frame.statement else m.place(targets[0])
    m.emit(Unpack(place, tuple((n, role_of(n), _ROLES[i % 2]) for i, n in enumerate(names))))


def split_by_sizes(m: Machine, call: Call) -> Value:
    dataset, sizes = call.get(0, "dataset") or Thing(), call.get(1, "lengths", "weights")
    count = len(m.contents(sizes).values) if isinstance(sizes, Items) else 0
    seed = m.token(call.get(2, "seed", "generator"))
    key = (tables.as_data(m, dataset, call.node).rows, m.token(sizes), seed)
    sides = _sides(m, call.node, key, max(count, len(_ROLES)), Cut(random=True, seed=seed))
    return Items.of(*_parts(m, call, dataset, sides))


def split_at(m: Machine, call: Call, table: Thing) -> Value:
    points = call.get(1, "indices_or_sections")
    if not isinstance(points, Items) or call.constant(2, "axis"):
        return Items.of(indexing.pick_rows(m, table, Thing(), call.node), exact=False)
    bounds = [NONE, *m.contents(points).values, NONE]
    keys = [Slice(start, stop, NONE) for start, stop in pairwise(bounds)]
    return Items.of(*(indexing.get_item(m, table, key, call.node) for key in keys))


def splitter(m: Machine, call: Call, may_split_once: bool) -> Value:
    splits_once = may_split_once and call.constant(0, "n_splits") == 1
    return Splitter(not splits_once, m.token(call.get(None, "random_state")))


def folds(m: Machine, maker: Splitter, node: cst.CSTNode) -> Items:
    """One pair of index arrays, which stands for all."""
    seed = _ALL_FOLDS if maker.folds else maker.seed
    sides = _sides(m, node, maker, len(_ROLES), Cut(random=True, folds=maker.folds, seed=seed))
    positions = Rows.of(Source("positions", Origin.MADE_UP))
    pair = Items.of(*(Thing(Data(positions.select(side))) for side in sides))
    return Items.of(pair, exact=not maker.folds)
