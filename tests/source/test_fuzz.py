"""Any input gives either code whose positions hold, or a one-line `SourceError`."""

import json

import libcst as cst
from hypothesis import given, settings
from hypothesis import strategies as st
from source.support import notebook, sites

from fitlint.source.document import read_document
from fitlint.source.errors import SourceError
from fitlint.source.parsing import parse

SEEDED = settings(derandomize=True, deadline=None, max_examples=300, database=None)

FRAGMENTS = [
    *"\n\n\n\n \t\f\r\\()[]{}'\"#?!%,;:=é\0\ufeff\ud800",
    *("x", "f(x)", "x = ", "if x:", "else:", "    ", "f'", "'''", ">>> ", "pip install "),
    *("%time ", "%%time\n", "%%bash\n", "# %%\n", "# MAGIC ", "# MAGIC %time ", "# %time "),
    *("get_ipython().run_cell_magic('time', '', '", "get_ipython().magic('time ", "')\n", "\\n"),
]
CODE = st.lists(st.sampled_from(FRAGMENTS), max_size=10).map("".join)
KEYS = ["cells", "worksheets", "cell_type", "source", "input", "metadata", "kernelspec", "language"]
JSON = st.recursive(
    st.none() | st.floats() | st.sampled_from(["code", "x\n", "python"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=10,
)


def check(path, content):
    try:
        parsed = parse(read_document(path, content))
    except SourceError as error:
        assert len(str(error).splitlines()) == 1
        return
    for cell in parsed.cells:
        for site in sites(cell, cst.Name):
            excerpt = parsed.document.excerpt(site.span(), "")
            assert 1 <= excerpt.file_row <= len(content.splitlines())
            assert excerpt.span.row in site.statement_rows()
            assert site.node.value in (site.text(), "get_ipython", "getoutput")


@SEEDED
@given(CODE)
def test_any_code(code):
    check("a.ipynb", notebook(code))
    check("a.py", code.encode(errors="replace"))
    check("a.py", b"# %%\n" + code.encode(errors="replace"))


@SEEDED
@given(JSON, st.sampled_from(KEYS))
def test_any_json(value, key):
    check("a.ipynb", json.dumps(value).encode())
    check("a.ipynb", notebook({"cell_type": "code", "source": "x", key: value}))


@SEEDED
@given(st.integers(0, 150), st.integers(0, 5), st.binary(max_size=3))
def test_damaged_notebook(at, lost, added):
    content = notebook("x = f(é)\n%time g()", metadata={"language": "python"})
    check("a.ipynb", content[:at] + added + content[at + lost :])
