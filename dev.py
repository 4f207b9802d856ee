"""Runs a tool in the project's own environment, `.venv`, which it sets up when needed.

python dev.py fitlint check fixtures/cases/scaled_before_the_split.py
python dev.py pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def install(with_tools: bool) -> None:
    stamp = ENVIRONMENT / ("tools-installed" if with_tools else "linter-installed")
    requirements = (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == requirements:
        return
    print(f"Setting up {ENVIRONMENT.name} ...", file=sys.stderr)
    if not PROGRAMS.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    pip = [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--editable", ".[dev]" if with_tools else "."], cwd=ROOT, check=True)
    stamp.write_bytes(requirements)


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    tool, *arguments = sys.argv[1:]
    # The linter alone installs in seconds.
    install(with_tools=tool != "fitlint" or bool({"demo", "run"} & set(arguments[:1])))
    path = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", "")])
    return subprocess.call([PROGRAMS / tool, *arguments], env={**os.environ, "PATH": path})


if __name__ == "__main__":
    sys.exit(main())
