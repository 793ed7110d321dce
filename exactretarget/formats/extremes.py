"""abs, max and min in a constraint, spelled out as `all` and `any` of linear comparisons."""

from collections.abc import Sequence

from ..errors import InputError
from ..kernel import linear
from ..kernel.limits import MAX_DIGITS
from ..kernel.linear import Condition, Junction
from ..kernel.numbers import Number
from ..kernel.signs import EQ, GT, LT
from ..notation.numbers import read_number

Sum = dict[int, Number]  # outcome ↦ coefficient
ONE = -1  # the key of the constant term; lower keys stand for maxima
MAX_COMPARISONS = 4_096  # that one comparison may turn into
_TOO_BIG = 10**MAX_DIGITS


def join(kind: str, parts: list[Condition]) -> Condition:
    flat = [q for p in parts for q in (p.parts if isinstance(p, Junction) and p.kind == kind else [p])]
    return flat[0] if len(flat) == 1 else Junction(kind, tuple(flat))


def add(total: Sum, more: Sum, factor: Number) -> Sum:
    """Changes `total`, since copying it for each term of a long sum would take quadratic time."""
    for key, coefficient in more.items():
        total[key] = read_number(total.get(key, 0) + factor * coefficient)
        if not total[key]:
            del total[key]
    return total


def _linear(terms: Sum, signs: int) -> Condition:
    atom = linear.comparison({i: c for i, c in terms.items() if i != ONE}, terms.get(ONE, 0), signs)
    if any(abs(value) >= _TOO_BIG for value in (atom.form.constant, *(c for _, c in atom.form.terms))):
        raise InputError(f"in whole numbers it is past the limit of {MAX_DIGITS:,} digits. Use shorter ones.")
    return atom


class Extremes:
    """The maxima that a constraint has met so far. A minimum is −max(−x, ...), and |x| is max(x, −x)."""

    def __init__(self) -> None:
        self._arguments: dict[int, Sequence[Sum]] = {}
        self._made = 0

    def call(self, function: str, arguments: Sequence[Sum]) -> Sum:
        if function == "min":
            return add({}, self.call("max", [add({}, x, -1) for x in arguments]), -1)
        if function == "abs":
            return self.call("max", [arguments[0], add({}, arguments[0], -1)])
        if all(set(x) <= {ONE} for x in arguments):
            return add({}, {ONE: max(x.get(ONE, 0) for x in arguments)}, 1)
        key = ONE - 1 - len(self._arguments)
        self._arguments[key] = arguments
        return {key: 1}

    def condition(self, terms: Sum, signs: int) -> Condition:
        """That the sum has one of these signs."""
        self._made = 0
        return self._expanded(terms, signs)

    def _expanded(self, terms: Sum, signs: int) -> Condition:
        maxima = [key for key in terms if key < ONE]
        if not maxima:
            self._made += 1
            if self._made > MAX_COMPARISONS:
                limit = f"the limit of {MAX_COMPARISONS:,} linear comparisons"
                raise InputError(f"spelled out, its abs, max and min are past {limit}. Use fewer in one comparison.")
            return _linear(terms, signs)
        if signs == EQ:
            return join("all", [self._expanded(terms, LT | EQ), self._expanded(terms, GT | EQ)])
        if signs == LT | GT:
            return join("any", [self._expanded(terms, LT), self._expanded(terms, GT)])

        def needs_all(key: int) -> bool:
            """A maximum is small if all its arguments are, and large if any is."""
            return (terms[key] > 0) == bool(signs & LT)

        # Taking like ones together keeps the result as symmetric as the constraint, whatever the order of its terms.
        key = max(maxima, key=needs_all)
        rest = {k: c for k, c in terms.items() if k != key}
        parts = [self._expanded(add(dict(rest), x, terms[key]), signs) for x in self._arguments[key]]
        return join("all" if needs_all(key) else "any", parts)
