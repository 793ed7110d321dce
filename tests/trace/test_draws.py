"""A rule that draws means its expectation. A draw that cannot be listed is refused with its line."""

import bisect
import copy
import functools
import math
import random
from collections import Counter
from fractions import Fraction as F
from random import choice

import numpy as np
import pytest
import scipy.stats

import exactretarget as er
from exactretarget.trace.caller import Caller
from tests.support import OPEN, bounds, kernel_problem, process

SPACES = [None, {"grid": [0, 1, 2]}]
POINT = (F(1, 5), F(3, 10), F(1, 2))
rng, legacy, own = np.random.default_rng(0), np.random.RandomState(1), random.Random(1)
pick = functools.partial(own.choice, [0, 1, 5])


def certify(rule, space=None, **question):
    return er.certify(er.Problem(**OPEN, rule=rule, space=space), **question)


def expectation(draw):
    """Of draw(p), where p lists the utilities at POINT."""

    def rule(X, u):
        return draw(list(u.values()))

    f_a, f_b = Caller(kernel_problem({**OPEN, "rule": rule}), rule).values(POINT)
    assert f_a == f_b
    return f_a


def shuffled(shuffle, items):
    shuffle(items)
    return items


def roulette(weights):
    left = random.uniform(0, sum(weights))
    for k, weight in enumerate(weights):
        left -= weight
        if left <= 0:
            return k


def seeded(p):
    random.seed(0)
    np.random.seed(0)
    return random.randrange(2) * np.random.randint(2)


def ordered_then_cut(p):
    a, b, c = rng.random(3)
    return a < p[2] and a < b and b < c and c > 0.75 and b < 0.75


def cached_for_one_call(p):
    return coin() * coin()


@functools.cache
def coin():
    return random.getrandbits(1)


EXPECTATIONS = [
    (lambda p: random.choice(p), F(1, 3)),
    (lambda p: choice([1, 1, 4]), 2),
    (lambda p: pick(), 2),
    (lambda p: sum(map(own.choice, [[0, 1], [0, 3]])), 2),
    (lambda p: random.Random(3).randint(1, 6), F(7, 2)),
    (lambda p: random.randrange(10, 0, -4), 6),
    (lambda p: random.getrandbits(3), F(7, 2)),
    (lambda p: random.choices(range(3), p)[0], F(13, 10)),
    (lambda p: random.choices([1, 2, None], weights=[1, 3, 0])[0], F(7, 4)),
    (lambda p: random.choices(range(3), cum_weights=p)[0], 1),
    (lambda p: max(random.choices(range(3), k=2)), F(13, 9)),
    (lambda p: max(random.sample(range(4), 2)), F(7, 3)),
    (lambda p: sum(random.sample([0, 1], 2, counts=[2, 2])) == 2, F(1, 6)),
    (lambda p: shuffled(random.shuffle, [0, 1, 2]) == [2, 0, 1], F(1, 6)),
    (lambda p: shuffled(rng.shuffle, np.array(p))[0], F(1, 3)),
    (lambda p: shuffled(np.random.shuffle, np.eye(3))[0, 0], F(1, 3)),
    (lambda p: all(rng.permutation(4) != np.arange(4)), F(9, 24)),
    (lambda p: np.random.permutation(p)[1], F(1, 3)),
    (lambda p: rng.integers(1, 3, endpoint=True), 2),
    (lambda p: legacy.randint(3, size=(2, 1)).max(), F(13, 9)),
    (lambda p: rng.integers([2, 4]).sum(), 2),
    (lambda p: rng.choice(3, p=p), F(13, 10)),
    (lambda p: np.random.choice([0.1, 0.7], p=[0.25, 0.75]), F(11, 20)),
    (lambda p: rng.choice([[0, 1], [2, 5]], axis=1).sum(), 4),
    (lambda p: rng.choice(3, 2, replace=False).sum(), 2),
    (lambda p: rng.choice(3, 2, replace=False, p=p)[1] == 0, F(3, 10) * F(2, 7) + F(1, 2) * F(2, 5)),
    (lambda p: np.random.Generator(np.random.PCG64(1)).binomial(3, p[0]) == 2, F(12, 125)),
    (lambda p: legacy.binomial(1, p).sum(), 1),
    (lambda p: rng.multinomial(3, p).prod(), F(9, 50)),
    (lambda p: np.random.multinomial(1, [0.25, 0.25]).argmax(), F(3, 4)),
    (lambda p: random.random() < 1 - 0.95, F(1, 20)),
    (lambda p: random.random() < 2, 1),
    (lambda p: random.random() == 0.5, 0),
    (lambda p: p[0] < float(np.random.rand()) <= p[2], F(3, 10)),
    (lambda p: 1 - 2 * np.random.sample() > p[2], F(1, 4)),
    (lambda p: rng.uniform(-1, 3) > p[0], F(7, 10)),
    (lambda p: abs(random.uniform(-1, 1)) < p[0], F(1, 5)),
    (lambda p: (np.random.rand(3) < p).sum(), 1),
    (lambda p: int(random.random() * 3), 1),
    (lambda p: round(random.random() * 2) == 1, F(1, 2)),
    (lambda p: roulette([2 * x for x in p]), F(13, 10)),
    (lambda p: bisect.bisect(np.cumsum(p), rng.random()), F(13, 10)),
    (lambda p: np.searchsorted(np.cumsum(p), rng.random()), F(13, 10)),
    (lambda p: np.argmax(rng.random(3) * np.array([True, False, True])), 1),
    (lambda p: sorted(range(3), key=lambda _: random.random()) == [1, 2, 0], F(1, 6)),
    (lambda p: max(random.random(), random.random()) < p[2], F(1, 4)),
    (lambda p: np.lexsort((rng.random(3), [1, 0, 0]))[0], F(3, 2)),
    (lambda p: np.where(np.random.rand(1) < 0.25, 4, 0)[0], 1),
    (lambda p: np.argmax(np.cumsum(p) > np.random.uniform()), F(13, 10)),
    (ordered_then_cut, F(1, 16)),
    (seeded, F(1, 4)),
    (cached_for_one_call, F(1, 2)),
    (lambda p: math.prod(child.integers(2) for child in np.random.default_rng(1).spawn(2)), F(1, 4)),
    (lambda p: random.choice([-math.inf, 1]), -math.inf),
]


