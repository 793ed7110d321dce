"""A certificate's bytes, through the kernel."""

from typing import TYPE_CHECKING

from ..kernel.check import Checked, check
from ..kernel.decode.certificate import certificate
from ..kernel.decode.values import parse
from ..kernel.limits import metered

if TYPE_CHECKING:
    from ..kernel.priors import check as priors


def current(value: object) -> object:
    """In today's format."""
    if isinstance(value, dict) and type(value.get("version")) is int and value["version"] == 1:
        from .migration.certificates import migrated

        with metered():
            return migrated(value)
    return value


def is_about_a_prior(value: object) -> bool:
    return isinstance(value, dict) and value.get("claim") in ("chance", "power")


def checked(data: bytes) -> Checked:
    """Or raise the kernel's refusal."""
    return _checked(parse(data))


def _checked(value: object) -> Checked:
    value = current(value)
    with metered():
        return check(certificate(value))


def any_checked(data: bytes) -> "Checked | priors.Checked":
    """Of `chance` and `power` too."""
    if not is_about_a_prior(value := parse(data)):
        return _checked(value)
    from ..kernel.priors import check as priors
    from ..kernel.priors import decode

    with metered():
        return priors.check(decode.certificate(value))
