"""The errors that users see."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice


class InputError(ValueError):
    """A problem, rule or argument that cannot be used. The message gives the place, cause and mend."""


class BeyondReach(InputError):
    """Nothing is wrong with the input, but no method can handle it."""


class InvalidCertificate(ValueError):
    """A certificate that does not establish what it says. The message gives the reason."""


class NotChecked(RuntimeError):
    """A certificate whose check would take more work or memory than the limits allow. It may well be valid."""


@contextmanager
def place(name: object) -> Iterator[None]:
    """Put a file, key or line in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        if name is not None:
            error.args = (f"{name}: {error}",)
        raise


def quoted(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def suggestion(name: object, known: Iterable[str]) -> str:
    choices = {choice.casefold(): choice for choice in islice(known, 20_000)}
    nearest = difflib.get_close_matches(str(name).casefold(), choices, 1, 0.5)
    if nearest:
        return f"Did you mean {quoted(choices[nearest[0]])}?"
    listed = ", ".join(islice(choices.values(), 12)) + (", ..." if len(choices) > 12 else "")
    return f"Use one of: {listed}." if choices else "Remove it."


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    return InputError(f"unknown {what} {quoted(name)}. {suggestion(name, known)}")


def missing_extra(feature: str, extra: str) -> InputError:
    command = f'pip install ".[{extra}]"'
    return InputError(f"{feature} needs the extra {extra!r}. In a clone of exactretarget, run: {command}")
