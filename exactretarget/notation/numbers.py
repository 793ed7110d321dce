"""Users' numbers, read exactly."""

import math
import numbers
import re
from decimal import Decimal
from fractions import Fraction

from ..errors import InputError, quoted
from ..kernel.limits import MAX_DIGITS
from ..kernel.reading import Extended, Number, ratio

# Half the kernel's limit, so that a product or quotient of two inputs still fits in a certificate.
INPUT_DIGITS = MAX_DIGITS // 2
_TOO_BIG = 10**INPUT_DIGITS


def meaning(value: float) -> Number | None:
    """The number that a finite float stands for, or None if it stands only for itself."""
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
        raise InputError(f"{quoted(text)} is not a finite number. Write one as 3, 0.25 or 2/3.") from None


def read_number(value: object) -> Number:
    if isinstance(value, str | Decimal):
        found = ratio(_parse(str(value)), 1)
    elif isinstance(value, numbers.Rational) and not isinstance(value, bool):
        found = ratio(int(value.numerator), int(value.denominator))
    elif isinstance(value, float) and math.isfinite(value):
        meant = meaning(value)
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
        return "inf"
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
