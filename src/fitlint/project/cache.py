"""Results of earlier runs, for files of which nothing has changed. Any fault is a miss."""

# ruff: noqa: PTH103, PTH109, PTH110, PTH113, PTH116, PTH118, PTH120, PTH123, PTH208

import hashlib
import json
import os
import sys
import zlib
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

import fitlint
from fitlint.diagnostics import Diagnostic, Edit, Excerpt, Fix, Span
from fitlint.project.files import Disk, Stamp, absolute, renewed, status_text, write_atomically
from fitlint.project.results import Dependencies, FileResult, Job, Problem
from fitlint.project.settings import Configuration, Options

# A run over a few files reads and writes a small share of a large project's cache.
_SHARDS = 32
_HEADER_LENGTH = len('["",') + 2 * hashlib.sha256().digest_size
_MARKER_FILES = {
    ".gitignore": b"*\n",
    "CACHEDIR.TAG": b"Signature: 8a477f597d28d172789f06886806bc55\n",
}

_Shard = dict[str, dict[str, list[Any]]]
"""By absolute path, then by how the file was asked for: context, stamps, probes and result."""


def default_folder() -> str:
    return os.path.join(Configuration(Options()).root(os.getcwd()), ".fitlint_cache")


class Cache:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._version = _installed_version()
        self._shards: dict[int, _Shard] = {}
        self._changed: set[int] = set()
        self._disk = Disk()

    def get(self, job: Job) -> FileResult | None:
        path = absolute(job.path)
        entry = self._shard(path).get(path, {}).get(_slot(job))
        if entry is None:
            return None
        context, stamps, probes, result = entry
        if context != _context(job) or any(self._disk.is_file(p) != probes[p] for p in probes):
            return None
        for dependency, fields in stamps.items():
            stamp = Stamp(*fields)
            present = renewed(dependency, stamp)
            if present is None:
                return None
            if present != stamp:
                stamps[dependency] = present
                self._changed.add(_shard_number(path))
        return _file_result(result)

    def put(self, job: Job, result: FileResult, dependencies: Dependencies) -> None:
        path = absolute(job.path)
        entry = [_context(job), *dependencies, result]
        self._shard(path).setdefault(path, {})[_slot(job)] = entry
        self._changed.add(_shard_number(path))

    def save(self) -> None:
        """Of two runs that write a shard at once the last wins; the other's work is done again."""
        if not self._changed:
            return
        with suppress(OSError):
            self._create_folder()
            for number in self._changed:
                shard = {p: slots for p, slots in self._shards[number].items() if os.path.exists(p)}
                rest = json.dumps(shard, separators=(",", ":")).encode() + b"]"
                write_atomically(self._file(number), self._header(rest) + rest, follow_link=False)
        self._changed.clear()

    def _create_folder(self) -> None:
        os.makedirs(self._folder, exist_ok=True)
        if not os.listdir(self._folder):  # Never make git ignore a folder with the user's files.
            for name, content in _MARKER_FILES.items():
                write_atomically(os.path.join(self._folder, name), content)

    def _shard(self, path: str) -> _Shard:
        number = _shard_number(path)
        if number not in self._shards:
            self._shards[number] = {}
            if os.path.isfile(self._file(number)):
                with suppress(OSError), open(self._file(number), "rb") as file:
                    header, rest = file.read(_HEADER_LENGTH), file.read()
                    if header == self._header(rest):
                        self._shards[number] = json.loads(rest[:-1])
        return self._shards[number]

    def _header(self, rest: bytes) -> bytes:
        """A shard is `[checksum, entries]`. The sum vouches for both the bytes and their writer."""
        return f'["{hashlib.sha256(self._version + rest).hexdigest()}",'.encode()

    def _file(self, number: int) -> str:
        return os.path.join(self._folder, f"fitlint-{number:02}.json")


def _installed_version() -> bytes:
    """Changes with fitlint's source, even under one version number, and with Python and libcst."""
    sources = [
        os.path.join(folder, name)
        for folder, _, names in os.walk(os.path.dirname(fitlint.__file__))
        for name in names
        if name.endswith(".py")
    ]
    if (libcst := find_spec("libcst")) and libcst.origin:
        sources.append(libcst.origin)
    statuses = [(p, status_text(os.stat(p))) for p in sorted(sources) if os.path.isfile(p)]
    return hashlib.sha256(ascii((fitlint.__version__, sys.version, statuses)).encode()).digest()


def _shard_number(path: str) -> int:
    return zlib.crc32(os.fsencode(os.path.dirname(path))) % _SHARDS


def _slot(job: Job) -> str:
    return "parsed" if job.always_parse else "filtered"


def _context(job: Job) -> list[object]:
    # Paths in a result are spelled from the working directory.
    declared = job.context.declared
    return [os.getcwd(), job.context.root, list(declared.transformers), list(declared.splits)]


def _file_result(fields: Any) -> FileResult:
    status, diagnostics, problems, imports, used, unused = fields
    return FileResult(
        status,
        tuple(map(_diagnostic, diagnostics)),
        tuple(Problem(*problem) for problem in problems),
        tuple(map(tuple, imports)),
        tuple(map(tuple, used)),
        tuple((tuple(key), _diagnostic(diagnostic)) for key, diagnostic in unused),
    )


def _diagnostic(fields: Any) -> Diagnostic:
    raw: Any = Diagnostic(*fields)
    fix = raw.fix and Fix(raw.fix[0], tuple(Edit(Span(*span), text) for span, text in raw.fix[1]))
    return Diagnostic(*fields)._replace(
        primary=_excerpt(raw.primary), related=tuple(map(_excerpt, raw.related)), fix=fix
    )


def _excerpt(fields: Any) -> Excerpt:
    span, message, lines, file_row = fields
    return Excerpt(Span(*span), message, tuple(lines), file_row)
