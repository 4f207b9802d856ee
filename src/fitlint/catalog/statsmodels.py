from fitlint.catalog.entries import Library, Meaning, Parameter, Verb, each

_NONE = Parameter(None, ())

LIBRARY = Library(
    packages=("statsmodels",),
    names={
        **each(
            Meaning.MODEL_OF_DATA,
            "OLS WLS GLS GLM RLM Logit Probit MNLogit Poisson NegativeBinomial QuantReg",
            features=Parameter(1, ("exog",)),
            target=Parameter(0, ("endog",)),
        ),
        **each(
            Meaning.MODEL_OF_DATA,
            "ols wls gls glm rlm logit probit mnlogit poisson quantreg mixedlm from_formula",
            features=Parameter(1, ("data",)),
            target=_NONE,
        ),
        **each(
            Meaning.MODEL_OF_DATA,
            "ARIMA SARIMAX AutoReg VAR ExponentialSmoothing SimpleExpSmoothing Holt",
            features=Parameter(0, ("endog",)),
            target=_NONE,
        ),
        **each(Meaning.REARRANGE, "add_constant"),
    },
    modules={**each(Meaning.SHOW, "graphics"), **each(Meaning.SUMMARY, "stattools stats")},
    verbs=dict.fromkeys(["forecast", "get_prediction", "get_forecast"], Verb.PREDICT),
)
