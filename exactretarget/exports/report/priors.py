"""Chances and POWER, as values and in words. Each format starts from these."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from ...kernel import linear
from ...kernel.evidence.fact import Bounds
from ...kernel.numbers import Extended, Number, ratio
from ...kernel.priors.boxes import UNBOUNDED
from ...kernel.priors.check import Checked, Found, Root
from ...kernel.priors.integrand import CHANCES, RESULTS
from ...kernel.priors.marginals import Discrete, Marginal, Prior
from ...kernel.priors.quotients import Scalar, parts
from ...kernel.problem import Problem
from ...notation.estimates import Estimate
from ...notation.names import Names
from ...notation.numbers import short
from ...notation.priors import scalar
from . import statement
from .explain import Report, Section
from .words import listing, plural

LABELS = {"B": "Favours B", "A": "Favours A", "tie": "Neither", "expected B": "E f(B)", "expected A": "E f(A)"}
_ROWS = 60  # states, on a terminal
_IDEALISED = (
    "This is under the prior above, for the rule as it is stated. It does not say how likely a trained agent is to "
    "act so. Nor is it a tendency, which counts an orbit's points and needs no prior."
)


class Stretch(NamedTuple):
    """Of a free parameter's range, with exact sympy numbers as its ends."""

    low: Any
    high: Any
    closed: tuple[bool, bool]
    bounds: Bounds  # quotients in the parameter


Value = Bounds | Estimate | list[Stretch]


def _number(root: Root) -> Any:
    import sympy

    found = sympy.Poly(root.polynomial[::-1], sympy.Dummy("x")).real_roots()
    return next(x for x in found if sympy.Rational(root.low) < x <= sympy.Rational(root.high))


def allowed(problem: Problem, x: Any) -> bool:
    return not x.is_Rational or linear.holds(problem.space.free[0].range, [ratio(x.p, x.q)])


def _stretches(problem: Problem, breaks: Sequence[Root], pieces: Sequence[Found], k: int) -> list[Stretch]:
    """Neighbours that agree are one, unless the point between them is not covered."""
    ends, found = list(map(_number, breaks)), list[Stretch]()

    for low, high, piece in zip(ends, ends[1:], pieces, strict=False):
        left, right = piece.closed[0] and allowed(problem, low), piece.closed[1] and allowed(problem, high)
        if found and found[-1].bounds == piece.bounds[k] and (left or found[-1].closed[1]):
            found[-1] = found[-1]._replace(high=high, closed=(found[-1].closed[0], right))
        else:
            found.append(Stretch(low, high, (left and not (found and found[-1].closed[1]), right), piece.bounds[k]))
    return found


def expression(x: Scalar, symbol: Any) -> Any:
    import sympy

    if isinstance(x, float):
        return sympy.oo if x > 0 else -sympy.oo
    above, below = (sympy.Poly(p[::-1] or [0], symbol).as_expr() for p in parts(x))
    return above / sympy.factor(below) if below.free_symbols else sympy.together(above / below)


def condition(stretch: Stretch, symbol: Any) -> Any:
    left = symbol >= stretch.low if stretch.closed[0] else symbol > stretch.low
    return left & (symbol <= stretch.high if stretch.closed[1] else symbol < stretch.high)


def _decimal(x: Extended, way: Any = round) -> str:
    return str(x) if isinstance(x, float) else f"{way(Fraction(x) * 10**6) / 10**6:.6f}".rstrip("0").removesuffix(".")


def is_exact(value: Value) -> bool:
    if isinstance(value, list):
        return all(is_exact(stretch.bounds) for stretch in value)
    return isinstance(value, Bounds) and value.lower == value.upper


def words(value: Bounds | Estimate) -> str:
    if isinstance(value, Estimate):
        return str(value)
    if value == UNBOUNDED:
        return "not bounded"
    if value.lower != value.upper:
        low, high = _decimal(value.lower, math.floor), _decimal(value.upper, math.ceil)
        return f"between {low} and {high}"
    x = value.lower
    return short(x) + f" ≈ {_decimal(x)}" * ("/" in short(x))


