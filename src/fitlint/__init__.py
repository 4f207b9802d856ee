"""Finds data leakage and ordering mistakes in machine-learning code."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fitlint.api import Diagnostic, Report, SettingsError, check, check_source

__version__ = "0.1.0"

__all__ = ["Diagnostic", "Report", "SettingsError", "check", "check_source"]


def __getattr__(name: str) -> object:
    # Every submodule's import passes through here, and most need none of the linter.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from fitlint import api

    return getattr(api, name)


def load_ipython_extension(ipython: Any) -> None:
    """`%load_ext fitlint`."""
    from fitlint.runtime import notebook

    notebook.load_ipython_extension(ipython)


def unload_ipython_extension(ipython: Any) -> None:
    """`%unload_ext fitlint`."""
    from fitlint.runtime import notebook

    notebook.unload_ipython_extension(ipython)
