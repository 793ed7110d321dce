"""Reading users' files, and writing ours so that nothing is lost."""

import os
import re
import secrets
import tomllib
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any

from ..errors import InputError, place, quoted
from ..kernel.limits import MAX_BYTES
from . import sizes
from .authorship import untouched


def read_bytes(path: Path) -> bytes:
    """At most one byte past the limit, which is enough for the caller to refuse."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read it: {cause}. Check the path.") from None


def read_text(path: Path) -> str:
    data = read_bytes(path)
    if len(data) > MAX_BYTES:
        raise InputError(f"the file is past the limit of {MAX_BYTES:,} bytes. Use blocks for long lists.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: the file is not UTF-8 text. Save it as UTF-8.") from None


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path))


def parse_toml(text: str) -> dict[str, Any]:
    sizes.screen(text)
    try:
        return tomllib.loads(text, parse_float=_decimal)
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(text, str(error)) from None
    except (ValueError, RecursionError):
        raise InputError("a number's digits or the nesting are past the limit. Simplify the file.") from None


def _decimal(token: str) -> Decimal | str:
    """Decimal cannot hold every exponent; the number reader names the limit for those."""
    return Decimal(token) if len(token.lower().partition("e")[2]) < 9 else token


def _syntax_error(text: str, message: str) -> InputError:
    position = re.search(r"\(at line (\d+), column \d+\)", message)
    line = text.split("\n")[int(position[1]) - 1].strip(" \t\r") if position else ""
    bare = re.sub(r""""[^"]*"|'[^']*'|#.*""", "", line)
    if fraction := re.search(r"-?[\d.]+\s*/\s*[\d.]+", bare):
        mend = f'Put the fraction in quotes: "{fraction[0]}".'
    elif re.search("[“”„‘’]", bare):
        mend = 'Replace the curly quotes by straight ones: "name".'
    elif odd := re.search(r"[^\S \t]|[\u200b\ufeff\0]", bare):
        mend = f"It holds the invisible character U+{ord(odd[0]):04X}. Use plain spaces, LF or CRLF, and UTF-8."
    elif re.search(r"=\s*-?\d+,\d+\s*$", bare):
        mend = "Write decimals with a point, such as 0.5."
    elif re.search(r"\b(True|False|TRUE|FALSE)\b", bare):
        mend = "Write true and false in lower case."
    elif "overwrite" in message or "twice" in message:
        mend = "Give each key and table once."
    else:
        mend = "Check the brackets and commas, and put quotes around text and around keys with accents."
    return InputError(f"not valid TOML: {message}{f' in {quoted(line)}' if line else ''}. {mend}")


def require_writable(path: Path, inputs: Iterable[Path]) -> None:
    """What not even force may replace."""
    if os.path.exists(path) and any(os.path.exists(source) and path.samefile(source) for source in inputs):
        raise InputError(f"{path}: this file is an input, and would be overwritten. Choose another name.")
    # Renaming over a file ignores its permissions, and so does root.
    if os.path.isfile(path) and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise InputError(f"{path}: cannot write it: the file is read-only. Make it writable, or choose another name.")


def contents(path: Path) -> bytes:
    """What a write would destroy. An export may be longer than any input."""
    try:
        if not os.path.isfile(path):
            return b""
        with path.open("rb") as file:
            return file.read(10 * MAX_BYTES)
    except OSError as error:
        raise InputError(f"{path}: cannot see what it holds: {error.strerror}. Choose another name.") from None


def require_replaceable(path: Path, data: bytes = b"") -> None:
    """Nothing is lost with a file that is empty, already holds `data`, or is our own untouched output."""
    if (old := contents(path)) not in (b"", data) and not untouched(old):
        cause = "this file exists, and has been edited or was not written by exactretarget"
        raise InputError(f"{path}: {cause}. Choose another name, or overwrite it with --force (force=True in Python).")


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot make this folder: {error.strerror}. Choose another place.") from None


def write(path: Path, data: bytes, inputs: Iterable[Path] = (), force: bool = False) -> None:
    """All or nothing: an earlier file stays whole until the new one is."""
    require_writable(path, inputs)
    if not force:
        require_replaceable(path, data)
    with place(path):
        try:
            if path.exists() and not path.is_file():
                path.write_bytes(data)  # a pipe or a device has no contents to keep, and must not be replaced
            else:
                _replace(path.resolve(), data)
        except OSError as error:
            raise InputError(f"cannot write it: {error.strerror}. Choose another place.") from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
