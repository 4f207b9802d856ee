from fitlint.catalog.entries import Library, Meaning, each, operations, row_wise_if, statistics
from fitlint.lineage.operations import Effect, Learning

_FUNCTION = Meaning.FIT_AND_APPLY

LIBRARY = Library(
    packages=("scipy",),
    names={
        **operations(
            "zscore gzscore",
            Learning.VALUES,
            Effect.SCALE,
            "mean and spread",
            row_wise_if("axis", 1),
            row_wise_if("axis", -1),
            meaning=_FUNCTION,
            positional=("a", "axis"),
        ),
        **operations(
            "stats.boxcox stats.yeojohnson",
            Learning.VALUES,
            Effect.SCALE,
            "power",
            row_wise_if("lmbda"),
            meaning=_FUNCTION,
            positional=("x", "lmbda"),
        ),
        **operations("winsorize", Learning.VALUES, Effect.IMPUTE, "limits", meaning=_FUNCTION),
        **statistics(
            most_frequent_value="mode",
            spread="iqr median_abs_deviation",
            mean="trim_mean",
            power="boxcox_normmax yeojohnson_normmax",
        ),
        **each(Meaning.SAME, "csr_matrix csc_matrix coo_matrix csr_array"),
        **each(Meaning.STACK_ROWS, "vstack"),
        **each(Meaning.STACK_COLUMNS, "hstack"),
        **each(Meaning.READ_OBJECT, "loadmat load_npz"),
    },
    modules={**each(Meaning.SUMMARY, "stats"), **each(Meaning.COMPUTE, "special")},
    methods=each(Meaning.SAME, "toarray todense tocsr tocsc tocoo"),
)
