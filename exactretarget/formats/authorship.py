"""Whether a file is exactly as we wrote it. The bytes alone decide, so copying a file or a project changes nothing."""

import hashlib
import re

from ..kernel.check import Checked
from ..kernel.decode.values import parse
from ..kernel.limits import Refused
from ..notation import encoding
from .certificates import checked

_COMMENTS = {"toml": "# {}", "lean": "-- {}", "smtlib": "; {}", "latex": "% {}", "html": "<!-- {} -->"}
_COMMENTS |= {"svg": "<!-- {} -->", "pdf": "% {}", "png": "% {}"}  # readers of the last two stop before it
_WORDS = "Written by exactretarget; checksum"
_SEAL = re.compile(rf"(?:#|--|;|%|<!--) {_WORDS} ([0-9a-f]{{16}})(?: -->)?\n".encode())


def _checksum(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()[:16]


def seal_for(data: bytes) -> bytes:
    """For a file that can hold no comment, to be kept in another."""
    checksum = _checksum(data.replace(b"\r\n", b"\n"))
    return f"{_WORDS} {checksum}".encode()


def sealed(data: bytes, language: str) -> bytes:
    """With a last line, a comment, that holds a checksum of the rest."""
    body = data.removesuffix(b"\n") + b"\n"
    checksum = _checksum(body.replace(b"\r\n", b"\n"))
    return body + _COMMENTS[language].format(f"{_WORDS} {checksum}").encode() + b"\n"


def _untouched_certificate(data: bytes) -> bool:
    """Format 1 has no checksum, so such a file is ours if it is valid and laid out as we laid it out."""
    try:
        value = parse(data)
        if isinstance(value, dict) and value.get("version") == 1:
            return bool(checked(data)) and encoding.certificate(value) == data
        return isinstance(value, dict) and isinstance(value.get("problem"), dict) and encoding.sealed(value) == data
    except (Refused, TypeError, ValueError):
        return False


def own_certificate(data: bytes) -> Checked | None:
    try:
        return checked(data) if _untouched_certificate(data.replace(b"\r\n", b"\n")) else None
    except Refused:
        return None


def untouched(data: bytes) -> bool:
    text = data.replace(b"\r\n", b"\n")  # git may change line endings
    last = text.rfind(b"\n", 0, -1) + 1
    if seal := _SEAL.fullmatch(text, last):
        return seal[1].decode() == _checksum(text[:last])
    return _untouched_certificate(text)
