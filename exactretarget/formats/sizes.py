"""The limits on a problem's size, tested before the time is spent on reading it."""

import json
import re

from ..errors import InputError, place
from ..kernel.limits import MAX_BYTES, MAX_COORDINATES, MAX_LISTED, MAX_OPTIONS, MAX_VALUES

_TEXT = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{3,5}|'{3}.*?'{3,5}|"(?:[^"\\\n]++|\\.)*+"|'[^'\n]*+'|#[^\n]*+''', re.DOTALL
)
_LIST = r"\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\]"  # two levels deep at most
_SECTION = re.compile(r"^[ \t]*+\[[ \t]*options[ \t]*\]((?:[^\n]*+\n(?![ \t]*+\[))*+[^\n]*)", re.MULTILINE)


def _require(count: int, limit: int, what: str, mend: str) -> None:
    if count > limit:
        raise InputError(f"{count:,} {what} are past the limit of {limit:,}. {mend}")


def require_options(count: int, what: str = "options") -> None:
    _require(count, MAX_OPTIONS, what, "Use fewer, or blocks with a built-in rule.")


def require_values(count: int) -> None:
    if count > MAX_VALUES:
        raise InputError(f"its certificate would be past the limit of {MAX_VALUES:,} values. Simplify the problem.")


def require_points(count: int, d: int = 0, what: str = "points", more: int = 0) -> None:
    """`more` is how many values a certificate holds for each point, besides its coordinates."""
    mend = "List fewer, or describe the space with a grid or constraints."
    _require(count, MAX_LISTED, what, mend)
    _require(count * d, MAX_COORDINATES, f"numbers ({what} times outcomes)", mend)
    with place(f"{count:,} {what}"):
        require_values(count * (1 + min(d, 4) + more))  # equal neighbours are written as one run


def count_values(document: object) -> int:
    return sum(map(json.dumps(document).count, ",:[{"))


def require_certifiable(document: object) -> None:
    require_values(count_values(document))
    size = len(json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode(errors="replace"))
    _require(size, MAX_BYTES, "bytes of certificate", "Simplify the problem.")


def _value(bare: str, key: str, pattern: str = _LIST) -> str:
    found = re.search(rf"{key}(?<![\w-]{key})[ \t]*=[ \t]*({pattern})", bare)
    return found[1] if found else ""


def _items(listed: str) -> int:
    return listed.rstrip("], \t\r\n").count(",") + 1


def _options(bare: str) -> int:
    section = "".join(_SECTION.findall(bare))
    plain = len(re.findall(r"\n[ \t]*+[\w-]++[ \t]*+=", section))
    dotted = {*re.findall(r"\n[ \t]*+([\w-]++)\.[\w-]++[ \t]*=", section), *re.findall(r"options\.([\w-]+)", bare)}
    inline = _value(bare, "options", r"\{(?:[^{}]++|\{[^{}]*+\})*+\}")[1:]
    return plain + len(dotted) + re.sub(r"\{[^{}]*\}", "", inline).count("=")


def screen(toml: str) -> None:
    """Parsing a long file takes many seconds, so its lists are counted first.

    These counts may be too low, and the readers count again.
    """
    if len(toml) < 2 * MAX_OPTIONS:
        return
    bare = _TEXT.sub(lambda text: "" if text[0][0] == "#" else "_", toml)
    with place("options"):
        require_options(_options(bare))
    with place("outcomes"):
        require_options(_items(_value(bare, "outcomes")), "outcomes")
    for key in ("points", "distribution"):
        listed = _value(bare, key)[1:]
        first = re.search(r"\[[^\]]*", listed)
        d = _items(first[0]) if first else 0
        with place(f"space.{key}"):
            require_points(listed.count("[") + bare.count(f"[[space.{key}]]"), d)
    with place("space.grid"):
        require_points(_items(_value(bare, "grid")), what="values")
