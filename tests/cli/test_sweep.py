"""sweep, as a command and in Python."""

import csv
import math
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction as F

import pytest

import exactretarget as er
from exactretarget.formats.overrides import read_variations
from exactretarget.kernel.parameters import samples
from exactretarget.notation.ranges import Interval
from exactretarget.search import certify as search
from exactretarget.search.intervals import Cutter, first_values, simplest_in
from tests.support import OPEN

HERE = "--jobs 1"


def bonus(lead, span="-1 <= t <= 1"):
    rule = {"formula": {"A": f"max(A) + {lead}", "B": "max(B)"}}
    return er.Problem(**OPEN, rule=rule, parameters={"t": span})


def cut(problem, name="t", **more):
    rows = er.sweep(problem, over=name, **more)
    return [(row.interval.written(name), *row.result.degree) for row in rows]


def table(folder):
    return list(csv.DictReader((folder / "table.csv").read_text("utf-8").splitlines()))


def test_a_row_and_a_certificate_for_each_combination_in_the_order_typed(run, folder):
    done = run("""sweep pacman.toml --vary rule=optimal,uniform --vary 'B=["apple"],["apple", "cherry"]' --json""")
    rows = done.json["rows"]
    assert done.status == 0 and [row["degree"]["lower"] for row in rows] == ["1", "2", "inf", "inf"]
    assert rows[1]["values"] == {"rule": "optimal", "B": "[apple, cherry]"}
    for row, line in zip(rows, table(folder / "pacman.sweep"), strict=True):
        assert run(f"check '{row['certificate']}' --json").json["degree"] == row["degree"]
        assert row["certificate"].endswith(line["certificate"]) and line["degree_upper"] == row["degree"]["upper"]


def test_a_row_that_fails_loses_no_other(run, folder):
    done = run(f"sweep pacman.toml --vary rule=optimal,boltzmann,rules.py:first_best --n 2 -o out {HERE}")
    assert done.status == 2 and "boltzmann: " in done.err and "'temperature' is missing" in done.err
    assert [line["verdict"] for line in table(folder / "out")] == ["proved", "", "refuted"]
    assert len(list((folder / "out").glob("*.cert.json"))) == 2 and "Assumed: the function first_best" in done.out


def test_an_interrupted_sweep_keeps_its_finished_rows(run, folder, monkeypatch):
    real, calls = search.certify, []

    def second_is_interrupted(*task):
        calls.append(task)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return real(*task)

    monkeypatch.setattr(search, "certify", second_is_interrupted)
    done = run(f"sweep pacman.toml --vary rule=optimal,uniform,anti-optimal -o out {HERE} --json")
    assert done.status == 3 and len(calls) == 2
    assert [line["degree_lower"] for line in table(folder / "out")] == ["2", "", ""]
    assert run(f"check {done.json['rows'][0]['certificate']}").status == 0


def test_an_interruption_keeps_an_earlier_table(run, folder, monkeypatch):
    command = f"sweep pacman.toml --vary rule=optimal,uniform -o out {HERE}"
    run(command)
    whole, answers = table(folder / "out"), iter([search.certify])

    def only_once(*task):
        if once := next(answers, None):
            return once(*task)
        raise KeyboardInterrupt

    monkeypatch.setattr(search, "certify", only_once)
    assert run(command).status == 3 and (folder / "out" / "table.interrupted.csv").exists()
    assert run(command).status == 3 and table(folder / "out") == whole


def test_a_sweep_of_another_problem_replaces_no_certificate(run, folder):
    command = f"sweep pacman.toml --vary rule=optimal -o out {HERE}"
    run(command)
    assert 'In every row: B=["apple"].' in run(f"""{command} --set 'B=["apple"]'""").out
    assert sorted(er.check(path).degree.lower for path in (folder / "out").glob("*.cert.json")) == [1, 2]


