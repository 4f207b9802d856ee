"""The events of `train_test_split`, of splitters and of `holdout`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from fitlint.lineage.events import Fate, Release, Split
from fitlint.lineage.operations import Effect
from fitlint.lineage.places import Place
from fitlint.lineage.rows import Role, Side
from fitlint.runtime.arrays import Positions, shape_of
from fitlint.runtime.context import Entry, Frame, thread
from fitlint.runtime.fingerprints import fingerprint
from fitlint.runtime.session import Session
from fitlint.runtime.tables import Order, SeenCut, Table

_CUTS_KEPT = 64
_SPLITS_KEPT = 8
_SEED_LENGTH = 3
_FOLDS_FOLLOWED = 256
"""Leave-one-out over a large table would otherwise hash a sample for every row."""


def observe_split(entry: Entry, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    """`train_test_split`."""
    parts = function(*args, **kwargs)
    lengths = [shape_of(part).rows or 0 for part in parts[:2]]
    if not all(lengths):
        return parts
    # A shuffled split is made by a splitter, whose indices were overheard.
    overheard = thread.frame.folds if thread.frame else []
    training, held = overheard[0] if overheard else map(np.arange, lengths)
    ledger = entry.session.ledger
    tables = [ledger.identify(array) for array in args]
    cut = _cut(entry, tables, training, held, random=bool(overheard), folds=False)
    for offset, side in enumerate(cut.sides):
        order = Order()
        for table, part in zip(tables, parts[offset::2], strict=True):
            ledger.remember(_side_of(table, side, order, fingerprint(part)), part)
    for table in tables:
        if entry.session.has_models or not table.data.history:
            continue
        # A table in which only some columns were prepared may yet lose just those.
        history = tuple(entry for entry in table.data.history if entry[1] is None)
        data = table.data._replace(history=history, rows=table.data.rows.select(cut.sides[0]))
        release = Release(entry.place, data, Fate.SPLIT)
        if data.has(Effect.OVERSAMPLE):
            entry.questions.append(release)
        elif data.fits:  # They may yet be only clustered or plotted.
            entry.session.split_outputs.append(release)
    return parts


def observe_splitter(
    session: Session, splitter: Any, folds: Iterator[Any], arrays: Sequence[Any]
) -> Iterator[Any]:
    """Makes the parts of each fold known before the caller takes them."""
    entry = Entry.at(session, "split")
    is_single = getattr(splitter, "n_splits", None) == 1
    arrays = [array for array in arrays if shape_of(array).rows]
    tables = [session.ledger.identify(array) for array in arrays]
    for number, fold in enumerate(_out_of_sight(entry, folds)):
        if tables and number < _FOLDS_FOLLOWED and thread.session is session:
            training, held = map(np.asarray, fold)
            cut = _cut(entry, tables, training, held, random=False, folds=not is_single)
            for side, positions in zip(cut.sides, (training, held), strict=True):
                order = Order()
                for table, array in zip(tables, arrays, strict=True):
                    made = fingerprint(array, positions)
                    session.ledger.remember(_side_of(table, side, order, made))
            entry.conclude()
            entry.events.clear()
        yield fold


def overhear(frame: Frame, folds: Iterator[Any]) -> Iterator[Any]:
    for fold in folds:
        frame.folds[:] = [fold]
        yield fold


def _out_of_sight(entry: Entry, folds: Iterator[Any]) -> Iterator[Any]:
    """A repeated splitter uses another one."""
    while True:
        outer, thread.frame = thread.frame, Frame(entry)
        try:
            fold = next(folds, None)
        finally:
            thread.frame = outer
        if fold is None:
            return
        yield fold


def _cut(
    entry: Entry,
    tables: Sequence[Table],
    training: Positions,
    held: Positions,
    *,
    random: bool,
    folds: bool,
) -> SeenCut:
    """The same rows, divided in the same way, are one cut however often it is made."""
    cuts, place = entry.session.cuts, entry.place
    key = (tables[0].data.rows, hash(training.tobytes()), hash(held.tobytes()), folds)
    cut = cuts.pop(key, None)
    if cut is None:
        # Shuffles with one seed start alike, whether it was given or set globally.
        cut = SeenCut(random, folds, seed=tuple(held[:_SEED_LENGTH].tolist()))
        for role in (Role.TRAINING, Role.HELD_OUT):
            cut.add_side(role, None)
    cuts[key] = cut
    if len(cuts) > _CUTS_KEPT:
        del cuts[next(iter(cuts))]
    if len(cut.splits) > _SPLITS_KEPT:
        cut.splits.clear()
    for side in cut.sides:
        side.site = place.site
    for table in tables:
        cut.splits[table.data.rows] = Split(place, cut, table.data)
    entry.events.append(Split(place, cut, tables[0].data))
    return cut


def _side_of(table: Table, side: Side, order: Order, made: Any) -> Table:
    data = table.data._replace(rows=table.data.rows.select(side))
    return Table(made, data, order, table.maker, table.inherited)


def declare_held_out(table: Table, place: Place) -> None:
    first, *others = table.data.rows.parts
    if not others and not first.selections:
        first.source.role, first.source.site = Role.HELD_OUT, place.site
    elif table.data.rows.role is not Role.HELD_OUT:
        side = SeenCut(random=False).add_side(Role.HELD_OUT, place.site)
        table.data = table.data._replace(rows=table.data.rows.select(side))
