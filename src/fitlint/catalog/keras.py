from fitlint.catalog.entries import Library, Meaning, Verb, each, operations
from fitlint.lineage.operations import Effect, Learning

LIBRARY = Library(
    packages=("keras", "tensorflow", "tf_keras", "scikeras"),
    names={
        **each(Meaning.MODEL, "Model KerasClassifier KerasRegressor"),
        **each(Meaning.MODEL, "Sequential", has_layers=True),
        **operations("Normalization", Learning.VALUES, Effect.SCALE, "mean and spread"),
        **operations("Tokenizer TextVectorization", Learning.VALUES, Effect.CONVERT, "vocabulary"),
        **each(Meaning.SAME, "convert_to_tensor constant cast reshape expand_dims"),
        **each(Meaning.READ_OBJECT, "load_model"),
        **each(Meaning.SAME, "pad_sequences to_categorical"),
        **each(Meaning.EXAMPLES, "from_tensor_slices TimeseriesGenerator"),
        **each(Meaning.EXAMPLES, "timeseries_dataset_from_array"),
    },
    methods={
        **each(Meaning.SAME, "shuffle batch prefetch cache numpy"),
        **each(Meaning.SKIP, "skip"),
    },
    verbs={
        **dict.fromkeys(["fit_on_texts", "train_on_batch"], Verb.FIT_MORE),
        **dict.fromkeys(["adapt", "fit_generator"], Verb.FIT),
        **dict.fromkeys(["texts_to_sequences", "texts_to_matrix"], Verb.TRANSFORM),
        **dict.fromkeys(["predict_classes", "predict_generator", "predict_on_batch"], Verb.PREDICT),
        **dict.fromkeys(["evaluate", "evaluate_generator", "test_on_batch"], Verb.SCORE),
    },
)

ADD_LAYER = "add"
VALIDATION_KEYWORDS = ("validation_data",)
VALIDATION_SHARE = "validation_split"
