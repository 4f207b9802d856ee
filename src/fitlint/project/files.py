"""Spelling paths, writing files safely, and noticing that a file has changed."""

# Paths stay strings in this package: pathlib would cost a cached run more than its I/O does.
# ruff: noqa: PTH100, PTH101, PTH105, PTH108, PTH109, PTH113, PTH116, PTH118, PTH120, PTH123

import hashlib
import os
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

_COARSEST_CLOCK_TICK_NS = 2_000_000_000  # FAT's


def absolute(path: str) -> str:
    if ".." in path:  # After a symbolic link, `..` is not the folder that the text suggests.
        folder, name = os.path.split(path)
        path = os.path.join(os.path.realpath(folder), name)
    return os.path.abspath(path)


def relative(path: str, folder: str) -> str | None:
    """An absolute path as seen from a folder, with forward slashes; None if it lies outside."""
    prefix = folder.rstrip(os.sep) + os.sep
    if path.startswith(prefix):
        return path[len(prefix) :].replace(os.sep, "/")
    return "." if path == folder else None


def shown(path: str) -> str:
    """The one spelling of an absolute path: relative if it lies in the working directory."""
    return relative(path, os.getcwd()) or path


def ancestors(folder: str) -> Iterator[str]:
    """An absolute folder and those above it, nearest first."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def write_atomically(path: str, content: bytes, *, follow_link: bool = True) -> None:
    """Readers see the old content or the new. Permissions stay as they are."""
    target = os.path.realpath(path) if follow_link else path
    temporary = f"{target}.{os.urandom(6).hex()}.tmp"
    try:
        with open(temporary, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(temporary, stat.S_IMODE(os.stat(target).st_mode))
            file.write(content)
        os.replace(temporary, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)


class Stamp(NamedTuple):
    """Identifies the content of a file."""

    status: str
    digest: str | None = None
    """Only for a file so new that another write could still get the same timestamps."""


UNREADABLE = Stamp("unreadable")
"""Equals no file's stamp, so a result that rests on a failed read is never reused."""


def status_text(status: os.stat_result) -> str:
    # Tools such as `cp -p` restore the modification time, but none can restore the change time.
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def renewed(path: str, stamp: Stamp) -> Stamp | None:
    """The file's present stamp if it is unchanged since `stamp` was taken, else None."""
    try:
        settled = _settled_before()
        status = os.stat(path)
        if status_text(status) != stamp.status or not stat.S_ISREG(status.st_mode):
            return None
        if stamp.digest is None:
            return stamp
        with open(path, "rb") as file:
            if _digest(file.read()) != stamp.digest:
                return None
    except OSError:
        return None
    return Stamp(stamp.status) if _last_change(status) < settled else stamp


class Disk:
    """Reads files, and remembers all that it saw: what a cached result depends on."""

    def __init__(self) -> None:
        self.probes: dict[str, bool] = {}
        self.stamps: dict[str, Stamp] = {}

    def is_file(self, path: str) -> bool:
        if path not in self.probes:
            self.probes[path] = os.path.isfile(path)
        return self.probes[path]

    def read(self, path: str) -> bytes:
        self.stamps[path] = UNREADABLE
        settled = _settled_before()
        with open(path, "rb") as file:
            status = os.fstat(file.fileno())
            content = file.read()
        digest = None if _last_change(status) < settled else _digest(content)
        self.stamps[path] = Stamp(status_text(status), digest)
        return content


def _settled_before() -> int:
    return time.time_ns() - _COARSEST_CLOCK_TICK_NS


def _last_change(status: os.stat_result) -> int:
    return max(status.st_mtime_ns, status.st_ctime_ns)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
