"""Who is watching and who is guarded, and the observed call that is under way."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from fitlint.lineage.data import Estimator
from fitlint.lineage.events import Event
from fitlint.lineage.places import Place
from fitlint.runtime.estimators import ByIdentity, State
from fitlint.runtime.session import Session, judge
from fitlint.runtime.sites import FrameSite, calling_place
from fitlint.runtime.slices import is_by_the_book

_NEED_WATCHING = ("FL103", "FL104", "FL105", "FL106", "FL201")
"""A guard cannot tell a fold from a split, nor rule out a scaler that it does not see."""


@dataclass(frozen=True)
class Guard:
    n_features_out: int | None


@dataclass(eq=False)
class Entry:
    """One call from the user's code into scikit-learn. The steps of a pipeline share theirs."""

    session: Session
    place: Place
    site: FrameSite
    is_watched: bool
    """False if only a guard sees it, outside of `watch` or within another call."""
    events: list[Event] = field(default_factory=list)
    """What happened."""
    questions: list[Event] = field(default_factory=list)
    """What the rules must see. It includes suppositions, which are no part of the trace."""

    @staticmethod
    def at(session: Session, callee: str) -> "Entry":
        is_watched = thread.session is not None and thread.frame is None
        return Entry(session, *calling_place(callee, session.cell_of), is_watched)

    def ask(self, *events: Event) -> None:
        self.events += events
        self.questions += [event for event in events if not is_by_the_book(event)]

    def conclude(self, failure: ValueError | None = None) -> None:
        with self.session.lock:
            if self.is_watched:
                self.session.record(self.events)
            if self.questions:
                findings = judge(self.questions)
                known = (f for f in findings if self.is_watched or f.code not in _NEED_WATCHING)
                self.session.report(known, failure)


@dataclass(eq=False)
class Frame:
    """An observed call that has not yet returned."""

    entry: Entry
    instance: Any = None
    is_pipeline: bool = False
    """Whether the calls that it makes are its steps. All other inner calls are its own affair."""
    is_guarded: bool = False
    container: Estimator | None = None
    ends_in_model: bool = False
    declared: tuple[Any, int] | None = None
    """The model at the end of a guarded pipeline, and the width that it must get."""
    folds: list[Any] = field(default_factory=list)
    """The latest indices that a splitter made within this call."""


class _Thread(threading.local):
    session: Session | None = None
    frame: Frame | None = None


thread = _Thread()
open_sessions: set[Session] = set()
"""Those of all threads."""


class Guards:
    """Guarded estimators, and the session that serves them outside of `watch`."""

    def __init__(self) -> None:
        self.on_last_gone: Callable[[], None] = lambda: None
        self.all: ByIdentity[Guard] = ByIdentity(self._reset)
        self.session = Session(raises=True)

    def _reset(self) -> None:
        self.session = Session(raises=True)
        self.on_last_gone()


guards = Guards()


def current_session() -> Session:
    return thread.session or guards.session


def known_states(instance: Any) -> list[State]:
    states = (session.states.get(instance) for session in (guards.session, *open_sessions.copy()))
    return [state for state in states if state]


def state_of(instance: Any, session: Session, *, is_guarded: bool) -> State:
    """What is known of a guarded object outlasts any one `watch`."""
    state = guards.session.states.get(instance)
    if state is None:
        state = session.states.get(instance)
        if state is None or is_guarded:
            state = state or State(Estimator(type(instance).__name__), {})
            (guards.session if is_guarded else session).states.set(instance, state)
    return state
