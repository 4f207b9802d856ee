from fitlint.catalog.entries import (
    GIVEN,
    Entry,
    Library,
    Meaning,
    Variant,
    Verb,
    each,
    operations,
    row_wise_if,
)
from fitlint.lineage.operations import Effect, Learning

_VALUES, _TARGET, _NOTHING = Learning.VALUES, Learning.TARGET, Learning.NOTHING
_SCALE, _CONVERT, _SELECT = Effect.SCALE, Effect.CONVERT, Effect.SELECT
_UNCENTRED = {"centres": False}
_FUNCTION = Meaning.FIT_AND_APPLY
_BY_ROW = row_wise_if("axis", 1)

_TRANSFORMERS = {
    **operations(
        "StandardScaler",
        _VALUES,
        _SCALE,
        "mean and spread",
        Variant("with_mean", False, _UNCENTRED),
        centres=True,
    ),
    **operations(
        "RobustScaler",
        _VALUES,
        _SCALE,
        "median and quartiles",
        Variant("with_centering", False, _UNCENTRED),
        centres=True,
    ),
    **operations(
        "MinMaxScaler",
        _VALUES,
        _SCALE,
        "minimum and maximum",
        Variant("feature_range", GIVEN, _UNCENTRED),
        Variant("feature_range", (0, 1), {"centres": True}),
        centres=True,
        positional=("feature_range",),
    ),
    **operations("MaxAbsScaler", _VALUES, _SCALE, "largest magnitude"),
    **operations("PowerTransformer QuantileTransformer", _VALUES, _SCALE, "distribution"),
    **operations("KernelCenterer", _VALUES, _CONVERT, "mean"),
    **operations(
        "PolynomialFeatures",
        Learning.COLUMNS,
        Effect.EXPAND,
        "columns",
        Variant("include_bias", False, {"adds_constant": False}),
        adds_constant=True,
        positional=("degree",),
    ),
    **operations("KBinsDiscretizer", _VALUES, _CONVERT, "bin edges"),
    **operations("SplineTransformer", _VALUES, _CONVERT, "knots"),
    **operations(
        "SimpleImputer Imputer",
        _VALUES,
        Effect.IMPUTE,
        "fill values",
        row_wise_if("strategy", "constant"),
    ),
    **operations("KNNImputer IterativeImputer", _VALUES, Effect.IMPUTE, "fill values"),
    **operations(
        "MissingIndicator",
        Learning.CATEGORIES,
        Effect.ENCODE,
        "incomplete columns",
        row_wise_if("features", "all"),
    ),
    **operations(
        "LabelEncoder OrdinalEncoder OneHotEncoder LabelBinarizer MultiLabelBinarizer "
        "DictVectorizer",
        Learning.CATEGORIES,
        Effect.ENCODE,
        "categories",
        row_wise_if("categories"),
        row_wise_if("classes"),
        row_wise_if("n_values"),
    ),
    **operations("TargetEncoder", _TARGET, _CONVERT, "target means"),
    **operations("CountVectorizer", _VALUES, _CONVERT, "vocabulary", row_wise_if("vocabulary")),
    **operations("TfidfVectorizer", _VALUES, _CONVERT, "vocabulary and word weights"),
    **operations(
        "TfidfTransformer", _VALUES, _CONVERT, "word weights", row_wise_if("use_idf", False)
    ),
    **operations(
        "PCA IncrementalPCA KernelPCA SparsePCA MiniBatchSparsePCA RandomizedPCA TruncatedSVD "
        "FactorAnalysis FastICA NMF MiniBatchNMF DictionaryLearning MiniBatchDictionaryLearning "
        "LatentDirichletAllocation BernoulliRBM",
        _VALUES,
        _CONVERT,
        "components",
        positional=("n_components",),
    ),
    **operations("FeatureAgglomeration Nystroem", _VALUES, _CONVERT, "components"),
    **operations(
        "TSNE MDS ClassicalMDS Isomap LocallyLinearEmbedding SpectralEmbedding "
        "KNeighborsTransformer RadiusNeighborsTransformer RandomTreesEmbedding",
        _VALUES,
        _CONVERT,
        "neighbourhoods",
    ),
    **operations(
        "LinearDiscriminantAnalysis NeighborhoodComponentsAnalysis CCA PLSCanonical "
        "PLSRegression PLSSVD",
        _TARGET,
        _CONVERT,
        "components",
    ),
    **operations("VarianceThreshold", _VALUES, _SELECT, "variances"),
    **operations(
        "SelectKBest SelectPercentile SelectFdr SelectFpr SelectFwe GenericUnivariateSelect "
        "SelectFromModel RFE RFECV SequentialFeatureSelector",
        _TARGET,
        _SELECT,
        "feature scores",
        row_wise_if("prefit", True),
    ),
    **operations("Normalizer", _NOTHING, _SCALE),
    **operations(
        "Binarizer HashingVectorizer FeatureHasher PatchExtractor SparseCoder AdditiveChi2Sampler "
        "SkewedChi2Sampler PolynomialCountSketch GaussianRandomProjection SparseRandomProjection",
        _NOTHING,
        _CONVERT,
    ),
    **operations(
        "RBFSampler",
        _NOTHING,
        _CONVERT,
        "variance",
        Variant("gamma", "scale", {"learning": _VALUES}),
    ),
    **operations(
        "FunctionTransformer",
        _NOTHING,
        Effect.COMPUTE,
        meaning=Meaning.FUNCTION_TRANSFORMER,
        positional=("func",),
    ),
}

