"""A drawing with its key. Shapes carry their own colours, and take the ink of whatever holds them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from ..templating import fill

IMAGES = ("#3b82f6", "#e3a008", "#a560e8", "#7ab317", "#e86bb0", "#18b5d8")
COLOURS = {"A": "#e0482f", "B": "#1fa187", "both": "#a560e8", "tie": "#8b9099", "outside": "#8b9099", "more": "#6473b8"}
COLOURS |= {f"c{i}": colour for i, colour in enumerate(IMAGES)}


class Entry(NamedTuple):
    shape: str  # "box", "tint", "state", "start", "ends", "arrow", "dot", "point", or "" for words alone
    style: str
    words: str


class Figure(NamedTuple):
    label: str
    box: tuple[float, float, float, float]  # left, top, width and height
    shapes: Markup
    key: list[tuple[Markup, str]]  # a sample, 26 by 16, and what it means


def _shapes(template: str, **values: Any) -> Markup:
    return Markup(fill(f"svg/{template}.svg.j2", {}, colours=COLOURS, **values))


def figure(
    template: str, label: str, box: tuple[float, float, float, float], key: Sequence[Entry], **values: Any
) -> Figure:
    samples = [(_shapes("sample", entry=entry) if entry.shape else Markup(), entry.words) for entry in key]
    return Figure(label, box, _shapes(template, **values), samples)