def marginal_words(marginal: Marginal) -> str:
    if isinstance(marginal, Discrete):
        return listing(
            [f"{short(x)} with chance {short(w)}" for x, w in zip(marginal.values, marginal.weights, strict=True)]
        )
    low, high = map(short, marginal.support)
    return f"uniform on [{low}, {high}]" if marginal.a + marginal.b == 2 else f"beta({marginal.a}, {marginal.b})"


def _prior_words(problem: Problem, prior: Prior) -> str:
    names, holders = Names.of(problem), dict[Marginal, list[str]]()
    for start, (marginal, length) in zip(prior.starts, prior.runs, strict=False):
        holders.setdefault(marginal, []).extend(names.stretch(start, start + length))
    each = (f"{listing(found) if len(holders) > 1 else 'each'} {marginal_words(m)}" for m, found in holders.items())
    return f"independent coordinates: {'; '.join(each)}"


@dataclass(frozen=True)
class Answer:
    problem: Problem
    prior: Prior
    is_power: bool
    values: dict[str, Value]  # by state, or by the name of a result

    @staticmethod
    def of(checked: Checked) -> "Answer":
        problem, values = checked.problem, dict[str, Value]()
        for integral, pieces in zip(checked.integrals, checked.found, strict=True):
            names = RESULTS if integral.state is None or not problem.mdp else [problem.mdp.states[integral.state]]
            for k, name in enumerate(names):
                values[name] = (
                    _stretches(problem, integral.breaks, pieces, k) if integral.breaks else pieces[0].bounds[k]
                )
        return Answer(problem, checked.prior, checked.integrals[0].state is not None, values)

    @property
    def samples(self) -> int:
        return getattr(next(iter(self.values.values())), "samples", 0)

    @property
    def exact(self) -> bool:
        """An expectation need not be rational, so only the chances count."""
        return all(is_exact(x) for name, x in self.values.items() if self.is_power or name in CHANCES)

    def covers(self, other: "Answer") -> bool:
        """Whether it says all that the other does. Of inexact pieces, that is taken to be so only if they are equal."""

        def narrower(own: Value | None, theirs: Value) -> bool:
            if isinstance(own, Bounds) and isinstance(theirs, Bounds):
                return theirs.lower <= own.lower and own.upper <= theirs.upper
            return own is not None and (is_exact(own) or own == theirs)

        counted = (pair for pair in other.values.items() if self.is_power or pair[0] in CHANCES)
        return all(narrower(self.values.get(name), value) for name, value in counted)

    @property
    def symbol(self) -> Any:
        import sympy

        return sympy.Symbol(self.problem.space.free[0].name)

    def label(self, name: str) -> str:
        return name if self.is_power else LABELS[name]

    def _formula(self, bounds: Bounds) -> str:
        low, high = (expression(x, self.symbol) for x in bounds)
        return str(low) if bounds.lower == bounds.upper else f"between {low} and {high}"

    def _where(self, stretch: Stretch) -> str:
        low, high = (str(x) if len(str(x)) < 30 else f"about {x.n(8)}" for x in stretch[:2])
        left, right = ("<=" if closed else "<" for closed in stretch.closed)
        return f"{low} {left} {self.symbol} {right} {high}"

    def _json(self, value: Value) -> object:
        if isinstance(value, Estimate):
            return {"estimate": value.estimate, "low": value.low, "high": value.high}
        if isinstance(value, list):
            return [
                {"from": str(s.low), "to": str(s.high), "closed": list(s.closed), "value": self._json(s.bounds)}
                for s in value
            ]
        free = self.problem.space.free
        low, high = (str(expression(x, self.symbol)) if free and not isinstance(x, float) else scalar(x) for x in value)
        return low if value.lower == value.upper else {"lower": low, "upper": high}

    def fields(self) -> dict[str, Any]:
        written = {name: self._json(value) for name, value in self.values.items()}
        if not self.is_power:
            written["expected"] = {side: written.pop(f"expected {side}") for side in "BA"}
        status = "estimate" if self.samples else "exact" if self.exact else "bounds"
        more = {"samples": self.samples} if self.samples else {}
        return {"status": status, **({"power": written} if self.is_power else written), **more}

    def _headline(self) -> str:
        lead = (
            f"Estimate from {plural(self.samples, 'sample')}"
            if self.samples
            else "Exact"
            if self.exact
            else "Bounds only"
        )
        what = (
            f"POWER at {plural(len(self.values), 'state')}"
            if self.is_power
            else "the chances that the rule favours each side"
        )
        first = next(iter(self.values.values()))
        if isinstance(first, list):
            return f"{lead}: {what}, as a function of {self.symbol}."
        shown = f"about {first.estimate:.4g}" if isinstance(first, Estimate) else words(first)
        if not self.is_power:
            return f"{lead}: the rule favours B with chance {shown}."
        return (
            f"{lead}: POWER at {next(iter(self.values))} is {shown}." if len(self.values) == 1 else f"{lead}: {what}."
        )

    def facts(self) -> list[tuple[str, str]]:
        idle = {"Group", "Space", *(("Rule", "MDP", "Compare", "Outcomes") if self.is_power else ())}
        found = [pair for pair in statement.facts(self.problem) if pair[0] not in idle]
        return [("Prior", _prior_words(self.problem, self.prior)), *found]

    def report(
        self, assumptions: Sequence[str], notes: Sequence[str] = (), tendency: Extended = 0, in_full: bool = False
    ) -> Report:
        """`tendency` is certified, under a group that keeps the prior."""
        rows, shown = [], list(self.values.items())[: None if in_full else _ROWS]
        for name, value in shown:
            texts = (
                [f"{self._formula(s.bounds)}, for {self._where(s)}" for s in value]
                if isinstance(value, list)
                else [words(value)]
            )
            rows += [(self.label(name) * (not k), text) for k, text in enumerate(texts)]
        rows += [("…", f"and {len(self.values) - len(shown):,} more, which --json lists")] * (
            len(shown) < len(self.values)
        )
        sections = [Section("What the tendency implies", [implied(tendency)])] * bool(tendency)
        if self.problem.space.free:
            sentence = (
                "Each formula holds inside the parameter's range. Nothing is claimed at a point that no piece covers."
            )
            sections.append(Section("Pieces", [sentence]))
        if self.samples:
            sentence = (
                "These come from seeded samples, in floats. They are not certified, and one interval in 20 misses."
            )
            sections.append(Section("An estimate", [sentence]))
        sections += [] if self.is_power else [Section("Scope", [_IDEALISED])]
        sections += [Section("Assumes", [], list(assumptions))] * bool(assumptions)
        mend = ["Raise --timeout for tighter bounds, or pass --samples 100000 for an estimate."] * (not self.samples)
        sections += [Section("Where the search stopped", mend, list(notes))] * bool(notes)
        verdict = "proved" if self.exact else "undecided"
        return Report(self.problem.title, verdict, self._headline(), rows, self.facts(), sections)


def most_for_a(tendency: Extended) -> Number:
    return 0 if isinstance(tendency, float) else ratio(1, tendency + 1)


def implied(tendency: Extended) -> str:
    if tendency == math.inf:
        return "A is certified never to win, so its chance is 0 under any prior on the space."
    n = short(tendency)
    return (
        f"The group keeps the prior, and tendency {n} is certified. That alone gives chance(B) ≥ {n}·chance(A), "
        f"so chance(A) ≤ {short(most_for_a(tendency))}."
    )
