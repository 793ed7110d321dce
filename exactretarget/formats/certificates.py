"""A certificate's bytes, through the kernel."""

from ..kernel.check import Checked, check
from ..kernel.decode.certificate import certificate
from ..kernel.decode.values import parse
from ..kernel.limits import metered


def current(value: object) -> object:
    """In today's format."""
    if isinstance(value, dict) and type(value.get("version")) is int and value["version"] == 1:
        from .migration.certificates import migrated

        with metered():
            return migrated(value)
    return value


def checked(data: bytes) -> Checked:
    """Or raise the kernel's refusal."""
    value = current(parse(data))
    with metered():
        return check(certificate(value))
