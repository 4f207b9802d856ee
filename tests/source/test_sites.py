import ast

import libcst as cst
import pytest
from source.support import fits, parse_script, sites

AWKWARD = '''\
# leading (
import a; é = "ü😀"; b = fit(é)
\f
@fit(1)
# between
@other
class A :
\tdef f(self, x=fit(2)) :  # why
\t\t"""A docstring.
else:
"""
\t\ttry :
\t\t\treturn (  # fit(no)
  fit(3) ) + \\
 fit(4)
\t\texcept A :
\t\t\tfit(5)
\t\texcept (B, fit(6))  as  e  : fit(7); fit(8)
\t\telse: pass
\t\tfinally:
\t\t\tdel x[fit(9) : : ] , y ,
\fif a  not  in b: fit(10)
elif(fit(11)):
    async  with fit(12)as c , d: pass
else:
    match fit(13):
        case {"a" : [1, * r] , ** k}  if fit(14) :
            fit(lambda * a , b=1: 0, * c, ** d)
        case _: "a"  'b' .c(fit(x for x in y))
while fit(15): pass
else: fit(16)'''


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_spans_agree_with_ast(newline):
    cell = parse_script(AWKWARD.replace("\n", newline))

    def point(row, offset):
        return row, len(cell.cell.lines[row - 1].encode()[:offset].decode()) + 1

    expected = [
        (*point(node.lineno, node.col_offset), *point(node.end_lineno, node.end_col_offset))
        for node in ast.walk(ast.parse(AWKWARD))
        if isinstance(node, ast.Call)
    ]
    assert sorted(site.span()[2:] for site in sites(cell, cst.Call)) == sorted(expected)


@pytest.mark.parametrize(
    "code",
    [
        AWKWARD,
        "a = [[[[[b,\n]]]]] + '#' + c  # '(\nd = '\\\n' if'{' else e\nf",
        "type A[T, *U] = B\ndef f[T: a = b](): pass\ntry: c\nexcept* D: e",
        "f' # {a !r:>{b}} {{ {c = } {d['(']} \\N{EN DASH}' rf'\\{e}'\nf'{\n g # )\n}'\nt'{h} '\ni",
    ],
)
def test_every_name_is_found(code):
    names = list(sites(parse_script(code), cst.Name))
    assert [site.text() for site in names] == [site.node.value for site in names]


@pytest.mark.parametrize(
    ("code", "text"),
    [("x = ( (a) + (b) )", "(a) + (b)"), ("x = (a, b)", "a, b"), ("x = ( )", "( )")],
)
def test_own_parentheses_are_left_out(code, text):
    [site] = sites(parse_script(code), cst.Assign)
    assert site.at(site.node.value).text() == text


def test_statement_rows():
    code = "if (fit(a) and\n  b):\n  x = [\n   fit(c)]\n  y\nelif fit(d): fit(e)\n"
    rows = [site.statement_rows() for site in fits(parse_script(code))]
    assert rows == [range(1, 3), range(3, 5), range(6, 7), range(6, 7)]


def test_at_finds_the_other_nodes_own_statement():
    _, first, *others = fits(parse_script(AWKWARD))[:10]
    for other in others:
        moved = first.at(other.node)
        assert moved == other != first
        assert hash(moved) == hash(other)
        assert (moved.statement, moved.span()) == (other.statement, other.span())
