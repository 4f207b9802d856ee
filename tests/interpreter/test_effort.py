"""Code in which nothing happens is given up on, and the leaks around it are still found."""

import fitlint
from fitlint.interpreter.effort import Effort

IDLE = "def idle(n):\n" + "    n = n + 1\n" * 500
PROGRAM = """
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale

def load():
    return pd.read_csv("houses.csv")

def prepare(rows):
    return scale(rows)

def main(rows):
    for _ in range(3):
        idle(unknown)
    a, b = train_test_split(prepare(rows))
    Ridge().fit(a, rows.price).predict(b)

idle(unknown)
main(load())
"""


def test_calls_with_data_are_followed_after_a_long_idle_stretch():
    assert [d.code for d in fitlint.check_source(IDLE + PROGRAM).diagnostics] == ["FL103"]


def test_patience_runs_out_and_an_event_restores_it():
    effort = Effort()
    effort.statements = 100
    assert not effort.is_out_of_patience
    effort.statements = 1_000
    assert effort.is_out_of_patience
    effort.note_event()
    assert not effort.is_out_of_patience


def test_patience_shrinks_once_much_work_was_fruitless():
    effort = Effort()
    effort.statements = 10_000
    effort.start_afresh()
    effort.statements += 100
    assert effort.is_out_of_patience
