"""The keys A, B, other, [options] and [multiplicity], and the rule's parameters for single options."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, pairwise
from typing import Any

from ..errors import InputError, place, unknown
from ..kernel.linear import Vector
from ..kernel.numbers import Number
from ..kernel.options import C, Option
from ..notation.names import Names
from ..notation.numbers import read_number, read_whole
from . import sizes, values
from .rules import WrittenRule

Target = str | range  # a named option, or outcomes that are each an option
Piece = str | tuple[int, int]
Labels = tuple[str, Number, Number]  # the side, the weight and the mark
Assignment = list[tuple[Target, Number]]


def _vector(value: object, names: Names) -> Vector:
    if isinstance(value, Mapping):
        terms: dict[int, Number] = {}
        for key, written in values.table(value).items():
            members = values.members(names, key)
            if not terms.keys().isdisjoint(members):
                raise InputError(f"{key!r} repeats an outcome that already has a coefficient. Give it once.")
            with place(key):
                terms |= dict.fromkeys(members, read_number(written))
    else:
        terms = dict(enumerate(values.point(value, names.d)))
    return tuple(sorted((i, c) for i, c in terms.items() if c))


def _mass(value: object) -> Number:
    if (found := read_number(value)) < 0:
        raise InputError(f"found {found}, expected a mass of at least 0.")
    return found


class _Catalogue:
    def __init__(self, written: object, names: Names, derived: Mapping[str, Vector] | None) -> None:
        self.names = names if derived is None else Names([])  # an MDP's states are not options
        self.vectors = dict(derived or {})
        with place("options"):
            sizes.require_options(len(written) if isinstance(written, Mapping) else 0)
            table = values.table(written)
        for name, value in table.items():
            with place(f"options.{name}"):
                if names.find(name) is not None:
                    raise InputError("an outcome has this name already. Give the option another.")
                self.vectors[name] = _vector(value, names)

    def target(self, value: object) -> Target:
        name = values.name(value)
        found = name if name in self.vectors else self.names.find(name)
        if found is None:
            raise unknown("outcome or option", name, chain(self.vectors, dict(self.names.outcomes)))
        return found

    def targets(self, value: object) -> list[Target]:
        found: list[Target] = []
        for target in map(self.target, values.sequence(value)):
            last = found[-1] if found else None
            if isinstance(last, range) and isinstance(target, range) and last.stop == target.start:
                found[-1] = range(last.start, target.stop)
            else:
                found.append(target)
        return found

    def assignment(self, value: object, read: Callable[[object], Number]) -> Assignment:
        found = []
        for key, written in values.table(value).items():
            target = self.target(key)
            with place(key):
                found.append((target, read(written)))
        # Blocks come first, so that a single outcome's value overrides its block's.
        return sorted(found, key=lambda pair: isinstance(pair[0], str) or pair[0].stop - pair[0].start == 1)

    def label(self, piece: Piece) -> str:
        return repr(piece if isinstance(piece, str) else self.names.outcome(piece[0]))


def _assignments(
    data: Mapping[str, Any], rule: WrittenRule, catalogue: _Catalogue
) -> dict[tuple[str, str], Assignment]:
    """(the key in the file, the field of an Option) ↦ the values given."""
    found = {}
    if "multiplicity" in data:
        with place("multiplicity"):
            found["multiplicity", "weight"] = catalogue.assignment(data["multiplicity"], read_whole)
            based = rule.name == "quantilizer" and rule.extra is not None
            if found["multiplicity", "weight"] and (based or rule.name in ("bandit", "python")):
                rival = {"bandit": "the bandit", "python": "a Python rule"}.get(rule.name, "a base")
                raise InputError(f"it cannot be used with {rival}. List each copy as an option of its own.")
    if rule.name == "stubborn":
        with place("rule.choice"):
            target = catalogue.target(rule.extra)
            if isinstance(target, range) and target.stop - target.start > 1:
                raise InputError(f"this is a whole block. Choose one outcome, such as {rule.extra}_1.")
            found["rule.choice", "mark"] = [(target, 1)]
    elif rule.name == "quantilizer" and rule.extra is not None:
        with place("rule.base"):
            found["rule.base", "weight"] = catalogue.assignment(rule.extra, _mass)
    elif rule.name == "bandit" and isinstance(rule.extra, Mapping):
        with place("rule.initial"):
            found["rule.initial", "mark"] = catalogue.assignment(rule.extra, read_number)
    return found


def _merged(labelled: list[tuple[Piece, Labels]]) -> list[tuple[Piece, Labels]]:
    """Neighbouring outcomes with the same labels become one run."""
    found: list[tuple[Piece, Labels]] = []
    for piece, labels in labelled:
        last = found[-1][0] if found and found[-1][1] == labels else ""
        if isinstance(last, str) or isinstance(piece, str) or last[1] != piece[0]:
            found.append((piece, labels))
        else:
            found[-1] = (last[0], piece[1]), labels
    return found


def _sides(
    lists: Mapping[str, list[Target]], pieces: Callable[[Target], Iterator[Piece]], catalogue: _Catalogue
) -> dict[Piece, str]:
    sides: dict[Piece, str] = {}
    for key, targets in lists.items():
        for piece in chain.from_iterable(map(pieces, targets)):
            earlier = sides.get(piece)
            if earlier == key or (earlier, key) == ("both", "B"):
                mend = "List it once, and use [multiplicity] to count it more often."
                raise InputError(f"{key}: {catalogue.label(piece)} is listed twice. {mend}")
            if earlier and key == "other":
                raise InputError(f"other: {catalogue.label(piece)} is in A or B already. Remove it here.")
            sides[piece] = "both" if earlier else key
    return sides


def read_options(
    data: Mapping[str, Any], names: Names, rule: WrittenRule, derived: Mapping[str, Vector] | None = None
) -> list[Option]:
    catalogue = _Catalogue(data.get("options", {}), names, derived)
    lists = {}
    for key in ("A", "B", "other"):
        written = data.get(key, []) if key == "other" else values.needed(data, key, '["ghost"]')
        with place(key):
            if written == "rest":
                raise InputError('"rest" goes with [mdp] only. List the outcomes or options.')
            lists[key] = catalogue.targets(written)
            if not lists[key] and key != "other":
                raise InputError("the list is empty. Name at least one outcome or option.")
    assignments = _assignments(data, rule, catalogue)
    # Blocks stay whole, except where some key treats a part of one differently.
    every = chain(*lists.values(), (target for pairs in assignments.values() for target, _ in pairs))
    cuts = sorted({end for t in every if isinstance(t, range) for end in (t.start, t.stop)})

    def pieces(t: Target) -> Iterator[Piece]:
        if isinstance(t, str):
            return iter([t])
        return pairwise(cuts[bisect_left(cuts, t.start) : bisect_left(cuts, t.stop) + 1])

    sides = _sides(lists, pieces, catalogue)
    fields: dict[str, dict[Piece, Number]] = {"weight": {}, "mark": {}}
    for (key, field), pairs in assignments.items():
        for target, number in pairs:
            inside = [piece for piece in pieces(target) if piece in sides]
            if not inside:
                name = catalogue.label(next(pieces(target)))
                raise InputError(f"{key}: {name} is not in A, B or other. List it there, or remove it here.")
            fields[field] |= dict.fromkeys(inside, number)
        if key == "rule.base" and (bare := [piece for piece in sides if piece not in fields[field]]):
            raise InputError(f"{key}: {catalogue.label(bare[0])} has no mass. Give every option one, even 0.")
    with place("rule.initial"):
        shared = rule.name == "bandit" and not isinstance(rule.extra, Mapping | None)
        mark = read_number(rule.extra) if shared else 0
    labelled = [(p, (side, fields["weight"].get(p, 1), fields["mark"].get(p, mark))) for p, side in sides.items()]
    if rule.name != "python":  # a function sees the order; otherwise sorted outcomes make longer runs
        labelled.sort(key=lambda pair: (C.index(pair[1][0]), names.d if isinstance(pair[0], str) else pair[0][0]))
    options = []
    for piece, labels in _merged(labelled):
        if isinstance(piece, str):
            options.append(Option(piece, catalogue.vectors[piece], *labels))
        else:
            options.append(Option(None, ((piece[0], 1),), *labels, piece[1] - piece[0]))
    if ("rule.base", "weight") in assignments and (total := sum(o.weight * o.span for o in options)) != 1:
        raise InputError(f'rule.base: the masses sum to {total}, not 1. Write thirds and the like as "1/3".')
    return options
