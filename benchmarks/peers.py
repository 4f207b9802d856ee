"""The other leakage linters, and the environment that holds them."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click


class Peer(NamedTuple):
    name: str
    version: str
    program: str
    arguments: tuple[str, ...]
    statuses: tuple[int, ...]
    """Those of a run that finished, even if it refused some files."""
    finds_scripts: bool = True
    """Whether it looks for scripts in a folder. If not, it is given each one."""

    def command(self, environment: Path, target: str, scripts: Sequence[str]) -> list[str]:
        program = str(environment / "bin" / self.program)
        return [program, *self.arguments, target, *(() if self.finds_scripts else scripts)]


PEERS = (
    Peer("ml-leakproof", "0.2.0rc2", "ml-leakproof", ("check",), (0, 1, 2)),
    Peer("waldean", "0.6.0", "waldean", ("check", "--keep-going"), (0, 1, 2, 3), False),
    Peer("pycheck-neuron", "1.0.8", "pycheck", (), (0, 1, 2)),
)


def default_environment() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "fitlint-peers"


def install(environment: Path) -> None:
    """Does nothing if the environment already has the pinned versions."""
    missing = [f"{peer.name}=={peer.version}" for peer in PEERS if not _has(environment, peer)]
    if not missing:
        return
    click.echo(f"Installing {', '.join(missing)} into {environment}", err=True)
    python = environment / "bin" / "python"
    steps = [] if python.exists() else [[sys.executable, "-m", "venv", str(environment)]]
    for step in (*steps, [str(python), "-m", "pip", "install", "--quiet", *missing]):
        if subprocess.run(step, stdout=sys.stderr, check=False).returncode:
            raise click.ClickException(f"`{' '.join(step)}` failed")


def _has(environment: Path, peer: Peer) -> bool:
    record = f"{peer.name.replace('-', '_')}-{peer.version}.dist-info"
    return any(environment.glob(f"lib/*/site-packages/{record}"))
