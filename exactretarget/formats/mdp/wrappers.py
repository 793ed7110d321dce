"""Which layer of a wrapped environment has the transition table that the agent really faces."""

from inspect import getattr_static
from typing import Any

from ...errors import InputError

# Gymnasium's classes whose step and reset leave moves, ends and starts alone, and hide no state from the agent.
_FAITHFUL = {
    *("Env", "Wrapper", "TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "RecordEpisodeStatistics"),
    *("RewardWrapper", "NormalizeReward", "RenderCollection", "RecordVideo", "HumanRendering"),
}
_MEND = 'Give it a table P of its own. If it changes no move, pass env.unwrapped.P as the transitions, with a "start".'


def _is_gym(owner: type) -> bool:
    return owner.__module__.partition(".")[0] in ("gymnasium", "gym")


def _definers(layer: object, method: str) -> list[type]:
    return [owner for owner in type(layer).__mro__ if method in vars(owner)]


def _keeps(wrapper: object, method: str) -> bool:
    if method in getattr(wrapper, "__dict__", ()):
        return False
    if _is_gym(type(wrapper)) and type(wrapper).__name__ == "FlattenObservation":  # it only recodes the states
        return True
    return all(_is_gym(owner) and owner.__name__ in _FAITHFUL for owner in _definers(wrapper, method))


def _overrides(environment: object, method: str) -> bool:
    """Whether it replaces a method of one of Gymnasium's own environments, whose tables it inherits."""
    owners = _definers(environment, method)
    inherited = any(_is_gym(owner) and ".envs." in owner.__module__ for owner in owners)
    return inherited and (not _is_gym(owners[0]) or method in vars(environment))


def read_through(environment: Any, start_given: bool) -> tuple[Any, list[str]]:
    """The outermost layer with a table of its own, and notes on the wrappers around it."""
    inner = getattr(environment, "unwrapped", environment)
    layer = environment
    notes: list[str] = []
    while layer is not inner:
        name, below = type(layer).__name__, getattr(layer, "env", None)
        # A static look-up, since the old Gym's wrappers forward every attribute.
        if getattr_static(layer, "P", None) is not None and layer.P is not getattr(inner, "P", None):
            return layer, notes
        spaces = [getattr(each, "action_space", None) for each in (layer, below)]
        if below is None or not _keeps(layer, "step") or spaces[0] != spaces[1]:
            raise InputError(f"the wrapper {name} may change the moves or what is seen, which P leaves out. {_MEND}")
        if not start_given and not _keeps(layer, "reset"):
            raise InputError(f'the wrapper {name} may change the start. Name it: --start, or "start" in mdp.')
        if any(owner.__name__ == "TimeLimit" for owner in type(layer).__mro__):
            notes.append("The time limit is left out: the criterion says how long the agent acts.")
        layer = below
    if hasattr(inner, "P") and _overrides(inner, "step"):
        mend = 'If P is right, pass env.unwrapped.P as the transitions, with a "start".'
        raise InputError(f"{type(inner).__name__} replaces step, so it may not follow the P that it inherits. {mend}")
    return inner, notes


def start_distribution(layer: Any) -> Any:
    """The chance of starting in each state, or nothing if the layer does not say."""
    for key in () if _overrides(layer, "reset") else ("initial_state_distrib", "isd"):
        if getattr_static(layer, key, None) is not None:
            return getattr(layer, key)
    return ()
