from collections.abc import Iterator

from fitlint.rules import story
from fitlint.rules.evidence import Evidence
from fitlint.rules.leaks import Cause
from fitlint.rules.rule import Finding, Rule

_HELD_OUT = (
    "the test rows are oversampled",
    "the score is then taken on invented and repeated rows",
    "resample the training rows only",
)
_WORDS = {
    Cause.BEFORE_SPLIT: (
        "rows are oversampled before the split",
        "copies or blends of one row end up on both sides",
        "split first, and resample the training rows only",
    ),
    Cause.OUTSIDE_FOLDS: (
        "rows are oversampled before some are held out for validation",
        "copies or blends of one row end up on both sides",
        "resample the training part of each fold, for instance in a pipeline that takes samplers",
    ),
    Cause.REFIT: _HELD_OUT,
    Cause.OWN_FIT: _HELD_OUT,
}


def check(evidence: Evidence) -> Iterator[Finding]:
    for leak in evidence.leaks.values():
        if leak.resamples:
            told = story.leak_notes(leak._replace(training_fit=None))
            yield Finding(RULE.code, "error", leak.fit.place, *_WORDS[leak.cause], told, leak)


RULE = Rule(
    code="FL105",
    name="resample-before-split",
    severity="error",
    what_it_does="Finds rows that are oversampled before a split or a cross-validation, and "
    "held-out rows that are oversampled.",
    why_it_matters="Copies of a row, or blends of it with its neighbours, land on both sides. The "
    "model is then tested on rows that it has in effect seen, in a class balance that it will "
    "never meet.",
    example="""\
X, label = SMOTE().fit_resample(X, y > 18)
X_train, X_test, y_train, y_test = train_test_split(X, label)
LogisticRegression().fit(X_train, y_train).score(X_test, y_test)
""",
    use_instead="""\
X_train, X_test, y_train, y_test = train_test_split(X, y > 18)
X_train, y_train = SMOTE().fit_resample(X_train, y_train)
LogisticRegression().fit(X_train, y_train).score(X_test, y_test)
""",
    check=check,
)
