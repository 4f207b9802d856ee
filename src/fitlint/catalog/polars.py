from fitlint.catalog.entries import Attribute, Library, Meaning, each

LIBRARY = Library(
    packages=("polars",),
    names={
        **each(Meaning.READ_TABLE, "read_csv read_parquet read_ipc scan_csv scan_parquet"),
        **each(Meaning.SAME, "DataFrame LazyFrame Series from_pandas from_numpy"),
        **each(Meaning.CONCATENATE, "concat"),
        **each(Meaning.COLUMN, "col all exclude"),
    },
    methods={
        **each(Meaning.SAME, "lazy collect to_pandas to_series drop_nulls sort cast over"),
        **each(Meaning.ASSIGN, "with_columns"),
        **each(Meaning.SELECT, "select get_column"),
        **each(Meaning.ALIAS, "alias"),
        **each(Meaning.FILL, "fill_null fill_nan"),
        **each(Meaning.GROUP, "group_by"),
        **each(Meaning.STACK_ROWS, "vstack"),
        **each(Meaning.IS_MISSING, "is_null"),
        **each(Meaning.IS_PRESENT, "is_not_null"),
        **each(Meaning.IS_IN, "is_in"),
        **each(Meaning.SAVE, "write_csv write_parquet"),
    },
    attributes={"schema": Attribute.DESCRIPTION},
)
