from collections.abc import Iterator

from fitlint.lineage.events import Evaluate, Train
from fitlint.lineage.operations import Effect
from fitlint.lineage.places import Site
from fitlint.lineage.rows import Role, Rows
from fitlint.rules.evidence import Evidence
from fitlint.rules.rule import Finding, Rule, notes


def check(evidence: Evidence) -> Iterator[Finding]:
    tested = {h.use.training for h in evidence.holdouts if isinstance(h.use, Evaluate)}
    for evaluation in evidence.trace.of(Evaluate):
        training, rows = evaluation.training, evaluation.features.rows
        if not (
            training and evaluation.scored and training.place.in_one_run_with(evaluation.place)
        ):
            continue
        learned = training.features.rows
        if training.model.clusters or not learned.overlaps(rows):
            continue
        by_hand = None if training in tested else _cut_by_hand(evidence, training, rows)
        if rows.role is not Role.HELD_OUT and by_hand is None:
            continue
        if training.model.place is None and training.features.has(Effect.UNKNOWN):
            continue  # Unseen code made the model, and may have held the rows out by itself.
        if learned.role is Role.HELD_OUT and training in tested:
            continue  # It is tested on other rows, so these are its training rows after all.
        cut = _cut_site(rows) or by_hand
        if cut is None and rows.covers(learned):
            continue  # Only a name says that they are held out, and there are no other rows.
        yield Finding(
            RULE.code,
            "error",
            training.place,
            f"`{training.model.label}` is trained on rows that it is then tested on",
            "learns from held-out rows",
            "fit on the training rows; refit on everything only after the last score",
            notes((cut, "held out here"), (evaluation.place, "scored on them here")),
        )


def _cut_by_hand(evidence: Evidence, training: Train, rows: Rows) -> Site | None:
    """Slices and masks have no roles. Of a pair, the one that alone is scored is the test."""
    learned = training.features.rows
    if any(side.role for part in rows.parts for side in part.sides) or rows.covers(learned):
        return None
    scored = (e for e in evidence.trace.of(Evaluate) if e.training is training and e.scored)
    if any(each.features.rows != rows for each in scored):
        return None
    own = rows.shared_selections - learned.shared_selections
    sites = [each.site for each in own if each.is_paired and each.site]
    return max(sites, key=lambda site: site.span()[2:], default=None)


def _cut_site(rows: Rows) -> Site | None:
    sides = (side for part in rows.parts for side in part.sides if side.role is Role.HELD_OUT)
    sites = [side.site for side in sides if side.site]
    return max(sites, key=lambda site: site.span()[2:], default=None)


RULE = Rule(
    code="FL106",
    name="train-on-test",
    severity="error",
    what_it_does="Finds a model that is fitted on rows that it is then scored on as held out.",
    why_it_matters="The score is a training score under another name, and rewards memorising.\n\n"
    "A final refit on all rows is fine as long as it is not scored again.",
    example="""\
X_train, X_test, y_train, y_test = train_test_split(X, y)
Ridge().fit(X, y).score(X_test, y_test)
""",
    use_instead="""\
X_train, X_test, y_train, y_test = train_test_split(X, y)
Ridge().fit(X_train, y_train).score(X_test, y_test)
""",
    check=check,
)
