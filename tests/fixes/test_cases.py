"""The programs in `cases/`. A `diff` block is a repair; a `text` block must stay untouched."""

import ast
import re
from pathlib import Path

import pytest
from fixes.harness import as_notebook, code_of, findings, repaired, run

HEAD = """\
import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE
from sklearn import preprocessing
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.manifold import TSNE
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, train_test_split
from sklearn.preprocessing import LabelEncoder, MinMaxScaler, PolynomialFeatures, StandardScaler
from sklearn.datasets import make_friedman1
X, y = make_friedman1(n_samples=40, n_features=5, random_state=0)
df = pd.DataFrame(X[:, :3], columns=["age", "fare", "rooms"]).assign(price=y, city=list("ab") * 20)
# The case:
"""
SHORTHANDS = {
    "SPLIT": "X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)",
    "SCORE": "print(Ridge().fit(X_train, y_train).score(X_test, y_test))",
    "PARTS": "train, test = train_test_split(df, random_state=0)",
    "MODEL": 'print(Ridge().fit(train[["age", "fare"]], train.price)'
    '.score(test[["age", "fare"]], test.price))',
}
_CASE = re.compile(r"^## ([^\n]+)\n+(?:> ([^\n]+)\n+)?```(\w+)\n(.*?)^```", re.M | re.S)


def cases(kind: str):
    for path in sorted(Path(__file__).with_name("cases").glob("*.md")):
        for title, words, language, code in _CASE.findall(path.read_text(encoding="utf-8")):
            if language == kind:
                code = re.sub("|".join(SHORTHANDS), lambda found: SHORTHANDS[found[0]], code)
                yield pytest.param(code, words, id=f"{path.stem}: {title}")


def side(diff: str, without: str) -> str:
    return "".join(line[1:] + "\n" for line in diff.splitlines() if not line.startswith(without))


@pytest.mark.parametrize(("diff", "words"), list(cases("diff")))
def test_repair(diff, words):
    before = HEAD + side(diff, "+")
    after = repaired(before).decode()
    assert after.partition("# The case:\n")[2] == side(diff, "-")
    assert any(each.fix and words in each.fix.message for each in findings(before.encode()))
    assert findings(after.encode()) == []
    run(after)
    cells = repaired(as_notebook(before), "program.ipynb")
    assert ast.dump(ast.parse(code_of(cells))) == ast.dump(ast.parse(after))


@pytest.mark.parametrize(("code", "words"), list(cases("text")))
def test_near_miss(code, words):
    source = (HEAD + code).encode()
    assert repaired(source) == source
    reasons = [diagnostic.withheld or "" for diagnostic in findings(source)]
    assert words
    assert any(words in reason for reason in reasons), reasons
