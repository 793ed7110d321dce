"""Users' numbers, read exactly."""

import math
import numbers
import re
from decimal import Decimal
from fractions import Fraction

from ..errors import InputError, quoted
from ..kernel.limits import MAX_DIGITS
from ..kernel.numbers import Extended, Number, ratio

# Half the kernel's limit, so that a product or quotient of two inputs still fits in a certificate.
INPUT_DIGITS = MAX_DIGITS // 2
_TOO_BIG = 10**INPUT_DIGITS
ROUNDING = Fraction(1, 2**52)  # the gap between doubles at 1


class NotANumber(InputError):
    """Text in the place of a number. It may be a parameter's name."""

    text = ""


def short_fraction(value: Fraction, tolerance: Fraction, odds: int) -> Number | None:
    """A fraction or decimal within the tolerance, so short that about one number in `odds` is as near to one."""
    finest = tolerance * odds
    if finest > abs(value):
        return None
    candidates = [value.limit_denominator(math.isqrt(int(1 / finest)))] if finest <= 1 else []
    candidates.append(round(value, math.floor(math.log10(finest.denominator) - math.log10(finest.numerator))))
    return next((ratio(found, 1) for found in candidates if abs(found - value) <= tolerance), None)


def meaning(value: float) -> Number | None:
    """The short fraction that a finite float is within a few roundings of, or None if there is none.

    `1 - 0.95` is 1/20. Only zero means 0, since a tiny float may as well be exp(-40) as a rounding error.
    """
    if value == 0:
        return 0
    held = Fraction(value)
    relative = 4 * ROUNDING * abs(held)
    # A difference such as 1 - 0.999 keeps the error of its terms, which is large beside the result.
    return short_fraction(held, relative, 10**6) or short_fraction(held, max(relative, ROUNDING), 10**6)


def as_typed(value: float) -> Number | None:
    """The meaning of a float that a person wrote down: it may be longer, since it is no coincidence."""
    if (meant := meaning(value)) is not None:
        return meant
    written = Decimal(repr(float(value)))
    if len("".join(map(str, written.as_tuple().digits)).rstrip("0")) <= 15:
        return ratio(Fraction(written), 1)
    nearest = Fraction(value).limit_denominator(10**6)
    return ratio(nearest, 1) if float(nearest) == value else None


def _past_limit() -> InputError:
    return InputError(f"the number is past the limit of {INPUT_DIGITS:,} digits. Use a shorter one.")


def _parse(text: str) -> Fraction:
    text = re.sub(r"\s*/\s*", "/", text.strip().replace("−", "-"))
    exponent = re.search(r"[eE][-+]?([\d_]*\d)$", text)
    if len(text) > 3 * INPUT_DIGITS or (exponent and int(exponent[1].replace("_", "")) > 3 * INPUT_DIGITS):
        raise _past_limit()
    try:
        return Fraction(text)
    except ZeroDivisionError:
        raise InputError(f"{quoted(text)} divides by zero. Give another denominator.") from None
    except ValueError:
        error = NotANumber(f"{quoted(text)} is not a finite number. Write one as 3, 0.25 or 2/3.")
        error.text = text
        raise error from None


def read_number(value: object) -> Number:
    if isinstance(value, str | Decimal):
        found = ratio(_parse(str(value)), 1)
    elif isinstance(value, numbers.Rational) and not isinstance(value, bool):
        found = ratio(int(value.numerator), int(value.denominator))
    elif isinstance(value, float) and math.isfinite(value):
        meant = as_typed(value)
        if meant is None:
            raise InputError(f"the float {value!r} is no short decimal or simple fraction. Pass a Fraction.")
        found = meant
    else:
        raise InputError(f'found {quoted(value)}, expected a number such as 3, 0.25 or "2/3".')
    if max(abs(found.numerator), found.denominator) >= _TOO_BIG:
        raise _past_limit()
    return found


def read_whole(value: object) -> int:
    found = read_number(value)
    if not isinstance(found, int) or found < 1:
        raise InputError(f"found {found}, expected a whole number from 1 up.")
    return found


def read_positive(value: object) -> Number:
    found = read_number(value)
    if found <= 0:
        raise InputError(f"found {found}, expected a number above 0.")
    return found


def exact(value: Extended) -> str:
    """As JSON output writes it. Decimal has no limit on digits, unlike `str` of an int."""
    if isinstance(value, float):
        return str(value)
    top, bottom = (str(Decimal(part)) for part in (value.numerator, value.denominator))
    return top if bottom == "1" else f"{top}/{bottom}"


def short(value: Extended) -> str:
    """As a person reads it, and still exact: 1e196 for a round number, 1000.0005 for a fine decimal."""
    if isinstance(value, float) or value.denominator == 1:
        return re.sub(r"(?<=[1-9])0{12,}$", lambda zeros: f"e{len(zeros[0])}", exact(value))
    places = value.denominator.bit_length()
    if value.denominator <= 100 or 10**places % value.denominator:
        return exact(value)
    digits = exact(abs(value) * 10**places).zfill(places + 1)
    return f"{'-' * (value < 0)}{digits[:-places]}.{digits[-places:].rstrip('0')}"
