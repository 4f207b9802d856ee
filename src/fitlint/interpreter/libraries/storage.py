"""Where rows come from, and where they go out of sight: files, data sets, prints and plots."""

import posixpath

import libcst as cst

from fitlint.catalog.pandas import ROW_CHOOSING_KEYWORDS
from fitlint.interpreter.libraries import tables
from fitlint.interpreter.libraries.naming import role_of
from fitlint.interpreter.libraries.unseen import lose_sight_of
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.state import Slot
from fitlint.interpreter.values import (
    NONE,
    Const,
    Contents,
    Entries,
    Items,
    Statistic,
    Symbol,
    Thing,
    Value,
    text_of,
)
from fitlint.lineage.data import Data
from fitlint.lineage.events import Fate, Release
from fitlint.lineage.rows import Origin

_PATH_KEYWORDS = ("filepath_or_buffer", "path_or_buf", "path", "io", "file", "filename", "fname")


def release(m: Machine, value: Value, fate: Fate, node: cst.CSTNode) -> None:
    for table in tables.tables_in(m, value):
        if (data := m.data(table)) and data.fits:
            m.emit(Release(m.place(node), data, fate))


def show(m: Machine, value: Value, node: cst.CSTNode) -> None:
    if isinstance(value, Statistic):
        value = Items.of(*(Thing(fit.input) for fit in value.fits))
    release(m, value, Fate.SHOWN, node)


def describe(m: Machine, call: Call) -> Value:
    for value in call.values:
        show(m, value, call.node)
    return Thing()


def join_path(m: Machine, call: Call) -> Value:
    text = "/".join(map(text_of, call.arguments))
    if all(isinstance(each, Const) for each in call.arguments):
        return Const(text)
    return m.intern(("path", *map(m.token, call.arguments)), lambda: Symbol(text=text.strip("/")))


def _file(m: Machine, path: Value | None) -> Slot[Value]:
    key = posixpath.normpath(text_of(path)) if isinstance(path, Const) else m.token(path)
    # A file is older than the program, whichever function first names it.
    return m.intern(("file", key or object()), lambda: Slot(born=0))


def _load(m: Machine, call: Call, origin: Origin, text: str) -> Data:
    *folders, name = text.replace("\\", "/").split("/")
    data = tables.new_source(m, origin, call.node, name or "data")
    data.rows.parts[0].source.role = role_of(name) or role_of(folders[-1] if folders else "")
    return data


def _detached(m: Machine, value: Value | None) -> Value | None:
    """A table that is changed later does not change the file, nor the other way round."""
    return Thing(data) if (data := m.data(value)) else value


def _saved(m: Machine, file: Slot[Value]) -> Value | None:
    return _detached(m, m.state.read(file))


def read_table(m: Machine, call: Call) -> Value:
    path = call.get(0, *_PATH_KEYWORDS)
    file, text = _file(m, path), text_of(path)
    origin = Origin.LOADED if text else Origin.UNKNOWN
    key = (file, *(m.token(call.keywords.get(name)) for name in ROW_CHOOSING_KEYWORDS))
    return _saved(m, file) or Thing(m.intern(key, lambda: _load(m, call, origin, text)))


def read_object(m: Machine, call: Call) -> Value:
    path = call.get(0, *_PATH_KEYWORDS)
    if saved := _saved(m, _file(m, path)):
        return saved
    if role_of(posixpath.basename(text_of(path))):
        return read_table(m, call)
    unknown = Thing()
    unknown.is_from_file = True
    return unknown


def dataset(m: Machine, call: Call, name: str) -> Value:
    key = (name, *call.keywords, *map(m.token, call.values))
    text = next((text for text in map(text_of, call.values) if role_of(text)), "")
    data = m.intern(key, lambda: _load(m, call, Origin.LOADED, text or name.rpartition(".")[2]))
    width = call.constant(None, "n_features")
    return Thing(data._replace(width=width if type(width) is int else None))


def make_up(m: Machine, call: Call) -> Value:
    return Thing(tables.new_source(m, Origin.MADE_UP, call.node))


def _store(m: Machine, value: Value | None, path: Value | None, call: Call) -> Value:
    if value is not None:
        release(m, value, Fate.SAVED, call.node)
        lose_sight_of(m, value)
        m.state.write(_file(m, path), _detached(m, value))
    return NONE


def save(m: Machine, call: Call) -> Value:
    return _store(m, call.get(0, "value", "obj"), call.get(1, *_PATH_KEYWORDS), call)


def save_to(m: Machine, call: Call) -> Value:
    arrays = Contents(tuple(call.keywords.values()), True, tuple(map(Const, call.keywords)))
    return _store(m, call.get(1, "arr", "X") or Entries(arrays), call.get(0), call)
