"""The [rule] table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..errors import InputError, place, quoted
from ..kernel.rules import Score
from ..kernel.score import Expression
from ..notation import encoding
from ..notation.definitions import RULES, Setting, chance
from ..notation.encoding import Json
from ..notation.formulas import number, read_formula
from ..notation.names import Names
from ..notation.numbers import exact, read_number, read_whole
from . import values
from .parameters import Parameters

# The paper's own spellings, and other words for the same rules.
_ALIASES = {
    "is-optimal": "optimal",
    "anti-opt": "anti-optimal",
    "satisficer": "satisfice",
    "satisficing": "satisfice",
    "softmax": "boltzmann",
    "quantiliser": "quantilizer",
}
_SETTINGS: dict[str, Mapping[str, Setting]] = {
    **{name: definition.settings for name, definition in RULES.items()},
    "bandit": {"epsilon": Setting(chance(read_number), "0.1"), "trials": Setting(read_whole, "100", may_be_free=False)},
    "table": {},
}
# These name options or a file, so they are read later.
_EXTRAS = {name: d.extra for name, d in RULES.items() if d.extra} | {"bandit": "initial", "table": "file"}
_NEEDED = {"choice": '"ghost"', "file": '"table.csv"'}


@dataclass(frozen=True)
class WrittenRule:
    name: str
    document: Json
    extra: Any = None


def _formula(value: object, names: Names, parameters: Parameters) -> Score:
    def one(key: str, text: object) -> Expression:
        with place(key):
            if not isinstance(text, str):
                raise InputError(f'found {quoted(text)}, expected text in quotes, such as "max(X)".')
            return read_formula(text, names, parameters.expressions(names.d))

    if not isinstance(value, Mapping):
        return Score(*[one("rule.formula", value)] * 2)
    with place("rule.formula"):
        sides = values.table(dict(value))
        if sorted(sides) != ["A", "B"]:
            raise InputError('give one formula, or one for each side: { A = "max(A)", B = "max(B)" }.')
    return Score(*(one(f"rule.formula.{side}", sides[side]) for side in "AB"))


def _initial(value: object, parameters: Parameters) -> object:
    """With numbers in the place of parameters."""
    if isinstance(value, Mapping):
        return {arm: parameters.number(x) if parameters.named(x) else x for arm, x in value.items()}
    return parameters.number(value) if parameters.named(value) else value


def rule_name(value: object) -> str:
    return values.spelling(value, "rule", list(_SETTINGS), _ALIASES)


def read_rule(value: object, names: Names, parameters: Parameters) -> WrittenRule:
    with place("rule"):
        data = values.table({"name": value} if isinstance(value, str) else value)
        if "formula" in data:
            if data.get("name", "formula") != "formula":
                raise InputError("name and formula both say what the rule is. Keep one of them.")
            values.table(data, ["name", "formula"])
        elif "name" not in data:
            values.table(
                data, ["name", "formula", "explore", *_EXTRAS.values(), *(k for s in _SETTINGS.values() for k in s)]
            )
            values.needed(data, "name", '"optimal"')
    if "formula" in data:
        return WrittenRule("formula", encoding.score(_formula(data["formula"], names, parameters)))
    with place("rule.name"):
        name = rule_name(data["name"])
    settings, extra = _SETTINGS[name], _EXTRAS.get(name, "")
    with place("rule"):
        values.table(data, ["name", *settings, *["explore"] * (name == "bandit"), *filter(None, [extra])])
        for key, setting in settings.items():
            values.needed(data, key, f"{setting.example} (or pass --set rule.{key}={setting.example})")
        if extra in _NEEDED:
            values.needed(data, extra, _NEEDED[extra])
    found = {}
    for key, setting in settings.items():
        with place(f"rule.{key}"):
            found[key] = parameters.setting(data[key], setting)
    if name in RULES:
        given = parameters.expressions(names.d)
        score = RULES[name].score({key: given[x] if isinstance(x, str) else number(x) for key, x in found.items()})
        return WrittenRule(name, encoding.score(score), data.get(extra))
    document: Json = {"kind": name}
    document |= {key: list(parameters.free).index(x) if isinstance(x, str) else exact(x) for key, x in found.items()}
    if name == "bandit":
        with place("rule.initial"):
            data["initial"] = _initial(data.get("initial"), parameters)
        with place("rule.explore"):
            document["explore"] = values.spelling(
                data.get("explore", "others"), "kind of exploration", ["others", "all"]
            )
    return WrittenRule(name, document, data.get(extra))
