"""Mutable state that can be rolled back, so that each branch starts from the same point.

Where branches leave different values in a slot, it holds a `Choice`. A statement that reads one is
run again for each alternative, so the rest of the interpreter only ever sees single values.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, TypeVar

from fitlint.lineage.places import ALWAYS, Conditions, compatible

_MOST_ALTERNATIVES = 4
_MOST_CONDITIONS = 40
_MOST_EXPLORATIONS_OF_A_STATEMENT = 4
_MOST_NESTED_RERUNS = 2

_T = TypeVar("_T")
_now = itertools.count().__next__

Action = Callable[[], bool]
"""Runs some code, and says whether control reaches its end."""


class Slot(Generic[_T]):
    """Anything that can change. None stands for "not set"."""

    __slots__ = ("born", "content")

    def __init__(self, content: _T | None = None, born: int | None = None) -> None:
        self.content: _T | Choice | None = content
        self.born = _now() if born is None else born


class Choice(NamedTuple):
    alternatives: tuple[tuple[Conditions, Any], ...]


class Mark(NamedTuple):
    writes: int
    conditions: Conditions
    time: int


class Outcome(NamedTuple):
    conditions: Conditions
    contents: dict[Slot[Any], Any]
    lifetime: range
    """Slots that were born at other times since the mark do not exist on this path."""


class Exit:
    """A point that control can jump to: the end of a function, or of a round of a loop."""

    __slots__ = ("mark", "outcomes", "reached_directly")

    def __init__(self, mark: Mark) -> None:
        self.mark = mark
        self.outcomes: list[Outcome] = []
        self.reached_directly = False


class State:
    def __init__(
        self, summarise: Callable[[list[Any]], Any], interest: Callable[[Any], int]
    ) -> None:
        """`summarise` gives one content for several, or None if they are worth keeping apart."""
        self.conditions = ALWAYS
        self._summarise = summarise
        self._interest = interest
        self._journal: list[tuple[Slot[Any], Any]] = []
        self._script: list[int] = []
        self._decisions: list[tuple[int, int]] = []
        """For the current statement: each alternative that was taken, and how many there were."""
        self._taken: dict[int, tuple[Choice, tuple[Conditions, Any]]] = {}
        """For the current statement: what each choice gave, by its id, which it keeps alive."""
        self._rerun_depth = 0
        self._explorations: Counter[Hashable] = Counter()

    def read(self, slot: Slot[_T]) -> _T | None:
        content = slot.content
        return self._decide(content) if type(content) is Choice else content  # type: ignore[return-value]

    def write(self, slot: Slot[_T], content: _T | None) -> None:
        self._journal.append((slot, slot.content))
        slot.content = content

    def mark(self) -> Mark:
        return Mark(len(self._journal), self.conditions, _now())

    def explore(self, code: Hashable, action: Action) -> bool:
        """Runs the action, and again for each other alternative of the choices that it reads."""
        outer = self._script, self._decisions, self._taken, self._rerun_depth
        self._rerun_depth += bool(self._decisions)
        self._script, self._decisions, self._taken = [], [], {}
        mark = self.mark()
        continues = action()
        if self._decisions:
            continues = self._explore_others(code, action, mark, continues)
        self._script, self._decisions, self._taken, self._rerun_depth = outer
        return continues

    def branch(self, test: Hashable, if_true: Action, if_false: Action) -> bool:
        """Follows both outcomes of a test, unless the path here has already assumed one."""
        if (test, True) in self.conditions:
            return if_true()
        if (test, False) in self.conditions:
            return if_false()
        mark, outcomes = self.mark(), []
        for outcome, action in ((True, if_true), (False, if_false)):
            self.conditions, start = mark.conditions | {(test, outcome)}, _now()
            if action():
                outcomes.append(self._snapshot(mark, start))
            self.roll_back(mark)
        return self._join(mark, outcomes)

    def jump(self, target: Exit) -> None:
        if not target.outcomes and self.conditions is target.mark.conditions:
            target.reached_directly = True
        else:
            target.outcomes.append(self._snapshot(target.mark, target.mark.time))

    def arrive(self, target: Exit, falls_through: bool) -> bool:
        """Joins the paths that jumped to the exit with the one that runs into it."""
        falls_through = falls_through or target.reached_directly
        if not target.outcomes:
            return falls_through
        if falls_through:
            target.outcomes.append(self._snapshot(target.mark, target.mark.time))
        self.roll_back(target.mark)
        return self._join(target.mark, target.outcomes)

    def roll_back(self, mark: Mark) -> None:
        while len(self._journal) > mark.writes:
            slot, content = self._journal.pop()
            slot.content = content
        self.conditions = mark.conditions

    def settle(self, mark: Mark) -> None:
        """Stops tracking the slots born since the mark, if no jump has crossed it.

        No other path can see them, and each enclosing branch would join them once more.
        """
        recent = self._journal[mark.writes :]
        self._journal[mark.writes :] = [entry for entry in recent if entry[0].born < mark.time]

    @contextmanager
    def irreversibly(self) -> Iterator[None]:
        outer = self._journal, self.conditions
        self._journal, self.conditions = [], ALWAYS
        yield
        self._journal, self.conditions = outer

    def _decide(self, choice: Choice) -> Any:
        options = [each for each in choice.alternatives if compatible(each[0], self.conditions)]
        # Alternatives need not exclude each other, yet a second read must agree with the first.
        _, earlier = self._taken.get(id(choice), (None, None))
        if earlier and (not options or any(each is earlier for each in options)):
            if len(options) > 1:
                self.conditions |= earlier[0]
            return earlier[1]
        options = options or [choice.alternatives[0]]
        index = 0
        if len(options) > 1 or not compatible(options[0][0], self.conditions):
            step = len(self._decisions)
            index = min(self._script[step], len(options) - 1) if step < len(self._script) else 0
            self._decisions.append((index, len(options)))
            self.conditions |= options[index][0]
        self._taken[id(choice)] = choice, options[index]
        return options[index][1]

    def _explore_others(self, code: Hashable, action: Action, mark: Mark, continues: bool) -> bool:
        self._explorations[code] += 1
        is_spent = self._explorations[code] > _MOST_EXPLORATIONS_OF_A_STATEMENT
        runs = 1 if is_spent or self._rerun_depth >= _MOST_NESTED_RERUNS else _MOST_ALTERNATIVES
        outcomes, start = [], mark.time
        for run in range(1, runs + 1):
            if continues:
                outcomes.append(self._snapshot(mark, start))
            self.roll_back(mark)
            if run == runs or not self._plan_next_run():
                break
            start = _now()
            continues = action()
        return self._join(mark, list(_made_exclusive(outcomes)))

    def _plan_next_run(self) -> bool:
        decisions, self._decisions, self._taken = self._decisions, [], {}
        while decisions:
            index, count = decisions.pop()
            if index + 1 < count:
                self._script = [*(taken for taken, _ in decisions), index + 1]
                return True
        return False

    def _snapshot(self, mark: Mark, start: int) -> Outcome:
        contents = {slot: slot.content for slot, _ in self._journal[mark.writes :]}
        return Outcome(self.conditions, contents, range(start, _now()))

    def _join(self, mark: Mark, outcomes: list[Outcome]) -> bool:
        slots = {slot: None for outcome in outcomes for slot in outcome.contents}
        # Objects are joined before the older variables that hold them, which compare them.
        for slot in sorted(slots, key=lambda slot: -slot.born):
            alternatives = [
                alternative
                for outcome in outcomes
                if slot in outcome.contents
                or slot.born < mark.time
                or slot.born in outcome.lifetime
                for alternative in _alternatives(outcome, slot, mark)
            ]
            self.write(slot, self._merged(alternatives))
        if len(outcomes) == 1:
            self.conditions = outcomes[0].conditions
        return bool(outcomes)

    def _merged(self, alternatives: list[tuple[Conditions, Any]]) -> Any:
        contents = [content for _, content in alternatives]
        if all(content is contents[0] for content in contents):
            return contents[0] if contents else None
        if (summary := self._summarise(contents)) is not None:
            return summary
        alternatives.sort(key=lambda alternative: -self._interest(alternative[1]))
        if len(alternatives[0][0]) > _MOST_CONDITIONS:
            return alternatives[0][1]
        return Choice(tuple(alternatives[:_MOST_ALTERNATIVES]))


def _alternatives(outcome: Outcome, slot: Slot[Any], mark: Mark) -> list[tuple[Conditions, Any]]:
    content = outcome.contents.get(slot, slot.content)
    assumed = outcome.conditions - mark.conditions
    if type(content) is not Choice:
        return [] if content is None else [(assumed, content)]
    return [
        (assumed | conditions, each)
        for conditions, each in content.alternatives
        if compatible(conditions, outcome.conditions)
    ]


def _made_exclusive(outcomes: list[Outcome]) -> Iterable[Outcome]:
    """Runs of one statement may have met different unknown values, whose tests do not clash."""
    if all(
        not compatible(a.conditions, b.conditions) for a, b in itertools.combinations(outcomes, 2)
    ):
        return outcomes
    tests = [object() for _ in outcomes]
    return (
        outcome._replace(
            conditions=outcome.conditions | {(tests[k], k == run) for k in range(run + 1)}
        )
        for run, outcome in enumerate(outcomes)
    )
