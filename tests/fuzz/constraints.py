"""Fuzz the constraint reader: whatever the text, it gives a formula that the kernel reads back, or raises InputError.

Run `pip install atheris`, then `python -m tests.fuzz.constraints -max_total_time=120` from the repository's root.
"""

import sys

import atheris

with atheris.instrument_imports(include=["exactretarget"]):
    from exactretarget.errors import InputError
    from exactretarget.formats.constraints import read_constraint
    from exactretarget.kernel.decode.terms import condition
    from exactretarget.notation import encoding
    from exactretarget.notation.names import Names

NAMES = Names([("x", None), ("y", None), ("é", None), ("a b", None), ("b", 3)])
TOKENS = [
    *("x", "y", "é", "'a b'", "b", "b_2", "0", "1", "2", "0.5", "1e999", "1e-999", "0x1f", "1_0", "9" * 600, "1j"),
    *("+", "-", "*", "/", "**", "<", "<=", "==", "!=", ">", "≥", "−", "(", ")", " and ", " or ", " not ", " "),
    *("x<y", "(x+1)", "2*", "\n", "\\", "#", '"', "'", "\x0c", "\0", "\ud800", "True", ",", " if ", " else "),
]


def run(data):
    """A byte from 128 up stands for a token, so that most inputs get past Python's parser."""
    text = "".join(chr(byte) if byte < 128 else TOKENS[byte % len(TOKENS)] for byte in data)
    try:
        formula = read_constraint(text, NAMES)
    except InputError:
        return
    if condition(encoding.condition(formula), NAMES.d) != formula:
        raise AssertionError(f"the kernel reads another formula for {text!r}")


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-max_len=200", "-timeout=5"], run)
    atheris.Fuzz()
