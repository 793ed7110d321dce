"""Whether a region has a point, by incremental linearisation.

The simplex treats each node as an unknown. Where its model breaks an axiom, the axiom is added, after a split if its
premise is open, and the simplex runs again. That decides every piecewise-linear region, and many others.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

from ...kernel.axioms import AXIOMS
from ...kernel.group import Point
from ...kernel.limits import OutOfWork, TooLarge, tick
from ...kernel.linear import Form, form_of
from ...kernel.proof import Absurd, Axiom, Split, Step, conclusion
from ...kernel.region import Region, evident, form_signs
from ...kernel.signs import ANY, EQ, GT, LT, SIGN_SETS, sign
from ...kernel.term import Node, Value, nodes_of, variable
from . import lemmas
from .lemmas import Model
from .points import Landscape
from .simplex import Rows, Simplex, Solution

_ROUNDS = 120  # of the simplex, for a region that is not piecewise linear
_MOVES = 400
_FEW_ZEROS, _DEPTH = 30, 150  # of forms that may not be 0, to split on at once; of splits inside each other
_WORK = 400_000  # likewise, in pivots times their size
_form_of = lru_cache(maxsize=200_000)(form_of)


@dataclass(frozen=True)
class Refutation:
    step: Step
    parts: tuple["Refutation", ...]  # what follows an axiom, or each part of a split
    needs: frozenset[Form]  # the forms whose signs it relies on

    def steps(self, region: Region) -> Iterator[Step]:
        """As the kernel will go through them, from a region that may know more or less than the solver did."""
        yield (step := self.step)
        if isinstance(step, Split):
            for part, refutation in zip(step.parts.split("|"), self.parts, strict=True):
                if signs := region.get(step.form, ANY) & SIGN_SETS[part]:
                    yield from refutation.steps({**region, step.form: signs})
        elif isinstance(step, Axiom):
            form, signs = conclusion(step, region)
            yield from self.parts[0].steps({**region, form: signs}) if signs else ()


class Open(NamedTuple):
    """A region that was not refuted, and a point of it if one was found."""

    solution: Solution | None = None  # where the rows are linear
    found: Point | Callable[[], Point] | None = None

    @property
    def point(self) -> Point | None:
        return self.found() if callable(self.found) else self.found


class _Lemma(NamedTuple):
    axiom: Axiom
    form: Form
    signs: int
    premises: tuple[Form, ...]


def _absurd(multiples: Iterable[tuple[Form, int]]) -> Refutation:
    step = Absurd(tuple(multiples))
    return Refutation(step, (), frozenset(form for form, _ in step.multiples))


def _no_sign(form: Form) -> Refutation:
    return _absurd([(form, 1), (form, -1)])


@lru_cache(maxsize=50_000)
def _nodes(form: Form) -> list[Node]:
    return nodes_of([form.value])


@lru_cache(maxsize=50_000)
def _evident_rows(node: Node) -> dict[Form, int]:
    own = variable(node)
    forms = (_form_of(own - end)[0] for end in (0, *(lemmas.bounds(own) if node.constant else ())))
    return {form: evident(form) for form in forms if evident(form) != ANY}


@lru_cache(maxsize=200_000)
def _premises(axiom: Axiom) -> tuple[tuple[Form, bool], ...]:
    asked: list[Value] = []
    AXIOMS[axiom.name][1](lambda value: asked.append(value) or ANY, *axiom.terms)  # type: ignore[func-returns-value]
    return tuple(map(_form_of, asked))


@lru_cache(maxsize=200_000)
def _given(axiom: Axiom, signs: tuple[int, ...]) -> _Lemma:
    forms = tuple(form for form, _ in _premises(axiom))
    return _Lemma(axiom, *conclusion(axiom, dict(zip(forms, signs, strict=True))), forms)


def _lemma(axiom: Axiom, known: Region) -> _Lemma:
    return _given(axiom, tuple([known.get(form, ANY) for form, _ in _premises(axiom)]))


class _Case:
    """A region, with the lemmas that were added to it."""

    def __init__(self, known: Region, rows: Rows, nodes: Iterable[Node] = ()) -> None:
        self.known, self.rows, self.nodes = dict(known), dict(rows), dict.fromkeys(nodes)
        self.lemmas: list[_Lemma] = []
        self.empty: Form | None = None

    def narrow(self, form: Form, signs: int) -> None:
        self.known[form] = self.rows[form] = signs = signs & form_signs(self.known, form)
        if not signs:
            self.empty = form
        for node in _nodes(form) if not form.linear else ():
            if node not in self.nodes:
                self.nodes[node] = None
                self.rows |= {f: s & self.rows.get(f, ANY) or s for f, s in _evident_rows(node).items()}

    def add(self, lemma: _Lemma) -> bool:
        """Whether it tells the simplex something new."""
        if self.empty or not (self.rows.get(lemma.form, ANY) if lemma.form.terms else EQ) & ~lemma.signs:
            return False
        if not lemma.form.terms and lemma.signs:
            return False
        self.lemmas.append(lemma)
        self.narrow(lemma.form, lemma.signs)
        return True

    def closed(self, refutation: Refutation) -> Refutation:
        """With the lemmas that it needs in front."""
        for lemma in reversed(self.lemmas):
            if lemma.form in refutation.needs:
                refutation = Refutation(lemma.axiom, (refutation,), refutation.needs.union(lemma.premises))
        return refutation

    def orders(self, x: Value, y: Value) -> bool:
        return _difference(x, y) in self.known


@lru_cache(maxsize=200_000)
def _difference(x: Value, y: Value) -> Form:
    return _form_of(x - y)[0]


def _breaks(model: Model, lemma: _Lemma) -> bool:
    return not (model.has(lemma.form.value) and sign(model(lemma.form.value)) & lemma.signs)


def _likeliest_tie(zero: Iterable[Form], rows: Rows) -> Form:
    """The one that the equations most plainly speak of."""
    equated = {v for form, signs in rows.items() if signs == EQ for v, _ in form.terms}
    return min(zero, key=lambda form: sum(v not in equated for v, _ in form.terms))


class Solver:
    def __init__(self, width: int) -> None:
        self.width, self.simplex = width, Simplex(width)

    def solve(self, known: Region, rows: Rows, thorough: bool = False) -> Refutation | Open:
        """`rows` is enough of `known` to imply the rest. Beyond maxima, only a thorough search finds points."""
        if all(form.linear for form in rows):
            found = self.simplex.solve(rows)
            if not isinstance(found, Solution):
                return _absurd(found)
            if not any(signs == LT | GT and found.sign(form) == EQ for form, signs in rows.items()):
                return Open(found, partial(self._corner, found, rows))
        if sum(signs == LT | GT for signs in rows.values()) > _FEW_ZEROS and (point := self._inner(known, rows)):
            return Open(None, point)
        self._landscape, self._thorough, self._rounds = Landscape(rows, self.width), thorough, 0
        self._depth = 0
        self._given = list(known)
        case = _Case(known, {})
        for form, signs in rows.items():
            case.narrow(form, signs)
        self._piecewise = all(node.kind == "max" for node in case.nodes)
        if len(self.simplex.inverse) > self.width + 2 * len(case.nodes) + 10:
            self.simplex = Simplex(self.width)  # nodes of earlier regions would slow it down
        self._until = self.simplex.work + _WORK
        try:
            return self._solve(case)
        except TooLarge as limit:  # such as the digits of a tangent
            if isinstance(limit, OutOfWork) or self._piecewise:
                raise
            return Open()

    def _inner(self, known: Region, rows: Rows) -> Point | None:
        """Many forms may not be 0, as under `distinct`. Off every boundary, a nudge sees to that."""
        strict = {form: signs & ~EQ for form, signs in rows.items() if signs != LT | GT}
        found = self.solve({**known, **strict}, strict) if all(strict.values()) else None
        point = found.point if isinstance(found, Open) else None
        return point and Landscape(rows, self.width).untied(point)

    def _corner(self, solution: Solution, rows: Rows) -> Point:
        return self.simplex.coordinates(solution.values(rows))

    def _solve(self, case: _Case) -> Refutation | Open:
        while (found := self._round(case)) is None:
            self._rounds += 1 + _ROUNDS * (self.simplex.work > self._until)
        return case.closed(found) if isinstance(found, Refutation) else found

    def _round(self, case: _Case) -> Refutation | Open | None:
        """None if lemmas were added."""
        for node in [node for node in case.nodes if not node.constant]:
            for axiom in lemmas.definitions(node):
                case.add(_lemma(axiom, case.known))
        if case.empty:
            return _no_sign(case.empty)
        tick(20 * len(case.rows))
        solution = self.simplex.solve(case.rows)
        if not isinstance(solution, Solution):
            return _absurd(solution)
        zero = [form for form, signs in case.rows.items() if signs == LT | GT and solution.sign(form) == EQ]
        if 0 < len(zero) <= _FEW_ZEROS:
            return self._split(case, zero[0], GT)
        model = Model({**dict.fromkeys(case.nodes, 0), **solution.values(case.rows)}, case.nodes)
        corner = self.simplex.coordinates(model.values)
        if (self._piecewise or self._thorough) and self._landscape.holds(corner):
            return Open(None, corner)
        if zero and (point := self._landscape.untied(corner)):
            return Open(None, point)
        if not self._piecewise and self._rounds > _ROUNDS:
            return Open()
        if sum([case.add(lemma) for lemma in self._ready(case, model, self._general(case, model))]):
            return None
        if self._thorough and not self._piecewise and self._rounds % 16 < 2:
            starts = [corner, self._landscape.through_logarithms(model.values)]
            if point := self._landscape.descend(starts, _MOVES):
                return Open(None, point)
        if loose := self._loose_maximum(case, model):
            return self._split(case, *loose) if isinstance(loose, tuple) else None
        if zero:
            return self._split(case, _likeliest_tie(zero, case.rows), GT) if self._depth < _DEPTH else Open()
        return Open(None, corner) if self._piecewise else self._refine(case, model) if self._thorough else Open()

    def _general(self, case: _Case, model: Model) -> Iterator[Axiom]:
        yield from lemmas.orderings(model, case.orders)
        yield from lemmas.shifts(model)
        yield from lemmas.multiples(model, self._given)
        yield from lemmas.envelopes(model, self._given)
        for form in self._landscape.rows if model.nodes["product"] else ():
            yield from lemmas.squares(form)
        for node in model.nodes["max"]:
            yield Axiom("maximum", (variable(node), max(node.arguments, key=model)))

    @staticmethod
    def _ready(case: _Case, model: Model, axioms: Iterable[Axiom]) -> list[_Lemma]:
        """Those whose premises are known, and whose conclusion the model breaks."""
        found = (_lemma(axiom, case.known) for axiom in axioms)
        return [lemma for lemma in found if lemma.signs != ANY and _breaks(model, lemma)]

    @staticmethod
    def _loose_maximum(case: _Case, model: Model) -> tuple[Form, int] | bool:
        """A maximum above all its candidates: the question whether it equals one, unless that is ruled out."""
        for node in sorted(model.nodes["max"], key=lambda node: len(node.arguments)):
            own = variable(node)
            if model(own) > max(map(model, node.arguments)):
                forms = (_difference(own, x) for x in sorted(node.arguments, key=model, reverse=True))
                form = next((form for form in forms if case.known.get(form, ANY) & EQ), None)
                return (form, EQ) if form else case.add(_lemma(Axiom("maximum", (own, own)), case.known))
        return False

    def _refine(self, case: _Case, model: Model) -> Refutation | Open | None:
        """The axioms that need a split first; and then, the ones that are made for this model."""
        plain = [axiom for node in case.nodes if not node.constant for axiom in lemmas.definitions(node)]
        ordered = lemmas.orderings(model, lambda x, y: True)
        for family in (plain, lemmas.powers(model), ordered, lemmas.cuts(model)):
            axioms = list(family)
            if sum([case.add(lemma) for lemma in self._ready(case, model, axioms)]):
                return None
            for axiom in axioms:
                guessed = {form: self._guess(case, model, form) for form, _ in _premises(axiom)}
                lemma = _lemma(axiom, guessed)
                unsettled = (form for form in guessed if form_signs(case.known, form) != guessed[form])
                if lemma.signs != ANY and _breaks(model, lemma) and (form := next(unsettled, None)):
                    return self._split(case, form, guessed[form])
        return Open()

    @staticmethod
    def _guess(case: _Case, model: Model, form: Form) -> int:
        possible = form_signs(case.known, form)
        return possible & sign(model(form.value)) or possible & -possible

    def _split(self, case: _Case, form: Form, first: int) -> Refutation | Open:
        """A part that is refuted without its sign refutes the whole, so a split that was no use leaves no trace."""
        parts: dict[int, Refutation] = {}
        unknown = False
        for signs in sorted((LT, EQ, GT), key=lambda signs: signs != first):
            part = _Case(case.known, case.rows, case.nodes)
            part.narrow(form, signs)
            self._rounds += not part.empty
            self._depth += 1
            found = _no_sign(form) if part.empty else self._solve(part)
            self._depth -= 1
            if isinstance(found, Open):
                if found.point or not self._thorough or self._rounds > _ROUNDS:
                    return found
                unknown = True
            elif form not in found.needs:
                return found
            else:
                parts[signs] = found
        if unknown:
            return Open()
        needs = frozenset[Form]().union(*(part.needs for part in parts.values()))
        return Refutation(Split("<|=|>", form), (parts[LT], parts[EQ], parts[GT]), needs)
