"""A problem's keys, from a file or from Python, as the problem that a certificate holds."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError, place, quoted
from ..kernel.decode import problem as decode
from ..kernel.group import Permutation
from ..kernel.limits import Refused, metered
from ..kernel.problem import Problem
from ..notation import encoding
from ..notation.encoding import Json
from ..notation.names import Names
from ..notation.numbers import NotANumber, exact
from . import sizes, values
from .free_sizes import require_alike, with_free_sizes
from .groups import read_group, read_witnesses
from .mdp.keys import read_mdp
from .options import read_options
from .parameters import Parameters, read_parameters
from .rules import WrittenRule, read_rule
from .spaces import read_space, sets_in
from .tables import read_table

KEYS = (
    "title",
    "outcomes",
    "A",
    "B",
    "other",
    "options",
    "multiplicity",
    "parameters",
    "rule",
    "space",
    "group",
    "mdp",
    "witnesses",
    "prior",
)


@dataclass(frozen=True)
class Source:
    """A problem that has been read, and what came with it."""

    document: Json
    function: Callable[..., Any] | None  # None for a built-in rule, and when the rule is left open
    tables: tuple[Path, ...]
    # These may name an MDP's options, so they wait until those are derived.
    rule: WrittenRule
    multiplicity: object
    witnesses: tuple[Permutation, ...] = ()  # to try first; they are no part of the problem that a certificate holds

    prior: list[Any] | None = None  # as a certificate holds it
    sided: bool = True  # False for an MDP with no A and B, which only `power` can use

    @property
    def names_options(self) -> bool:
        """Whether weights or marks are given to options by name."""
        return bool(self.multiplicity) or self.rule.extra is not None

    def require_sides(self) -> None:
        if not self.sided:
            raise InputError(
                'the keys A and B are missing, and only `power` needs neither. Add a line such as: A = ["safe"]'
            )

    def problem(self) -> Problem:
        try:
            with metered():
                return decode.problem(self.document)
        except Refused as refusal:
            raise InputError(f"{refusal}. Simplify the problem.") from None


def _read_outcomes(value: object, parameters: Parameters) -> Names:
    outcomes: list[tuple[str, int | None]] = []
    if isinstance(value, Mapping):
        for name, size in values.table(value).items():
            with place(name):
                outcomes.append((name, parameters.size(size)))
    else:
        outcomes = [(values.name(name), None) for name in values.sequence(value)]
    sizes.require_options(len(outcomes), "outcomes")
    if not outcomes:
        raise InputError("the list is empty. Name at least one outcome.")
    names, seen = Names(outcomes), set()
    for name, size in outcomes:
        if name in seen or (size and names.member(name) is not None):
            raise InputError(f"{quoted(name)} names two outcomes. Rename one of them.")
        seen.add(name)
    return names


def _require_any_size(data: Mapping[str, Any]) -> None:
    if sets_in(data.get("space")):
        raise InputError('space: a set has one dimension, but a size is free. Use {"each": ...} or {"grid": ...}.')
    if hasattr(data.get("group"), "degree"):
        raise InputError("group: it has one degree, but a size is free. Leave it out, for all permutations.")


def _python_rule(function: Callable[..., Any] | None) -> WrittenRule:
    name = getattr(function, "__name__", type(function).__name__) if function else ""
    return WrittenRule("python", {"kind": "function", "function": name, "seen": None, "inexact": False})


def read_source(written: Mapping[str, Any], folder: Path, signs: Sequence[str] = ()) -> Source:
    """`signs` are constraints that come with the outcomes' symbols."""
    data = values.table(written, KEYS)
    parameters = read_parameters(data.get("parameters", {}))
    try:
        return _source(data, parameters, folder, signs)
    except NotANumber as error:
        if parameters.named(error.text):
            error.args = (
                f"{error} A parameter can stand only in a rule, a constraint, a discount, a horizon or a size.",
            )
        raise


def _source(data: Mapping[str, Any], parameters: Parameters, folder: Path, signs: Sequence[str]) -> Source:
    title = data.get("title", "")
    if not isinstance(title, str):
        raise InputError(f"title: found {quoted(title)}, expected text in quotes.")
    names, sided = None, not ("mdp" in data and "prior" in data and "A" not in data and "B" not in data)
    if "mdp" not in data or "outcomes" in data:
        outcomes = values.needed(data, "outcomes", '["ghost", "apple", "cherry"]')
        with place("outcomes"):
            names = _read_outcomes(outcomes, parameters)
        if isinstance(outcomes, Mapping) and any(map(parameters.free_in, outcomes.values())):
            _require_any_size(data)
    names, mdp = (names, None) if names and "mdp" not in data else read_mdp(data, parameters, names, sided)
    parameters.require_unlike(names, data["options"] if isinstance(data.get("options"), Mapping) else ())
    names = Names(names.outcomes, list(parameters.free))
    function = data["rule"] if callable(data.get("rule")) else None
    rule = _python_rule(function) if function or "rule" not in data else read_rule(data["rule"], names, parameters)
    options, rows, tables = [], None, []
    if rule.name == "table":
        for key in ("other", "options", "multiplicity", "mdp"):
            if data.get(key):
                raise InputError(f"{key}: a table gives f(A) and f(B) itself, so this has no use. Remove it.")
        if "A" in data and "B" in data:
            read_options(data, names, rule)
        with place("rule.file"):
            if not isinstance(rule.extra, str | os.PathLike):
                raise InputError(f"found {quoted(rule.extra)}, expected the name of a CSV file, in quotes.")
            tables = [folder / rule.extra]
            if names.d > values.MAX_EXPANDED:
                raise InputError(f"a table's columns are past the limit of {values.MAX_EXPANDED:,}.")
        with place(tables[0]):
            table = read_table(tables[0], list(names))
        rows = list(table)
        rule.document["values"] = [list(map(exact, pair)) for pair in table.values()]
    elif mdp is None:
        options = read_options(data, names, rule)
    if function:  # it is handed each of them by name
        sizes.require_options(sum(o.span for o in options))
        sizes.require_options(names.d, "outcomes")
    document: Json = {
        "title": title,
        "outcomes": [name if size is None else [name, exact(size)] for name, size in names.outcomes],
        "parameters": parameters.document(),
        "options": list(map(encoding.option, options)),
        "rule": rule.document,
        "space": read_space(data.get("space", {}), names, parameters, rows, bool(mdp), signs),
        "group": read_group(data["group"], names) if "group" in data else None,
        "mdp": mdp,
        "policies": [],
    }
    with_free_sizes(data, parameters, names, document)
    if any(isinstance(outcome, list) and isinstance(outcome[1], list) for outcome in document["outcomes"]):
        require_alike(lambda: decode.problem(document))
        if "witnesses" in data:
            raise InputError("witnesses: they name the outcomes of one size. Give each size a value, or remove them.")
    witnesses = read_witnesses(data["witnesses"], names) if "witnesses" in data else ()
    prior = None
    if "prior" in data:
        from .priors import read_prior

        prior = read_prior(data["prior"], names, parameters)
    source = Source(document, function, tuple(tables), rule, data.get("multiplicity", {}), witnesses, prior, sided)
    if mdp and isinstance(mdp.get("discount"), int) and (function or source.names_options):
        mend = "Give the discount one value, or use a rule and keys that name no option."
        raise InputError(f"mdp.discount: it is free, so the options have no names, which this problem needs. {mend}")
    if mdp and mdp["optimal"]:
        from .mdp.training import with_policies

        mdp["optimal"] = with_policies(source.problem())
    return source
