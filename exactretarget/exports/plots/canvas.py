"""A blank figure, and its bytes."""

import io
import warnings
from typing import Any

from ...errors import missing_extra
from ...notation.names import visible

FORMATS = ("svg", "png", "pdf")
COLOURS = {"A": "#e0482f", "B": "#1fa187", "tie": "#8b9099"}


def blank(width: float = 6.4, height: float = 4) -> Any:
    """Its axes. The figure needs no screen, and pyplot does not know of it."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise missing_extra("a plot", "plot") from None
    axes = Figure((width, height), layout="constrained").subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def plain(text: str) -> str:
    """Between dollar signs, matplotlib would read a name as mathematics."""
    return visible(text).replace("$", r"\$")


def saved(figure: Any, format: str) -> bytes:
    """The same figure gives the same bytes."""
    import matplotlib

    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(format)
    with matplotlib.rc_context({"svg.hashsalt": "exactretarget"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(data := io.BytesIO(), format=format, dpi=150, metadata=undated)
    return data.getvalue()
