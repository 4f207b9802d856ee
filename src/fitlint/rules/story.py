"""Words and notes that the rules about leaking fits have in common."""

from fitlint.diagnostics import Severity
from fitlint.lineage.data import Fit
from fitlint.lineage.events import CrossValidate, Evaluate, Train
from fitlint.lineage.operations import Learning
from fitlint.lineage.places import Place, Site
from fitlint.rules.leaks import Leak
from fitlint.rules.rule import Note, notes

_LONGEST_QUOTE = 40


def quote(site: Site | None, otherwise: str) -> str:
    """The user's own words, if they are short enough to stand in a sentence."""
    text = site.text() if site else ""
    return text if 0 < len(text) <= _LONGEST_QUOTE and "\n" not in text else otherwise


def name_of(fit: Fit) -> str:
    if fit.estimator is None:
        return f"`{quote(fit.place.site, fit.label)}`"
    return f"`{quote(fit.receiver, fit.label)}`"


def is_fitted(fit: Fit) -> str:
    return f"{name_of(fit)} is {'fitted' if fit.estimator else 'computed'}"


def only_checks_columns(leak: Leak) -> bool:
    return leak.fit.operation.learning is Learning.COLUMNS


def refit_severity(leak: Leak) -> Severity:
    return "warning" if only_checks_columns(leak) else "error"


def refit_harm(leak: Leak) -> str:
    if only_checks_columns(leak):
        return "moves no values, but drops the check that both parts have the same columns"
    if leak.fit.operation.learning is Learning.CATEGORIES:
        return (
            "learns the test categories, so its codes or columns can differ from the training ones"
        )
    return f"learns the test {leak.fit.operation.learns}, so one raw value now maps two ways"


def leak_notes(leak: Leak) -> tuple[Note, ...]:
    use, first = leak.holdout.use, leak.training_fit
    used_at = _where_it_parts_from(leak.fit.place, use.place)
    if isinstance(use, CrossValidate):
        return notes((used_at, "holds out a part of those rows"))
    found = notes((leak.holdout.cut_site, "held out here"))
    if first:
        found += notes((first.place, f"learns the training {first.operation.learns}"))
    if isinstance(use, Evaluate):
        found += notes((used_at, "the model is tested on the held-out rows here"))
    elif isinstance(use, Train):
        found += notes((used_at, "the model learns from it"))
    return tuple(note for note in found if note.site != leak.fit.place.site)


def _where_it_parts_from(fit: Place, use: Place) -> Site:
    """A line deep in a helper says less than the call that leads there."""
    return next((site for site in use.chain if site not in fit.chain), use.site)
