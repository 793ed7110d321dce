"""A worker runs the user's own code, or refuses."""

import importlib
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import exactretarget as er
from exactretarget.search.functions.rule_file import RuleFile
from exactretarget.search.orbits import counting
from tests.support import OPEN

FAIR, BIASED = "BONUS = 0\n", "BONUS = 100\n"  # the degrees are 2 and 0
BODY = "    return max(u[o] + bonus * (o == 'ghost') for o in X)\n"
RULES = {
    "module": "import helper\ndef f(X, u):\n    bonus = helper.BONUS\n" + BODY,
    "name": "from helper import BONUS as bonus\ndef f(X, u):\n" + BODY,
    "late": "def f(X, u):\n    from helper import BONUS as bonus\n" + BODY,
    "object": "import helper\nclass F:\n    def __call__(self, X, u):\n        bonus = helper.BONUS\n"
    f"    {BODY}f = F()\n",
}


@pytest.fixture
def worker(tmp_path, monkeypatch):
    """A process in another project's folder. The user is in `mine`."""
    for name, helper in (("mine", BIASED), ("theirs", FAIR)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "helper.py").write_text(helper)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        theirs = str(tmp_path / "theirs")
        pool.submit(exec, f"import os, sys; os.chdir({theirs!r}); sys.path.insert(0, {theirs!r})", {}).result()
        monkeypatch.chdir(tmp_path / "mine")
        monkeypatch.syspath_prepend(tmp_path / "mine")
        yield pool
    for name in ("helper", "my_rule"):
        sys.modules.pop(name, None)


def degree(rule, executor):
    return tuple(er.certify(er.Problem(**OPEN, rule=rule), executor=executor).degree)


def test_a_rule_file_gets_its_own_neighbours_and_data(worker, tmp_path):
    (tmp_path / "mine/r.py").write_text(RULES["late"] + "assert open('helper.py').read() == " + repr(BIASED))
    assert degree(RuleFile("r.py:f"), worker) == (0, 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("head", "words"),
    [
        ("from helper import BONUS as bonus", "module 'helper' .* is not the same as yours"),
        ("bonus = int(open('helper.py').read()[8:])", "file helper.py is not the same as yours"),
        ("try:\n    from only_mine import BONUS as bonus\nexcept ImportError:\n    bonus = 0", "import your module"),
    ],
)
def test_a_worker_that_cannot_see_the_users_folder_refuses_its_own_files(worker, tmp_path, head, words):
    (tmp_path / "mine/r.py").write_text(f"{head}\ndef f(X, u):\n{BODY}")
    (tmp_path / "mine/only_mine.py").write_text(BIASED)
    rule = RuleFile("r.py:f")
    rule.home = rule.folder = tmp_path / "not on the worker"
    with pytest.raises(er.InputError, match=words):
        degree(rule, worker)
    for name in ("helper.py", "only_mine.py"):
        (tmp_path / "theirs" / name).write_text(BIASED)
    assert degree(rule, worker) == (0, 0)


def test_an_orbit_is_counted_with_the_users_own_modules(worker, tmp_path, monkeypatch):
    monkeypatch.setattr(counting, "_QUICK_WORK", 0)  # so that a small orbit goes to the worker
    (tmp_path / "mine/r.py").write_text(RULES["name"])
    worker.submit(exec, "import helper", {}).result()
    rule = RuleFile("r.py:f")
    found = er.orbit(er.Problem(**OPEN, rule=rule), [1, 2, 3], executor=worker)
    assert (found.B, found.A) == (0, 6)
    rule.home = rule.folder = tmp_path / "not on the worker"
    with pytest.raises(er.InputError, match=r"module 'helper' .* is not the same as yours"):
        er.orbit(er.Problem(**OPEN, rule=rule), [1, 2, 3], executor=worker)


@pytest.mark.parametrize("kind", RULES)
def test_a_function_passed_in_python_must_be_the_same_on_the_worker(worker, tmp_path, kind):
    for name in ("mine", "theirs"):
        (tmp_path / name / "my_rule.py").write_text(RULES[kind])
    rule = importlib.import_module("my_rule").f
    with pytest.raises(er.InputError, match=r"(?i)bonus` differs"):
        degree(rule, worker)
    (tmp_path / "theirs/helper.py").write_text(BIASED)
    with pytest.raises(er.InputError, match="differs"):  # the worker still holds the old module
        degree(rule, worker)
    worker.submit(exec, "import sys; del sys.modules['helper'], sys.modules['my_rule']", {}).result()
    with ThreadPoolExecutor(1) as thread:
        assert degree(rule, worker) == degree(rule, thread) == (0, 0)


@pytest.mark.parametrize(
    "change",
    [
        "from exactretarget.search.workers import executor; executor.BUILD = '0.0.1'",
        "import importlib.metadata as m; m.version = lambda _: '0.0.1'",
    ],
)
def test_another_version_is_refused(worker, change):
    worker.submit(exec, change, {}).result()
    with pytest.raises(er.InputError, match=r"a worker has exactretarget version 0\.0\.1"):
        degree("optimal", worker)


def test_a_broken_executor_is_a_clear_error(worker):
    worker.submit(os._exit, 1).exception()
    with pytest.raises(er.InputError, match="died"):
        degree("optimal", worker)
