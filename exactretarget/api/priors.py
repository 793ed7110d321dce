"""chance and power. Their machinery is imported only when they are called."""

import importlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..errors import InputError, InvalidCertificate, place
from ..formats import values
from ..formats.mdp.keys import state_name
from ..formats.problems import Source
from ..kernel.evidence.fact import Bounds
from ..kernel.numbers import Extended
from ..kernel.rules import Function
from ..notation.estimates import Estimate
from ..notation.numbers import exact
from . import operations
from .agreement import require_same_problem
from .operations import Place
from .problem import Problem
from .results import Certificate

if TYPE_CHECKING:
    from ..exports.report.explain import Report
    from ..exports.report.priors import Answer
    from ..kernel.priors.check import Checked
    from ..search.priors.question import Question

__all__ = ["Chance", "Estimate", "Power", "chance", "power"]
_FOR_TENDENCY = 1.5  # seconds


class _UnderPrior:
    def __init__(
        self, answer: "Answer", checked: "Checked | None" = None, certificate: Certificate | None = None
    ) -> None:
        self._answer, self._checked, self._problem = answer, checked, list[Problem]()
        self.exact: bool = answer.exact
        self.certificate = certificate  # None for an estimate
        self.notes: list[str] = []  # why the result is not exact
        rule = answer.problem.rule
        traced = checked and checked.traced and isinstance(rule, Function) and rule.function
        self.assumptions: list[str] = [f"the function {traced} returns the values that were recorded"] if traced else []

    def _value(self, name: str) -> Any:
        from ..exports.report import priors

        value = self._answer.values[name]
        if not isinstance(value, list):
            return value[0] if priors.is_exact(value) else value
        import sympy

        symbol = self._answer.symbol
        symbol = self._problem[0]._symbols.get(symbol.name, symbol) if self._problem else symbol
        sides = [[(priors.expression(s.bounds[k], symbol), priors.condition(s, symbol)) for s in value] for k in (0, 1)]
        ends = zip(value[0][:2], value[0].closed, strict=True)
        whole = len(value) == 1 and all(closed or not priors.allowed(self._answer.problem, x) for x, closed in ends)
        low, high = (pieces[0][0] if whole else sympy.Piecewise(*pieces, evaluate=False) for pieces in sides)
        return low if priors.is_exact(value) else Bounds(low, high)

    @property
    def _tendency(self) -> Extended:
        return 0

    def _report(self, in_full: bool = False) -> "Report":
        return self._answer.report(self.assumptions, self.notes, self._tendency, in_full)

    def _fields(self) -> dict[str, Any]:
        from ..exports.report.priors import most_for_a

        bound = {"tendency": exact(n), "A_at_most": exact(most_for_a(n))} if (n := self._tendency) else None
        return {**self._answer.fields(), **({"implied": bound} if bound else {}), "assumptions": self.assumptions}

    def _export(self, to: str) -> str:
        if to not in ("latex", "html", "svg"):
            raise InputError(f"a certificate of chances or POWER has no {to} export. Use latex, html or svg.")
        writer = importlib.import_module(f"..exports.{to}.priors", __package__)
        return str(writer.render(self._answer, self._report(in_full=True), self._checked))

    def plot(self) -> Any:
        """A matplotlib figure: against the free parameter if there is one; or else bars, or POWER on the MDP."""
        from ..exports.plots.priors import figure

        return figure(self._answer)

    def __str__(self) -> str:
        return self._report().text()

    def _repr_html_(self) -> str:
        from ..exports.html.priors import fragment

        return fragment(self._answer, self._report())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._answer.report(()).headline}>"


class Chance(_UnderPrior):
    """The chances that the rule favours `B`, `A` or neither (`tie`), and the `expected` f(B) and f(A).

    Each is an exact number, or a sympy expression in the free parameter. Where that is out of reach it has a `lower`
    and an `upper` bound, and from samples it is an `Estimate`. `exact` says whether the chances are.

    >>> import exactretarget as er
    >>> prior = {"each": {"uniform": [0, 1]}}
    >>> found = er.chance(er.Problem(outcomes=["x", "y"], A=["x"], B=["y"], rule={"formula": "max(X)"}, prior=prior))
    >>> found.expected["B"], found.plot().axes[0].get_ylabel()
    (Fraction(1, 2), 'Chance')
    """

    B = property(lambda self: self._value("B"))
    A = property(lambda self: self._value("A"))
    tie = property(lambda self: self._value("tie"))

    @property
    def expected(self) -> dict[str, Any]:
        return {side: self._value(f"expected {side}") for side in "BA"}

    @cached_property
    def _tendency(self) -> Extended:
        """A certified one, if the group keeps the prior."""
        problem, prior = self._answer.problem, self._answer.prior
        moved = (pair for phi in problem.group.listed or () for pair in phi.items())
        kept = len(prior.runs) == 1 or (not problem.group.full and all(prior.of(i) == prior.of(j) for i, j in moved))
        atoms = any(hasattr(marginal, "values") for marginal, _ in prior.runs)
        if self._problem and self.certificate and kept and not (problem.space.generic and atoms):
            with suppress(InputError):
                return operations.certify(self._problem[0], claim="tendency", timeout=_FOR_TENDENCY).tendency.lower
        return 0


