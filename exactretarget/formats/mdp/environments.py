"""Gymnasium environments that have a transition table."""

import ast
import contextlib
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ...errors import InputError, missing_extra, place
from . import wrappers
from .chances import as_written
from .imported import Imported, name_of, names_of, reachable, some

_BOOLEANS = dict.fromkeys(["true", "yes", "on"], "True") | dict.fromkeys(["false", "no", "off"], "False")


Move = tuple[str, object, bool]  # successor, probability, and whether the episode ends
Table = dict[str, dict[str, list[Move]]]


def _entries(table: Any, what: str) -> list[tuple[str, Any]]:
    items = list(table.items() if isinstance(table, Mapping) else enumerate(table))
    return list(zip(names_of((key for key, _ in items), what), (item for _, item in items), strict=True))


def is_table(value: object) -> bool:
    """Whether it has the form of `P`, to judge by its first move."""
    for _ in range(2):
        if not isinstance(value, Mapping | list | tuple):
            return False
        value = next(iter(value.values() if isinstance(value, Mapping) else value), None)
    return isinstance(value, list) and any(isinstance(move, tuple | list) and len(move) == 4 for move in value[:1])


def _table(written: Any) -> Table:
    try:
        return {
            state: {
                action: [(name_of(successor), chance, bool(ended)) for chance, successor, _, ended in row]
                for action, row in _entries(actions, "actions")
            }
            for state, actions in _entries(written, "states")
        }
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError("P[state][action] must list (probability, successor, reward, terminated).") from None


def _possible(table: Table) -> Iterator[tuple[str, str, bool]]:
    """Each move that can happen: its state, its successor, and whether it ends the episode."""
    for state, actions in table.items():
        for action, row in actions.items():
            with place(f"state {state!r}, action {action!r}"):
                for successor, chance, ended in row:
                    if as_written(chance):
                        if not ended and successor not in table:
                            raise InputError(f"the successor {successor!r} has no row in P. Give it one.")
                        yield state, successor, ended


def _ends(table: Table, starts: Iterable[str]) -> dict[str, str]:
    """For each state in which a move ends the episode, the loop that stands for that end.

    The flag belongs to a move. If the episode can also go on from that state, its end must be another state.
    """
    moves = list(_possible(table))
    onward = defaultdict(list)
    for state, successor, ended in moves:
        if not ended:
            onward[state].append(successor)
    alive = reachable(starts, onward) & {state for state, successor, _ in moves if successor != state}
    ends = {}
    for state in dict.fromkeys(successor for _, successor, ended in moves if ended):
        ends[state] = state
        while state in alive and ends[state] in table:
            ends[state] += "_end"
    return ends


def from_table(written: Any, start: str, other_starts: Iterable[str] = ()) -> Imported:
    table = _table(written)
    ends = _ends(table, [start, *other_starts])
    found = Imported(rows={state: {} for state in [*table, *ends.values()]})
    for state, actions in table.items():
        if ends.get(state) != state:
            for action, row in actions.items():
                found.add(state, action, [(ends.get(to, to) if ended else to, chance) for to, chance, ended in row])
    for loop in ends.values():
        found.add(loop, loop, [(loop, 1)])
    found.changes.append("The environment's own rewards are left out: θ takes their place.")
    if ends:
        loops = some(filter(set(ends.values()).__contains__, found.rows))
        found.changes.append(f"States that end an episode became loops, which are paid for ever: {loops}.")
    if new := [f"{loop} for {state}" for state, loop in ends.items() if loop != state]:
        found.changes.append(f"Where an episode may end or go on, its end is a new state: {some(new)}.")
    return found.finish(start)


def _after_reset(environment: Any) -> str:
    mend = 'Name the start: --start, or "start" in mdp.'
    try:
        result = environment.reset(seed=0)
    except Exception as error:  # the old Gym's reset takes no seed, and a user's may raise anything
        raise InputError(f"reset(seed=0) raised {type(error).__name__}, so the start is not known. {mend}") from None
    if not (isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], Mapping)):
        raise InputError(f"reset gave no pair of a state and its info, so the start is not known. {mend}")
    return name_of(result[0])


def from_environment(environment: Any, start: str | None) -> Imported:
    owner, notes = wrappers.read_through(environment, start is not None)
    if not isinstance(getattr(owner, "P", None), Mapping | list | tuple):
        mend = "Use one that has, such as FrozenLake, CliffWalking or Taxi, or write [mdp] by hand."
        raise InputError(f"{type(owner).__name__} has no transition table P, so its MDP is not known exactly. {mend}")
    if getattr(owner, "fickle_passenger", False):
        raise InputError("a fickle passenger is not in the transition table P. Leave that argument out.")
    starts = [state for state, chance in _entries(wrappers.start_distribution(owner), "states") if chance]
    if start is None:
        start = starts[0] if starts else _after_reset(owner)
        if len(starts) != 1:
            among = f"the first of {len(starts)} start states" if starts else "what a reset gave"
            notes.append(f"The start is {start}, {among}. Choose another with --start.")
    found = from_table(owner.P, start, starts)
    found.changes += notes
    return found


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
