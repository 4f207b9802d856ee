"""The README's commands work, and print what it shows."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"python dev.py fitlint check (\S+)", README)[1]
COMMANDS = re.findall(r"^fitlint (.*?) *#", README, re.MULTILINE)


def block(language):
    return re.search(rf"```{language}\n(.*?)```", README, re.DOTALL)[1]


def fitlint(arguments, folder):
    command = [sys.executable, "-m", "fitlint", *shlex.split(arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_the_example_prints_what_is_shown():
    assert fitlint(f"check --no-cache {EXAMPLE}", ROOT).stdout == block("text")


def test_the_diagram_is_that_of_the_example():
    assert fitlint(f"trace --format mermaid {EXAMPLE}", ROOT).stdout == block("mermaid")


@pytest.mark.parametrize("arguments", COMMANDS)
def test_each_command_runs(arguments, tmp_path):
    shutil.copy(ROOT / EXAMPLE, tmp_path / "train.py")
    result = fitlint(arguments, tmp_path)
    finds_the_leak = arguments.startswith(("check", "run"))
    assert result.returncode == finds_the_leak, result.stderr
    assert result.stdout and "Traceback" not in result.stderr


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
