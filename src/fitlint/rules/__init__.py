"""The rules. They read a trace, and know no syntax and no library names."""

from fitlint.lineage.events import Trace
from fitlint.rules import (
    expand_before_scale,
    fit_before_split,
    fit_on_test,
    fit_outside_cv,
    preprocessing_mismatch,
    resample_before_split,
    scaled_bias_column,
    second_transformer,
    shape_mismatch,
    squeezed_range,
    swapped_split,
    train_on_test,
    transform_before_fit,
    unscaled_features,
)
from fitlint.rules.evidence import Evidence
from fitlint.rules.rule import Finding, Rule

RULES: tuple[Rule, ...] = (
    fit_on_test.RULE,
    second_transformer.RULE,
    fit_before_split.RULE,
    fit_outside_cv.RULE,
    resample_before_split.RULE,
    train_on_test.RULE,
    expand_before_scale.RULE,
    preprocessing_mismatch.RULE,
    transform_before_fit.RULE,
    scaled_bias_column.RULE,
    swapped_split.RULE,
    shape_mismatch.RULE,
    squeezed_range.RULE,
    unscaled_features.RULE,
)


def find(trace: Trace) -> list[Finding]:
    """All findings. One site has several if it is reached along several paths."""
    evidence = Evidence(trace)
    return [finding for rule in RULES for finding in rule.check(evidence)]
