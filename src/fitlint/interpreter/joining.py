"""When the different values that branches leave behind can be taken for one."""

from typing import Any

from fitlint.interpreter.values import (
    NONE,
    Collection,
    Const,
    Contents,
    Statistic,
    Symbol,
    Thing,
    Value,
    is_blank,
)
from fitlint.lineage.data import Data
from fitlint.lineage.rows import Origin


def summarise(contents: list[Any]) -> Any:
    """One content that can stand for them all, or None if they are worth keeping apart."""
    first = contents[0]
    if all(_alike(first, other) for other in contents[1:]):
        return first
    if all(isinstance(each, Const | Symbol) for each in contents):
        return Symbol()
    if all(isinstance(each, Contents) for each in contents):
        return _common_contents(contents)
    if not all(isinstance(each, Value) for each in contents):
        return None
    followed = [each for each in contents if not _is_dull(each)]
    if not followed:
        return Thing()
    # None is kept apart, since later code asks for it.
    is_one = NONE not in contents and all(_alike(followed[0], other) for other in followed)
    return followed[0] if is_one and isinstance(followed[0], Thing) else None


def interest(content: object) -> int:
    """Where not all alternatives can be followed, those with the most fits come first."""
    if isinstance(content, Thing):
        content = content.data.content
    return len(content.fits) if isinstance(content, Data | Statistic) else 0


def _common_contents(contents: list[Contents]) -> Contents | None:
    longest = max(contents, key=lambda each: len(each.values))
    for each in contents:
        differing = (
            pair
            for pair in zip(each.values, longest.values, strict=False)
            if pair[0] is not pair[1]
        )
        if not all(_is_dull(first) and _is_dull(second) for first, second in differing):
            return None
    return longest._replace(exact=False)


def _is_dull(value: Value) -> bool:
    """Whether no finding can depend on telling it from an unknown value."""
    if isinstance(value, Collection):
        contents = value.contents.content
        return isinstance(contents, Contents) and all(map(is_blank, contents.values))
    if isinstance(value, Thing) and isinstance(data := value.data.content, Data):
        return value.model is None and value.prediction is None and _is_anonymous(data)
    return is_blank(value)


def _alike(first: object, second: object) -> bool:
    if first is second:
        return True
    if isinstance(first, Const) and isinstance(second, Const):
        return type(first.value) is type(second.value) and first.value == second.value
    if isinstance(first, Thing) and isinstance(second, Thing):
        ours, theirs = first.data.content, second.data.content
        return isinstance(ours, Data) and _alike(ours, theirs)
    if isinstance(first, Data) and isinstance(second, Data):
        if first.rows != second.rows:
            return _is_anonymous(first) and _is_anonymous(second)
        return _fitted(first) == _fitted(second)
    return False


def _is_anonymous(data: Data) -> bool:
    rows = data.rows
    is_whole = not any(part.selections for part in rows.parts)
    return is_whole and rows.comes_from(Origin.MADE_UP) and not data.fits


def _fitted(data: Data) -> list[object]:
    return [entry for entry in data.history if entry[0].fit]
