"""The steps and splits that programs are made of. Nothing here says which of them leak."""

from typing import NamedTuple

IMPORTS = {
    "imblearn.over_sampling": "SMOTE RandomOverSampler",
    "scipy.stats": "zscore",
    "sklearn.decomposition": "PCA TruncatedSVD",
    "sklearn.feature_selection": "RFE SelectKBest f_classif",
    "sklearn.impute": "KNNImputer SimpleImputer",
    "sklearn.linear_model": "LinearRegression LogisticRegression",
    "sklearn.metrics": "accuracy_score",
    "sklearn.model_selection": "KFold ShuffleSplit train_test_split",
    "sklearn.neighbors": "KNeighborsClassifier",
    "sklearn.pipeline": "make_pipeline",
    "sklearn.preprocessing": "FunctionTransformer KBinsDiscretizer MaxAbsScaler MinMaxScaler "
    "Normalizer PolynomialFeatures QuantileTransformer RobustScaler StandardScaler "
    "minmax_scale normalize scale",
}


class Transformer(NamedTuple):
    constructor: str
    """`{fewer}` is a number of columns below the present one."""


class Formula(NamedTuple):
    """Of the table `{x}`. In `applied`, `{0}` and `{1}` are the statistics."""

    applied: str
    statistics: tuple[str, ...] = ()
    gives_array: bool = False
    """Whether it turns a data frame into an array."""


class Sampler(NamedTuple):
    constructor: str


Step = Transformer | Formula | Sampler

IMPUTERS = (
    Transformer("SimpleImputer()"),
    Transformer("SimpleImputer(strategy='median')"),
    Transformer("SimpleImputer(strategy='constant', fill_value=5)"),
    Transformer("KNNImputer(n_neighbors=3)"),
    Formula("np.where(np.isnan({x}), {0}, {x})", ("np.nanmean({x}, axis=0)",), gives_array=True),
    Formula("np.nan_to_num({x}, nan={0})", ("np.nanmedian({x})",), gives_array=True),
)
FRAME_IMPUTERS = (
    Formula("{x}.fillna({0})", ("{x}.median()",)),
    Formula("{x}.fillna({0})", ("{x}.mean()",)),
    Formula("{x}.fillna(5)"),
)
RANKERS = (
    Transformer("QuantileTransformer(n_quantiles=9)"),
    Transformer("KBinsDiscretizer(encode='ordinal', strategy='uniform')"),
)
"""They keep only the order of values, which would erase what another step does or could learn."""

TRANSFORMERS = (
    Transformer("StandardScaler()"),
    Transformer("MinMaxScaler()"),
    Transformer("RobustScaler()"),
    Transformer("MaxAbsScaler()"),
    Transformer("PCA(n_components={fewer})"),
    Transformer("TruncatedSVD({fewer}, random_state=0)"),
    Transformer("SelectKBest(f_classif, k={fewer})"),
    Transformer("RFE(LinearRegression(), n_features_to_select={fewer}, step=99)"),
    Transformer("make_pipeline(StandardScaler(), PCA({fewer}))"),
    Transformer("Normalizer()"),
    Transformer("FunctionTransformer(np.arcsinh)"),
    Transformer("PolynomialFeatures(2, include_bias=False)"),
)
FORMULAS = (
    Formula("({x} - {0}) / {1}", ("{x}.mean(axis=0)", "{x}.std(axis=0)")),
    Formula("({x} - {0}) / ({1} - {0})", ("np.min({x}, axis=0)", "np.max({x}, axis=0)")),
    Formula("{x} - {0}", ("np.median({x}, axis=0)",)),
    Formula("{x} / {0}", ("np.abs({x}).max(axis=0)",)),
    Formula("{x} / {0}", ("np.percentile({x}, 90, axis=0) - np.percentile({x}, 10, axis=0)",)),
    Formula("scale({x})", gives_array=True),
    Formula("minmax_scale({x})", gives_array=True),
    Formula("zscore({x})", gives_array=True),
    Formula("normalize({x})", gives_array=True),
    Formula("np.log1p(np.abs({x}))"),
    Formula("{x} / 255"),
    Formula("{x} / np.abs(np.asarray({x})).mean(axis=1, keepdims=True)"),
)
FRAME_FORMULAS = (
    Formula("{x}.sub({0}).div({1})", ("{x}.mean()", "{x}.std()")),
    Formula("{x}.apply(lambda $column: ($column - $column.mean()) / $column.std())"),
    Formula("{x}.apply(lambda $row: $row / $row.abs().max(), axis=1)"),
    Formula("{x}.div({x}.abs().sum(axis=1), axis=0)"),
)
SAMPLERS = (
    Sampler("RandomOverSampler(random_state=0)"),
    Sampler("SMOTE(k_neighbors=1, random_state=0)"),
)

_BY_MASK = """\
$X_train, $X_test = $X[$mask], $X[~$mask]
$y_train, $y_test = $y[$mask], $y[~$mask]"""
_BY_INDICES = """\
$X_train, $X_test = $X{iloc}[$train_index], $X{iloc}[$test_index]
$y_train, $y_test = $y{iloc}[$train_index], $y{iloc}[$test_index]"""


class Split(NamedTuple):
    lines: str
    """`{iloc}` is what picks rows by position."""
    loop: str = ""
    """The head of a loop that the lines and the rest of the program are in."""


SPLITS = (
    Split("$X_train, $X_test, $y_train, $y_test = train_test_split($X, $y, random_state=0)"),
    Split(
        "$X_train, $X_test = train_test_split($X, test_size=0.3, random_state=7)\n"
        "$y_train, $y_test = train_test_split($y, test_size=0.3, random_state=7)"
    ),
    Split("$X_train, $X_test, $y_train, $y_test = $X[:55], $X[55:], $y[:55], $y[55:]"),
    Split("$X_train, $X_test, $y_train, $y_test = $X[:-25], $X[-25:], $y[:-25], $y[-25:]"),
    Split(
        "$size = int(len($X) * 0.7)\n"
        "$X_train, $X_test = $X{iloc}[:$size, :], $X{iloc}[$size:, :]\n"
        "$y_train, $y_test = $y{iloc}[:$size], $y{iloc}[$size:]"
    ),
    Split(f"$mask = np.random.default_rng(0).random(len($X)) < 0.7\n{_BY_MASK}"),
    Split(f"$mask = np.arange(len($X)) % 4 != 0\n{_BY_MASK}"),
    Split(
        "$order = np.random.RandomState(0).permutation(len($X))\n"
        f"$train_index, $test_index = $order[:55], $order[55:]\n{_BY_INDICES}"
    ),
    Split(
        "$train_index, $test_index = train_test_split(np.arange(len($X)), random_state=0)\n"
        + _BY_INDICES
    ),
    Split(
        "$splitter = ShuffleSplit(n_splits=1, test_size=0.3, random_state=0)\n"
        f"$train_index, $test_index = next($splitter.split($X))\n{_BY_INDICES}"
    ),
    Split(_BY_INDICES, loop="for $train_index, $test_index in KFold(2).split($X):"),
)
SPLIT_BY_DAY = Split("$mask = {day} < 55\n" + _BY_MASK)
"""Needs the rows as they were read."""
FRAME_SPLITS = (
    Split(
        "$X_train = $X.sample(frac=0.7, random_state=0)\n"
        "$X_test = $X.drop($X_train.index)\n"
        "$y_train, $y_test = $y.loc[$X_train.index], $y.drop($X_train.index)"
    ),
)
