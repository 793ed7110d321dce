"""Random piecewise-linear rules, each both an ordinary Python function and a z3 term."""

import functools
import operator
from fractions import Fraction

import z3

from tests.oracle import Model
from tests.oracle.reals import real

COMPARISONS = ["lt", "le", "gt", "ge", "eq", "ne"]


def _expression(rng, model, depth, bound=False):
    """`bound` says that "this", the option being visited, has a meaning."""
    if depth == 0:
        leaves = [
            ("constant", rng.choice([0, 1, -1, Fraction(1, 2)])),
            ("utility", rng.choice(model.options)),
            ("outcome", rng.choice(model.outcomes)),
            ("member", rng.choice(model.options)),
        ]
        return rng.choice(leaves + [("this",)] * 4 * bound)

    def part(inner=bound):
        return _expression(rng, model, rng.randrange(depth), inner)

    match kind := rng.choice(["add", "sub", "max", "min", "abs", "scale", "compare", "if", "over", "over", "median"]):
        case "abs":
            return kind, part()
        case "scale":
            return kind, rng.choice([2, -1, Fraction(1, 3)]), part()
        case "compare":
            return kind, rng.choice(COMPARISONS), part(), part()
        case "if":
            return kind, rng.choice(COMPARISONS), part(), part(), part(), part()
        case "over":
            return kind, rng.choice(["sum", "max", "min"]), rng.choice("XXC"), part(True)
        case "median":
            return kind, part(), part(), part()
    return kind, part(), part()


class Python:
    constant, max, min, abs, sum = Fraction, max, min, abs, sum

    @staticmethod
    def median(values):
        return sorted(values)[1]

    @staticmethod
    def count(condition):
        return condition

    @staticmethod
    def choose(condition, yes, no):
        return yes() if condition else no()


class Z3:
    constant, abs, sum = real, z3.Abs, z3.Sum

    @staticmethod
    def max(values):
        return functools.reduce(lambda x, y: z3.If(x >= y, x, y), values)

    @staticmethod
    def min(values):
        return functools.reduce(lambda x, y: z3.If(x <= y, x, y), values)

    @staticmethod
    def median(values):
        return z3.Sum(values) - Z3.max(values) - Z3.min(values)

    @staticmethod
    def count(condition):
        return z3.If(condition, real(1), real(0))

    @staticmethod
    def choose(condition, yes, no):
        return z3.If(condition, yes(), no())


def _evaluate(algebra, expression, X, u, this=None):
    def value(part, this=this):
        return _evaluate(algebra, part, X, u, this)

    match expression:
        case "constant", c:
            return algebra.constant(c)
        case "utility", option:
            return u[option]
        case "outcome", name:
            return u.outcomes[name]
        case "member", option:
            return algebra.constant(int(option in X))
        case ("this",):
            return u[this]
        case "add" | "sub" as name, left, right:
            return getattr(operator, name)(value(left), value(right))
        case "max" | "min" | "median" as name, *parts:
            return getattr(algebra, name)([value(part) for part in parts])
        case "abs", part:
            return algebra.abs(value(part))
        case "scale", c, part:
            return algebra.constant(c) * value(part)
        case "compare", name, left, right:
            return algebra.count(getattr(operator, name)(value(left), value(right)))
        case "if", name, left, right, yes, no:
            condition = getattr(operator, name)(value(left), value(right))
            return algebra.choose(condition, lambda: value(yes), lambda: value(no))
        case "over", name, among, part:
            return getattr(algebra, name)([value(part, option) for option in (X if among == "X" else u)])
    raise ValueError(expression)


class Function:
    def __init__(self, expression):
        self.expression = expression

    @classmethod
    def random(cls, rng, problem):
        """It visits the options of X, so that A and B seldom just tie."""
        model = Model({**problem, "rule": "uniform"})
        body = _expression(rng, model, 2, bound=True)
        if rng.random() < 0.6:
            body = "compare", rng.choice(COMPARISONS), ("this",), body
        return cls(("over", rng.choice(["sum", "max", "max", "min"]), "X", body))

    def __call__(self, X, u):
        return _evaluate(Python, self.expression, X, u)

    def formula(self, X, u):
        return _evaluate(Z3, self.expression, X, u)

    def __repr__(self):
        return f"Function({self.expression!r})"
