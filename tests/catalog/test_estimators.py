"""Every estimator of scikit-learn and imbalanced-learn is in the catalog as what it is."""

import inspect

import numpy as np
import pytest
from catalog.installed import ESTIMATORS, EXPORTS
from scipy import sparse, stats
from sklearn.linear_model import LogisticRegression, Ridge

from fitlint import catalog
from fitlint.catalog.entries import GIVEN, Meaning
from fitlint.lineage.operations import Effect, Learning

pytestmark = pytest.mark.filterwarnings("ignore")

TRANSFORMERS = {Meaning.TRANSFORMER, Meaning.FUNCTION_TRANSFORMER}
COMPOSITES = {Meaning.SEQUENCE, Meaning.BRANCHES, Meaning.SEARCH}
MODELS = {Meaning.MODEL, Meaning.CLUSTERER}
UNKNOWN_ON_PURPOSE = {"sklearn.frozen.FrozenEstimator"}
"""Its `fit` does nothing, so it must not be taken for a model or a transformer."""


def short(name):
    return name.rpartition(".")[2]


def has(kind, *methods):
    return any(hasattr(kind, method) for method in methods)


@pytest.mark.parametrize("name", sorted(ESTIMATORS.keys() - UNKNOWN_ON_PURPOSE))
def test_it_is_classified_by_what_it_can_do(name):
    kind, entry = ESTIMATORS[name], catalog.entry_of(name)
    allowed = set(COMPOSITES)
    transforms = has(kind, "transform", "fit_transform", "fit_resample")
    if transforms:
        allowed |= TRANSFORMERS
    if has(kind, "predict") or not transforms:
        allowed |= MODELS
    assert entry is not None
    assert entry.meaning in allowed
    if entry.meaning in TRANSFORMERS:
        resamples = entry.operation.effect in (Effect.OVERSAMPLE, Effect.UNDERSAMPLE)
        assert resamples == has(kind, "fit_resample")


def numbers(seed):
    """Positive, and different in location, spread, shape and which columns tell the class."""
    random = np.random.default_rng(seed)
    labels = (np.arange(60) % 4 == 0).astype(int)
    table = random.gamma(1 + seed, 1 + seed, (60, 6))
    table[:, seed] += 3 * labels * table[:, seed].std()
    table[:, 5 - seed] *= 0.01
    return table, labels


def changed(change):
    return lambda seed: (change(numbers(seed)[0], seed), numbers(seed)[1])


def with_gaps(table, seed):
    table[::5, seed] = np.nan
    return table


def words(table, seed):
    return [[f"word{int(value) % 9}" for value in row[: 2 + seed]] for row in table / (3 - seed)]


SAMPLES_FOR = {
    changed(with_gaps): "SimpleImputer KNNImputer IterativeImputer MissingIndicator",
    changed(lambda t, seed: (t > 1) * (1 + seed)): "OrdinalEncoder OneHotEncoder TargetEncoder",
    changed(lambda t, seed: np.arange(60) % 3 + seed): "LabelEncoder LabelBinarizer",
    changed(lambda t, seed: [{f"{seed}": row[0]} for row in t]): "DictVectorizer FeatureHasher",
    changed(lambda t, seed: [[n % 3 + seed] for n in range(60)]): "MultiLabelBinarizer",
    changed(lambda t, seed: [" ".join(row) for row in words(t, seed)]): "CountVectorizer "
    "TfidfVectorizer HashingVectorizer",
    changed(lambda t, seed: np.floor(t)): "TfidfTransformer",
    changed(lambda t, seed: t @ t.T): "KernelCenterer",
    changed(lambda t, seed: t.reshape(60, 2, 3)): "PatchExtractor",
}
SAMPLES = {name: make for make, names in SAMPLES_FOR.items() for name in names.split()}

ARGUMENTS = {
    "CCA": {"n_components": 1},
    "FeatureHasher": {"n_features": 16},
    "HashingVectorizer": {"n_features": 16},
    "GaussianRandomProjection": {"n_components": 2},
    "MDS": {"max_iter": 5},
    "PLSCanonical": {"n_components": 1},
    "PLSSVD": {"n_components": 1},
    "PatchExtractor": {"patch_size": (2, 2)},
    "RFE": {"estimator": Ridge(), "n_features_to_select": 1},
    "RFECV": {"estimator": Ridge(), "cv": 2},
    "RadiusNeighborsTransformer": {"radius": 5},
    "RandomTreesEmbedding": {"n_estimators": 2},
    "SelectFromModel": {"estimator": Ridge()},
    "SelectKBest": {"k": 1},
    "GenericUnivariateSelect": {"mode": "k_best", "param": 1},
    "SequentialFeatureSelector": {"estimator": Ridge(), "n_features_to_select": 1, "cv": 2},
    "SparseCoder": {"dictionary": np.eye(6)},
    "SparseRandomProjection": {"n_components": 2},
    "TSNE": {"perplexity": 5, "max_iter": 250},
    "VarianceThreshold": {"threshold": 0.1},
    **{
        name: {"n_components": 2, "max_iter": 3}
        for name in ["DictionaryLearning", "MiniBatchDictionaryLearning", "SparsePCA"]
    },
    "MiniBatchSparsePCA": {"n_components": 2, "max_iter": 3},
    "SMOTENC": {"categorical_features": [5]},
    "KMeansSMOTE": {"cluster_balance_threshold": 0, "kmeans_estimator": 1},
    "InstanceHardnessThreshold": {"estimator": LogisticRegression()},
}
"""Those that are required, or without which it is slow or keeps everything."""

