"""The catalog's names and parameters are those of the installed libraries."""

import inspect
from importlib.util import find_spec
from itertools import chain

import numpy as np
import pandas as pd
import pytest
from catalog.installed import ESTIMATORS, EXPORTS, exported_by
from pandas.api.typing import DataFrameGroupBy
from scipy import sparse

from fitlint import catalog
from fitlint.catalog import imbalanced_learn, numpy, pandas, scale_sensitivity, scikit_learn, scipy
from fitlint.catalog.entries import Meaning

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

LIBRARIES = {
    "sklearn": scikit_learn.LIBRARY,
    "imblearn": imbalanced_learn.LIBRARY,
    "numpy": numpy.LIBRARY,
    "pandas": pandas.LIBRARY,
    "scipy": scipy.LIBRARY,
}
INSTALLED = EXPORTS | exported_by(
    "numpy",
    "numpy.linalg",
    "numpy.random",
    "pandas",
    "scipy.io",
    "scipy.sparse",
    "scipy.stats",
    "scipy.stats.mstats",
)
TABLES = {
    "numpy": [np.ndarray, np.matrix],
    "pandas": [pd.DataFrame, pd.Series, DataFrameGroupBy, pd.plotting.PlotAccessor],
    "scipy": [sparse.csr_matrix],
}

# Checked code may use any release. These were removed, will be, or came late.
OTHER_RELEASES = {
    "sklearn": "ClassicalMDS Imputer RandomizedPCA joblib.dump joblib.load plot_confusion_matrix "
    "plot_precision_recall_curve plot_roc_curve",
    "imblearn": "fit_sample",
    "numpy": "in1d row_stack",
    "pandas": "_append append applymap as_matrix ix",
    "scipy": "",
}
OLD_PARAMETERS = {"n_values"}
OTHER_LIBRARIES = {"feature_names"}
"""Of scikit-learn's data sets, which are read as tables are."""


def spellings(package):
    """As the catalog keys them: by the last component, or by the last two."""
    for dotted, value in INSTALLED.items():
        if dotted.startswith(f"{package}."):
            *_, module, name = dotted.split(".")
            members = dir(value) if inspect.isclass(value) else ()
            yield from (name, f"{module}.{name}", *members, *(f"{name}.{m}" for m in members))


@pytest.mark.parametrize("package", LIBRARIES)
def test_names_exist(package):
    missing = LIBRARIES[package].names.keys() - set(spellings(package))
    assert missing <= set(OTHER_RELEASES[package].split())


@pytest.mark.parametrize("package", LIBRARIES)
def test_modules_exist(package):
    library = LIBRARIES[package]
    for name in {*library.modules, *library.classes}:
        assert find_spec(f"{package}.{name}") or find_spec(f"{package}.metrics.{name}")


@pytest.mark.parametrize("package", LIBRARIES)
def test_methods_and_attributes_exist(package):
    library = LIBRARIES[package]
    kinds = TABLES.get(package) or ESTIMATORS.values()
    present = set(chain.from_iterable(map(dir, kinds)))
    missing = {*library.methods, *library.attributes, *library.verbs} - present
    missing -= library.names.keys()  # One table may serve for both functions and methods.
    missing -= OTHER_LIBRARIES
    assert missing <= set(OTHER_RELEASES[package].split())


def test_scale_sensitive_classes_exist():
    listed = {*scale_sensitivity.SENSITIVITY, *scale_sensitivity.RANGE_SCALERS}
    assert listed <= set(spellings("sklearn"))


def described():
    for name, value in INSTALLED.items():
        if entry := catalog.entry_of(name):
            yield name, entry, value


@pytest.mark.parametrize("name", [name for name, entry, _ in described() if entry.positional])
def test_positional_parameters_lead_the_signature(name):
    expected = catalog.entry_of(name).positional
    leading = list(inspect.signature(INSTALLED[name]).parameters)[: len(expected)]
    assert tuple(leading) == expected


def test_each_variant_is_about_a_real_parameter():
    """Classes that are listed together share their variants, so one of them must take it."""
    taken = {}
    for _, entry, value in described():
        for variant in entry.variants:
            taken.setdefault((id(entry.variants), variant.parameter), []).append(
                variant.parameter in inspect.signature(value).parameters
            )
    assert {parameter for (_, parameter), by in taken.items() if not any(by)} <= OLD_PARAMETERS


@pytest.mark.parametrize(
    "name", [name for name, entry, _ in described() if entry.meaning is Meaning.CROSS_VALIDATE]
)
def test_features_and_target_are_where_the_catalog_expects_them(name):
    entry, parameters = catalog.entry_of(name), list(inspect.signature(INSTALLED[name]).parameters)
    for position, names in (entry.features, entry.target):
        assert parameters[position] in names
