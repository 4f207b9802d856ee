"""Remembers, within bounds, where the arrays of a session came from."""

import weakref
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from fitlint.lineage.data import Data, Step
from fitlint.lineage.operations import Effect
from fitlint.runtime.arrays import shape_of
from fitlint.runtime.fingerprints import fingerprint
from fitlint.runtime.matching import trace_back
from fitlint.runtime.tables import Table, new_rows

_RECENT = 64
_ALIVE = 128
_FEWEST_ROWS = 5
"""Smaller tables are known by identity only: they equal others by chance, and come in floods."""


class Ledger:
    """An array is known by its values, and where several have the same, by its identity."""

    def __init__(self) -> None:
        self._recent: OrderedDict[Hashable, Table] = OrderedDict()
        self._alive: OrderedDict[int, tuple[weakref.ref[Any], Table]] = OrderedDict()
        self._made_widths: set[int] = set()

    def identify_target(self, value: Any) -> Data | None:
        """A target matters only if it was prepared, and mostly nothing of its width was."""
        return self.identify(value).data if shape_of(value).width in self._made_widths else None

    def identify(self, value: Any) -> Table:
        new = fingerprint(value)
        if new is None:
            return Table(None, Data(new_rows()))
        holder, table = self._alive.get(id(value), (None, None))
        if not (holder and holder() is value and _key(table) == new.key):
            table = self._recent.get(new.key)
        if table is None:
            tables = self._tables()
            equal = [table for table in tables if _key(table) == new.key]
            table = min(equal, key=lambda table: len(table.data.history), default=None)
        table = table or trace_back(value, new, tables)
        self.remember(table, value, supersede=False)
        return table

    def remember(self, table: Table, value: Any = None, *, supersede: bool = True) -> None:
        """`supersede` says whether copies of these values now come from this table."""
        if table.fingerprint is None:
            return
        if table.maker:
            self._made_widths.add(table.fingerprint.width)
        if table.fingerprint.length >= _FEWEST_ROWS:
            key = table.fingerprint.key
            if (earlier := self._recent.get(key)) is None:
                self._recent[key] = table
            elif supersede:
                self._recent[key] = _for_copies(table, earlier)
            self._recent.move_to_end(key)
            if len(self._recent) > _RECENT:
                self._recent.popitem(last=False)
        if value is not None and type(value).__weakrefoffset__:
            self._alive[id(value)] = (weakref.ref(value), table)
            self._alive.move_to_end(id(value))
            if len(self._alive) > 2 * _ALIVE:
                living = [item for item in self._alive.items() if item[1][0]() is not None]
                self._alive = OrderedDict(living[-_ALIVE:])

    def _tables(self) -> list[Table]:
        """Newest first."""
        living = (
            table
            for holder, table in reversed(self._alive.values())
            if holder() is not None
            and table.fingerprint
            and table.fingerprint.length >= _FEWEST_ROWS
        )
        return list(dict.fromkeys((*reversed(self._recent.values()), *living)))


def _for_copies(table: Table, earlier: Table) -> Table:
    """If other steps have made the same values, a copy may have come through either."""
    mine, theirs = (
        [(s.effect, s.fit and s.fit.operation) for s in each.data.steps]
        for each in (table, earlier)
    )
    if not earlier.maker or mine == theirs:
        return table
    return replace(table, data=table.data.then(Step(Effect.UNKNOWN), table.data.width))


def _key(table: Table | None) -> Hashable:
    return table.fingerprint.key if table and table.fingerprint else None
