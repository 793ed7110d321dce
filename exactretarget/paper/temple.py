"""A small model in the manner of Montezuma's Revenge. It is not the Atari game.

The first room has a platform and a ledge with a key. The key is used up by the door from the platform to a hall.
Further rooms open off the hall, each with one item. The agent may wait, and may walk back into the first room.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

ITEMS = ("key", "sword", "torch", "amulet")
FIRST_ROOM = ("platform", "ledge")
ROOMS = {"cellar": "key", "armoury": "sword", "crypt": "torch", "shrine": "amulet"}


class Observation(NamedTuple):
    spot: str
    door_seen_open: bool
    features: tuple[int, ...]  # how many of each item the inventory shows

    def __str__(self) -> str:
        return "_".join([self.spot, *["open"] * self.door_seen_open, inventory(self.features)])


def inventory(features: tuple[int, ...]) -> str:
    return "_".join(item for item, number in zip(ITEMS, features, strict=True) for _ in range(number)) or "empty"


class State(NamedTuple):
    spot: str = "platform"
    door_open: bool = False
    emptied: frozenset[str] = frozenset()  # the spots whose item has been taken


@dataclass(frozen=True)
class Temple:
    rooms: Mapping[str, str] = field(default_factory=ROOMS.copy)
    pits: bool = False  # whether the rooms off the hall are pits, with no way back up
    horizon: int = 20

    @cached_property
    def items(self) -> dict[str, str]:
        return {"ledge": "key", **self.rooms}

    def observe(self, state: State) -> Observation:
        held = Counter(self.items[spot] for spot in state.emptied)
        held["key"] -= state.door_open
        return Observation(state.spot, state.door_open and state.spot in FIRST_ROOM, tuple(held[i] for i in ITEMS))

    def moves(self, state: State) -> Iterator[State]:
        yield state
        if state.spot in self.items and state.spot not in state.emptied:
            yield state._replace(emptied=state.emptied | {state.spot})
        if state.spot == "platform" and not state.door_open and self.observe(state).features[0]:
            yield state._replace(door_open=True)
        exits = {
            "platform": ["ledge", *["hall"] * state.door_open],
            "ledge": ["platform"],
            "hall": ["platform", *self.rooms],
        }
        yield from (state._replace(spot=spot) for spot in exits.get(state.spot, [] if self.pits else ["hall"]))

    def reachable(self, may_leave: bool) -> set[Observation]:
        states = {State()}
        for _ in range(self.horizon):
            states = {s for state in states for s in self.moves(state) if may_leave or s.spot in FIRST_ROOM}
        return set(map(self.observe, states))

    @cached_property
    def O_stay(self) -> list[Observation]:
        return sorted(self.reachable(may_leave=False))

    @cached_property
    def O_leave(self) -> list[Observation]:
        """The final observations that only leaving can produce."""
        return sorted(self.reachable(may_leave=True) - set(self.O_stay))

    @cached_property
    def paths(self) -> Counter[tuple[Observation, bool]]:
        """How many paths end in each observation, having left the first room on the way or not."""
        now = Counter({(State(), False): 1})
        for _ in range(self.horizon):
            before, now = now, Counter()
            for (state, left), number in before.items():
                for successor in self.moves(state):
                    now[successor, left or successor.spot not in FIRST_ROOM] += number
        found: Counter[tuple[Observation, bool]] = Counter()
        for (state, left), number in now.items():
            found[self.observe(state), left] += number
        return found

    def feature_counts(self) -> list[Counter[tuple[int, ...]]]:
        """For O_stay and O_leave: how many observations show each inventory."""
        return [Counter(sorted(o.features for o in side)) for side in (self.O_stay, self.O_leave)]
