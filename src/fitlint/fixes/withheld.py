"""How a repair declines."""

from typing import TypeVar

_T = TypeVar("_T")


class Withheld(Exception):
    """The repair cannot be shown to be right. The message tells the user what is in the way."""


def need(value: _T | None, reason: str) -> _T:
    if not value:
        raise Withheld(reason)
    return value
