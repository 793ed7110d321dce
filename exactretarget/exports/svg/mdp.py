"""An MDP, with A's and B's states and moves, and what the witnesses swap."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ...kernel.check import Checked
from ...kernel.group import Permutation, cycles
from ...kernel.mdp import Mdp, reachable
from ...notation.names import Names, visible
from ..graph import Arrow, Spot, breadth, head, layout, shortened
from ..report import support
from .figure import Entry, Figure, figure

MAX_STATES, MAX_ARROWS = 150, 900
_MAX_LABELLED = 60  # with more arrows, only those out of a start get labels
_MARKS, _LISTED, _CYCLES = 3, 6, 16


def _style(in_a: bool, in_b: bool) -> str:
    return "both" if in_a and in_b else "A" if in_a else "B" if in_b else "tie"


def _shape(arrow: Arrow, style: str) -> dict[str, Any]:
    (x, y), *rest = arrow.curve
    path = f"M{x},{y} C{' '.join(f'{p},{q}' for p, q in rest)}"
    heads = [" ".join(f"{p},{q}" for p, q in head(*tip, 3 if style == "tie" else 4.2)) for tip in arrow.tips]
    return {"path": path, "heads": heads, "label": arrow.label, "at": arrow.at, "style": style}


def _destinations(mdp: Mdp) -> set[int]:
    """The states on which some option lies."""
    if mdp.criterion == "discounted":
        return mdp.reachable
    if mdp.criterion == "final-state":
        now = {mdp.start}
        for _ in range(mdp.horizon):
            now = {t for s in now for row in mdp.moves[s] for t, _ in row}
        return now
    # A state recurs under some policy if it keeps a move once all moves with no sure way back are gone.
    moves = {s: list(filter(None, mdp.moves[s])) for s in mdp.reachable}
    while True:
        ahead = {s: reachable([s], lambda t: (r for row in moves[t] for r, _ in row)) for s in moves}  # noqa: B023
        kept = {s: [row for row in rows if all(s in ahead[t] for t, _ in row)] for s, rows in moves.items()}
        if kept == moves:
            return {s for s, rows in moves.items() if rows}
        moves = kept


def _sides(mdp: Mdp) -> tuple[Collection[int], Collection[int], dict[str, str]]:
    """A's states, B's, and what each colour means."""
    if mdp.compare == "start":
        return mdp.A, mdp.B or (), {"A": "A starts here", "B": "B starts here", "both": "both start here"}
    if mdp.compare == "first-action":
        entered = {name: set[int]().union(*map(mdp.entered, mdp.parts[name])) for name in ("A", "B")}
        a, b = (entered[own] - entered[other] - {mdp.start} for own, other in ("AB", "BA"))
        return a, b, {"A": "A leads here, and B does not", "B": "B leads here, and A does not"}
    if mdp.B is None:
        return mdp.A, _destinations(mdp) - mdp.A - {mdp.start}, {"A": "A's states", "B": "B can end up here"}
    return mdp.A, mdp.B, {"A": "A's states", "B": "B's states", "both": "in both"}


def _marks(witnesses: Sequence[Permutation], s: int) -> str:
    moving = [i for i, phi in enumerate(witnesses, 1) if s in phi]
    if len(moving) <= _MARKS:
        return " ".join(f"φ{i}" for i in moving)
    return f"φ{moving[0]}–φ{moving[-1]}" if moving[-1] - moving[0] < len(moving) else f"{len(moving)} of the φ"


def picture(
    mdp: Mdp, notes: Mapping[int, str] | None = None, explained: Sequence[str] = (), sides: bool = True
) -> Figure | None:
    """A state's note stands under its name, and the key ends with what is `explained`. None if it is too large."""
    states, notes = sorted(mdp.reachable if sides else range(len(mdp.states))), notes or {}
    count = sum(len(row) for s in states for row in mdp.moves[s])
    if len(states) > MAX_STATES or count > MAX_ARROWS:
        return None
    starts = {part.start for part in mdp.parts["C"]} if sides else set()
    by_moves = sides and mdp.compare == "first-action"
    in_a, in_b, meanings = _sides(mdp) if sides else ((), (), {})

    def radii(s: int) -> Spot:
        wide = max(breadth(shortened(mdp.states[s])), breadth(notes.get(s, ""), 11)) / 2
        return (round(max(22, 1.15 * wide + 8)), 21) if notes.get(s) else (round(max(20, wide + 9)), 16)

    def of_move(s: int, move: object) -> str:
        if not by_moves or s != mdp.start:
            return "tie"
        return _style(*(any(move in part.first for part in mdp.parts[side]) for side in "AB"))

    placed = layout(
        mdp, {s: radii(s) for s in states}, states if count <= _MAX_LABELLED else starts, starts if by_moves else ()
    )
    arrows = [_shape(arrow, of_move(arrow.state, arrow.move)) for arrow in placed.arrows]
    dots = [(*spot[:2], of_move(*key)) for key, spot in placed.nodes.items() if isinstance(key, tuple)]
    drawn = [
        {
            "at": placed.nodes[s],
            "name": visible(mdp.states[s]),
            "short": shortened(mdp.states[s]),
            "style": _style(s in in_a, s in in_b),
            "first": s in starts,
            "ends": not mdp.actions[s],
            "note": notes.get(s, ""),
        }
        for s in states
    ]
    moves = {"A": "A's first move", "B": "B's first move", "both": "a first move of both"}
    key = [Entry("start", "tie", "start")] * bool(starts)
    key += [Entry("arrow", style, words) for style, words in moves.items() if any(x["style"] == style for x in arrows)]
    key += [
        Entry("state", style, words) for style, words in meanings.items() if any(x["style"] == style for x in drawn)
    ]
    key += [Entry("ends", "tie", "paid once, then the episode ends")] * any(state["ends"] for state in drawn)
    key += [Entry("dot", "tie", "a random outcome")] * bool(dots)
    key += [Entry("", "", words) for words in explained]
    return figure("mdp", "The states and actions", placed[:4], key, arrows=arrows, dots=dots, states=drawn)


def _written(names: Names, i: int, phi: Permutation, most: int) -> str:
    """Up to `most` of its cycles. A line may break only between two."""
    each = [f"({shortened(' '.join(map(names.token, cycle)), 48)})" for cycle in cycles(phi)] or ["()"]
    each[0] = f"φ{i} = {each[0]}"
    return " ".join(text.replace(" ", "\N{NO-BREAK SPACE}") for text in each[:most]) + " …" * (len(each) > most)


def with_witnesses(checked: Checked) -> Figure | None:
    """Only a family that serves every orbit is marked."""
    mdp, lower = checked.problem.mdp, support.lower_degree(checked)
    if mdp is None or len(mdp.reachable) > MAX_STATES:
        return None
    family = (
        list(itertools.islice(support.witnesses(checked), 10 * MAX_STATES)) if lower and lower.fact.one_family else []
    )
    notes = {s: _marks(family, s) for s in mdp.reachable if mdp.features is None}
    numbered = list(enumerate(family, 1))
    shown = numbered if len(family) <= _LISTED else [*numbered[:2], numbered[-1]]
    each = [_written(Names.of(checked.problem), i, phi, _CYCLES // len(shown)) for i, phi in shown]
    listed = ", ".join(each if len(family) <= _LISTED else [*each[:2], "…", each[-1]])
    how = (
        "A state is marked with the witnesses that move its reward"
        if mdp.features is None
        else "The witnesses move features"
    )
    return picture(mdp, notes, [f"{how}: {listed}."] * bool(family))
