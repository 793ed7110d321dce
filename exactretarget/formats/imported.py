"""An MDP from another tool, and the ordinary problem file that is written for it."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

import tomli_w

from ..errors import InputError, unknown
from ..kernel.reading import Number, ratio
from ..notation.names import visible
from ..notation.numbers import exact, read_number

_NEAR = Fraction(1, 10**12)


@dataclass
class Imported:
    start: str = ""
    rows: dict[str, dict[str, dict[str, Number]]] = field(default_factory=dict)  # state, action, successor
    changes: list[str] = field(default_factory=list)  # everything that was not taken as it stood
    _floats: Counter[tuple[float, Number]] = field(default_factory=Counter)
    _merged: int = 0

    def _probability(self, value: object) -> Number:
        """1 − 2/3 and 1/3 are different floats, but both stand for a third."""
        value = value.item() if hasattr(value, "dtype") else value  # type: ignore[attr-defined]
        if isinstance(value, str) and re.fullmatch(r"0?\.\d{15,20}", value):  # a float that a program printed
            value = float(value)
        if not isinstance(value, float) or not 0 <= value <= 1:
            return read_number(value)
        nearest = Fraction(value).limit_denominator(10**6)
        meant = ratio(nearest, 1) if abs(nearest - Fraction(value)) <= _NEAR * nearest else read_number(repr(value))
        if meant != value:
            self._floats[value, meant] += 1
        return meant

    def add(self, state: str, action: str, successor: str, probability: object) -> None:
        row = self.rows.setdefault(state, {}).setdefault(action, {})
        if chance := self._probability(probability):
            self._merged += successor in row
            row[successor] = row.get(successor, 0) + chance

    def finish(self, start: str) -> "Imported":
        if start not in self.rows:
            raise unknown("start state", start, self.rows)
        for state, actions in self.rows.items():
            for action, row in actions.items():
                if (total := sum(row.values())) != 1 or min(row.values()) < 0:
                    cause = f"the probabilities sum to {total}, not 1" if total != 1 else "a probability is negative"
                    raise InputError(f"state {state!r}, action {action!r}: {cause}. Give each successor its chance.")
        self.start = start
        self.changes += [f"The float {x!r} became {meant} ({n} times)." for (x, meant), n in self._floats.items()]
        self.changes += [f"{self._merged} repeated successors were merged."] * bool(self._merged)
        return self

    @property
    def transitions(self) -> dict[str, object]:
        def written(row: dict[str, Number]) -> object:
            return next(iter(row)) if len(row) == 1 else {t: exact(p) for t, p in row.items()}

        return {
            state: list(actions)
            if all(row == {action: 1} for action, row in actions.items())
            else {action: written(row) for action, row in actions.items()}
            for state, actions in self.rows.items()
        }


def some(names: Iterable[str], most: int = 40) -> str:
    listed = list(names)
    return ", ".join(listed[:most]) + (f" and {len(listed) - most} more" if len(listed) > most else "") or "none"


def _inline(value: object) -> str:
    """One state on one line. tomli_w quotes the text, but would give each table a header of its own."""
    if isinstance(value, dict):
        return "{ " + ", ".join(_pair(key, item) for key, item in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return tomli_w.dumps({"k": value}).removeprefix("k = ").rstrip("\n")


def _pair(key: str, value: object) -> str:
    return tomli_w.dumps({key: 0}).removesuffix("0\n") + _inline(value)


def _comment(text: str) -> list[str]:
    return textwrap.wrap(visible(text), 110, initial_indent="# ", subsequent_indent="#   ")


def problem_file(mdp: Imported, title: str) -> str:
    """It runs as it stands, with a first guess at A and B."""
    reached = [mdp.start]
    for state in reached:
        reached += dict.fromkeys(t for row in mdp.rows[state].values() for t in row if t not in reached)
    states = [state for state in mdp.rows if state in reached]
    loops = [s for s in states if {s: 1} in mdp.rows[s].values()]
    traps = [s for s in loops if all(row == {s: 1} for row in mdp.rows[s].values())]
    actions = list(mdp.rows[mdp.start])
    by_state = bool(traps) and all(mdp.rows[s] for s in states) or len(actions) < 2  # noqa: RUF021
    a, b = ((traps or states)[:1], "rest") if by_state else (actions[:1], actions[1:])
    lines = [
        *(line for change in mdp.changes for line in _comment(change)),
        _pair("title", title),
        "",
        *_comment("Edit A and B. These are only a first guess."),
        *_comment(f'With compare = "first-action", choose from the start\'s actions: {some(actions)}.'),
        *_comment(f'With compare = "destination", choose from the reachable states: {some(states, 200)}.'),
        *_comment(f"Those that can loop for ever: {some(loops, 200)}. Those that must: {some(traps)}."),
        *(_pair("A", a), _pair("B", b), "", "[rule]", _pair("name", "optimal"), "", "[mdp]"),
        _pair("start", mdp.start),
        _pair("criterion", "average"),
        _pair("compare", "destination" if by_state else "first-action"),
        *("", "[mdp.transitions]"),
        *(_pair(state, row) for state, row in mdp.transitions.items()),
    ]
    return "\n".join(lines) + "\n"
