"""Problems, from a file or from Python."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from ..errors import place
from ..formats import files
from ..formats.overrides import overridden
from ..formats.problems import Source, read_source
from ..rules import _Rule

Function = Callable[..., Any]


class Space:
    """A problem's parameter space Θ."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def to_sympy(self) -> Any:
        """A sympy condition, in one symbol for each outcome and free parameter, that holds exactly on Θ."""
        from ..formats.to_sympy import space_to_sympy

        return space_to_sympy(self._source.problem())


def _read(data: dict[str, Any], folder: Path, overrides: Mapping[str, Any] | None = None) -> Source:
    rule = data.get("rule")
    if isinstance(rule, type) and issubclass(rule, _Rule):
        rule = data["rule"] = {"name": rule.name}
    if isinstance(rule, _Rule):
        data["rule"] = {"name": rule.name, **vars(rule)}
    source = read_source(overridden(data, overrides or {}), folder)
    source.problem()
    return source


class Problem:
    """A rule, two sets of options A and B, a space and a group. The keywords are a problem file's keys.

    `rule` is one of `exactretarget.rules`, or a function f(X, u). `space` may also be sympy relations, and
    `group` a sympy `PermutationGroup`. In `mdp`, "transitions" may be a networkx graph or a Gymnasium environment.
    `parameters` gives each name a number, or a range such as "T > 0" over which the result is to hold.
    `witnesses` are permutations to try first, as cycles such as "(a b)" or as sympy `Permutation`s.
    """

    def __init__(
        self,
        *,
        outcomes: Iterable[str] | Mapping[str, Any] | None = None,
        A: Iterable[str] | None = None,
        B: Iterable[str] | str | None = None,
        other: Iterable[str] | None = None,
        options: Mapping[str, Any] | None = None,
        multiplicity: Mapping[str, Any] | None = None,
        parameters: Mapping[str, Any] | None = None,
        rule: _Rule | Function | Mapping[str, Any] | str | None = None,
        space: Any = None,
        group: Any = None,
        mdp: Any = None,
        witnesses: Iterable[Any] | None = None,
        title: str | None = None,
    ) -> None:
        given = {key: value for key, value in locals().items() if key != "self" and value is not None}
        self._path: Path | None = None
        self._source = _read(given, Path())

    @property
    def space(self) -> Space:
        return Space(self._source)

    @property
    def _inputs(self) -> list[Path]:
        """The files that nothing made from this problem may overwrite."""
        return [path.absolute() for path in (self._path, *self._source.tables) if path]


def load(
    path: str | os.PathLike[str], *, rule: _Rule | Function | str | None = None, set: Mapping[str, Any] | None = None
) -> Problem:
    """Read a problem file. `rule` takes the place of its [rule], and then `set` replaces keys: {"parameters.T": 1}."""
    problem = Problem.__new__(Problem)
    problem._path = Path(path)
    with place(problem._path):
        data = files.read_toml(problem._path)
        problem._source = _read(data if rule is None else {**data, "rule": rule}, problem._path.parent, set)
    return problem
