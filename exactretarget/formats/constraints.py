"""Linear constraints. They are parsed with `ast` and read through a whitelist, never evaluated."""

import ast
import io
import itertools
import keyword
import math
import tokenize
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from .. import errors
from ..errors import InputError, quoted
from ..kernel import linear
from ..kernel.limits import MAX_NESTING, TooLarge
from ..kernel.linear import Condition
from ..kernel.numbers import Number, ratio
from ..kernel.signs import ANY
from ..notation import encoding
from ..notation.formulas import RELATIONS, as_python
from ..notation.names import Names, composed
from ..notation.numbers import INPUT_DIGITS, read_number
from . import sizes
from .extremes import ONE, Extremes, Sum, add, join
from .values import MAX_EXPANDED, is_set, members

Unknown = Callable[[str], InputError]
_MAX_LENGTH = 100_000
_CHUNK = 200  # terms of a long sum that are bracketed together
_FUNCTIONS = ("abs", "max", "min")


class _Reader:
    def __init__(self, text: str, fixed: Mapping[str, Number]) -> None:
        self.source, self.fixed = text.encode(), fixed
        self.outcome: Mapping[str, int] = {}
        self.extremes = Extremes()
        self.blocks: dict[ast.AST, range] = {}  # the calls that are over a whole block

    def text(self, node: ast.expr) -> str:
        return self.source[node.col_offset : node.end_col_offset].decode()

    def name(self, node: ast.AST) -> str | None:
        if isinstance(node, ast.Name):
            return self.text(node)  # `node.id` has been folded to NFKC, which would merge distinct names
        return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None

    def formula(self, node: ast.expr, negated: bool = False, depth: int = 0) -> Condition:
        if depth >= MAX_NESTING - 2:
            raise RecursionError
        every, some = ("any", "all") if negated else ("all", "any")
        if isinstance(node, ast.BoolOp):
            parts = [self.formula(value, negated, depth + 1) for value in node.values]
            return join(every if isinstance(node.op, ast.And) else some, parts)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return self.formula(node.operand, not negated, depth + 1)
        if not isinstance(node, ast.Compare) or any(type(op) not in RELATIONS for op in node.ops):
            raise InputError(f"{quoted(self.text(node))} is not a comparison. Use <, <=, ==, !=, >= or >.")
        sides = [self.sum(side) for side in (node.left, *node.comparators)]
        atoms: list[Condition] = []
        for op, (left, right) in zip(node.ops, itertools.pairwise(sides), strict=True):
            signs = RELATIONS[type(op)]
            atoms.append(self.extremes.condition(add(dict(left), right, -1), ANY & ~signs if negated else signs))
        return join(every, atoms)

    def sum(self, node: ast.expr) -> Sum:
        later: list[tuple[ast.expr, int]] = []  # a long sum is a deep tree, so it is read in a loop
        while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            later.append((node.right, 1 if isinstance(node.op, ast.Add) else -1))
            node = node.left
        result = self.term(node)
        for term, factor in later:
            result = add(result, self.sum(term), factor)
        return result

    def term(self, node: ast.expr) -> Sum:
        if (name := self.name(node)) is not None:
            return {self.outcome[name]: 1} if name in self.outcome else add({}, {ONE: self.fixed[composed(name)]}, 1)
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            return add({}, {ONE: read_number(self.text(node))}, 1)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.UAdd | ast.USub):
            return add({}, self.sum(node.operand), 1 if isinstance(node.op, ast.UAdd) else -1)
        if isinstance(node, ast.Call):
            arguments: list[Sum] = [{i: 1} for i in self.blocks.get(node, ())] or list(map(self.sum, node.args))
            return self.extremes.call(self.text(node.func), arguments)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div | ast.Pow):
            left, right = self.sum(node.left), self.sum(node.right)
            a, b = (side.get(ONE, 0) if set(side) <= {ONE} else None for side in (left, right))
            if isinstance(node.op, ast.Div) and b == 0:
                raise InputError(f"{quoted(self.text(node))} divides by zero. Give another denominator.")
            if isinstance(node.op, ast.Pow):
                if a and isinstance(b, int):
                    return {ONE: _power(a, b)}
            elif b is not None:
                return add({}, left, b if isinstance(node.op, ast.Mult) else ratio(1, b))
            elif a is not None and isinstance(node.op, ast.Mult):
                return add({}, right, a)
        raise self.not_linear(node)

    def admit(self, call: ast.Call, names: Names) -> list[ast.expr]:
        """Of abs, max or min. It returns the parts that stand for no single number."""
        function, written = self.text(call.func), quoted(self.text(call))
        if function not in _FUNCTIONS or call.keywords:
            raise self.not_linear(call)
        if function == "abs":
            if len(call.args) != 1:
                raise InputError(f"{written} needs one argument, as in abs(x - y).")
            return [call.func]
        if len(call.args) == 1 and (name := self.name(call.args[0])) and dict(names.outcomes).get(composed(name)):
            self.blocks[call] = members(names, name)
            return [call.func, call.args[0]]
        if len(call.args) < 2:
            raise InputError(f"{written} needs a block's name, or two arguments or more, as in {function}(x, y).")
        return [call.func]

    def not_linear(self, node: ast.expr) -> InputError:
        mend = "Use only names, numbers, +, -, abs, max, min and multiplication or division by a number."
        return InputError(f"{quoted(self.text(node))} is not linear. {mend}")


def _power(base: Number, exponent: int) -> Number:
    if abs(exponent) * max(abs(base.numerator), base.denominator).bit_length() > 8 * INPUT_DIGITS:
        raise InputError(f"a power is past the limit of {INPUT_DIGITS:,} digits. Use a shorter number.")
    return read_number(base**exponent if exponent >= 0 else ratio(1, base**-exponent))


