from fitlint.catalog.entries import (
    Attribute,
    Entry,
    Library,
    Meaning,
    each,
    operations,
    row_wise_if,
    statistics,
)
from fitlint.lineage.operations import Effect, Learning

_FUNCTION = Meaning.FIT_AND_APPLY
_SHARED = {
    **operations(
        "get_dummies factorize", Learning.CATEGORIES, Effect.ENCODE, "categories", meaning=_FUNCTION
    ),
    **statistics(category_counts="value_counts"),
    **each(Meaning.MERGE, "merge merge_asof"),
    **each(Meaning.IS_MISSING, "isna isnull"),
    **each(Meaning.IS_PRESENT, "notna notnull"),
    **each(Meaning.SAME, "unique"),
    **each(Meaning.SUMMARY, "crosstab pivot_table pivot melt"),
}

LIBRARY = Library(
    packages=("pandas",),
    names={
        **_SHARED,
        **operations("qcut", Learning.VALUES, Effect.CONVERT, "bin edges", meaning=_FUNCTION),
        **each(Meaning.SAME, "DataFrame Series from_records from_dict to_numeric to_datetime"),
        **each(
            Meaning.READ_TABLE,
            "read_csv read_table read_excel read_json read_parquet read_feather read_hdf read_fwf "
            "read_sql read_sql_query read_sql_table read_stata read_sas read_spss read_orc",
        ),
        **each(Meaning.READ_OBJECT, "read_pickle"),
        **each(Meaning.CONCATENATE, "concat"),
        **each(Meaning.MAKE_UP, "date_range"),
    },
    modules={"plotting": Entry(Meaning.SHOW), "testing": Entry(Meaning.SUMMARY)},
    otherwise=Entry(Meaning.COMPUTE),
    methods={
        **_SHARED,
        **statistics(most_frequent_value="mode", summary="describe"),
        **each(
            Meaning.SAME,
            "to_numpy as_matrix to_frame to_list to_dict reset_index set_index sort_values "
            "sort_index dropna drop_duplicates ffill bfill interpolate convert_dtypes "
            "infer_objects set_axis asfreq",
        ),
        **each(
            Meaning.SUMMARY,
            "info cov skew kurt kurtosis nunique count size idxmax idxmin keys "
            "memory_usage duplicated to_string to_markdown nlargest nsmallest",
        ),
        **operations(
            "corr corrwith",
            Learning.VALUES,
            Effect.SELECT,
            "correlations",
            meaning=Meaning.STATISTIC,
        ),
        **operations(
            "rank",
            Learning.VALUES,
            Effect.CONVERT,
            "order",
            row_wise_if("axis", 1),
            meaning=_FUNCTION,
        ),
        **each(Meaning.SHOW, "plot hist boxplot scatter bar barh kde"),
        **each(Meaning.SAVE, "to_csv to_parquet to_pickle to_feather to_excel to_json to_hdf"),
        **each(Meaning.SUBTRACT_OR_DIVIDE, "sub subtract div divide truediv"),
        **each(Meaning.MAP, "map applymap"),
        **each(Meaning.APPLY, "apply"),
        **each(Meaning.APPLY_KEEPING_ROWS, "transform"),
        **each(Meaning.PIPE, "pipe"),
        **each(Meaning.AGGREGATE, "agg aggregate"),
        **each(Meaning.GROUP, "groupby"),
        **each(Meaning.WINDOW, "rolling expanding ewm resample"),
        **each(Meaning.FILL, "fillna replace"),
        **each(Meaning.DROP, "drop"),
        **each(Meaning.POP, "pop"),
        **each(Meaning.SELECT, "get"),
        **each(Meaning.REARRANGE, "select_dtypes"),
        **each(Meaning.ALIGN, "reindex reindex_like"),
        **each(Meaning.ALIGN_BOTH, "align"),
        **each(Meaning.ASSIGN, "assign"),
        **each(Meaning.INSERT, "insert"),
        **each(Meaning.RENAME, "rename"),
        **each(Meaning.MERGE, "join"),
        **each(Meaning.STACK_ROWS, "append _append"),
        **each(Meaning.SAMPLE, "sample"),
        **each(Meaning.HEAD, "head"),
        **each(Meaning.TAIL, "tail"),
        **each(Meaning.FILTER, "query filter"),
        **each(Meaning.IS_IN, "isin"),
        **each(Meaning.ITERATE_ROWS, "iterrows"),
    },
    attributes={
        **dict.fromkeys(["values", "str", "dt", "cat", "plot"], Attribute.VALUES),
        **dict.fromkeys(["loc", "at", "ix", "iloc", "iat"], Attribute.INDEXER),
        **dict.fromkeys(["columns", "dtypes", "empty", "feature_names"], Attribute.DESCRIPTION),
        "index": Attribute.INDEX,
    },
)

ROW_CHOOSING_KEYWORDS = ("skiprows", "sheet_name", "key")
"""With other values for these, one path gives other rows."""
