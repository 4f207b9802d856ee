"""A throwaway project, and small programs to put in it."""

import json
from pathlib import Path

import pytest

from fitlint.project.run import Report, check_paths
from fitlint.project.scheduling import Execution
from fitlint.project.settings import Options

SPLIT = """\
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures
X, y = load()
X_train, X_test, y_train, y_test = train_test_split(X, y)
"""
SCORE = "Ridge().fit(X_train, y_train).score(X_test, y_test)\n"
SCALE_TRAIN = "scaler = MinMaxScaler()\nX_train = scaler.fit_transform(X_train)\n"
REFIT = "X_test = scaler.fit_transform(X_test)\n"

CLEAN = SPLIT + SCALE_TRAIN + "X_test = scaler.transform(X_test)\n" + SCORE
LEAKY = SPLIT + SCALE_TRAIN + REFIT + SCORE
"""An FL101 error on row 8."""
MISORDERED = CLEAN.replace(
    "X, y = load()", "X, y = load(); X = PolynomialFeatures().fit_transform(X)"
)
"""An FL201 warning on row 4."""

HELPER = """\
from sklearn.preprocessing import MinMaxScaler
def prepare(rows):
    return MinMaxScaler().fit_transform(rows)
"""
HARMLESS_HELPER = "def prepare(rows):\n    return rows\n"
USES_HELPER = (
    SPLIT
    + "from helper import prepare\nX_train = prepare(X_train)\nX_test = prepare(X_test)\n"
    + SCORE
)
"""With HELPER as `helper.py`, an FL102 error on row 8."""


def notebook(*cells: str, language: str = "python") -> str:
    code = [{"cell_type": "code", "metadata": {}, "outputs": [], "source": c} for c in cells]
    metadata = {"kernelspec": {"language": language, "name": language}}
    return json.dumps({"cells": code, "metadata": metadata, "nbformat": 4}, indent=1)


def write(files: dict[str, str | bytes]) -> None:
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def run(*paths: str, execution: Execution | None = None, **options) -> Report:
    return check_paths(paths or ["."], Options(**options), execution or Execution())


def found(report: Report) -> list[tuple[str, int, str]]:
    return [(d.primary.span.path, d.primary.span.row, d.code) for d in report.diagnostics]


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """Each test runs at the top of an empty repository."""
    folder = tmp_path.resolve() / "repository"
    (folder / ".git").mkdir(parents=True)
    monkeypatch.chdir(folder)
    for name in ("FITLINT_CACHE_DIR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return folder