@pytest.mark.parametrize(("draw", "value"), EXPECTATIONS)
def test_an_expectation_has_its_closed_form(draw, value):
    assert expectation(draw) == value


@pytest.mark.parametrize(
    "draw",
    [
        lambda g, p: tuple(g.choice(3, 2, replace=False, p=p)),
        lambda g, p: tuple(g.multinomial(2, [p[0], p[1], 0])),
        lambda g, p: tuple(np.argsort([*g.random(2), p[0]])),
    ],
)
@pytest.mark.parametrize("kind", [np.random.default_rng, np.random.RandomState])
def test_a_stand_in_draws_as_numpy_does(draw, kind):
    generator = kind(0)
    counts = Counter(draw(generator, list(map(float, POINT))) for _ in range(4000))
    for result, count in counts.items():
        assert abs(expectation(lambda p, result=result: draw(generator, p) == result) - count / 4000) < 0.03


def greedy(ties):
    def rule(X, u):
        q = np.array(list(u.values()))
        return list(u)[rng.integers(len(q)) if rng.random() < 0.1 else ties(q)] in X

    return rule


@pytest.mark.parametrize("space", SPACES)
def test_fair_ties_are_told_from_ties_that_go_to_the_first_arm(space):
    fair = greedy(lambda q: rng.choice(np.flatnonzero(q == q.max())))
    result = certify(fair, space)
    assert (result.verdict, bounds(result)) == ("proved", ((2, 2), (2, 2)))
    assert bounds(certify(greedy(np.argmax), space)) == ((0, 0), (0, 0))
    assert er.check(result.certificate, rule=fair).assumptions == []
    with pytest.raises(er.InvalidCertificate, match="function has changed"):
        er.check(result.certificate, rule=greedy(np.argmax))
    assert er.orbit(er.Problem(**OPEN, rule=greedy(np.argmax)), [1, 1, 1]).A == 1


@pytest.mark.parametrize("space", SPACES)
def test_each_set_has_its_own_expectation(space):
    assert certify(lambda X, u: random.random() < 0.5 and coin(), space).degree.lower == math.inf
    assert certify(lambda X, u: coin() if len(X) == 1 else random.random() < 0.499, space).verdict == "refuted"


def test_a_threshold_may_depend_on_the_utilities():
    def sampled(X, u):
        return random.random() < max(u[o] for o in X)

    def clipped(X, u):
        return min(max(0, *(u[o] for o in X)), 1)

    assert er.check(certify(clipped).certificate, rule=sampled).assumptions == []


def test_a_threshold_may_be_a_free_parameter():
    def rule(X, u):
        best = [o for o in u if u[o] == max(u.values())]
        return random.choice(["ghost"] if random.random() < u.parameters["slip"] else best) in X

    def verdict(slip):
        problem = er.Problem(**OPEN, rule=rule, parameters={"slip": slip}, space={"distinct": True})
        return er.certify(problem, n=1).verdict

    assert (verdict("0 <= slip < 1/4"), verdict("0 <= slip <= 1")) == ("proved", "refuted")


