"""Which of the project's own files an import means."""

# ruff: noqa: PTH118, PTH119, PTH120

import os
from collections.abc import Iterator

from fitlint.project.files import Disk, ancestors


def locate(importer: str, name: str, level: int, root: str, disk: Disk) -> str | None:
    """The file of a module imported by the file `importer`. All paths are absolute."""
    folder = os.path.dirname(importer)
    parts = name.split(".") if name else []
    if level:
        for _ in range(level - 1):
            folder = os.path.dirname(folder)
        return _module_in(folder, parts, disk)
    if not parts:
        return None
    for base in dict.fromkeys(_search_path(folder, parts[0], root, disk)):
        found = _module_in(base, parts, disk)
        # A module or a regular package hides those of the same name further down the path.
        if found or (parts[1:] and _module_in(base, parts[:1], disk)):
            return found
    return None


def _search_path(folder: str, top_name: str, root: str, disk: Disk) -> Iterator[str]:
    yield folder
    for above in ancestors(folder):
        if not disk.is_file(os.path.join(above, "__init__.py")):
            yield above
            break
    yield root
    yield os.path.join(root, "src")
    # A script often puts a folder above it on the path, which is the root of one of many projects.
    yield from (above for above in ancestors(folder) if above.startswith(os.path.join(root, "")))
    for above in ancestors(folder):  # The importer's own package may have no `__init__.py`.
        if os.path.basename(above) == top_name:
            yield os.path.dirname(above)


def _module_in(folder: str, parts: list[str], disk: Disk) -> str | None:
    stem = os.path.join(folder, *parts)
    if disk.is_file(package := os.path.join(stem, "__init__.py")):
        return package
    return f"{stem}.py" if parts and disk.is_file(f"{stem}.py") else None
