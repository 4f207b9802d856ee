import json
from codecs import BOM_UTF8

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from source.support import code_cell, notebook

from fitlint.diagnostics import Edit, Span
from fitlint.source.document import read_document


def edit(cell, start, end, content):
    return Edit(Span("a", cell, *start, *end), content)


@pytest.mark.parametrize(
    ("mark", "encoding", "newline"),
    [("\ufeff#", "utf-8", "\r\n"), ("# coding: latin-1", "latin-1", "\n"), ("#", "utf-8", "\r")],
)
def test_script_keeps_encoding_and_line_ends(mark, encoding, newline):
    def stored(text):
        return text.replace("\n", newline).encode(encoding)

    document = read_document("a.py", stored(f"{mark}\né = old;\t# ü"))
    edited = document.edited([edit(None, (2, 5), (2, 8), "(\nñ)")])
    assert edited == stored(f"{mark}\né = (\nñ);\t# ü")


def test_insertions_at_one_place_keep_their_order():
    edits = [edit(None, (1, 1), (1, 2), "c"), *(edit(None, (1, 1), (1, 1), x) for x in "ba")]
    assert read_document("a.py", b"x").edited(edits) == b"bac"


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ([edit(None, (2, 1), (2, 3), ""), edit(None, (2, 2), (2, 4), "")], "overlap"),
        ([edit(None, (2, 1), (2, 9), "")], "outside"),
        ([edit(None, (2, 2), (2, 1), "")], "ends before"),
        ([edit(3, (1, 1), (1, 1), "")], "no code cell"),
        ([edit(None, (2, 1), (2, 1), "é")], "can't encode"),
    ],
)
def test_impossible_edits(edits, cause):
    with pytest.raises(ValueError, match=cause):
        read_document("a.py", b"# coding: ascii\nabcd\n").edited(edits)


def test_notebook_keeps_the_spelling_of_everything_else():
    before = BOM_UTF8 + rb'{"x":NaN,"cells":[{"cell_type":"code","source":["a\u003db\/c\n", ""]}]}'
    after = read_document("a.ipynb", before).edited([edit(1, (1, 3), (1, 4), "z")])
    assert after == before.replace(b"db", b"dz")


def test_an_empty_cell_can_be_filled():
    after = read_document("a.ipynb", notebook("")).edited([edit(1, (1, 1), (1, 1), "a\nb")])
    assert json.loads(after)["cells"][0]["source"] == ["a\n", "b"]


CODE = st.text('ab \n\n"\\\té😀', max_size=12)
FORMS = {
    "lines": lambda code: {"cells": [code_cell("é"), code_cell(code)]},
    "string": lambda code: {"cells": [code_cell("é"), {**code_cell(""), "source": code}]},
    "v3": lambda code: {
        "worksheets": [
            {"cells": [code_cell("é")]},
            {"cells": [{"cell_type": "code", "input": code.split("\n")}]},
        ]
    },
}


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(
    code=CODE,
    data=st.data(),
    form=st.sampled_from(sorted(FORMS)),
    indent=st.sampled_from([None, 1, "\t"]),
    ensure_ascii=st.booleans(),
    newline=st.sampled_from(["\n", "\r\n"]),
)
def test_editing_equals_saving_the_edited_notebook(code, data, form, indent, ensure_ascii, newline):
    def saved(text):
        separators = (",", ": ")
        stored = json.dumps(
            FORMS[form](text), indent=indent, ensure_ascii=ensure_ascii, separators=separators
        )
        return stored.replace("\n", newline).encode()

    def point(offset):
        return code.count("\n", 0, offset) + 1, offset - code.rfind("\n", 0, offset)

    code = "x" + code
    a, b, c, d = sorted(data.draw(st.lists(st.integers(1, len(code)), min_size=4, max_size=4)))
    first, second = data.draw(CODE), data.draw(CODE)
    edits = [edit(2, point(a), point(b), first), edit(2, point(c), point(d), second)]
    expected = code[:a] + first + code[b:c] + second + code[d:]
    assert read_document("a.ipynb", saved(code)).edited(edits) == saved(expected)
