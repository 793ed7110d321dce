"""--rule and --set: how a command changes a problem file as it reads it."""

import copy
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..api.problem import Problem, load
from ..errors import InputError
from ..formats.overrides import read_overrides
from ..formats.rules import rule_name

if TYPE_CHECKING:
    from ..search.functions.rule_file import RuleFile


class Loader:
    def __init__(self, rule: str | None, overrides: Sequence[str]) -> None:
        self.overrides = read_overrides(list(overrides))
        self.name: str | None = None
        self.function: RuleFile | None = None
        if rule is not None:
            self._choose(rule, "--rule")

    def _choose(self, rule: str, flag: str) -> None:
        if ":" in rule or rule.endswith(".py"):
            from ..search.functions import rule_file

            self.function = rule_file.RuleFile(rule)
            return
        try:
            self.name = rule_name(rule)
        except InputError as error:
            raise InputError(f"{flag}: {error} Or name a file and a function, as in rules.py:reluctant.") from None

    def changed(self, changes: Mapping[str, Any]) -> "Loader":
        """With more keys replaced, among which a rule may be named as for --rule."""
        other = copy.copy(self)
        other.overrides = self.overrides | dict(changes)
        if isinstance(changes.get("rule"), str):
            other._choose(other.overrides.pop("rule"), "--vary rule")
        return other

    def __call__(self, path: str | Path) -> Problem:
        return load(path, rule=self.function or self.name, set=self.overrides)