class Power(_UnderPrior, Mapping[str, Any]):
    """POWER at each state, by name. The values are as in `Chance`.

    >>> import exactretarget as er
    >>> mdp = {"criterion": "average", "transitions": {"s": ["s", "t"], "t": ["t"]}}
    >>> er.power(er.Problem(mdp=mdp, prior={"each": {"values": [0, 1]}}))["s"]
    Fraction(3, 4)
    """

    def __getitem__(self, state: str) -> Any:
        return self._value(state)

    def __iter__(self) -> Iterator[str]:
        return iter(self._answer.values)

    def __len__(self) -> int:
        return len(self._answer.values)


def _result(answer: "Answer", checked: "Checked | None" = None, certificate: Certificate | None = None) -> Any:
    return (Power if answer.is_power else Chance)(answer, checked, certificate)


def confirmed(
    checked: "Checked", certificate: Certificate, expected: Source | None, rule: Callable[..., Any] | None
) -> Chance | Power:
    """What `check` returns for a valid certificate, once it agrees with the problem and the function in hand."""
    from ..exports.report.priors import Answer

    result: Chance | Power = _result(answer := Answer.of(checked), checked, certificate)
    if expected is not None:
        from ..search.priors.question import about_chance, about_power

        question = about_power(expected, None) if answer.is_power else about_chance(expected)
        require_same_problem(checked.problem, question.source, used=not answer.is_power)
        if question.prior != checked.prior:
            raise InvalidCertificate("the certificate is about another problem: its prior differs")
        rule = None if answer.is_power else rule or expected.function
    if rule is not None:
        from ..search.functions.values import change

        if not isinstance(checked.problem.rule, Function):
            raise InvalidCertificate("the certificate is about a built-in rule, not about a function")
        if checked.traced and (difference := change(checked.problem, checked.prior, rule, checked.traced)):
            raise InvalidCertificate(f"the function has changed: {difference}")
        result.assumptions = []
    return result


def ask(problem: Problem, is_power: bool, states: Sequence[str] | None = None) -> "Question":
    from ..search.priors.question import about_chance, about_power

    with place(problem._path):
        return about_power(problem._source, states) if is_power else about_chance(problem._source)


def answered(
    problem: Problem,
    question: "Question",
    timeout: float,
    samples: int | None,
    dashes: str = "",
    progress: Callable[[str], object] = str,
) -> Any:
    from ..exports.report.priors import Answer
    from ..kernel.priors.integrand import RESULTS
    from ..search.priors.certify import certify

    operations.require_timeout(timeout, dashes)
    if samples is not None and (type(samples) is not int or samples < 30):
        raise InputError(
            f"{dashes}samples: found {samples!r}, expected a whole number from 30 up. Fewer give no sound interval."
        )
    with place(problem._path):
        if samples is None:
            attempt = certify(question, timeout, progress)
            result = _result(Answer.of(attempt.checked), attempt.checked, Certificate(attempt.written))
            result.certificate._inputs, result.notes = problem._inputs, list(attempt.notes) * (not result.exact)
        else:
            from ..search.priors.sampling import estimate

            found, mdp = estimate(question, samples, timeout), question.problem.mdp
            names = [mdp.states[s] for s in question.states] if mdp and question.states else RESULTS
            result = _result(
                Answer(question.problem, question.prior, bool(question.states), dict(zip(names, found, strict=True)))
            )
            if found[0].samples < samples:
                result.notes = [
                    f"the time limit of {timeout:g} s ran out after {found[0].samples:,} of {samples:,} samples"
                ]
    result._problem = [problem]
    return result


def chance(problem: Problem | Place, *, timeout: float = 30, samples: int | None = None) -> Chance:
    """The chances, for θ drawn from the problem's `prior`, that f(B|θ) is above, below or equal to f(A|θ).

    With `samples` it gives an estimate, and no certificate.

    >>> import exactretarget as er
    >>> uniform = {"each": {"uniform": [0, 1]}}
    >>> found = er.chance(er.Problem(outcomes=["x", "y", "z"], A=["x"], B=["y", "z"], rule="optimal", prior=uniform))
    >>> found.B, found.A, found.tie
    (Fraction(2, 3), Fraction(1, 3), 0)
    """
    problem = operations.loaded(problem)
    result: Chance = answered(problem, ask(problem, False), timeout, samples)
    return result


def power(
    problem: Problem | Place, states: Iterable[str] | None = None, *, timeout: float = 30, samples: int | None = None
) -> Power:
    """POWER (Turner et al. 2021, Definition 5.2) at these states, or at all: the expected best value from the next
    step on, scaled by (1 − γ)/γ, for rewards drawn from the problem's `prior`.

    >>> import exactretarget as er
    >>> mdp = {"criterion": "average", "transitions": {"s": ["a", "b"], "a": ["a"], "b": ["b"]}}
    >>> dict(er.power(er.Problem(mdp=mdp, prior={"each": {"uniform": [0, 1]}}), ["s", "a"]))
    {'s': Fraction(2, 3), 'a': Fraction(1, 2)}
    """
    problem = operations.loaded(problem)
    with place("states"):
        wanted = None if states is None else list(map(state_name, values.sequence(states)))
    result: Power = answered(problem, ask(problem, True, wanted), timeout, samples)
    return result
