from fitlint.catalog.entries import Attribute, Library, Meaning, each, operations
from fitlint.lineage.operations import Effect, Learning

_VALUES = Learning.VALUES

LIBRARY = Library(
    packages=("pyspark",),
    names={
        name: entry._replace(fit_copies=True)
        for name, entry in {
            **operations(
                "StandardScaler MinMaxScaler MaxAbsScaler RobustScaler",
                _VALUES,
                Effect.SCALE,
                "centre and spread",
            ),
            **operations("Imputer", _VALUES, Effect.IMPUTE, "fill values"),
            **operations("CountVectorizer IDF Word2Vec", _VALUES, Effect.CONVERT, "vocabulary"),
            **operations("PCA", _VALUES, Effect.CONVERT, "components"),
            **operations("QuantileDiscretizer", _VALUES, Effect.CONVERT, "bin edges"),
            **operations("VarianceThresholdSelector", _VALUES, Effect.SELECT, "variances"),
            **operations(
                "ChiSqSelector UnivariateFeatureSelector",
                Learning.TARGET,
                Effect.SELECT,
                "feature scores",
            ),
            **operations("TargetEncoder", Learning.TARGET, Effect.CONVERT, "target means"),
            **operations(
                "StringIndexer OneHotEncoder OneHotEncoderEstimator VectorIndexer RFormula",
                Learning.CATEGORIES,
                Effect.ENCODE,
                "categories",
            ),
            **operations("PolynomialExpansion", Learning.NOTHING, Effect.EXPAND),
            **operations(
                "VectorAssembler Tokenizer RegexTokenizer StopWordsRemover HashingTF NGram "
                "Normalizer Binarizer Bucketizer FeatureHasher IndexToString SQLTransformer",
                Learning.NOTHING,
                Effect.COMPUTE,
            ),
            **each(Meaning.SEQUENCE, "Pipeline"),
            **each(Meaning.SEARCH, "CrossValidator TrainValidationSplit"),
            **each(Meaning.COLUMN, "col"),
        }.items()
    },
    classes={
        **each(Meaning.MODEL, "classification regression recommendation", fit_copies=True),
        **each(Meaning.CLUSTERER, "clustering", fit_copies=True),
    },
    methods={
        **each(Meaning.SPLIT_BY_SIZES, "randomSplit"),
        **each(Meaning.SAME, "toPandas persist repartition orderBy withColumnRenamed"),
        **each(Meaning.WITH_COLUMN, "withColumn"),
        **each(Meaning.STACK_ROWS, "union unionAll unionByName"),
        **each(Meaning.GROUP, "groupBy"),
        **each(Meaning.SHOW, "show printSchema"),
        **each(Meaning.HEAD, "limit"),
    },
    attributes={"na": Attribute.VALUES},
)
