"""The hook, installed by the real pre-commit from a repository that holds this working tree."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from project.workspace import CLEAN, HELPER, LEAKY, USES_HELPER, notebook, write

ROOT = Path(__file__).parents[2]


def test_the_hook_blocks_a_leaky_commit(tmp_path, workspace):
    # Git's variables would point at this repository if the tests themselves ran in a hook.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
    environment |= {"PRE_COMMIT_HOME": str(tmp_path / "home"), "GIT_CONFIG_GLOBAL": os.devnull}
    environment |= {"PIP_NO_COMPILE": "0"}  # pip reads this as "do not compile".

    def run(*command, cwd=workspace, check=True):
        return subprocess.run(
            command, cwd=cwd, env=environment, check=check, capture_output=True, text=True
        )

    def commit(folder, check=True):
        run("git", "init", cwd=folder)
        run("git", "add", ".", cwd=folder)
        author = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        return run("git", *author, "commit", "-m", "Work", cwd=folder, check=check)

    hooks = tmp_path / "hooks"
    shutil.copytree(ROOT / "src", hooks / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, hooks)
    commit(hooks)
    revision = run("git", "rev-parse", "HEAD", cwd=hooks).stdout.strip()
    config = f"repos: [{{repo: '{hooks}', rev: '{revision}', hooks: [{{id: fitlint}}]}}]"
    settings = "[tool.fitlint]\nexclude = ['old']"
    write({".pre-commit-config.yaml": config, "pyproject.toml": settings, "helper.py": HELPER})
    commit(workspace)
    run(sys.executable, "-m", "pre_commit", "install")

    write({"a.py": USES_HELPER, "b.ipynb": notebook(LEAKY), "old/c.py": LEAKY})
    blocked = commit(workspace, check=False)
    assert blocked.returncode == 1
    assert "Found 2 errors, 1 fixable with --fix. Checked 2 files." in blocked.stderr, (
        blocked.stderr
    )

    write({"a.py": CLEAN, "b.ipynb": notebook(CLEAN)})
    assert "Passed" in commit(workspace).stderr
    assert run("git", "status", "--porcelain").stdout == ""

    write({".pre-commit-config.yaml": config.replace("id: fitlint", "id: fitlint-fix")})
    write({"a.py": "# New.\n" + LEAKY, "b.ipynb": notebook("1", LEAKY), "old/c.py": "\n" + LEAKY})
    mended = commit(workspace, check=False)
    assert mended.returncode == 1, "pre-commit stops a commit whose files were changed"
    assert "Fixed 2 findings in 2 files." in mended.stderr, mended.stderr
    assert Path("b.ipynb").read_text() == notebook("1", CLEAN)
    assert Path("old/c.py").read_text() == "\n" + LEAKY
    assert "Passed" in commit(workspace).stderr
