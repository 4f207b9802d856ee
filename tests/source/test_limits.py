import pytest
from source.support import parse_cell, parse_script

from fitlint.source.errors import SourceError
from fitlint.source.limits import MAX_BRANCHES, MAX_CHARACTERS, MAX_DEPTH, MAX_NESTING, MAX_TOKENS
from fitlint.source.sites import NodeSite

CHAINS = {
    "attributes": lambda n: "a" + ".b" * n,
    "calls": lambda n: "a" + "()" * n,
    "sum": lambda n: "(a" + "\n+ b" * n + ")",
    "powers": lambda n: "a" + " ** b" * n,
    "and": lambda n: "a" + " and b" * n,
    "signs": lambda n: "-" * n + "a",
    "conditionals": lambda n: "a if b else " * n + "c",
    "lambdas": lambda n: "lambda a, b: " * n + "c",
    "comprehension": lambda n: "[a " + "for b, c in d " * n + "]",
    "strings": lambda n: "'a' " * n + "''",
    "in an f-string": lambda n: "f'{a" + "+b" * n + "}'",
}


def value_text(code):
    cell = parse_script(f"x = {code}\n")
    [top] = cell.body
    return NodeSite(cell, top, top.body[0], top.body[0].value).text()


@pytest.mark.parametrize(
    "code",
    [
        "a" + ".b(c, d=1)" * 500,
        " + ".join(["1.5 * df.a['b']"] * 1_000),
        "{1: " * MAX_NESTING + "1" + "}" * MAX_NESTING,
        "[" + "-a.b(1), " * 3_000 + "]",
        repr("(" * 9_000 + "+" * 9_000),
    ],
    ids=["chain", "sum", "nesting", "wide", "text"],
)
def test_large_real_code_has_positions(code):
    assert value_text(code) == code


@pytest.mark.parametrize("name", CHAINS)
def test_chains_just_within_the_limit(name):
    code = CHAINS[name](MAX_DEPTH - 10)
    assert value_text(code) == code.removeprefix("(").removesuffix(")" * code.startswith("("))


@pytest.mark.parametrize("name", CHAINS)
def test_longer_chains_are_refused(name):
    with pytest.raises(SourceError, match="chains more than"):
        parse_script(CHAINS[name](20_000))


@pytest.mark.parametrize("parser", [parse_script, parse_cell])
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("[" * 5_000 + "]" * 5_000, "nested more than"),
        ("f'{" * 5_000 + "a" + "}'" * 5_000, "nested more than"),
        ("(" * 50 + "a" + ("+b" * 1_000 + ")") * 50, "chains more than"),
        ("if a: b\n" + "elif a:\n  b\n" * 20_000, "branches"),
        ("a" * (MAX_CHARACTERS + 1), "too large.* characters"),
        ("a\n" * MAX_TOKENS, "too large.* symbols"),
    ],
    ids=["lists", "f-strings", "both", "branches", "size", "density"],
)
def test_past_the_limits(parser, code, cause):
    with pytest.raises(SourceError, match=cause):
        parser(code)


def test_all_limits_at_once():
    value = "{1: " * (MAX_NESTING - 1) + "lambda: " * (MAX_DEPTH - 2 * MAX_NESTING) + "a"
    code = "if a: b\n" + "elif a: b\n" * MAX_BRANCHES + f"else: {value}" + "}" * (MAX_NESTING - 1)
    cell = parse_script(code)
    [top] = cell.body
    assert NodeSite(cell, top, top, top).text() == code


def test_separate_branches_do_not_add_up():
    assert len(parse_script("if a: b\nelif c: d\n" * 1_500).body) == 1_500
