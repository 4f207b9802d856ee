from collections.abc import Iterator

from fitlint.lineage.events import Unpack
from fitlint.lineage.rows import Role
from fitlint.rules.evidence import Evidence
from fitlint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for unpack in evidence.trace.of(Unpack):
        misplaced = {says: name for name, says, gets in unpack.names if says and says is not gets}
        if len(misplaced) == len(Role):
            yield Finding(
                RULE.code,
                "error",
                unpack.place,
                f"`{misplaced[Role.TRAINING]}` gets test rows, and `{misplaced[Role.HELD_OUT]}` "
                "gets training rows",
                "returns the training part and then the test part of each array in turn",
                "unpack in the order `X_train, X_test, y_train, y_test`",
            )


RULE = Rule(
    code="FL205",
    name="swapped-split",
    severity="error",
    what_it_does="Finds names that unpack a split function in the wrong order: both a training "
    "name and a test name are misplaced.",
    why_it_matters="Either features and targets are confused, and a later line fails with an "
    "error about shapes, or the parts are exchanged, and the model silently trains on the small "
    "one.",
    example="X_train, y_train, X_test, y_test = train_test_split(X, y)\n",
    use_instead="X_train, X_test, y_train, y_test = train_test_split(X, y)\n",
    check=check,
)
