import sys
import time

import pytest

from exactretarget.search.deadline import Deadline, OutOfTime, run_for


def test_a_limit_that_passes_inside_a_finaliser_is_neither_printed_nor_lost(monkeypatch):
    class Lingering:
        def __del__(self):
            time.sleep(60)

    def work():
        Lingering()
        time.sleep(60)

    monkeypatch.setattr(sys, "unraisablehook", (printed := []).append)
    with pytest.raises(OutOfTime):
        run_for(0.05, work)
    assert printed == []


def test_a_shortened_limit_can_grow_again_but_not_past_the_first():
    deadline = Deadline(1000)
    deadline.shorten(1)
    assert deadline.shortened
    deadline.shorten(5000)
    assert not deadline.shortened
