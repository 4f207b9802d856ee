"""Diagnostics as text, for people and for programs. Nothing here opens a checked file."""

from collections.abc import Sequence
from importlib import import_module

from fitlint.diagnostics import Diagnostic

_FOR_PEOPLE = ("full", "concise")
FORMATS = (*_FOR_PEOPLE, "json", "sarif", "github", "gitlab")
"""Each names a module of this package, which is imported only when it is asked for."""


def render(diagnostics: Sequence[Diagnostic], format: str, *, colour: bool) -> str:
    """The whole report, in the given order. It is empty or ends with a line end."""
    if format not in FORMATS:
        raise ValueError(f"unknown output format {format!r}: choose from {', '.join(FORMATS)}")
    module = import_module(f"{__name__}.{format}")
    options = {"colour": colour} if format in _FOR_PEOPLE else {}
    report: str = module.render(diagnostics, **options)
    return report
