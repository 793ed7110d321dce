"""Scores, terms and trees of a certificate, each as the format's specification reads.

θ holds Fractions or z3 terms. On Fractions all is exact, except that exp, log and roots give 80 digits. On z3 terms,
whatever is not piecewise linear raises NotImplementedError.
"""

import functools
from decimal import Decimal, localcontext
from fractions import Fraction

import z3

from tests.oracle.reals import real

TOLERANCE = Fraction(1, 10**50)  # far below any true difference between the small numbers that tests use
SIDES = {"A": ("A", "both"), "B": ("B", "both"), "C": ("A", "B", "both", "other")}


def lifted(x):
    return x if z3.is_expr(x) else real(x)


def plain(x):
    if z3.is_expr(x):
        raise NotImplementedError("not piecewise linear")
    return x


def has(signs, x):
    if z3.is_expr(x):
        return z3.Or([{"<": x < 0, "=": x == 0, ">": x > 0}[sign] for sign in signs])
    return ("=" if abs(x) < TOLERANCE else "<" if x < 0 else ">") in signs


def choose(test, yes, no):
    return z3.If(test, lifted(yes), lifted(no)) if z3.is_expr(test) else yes if test else no


def add(x, y):
    return lifted(x) + lifted(y) if z3.is_expr(x) or z3.is_expr(y) else x + y


def times(x, y):
    x, y = (y, x) if z3.is_expr(x) else (x, y)
    return real(plain(x)) * y if z3.is_expr(y) else x * y


def minus(x, y):
    return add(x, times(-1, y))


def inverse(x):
    return Fraction(0) if has("=", plain(x)) else 1 / Fraction(x)


@functools.cache
def _rounded(function, x):
    if abs(x) > 40 and function is Decimal.exp:
        raise OverflowError("too large or too small for the tolerance")
    with localcontext(prec=80):
        return Fraction(function(Decimal(x.numerator) / x.denominator))


def exp(x):
    return _rounded(Decimal.exp, plain(x))


def log(x):
    return _rounded(Decimal.ln, x) if has(">", plain(x)) else Fraction(0)


def power(x, y):
    if has("=", plain(x)):
        return Fraction(has("=", plain(y)))
    if has("=", plain(y) - round(y)):
        return Fraction(x) ** round(y)
    return exp(y * log(x)) if x > 0 else Fraction(0)


def _folded(operation):
    return lambda *values: functools.reduce(operation, values)


greatest = _folded(lambda x, y: choose(has(">", minus(x, y)), x, y))
least = _folded(lambda x, y: choose(has("<", minus(x, y)), x, y))
OPERATIONS = {
    "+": add,
    "-": minus,
    "*": times,
    "/": lambda x, y: times(x, inverse(y)),
    "**": power,
    "exp": exp,
    "log": log,
    "max": greatest,
    "min": least,
    "if": lambda test, yes, no: choose(has("=", test), no, yes),
    "product": _folded(times),
    "inverse": inverse,
}


def _dot(pairs, start=0):
    return functools.reduce(add, (times(Fraction(c), x) for c, x in pairs), Fraction(start))


def score(written, side, options, theta):
    """`options` holds (vector, side, weight, mark) for each one."""
    seen = [(_dot(zip(v, theta, strict=False)), s, Fraction(w), Fraction(m)) for v, s, w, m in options]

    def value(part, visiting):
        match part:
            case str():
                return Fraction(part)
            case ["outcome", i]:
                return theta[i]
            case ["utility" | "mark" as field, k]:
                return visiting[k][0 if field == "utility" else 3]
            case ["sum" | "greatest" | "least" as reduction, name, body]:
                members = [o for o in seen if o[1] in SIDES[side if name == "X" else name]]
                values = [value(body, (o, *visiting)) for o in members]
                if reduction == "sum":
                    return _dot(zip([o[2] for o in members], values, strict=True))
                if not values:  # an MDP's A may have no option, and then it holds neither a best nor a worst
                    return -1 / TOLERANCE if reduction == "greatest" else 1 / TOLERANCE
                return (greatest if reduction == "greatest" else least)(*values)
        operands = [value(operand, visiting) for operand in part[1:]]
        if part[0] in OPERATIONS:
            return OPERATIONS[part[0]](*operands)
        return choose(has(part[0], minus(*operands)), 1, 0)

    return value(written, ())


def term(written, variables):
    return _dot([(c, variables[i]) for i, c in written[0]], written[1])


def with_nodes(nodes, theta):
    variables = list(theta)
    for kind, arguments in nodes:
        variables.append(OPERATIONS[kind](*(term(argument, variables) for argument in arguments)))
    return variables


def reaches(tree, leaf, theta):
    """1 where θ gets to this leaf, and 0 elsewhere."""
    variables = with_nodes(tree["nodes"], theta)

    def value(branch):
        if isinstance(branch, str):
            return int(branch == leaf)
        signs, form, yes, no = tree["questions"][branch]
        return choose(has(signs, term(tree["forms"][form], variables)), value(yes), value(no))

    return value(tree["root"])
