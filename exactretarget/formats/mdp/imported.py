"""An MDP from another tool, and the ordinary problem file that is written for it."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import tomli_w

from ...errors import InputError, place, unknown
from ...kernel.numbers import Number
from ...notation.names import composed, visible
from ...notation.numbers import exact
from .chances import as_written, plain, read_row

Outcomes = Sequence[tuple[str, object]]  # successors, with their probabilities as the other tool gave them


def _bare(value: object) -> object:
    value = value.tolist() if hasattr(value, "dtype") and hasattr(value, "tolist") else value
    return tuple(map(_bare, value)) if isinstance(value, tuple | list) else value


def name_of(value: object) -> str:
    """Another tool's state or action: 3 and (0, 1) are named as they print, whatever integers they hold."""
    return composed(str(_bare(value)))


def names_of(values: Iterable[object], what: str) -> list[str]:
    names = list(map(name_of, values))
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"two {what} print as the same name, {twice[0]!r}. Rename one of them.")
    return names


def required(start: str | None) -> str:
    if start is None:
        raise InputError('these transitions do not say where the agent starts. Add the key "start", such as: start = 0')
    return start


@dataclass
class Imported:
    start: str = ""
    rows: dict[str, dict[str, dict[str, Number]]] = field(default_factory=dict)  # state, action, successor
    changes: list[str] = field(default_factory=list)  # everything that was not taken as it stood
    _rounded: Counter[str] = field(default_factory=Counter)
    _merged: int = 0

    def add(self, state: str, action: str, outcomes: Outcomes) -> None:
        with place(f"state {state!r}, action {action!r}"):
            chances = read_row([given for _, given in outcomes])
        row = self.rows[state][action] = {}
        for (successor, given), chance in zip(outcomes, chances, strict=True):
            if isinstance(number := plain(given), float):
                self._rounded[f"The float {number!r} became {chance}"] += chance != number
            elif chance != as_written(given) or (isinstance(given, str) and len(given) > 16 and "/" not in given):
                self._rounded[f"The number {given} became {chance}"] += 1
            if chance:
                self._merged += successor in row
                row[successor] = row.get(successor, 0) + chance

    def finish(self, start: str) -> "Imported":
        if start not in self.rows:
            raise unknown("start state", start, self.rows)
        if "" in self.rows:
            raise InputError("a state has an empty name. Give it one.")
        self.start = start
        self.changes += [f"{change} ({n} time{'s' * (n > 1)})." for change, n in self._rounded.items() if n]
        self.changes += [f"{self._merged} repeated successors were merged."] * bool(self._merged)
        return self

    @property
    def summary(self) -> list[str]:
        """What was understood, for the user to hold against what was meant."""
        moves = [row for actions in self.rows.values() for row in actions.values()]
        return [
            f"States ({len(self.rows)}): {some(self.rows)}.",
            f"Start: {self.start}.",
            f"Moves by chance: {sum(len(row) > 1 for row in moves)} of {len(moves)}.",
        ]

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


def reachable(starts: Iterable[str], successors: Mapping[str, Iterable[str]]) -> set[str]:
    reached = set(starts)
    waiting = list(reached)
    while waiting:
        new = set(successors.get(waiting.pop(), ())) - reached
        reached |= new
        waiting += new
    return reached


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
    reached = reachable([mdp.start], {s: [t for row in rows.values() for t in row] for s, rows in mdp.rows.items()})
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