GIVEN_VALUES = {
    "categories": [[0, 1, 2]] * 6,
    "classes": [0, 1, 2, 3],
    "feature_range": (1, 2),
    "vocabulary": ["word0", "word1", "word2"],
}


def configurations(names):
    """Each with its defaults, and with each parameter that the catalog says changes it."""
    for name, subject in names.items():
        entry = catalog.entry_of(name)
        yield pytest.param(name, {}, id=short(name))
        for parameter, value, _ in entry.variants:
            if parameter in inspect.signature(subject).parameters:
                given = GIVEN_VALUES[parameter] if value is GIVEN else value
                yield pytest.param(name, {parameter: given}, id=f"{short(name)}-{parameter}")


def listed_as(meanings, names):
    entries = {name: catalog.entry_of(name) for name in names}
    return {name: names[name] for name, e in entries.items() if e and e.meaning in meanings}


def build(name, parameters):
    arguments = ARGUMENTS.get(short(name), {}) | parameters
    if arguments.get("prefit"):
        arguments["estimator"] = Ridge().fit(*numbers(0))
    estimator = ESTIMATORS[name](**arguments)
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=0)
    return estimator


def is_same(first, second):
    first, second = (
        (each.toarray() if sparse.issparse(each) else np.asarray(each)).astype(float)
        for each in (first, second)
    )
    return first.shape == second.shape and np.allclose(first, second, equal_nan=True)


STEPS = listed_as(TRANSFORMERS, ESTIMATORS)
SAMPLERS = {name: kind for name, kind in STEPS.items() if has(kind, "fit_resample")}


@pytest.mark.parametrize(
    ("name", "parameters"), list(configurations({n: STEPS[n] for n in STEPS if n not in SAMPLERS}))
)
def test_only_a_learned_step_depends_on_the_rows_of_its_fit(name, parameters):
    make = SAMPLES.get(short(name), numbers)
    probe = make(0)[0]

    def output_after_fit_on(seed):
        step, (rows, labels) = build(name, parameters), make(seed)
        if not has(step, "transform"):  # An embedding, which can only get the probe among its rows.
            return step.fit_transform(np.vstack([probe[:9], rows]))[:9]
        if "X" not in inspect.signature(step.fit).parameters and "Vectorizer" not in name:
            step.fit(rows)
        else:
            step.fit(rows, labels)
        return step.transform(probe)

    first = output_after_fit_on(0)
    assert is_same(first, output_after_fit_on(0))  # Chance alone makes no difference.
    learning = catalog.operation_of(name, parameters).learning
    try:
        depends = not is_same(first, output_after_fit_on(1))
    except ValueError:
        assert learning is Learning.CATEGORIES  # It refuses what its fit did not see.
    else:
        assert depends == (learning not in (Learning.NOTHING, Learning.COLUMNS))


FUNCTIONS = listed_as(
    {Meaning.FIT_AND_APPLY},
    EXPORTS | {"scipy.stats.zscore": stats.zscore, "scipy.stats.gzscore": stats.gzscore},
)


@pytest.mark.parametrize(("name", "parameters"), list(configurations(FUNCTIONS)))
def test_only_a_learning_function_lets_one_row_move_another(name, parameters):
    (probe, _), function = numbers(0), FUNCTIONS[name]
    outputs = [function(np.vstack([probe, numbers(n)[0]]), **parameters)[:60] for n in (1, 2)]
    assert is_same(*outputs) == (
        catalog.operation_of(name, parameters).learning is Learning.NOTHING
    )


@pytest.mark.parametrize("name", SAMPLERS)
def test_only_an_oversampler_adds_rows(name):
    rows, labels = numbers(0)
    rows[:, 0] -= 2 * labels  # The classes overlap, so that there are borders to work on.
    _, resampled = build(name, {}).fit_resample(rows, labels)
    oversamples = catalog.operation_of(name, {}).effect is Effect.OVERSAMPLE
    assert (resampled.sum() > labels.sum()) == oversamples


@pytest.mark.parametrize(
    ("name", "parameters"),
    list(
        configurations(
            {n: STEPS[n] for n in STEPS if short(n).endswith(("Scaler", "PolynomialFeatures"))}
        )
    ),
)
def test_what_becomes_of_a_constant_column(name, parameters):
    rows = np.column_stack([np.full(60, 7), numbers(0)[0]])
    output = build(name, parameters).fit_transform(rows)
    operation = catalog.operation_of(name, parameters)
    assert operation.centres == (output[:, 0] == 0).all()
    if operation.effect is Effect.EXPAND:
        assert operation.adds_constant == (output[:, 0] == 1).all()
