"""How findings reach the watched code."""

from collections.abc import Sequence

from sklearn.exceptions import NotFittedError

from fitlint.diagnostics import Diagnostic
from fitlint.report import render


class _Reported(Exception):
    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(tuple(diagnostics))
        self.diagnostics = tuple(diagnostics)
        self.code = self.diagnostics[0].code

    def __str__(self) -> str:
        return render(self.diagnostics, "full", colour=False).rstrip()


class FitlintError(_Reported, AssertionError):
    """One or more findings of severity error. `code` is that of the first, such as "FL101"."""


class FitlintWarning(_Reported, UserWarning):
    """A finding that does not stop the program. `code` is that of its rule."""


class FitlintValueError(FitlintError, ValueError):
    """Keeps the type and the words of scikit-learn's own exception, for code that handles it."""

    def __str__(self) -> str:
        report = super().__str__()
        return f"{report}\n\n{self.__cause__}" if self.__cause__ else report


class FitlintNotFittedError(FitlintValueError, NotFittedError):  # type: ignore[misc]
    pass


def error_class(explained: ValueError | None) -> type[FitlintError]:
    if explained is None:
        return FitlintError
    return FitlintNotFittedError if isinstance(explained, NotFittedError) else FitlintValueError
