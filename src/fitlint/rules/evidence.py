"""A trace, with the analyses of it that several rules share."""

from functools import cached_property

from fitlint.lineage.data import Fit
from fitlint.lineage.events import Trace
from fitlint.rules.holdouts import Holdout, find_holdouts
from fitlint.rules.leaks import Cause, Leak, find_leaks


class Evidence:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace

    @cached_property
    def holdouts(self) -> list[Holdout]:
        return list(find_holdouts(self.trace))

    @cached_property
    def leaks(self) -> dict[Fit, Leak]:
        return find_leaks(self.trace, self.holdouts)

    def leaks_by(self, cause: Cause) -> list[Leak]:
        """Resampling is left out, since it has a rule of its own."""
        return [leak for leak in self.leaks.values() if leak.cause is cause and not leak.resamples]