def test_a_value_at_which_the_time_runs_out_makes_no_cut_and_is_reported(monkeypatch):
    real = search.certify

    def starved(source, question, timeout):
        attempt = real(source, question, timeout)
        unlucky = samples(source.problem().space.free[0].range) == [F(1, 2)]
        return replace(attempt, pieces=(), verdict="undecided", out_of_time=True) if unlucky else attempt

    monkeypatch.setattr(search, "certify", starved)
    found = er.sweep(bonus("t - 2", "0 <= t <= 1"), over="t")
    assert [row.interval[:2] for row in found] == [(0, 1)] and "The time ran out at" in str(found)


def test_varying_what_nothing_uses_is_remarked_on():
    assert "changes nothing" in er.sweep(er.Problem(**OPEN, rule="optimal"), {"parameters.q": [1, 2]}).notes[0]
    assert er.sweep(bonus("t"), {"parameters.t": [-1, 0]}).notes == []
    with pytest.raises(er.InputError, match=r"Did you mean 'parameters\.t'"):
        er.sweep(bonus("t"), {"t": [0]})


def test_only_our_own_tables_are_replaced(run, folder):
    command = f"sweep pacman.toml -o out {HERE} --vary rule="
    assert (run(command + "optimal").status, run(command + "uniform").status) == (0, 0)
    assert len(list((folder / "out").glob("*.cert.json"))) == 2
    for name in ("table.csv", "table.tex"):
        (path := folder / "out" / name).write_text(edited := path.read_text("utf-8") + "my remark\n", "utf-8")
        done = run(command + "optimal")
        assert (done.status, path.read_text("utf-8")) == (2, edited) and "--force" in done.err
        assert run(command + "optimal --force").status == 0


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("pacman.toml", "either --vary"),
        ("pacman.toml --vary rule=optimal --over T", "either --vary"),
        ("pacman.toml --vary rule", "expected KEY=V1,V2"),
        ("pacman.toml --vary rule=optimal,,uniform", "a value is empty"),
        ("pacman.toml --rule boltzmann --vary rule.temprature=1,2", "Did you mean 'temperature'?"),
        ("pacman.toml --rule uniform --vary rule=optimal", "Keep one"),
        ("pacman.toml --vary rule=optimal -o pacman.toml", "needs a folder"),
        ("pacman.toml --vary rule=optimal --plot x.doc", "does not say its format"),
        ("pacman.toml --vary rule=optimal --plot absent/x.svg", "no folder absent"),
        ("pacman.toml --set 'parameters.T=-inf<T<inf' --over T", '"T == T"'),
        ("pacman.toml --over T", "no free parameter"),
        ("absent.toml --vary rule=optimal,uniform", "cannot read it"),
        ("pacman.toml --set 'parameters.T=T>0' --over t", "Did you mean 'T'?"),
        ("pacman.toml --set parameters.T=1 --over T", "Give it a range"),
        ("pacman.toml " + " ".join(f"--vary k{k}=1,2" for k in range(10)), "past the limit of 1,000 rows"),
    ],
)
def test_bad_input_is_one_error_and_writes_nothing(run, folder, flags, message):
    done = run(f"sweep {flags} {HERE}")
    assert done.status == 2 and done.err.count("error:") == 1 and message in done.err
    assert not list(folder.glob("*.sweep"))


def test_values_are_split_outside_brackets_and_quotes():
    found = read_variations(["""k=1/2, max(a, b), "x,y", [1, 2], {q = 1, r = 2}, it's, 'p,q'"""])
    assert found == {"k": ["1/2", "max(a, b)", "x,y", [1, 2], {"q": 1, "r": 2}, "it's", "p,q"]}


def test_names_stay_text():
    found = er.sweep(er.Problem(**OPEN, rule="optimal"), {"title": ["=1+1", "@x", "-2", "<b>$_%\n"]})
    assert [line["title"] for line in csv.DictReader(found.to_csv().splitlines())][:3] == ["'=1+1", "'@x", "-2"]
    assert "<b>" not in found._repr_html_() and r"\$\_\%" in found.to_latex()
    assert len(str(found).splitlines()) == 5 and found.to_dataframe()["title"][0] == "=1+1"


