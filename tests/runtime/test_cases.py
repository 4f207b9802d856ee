"""The linter's cases, run under `watch()`."""

import re
import runpy
import warnings
from contextlib import nullcontext
from pathlib import Path

import pytest

from fitlint.runtime import watch

CASES = Path(__file__).parents[2] / "fixtures" / "cases"

OUT_OF_SIGHT = {
    # Arithmetic by hand calls nothing that is watched.
    "each_part_by_its_own_statistics",
    "median_fill_split_by_sample_and_drop",
    "min_max_by_hand",
    "target_mean_by_group",
    # The mistake is in a function that is never called.
    "a_fragment_with_only_names_to_go_by",
    "a_preparation_function_with_no_model_in_sight",
    # Names do not exist at run time.
    "the_parts_are_unpacked_in_the_wrong_order",
}


@pytest.mark.parametrize("path", sorted(CASES.glob("*.py")), ids=lambda path: path.stem)
def test_a_case_gets_its_codes_and_no_others(path, tmp_path, monkeypatch):
    warnings.simplefilter("ignore")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(CASES)
    code = path.read_text()
    marks = re.findall(r"# expect: (FL\d+)(:warning)?", code)
    expected = [(rule, "warning" if mild else "error") for rule, mild in marks]
    ending = pytest.raises(ValueError) if "# raises" in code else nullcontext()
    with ending, watch(mode="warn") as session:
        runpy.run_path(str(path), run_name="__main__")
    found = [(finding.code, finding.severity) for finding in session.findings]
    assert sorted(found) == ([] if path.stem in OUT_OF_SIGHT else sorted(expected))
