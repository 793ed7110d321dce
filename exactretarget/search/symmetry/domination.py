"""From a family of permutations to evidence that it dominates."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from ...kernel.evidence.comparison import Comparison, Mixture, extreme_rule, is_good
from ...kernel.evidence.domination import Domination
from ...kernel.evidence.images import images, restrictions
from ...kernel.evidence.known import FromPolicies, Witnesses
from ...kernel.group import Permutation
from ...kernel.limits import Invalid, metered, tick
from ...kernel.linear import Form, Vector, normal
from ...kernel.mdp import minus
from ...kernel.numbers import Extended, Number
from ...kernel.options import OTHER, C
from ...kernel.problem import Problem
from ...kernel.rules import Function, Rule, Score
from ...kernel.signs import ANY, EQ, GT, LT, among, flipped, multiplied, sign
from ..ledger import ALLOWANCE, Ledger

_MAX_OPTIONS = 5_000
_MAX_MIXED = 60  # options that one mixture may draw on
_MAX_MIXTURES = 2_000


def ordering_score(problem: Problem) -> Rule:
    rule = problem.rule
    return Score(*problem.shape.same_order(rule.first, rule.second)) if isinstance(rule, Score) else rule


def best_side(problem: Problem) -> int:
    """LT for a rule that reads the worst options and not the best."""
    rule = problem.rule
    used = {part.operation for part in rule.first.parts()} if isinstance(rule, Score) else set()
    return LT if "least" in used and "greatest" not in used else GT


def kept_sides(problem: Problem) -> list[Sequence[str]]:
    """What a family may have to map onto itself. Keeping more is tried first, since it also covers distributions."""
    rule = ordering_score(problem)
    if isinstance(rule, Score) and extreme_rule(rule):
        return [C, OTHER, ()] if any(o.side == "other" for o in problem.options) else [C, ()]
    free = isinstance(rule, Function) or (isinstance(rule, Score) and "C" not in rule.first.sets | rule.second.sets)
    return [C, ()] if free else [C]


def mixture(problem: Problem, vector: Vector, options: Collection[Vector], side: int) -> Mixture | None:
    """Weights that sum to 1, such that the mixture is as good as the vector on all of Θ."""
    if problem.mdp and problem.mdp.discounts:
        return None
    slack = sum(s for s in (LT, EQ, GT) if among(multiplied(s, problem.space.signs), side | EQ))
    support = {i for i, _ in vector}
    near = sorted(options, key=lambda x: (support.isdisjoint(dict(x)), len(x), x))[:_MAX_MIXED]
    conditions: list[tuple[dict[int, Number], Number, int]] = [({k: 1}, 0, EQ | GT) for k in range(len(near))]
    conditions.append((dict.fromkeys(range(len(near)), 1), -1, EQ))
    wanted, coefficients = dict(vector), list(map(dict, near))
    for i in sorted(support.union(*coefficients)):
        leads = [x.get(i, 0) - wanted.get(i, 0) for x in coefficients]
        signs = sum(set(map(sign, leads)))
        if signs in (LT, GT) and not signs & slack:
            return None
        conditions += [(dict(enumerate(leads)), 0, slack)] * (not among(signs, slack))
    from ..arith.simplex import Simplex  # only now, since it is slow to import and most calls end above

    tick(len(conditions) * len(near) ** 2)
    rows: dict[Form, int] = {}
    for terms, constant, signs in conditions:
        form, negated = normal(terms, constant)
        rows[form] = rows.get(form, ANY) & (flipped(signs) if negated else signs)
    weights = Simplex(len(near)).point(rows) if all(rows.values()) else None
    return tuple((weight, x) for weight, x in zip(weights, near, strict=True) if weight) if weights else None


class _Finding(Comparison):
    """The kernel's comparison, which first looks for each mixture that it is about to need."""

    mixtures: dict[Vector, Mixture]

    def _single(self, vector: Vector, options: Iterable[Vector], side: int) -> Mixture | None:
        support = {i for i, _ in vector}
        near = sorted(options, key=lambda x: (len(support.difference(dict(x))), len(x)))[:_MAX_MIXED]
        return next((((1, x),) for x in near if is_good(self.problem, side, minus(x, vector))), None)

    def _found(self, vector: Vector, options: Collection[Vector], side: int) -> bool:
        if self.outdone(vector, options, side):
            return True
        if vector in self.mixtures or len(self.mixtures) >= _MAX_MIXTURES or len(options) > _MAX_OPTIONS:
            return False
        found = self._single(vector, options, side) or mixture(self.problem, vector, options, side)
        self.mixtures |= {vector: found} if found else {}
        return bool(found)

    def _reached(self, part: str, whole: str, side: int) -> bool:
        b, options = ({x for x, _ in self.known.some(name)} for name in ("B", whole))
        vectors = list((self.known.span(part) or [()])[0])
        if part == "rivals":
            vectors = [x for x in vectors if x not in b]
            vectors = [x for x in vectors if not (images(self.family, [x]) <= options or self._found(x, b, side))]
        ordered = sorted(images(self.family, vectors), key=lambda x: [i for i, _ in x])
        return all(self._found(x, options, side) for x in ordered) and super()._reached(part, whole, side)

    def _below(self, part: str, whole: str) -> bool:
        sets = self.known.counted(part, whole)
        if sets is None or part == "C" or len(sets[0]) * len(sets[1]) > _MAX_OPTIONS * 10:
            return False
        for psi in restrictions(self.family, {i for x, _ in sets[0] for i, _ in x}):
            room = Counter(sets[1])
            moved = [(psi.moved(x), mark, weight) for (x, mark), weight in sets[0].items()]
            for image, mark, weight in sorted(moved, key=lambda entry: entry[:2] not in room):
                if room[self.mixtures.get(image, ((1, image),))[0][1], mark] < weight:
                    free = (x for (x, own), left in room.items() if own == mark and left >= weight)
                    if not (found := self._single(image, free, GT)):
                        return False
                    self.mixtures[image] = found
                room[self.mixtures.get(image, ((1, image),))[0][1], mark] -= weight  # type: ignore[assignment]
        return super()._below(part, whole)