def test_no_generator_is_advanced_or_seeded():
    before = random.getstate(), own.getstate(), rng.bit_generator.state
    expectation(lambda p: seeded(p) + own.randrange(2) + rng.integers(2))
    assert before == (random.getstate(), own.getstate(), rng.bit_generator.state)


def rejecting(X, u):
    arm = random.choice(list(u))
    while arm == "apple":
        arm = random.choice(list(u))
    return arm in X


def hiding(X, u):
    try:
        return random.gauss(0, 1) < 2
    except:  # noqa: E722
        return 0


def reseeding(X, u):
    return sum(random.seed(0) or random.randrange(2) for _ in range(2))


def rewinding(X, u):
    state, first = rng.bit_generator.state, rng.integers(2)
    rng.bit_generator.state = state
    return first == rng.integers(2)


def seeding_for_a_library(X, u):
    np.random.seed(0)
    return scipy.stats.ortho_group(2).dim + len(scipy.sparse.rand(2, 2).shape)


ARMS = list(OPEN["outcomes"])


def shuffling_a_global(X, u):
    random.shuffle(ARMS)
    return ARMS[0] in X


class Loaded(random.Random):
    def random(self):
        return 0.0


@pytest.mark.parametrize("space", SPACES)
@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (lambda X, u: u["ghost"] + rng.normal() > 0, "`normal`.*Use choice"),
        (lambda X, u: np.argmax(list(u.values()) + np.random.gumbel(size=3)), "`gumbel`"),
        (lambda X, u: random.betavariate(1, 1) < 2, "`betavariate`"),
        (hiding, "`gauss`"),
        (lambda X, u: max(u, key=lambda o: u[o] + random.random()) in X, "shifted or scaled.*Only compare"),
        (lambda X, u: u["ghost"] + random.random(), "returns it"),
        (lambda X, u: random.random() + random.random() < 1, "adds it to another"),
        (lambda X, u: -np.log(rng.random()) < 1, "computes with it"),
        (lambda X, u: random.random() ** 2 < 0.5, "computes with it"),
        (lambda X, u: str(random.random()) < "0.5", "into text"),
        (lambda X, u: isinstance(random.random(), float), "unlike floats"),
        (rejecting, "draws until it succeeds.*Draw once"),
        (lambda X, u: random.choices([0, 1], [-1, 2])[0], "negative weight"),
        (lambda X, u: rng.choice(2, p=[0.5, 0.6]), "do not sum to 1"),
        (lambda X, u: rng.choice(3, 2, replace=False, shuffle=False)[0], "shuffle"),
        (lambda X, u: random.Random(0).randrange(2) == random.Random(0).randrange(2), "same random numbers twice"),
        (lambda X, u: copy.deepcopy(rng).integers(2) == rng.integers(2), "same random numbers twice"),
        (reseeding, "same random numbers twice"),
        (rewinding, "state of a generator"),
        (lambda X, u: random.setstate(random.getstate()), "`getstate`"),
        (lambda X, u: Loaded().random() < 0.5, "from a Loaded"),
        (lambda X, u: random.SystemRandom().random() < 2, "from a SystemRandom"),
        (lambda X, u: scipy.stats.bernoulli.rvs(0.5), "lets a library draw"),
        (lambda X, u: scipy.stats.qmc.LatinHypercube(1).random().size, "lets a library draw"),
        (lambda X, u: random.Random.choice(own, [1, 1]), "lets a library draw"),
        (seeding_for_a_library, "lets a library draw"),
        (shuffling_a_global, "not deterministic"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(rule, cause, space):
    with pytest.raises(er.InputError, match=rf"test_draws.py, line \d+ \(`.*`\): .*{cause}"):
        certify(rule, space)


@pytest.mark.parametrize("space", SPACES)
def test_too_many_branches_leave_the_question_open(space):
    result = certify(lambda X, u: random.getrandbits(64) % 2, space)
    assert result.verdict == "undecided" and "10,000 branches" in result.notes[0]


def test_a_rule_that_draws_without_numpy_does_not_import_it(tmp_path):
    source = "import random, sys\ndef f(X, u):\n    best = max(random.sample(list(u), 2), key=u.get)\n"
    (tmp_path / "r.py").write_text(source + "    assert 'numpy' not in sys.modules\n    return best in X\n")
    (tmp_path / "p.toml").write_text("".join(f"{key} = {value}\n" for key, value in OPEN.items()))
    done = process("certify", "p.toml", "--rule", "r.py:f", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
