"""Text and mathematics in LaTeX that any engine reads with amsmath and amssymb alone."""

import re
import unicodedata
from collections.abc import Iterable

from ...kernel.group import Permutation, Point, cycles
from ...kernel.linear import Vector
from ...kernel.numbers import Extended, Number
from ...kernel.signs import SIGN_SETS
from ...kernel.space import Runs
from ...notation import polynomials
from ...notation.encoding import compress
from ...notation.names import Names, visible
from ...notation.numbers import short
from ...notation.ranges import Spelling

_TEXT = {
    **{c: f"\\{c}" for c in "#$%&_{}"},
    **{c: f"{{{c}}}" for c in "-[]'!?*"},  # braces stop ligatures, and a [ after \\ from being an argument
    **{c: rf"\texttt{{\char{ord(c)}}}" for c in '\\^~"`<>|'},
    **{c: rf"{{\{name}}}" for c, name in zip("ßøØæÆłŁ…", ["ss", "o", "O", "ae", "AE", "l", "L", "dots"], strict=True)},
}
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
_SIGNS = "uparrow downarrow leftarrow rightarrow times cdot approx le ge ne Theta Delta Sigma Omega"
_MATHS = dict(zip("αβγδεζηθικλμνξπρστφχψω↑↓←→×·≈≤≥≠ΘΔΣΩ", f"{_GREEK} {_SIGNS}".split(), strict=True))
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
RELATIONS = dict(zip(SIGN_SETS.values(), ["<", "=", ">", r"\le", r"\ge", r"\ne"], strict=True))


def _character(c: str) -> str:
    base, *marks = list(unicodedata.normalize("NFD", c))
    if c in _TEXT or c.isascii():
        return _TEXT.get(c, c)
    if c in _MATHS:
        return rf"\ensuremath{{\{_MATHS[c]}}}"
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return rf"\texttt{{\char60 U+{ord(c):04X}\char62}}"


def text(words: str) -> str:
    return "".join(map(_character, visible(words)))


def name(words: str) -> str:
    """For use in mathematics."""
    return rf"\text{{\normalfont\sffamily {text(words)}}}"


def number(value: Extended) -> str:
    written = short(value)
    if fraction := re.fullmatch(r"(-?)(\d+)/(\d+)", written):
        return rf"{fraction[1]}\tfrac{{{fraction[2]}}}{{{fraction[3]}}}"
    written = re.sub(r"\d{20}(?=\d)", r"\g<0>\\allowbreak ", written)
    return re.sub(
        r"(?:^1|(.+))e(\d+)$", lambda m: (rf"{m[1]}\cdot " if m[1] else "") + f"10^{{{m[2]}}}", written
    ).replace("inf", r"\infty")


SPELLING = Spelling(name, number, RELATIONS, lambda words: rf"\text{{{words}}}")


def amount(names: Names, value: polynomials.Amount, bracketed: bool = False) -> str:
    """A number, which may depend on the sizes."""
    style = polynomials.Style(number, r"\cdot ", "{}^{{{}}}")
    return polynomials.written(value, lambda i: name(names.outcome(i)), style, bracketed)


def coordinate(names: Names, i: int, theta: str = r"\theta") -> str:
    """Of θ, or a free parameter."""
    return f"{theta}_{{{name(names.outcome(i))}}}" if i < names.d else name(names.outcome(i))


def listing(items: Iterable[str], most: int = 16) -> str:
    found = list(items)
    return r",\allowbreak ".join(found if len(found) <= most else [*found[: most - 1], r"\dots", found[-1]])


def point(runs: Runs) -> str:
    parts = []
    for value, length in runs:
        repeated = rf"\underbrace{{{number(value)},\dots,{number(value)}}}_{{{number(length)}}}"
        parts += [number(value)] * length if length < 7 else [repeated]
    return f"({listing(parts, 40)})"


def permutation(names: Names, phi: Permutation) -> str:
    written = ("(" + r"\;".join(name(names.outcome(i)) for i in cycle) + ")" for cycle in cycles(phi))
    return r"\allowbreak ".join(written) or r"\mathrm{id}"


def combination(terms: Iterable[tuple[str, Number]]) -> str:
    signed = (f"{'-' if c < 0 else '+'}{'' if c in (1, -1) else number(max(c, -c))}{symbol}" for symbol, c in terms)
    return "".join(signed).removeprefix("+") or "0"


def vector(names: Names, terms: Vector) -> str:
    return combination((f"e_{{{name(names.outcome(i))}}}", c) for i, c in terms)


def sparse(names: Names, theta: Point) -> str:
    """As a sum of unit vectors where that is shorter."""
    terms = tuple((i, x) for i, x in enumerate(theta) if x)
    return vector(names, terms) if 3 * len(terms) < len(theta) else point(compress(theta))