def _chunked(text: str) -> str:
    """Long sums with brackets around their parts. Python's parser nests one level for each term, and would give up."""
    if text.count("+") + text.count("-") < _CHUNK:
        return text
    terms, pieces, done, operand = [0], [], 0, False  # `terms` counts the current sum at each level of brackets
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        word, extra = token.string, ""
        sign = token.type == tokenize.OP or keyword.iskeyword(word)
        if word in ("+", "-") and operand:
            terms[-1] += 1
            if terms[-1] % _CHUNK == 0:
                extra = ")" * (terms[-1] > _CHUNK) + "+("
        elif word == "(":
            terms.append(0)
        elif (sign and word not in ("+", "-", "*", "/", "**")) or token.type in (tokenize.COMMENT, tokenize.NEWLINE):
            extra, terms[-1] = ")" * (terms[-1] >= _CHUNK), 0
            if word == ")" and len(terms) > 1:
                terms.pop()
        if extra:
            pieces += [text[done : token.start[1]], extra]
            done = token.start[1]
        if word.strip():
            operand = not sign or word == ")"
    return "".join(pieces) + text[done:]


def _read(text: str, names: Names, fixed: Mapping[str, Number], unknown: Unknown | None) -> Condition:
    chunked = _chunked(text)
    reader = _Reader(chunked, fixed)
    with warnings.catch_warnings(action="ignore"):
        root = ast.parse(chunked, mode="eval").body
    used: dict[str, range] = {}
    skipped: set[ast.AST] = set()
    compared: set[ast.AST] = set()  # whatever is inside a max or min
    for node in ast.walk(root):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr):
            raise InputError(f"{quoted(text)} has & or |. Join comparisons with the words `and` and `or`.")
        if isinstance(node, ast.Call) and reader.name(node.func) == "sum":
            raise InputError(f"{quoted(reader.text(node))} is a call. Write the sum out, as in x + y + z.")
        if isinstance(node, ast.Call):
            skipped.update(reader.admit(node, names))
            compared.update(ast.walk(node) if reader.text(node.func) != "abs" else ())
        if isinstance(node, ast.Attribute | ast.Subscript | ast.JoinedStr):
            raise reader.not_linear(node)
        if node not in skipped and (name := reader.name(node)) is not None and composed(name) not in fixed:
            if (found := names.coordinates(name)) is None:
                known = [*names.free, *fixed, *dict(names.outcomes)]
                what = "outcome or parameter" if names.free or fixed else "outcome"
                raise unknown(name) if unknown else errors.unknown(what, name, known)
            if node in compared and found.stop - found.start > 1:
                mend = f"Write max({name}) or min({name}) for its extremes, or name its outcomes."
                raise InputError(f"inside max or min, the block {name!r} could mean each outcome or all. {mend}")
            used[name] = found
    repeats = math.prod(block.stop - block.start for block in used.values())
    if repeats > MAX_EXPANDED or repeats * len(text) > 20 * MAX_EXPANDED:
        limit = f"{MAX_EXPANDED:,} times" if repeats > MAX_EXPANDED else f"{20 * MAX_EXPANDED:,} characters in all"
        raise InputError(f"its blocks repeat the constraint past the limit of {limit}. Use `each` for all outcomes.")
    parts = []
    for choice in itertools.product(*used.values()):  # a block's name stands for each of its outcomes
        reader.outcome = dict(zip(used, choice, strict=True))
        parts.append(reader.formula(root))
        if len(parts) == 1 < repeats:
            sizes.require_values(repeats * (sizes.count_values(encoding.condition(parts[0])) - 2))
    return join("all", parts)


def read_constraint(
    value: object, names: Names, fixed: Mapping[str, Number] | None = None, unknown: Unknown | None = None
) -> Condition:
    """`fixed` gives some names a value, and `unknown` words the refusal of any other name."""
    text = value if isinstance(value, str) else _from_sympy(value, names)
    if text is None:
        return linear.TRUE
    if len(text) > _MAX_LENGTH:
        raise InputError(f"the constraint is past the limit of {_MAX_LENGTH:,} characters. Split it.")
    text = as_python(text)
    try:
        if len(text.splitlines()) > 1:
            raise SyntaxError("a quoted name holds a line break")
        return _read(text, names, fixed or {}, unknown)
    except InputError:
        raise
    except (RecursionError, MemoryError, TooLarge):
        raise InputError("the constraint's nesting or digits are past the limit. Simplify it.") from None
    except (SyntaxError, ValueError, tokenize.TokenError) as error:
        mend = "Write it like \"0 <= x - 2*y < 1\", with == for equality and quotes around an 'unusual name'."
        raise InputError(f"cannot read {quoted(text)}: {getattr(error, 'msg', error)}. {mend}") from None


def _from_sympy(value: Any, names: Names) -> str | None:
    if is_set(value):
        from .sympy_sets import set_text

        sizes.require_options(names.d, "outcomes")
        return set_text(value, list(names))
    if isinstance(value, bool) or type(value).__name__ in ("BooleanTrue", "BooleanFalse"):
        cause = "== and != between sympy expressions give that, and so does a relation that sympy has already decided"
        mend = 'Use sympy.Eq or sympy.Ne, symbols without assumptions, or text such as "x > 0".'
        raise InputError(f"found {value}, expected a constraint: {cause}. {mend}")
    if not hasattr(value, "is_Relational"):
        raise InputError(f'found {quoted(value)}, expected a constraint such as "x <= 1".')
    from .from_sympy import constraint_text

    return constraint_text(value)
