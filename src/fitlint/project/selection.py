"""What the user means by a rule's code or name."""

from collections.abc import Iterable

from fitlint.project.errors import SettingsError, unknown
from fitlint.rules import RULES
from fitlint.rules.rule import Rule

ALL_CODES = frozenset(rule.code for rule in RULES)

_BY_WORD = {word: rule for rule in RULES for word in (rule.code.lower(), rule.name)}


def rule_for(word: str) -> Rule | None:
    """The rule with this code or name."""
    return _BY_WORD.get(word.lower())


def unknown_rule(word: str) -> str:
    return unknown("rule", word, (rule.name for rule in RULES))


def codes_for(selectors: Iterable[str]) -> frozenset[str]:
    """The codes meant by codes, names, prefixes such as `FL1`, and `ALL`."""
    codes: set[str] = set()
    for selector in selectors:
        prefix = "FL" if selector.upper() == "ALL" else selector.upper()
        if rule := rule_for(selector):
            codes.add(rule.code)
        elif prefix.startswith("FL") and (found := [c for c in ALL_CODES if c.startswith(prefix)]):
            codes.update(found)
        else:
            raise SettingsError(unknown_rule(selector))
    return frozenset(codes)
