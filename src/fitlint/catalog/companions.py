"""Libraries that only matter for how data is shown, stored and loaded, and some single classes."""

from fitlint.catalog.entries import Entry, Library, Meaning, each, operations, statistics
from fitlint.lineage.operations import Effect, Learning

LIBRARIES = (
    Library(
        ("matplotlib", "pylab", "seaborn", "plotly", "altair", "bokeh", "missingno", "IPython"),
        each(Meaning.DATASET, "load_dataset"),
        otherwise=Entry(Meaning.SHOW),
    ),
    Library(
        ("pickle", "cPickle", "dill", "cloudpickle", "joblib"),
        {**each(Meaning.READ_OBJECT, "load"), **each(Meaning.SAVE, "dump")},
    ),
    Library(("os", "pathlib"), each(Meaning.PATH, "join Path abspath expanduser")),
    Library(("copy",), each(Meaning.SAME, "copy deepcopy")),
    Library(("tqdm",), each(Meaning.BATCHES, "tqdm tqdm_notebook")),
    Library(("math",), otherwise=Entry(Meaning.COMPUTE)),
    Library(
        ("statistics",),
        statistics(mean="mean fmean", median="median", spread="stdev", most_frequent_value="mode"),
    ),
    Library(("umap",), operations("UMAP", Learning.VALUES, Effect.CONVERT, "neighbourhoods")),
    Library(("skopt",), each(Meaning.SEARCH, "BayesSearchCV")),
)
