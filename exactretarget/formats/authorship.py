"""Whether a file is exactly as we wrote it. The bytes alone decide, so copying a file or a project changes nothing."""

import hashlib
import json
import re

from ..kernel.check import Checked, check
from ..kernel.limits import Refused
from ..notation import encoding

_COMMENTS = {"toml": "# {}", "lean": "-- {}", "smtlib": "; {}", "latex": "% {}", "html": "<!-- {} -->"}
_WORDS = "Written by exactretarget; checksum"
_SEAL = re.compile(rf"(?:#|--|;|%|<!--) {_WORDS} ([0-9a-f]{{16}})(?: -->)?\n".encode())


def _checksum(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()[:16]


def sealed(text: str, language: str) -> str:
    """With a last line, a comment, that holds a checksum of the rest."""
    body = text.removesuffix("\n") + "\n"
    return body + _COMMENTS[language].format(f"{_WORDS} {_checksum(body.encode())}") + "\n"


def own_certificate(data: bytes) -> Checked | None:
    """JSON has no comments, so a certificate is ours if it is valid and laid out as we lay it out."""
    try:
        checked = check(data)
    except Refused:
        return None
    return checked if encoding.certificate(json.loads(data)) == data.replace(b"\r\n", b"\n") else None


def untouched(data: bytes) -> bool:
    text = data.replace(b"\r\n", b"\n")  # git may change line endings
    last = text.rfind(b"\n", 0, -1) + 1
    if seal := _SEAL.fullmatch(text, last):
        return seal[1].decode() == _checksum(text[:last])
    return own_certificate(data) is not None
