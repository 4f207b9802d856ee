"""The project's own modules, parsed for the interpreter."""

from collections import OrderedDict

from fitlint.project.files import Disk, absolute, shown
from fitlint.project.imports import locate
from fitlint.source.document import Document, read_document
from fitlint.source.errors import SourceError
from fitlint.source.parsing import Parsed, parse

# A syntax tree takes some fifty times the memory of its text.
_KEPT_SOURCE_BYTES = 1_200_000
_KEPT_MODULES = 128

_recent: OrderedDict[tuple[str, bytes], Parsed | None] = OrderedDict()


class ProjectModules:
    """The module finder of one analysis. It gives one object for one file throughout."""

    def __init__(self, checked: Parsed, root: str, disk: Disk) -> None:
        self._root = root
        self._disk = disk
        self._loaded: dict[str, Parsed | None] = {checked.document.path: checked}

    def find(self, importer: str, name: str, level: int) -> Parsed | None:
        location = locate(absolute(importer), name, level, self._root, self._disk)
        if location is None:
            return None
        path = shown(location)
        if path not in self._loaded:
            try:
                self._loaded[path] = _parsed(path, self._disk.read(location))
            except OSError:
                self._loaded[path] = None
        return self._loaded[path]

    def documents(self) -> dict[str, Document]:
        """The checked file and every module that was found, by path."""
        return {path: parsed.document for path, parsed in self._loaded.items() if parsed}


def _parsed(path: str, content: bytes) -> Parsed | None:
    key = (path, content)
    if key not in _recent:
        try:
            _recent[key] = parse(read_document(path, content))
        except SourceError:
            _recent[key] = None
    _recent.move_to_end(key)
    parsed = _recent[key]
    while len(_recent) > _KEPT_MODULES or sum(len(c) for _, c in _recent) > _KEPT_SOURCE_BYTES:
        _recent.popitem(last=False)
    return parsed
