"""The scikit-learn classes for which the magnitude of values matters. Only the runtime asks."""

from fitlint.lineage.observations import Sensitivity

_MODELS = {
    Sensitivity.DISTANCE: """
        AffinityPropagation AgglomerativeClustering Birch BisectingKMeans DBSCAN HDBSCAN KMeans
        KNeighborsClassifier KNeighborsRegressor KernelRidge LabelPropagation LabelSpreading
        LocalOutlierFactor MeanShift MiniBatchKMeans NearestCentroid NuSVC NuSVR OPTICS OneClassSVM
        RadiusNeighborsClassifier RadiusNeighborsRegressor SVC SVR SpectralClustering
    """,
    Sensitivity.PENALTY: """
        BayesianRidge ElasticNet ElasticNetCV GammaRegressor HuberRegressor Lasso LassoCV LassoLars
        LassoLarsCV LassoLarsIC LinearSVC LinearSVR LogisticRegression LogisticRegressionCV
        MLPClassifier MLPRegressor MultiTaskElasticNet MultiTaskElasticNetCV MultiTaskLasso
        MultiTaskLassoCV PoissonRegressor QuantileRegressor Ridge RidgeCV RidgeClassifier
        RidgeClassifierCV SGDClassifier SGDRegressor TweedieRegressor
    """,
    Sensitivity.CONDITIONING: "LinearRegression RANSACRegressor TheilSenRegressor",
}

SENSITIVITY = {name: why for why, names in _MODELS.items() for name in names.split()}

PENALTY_SWITCHES = {"alpha": 0, "C": float("inf"), "penalty": None}
"""A model with one of these parameters at this value is not penalised."""

PRECOMPUTED_SWITCHES = ("affinity", "kernel", "metric")
"""With one of these at "precomputed", the columns are not features."""

RANGE_SCALERS = frozenset({"MinMaxScaler", "minmax_scale"})
