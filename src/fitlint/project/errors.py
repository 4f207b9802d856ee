"""The error for a run that cannot start."""

from collections.abc import Iterable


class SettingsError(ValueError):
    """A setting, an option or a baseline is wrong. The message is one line that names it."""


def unknown(kind: str, given: str, known: Iterable[str]) -> str:
    """Says that a word is unknown, and which one may have been meant."""
    from difflib import get_close_matches

    close = get_close_matches(given, list(known), n=1, cutoff=0.75)
    return f"unknown {kind} `{given}`" + (f"; did you mean `{close[0]}`?" if close else "")
