"""The state that branches roll back and join."""

from fitlint.interpreter.state import Choice, Slot, State


def test_two_reads_in_one_statement_agree():
    """Otherwise a key that is found in one version of a dictionary is fetched from another."""
    state, pairs = State(lambda contents: None, lambda content: 0), []
    # Conditions that do not exclude each other, as calls and unrelated branches leave them.
    slot = Slot(Choice(tuple((frozenset({(test, True)}), test) for test in "ab")))

    def read_twice():
        pairs.append((state.read(slot), state.read(slot)))
        return True

    state.explore("statement", read_twice)
    assert pairs == [("a", "a"), ("b", "b")]
