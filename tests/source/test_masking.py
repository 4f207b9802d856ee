import ast

import libcst as cst
import pytest
from IPython.core.inputtransformer2 import TransformerManager
from source.support import fits, parse_cell, sites

SAME_AS_IPYTHON = [
    "%matplotlib inline\nfit(a)",
    "!pip install x  # it's (needed\nfit(a)",
    "!echo a \\\n  b'\nfit(a)",
    "!!ls\nfit(a)",
    "x = !ls\nfit(x)",
    "x, y = %sx ls\nfit(x)",
    "d['=!'] = !ls\nfit(d)",
    "obj.attr?\n??obj\nobj??\nnp.*load*?\n%timeit?\nfit(a)",
    "if a:\n    !ls\nelse:\n    %cd x\nfit(a)",
    "!ls\nx = (a\n% fit(b)\n!= c)",
    "!ls\nx = a \\\n% fit(b)",
    "!ls\ns = '''\n%time fit(a)\n!no'''\nfit(b)",
    "!ls\nfit(a)  # why?\nfit(b, s='x = !ls')",
    "!ls\nenv = fit(a)\ntime -= 1\nrun in fit(b)",
    "  fit(a)\n  if a:\n    fit(b)",
    "\n\n\tfit(a)",
    ">>> for a in b:\n...     fit(a)",
    "In [1]: fit(a,\n   ...: b)",
    "%%bash\nfit(a)",
    "\n%%writefile a.py\nfit(a)",
    "await fit(a)",
    "fit(a",
    "!ls\nfit(a",
    "print 'a'",
    "for a in b: !ls",
]


@pytest.mark.parametrize("code", SAME_AS_IPYTHON)
def test_agrees_with_ipython(code):
    cell = parse_cell(code)
    try:
        tree = ast.parse(TransformerManager().transform_cell(code))
    except SyntaxError:
        assert cell.problem
        return
    calls = [ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.Call)]
    ours = [ast.unparse(ast.parse(site.text().replace("...:", ""))) for site in fits(cell)]
    assert cell.problem is None
    assert sorted(ours) == sorted(call for call in calls if call.startswith("fit("))


@pytest.mark.parametrize(
    "code",
    [
        "%time fit(a)",
        "%time x = fit(a)",
        "x = %time fit(a)",
        "if é:\n\t%time --no-raise-error é = fit(a)",
        "%time for x in y: fit(a)",
        "%time x = [\n  fit(a)]",
        "%timeit -n 1 -r1 fit(a)",
        "%prun -s cumulative fit(a)",
        "time fit(a)",
        "%time\nfit(a)",
        "%time !ls\nfit(a)",
        "%%time\nx = fit(a)",
        "%%capture out\n%%time\n  !ls\n  %time fit(a)",
        "pip install x==1\nconda install -y z\ncd ..\nfit(a)",
        "%sql select 1\nfit(a)",
        "%python\nfit(a)",
        "\ufeff\nx\nfit(a)",
        "!ls\nf'{x:#x} {d['#(']!r:>{w}}'\n%time fit(a)",
    ],
)
def test_code_under_magics_keeps_its_place(code):
    [site] = fits(parse_cell(code))
    before = code[: code.index("fit(a)")].split("\n")
    assert site.span()[1:4] == (1, len(before), len(before[-1]) + 1)
    assert site.text() == "fit(a)"


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("%store -r a b", {"a", "b"}),
        ("%store a", set()),
        ("%%capture --no-stderr out\na = 1", {"out"}),
        ("%%sql rows <<\nselect a", {"rows"}),
        ("%sql\nselect a", set()),
        ("%%R -i a -o b,c\nd <- 1", {"b", "c"}),
        ("%%bash --out a\nb", {"a"}),
        ("%%writefile a.py\nb = 1", set()),
        ("%%timeit\na.b()", {"a", "b"}),
        ("%%unheard_of a\nb", {"a", "b"}),
        ("for a in b(:", {"a", "b"}),
    ],
)
def test_names_that_unseen_code_may_bind(code, names):
    cell = parse_cell(code)
    assert (cell.clobbered, cell.hides_code) == (names, False)


@pytest.mark.parametrize("code", ["%run a.py", "run a.py", "%load a.py", "%store -r"])
def test_code_from_elsewhere(code):
    assert parse_cell(code).hides_code


def test_a_shell_result_is_an_assignment():
    [site] = sites(parse_cell("files = !ls -l"), cst.Assign)
    assert site.text() == "files = !ls -l"


def test_masked_rows():
    assert parse_cell("a\n%time b\nc").masked_rows == {2}


def test_a_broken_cell_names_the_users_row():
    cell = parse_cell("%%time\n\nx = = 1")
    assert (cell.body, cell.problem) == ((), "syntax error at line 3: invalid syntax")
