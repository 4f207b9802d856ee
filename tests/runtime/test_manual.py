import re
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs" / "runtime.md"


def test_the_snippets_run():
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)), names)
    assert names["test"].shape == (111, 66)
