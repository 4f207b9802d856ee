from fitlint.catalog.entries import Library, Meaning, Verb, each, operations
from fitlint.lineage.operations import Effect, Learning

LIBRARY = Library(
    packages=("imblearn",),
    names={
        **operations(
            "SMOTE SMOTEN SMOTENC BorderlineSMOTE KMeansSMOTE SVMSMOTE ADASYN RandomOverSampler "
            "SMOTEENN SMOTETomek",
            Learning.TARGET,
            Effect.OVERSAMPLE,
        ),
        **operations(
            "RandomUnderSampler NearMiss TomekLinks AllKNN ClusterCentroids OneSidedSelection "
            "CondensedNearestNeighbour EditedNearestNeighbours RepeatedEditedNearestNeighbours "
            "InstanceHardnessThreshold NeighbourhoodCleaningRule FunctionSampler",
            Learning.NOTHING,
            Effect.UNDERSAMPLE,
        ),
        **each(Meaning.SEQUENCE, "Pipeline make_pipeline"),
        **each(Meaning.DATASET, "fetch_datasets"),
    },
    modules=each(Meaning.METRIC, "metrics"),
    classes=each(Meaning.MODEL, "ensemble"),
    verbs={"fit_resample": Verb.RESAMPLE, "fit_sample": Verb.RESAMPLE},
)
