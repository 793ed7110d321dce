"""The built-in rules, for `Problem(rule=...)`. Each gives f(S|θ) for a set S of options in C.

Definitions and their numbers are from Turner and Tadepalli, arXiv:2206.13477. A number may be given as the
name of one of the problem's `parameters`, as in `Boltzmann(temperature="T")`.

>>> import exactretarget as er
>>> rule = er.rules.Satisfice(threshold=3)
>>> problem = er.Problem(outcomes=["ghost", "apple", "cherry"], A=["ghost"], B=["apple", "cherry"], rule=rule)
>>> er.certify(problem).degree.lower
2
"""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from os import PathLike
from typing import ClassVar

__all__ = [
    "AntiOptimal",
    "Bandit",
    "BestOfK",
    "Boltzmann",
    "Formula",
    "FracOptimal",
    "Optimal",
    "Quantilizer",
    "Satisfice",
    "Stubborn",
    "Table",
    "Uniform",
]

_Number = int | Fraction | Decimal | float | str


@dataclass(frozen=True)
class _Rule:
    name: ClassVar[str]


@dataclass(frozen=True)
class Optimal(_Rule):
    """1 if S holds a best option of C, else 0 (A.2)."""

    name = "optimal"


@dataclass(frozen=True)
class AntiOptimal(_Rule):
    """1 if S holds a worst option of C, else 0 (A.3)."""

    name = "anti-optimal"


@dataclass(frozen=True)
class FracOptimal(_Rule):
    """The part of the best options that lies in S (A.11, item 2)."""

    name = "frac-optimal"


@dataclass(frozen=True)
class Boltzmann(_Rule):
    """The part of the weights exp(utility / temperature) that lies in S (A.4)."""

    temperature: _Number
    name = "boltzmann"


@dataclass(frozen=True)
class Satisfice(_Rule):
    """The part of the options with utility ≥ threshold that lies in S; 0 if there is none (A.5)."""

    threshold: _Number
    name = "satisfice"


@dataclass(frozen=True)
class BestOfK(_Rule):
    """The chance that the best of k uniform draws from C, with replacement, lies in S (A.11, item 5)."""

    k: int | str
    name = "best-of-k"


@dataclass(frozen=True)
class Quantilizer(_Rule):
    """The chance that a draw from the best fraction q of the base distribution lies in S (B.12)."""

    q: _Number
    base: Mapping[str, _Number] | None = None
    name = "quantilizer"


@dataclass(frozen=True)
class Uniform(_Rule):
    """|S| / |C|, whatever θ is (Section 2)."""

    name = "uniform"


@dataclass(frozen=True)
class Stubborn(_Rule):
    """1 if S holds the option `choice`, whatever θ is (Section 2)."""

    choice: str
    name = "stubborn"


@dataclass(frozen=True)
class Bandit(_Rule):
    """The chance that an ε-greedy learner's final policy picks an arm of S (Appendix C.1)."""

    epsilon: _Number
    trials: int | str
    explore: str = "others"
    initial: _Number | Mapping[str, _Number] = 0
    name = "bandit"


@dataclass(frozen=True)
class Formula(_Rule):
    """f(X|θ) as an expression in the utilities of the sets X, A, B and C; or one for each side, as {"A": …, "B": …}.

    >>> import exactretarget as er
    >>> borda = er.rules.Formula("sum(u > v for u in X for v in C)")
    >>> er.certify(er.Problem(outcomes=["p", "q", "r"], A=["p"], B=["q", "r"], rule=borda))
    <Result proved: degree 2, tendency 2>
    """

    formula: str | Mapping[str, str]
    name = "formula"


@dataclass(frozen=True)
class Table(_Rule):
    """f(A) and f(B) as a CSV file lists them. Its rows are the space."""

    file: str | PathLike[str]
    name = "table"
