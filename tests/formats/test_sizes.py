"""Input past a limit is refused by the name of that limit, before it is parsed."""

import tomllib

import pytest

import exactretarget as er
from exactretarget.formats import sizes
from tests.formats.oversized import OVERSIZED, write
from tests.support import OPEN, PACMAN


@pytest.mark.parametrize("name", OVERSIZED)
def test_the_limit_is_named(run, folder, monkeypatch, name):
    def short_files_only(text, loads=tomllib.loads, **options):
        assert len(text) < 1000
        return loads(text, **options)

    monkeypatch.setattr(tomllib, "loads", short_files_only)
    done = run(f"certify {write(name, folder).name}")
    assert done.status == 2 and f"past the limit of {OVERSIZED[name][0]}" in done.err


@pytest.mark.parametrize(
    ("keys", "limit"),
    [
        (lambda: {"options": {f"o{k}": [k, 0, 0] for k in range(100_001)}}, "100,000"),
        (lambda: {"space": {"points": [(1, 0, 0)] * 500_001}}, "500,000"),
        (lambda: {"space": {"grid": range(500_001)}}, "500,000"),
        (lambda: {"outcomes": {"ghost": 1, "apple": 1, "cherry": 99_999}, "rule": lambda X, u: len(X)}, "100,000"),
    ],
)
def test_the_same_limits_hold_in_python(keys, limit):
    with pytest.raises(er.InputError, match=f"past the limit of {limit}"):
        er.Problem(**PACMAN | keys())


def test_text_comments_and_the_limit_itself_are_not_too_much():
    many = "points = [" + "[1]," * 500_001 + "]"
    sizes.screen(f'title = \'{many}\'\n# {many}\nx = """\n{many}"""\n')
    sizes.screen("[options]\n" + "".join(f"o{k} = {{ a = 1, b = 2 }}\n" for k in range(100_000)) + "[rule]\nname = 1")
    with pytest.raises(er.InputError, match="100,001 outcomes"):
        sizes.screen("outcomes = [" + '"x",' * 100_001 + "]")
    sizes.screen("outcomes = [" + '"x",' * 100_000 + "]")


def test_a_problem_that_no_certificate_can_hold_is_refused_before_the_search():
    with pytest.raises(er.InputError, match="1,000,000 values"):
        er.certify(er.Problem(**OPEN, rule="optimal", title="," * 1_000_001))