def test_a_dataframe_holds_exact_numbers():
    def worst(X, u):
        return -max(-u[x] for x in X)

    problem = er.Problem(outcomes=iter("abcde"), A=["a", "b"], B=["c", "d", "e"])
    with ThreadPoolExecutor(2) as executor:
        frame = er.sweep(problem, {"rule": [er.rules.Optimal(), worst]}, executor=executor).to_dataframe()
    assert frame["tendency_lower"].tolist() == [F(3, 2), 0] and frame["rule"].tolist() == ["Optimal()", "worst"]


@pytest.mark.parametrize(
    ("lead", "span", "expected"),
    [
        ("t", "-1 <= t <= 1", [("-1 <= t <= 0", 2, 2), ("0 < t <= 1", 0, 0)]),
        ("t - 37/100", "t > 0", [("0 < t <= 37/100", 2, 2), ("t > 37/100", 0, 0)]),
        ("(t >= 5/7)", "0 < t < 1", [("0 < t < 5/7", 2, 2), ("5/7 <= t < 1", 0, 0)]),
        ("abs(t)", "t == t", [("t < 0", 0, 0), ("t = 0", 2, 2), ("t > 0", 0, 0)]),
        ("t", "t < -1 or t == 3", [("t < -1", 2, 2), ("t = 3", 0, 0)]),
    ],
)
def test_a_range_is_cut_at_exact_ends(lead, span, expected):
    assert cut(bonus(lead, span)) == expected


@pytest.mark.slow
def test_a_value_that_no_spread_would_hit_is_found_by_the_intervals_own_search():
    found = cut(bonus("(t == 113/355)", "0 <= t <= 1"))
    assert found == [("0 <= t < 113/355", 2, 2), ("t = 113/355", 0, 0), ("113/355 < t <= 1", 2, 2)]


@pytest.mark.slow
def test_an_irrational_end_leaves_a_sliver():
    low, sliver, high = er.sweep(bonus("2 * t * t - 1", "0 <= t <= 1"), over="t")
    assert (tuple(low.result.degree), tuple(high.result.degree)) == ((2, 2), (0, 0))
    assert sliver.sliver and sliver.interval[:2] == (F("0.707106"), F("0.707107"))


def test_over_as_a_command(run, folder):
    (folder / "p.toml").write_text(run("example pacman").out)
    flags = """--set 'rule={formula={A="max(A)+t",B="max(B)"}}' --set 'parameters.t=-1<=t<=1'"""
    done = run(f"sweep p.toml --over t {flags} --plot p.svg --json")
    assert [(row["range"], row["interval"]["has_low"]) for row in done.json["rows"]] == [
        ("-1 <= t <= 0", True),
        ("0 < t <= 1", False),
    ]
    for row in done.json["rows"]:
        assert run(f"check {row['certificate']} --json").json["parameters"] == {"t": row["range"]}
    assert done.status == 0 and (folder / "p.svg").read_text("utf-8").startswith("<?xml")


def test_pieces_partition_the_range_at_any_simple_steps():
    rng = random.Random(0)
    for _ in range(60):
        steps = sorted({(F(rng.randint(-99, 99), rng.randint(100, 150)), rng.random() < 0.5) for _ in range(3)})

        def level(x, steps=steps):
            return sum(x > at or (x == at and closed) for at, closed in steps)

        whole = Interval(rng.choice([-1, -math.inf]), 1, False, True)
        cutter = Cutter(whole, lambda values, level=level: {x: level(x) for x in values})
        cutter.add(first_values(whole))
        while cutter.narrow():
            pass
        pieces = list(cutter.pieces())
        for x in {at + gap for at, _ in steps for gap in (0, F(1, 10**15), -F(1, 10**15))}:
            assert [piece.result for piece in pieces if x in piece.interval] == [level(x)]


def test_the_simplest_number_has_the_least_denominator():
    rng = random.Random(0)
    for _ in range(200):
        low, high = sorted(F(rng.randint(-500, 500), rng.randint(1, 200)) for _ in range(2))
        least = next(q for q in range(1, 201) if math.ceil(low * q) <= high * q)
        assert low <= simplest_in(low, high) <= high and simplest_in(low, high).denominator == least
