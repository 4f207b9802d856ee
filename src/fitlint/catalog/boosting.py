"""XGBoost, LightGBM and CatBoost, whose interfaces are alike."""

from fitlint.catalog.entries import Entry, Library, Meaning, Parameter, each

_SHARED = {
    **each(Meaning.EXAMPLES, "DMatrix QuantileDMatrix Dataset Pool"),
    **each(
        Meaning.MODEL,
        "XGBClassifier XGBRegressor XGBRanker XGBRFClassifier XGBRFRegressor LGBMClassifier "
        "LGBMRegressor LGBMRanker CatBoost CatBoostClassifier CatBoostRegressor CatBoostRanker "
        "XGBModel LGBMModel",
    ),
}


def _functions(data: Parameter) -> dict[str, Entry]:
    return {
        **each(Meaning.TRAIN, "train", features=data),
        **each(Meaning.CROSS_VALIDATE, "cv", features=data, target=Parameter(None, ())),
    }


XGBOOST = Library(("xgboost",), {**_SHARED, **_functions(Parameter(1, ("dtrain",)))})
LIGHTGBM = Library(("lightgbm",), {**_SHARED, **_functions(Parameter(1, ("train_set",)))})
CATBOOST = Library(("catboost",), {**_SHARED, **_functions(Parameter(0, ("pool", "dtrain")))})

VALIDATION_KEYWORDS = ("eval_set", "eval_X", "evals", "valid_sets")
