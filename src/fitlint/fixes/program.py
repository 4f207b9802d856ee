"""One analysed file, as both its events and its syntax."""

import ast
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property

from fitlint import catalog
from fitlint.catalog.entries import Meaning
from fitlint.fixes.editing import Editor
from fitlint.fixes.nodes import method_of, receiver_of
from fitlint.fixes.outline import Outline
from fitlint.fixes.withheld import Withheld
from fitlint.lineage.data import Estimator, Fit
from fitlint.lineage.events import Trace, Train, Transform
from fitlint.lineage.places import Site
from fitlint.rules.holdouts import Holdout, find_holdouts
from fitlint.source.parsing import Parsed

_WITHOUT_TRANSFORM = ("TSNE", "MDS", "ClassicalMDS", "SpectralEmbedding")
_REJECT_NEW_CATEGORIES = ("LabelEncoder", "OneHotEncoder", "OrdinalEncoder")


class Program:
    def __init__(self, parsed: Parsed, trace: Trace) -> None:
        self.trace = trace
        self.outline = Outline(parsed)
        self.fits = trace.of(Fit)
        self.statement_key = cache(_statement_key)

    def close(self) -> None:
        """Breaks the cycles that would keep the file's trees alive until a collection."""
        for statement in self.outline.statements:
            statement.block.clear()

    @cached_property
    def holdouts(self) -> list[Holdout]:
        return list(find_holdouts(self.trace))

    @cached_property
    def _fits_by_call(self) -> dict[ast.Call | None, list[Fit]]:
        found = defaultdict(list)
        for fit in self.fits:
            found[self.outline.find_call(fit.place.site)].append(fit)
        return found

    @cached_property
    def _applied_by_call(self) -> dict[ast.Call | None, list[Fit]]:
        found = defaultdict(list)
        for event in self.trace.of(Transform):
            if (fit := event.step.fit) and fit.estimator:
                found[self.outline.find_call(event.place.site)].append(fit)
        return found

    @cached_property
    def _applications(self) -> dict[Fit | None, list[Transform]]:
        found = defaultdict(list)
        for event in self.trace.of(Transform):
            found[event.step.fit].append(event)
        return found

    def fits_of(self, call: ast.Call) -> list[Fit]:
        """One for each step that the call fits, each time that it runs."""
        return self._fits_by_call.get(call, [])

    def applications(self, fit: Fit) -> list[Transform]:
        return self._applications.get(fit, [])

    def fits_applied_by(self, call: ast.Call) -> list[Fit]:
        """Those of transformer objects."""
        return self._applied_by_call.get(call, [])

    def applies_transformer(self, call: ast.Call) -> bool:
        return call in self._applied_by_call

    def meaning(self, call: ast.Call) -> Meaning | None:
        """What the catalog says of the function or the table method that is called."""
        dotted = self.outline.dotted(call.func)
        entry = catalog.entry_of(dotted) if dotted else catalog.METHODS.get(method_of(call) or "")
        return entry.meaning if entry else None

    def subject(self, call: ast.Call) -> ast.expr | None:
        """The data that a statistic is taken of: `a` in both `a.mean()` and `np.mean(a)`."""
        if self.meaning(call) is not Meaning.STATISTIC:
            return None
        return next(iter(call.args), None) if self.outline.dotted(call.func) else receiver_of(call)

    def need_transform(self, editor: Editor, fits: Iterable[Fit]) -> None:
        """These objects are about to get rows that they were not fitted on."""
        trainings = {event.place.site for event in self.trace.of(Train)}
        for fit in fits:
            if fit.estimator is None:
                continue
            kind = fit.estimator.kind
            if kind in _WITHOUT_TRANSFORM:
                raise Withheld(f"`{kind}` cannot transform new rows; choose a method that can")
            if fit.place.site in trainings:
                raise Withheld("the same call also trains a model")
            policy = fit.estimator.parameters.get("handle_unknown", "error")
            if kind in _REJECT_NEW_CATEGORIES and policy == "error":
                warning = f"`{kind}` will raise an error for a category that the training rows lack"
                editor.remark(warning, can_raise=True)


def _statement_key(site: Site) -> tuple[int | None, range]:
    return site.span().cell, site.statement_rows()


def owner_of(fit: Fit) -> Estimator | None:
    """The object whose method was called."""
    return fit.container or fit.estimator
