"""A short proof by splits, in sentences. The kernel's steps are taken again, so each line is one that it checked."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...kernel.axioms import AXIOMS
from ...kernel.limits import Invalid
from ...kernel.linear import Comparison, Form, form_of
from ...kernel.proof import Absurd, Axiom, Done, Generic, Proof, Split, conclusion, done_regions
from ...kernel.region import Region, form_signs, signs_in
from ...kernel.signs import ANY, EQ, GT, LT, SIGN_SETS, flipped
from . import tex
from .folds import Terms

MOST_STEPS = 80  # so lists nest less deeply than LaTeX allows
_LAWS = {
    "product": "By the signs of ${0}$ and ${1}$",
    "maximum": "Taking each term of the maximum in turn",
    "inverse": "As ${0}$ is not $0$",
    "inverse-sign": "By the sign of ${0}$",
    "exp-rises": r"As $\exp$ rises",
    "exp-tangent": r"As $\exp$ lies above its tangent at ${1}$",
    "log-rises": r"As $\log$ rises",
    "exp-log": "As ${0}$ is positive",
}
Closing = Callable[[Region, int | None], str | None]  # what a region that is done shows; None if that is not enough


class Line(NamedTuple):
    text: str
    below: Sequence["Line"] = ()


def _parts(step: Split, region: Region) -> list[int]:
    return list(filter(None, (region.get(step.form, ANY) & SIGN_SETS[part] for part in step.parts.split("|"))))


def _narrowed(step: Axiom | Generic, region: Region) -> tuple[Form, int]:
    return conclusion(step, region) if isinstance(step, Axiom) else (step.form, region.get(step.form, ANY) & ~EQ)


def _length(proof: Proof, region: Region) -> int:
    """How many of these steps deal with the region."""
    pending, used = [region], 0
    while pending:
        step, region = proof[used], pending.pop()
        used += 1
        if isinstance(step, Split):
            pending += [{**region, step.form: signs} for signs in reversed(_parts(step, region))]
        elif isinstance(step, Axiom | Generic):
            form, signs = _narrowed(step, region)
            pending += [{**region, form: signs}] * bool(signs)
    return used


class Writer:
    def __init__(self, terms: Terms, closing: Closing) -> None:
        self.terms, self.closing = terms, closing

    def _says(self, form: Form, signs: int) -> str:
        return self.terms.balanced(Comparison(form, signs))

    def _serves(self, proof: Proof, region: Region) -> bool:
        try:
            return all(self.closing(*done) for done in done_regions(proof, region))
        except Invalid:
            return False

    def _branches(self, step: Split, rest: Proof, region: Region) -> list[tuple[int, Proof]]:
        """The signs and the proof of each case. Two are one where the same steps serve both."""
        found: list[tuple[int, Proof]] = []
        for signs in _parts(step, region):
            length = _length(rest, {**region, step.form: signs})
            own, rest = rest[:length], rest[length:]
            for k, (earlier, theirs) in enumerate(found):
                both = {**region, step.form: earlier | signs}
                if shared := next((p for p in sorted((own, theirs), key=len) if self._serves(p, both)), None):
                    found[k] = earlier | signs, shared
                    break
            else:
                found.append((signs, own))
        return sorted(found, key=lambda branch: len(branch[1]))

    def _absurd(self, step: Absurd, region: Region) -> str:
        """Each inequality is turned so that its left side is the greater."""
        added, constant, strict = [], 0, False
        for form, multiplier in step.multiples:
            signs = form_signs(region, form) if multiplier > 0 else flipped(form_signs(region, form))
            signs = signs or GT  # the case is empty already
            strict, constant = strict or not signs & EQ, constant + multiplier * form.constant
            left, right = self.terms.sides(form.value if multiplier > 0 else -form.value)
            times = f"${tex.number(abs(multiplier))}$ times " * (abs(multiplier) != 1)
            added.append(f"{times}${left} {tex.RELATIONS[signs]} {right}$")
        if len(added) == 1:
            return f"But {added[0]} is false."
        absurd = f"{tex.number(constant)} {tex.RELATIONS[GT if strict else EQ | GT]} 0"
        return f"Adding {', '.join(added[:-1])} and {added[-1]} gives ${absurd}$, which is false."

    def _law(self, step: Axiom, region: Region) -> Iterator[str]:
        value, signs = AXIOMS[step.name][1](lambda x: signs_in(region, x), *step.terms)
        form, negated = form_of(value)
        if signs != ANY and signs:
            why = _LAWS[step.name].format(*map(self.terms.term, step.terms))
            yield f"{why}, we have ${self._says(form, flipped(signs) if negated else signs)}$."

    def _case(self, form: Form, signs: int, proof: Proof, region: Region) -> Line:
        condition, region = self._says(form, signs), {**region, form: signs}
        if isinstance(proof[0], Done):
            return Line(f"If ${condition}$, then {self.closing(region, proof[0].note)}.")
        first, *more = self.lines(proof, region, f"Suppose ${condition}$.")
        return Line(first.text, more)

    def lines(self, proof: Proof, region: Region, opening: str = "") -> list[Line]:
        """The shorter cases are dealt with first, and the longest goes on at the same depth."""
        said, lines, resumed = [opening] * bool(opening), list[Line](), False
        while proof:
            step, proof = proof[0], proof[1:]
            if isinstance(step, Split):
                *others, (signs, proof) = self._branches(step, proof, region)
                if others and resumed and len(said) == 1 and not lines[-1].below:
                    lines[-1] = Line(f"{lines[-1].text} {said.pop()}")
                lines += [Line(" ".join(said))] * bool(others and said)
                lines += [self._case(step.form, own, steps, region) for own, steps in others]
                if others:
                    said, resumed = [f"That leaves ${self._says(step.form, signs)}$."], True
                region = {**region, step.form: signs}
            elif isinstance(step, Done):
                said.append(f"Then {self.closing(region, step.note)}.")
            elif isinstance(step, Absurd):
                said.append(self._absurd(step, region))
            else:
                if isinstance(step, Axiom):
                    said += self._law(step, region)
                else:
                    said.append(f"Off the hyperplanes, ${self._says(step.form, LT | GT)}$.")
                form, signs = _narrowed(step, region)
                said += ["So this case is empty."] * (not signs)
                region = {**region, form: signs}
        return [*lines, Line(" ".join(said))]
