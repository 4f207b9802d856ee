"""What the installed libraries really have."""

import inspect
import pkgutil
from importlib import import_module

from sklearn.base import BaseEstimator
from sklearn.experimental import enable_halving_search_cv, enable_iterative_imputer  # noqa: F401

_NOT_FOR_USERS = {"conftest", "experimental", "externals", "keras", "tensorflow", "tests"}


def exported_by(*module_names: str) -> dict[str, object]:
    """By the dotted names under which a program would import them."""
    modules = map(import_module, module_names)
    return {
        f"{module.__name__}.{name}": getattr(module, name)
        for module in modules
        for name in getattr(module, "__all__", None) or _defined_in(module)
        if hasattr(module, name)
    }


def _defined_in(module) -> list[str]:
    own = inspect.getmembers(module, lambda value: inspect.getmodule(value) is module)
    return [name for name, _ in own if not name.startswith("_")]


def _public_modules(package: str) -> list[str]:
    found = pkgutil.iter_modules(import_module(package).__path__)
    names = {each.name for each in found if not each.name.startswith("_")} - _NOT_FOR_USERS
    return [f"{package}.{name}" for name in sorted(names)]


EXPORTS = exported_by(
    *_public_modules("sklearn"),
    "sklearn",
    "sklearn.feature_extraction.image",
    "sklearn.feature_extraction.text",
    *_public_modules("imblearn"),
    "imblearn",
)
ESTIMATORS = {
    name: kind
    for name, kind in EXPORTS.items()
    if inspect.isclass(kind)
    and issubclass(kind, BaseEstimator)
    and hasattr(kind, "fit")
    and not inspect.isabstract(kind)
}