def _with_mixtures(problem: Problem, plain: Domination, better: Mapping[Vector, Mixture]) -> Domination | None:
    known = plain.comparison(problem).known
    options = {x for x, _ in known.some("C")}
    given = {x: ys for x, ys in better.items() if ys[0][1] != x and all(y in options for _, y in ys)}
    finding = _Finding(problem, plain.family, known, given)  # type: ignore[arg-type]
    if not (finding.of_values() or finding.of_order()):
        return None
    numbers = {x: k for k, x in enumerate(known.vectors)} if isinstance(known, FromPolicies) else {}
    mixtures = tuple((x, tuple((w, numbers.get(y, y)) for w, y in ys)) for x, ys in finding.mixtures.items())
    return Domination(plain.n, plain.family, mixtures, plain.witnesses)


def offer_family(
    ledger: Ledger,
    family: Sequence[Permutation],
    n: Extended | None = None,
    witnesses: Witnesses | None = None,
    better: Mapping[Vector, Mixture] = {},
) -> bool:
    """As it stands, and failing that with mixtures. `better` suggests some."""
    plain = Domination(n or len(family), ledger.words.family(family), (), witnesses)
    if not witnesses and ledger.attempt(plain):
        return True
    if not witnesses and all(len(o.vector) == 1 and o.vector[0][1] == 1 for o in ledger.problem.options):
        return False
    try:
        with metered(ALLOWANCE):
            mixed = _with_mixtures(ledger.problem, plain, better)
    except Invalid:
        return False
    return mixed is not None and ledger.attempt(mixed)
