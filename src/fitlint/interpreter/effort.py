"""How long the interpreter keeps following code in which nothing happens to data or models."""

_PATIENCE = 400
_SHORT_PATIENCE = 20
_MOST_FRUITLESS = 3_000


class Effort:
    """Counts in statements. In a large code base, most calls lead nowhere that matters."""

    def __init__(self) -> None:
        self.statements = 0
        self._idle_since = 0
        self._fruitless = 0

    def note_event(self) -> None:
        self._idle_since, self._fruitless = self.statements, 0

    def start_afresh(self) -> None:
        """At a top-level statement, or at a function that nobody calls."""
        self._fruitless += max(0, self.statements - self._idle_since - _SHORT_PATIENCE)
        self._idle_since = self.statements

    @property
    def is_out_of_patience(self) -> bool:
        patience = _PATIENCE if self._fruitless < _MOST_FRUITLESS else _SHORT_PATIENCE
        return self.statements - self._idle_since > patience
