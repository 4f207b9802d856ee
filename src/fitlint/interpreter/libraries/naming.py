"""What names say about rows. They count only where the origin of the rows says nothing."""

import re
from functools import lru_cache

import libcst as cst

from fitlint.interpreter.libraries import tables
from fitlint.interpreter.machine import Machine
from fitlint.interpreter.values import Learner, Thing, Value
from fitlint.lineage.data import Data
from fitlint.lineage.events import Fate, NamePair, Release, Split
from fitlint.lineage.rows import Cut, Role, Side

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PART = re.compile(
    r"(?:[xy]|df)?(?:(?P<training>train|training|trn|tr)|(?P<test>test|testing|tst|te|holdout)"
    r"|(?P<validation>val|valid|validation))(?:[xy]|set|data|df|loader)?"
)
_NOT_ROWS = re.compile(
    "sizes?|path|dir|folder|file(name)?|url|ratio|frac(tion)?|pct|percent|rate|split|len(gth)?|n"
    "|num|count|loss(es)?|acc(uracy)?|scores?|errors?|cols?|columns|epochs?|steps|mode|is|flag"
    "|model|scaler|transforms?|min|max|mean|std|fill|default|date|start|end"
)
_SAMPLES = re.compile("id|date|datetime|timestamp")
_INDICES = re.compile("idxs?|ix|inds?|index(es)?|indices|ids?|mask|rows")


@lru_cache(maxsize=4096)
def _words(name: str) -> frozenset[str]:
    return frozenset(word.lower() for word in _WORD.findall(name))


@lru_cache(maxsize=4096)
def _part_named(name: str) -> str | None:
    words = _words(name)
    parts = {match.lastgroup for word in words if (match := _PART.fullmatch(word))}
    if not parts or any(map(_NOT_ROWS.fullmatch, words)) or parts >= {"training", "test"}:
        return None
    return None if parts == {"training", "validation"} else min(filter(None, parts))


def role_of(name: str) -> Role | None:
    if (part := _part_named(name)) is None:
        return None
    return Role.TRAINING if part == "training" else Role.HELD_OUT


def names_indices(name: str) -> bool:
    return any(map(_INDICES.fullmatch, _words(name)))


def names_one_sample(name: str) -> bool:
    return any(map(_SAMPLES.fullmatch, _words(name)))


def named(m: Machine, value: Value, name: str, node: cst.CSTNode) -> Value:
    """Notes that the value gets a name, which may settle what its rows are."""
    if type(value) is Learner:
        value.estimator.name = value.estimator.name or name
    if type(value) is not Thing:
        return value
    guesses, value.guesses, value.view_of = value.guesses, (), None
    role = role_of(name)
    if role and guesses:
        return tables.derived(value, _settled(m, guesses, name, node))
    data = tables.as_data(m, value, node) if role else m.data(value)
    if data and role and data.rows.parts[0].selections:
        _pair_up(m, data, role, node)
    elif data and len(parts := data.rows.parts) == 1 and not parts[0].selections:
        source = parts[0].source
        if source in m.unnamed_sources:
            m.unnamed_sources.remove(source)
            source.role = source.role or role
            source.label = name if source.label == "data" else source.label
    return value


def _pair_up(m: Machine, data: Data, role: Role, node: cst.CSTNode) -> None:
    """A lone slice is no split, but two that exclude each other and are named as one are."""
    opposite = m.last_named.get(Role.HELD_OUT if role is Role.TRAINING else Role.TRAINING)
    m.last_named[role] = data
    if opposite is None or not data.rows.shares_source(opposite.rows):
        return
    training, held = (data, opposite) if role is Role.TRAINING else (opposite, data)
    separator = held.rows.separator(training.rows)
    if separator and not (isinstance(separator, Side) and separator.role):
        place = m.place(node)
        m.emit(NamePair(place, training.rows, held.rows))
        m.emit(Release(place, training, Fate.SPLIT))


def _settled(m: Machine, guesses: tuple[Data, ...], name: str, node: cst.CSTNode) -> Data:
    role = role_of(name)
    agreeing = next((data for data in guesses if data.rows.role is role), None)
    return agreeing or side_by_name(m, guesses[0], name, node)


def side_by_name(m: Machine, data: Data, name: str, node: cst.CSTNode) -> Data:
    """The part of the data that unseen code has cut out, going by the name that it is given."""
    cut = m.intern(("cut by name", data.rows), lambda: Cut(random=False))
    side = m.intern((cut, _part_named(name)), lambda: cut.add_side(role_of(name), m.site(node)))
    m.emit(Split(m.place(node), cut, data))
    return data._replace(rows=data.rows.select(side))