_FUNCTIONS = {
    **operations(
        "scale robust_scale minmax_scale maxabs_scale power_transform quantile_transform",
        _VALUES,
        _SCALE,
        "centre and spread",
        _BY_ROW,
        meaning=_FUNCTION,
    ),
    **operations(
        "normalize",
        _NOTHING,
        _SCALE,
        "column norms",
        Variant("axis", 0, {"learning": _VALUES}),
        meaning=_FUNCTION,
    ),
    **each(Meaning.COMPUTE, "binarize label_binarize"),
    **each(Meaning.REARRANGE, "add_dummy_feature"),
    **each(Meaning.SAME, "check_array column_or_1d as_float_array"),
    **each(Meaning.SPLIT_EACH, "train_test_split"),
    **each(Meaning.BOOTSTRAP, "resample"),
    **each(Meaning.CLONE, "clone"),
    **each(
        Meaning.CROSS_VALIDATE,
        "cross_val_score cross_validate cross_val_predict learning_curve validation_curve "
        "permutation_test_score LearningCurveDisplay.from_estimator "
        "ValidationCurveDisplay.from_estimator",
    ),
    **each(
        Meaning.SCORE_MODEL,
        "from_estimator plot_confusion_matrix plot_roc_curve plot_precision_recall_curve",
    ),
    **each(Meaning.READ_OBJECT, "joblib.load"),
    **each(Meaning.SAVE, "joblib.dump"),
}

LIBRARY = Library(
    packages=("sklearn",),
    names={
        **_TRANSFORMERS,
        **_FUNCTIONS,
        **each(Meaning.SEQUENCE, "Pipeline make_pipeline"),
        **each(Meaning.BRANCHES, "FeatureUnion make_union"),
        **each(Meaning.BRANCHES, "ColumnTransformer make_column_transformer"),
        **each(
            Meaning.SEARCH,
            "GridSearchCV RandomizedSearchCV HalvingGridSearchCV HalvingRandomSearchCV",
        ),
        **each(
            Meaning.FOLDS,
            "KFold StratifiedKFold GroupKFold StratifiedGroupKFold RepeatedKFold "
            "RepeatedStratifiedKFold TimeSeriesSplit LeaveOneOut LeavePOut LeaveOneGroupOut "
            "LeavePGroupsOut PredefinedSplit",
        ),
        **each(Meaning.SHUFFLE_SPLITS, "ShuffleSplit StratifiedShuffleSplit GroupShuffleSplit"),
        **each(Meaning.CLUSTERER, "NearestNeighbors KernelDensity"),
        **each(Meaning.MODEL, "FixedThresholdClassifier TunedThresholdClassifierCV"),
    },
    modules={
        "datasets": Entry(Meaning.DATASET),
        "pairwise": Entry(Meaning.COMPUTE),
        "metrics": Entry(Meaning.METRIC),
    },
    classes={
        **each(Meaning.CLUSTERER, "cluster mixture"),
        **each(
            Meaning.MODEL,
            "calibration compose covariance discriminant_analysis dummy ensemble gaussian_process "
            "isotonic kernel_ridge linear_model multiclass multioutput naive_bayes neighbors "
            "neural_network semi_supervised svm tree",
        ),
    },
    verbs={
        "fit": Verb.FIT,
        "partial_fit": Verb.FIT_MORE,
        "transform": Verb.TRANSFORM,
        "fit_transform": Verb.FIT_TRANSFORM,
        "inverse_transform": Verb.INVERT,
        "fit_predict": Verb.FIT_PREDICT,
        "score": Verb.SCORE,
        **dict.fromkeys(
            ["predict", "predict_proba", "predict_log_proba", "decision_function"], Verb.PREDICT
        ),
        **dict.fromkeys(["score_samples", "staged_predict"], Verb.PREDICT),
        **dict.fromkeys(["set_params", "set_output", "set_fit_request"], Verb.CONFIGURE),
    },
)

FEATURE_KEYWORDS = ("X", "x", "raw_documents", "texts", "data", "dataset", "exog", "y")
TARGET_KEYWORDS = ("y", "label")
WIDTH_PARAMETERS = ("n_components", "k", "n_features_to_select")
MEMBERS_BY_NAME = ("named_steps", "named_transformers_")
MEMBER_LISTS = ("steps", "transformers", "transformers_", "transformer_list", "stages")
BEST_MODEL = ("best_estimator_", "bestModel")
