import re

import pytest
from click.testing import CliRunner

from fitlint.cli import cli
from fitlint.demo.datasets import generated
from fitlint.demo.mistakes import MISTAKES

ROWS = "".join(f"{n % 7},{n * n},town {n},{3 * n + n % 5}\n" for n in range(40))
TABLE = "rooms,area,name,price\n" + ROWS


def demo(*arguments):
    return CliRunner().invoke(cli, ["demo", *arguments])


def test_it_prints_what_really_happens():
    output = demo().stdout
    assert re.search(r"expand +379 x 105 +127 x 105", output)
    assert "1 + 13 + 13 + 78 = 105" in output
    assert "x0 x1" in output
    for code, mistake in MISTAKES.items():
        assert re.search(rf"{code} \S+ +{mistake(*generated()[:2]):.4f} ", output)


def test_a_table_of_ones_own(tmp_path):
    (tmp_path / "t.csv").write_text(TABLE + "1,,nowhere,2\n")
    output = demo("--csv", str(tmp_path / "t.csv"), "--target", "price").stdout
    assert "without column 'name', 1 incomplete row" in output
    assert "1 + 2 + 2 + 1 = 6" in output
    assert "rooms area" in output


@pytest.mark.parametrize(
    ("content", "target", "message"),
    [
        (TABLE, "cost", "no column 'cost'"),
        (TABLE, "name", "must be numeric"),
        (TABLE + "1,2\n", "price", "as long as"),
        ("a,a,b,price\n" + ROWS, "price", "two columns"),
        ("a,price\n1,2\n", "price", "8 complete rows"),
        ("", "price", "header"),
        ("caf\xe9\n1", "price", "cannot read"),
    ],
    ids=lambda value: value[:15],
)
def test_an_unusable_table(tmp_path, content, target, message):
    (tmp_path / "t.csv").write_text(content, encoding="latin-1")
    result = demo("--csv", str(tmp_path / "t.csv"), "--target", target)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_target_without_a_table():
    assert "go together" in demo("--target", "price").stderr
