"""What the meanings in the catalog do to data and estimators."""
