"""Traces an array that was made out of sight back to known ones, by its rows or its columns.

Equal rows occur by chance in real data. So only a whole table inside another counts as a relation,
and only among tables whose rows seldom repeat.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from fitlint.lineage.data import Data, Reach, Step
from fitlint.lineage.operations import Effect
from fitlint.lineage.rows import Rows, Source
from fitlint.runtime.fingerprints import Fingerprint, Hashes, Mask, distinct_rows, varied_columns
from fitlint.runtime.measurements import profile
from fitlint.runtime.tables import Order, Picked, Table, new_rows

_MOST_REPEATS = 0.25
_CHANCE_OVERLAP = 0.03
_LEAST_EVIDENCE = 5
"""Sampled rows."""
_MOST_PARTS = 8


class _Match(NamedTuple):
    table: Table
    known: Fingerprint
    found: Mask
    """Which of the known table's sampled rows the new one has."""


def trace_back(value: Any, new: Fingerprint, tables: Sequence[Table]) -> Table:
    """`tables` are those that it may come from, newest first."""
    if by_columns := _from_columns(value, new, tables):
        return by_columns
    alike = [(t, t.fingerprint) for t in tables if t.fingerprint and _can_match(t.fingerprint, new)]
    if not alike:
        return Table(new, Data(new_rows(profile(value)), width=new.width))
    hashes = distinct_rows(value, new)
    matches = [_Match(table, known, known.found_in(hashes)) for table, known in alike]
    related = [match for match in matches if match.found.any()]
    return (
        _from_whole(new, hashes, related)
        or _from_pieces(new, hashes, related)
        or Table(new, Data(new_rows(profile(value), _apart(hashes, matches)), width=new.width))
    )


def is_apart(value: Any, new: Fingerprint, known: Fingerprint) -> bool:
    """Whether two tables of one width share no more rows than chance explains."""
    if not _can_match(known, new):
        return False
    hashes = distinct_rows(value, new)
    return _only_chance_overlap(known, known.found_in(hashes), len(hashes))


def _can_match(known: Fingerprint, new: Fingerprint) -> bool:
    return known.width == new.width and known.repeated_share <= _MOST_REPEATS


def _only_chance_overlap(known: Fingerprint, found: Mask, length: int) -> bool:
    if_nested = len(known.rows) * min(1, length / known.length)
    if if_nested < _LEAST_EVIDENCE and not known.is_complete:
        return False
    shared = len(np.unique(known.rows[found])) if found.any() else 0
    return shared <= if_nested * (_CHANCE_OVERLAP + 1.5 * known.repeated_share)


def _apart(hashes: Hashes, matches: list[_Match]) -> Iterator[Source]:
    for table, known, found in matches:
        first, *others = table.data.rows.parts
        is_raw_source = not (others or first.selections or table.data.history)
        if is_raw_source and _only_chance_overlap(known, found, len(hashes)):
            yield first.source


def _from_whole(new: Fingerprint, hashes: Hashes, matches: list[_Match]) -> Table | None:
    """A slice, a shuffle or a resample of one known table."""
    wholes = [match for match in matches if _holds_all(match, len(hashes))]
    if not wholes:
        return None
    table, known, found = min(wholes, key=lambda m: (m.known.length, len(m.table.data.history)))
    rows = table.data.rows
    if not found.all():
        picked = found & known.unrepeated
        members = [m for m in table.order.members if len(m[0]) == len(found)]
        touched = [member for mask, member in members if (mask & picked).any()]
        rows = (Rows.union(touched) if touched else rows).select(Picked(None, table.order, picked))
    return Table(new, table.data._replace(rows=rows), maker=table.maker)


def _holds_all(match: _Match, length: int) -> bool:
    _, known, found = match
    count = int(found.sum())
    if known.is_complete:
        return count >= length and len(np.unique(known.rows[found])) == length
    share = length / known.length
    if share > 1 or count < _LEAST_EVIDENCE:
        return False
    expected = share * len(found)
    noise = 4 * (expected * (1 - share) * (1 - len(found) / known.length)) ** 0.5
    return bool(expected - noise <= count <= 1.25 * expected + noise)


def _from_pieces(new: Fingerprint, hashes: Hashes, matches: list[_Match]) -> Table | None:
    """Known tables, joined to each other or to new rows."""
    if len(hashes) < new.length * (1 - _MOST_REPEATS):
        return None
    whole = [match for match in matches if match.found.all() and match.known.length < new.length]
    pieces: list[_Match] = []
    taken = np.zeros(len(new.rows), dtype=bool)
    members: list[tuple[Mask, Rows]] = []
    for match in sorted(whole, key=lambda m: (-m.known.length, len(m.table.data.history))):
        rows = match.table.data.rows
        mask = new.found_in(np.sort(match.known.rows))
        if any(rows.overlaps(piece.table.data.rows) for piece in pieces):
            continue
        if (mask & taken).sum() > mask.sum() / 2:
            continue
        pieces.append(match)
        taken |= mask
        members.append((mask, rows))
    if not pieces or sum(len(rows.parts) for _, rows in members) >= _MOST_PARTS:
        return None
    if sum(piece.known.length for piece in pieces) < new.length:
        members.append((~taken, new_rows()))
    data = pieces[0].table.data
    if any(piece.table.data.fits != data.fits for piece in pieces):
        data = Data(data.rows).then(Step(Effect.UNKNOWN), new.width)
    # Only a piece that was hashed in full can be told from the rest.
    order = Order(tuple(members) if all(piece.known.is_complete for piece in pieces) else ())
    return Table(new, data._replace(rows=Rows.union(rows for _, rows in members)), order)


def _from_columns(value: Any, new: Fingerprint, tables: Sequence[Table]) -> Table | None:
    """Columns of known tables, picked, joined or written into a frame."""
    origins = _column_origins(new, tables)
    if not origins:
        return None
    varied = varied_columns(value, new)
    telling = [table for column, (table, _) in origins.items() if varied[column]]
    # Unrelated tables can share a counter or a date, but hardly the result of a fit.
    if len(telling) <= varied.sum() / 2 and not any(table.data.fits for table in telling):
        return None
    rows = Rows.union(table.data.rows for table in telling)
    if len(rows.parts) > _MOST_PARTS:
        rows = telling[0].data.rows
    reaches: dict[Step, set[str]] = {}
    for column, (table, position) in origins.items():
        if varied[column]:
            for step in table.data.pick([str(position)]).steps:
                reaches.setdefault(step, set()).add(str(column))
    history: list[tuple[Step, Reach]] = [
        (step, None if len(reach) == new.width else frozenset(reach))
        for step, reach in reaches.items()
    ]
    # Columns that change too seldom are no evidence, so the steps that reach them are not known.
    effect = Effect.REARRANGE if len(telling) == new.width else Effect.UNKNOWN
    data = Data(rows, tuple(history)).then(Step(effect), new.width)
    return Table(new, data, telling[0].order, telling[0].maker)


def _column_origins(new: Fingerprint, tables: Sequence[Table]) -> dict[int, tuple[Table, int]]:
    """For each column that is known, the newest table that has it, and its position there."""
    wanted = [] if new.columns is None else new.columns.tolist()
    origins: dict[int, tuple[Table, int]] = {}
    for table in tables:
        known = table.fingerprint
        if known is None or known.columns is None or known.length != new.length:
            continue
        positions = {column: position for position, column in enumerate(known.columns.tolist())}
        for column in () if table.inherited is None else table.inherited.tolist():
            positions.pop(column, None)
        for index, column in enumerate(wanted):
            if column in positions:
                origins.setdefault(index, (table, positions[column]))
    return origins
