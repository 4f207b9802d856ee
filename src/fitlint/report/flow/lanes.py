"""Which rows of a trace are for training and which are held out."""

from enum import Enum
from itertools import combinations

from fitlint.lineage.events import Evaluate, Split, Trace
from fitlint.lineage.rows import Origin, Part, Role, Rows, Selection, Side
from fitlint.rules.holdouts import is_held_out


class Lane(Enum):
    ALL = "all"
    TRAINING = "training"
    HELD_OUT = "held-out"
    MIXED = "training + held-out"
    SOME = "some"
    MADE_UP = "made-up"


class Lanes:
    """Rows that were cut by hand, or loaded apart, have no role until a model uses them."""

    def __init__(self, trace: Trace) -> None:
        pairs = dict.fromkeys(
            (event.training.features.rows, event.features.rows)
            for event in trace.of(Evaluate)
            if event.training and not event.features.rows.comes_from(Origin.MADE_UP)
        )
        apart = [(fitted, used) for fitted, used in pairs if is_held_out(used, fitted)]
        self._uses = {
            Lane.HELD_OUT: Rows.union(used for _, used in apart),
            Lane.TRAINING: Rows.union(fitted for fitted, _ in apart),
        }
        self._split_sources = {part.source for s in trace.of(Split) for part in s.input.rows.parts}
        parts = Rows.union(self._uses.values()).parts
        selections = {selection for part in parts for selection in part.selections}
        self._cuts_by_hand = {
            selection
            for first, second in combinations(selections, 2)
            if first.excludes(second) or second.excludes(first)
            for selection in (first, second)
        }

    def cuts(self, part: Part) -> set[Selection]:
        """The selections that divide rows between the paths, without mere filters."""
        return {s for s in part.selections if isinstance(s, Side) or s in self._cuts_by_hand}

    def of(self, rows: Rows) -> Lane:
        lanes = {self._of_part(part) for part in rows.parts}
        if len(lanes) > 1:
            lanes.discard(Lane.MADE_UP)
        if {Lane.TRAINING, Lane.HELD_OUT} <= lanes:
            return Lane.MIXED
        if lanes == {Lane.TRAINING} and all(map(self._awaits_split, rows.parts)):
            return Lane.ALL
        return lanes.pop() if len(lanes) == 1 else Lane.SOME

    def _awaits_split(self, part: Part) -> bool:
        """A file named `train.csv` is often where the held-out rows come from too."""
        return part.source in self._split_sources and not self.cuts(part)

    def _of_part(self, part: Part) -> Lane:
        if part.role:
            return Lane.TRAINING if part.role is Role.TRAINING else Lane.HELD_OUT
        for lane, rows in self._uses.items():
            if rows.covers(Rows((part,))):
                return lane
        if self.cuts(part):
            return Lane.SOME
        return Lane.MADE_UP if part.source.origin is Origin.MADE_UP else Lane.ALL
