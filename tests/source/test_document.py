import json
import subprocess
import sys
import tracemalloc
from codecs import BOM_UTF8

import pytest
from source.support import code_cell, notebook

from fitlint.diagnostics import Span
from fitlint.source.document import read_document
from fitlint.source.errors import SourceError


def cells(content, path="a.ipynb"):
    return [(cell.number, cell.text) for cell in read_document(path, content).cells]


@pytest.mark.parametrize(
    "content",
    [
        "# a\né = 1\n".encode(),
        BOM_UTF8 + "# a\r\né = 1\r\n".encode(),
        "# a\ré = 1\r".encode(),
        "# coding: latin-1\né = 1".encode("latin-1"),
    ],
)
def test_scripts_as_saved(content):
    [cell] = read_document("a.py", content).cells
    assert (cell.number, cell.lines[1:]) == (None, ("é = 1",))


def test_only_pythons_line_ends_split_lines():
    [cell] = read_document("a.py", "a\fb\x1cc\u2028d\x85e\nf".encode()).cells
    assert len(cell.lines) == 2


@pytest.mark.parametrize("content", [b"a\nb\n'\xff'", b"# coding: nope\n", b"# coding: hex\n"])
def test_undecodable_script(content):
    with pytest.raises(SourceError, match="cannot be decoded"):
        read_document("a.py", content)


def test_code_cells_are_numbered_among_all():
    markdown = {"cell_type": "markdown", "source": "# Title"}
    sql = {**code_cell("select 1"), "metadata": {"vscode": {"languageId": "sql"}}}
    content = notebook(markdown, "a\r\nb", sql, {"cell_type": "code", "source": "c\nd"})
    assert cells(content) == [(2, "a\nb"), (4, "c\nd")]


@pytest.mark.parametrize("code", [["a\n", "b"], ["a", "b"], "a\nb"])
def test_nbformat_3(code):
    sheets = [
        {"cells": [{"cell_type": "heading"}]},
        {"cells": [{"cell_type": "code", "input": code}]},
    ]
    assert cells(json.dumps({"worksheets": sheets}).encode()) == [(2, "a\nb")]


@pytest.mark.parametrize(
    "content",
    [
        BOM_UTF8 + notebook("'NaN'"),
        notebook("'NaN'", metadata=None),
        notebook("'NaN'", metadata={"kernelspec": 3, "language_info": {"name": None}}),
        notebook("'NaN'", metadata={"kernelspec": {"language": "Python 3"}}),
        notebook({**code_cell("'NaN'"), "outputs": [float("nan"), float("-inf"), "\ud83d"]}),
    ],
)
def test_notebooks_as_saved(content):
    assert cells(content) == [(1, "'NaN'")]


@pytest.mark.parametrize("content", [b"", b" \n", notebook()])
def test_empty_notebook(content):
    assert cells(content) == []


@pytest.mark.parametrize(
    "metadata", [{"kernelspec": {"language": "R"}}, {"language_info": {"name": "julia"}}]
)
def test_other_languages_have_no_cells(metadata):
    document = read_document("a.ipynb", notebook("x <- 1", metadata=metadata))
    assert (document.foreign, document.cells) == (True, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (notebook("a")[:-9], "truncated"),
        (b"\nnonsense", "invalid JSON at line 2"),
        (b"[]", "not a notebook"),
        (b'{"name": 1}', "not a notebook"),
        (b'{"cells": [{"cell_type": "code", "source": [1]}]}', "not a notebook"),
        (b'{"cells": [\n<<<<<<< HEAD\n=======\n>>>>>>> b\n]}', "merge conflict at line 2"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS"),
        (b"\n\n<!DOCTYPE html>\n<html>", "a web page"),
        (notebook("abc").replace(b"abc", b"\xff"), "cannot be decoded"),
        (b'{"x": ' + b"[" * 500_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_notebooks(content, cause):
    with pytest.raises(SourceError, match=cause):
        read_document("a.ipynb", content)


def test_excerpt_names_the_line_of_the_json():
    decoy = {"cell_type": "code", "metadata": {"source": ["a\n", "b"]}, "source": ["a\n", "b"]}
    content = notebook("a\nb", decoy)
    excerpt = read_document("a.ipynb", content).excerpt(Span("a.ipynb", 2, 2, 1, 2, 2), "here")
    assert excerpt.lines == ("b",)
    assert excerpt.file_row == content.count(b"\n", 0, content.rindex(b'"b"')) + 1


def test_a_repeated_key_means_its_last_value():
    content = b'{"cells": [{"source": "old",\n"cell_type": "code",\n"source": "new"}]}'
    excerpt = read_document("a.ipynb", content).excerpt(Span("a.ipynb", 1, 1, 1, 1, 2), "")
    assert (excerpt.lines, excerpt.file_row) == (("new",), 3)


def test_outputs_are_never_copied():
    content = notebook({**code_cell("a"), "outputs": ["x" * 10_000_000]}, "b")
    read_document("a.ipynb", notebook())
    tracemalloc.start()
    read_document("a.ipynb", content).excerpt(Span("a.ipynb", 2, 1, 1, 1, 2), "")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1_000_000


def test_reading_does_not_import_libcst():
    program = (
        "import sys; from fitlint.source.document import read_document;"
        "read_document('a.ipynb', b''); print('libcst' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"False"
