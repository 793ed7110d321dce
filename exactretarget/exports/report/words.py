"""Lists and counts in a sentence."""

from collections.abc import Sequence

from ...notation.numbers import short


def listing(items: Sequence[str], most: int = 12) -> str:
    more = f", and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def plural(count: int, noun: str) -> str:
    return f"{short(count)} {noun}{'s' * (count != 1)}"
