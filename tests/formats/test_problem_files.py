from fractions import Fraction

import pytest

import exactretarget as er
from exactretarget.formats.constraints import read_constraint
from exactretarget.kernel.linear import holds
from exactretarget.notation.names import Names
from exactretarget.notation.numbers import meaning, read_number, short
from tests.support import PACMAN, kernel_problem

HEAD = 'outcomes = ["ghost", "apple", "cherry"]\nA = ["ghost"]\nB = ["apple", "cherry"]\n'
RULE = '[rule]\nname = "optimal"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the key 'outcomes' is missing"),
        (HEAD + "otcomes = 1\n" + RULE, "unknown key 'otcomes'. Did you mean 'outcomes'"),
        (HEAD.replace("A =", "a =") + RULE, "Did you mean 'A'"),
        (HEAD.replace('["ghost"]', '"ghost"') + RULE, r"A: .*brackets"),
        (HEAD.replace('["ghost"]', "[]") + RULE, "A: the list is empty"),
        (HEAD.replace('["ghost"]', '["ghost", "ghost"]') + RULE, "A: 'ghost' is listed twice"),
        (HEAD.replace('"cherry"]\nA', '"apple"]\nA') + RULE, "outcomes: 'apple' names two"),
        (HEAD + 'other = ["apple"]\n' + RULE, "other: 'apple' is in A or B"),
        (HEAD + RULE + "[options]\napple = {}", "options.apple: an outcome has this name"),
        (HEAD + RULE + "[options]\nc = { aple = 1 }", "options.c: unknown outcome 'aple'"),
        (HEAD + RULE + "[options]\nc = { apple = true }", "options.c: apple: found True"),
        (HEAD + RULE + "[options]\nc = { apple = nan }", "not a finite number"),
        (HEAD + RULE + "[multiplicity]\napple = 0.5", "multiplicity: apple: found 1/2"),
        (HEAD + '[rule]\nname = "optimum"', "rule.name: unknown rule 'optimum'. Did you mean 'optimal'"),
        (HEAD + '[rule]\nname = "satisfice"', "rule: the key 'threshold' is missing"),
        (HEAD + RULE + "k = 2", "rule: unknown key 'k'"),
        (HEAD + '[rule]\nname = "quantilizer"\nq = 2', "rule.q: found 2"),
        (HEAD + '[rule]\nname = "quantilizer"\nq = 1\nbase = { ghost = 1 }', "'apple' has no mass"),
        (HEAD + '[rule]\nname = "quantilizer"\nq = 1\nbase = { ghost = 1, apple = 1, cherry = 1 }', "sum to 3"),
        (HEAD + '[multiplicity]\napple = 2\n[rule]\nname = "bandit"\nepsilon = 0\ntrials = 1', "the bandit"),
        (HEAD + '[rule]\nname = "stubborn"\nchoice = "pear"', "rule.choice: unknown"),
        (HEAD + RULE + "[space]\norbit = [1, 2]", "space.orbit: found 2 numbers, expected 3"),
        (HEAD + RULE + "[space]\norbit = [1, 2, 3]\ngrid = [1]", "Keep one"),
        (HEAD + RULE + '[space]\ndistinct = "yes"', "space.distinct"),
        (HEAD + RULE + '[space]\neach = "y > 0"', "space.each: unknown outcome 'y'"),
        (HEAD + RULE + '[space]\nwhere = ["ghost = 0"]', "== for equality"),
        (HEAD + RULE + '[space]\nwhere = ["ghost"]', "not a comparison"),
        (HEAD + RULE + '[space]\nwhere = ["ghost / 0 > 1"]', "divides by zero"),
        (HEAD + RULE + '[space]\nwhere = ["ghost > 9**9**9"]', "limit"),
        (HEAD + RULE + '[space]\nwhere = ["ghost.real > 0"]', "not linear"),
        (HEAD + RULE + '[space]\nwhere = ["ghost > 0 & apple > 0"]', "the words `and` and `or`"),
        (HEAD + RULE + '[space]\nwhere = ["sum(ghost, apple) > 0"]', "Write the sum out"),
        (HEAD + RULE + "[space]\ndistribution = [{ weight = 0.3, point = [1, 0, 0] }]", "sum to 3/10"),
        (HEAD + RULE + '[group]\ngenerators = ["(ghost apple"]', "group.generators: cannot read"),
        (HEAD + RULE + '[group]\ngenerators = ["(ghost apple)(apple cherry)"]', "disjoint cycles"),
        (HEAD + RULE + RULE, "once"),
        (HEAD + RULE + 'other = ["cherry"]', "rule: unknown key 'other' here. Move its line"),
        (HEAD + RULE + "[space]\ndistinct = True", "lower case"),
        (HEAD + RULE + '[space]\nwhere = ["ghost/1e999 + apple/7**600 < 1e999"]', "space.where: .*2,000 digits"),
        (HEAD.replace('["apple", "cherry"]', '"rest"') + RULE, "B: .rest. goes with .mdp. only"),
        (HEAD.replace('"ghost"]', "“ghost”]"), "curly quotes"),
    ],
)
def test_a_wrong_file_names_file_key_and_cause(tmp_path, text, message):
    (tmp_path / "p.toml").write_text(text, "utf-8")
    with pytest.raises(er.InputError, match=rf"p\.toml: .*{message}"):
        er.load(tmp_path / "p.toml")


