"""Sizes, and numbers that depend on them, as a person reads them."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from ..kernel.numbers import Extended
from ..kernel.sizes import Ratio
from ..kernel.term import Term, Value, as_term, factors
from .numbers import short

Amount = Extended | Term | Ratio


class Style(NamedTuple):
    """By default, as `--n` reads it."""

    number: Callable[[Extended], str] = short
    times: str = "*"
    power: str = "{}**{}"


def _polynomial(value: Value, name: Callable[[int], str], style: Style) -> str:
    term, text = as_term(value), ""
    summands = [(sorted(name(i) for i in factors(v) if isinstance(i, int)), c) for v, c in term.terms]
    summands += [([], term.constant)] * bool(term.constant)
    for names, c in sorted(summands, key=lambda summand: (summand[1] < 0, -len(summand[0]))):
        powers = [x if k == 1 else style.power.format(x, k) for x, k in Counter(names).items()]
        product = style.times.join([style.number(max(c, -c))] * (c not in (1, -1) or not names) + powers)
        text += f" {'-' if c < 0 else '+'} {product}" if text else "-" * (c < 0) + product
    return text or "0"


def written(value: Amount, name: Callable[[int], str], style: Style, bracketed: bool = False) -> str:
    """`bracketed` is for a place such as "(k + 1)-fold", where only a number or a name may stand alone."""
    if not isinstance(value, Term | Ratio):
        return style.number(value)
    above, below = value if isinstance(value, Ratio) else (value, 1)
    if below != 1:
        text = "/".join(written(part, name, style, bracketed=True) for part in (above, below))
    else:
        text, term = _polynomial(above, name, style), as_term(above)
        if not term.terms or (not term.constant and [(type(v), c) for v, c in term.terms] == [(int, 1)]):
            return text
    return f"({text})" if bracketed else text
