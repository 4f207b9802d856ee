from fitlint.catalog.entries import Attribute, Entry, Library, Meaning, each, statistics

_STATISTICS = statistics(
    mean="mean nanmean average",
    median="median nanmedian",
    spread="std nanstd var nanvar",
    minimum="min amin nanmin",
    maximum="max amax nanmax",
    range="ptp",
    quantiles="quantile nanquantile percentile nanpercentile",
)
_SHARED = {
    **_STATISTICS,
    **each(Meaning.SAME, "copy astype reshape ravel flatten squeeze transpose nonzero unique"),
    **each(Meaning.TOTAL, "sum"),
    **each(Meaning.SUMMARY, "nansum prod any all argsort"),
    **each(Meaning.TAKE, "take"),
}

LIBRARY = Library(
    packages=("numpy",),
    names={
        **_SHARED,
        **statistics(norm="linalg.norm"),
        **each(
            Meaning.SAME,
            "array asarray asanyarray ascontiguousarray matrix expand_dims atleast_1d atleast_2d "
            "float16 float32 float64 int32 int64 flatnonzero sort flip",
        ),
        **each(
            Meaning.MAKE_UP,
            "arange linspace logspace zeros ones empty full eye meshgrid zeros_like ones_like "
            "empty_like full_like",
        ),
        **each(Meaning.SUMMARY, "bincount histogram corrcoef cov allclose array_equal shape size"),
        **each(Meaning.SUMMARY, "count_nonzero isin in1d setdiff1d intersect1d polyfit"),
        **each(Meaning.READ_TABLE, "loadtxt genfromtxt fromfile"),
        **each(Meaning.READ_OBJECT, "load"),
        **each(Meaning.SAVE_TO, "save savetxt savez savez_compressed"),
        **each(Meaning.CONCATENATE, "concatenate append stack"),
        **each(Meaning.STACK_ROWS, "vstack row_stack r_"),
        **each(Meaning.STACK_COLUMNS, "hstack column_stack dstack c_"),
        **each(Meaning.REARRANGE, "delete insert"),
        **each(Meaning.SPLIT_AT, "split array_split vsplit"),
        **each(Meaning.WHERE, "where"),
        **each(Meaning.IS_MISSING, "isnan"),
        **each(Meaning.FILL, "nan_to_num"),
        **each(Meaning.SUBTRACT_OR_DIVIDE, "subtract divide true_divide"),
    },
    modules={"random": Entry(Meaning.MAKE_UP), "testing": Entry(Meaning.SUMMARY)},
    otherwise=Entry(Meaning.COMPUTE),
    methods={**_SHARED, **each(Meaning.SAME, "tolist item view")},
    attributes={
        **dict.fromkeys(["T", "A", "flat"], Attribute.VALUES),
        **dict.fromkeys(["dtype", "ndim", "size"], Attribute.DESCRIPTION),
        "shape": Attribute.SHAPE,
    },
)