def test_a_constraint_never_runs(tmp_path):
    with pytest.raises(er.InputError, match="not linear"):
        er.Problem(**PACMAN, space={"where": [f"open({str(tmp_path / 'made')!r}, 'w') or ghost > 0"]})
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("0 <= a - 2*b < 0.1", (0, 0, 0), ("1/10", 0, 0)),
        ("not (a > 0 and b > 0)", (1, 0, 0), (1, 1, 0)),
        ("not 0 < a < 1", (1, 0, 0), ("1/2", 0, 0)),
        ("(a + b)/3 ≥ 10**-2", ("3/100", 0, 0), ("2/100", 0, 0)),
        ("-'two words' != 1e-30", (0, 0, 0), (0, 0, "-1e-30")),
    ],
)
def test_constraints(text, inside, outside):
    formula = read_constraint(text, Names([("a", None), ("b", None), ("two words", None)]))
    assert [holds(formula, list(map(read_number, point))) for point in (inside, outside)] == [True, False]


def test_a_block_stands_for_each_of_its_outcomes():
    blocks = {"outcomes": {"a": 2, "b": 3}, "A": ["a"], "B": ["b_1", "b_3"], "multiplicity": {"a": 2, "a_2": 3}}
    problem = kernel_problem({**blocks, "rule": "uniform", "space": {"where": ["a < b_2"]}})
    assert [(o.start, o.side, o.weight) for o in problem.listed] == [(0, "A", 2), (1, "A", 3), (2, "B", 1), (4, "B", 1)]
    assert (0, 0, 0, 1, 0) in problem.space and (0, 1, 0, 1, 0) not in problem.space


def test_plain_lists_become_blocks():
    names = [f"n{i}" for i in range(3000)]
    problem = kernel_problem(
        {"outcomes": names, "A": names[::100], "B": set(names) - set(names[::100]), "rule": "optimal"}
    )
    assert [cell.size for cell in problem.cells] == [30, 2970]


@pytest.mark.parametrize(
    ("value", "meant"),
    [(0.1, Fraction(1, 10)), (1 / 3, Fraction(1, 3)), (1e-12, Fraction(1, 10**12)), (2**0.5, None), (1e22, 10**22)],
)
def test_what_a_float_means(value, meant):
    assert meaning(value) == meant


@pytest.mark.parametrize("text", ["1e196", "-1000.0005", "199/2", "1/300", "1200", "0.001", "0"])
def test_numbers_are_shown_as_they_would_be_typed(text):
    assert short(read_number(text)) == text
