"""Every kind of orbit that a space of real parameters has, found with z3.

An orbit's count and packings depend only on which g·θ are inside Θ, who wins at each, and which equal θ.
There are finitely many such patterns, so one point with each settles every question about the space.
"""

from fractions import Fraction

import z3

from tests.oracle import rules
from tests.oracle.constraints import number
from tests.oracle.model import Utilities, act


def real(value):
    return z3.RealVal(str(number(value)))


def _if(condition, yes, no):
    return yes if yes.eq(no) else z3.If(condition, yes, no)


def _by_order(model, u):
    """Whether A wins and whether B does, for a rule that reads only the order of utilities and its constants."""
    rule = model.rule
    if model.name == "boltzmann":
        raise ValueError("boltzmann is not piecewise linear")
    marks = [number(rule["threshold"])] if model.name == "satisfice" else []
    marks = rules.initial_values(rule, model.C) if model.name == "bandit" else marks
    true, false = z3.BoolVal(True), z3.BoolVal(False)

    def place(levels, stand_ins):
        """`levels` maps a stand-in number to the term that it stands for. Try the next option everywhere."""
        if len(stand_ins) == len(model.options):
            a, b = (rules.value(rule, chosen, model.C, stand_ins) for chosen in (model.A, model.B))
            return true if a > b else false, true if b > a else false
        option = model.options[len(stand_ins)]

        def at(x):
            return place({x: u[option]} | levels, stand_ins | {option: x})

        order = sorted(levels, reverse=True)
        found = at(max(order, default=Fraction(0)) + 1)
        for i, x in enumerate(order):
            below = (x + order[i + 1]) / 2 if i + 1 < len(order) else x - 1
            for condition, here in ((u[option] == levels[x], at(x)), (u[option] < levels[x], at(below))):
                found = [_if(condition, yes, no) for yes, no in zip(here, found, strict=True)]
        return found

    return place({x: real(x) for x in marks}, {})


def _not_after(left, right):
    """Lexicographically."""
    found = z3.BoolVal(True)
    for x, y in reversed(list(zip(left, right, strict=True))):
        found = z3.Or(x < y, z3.And(x == y, found))
    return found


def representatives(model, formula=None):
    theta = z3.Reals([f"t{i}" for i in range(model.d)])
    u = Utilities({o: z3.Sum([real(c) * x for c, x in zip(v, theta, strict=True)]) for o, v in model.vectors.items()})
    u.outcomes = dict(zip(model.outcomes, theta, strict=True))
    if model.name is None:
        a, b = (formula(dict.fromkeys(chosen).keys(), u) for chosen in (model.A, model.B))
        wins = a > b, b > a
    else:
        wins = _by_order(model, u)
    inside = z3.And(list(model.filters(theta, every=z3.And, some=z3.Or, negate=z3.Not, constant=real)))

    solver, flags = z3.SimpleSolver(), []
    for g in model.group:
        moved = act(g, theta)
        pairs = list(zip(theta, moved, strict=True))
        facts = [z3.substitute(fact, *pairs) for fact in (inside, *(z3.And(inside, w) for w in wins))]
        for fact in (*facts, z3.And([x == y for x, y in pairs])):
            flags.append(z3.FreshBool())
            solver.add(flags[-1] == fact)
        solver.add(_not_after(theta, moved))
    solver.add(z3.Or(flags[::4]))

    points, negated = [], [z3.Not(flag) for flag in flags]
    while (status := solver.check()) == z3.sat:
        solution = solver.model()
        point = tuple(solution.eval(x, model_completion=True).as_fraction() for x in theta)
        pattern = []
        for moved in (act(g, point) for g in model.group):
            winner = model.winner(moved) if model.contains(moved) else None
            pattern += [winner is not None, winner == "A", winner == "B", moved == point]
        differs = z3.Or([no if holds else yes for holds, yes, no in zip(pattern, flags, negated, strict=True)])
        assert z3.is_false(solution.eval(differs, model_completion=True)), "the formula is not the rule"
        solver.add(differs)
        points.append(min(model.orbit(point)))
    assert status == z3.unsat, solver.reason_unknown()
    return points
