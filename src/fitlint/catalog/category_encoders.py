from fitlint.catalog.entries import Library, operations, row_wise_if
from fitlint.lineage.operations import Effect, Learning

LIBRARY = Library(
    packages=("category_encoders",),
    names={
        **operations(
            "OrdinalEncoder OneHotEncoder BinaryEncoder BaseNEncoder GrayEncoder HelmertEncoder "
            "SumEncoder PolynomialEncoder BackwardDifferenceEncoder RankHotEncoder MultiHotEncoder",
            Learning.CATEGORIES,
            Effect.ENCODE,
            "categories",
            row_wise_if("mapping"),
        ),
        **operations(
            "TargetEncoder CatBoostEncoder GLMMEncoder JamesSteinEncoder LeaveOneOutEncoder "
            "MEstimateEncoder WOEEncoder QuantileEncoder SummaryEncoder CountTargetEncoder",
            Learning.TARGET,
            Effect.CONVERT,
            "target statistics",
        ),
        **operations("CountEncoder", Learning.VALUES, Effect.CONVERT, "category counts"),
        **operations("HashingEncoder", Learning.NOTHING, Effect.ENCODE),
    },
)
