"""Gymnasium environments that have a transition table."""

import ast
import contextlib
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import InputError, missing_extra, place
from .imported import Imported, some

_BOOLEANS = dict.fromkeys(["true", "yes", "on"], "True") | dict.fromkeys(["false", "no", "off"], "False")


def _entries(table: Any) -> list[tuple[str, Any]]:
    return [(str(key), item) for key, item in (table.items() if isinstance(table, Mapping) else enumerate(table))]


def from_environment(environment: Any, start: str | None) -> Imported:
    inner = environment.unwrapped
    if not isinstance(getattr(inner, "P", None), Mapping | list):
        mend = "Use one that has, such as FrozenLake, CliffWalking or Taxi, or write [mdp] by hand."
        raise InputError(f"{type(inner).__name__} has no transition table P, so its MDP is not known exactly. {mend}")
    if getattr(inner, "fickle_passenger", False):
        raise InputError("a fickle passenger is not in the transition table P. Leave that argument out.")
    try:
        moves = [
            (state, action, str(successor), probability, ended)
            for state, actions in _entries(inner.P)
            for action, row in _entries(actions)
            for probability, successor, _, ended in row
        ]
    except (TypeError, ValueError):
        raise InputError("P[state][action] must list (probability, successor, reward, terminated).") from None
    # The flag belongs to a transition, and the table may well lead out of the state again.
    flagged = {successor for _, _, successor, probability, ended in moves if ended and probability}
    found = Imported(rows={state: {} for state, _ in _entries(inner.P)})
    for state, action, successor, probability, _ in moves:
        if state not in flagged:
            with place(f"state {state!r}, action {action!r}"):
                found.add(state, action, successor, probability)
    for state in sorted(flagged):
        found.add(state, state, state, 1)
    found.changes.append("The environment's own rewards are left out: θ takes their place.")
    if flagged:
        ends = some(state for state in found.rows if state in flagged)
        found.changes.append(f"States that end an episode became loops, which are paid for ever: {ends}.")
    starts = [state for state, chance in _entries(getattr(inner, "initial_state_distrib", ())) if chance]
    if start is None:
        start = starts[0] if starts else str(environment.reset(seed=0)[0])
        if len(starts) != 1:
            among = f"the first of {len(starts)} start states" if starts else "what a reset gave"
            found.changes.append(f"The start is {start}, {among}. Choose another with --start.")
    return found.finish(start)


def _setting(text: str) -> tuple[str, object]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--set: found {text!r}, expected KEY=VALUE, such as is_slippery=false.")
    try:
        with warnings.catch_warnings(action="ignore"):
            return key, ast.literal_eval(_BOOLEANS.get(value.casefold(), value))
    except (ValueError, SyntaxError):
        return key, value


def make(name: str, settings: Sequence[str], start: str | None) -> Imported:
    try:
        import gymnasium
    except ImportError:
        raise missing_extra("import gymnasium", "gymnasium") from None
    arguments: dict[str, Any] = dict(map(_setting, settings))
    with place(name):
        try:
            with warnings.catch_warnings(action="ignore"):
                environment = gymnasium.make(name, **arguments)
        except Exception as error:  # an environment's constructor may raise anything at a bad argument
            cause = f"{type(error).__name__}: {error}".rstrip(".")
            raise InputError(f"Gymnasium cannot make it: {cause}. Check the id and each --set.") from None
        with contextlib.closing(environment):
            return from_environment(environment, start)
