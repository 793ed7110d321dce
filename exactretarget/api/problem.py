"""Problems, from a file or from Python."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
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

    def __init__(self, source: Source, symbols: Mapping[str, Any]) -> None:
        self._source, self._symbols = source, symbols

    def to_sympy(self) -> Any:
        """A sympy condition, in one symbol for each outcome and free parameter, that holds exactly on Θ."""
        from ..formats.to_sympy import space_to_sympy

        return space_to_sympy(self._source.problem(), self._symbols)


def _copied(value: Any) -> Any:
    """A sweep reads the keys again, by when an iterator is spent and a list may have been changed."""
    if type(value) is dict:
        return {key: _copied(part) for key, part in value.items()}
    return list(map(_copied, value)) if type(value) is list or isinstance(value, Iterator) else value


def _with(data: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A new rule comes first, since the other changes may be to its settings."""
    rule = changes.get("rule", data.get("rule"))
    if isinstance(rule, type) and issubclass(rule, _Rule):
        rule = {"name": rule.name}
    if isinstance(rule, _Rule):
        rule = {"name": rule.name, **vars(rule)}
    data = data if rule is None else {**data, "rule": rule}
    return overridden(data, {key: value for key, value in changes.items() if key != "rule"})


def _read(data: dict[str, Any], folder: Path) -> tuple[Source, dict[str, Any]]:
    """With the sympy symbols that the keys held, by name."""
    signs, symbols = list[str](), dict[str, Any]()
    if "sympy" in sys.modules:  # or else no key can hold its objects
        from ..formats.sympy_keys import plain_keys

        data, signs, symbols = plain_keys(data)
    source = read_source(data, folder, signs)
    source.problem()
    return source, symbols


class Problem:
    """A rule, two sets of options A and B, a space and a group. The keywords are a problem file's keys.

    `rule` is one of `exactretarget.rules`, or a function f(X, u). Outcomes may be sympy symbols, options linear
    expressions, `space` relations or a set, and `group` a `PermutationGroup`.
    In `mdp`, "transitions" may be a networkx graph or a Gymnasium environment.
    `parameters` gives each name a number, or a range such as "T > 0" over which the result is to hold.
    `witnesses` are permutations to try first, as cycles such as "(a b)" or as sympy `Permutation`s.
    `prior` is for `chance` and `power`, such as {"each": {"uniform": [0, 1]}}.

    >>> import exactretarget as er
    >>> problem = er.Problem(outcomes=["x", "y", "z"], A=["x"], B=["y", "z"], rule="optimal")
    >>> problem.group.order(), problem.symmetries.order(), problem.space.to_sympy()
    (6, 2, True)
    >>> problem.wins("A").subs({"x": 2, "y": 1, "z": 0})
    True
    """

    def __init__(
        self,
        *,
        outcomes: Iterable[Any] | Mapping[Any, Any] | None = None,
        A: Iterable[Any] | None = None,
        B: Iterable[Any] | str | None = None,
        other: Iterable[Any] | None = None,
        options: Mapping[Any, Any] | Iterable[Any] | None = None,
        multiplicity: Mapping[Any, Any] | None = None,
        parameters: Mapping[str, Any] | None = None,
        rule: _Rule | Function | Mapping[str, Any] | str | None = None,
        space: Any = None,
        group: Any = None,
        mdp: Any = None,
        witnesses: Iterable[Any] | None = None,
        prior: Mapping[str, Any] | None = None,
        title: str | None = None,
    ) -> None:
        given = {key: value for key, value in locals().items() if key != "self" and value is not None}
        self._path: Path | None = None
        self._keys = _with(_copied(given), {})
        self._source, self._symbols = _read(self._keys, Path())

    def _changed(self, changes: Mapping[str, Any]) -> "Problem":
        return _made(self._path, self._keys, changes)

    @property
    def space(self) -> Space:
        return Space(self._source, self._symbols)

    @property
    def group(self) -> Any:
        """G, as a sympy `PermutationGroup` on the outcomes' positions."""
        from . import algebra

        return algebra.group(self._source)

    @property
    def symmetries(self) -> Any:
        """The subgroup H of G that is proved to keep A, B, C, Θ and the rule. Nothing is proved of a function."""
        from . import algebra

        return algebra.symmetries(self._source)

    def wins(self, side: str) -> Any:
        """A sympy condition that holds at a θ in Θ exactly if "A" wins there; or "B", or "tie" for neither."""
        from . import algebra

        return algebra.wins(self._source, side, self._symbols)

    @property
    def _inputs(self) -> list[Path]:
        """The files that nothing made from this problem may overwrite."""
        return [path.absolute() for path in (self._path, *self._source.tables) if path]


def _made(path: Path | None, keys: Mapping[str, Any], changes: Mapping[str, Any]) -> Problem:
    problem = Problem.__new__(Problem)
    with place(path):
        problem._path, problem._keys = path, _with(keys, _copied(dict(changes)))
        problem._source, problem._symbols = _read(problem._keys, path.parent if path else Path())
    return problem


def load(
    path: str | os.PathLike[str], *, rule: _Rule | Function | str | None = None, set: Mapping[str, Any] | None = None
) -> Problem:
    """Read a problem file. `rule` takes the place of its [rule], and then `set` replaces keys: {"parameters.T": 1}.

    >>> import pathlib, exactretarget as er
    >>> _ = pathlib.Path("p.toml").write_text("outcomes = ['x', 'y', 'z']\\nA = ['x']\\nB = ['y', 'z']")
    >>> er.certify(er.load("p.toml", rule="boltzmann", set={"rule.temperature": 2}))
    <Result proved: degree 2, tendency 2>
    """
    with place(path := Path(path)):
        keys = files.read_toml(path)
    return _made(path, keys if rule is None else {**keys, "rule": rule}, set or {})
