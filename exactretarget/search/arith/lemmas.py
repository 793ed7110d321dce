"""Axioms that a model may break. A model gives each node a value as if it were one more unknown."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from ...kernel import enclosure
from ...kernel.linear import Form
from ...kernel.numbers import Number, ratio, simplest
from ...kernel.proof import Axiom
from ...kernel.signs import multiplied, sign
from ...kernel.term import Node, Term, Value, Variable, argument, as_term, exp, factors, log, monomial, variable

_DIGITS = 14


class Model:
    def __init__(self, values: Mapping[Variable, Number], nodes: Iterable[Node]) -> None:
        self.values, self.nodes = values, defaultdict[str, list[Node]](list)
        for node in nodes:
            self.nodes[node.kind] += [node] * (not node.constant)

    def has(self, value: Value) -> bool:
        return all(v in self.values for v, _ in as_term(value).terms)

    def __call__(self, value: Value) -> Number:
        term = as_term(value)
        return sum(c * self.values.get(v, 0) for v, c in term.terms) + term.constant


@lru_cache(maxsize=10_000)
def bounds(constant: Term) -> tuple[Number, ...]:
    """Fractions just below and above it; none if they would be long."""
    try:
        ends = enclosure.interval(constant, _DIGITS)
    except ArithmeticError:
        return ()
    if any(abs(end.adjusted()) > 200 for end in ends):
        return ()
    low, high = map(Fraction, ends)
    slack = Fraction(10) ** (ends[1].adjusted() - _DIGITS + 2)
    return simplest(low - slack), simplest(high + slack)


def _product(x: Value, y: Value) -> Axiom:
    return Axiom("product", (x, y))


def _near(value: Number) -> Number:
    """A short number, so that proofs do not fill with digits."""
    short = Fraction(value).limit_denominator(1000)
    return simplest(short) if short or not value else value


def _halves(node: Node) -> Iterator[tuple[Value, Value]]:
    """Each factor, with the product of the others."""
    every = factors(node)
    for factor in dict.fromkeys(every):
        k = every.index(factor)
        yield variable(factor), monomial(every[:k] + every[k + 1 :])


@lru_cache(maxsize=10_000)
def definitions(node: Node) -> tuple[Axiom, ...]:
    """What is worth knowing of a node in any model."""
    own, first = variable(node), node.arguments[0]
    if node.kind == "max":
        return tuple(Axiom("maximum", (own, candidate)) for candidate in node.arguments)
    if node.kind == "product":
        halves = list(_halves(node))
        fixed = (_product(x - end, y) for x, y in halves if not _varies(x) for end in bounds(as_term(x)))
        return (*(_product(x, y) for x, y in halves), *fixed)
    if node.kind == "inverse":
        return Axiom("inverse-sign", (first,)), Axiom("inverse", (first,))
    if node.kind == "exp":
        return (Axiom("exp-rises", (first, 0)),)
    undoes = any(argument(v, "exp") for v, _ in first.terms)
    return Axiom("log-rises", (first, 1)), *[Axiom("exp-log", (first,))] * undoes


def _varies(value: Value) -> bool:
    return any(isinstance(v, int) or not v.constant for v, _ in as_term(value).terms)


@lru_cache(maxsize=10_000)
def squares(form: Form) -> tuple[Axiom, ...]:
    """Those that complete a quadratic form, if they all come in with one sign, as a variance's do."""
    left, found, leads = form.value, [], set()
    if any(len(factors(v)) > 2 for v, _ in form.terms):
        return ()
    while pivot := next(((vs[0], c) for v, c in as_term(left).terms if (vs := factors(v))[:1] == vs[1:]), None):
        v, lead = pivot
        root: Value = variable(v)
        for w, c in as_term(left).terms:
            if factors(w).count(v) == 1:
                root += ratio(c, 2 * lead) * monomial(x for x in factors(w) if x != v)
        left -= lead * root * root
        found.append(_product(root, root))
        leads.add(sign(lead))
    return tuple(found) if len(leads) == 1 else ()


