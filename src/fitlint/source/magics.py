"""What IPython's magics do to the user's variables."""

import keyword
import re
from dataclasses import dataclass, field

RUN_CODE = frozenset({"time", "capture", "prun", "memit", "lprun", "mprun", "debug", "snakeviz"})
"""They run their code as if the magic were not there."""

FOREIGN_CELLS = frozenset({"md", "md-sandbox", "sql", "sh", "scala", "r", "fs"})
"""Databricks gives these the whole cell, with a single percent sign."""

WITHOUT_PERCENT = frozenset(
    {"pip", "pip3", "conda", "mamba", "micromamba", "uv", "matplotlib", "load_ext", "reload_ext"}
    | {"autoreload", "config", "env", "set_env", "run", "load", "store", "time", "timeit"}
    | {"cd", "ls", "cat", "cp", "mv", "rm", "mkdir", "rmdir", "pylab", "who", "whos", "history"}
)
"""Those that people write without the percent sign, as IPython allows."""

_HIDE_CODE = frozenset({"run", "load", "loadpy", "rerun", "paste", "cpaste", "edit", "reset"})
_INERT_CELLS = frozenset(
    {"writefile", "file", "html", "HTML", "markdown", "md", "md-sandbox", "latex", "svg", "SVG"}
    | {"javascript", "js", "fs", "scala", "r"}
)
_SUBPROCESS_CELLS = frozenset(
    {"bash", "sh", "shell", "script", "cmd", "system", "sx", "!", "perl", "ruby"}
    | {"python", "python2", "python3", "pypy"}
)
_BIND_ARGUMENTS = frozenset({"capture", "bigquery", "xdel", "reset_selective", "Rpull", "Rget"})

_IDENTIFIER = re.compile(r"(?<!\w)[^\W\d]\w*")
_SQL_TARGET = re.compile(r"\b(\w+)\s*(?:=\s*)?<<")
_OUTPUT_OPTION = re.compile(r"(?<!\S)(?:-o|--out|--output|--err)[ =]+([\w,]+)")


def identifiers(text: str) -> set[str]:
    return {name for name in _IDENTIFIER.findall(text) if not keyword.iskeyword(name)}


@dataclass
class Unseen:
    """What code that is not analysed may have done."""

    names: set[str] = field(default_factory=set)
    hides_code: bool = False

    def add_code(self, text: str) -> None:
        self.names |= identifiers(text)

    def add_magic(self, name: str, arguments: str, body: str | None = None) -> None:
        """`body` is the rest of the cell, for a cell magic."""
        if name in _HIDE_CODE:
            self.hides_code = True
        elif name in _BIND_ARGUMENTS:
            self.add_code(re.sub(r"(?<!\S)-\S+", "", arguments))
        elif name == "store":
            if restore := re.match(r"\s*-r\b(.*)", arguments):
                self.add_code(restore[1])
                self.hides_code |= not restore[1].strip()
        elif name == "sql":
            self.names.update(_SQL_TARGET.findall(f"{arguments} {body or ''}"))
        elif name == "R" or name in _SUBPROCESS_CELLS:
            self.add_code(" ".join(_OUTPUT_OPTION.findall(arguments)))
        elif name == "timeit" or (body is not None and name not in _INERT_CELLS | RUN_CODE):
            self.add_code(f"{arguments} {body or ''}")
