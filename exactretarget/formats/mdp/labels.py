"""What an edge says: the name of its action, and its probability. No number on it is passed over in silence."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from ...errors import InputError, quoted
from .chances import as_written
from .drawing import Edge, Hints, shown
from .imported import name_of, some

LABELS = ("label", "xlabel", "taillabel", "headlabel")
CHANCES = ("p", "pr", "prob", "proba", "probability", "chance")
_REWARDS = ("r", "reward", "cost")
_LAYOUT = re.compile(
    r"(label|head|tail|edge)?(font\w+|href|url|target|tooltip)|\w*color\w*|arrow\w+|(head|tail)(_lp|clip|port)"
    r"|label(angle|distance|float)|pen\w+|(min)?len|l(head|tail)|same(head|tail)|x?lp|pos|_\w*draw_"
    r"|class|comment|constraint|decorate|dir|id|key|layer|nojustify|radius|showboxes|style"
)
_NUMBER = r"[-+]?(?:\d+ ?/ ?\d+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?: ?%)?)"
_NAMED = rf"(?P<named>(?:{'|'.join(CHANCES)}) ?[=:] ?)?(?P<number>{_NUMBER})"
_CHANCE = rf"(?P<open>[(\[] ?)?{_NAMED}(?(open) ?[)\]])"
_MARK = r"(?P<mark> ?[:,;/|@] ?| |(?=[(\[]))"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (_CHANCE, rf"(?P<name>.+?){_MARK}{_CHANCE}", rf"{_CHANCE}{_MARK}(?P<name>[^\W\d].*)")
]
_REWARD = re.compile(rf"[,;/|]? ?\b(?:{'|'.join(_REWARDS)}) ?= ?{_NUMBER}(?: ?[,;] ?(?=p))?", re.IGNORECASE)
_WHOLE = re.compile(r"(?<![\w.])\d+(?![\w.])")
# A fraction, a decimal or a percentage; a whole number after a sign of equality or in brackets; an unknown chance.
_SUSPECT = re.compile(
    r"\d (in|out of) \d|"
    r"\d ?[/%]|\.\d|\d[eE]-\d|\b0,\d\d|[=:] ?[-+]?\d|[(\[] ?[-+]?\d+ ?[)\]]|\b1 ?- ?[^\W\d]|\b(p|prob\w*) ?=",
    re.IGNORECASE,
)
_MAX_LABEL = 1000


def how(flag: str, value: str) -> str:
    return f"--{flag} {value} (or the graph attribute {flag}={value})"


@dataclass(frozen=True)
class Said:
    name: str  # empty if the edge gives none
    chance: object = None


def _split(label: str) -> Said:
    for match in filter(None, (form.fullmatch(label) for form in _FORMS)):
        parts = match.groupdict()
        name, number = parts.get("name", ""), match["number"]
        # "2" and "move 2" are names, but "go: 1", "go (1)" and "p=1" give a probability.
        marked = match["named"] or match["open"] or (parts.get("mark") or "").strip()
        whole = re.fullmatch(r"[-+]?\d+", number)
        if not _SUSPECT.search(name) and (not whole or (marked and match.re is not _FORMS[2])):
            return Said(name, number)
    if _SUSPECT.search(label):
        mend = f'Write a probability as "go: 0.3". If labels are only names, pass {how("ignore", "label")}.'
        raise InputError(f"the label {quoted(label)} holds a number that may or may not be a probability. {mend}")
    return Said(label)


class EdgeReader:
    def __init__(self, edges: Iterable[Edge], hints: Hints) -> None:
        self._ignore = {key.casefold() for key in hints.ignore}
        self._chances = {*CHANCES, *([hints.chance.casefold()] if hints.chance else [])} - self._ignore
        self._left_out: dict[str, None] = {}
        self._numbered: dict[str, None] = {}
        given = [(str(key).casefold(), value) for edge in edges for key, value in edge.keys.items() if str(value)]
        if hints.chance and all(key != hints.chance.casefold() for key, _ in given):
            raise InputError(f"no edge has the attribute {hints.chance!r}, which is said to hold the probabilities.")
        self.guessed = "weight" not in self._ignore | self._chances and self._weigh(
            v for k, v in given if k == "weight"
        )

    def _weigh(self, given: Iterable[object]) -> bool:
        """Weights of 1 say nothing. Shares of 1 are taken for probabilities, which their sums must then bear out."""
        try:
            weights = set(map(as_written, given))
        except InputError:
            return False
        if weights == {1}:
            self._ignore.add("weight")
        elif all(0 <= weight <= 1 for weight in weights) and weights - {0, 1}:
            self._chances.add("weight")
        return "weight" in self._chances

    @property
    def reads_labels(self) -> bool:
        return "label" not in self._ignore

    @property
    def notes(self) -> list[str]:
        return [
            *["Each edge's weight is read as its probability."] * self.guessed,
            *[f"Numbers on edges that are left out: {some(self._left_out)}."] * bool(self._left_out),
            *[f"Labels whose whole numbers are read as names: {some(self._numbered)}."] * bool(self._numbered),
        ]

    def _label(self, edge: Edge, branches: bool) -> Said:
        texts = {key: shown(edge.keys.get(key, "")) for key in LABELS}
        label = ": ".join(text for key, text in texts.items() if text and (key == "label" or key not in self._ignore))
        if not self.reads_labels and not branches:
            return Said(label)
        if len(label) > _MAX_LABEL:
            raise InputError(f"its label is past the limit of {_MAX_LABEL:,} characters. Shorten it.")
        label = re.sub("[¼-¾⅐-⅞]", lambda sign: unicodedata.normalize("NFKC", sign[0]), label)
        label, rewards = _REWARD.subn("", label.replace("⁄", "/").replace("−", "-"))
        if rewards:
            self._left_out["rewards in labels"] = None
            label = re.sub(r"[(\[] ?[)\]]", "", label).strip(" ,;")
        if branches and label.isdecimal():
            return Said("", label)
        said = _split(label)
        if said.chance is None and _WHOLE.search(label):
            self._numbered[label] = None
        return said

    def _attributes(self, edge: Edge) -> dict[str, object]:
        """Those that give a probability."""
        found = {}
        for written, value in edge.keys.items():
            key = str(written).casefold()
            if str(value) == "" or key in (*LABELS, "action"):
                continue
            if key in self._chances:
                found[key] = value
            elif re.search(r"(?<![\w#])\d", str(value)):
                if not (key in self._ignore or key in _REWARDS or _LAYOUT.fullmatch(key)):
                    mend = f"If it is, pass {how('chance', written)}. If not, pass {how('ignore', written)}."
                    raise InputError(f"{written}={name_of(value)} may or may not be a probability. {mend}")
                self._left_out[key] = None
        return found

    def read(self, edge: Edge, branches: bool = False) -> Said:
        """`branches` says that the edge leaves a chance node, where even a bare 1 is a probability."""
        label, chances = self._label(edge, branches), self._attributes(edge)
        if label.chance is not None:
            chances["label"] = label.chance
        if len(set(map(as_written, chances.values()))) > 1:
            both = " and ".join(f"{key} gives {value}" for key, value in chances.items())
            raise InputError(f"{both} as its probability. Keep one, or pass {how('ignore', list(chances)[-1])}.")
        chance = next(iter(chances.values()), None)
        name = name_of(edge.keys.get("action", "")) or label.name
        if not name and chance is not None and isinstance(edge.key, str) and not edge.key.isdecimal():
            name = edge.key
        return Said(name, chance)

    def require_names(self, said: Iterable[Said], among_chances: bool) -> None:
        """Refuse one state's whole numbers where they read as probabilities just as well as names."""
        groups: dict[str, list[int]] = {}
        for name in (each.name for each in said if each.chance is None and each.name in self._numbered):
            groups.setdefault(_WHOLE.sub("", name), []).extend(map(int, _WHOLE.findall(name)))
        for stem, numbers in groups.items():
            if (len(numbers) > 1 and sum(numbers) == 100) or (among_chances and not stem and 0 in numbers):
                mend = f"Write probabilities as 0.3 or 30%. If they are names, pass {how('ignore', 'label')}."
                raise InputError(f"its labels {some(map(str, numbers))} may be names or probabilities. {mend}")