def _disordered(model: Model, pairs: Sequence[tuple[Value, Value]]) -> Iterator[tuple[Value, Value]]:
    """Of (argument, result) for a rising function: two arguments whose results are in another order."""
    valued = [(x, model(x), model(result)) for x, result in pairs]
    for (x, a, s), (y, b, t) in itertools.combinations(valued, 2):
        if (a < b, a == b) != (s < t, s == t):
            yield x, y


def orderings(model: Model, wanted: Callable[[Value, Value], bool]) -> Iterator[Axiom]:
    """That nodes of one kind rise with their arguments, for the pairs of arguments that are wanted."""
    for kind in ("exp", "log"):
        pairs = [(node.arguments[0], variable(node)) for node in model.nodes[kind]]
        yield from (Axiom(f"{kind}-rises", pair) for pair in _disordered(model, pairs) if wanted(*pair))
    sharing = defaultdict(list)
    for node in model.nodes["product"]:
        for shared, rest in _halves(node):
            sharing[shared].append((rest, variable(node) * (1 if model(shared) > 0 else -1)))
    for shared, rests in sharing.items():
        yield from (_product(x - y, shared) for x, y in _disordered(model, rests) if wanted(x, y))
    for upper, lower in itertools.permutations(model.nodes["max"], 2):
        if model(variable(lower)) > model(variable(upper)) and set(lower.arguments) <= set(upper.arguments):
            yield Axiom("maximum", (variable(lower), variable(upper)))


def multiples(model: Model, known: Iterable[Form]) -> Iterator[Axiom]:
    """A known form times a factor, where each of those products is a node already."""
    rests: dict[Value, set[Value]] = defaultdict(set)
    for node in model.nodes["product"]:
        for shared, rest in _halves(node):
            rests[shared].add(rest)
    for form in known if rests else ():
        own = {variable(v) for v, _ in form.terms}
        yield from (_product(form.value, shared) for shared in rests if own and own <= rests[shared])


def envelopes(model: Model, known: Iterable[Form]) -> Iterator[Axiom]:
    """The product of a known bound on each factor of a node, which is the tightest linear bound on it."""
    ends: dict[Value | None, list[Value]] = defaultdict(list)
    for form in known if model.nodes["product"] else ():
        ends[variable(form.terms[0][0]) if len(form.terms) == 1 else None].append(form.value)
    for node in model.nodes["product"]:
        x, y = next(_halves(node))
        yield from itertools.starmap(_product, itertools.product(ends[x], ends[y]))


def shifts(model: Model) -> Iterator[Axiom]:
    """exp(x + c) is exp(c)·exp(x)."""
    alike = defaultdict(list)
    for node in model.nodes["exp"]:
        parts = node.arguments[0].terms
        alike[tuple(part for part in parts if _varies(variable(part[0])))].append(node)
    for base, *others in alike.values():
        for factor in (exp(node.arguments[0] - base.arguments[0]) for node in others):
            yield from (_product(factor - end, variable(base)) for end in bounds(as_term(factor)))


def powers(model: Model) -> Iterator[Axiom]:
    """x·x^q is x^(q + 1), and x^(1/2) squared is x."""
    for node in model.nodes["exp"]:
        for v, q in node.arguments[0].terms:
            if (base := argument(v, "log")) and not v.constant and (q < 0 or (2 * q).denominator == 1):
                yield Axiom("exp-log", (base,))
                yield _product(exp(variable(v)) - base, variable(node))


def cuts(model: Model) -> Iterator[Axiom]:
    """Planes and tangents at the model itself. There is no end to these."""
    for node in model.nodes["product"]:
        x, y = next(_halves(node))
        a, b, found = model(x), model(y), model(variable(node))
        if found == a * b:
            continue
        if x == y and found > a * a:  # a secant
            step = min(1, ratio(found - a * a, 2))
            yield _product(x - a + step, x - a - step)
        yield from (_product(x - s, y - t) for s, t in ((_near(a), _near(b)), (a, b)))
        if multiplied(sign(a), sign(b)) != sign(found):
            yield _product(x, y)
    for node in model.nodes["exp"]:
        if (height := _near(model(variable(node)))) > 0:
            yield Axiom("exp-tangent", (node.arguments[0], log(height)))
            yield Axiom("exp-rises", (node.arguments[0], log(ratio(height * 9, 10))))
    for node in model.nodes["log"]:
        yield Axiom("exp-log", node.arguments)
