import os
from pathlib import Path

import pytest
from project.workspace import write

from fitlint.project.discovery import discover
from fitlint.project.files import shown
from fitlint.project.settings import Configuration, Options


def files(*paths, **options):
    discovered, problems = discover(paths or ["."], Configuration(Options(**options)))
    assert problems == []
    return sorted(map(shown, discovered))


def touch(*names):
    write(dict.fromkeys(names, ""))


def test_finds_scripts_and_notebooks_once_each():
    touch("a.py", "deep/er/b.ipynb", "notes.md", "._a.py", "dir.py/c.py")
    assert files(".", "a.py", "./deep/../a.py") == ["a.py", "deep/er/b.ipynb", "dir.py/c.py"]


def test_skips_environments_and_checkpoints():
    touch("a.py", ".ipynb_checkpoints/a.ipynb", "env/b.py", "any/pyvenv.cfg", "any/c.py")
    touch("conda/conda-meta/history", "conda/d.py", "lib/site-packages/e.py")
    assert files() == ["a.py", "env/b.py"]


def test_the_nearest_gitignore_decides():
    touch("a.py", "gen_a.py", "out/b.py", "sub/gen_b.py", "sub/gen_c.py", "sub/top.py", "top.py")
    touch("private.py")
    write({".gitignore": "gen_*\r\nout/\n/top.py\n!\n", "sub/.gitignore": "!gen_b.py\n"})
    write({".git/info/exclude": "private.py\n"})
    assert files() == ["a.py", "sub/gen_b.py", "sub/top.py"]
    assert files("sub") == ["sub/gen_b.py", "sub/top.py"]


@pytest.mark.parametrize("lines", ["* !*/ !*.py", "src/** !src/a.py", "/* !/src/ *.ipynb"])
def test_a_gitignore_that_lists_what_to_keep(lines):
    touch("src/a.py", "src/b.ipynb")
    write({".gitignore": lines.replace(" ", "\n")})
    assert files() == ["src/a.py"]


def test_a_nested_repository_has_its_own_gitignore():
    touch("a.py", "inner/a.py", "inner/.git/HEAD")
    write({".gitignore": "a.py\n"})
    assert files() == ["inner/a.py"]


def test_what_is_named_is_checked_although_ignored_or_excluded():
    touch("out/a.py", "out/gen_b.py", "old/c.py")
    write({".gitignore": "out/\ngen_*\n", "pyproject.toml": "[tool.fitlint]\nexclude = ['old']"})
    assert files() == []
    assert files("out", "old") == ["old/c.py", "out/a.py"]
    assert files("out/gen_b.py", "old/c.py") == ["old/c.py", "out/gen_b.py"]


def test_force_exclude_applies_to_named_paths():
    names = ("a.py", "old/b.py", "vendor/c.py", ".ipynb_checkpoints/d.ipynb")
    touch(*names)
    write({"pyproject.toml": "[tool.fitlint]\nexclude = ['old']"})
    assert files(*names, "old", force_exclude=True, exclude=["vendor"]) == ["a.py"]


@pytest.mark.parametrize("pattern", ["old", "old/", "./old", "old/*.py", "b.py", "{}/old"])
def test_ways_to_spell_an_exclusion(pattern, workspace):
    touch("a.py", "old/b.py")
    assert files(exclude=[pattern.format(workspace)]) == ["a.py"]


def test_exclusion_in_a_folder_elsewhere(workspace):
    touch("../other/a.py", "../other/old/b.py")
    assert files("../other", exclude=["old"]) == [str(workspace.parent / "other/a.py")]


def test_links_and_pipes_cannot_hang_the_walk():
    touch("sub/a.py")
    Path("sub/up").symlink_to("..")
    Path("self.py").symlink_to("self.py")
    Path("dangling.py").symlink_to("nowhere")
    Path("link.py").symlink_to("sub/a.py")
    os.mkfifo("pipe.py")
    assert files() == ["link.py", "sub/a.py"]


def test_names_what_it_cannot_check():
    touch("a.py", "notes.md", "tool")
    paths = ["typo.py", "notes.md", "a.py", "tool"]
    discovered, problems = discover(paths, Configuration(Options()))
    assert [shown(path) for path in discovered] == ["a.py", "tool"]
    assert [(p.path, p.fatal) for p in problems] == [("typo.py", True), ("notes.md", False)]
