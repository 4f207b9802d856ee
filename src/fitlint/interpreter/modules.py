"""Imports from the project's own modules."""

from collections.abc import Callable
from typing import Protocol

from fitlint import catalog
from fitlint.interpreter.state import State
from fitlint.interpreter.values import Imported, Scope, Value
from fitlint.source.parsing import Parsed

_DEEPEST_IMPORT = 3
"""Of modules whose top level uses another module. A chain of re-exports does not count."""
_MOST_MODULES = 60


class ModuleFinder(Protocol):
    def find(self, importer: str, name: str, level: int) -> Parsed | None:
        """The project's own module that a file imports by this dotted name, if there is one."""


class Modules:
    """Runs a module when a name from it is first used."""

    def __init__(
        self, finder: ModuleFinder, state: State, run: Callable[[Parsed, Scope], None]
    ) -> None:
        self._finder = finder
        self._state = state
        self._run = run
        self._found: dict[tuple[str, str, int], Scope | None] = {}
        self._depth = 0
        self._scopes: dict[str, Scope] = {}

    def register(self, path: str, scope: Scope) -> None:
        self._scopes[path] = scope

    def resolve(self, imported: Imported) -> Value:
        seen: set[tuple[Scope, str]] = set()
        value: Value = imported
        while isinstance(value, Imported) and (found := self._look_up(value, seen)):
            value = found
        return value

    def _look_up(self, imported: Imported, seen: set[tuple[Scope, str]]) -> Value | None:
        module, _, name = imported.name.rpartition(".")
        if imported.is_library or not (module or imported.level):
            return None
        scope = self._scope((imported.importer, module, imported.level))
        if scope is None or (scope, name) in seen:
            return None
        seen.add((scope, name))
        if name in scope.variables and (value := self._state.read(scope.variables[name])):
            return value
        return self.from_stars(scope, name, seen)

    def from_stars(
        self, scope: Scope, name: str, seen: set[tuple[Scope, str]] | None = None
    ) -> Value | None:
        for star in reversed(scope.stars):
            candidate = star.member(name)
            if star.is_library:
                if catalog.is_listed(candidate.name):
                    return candidate
            elif found := self._look_up(candidate, set() if seen is None else seen):
                return found
        return None

    def _scope(self, key: tuple[str, str, int]) -> Scope | None:
        if key not in self._found:
            if self._depth >= _DEEPEST_IMPORT or len(self._scopes) > _MOST_MODULES:
                return None
            parsed = self._finder.find(*key)
            self._found[key] = self._scope_of(parsed) if parsed else None
        return self._found[key]

    def _scope_of(self, parsed: Parsed) -> Scope:
        path = parsed.document.path
        if path not in self._scopes:
            self.register(path, Scope())
            # Python would have run it at the import, so no branch that is open now can undo it.
            self._depth += 1
            with self._state.irreversibly():
                self._run(parsed, self._scopes[path])
            self._depth -= 1
        return self._scopes[path]
