"""A score from a formula. The text is parsed with `ast` and read through a whitelist, never run."""

import ast
import itertools
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import reduce

from ..errors import InputError, quoted, suggestion
from ..kernel.arithmetic import AT_A_POINT
from ..kernel.limits import MAX_NESTING, TooLarge, metered
from ..kernel.numbers import Number, ratio
from ..kernel.score import UTILITY, ZERO, Evaluation, Expression
from ..kernel.signs import EQ, GT, LT
from ..kernel.term import Term
from .names import Names, composed
from .numbers import read_number

RELATIONS = {ast.Lt: LT, ast.LtE: LT | EQ, ast.Eq: EQ, ast.GtE: GT | EQ, ast.Gt: GT, ast.NotEq: LT | GT}
NOTHING = Expression("/", (ZERO, ZERO))  # the greatest or least of no options, which has no value
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
_TYPED = {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*", "\n": " ", "\r": " ", "\xa0": " "}
_SETS = ("X", "A", "B", "C")
_CALLS = ("abs", "exp", "log", "sqrt", "len", "sum", "max", "min")
WORDS = (*_SETS, *_CALLS)
_MAX_LENGTH, _MAX_PARTS = 10_000, 10_000
_INSTEAD = {
    ast.Subscript: "Name an outcome, as in p, or visit a set's utilities, as in sum(u for u in X).",
    ast.Attribute: "Write exp, log and sqrt with no module in front.",
    ast.BitXor: "Write a power with **.",
    ast.BitAnd: "Join comparisons with the word `and`.",
    ast.BitOr: "Join comparisons with the word `or`.",
}
Scope = tuple[str, ...]  # the names that the reductions around an expression bind, innermost first


def as_python(text: str) -> str:
    """On one line, with Python's own signs. Quoted names are matched first, so that they stay as they are."""
    return re.sub(rf""""[^"]*"|'[^']*'|[{"".join(_TYPED)}]""", lambda m: _TYPED.get(m[0], m[0]), text).strip()


def number(value: Number) -> Expression:
    return Expression("number", detail=value)


def _and(first: Expression, second: Expression) -> Expression:
    return Expression("if", (first, second, ZERO))


def _or(first: Expression, second: Expression) -> Expression:
    return Expression("if", (first, number(1) if first.operation == "compare" else first, second))


class _Reader:
    def __init__(self, text: str, names: Names, given: Mapping[str, Expression], marks: bool) -> None:
        self.source, self.names, self.given, self.marks = text.encode(), names, given, marks
        self.parts = 0

    def text(self, node: ast.expr) -> str:
        """As it was typed. A name's `id` has been folded to NFKC, which would merge distinct names."""
        return self.source[node.col_offset : node.end_col_offset].decode()

    def refusal(self, node: ast.expr, cause: str, mend: str) -> InputError:
        column = len(self.source[: node.col_offset].decode()) + 1
        return InputError(f"at character {column}, {quoted(self.text(node))} {cause}. {mend}")

    def read(self, node: ast.expr, scope: Scope) -> Expression:
        self.parts += 1
        if self.parts > _MAX_PARTS:
            raise RecursionError
        match node:
            case ast.Constant(value=bool(truth)):
                return number(int(truth))
            case ast.Constant(value=int() | float()):
                return number(read_number(self.text(node)))
            case ast.Constant(value=str(name)):
                return self.named(node, name)
            case ast.Name() if self.text(node) in scope:
                return Expression("utility", detail=scope.index(self.text(node)))
            case ast.Name():
                return self.named(node, self.text(node), scope)
            case ast.UnaryOp(op=ast.UAdd()):
                return self.read(node.operand, scope)
            case ast.UnaryOp(op=ast.USub()):
                return self.folded(node, "-", ZERO, self.read(node.operand, scope))
            case ast.UnaryOp(op=ast.Not()):
                return Expression("compare", (self.read(node.operand, scope), ZERO), EQ)
            case ast.BinOp() if type(node.op) in _OPERATORS:
                return self.folded(
                    node, _OPERATORS[type(node.op)], self.read(node.left, scope), self.read(node.right, scope)
                )
            case ast.BoolOp():
                values = [self.read(value, scope) for value in node.values]
                return _from_the_right(_and if isinstance(node.op, ast.And) else _or, values)
            case ast.Compare() if all(type(op) in RELATIONS for op in node.ops):
                sides = itertools.pairwise(self.read(side, scope) for side in (node.left, *node.comparators))
                tests = (
                    Expression("compare", pair, RELATIONS[type(op)]) for op, pair in zip(node.ops, sides, strict=True)
                )
                return _from_the_right(_and, list(tests))
            case ast.IfExp():
                return Expression("if", tuple(self.read(part, scope) for part in (node.test, node.body, node.orelse)))
            case ast.Call():
                return self.call(node, scope)
        kind = type(node.op if isinstance(node, ast.BinOp) else node)
        allowed = f"A formula may use numbers, + - * / **, comparisons, and, or, not, if and {', '.join(_CALLS)}."
        raise self.refusal(node, "is not allowed", _INSTEAD.get(kind, allowed))

    def named(self, node: ast.expr, name: str, scope: Scope = ()) -> Expression:
        if composed(name) in self.given:
            return self.given[composed(name)]
        found = self.names.find(name)
        if found is None and name in _SETS:
            raise self.refusal(node, "is a set, where a number is needed", "Put sum, max, min or len round it.")
        if found is None:
            known = [*scope, *self.given, *(outcome for outcome, _ in self.names.outcomes)]
            raise self.refusal(node, "is an unknown name", suggestion(name, known))
        if found.stop - found.start > 1:
            raise self.refusal(node, "is a whole block", f"Name one of its outcomes, such as {name}_1.")
        return Expression("outcome", detail=found.start)

    def folded(self, node: ast.expr, operation: str, left: Expression, right: Expression) -> Expression:
        """Arithmetic on plain numbers is done now, if its result is rational."""
        found = Expression(operation, (left, right))
        if operation == "**" and any(part.operation in ("utility", "outcome") for part in right.parts()):
            raise self.refusal(
                node, "has an exponent that depends on θ or a free parameter", "Write it with exp and log."
            )
        if operation == "/" and right == ZERO:
            raise self.refusal(node, "is a division by zero", "Give another divisor.")
        if left.operation == right.operation == "number" and (operation != "**" or left.detail > 0):
            value = Evaluation(AT_A_POINT, [], lambda _: 0).of(found, "A")
            return found if isinstance(value, Term) else number(read_number(value))
        return found

    def call(self, node: ast.Call, scope: Scope) -> Expression:
        name = self.text(node.func)
        if name == "mark" and self.marks:
            return Expression("mark", detail=scope.index(self.text(node.args[0])))
        if name not in _CALLS:
            mend = _INSTEAD[ast.Attribute] if isinstance(node.func, ast.Attribute) else ""
            raise self.refusal(node, f"calls {name}, which is not allowed", f"Use {', '.join(_CALLS)}. {mend}".strip())
        extreme = name in ("max", "min")
        if any(not (extreme and keyword.arg == "default" and len(node.args) == 1) for keyword in node.keywords):
            raise self.refusal(node, "has a keyword", "Only max and min take one, which is default.")
        if extreme and len(node.args) > 1:
            return Expression(name, tuple(self.read(argument, scope) for argument in node.args))
        if len(node.args) != 1:
            raise self.refusal(node, f"gives {name} {len(node.args)} arguments", "Give it one.")
        if name in ("len", "sum", "max", "min"):
            default = self.read(node.keywords[0].value, scope) if node.keywords else NOTHING
            return self.reduction(name, node.args[0], scope, default)
        x = self.read(node.args[0], scope)
        if name == "abs":
            return Expression("max", (x, Expression("-", (ZERO, x))))
        return Expression("**", (x, number(ratio(1, 2)))) if name == "sqrt" else Expression(name, (x,))

    def reduction(self, name: str, node: ast.expr, scope: Scope, default: Expression) -> Expression:
        operation = {"max": "greatest", "min": "least"}.get(name, "sum")
        if not isinstance(node, ast.GeneratorExp | ast.ListComp):
            return Expression(operation, (number(1) if name == "len" else UTILITY,), self.set(node, scope))

        def over(operation: str, scope: Scope, body: Callable[[Expression | None, Scope], Expression]) -> Expression:
            """`body` gets the generator's conditions, joined. Each is read with just the names that it may use."""
            sets, tests = [], []
            inner = (*(self.text(g.target) for g in reversed(node.generators)), *scope)
            for k, generator in enumerate(node.generators, 1):
                if not isinstance(generator.target, ast.Name) or generator.is_async:
                    raise self.refusal(generator.target, "is not one name", "Write it like: for u in X.")
                later = len(node.generators) - k
                sets.append(self.set(generator.iter, inner[later + 1 :]))
                tests += [self.read(test, (*[""] * later, *inner[later:])) for test in generator.ifs]
            found = body(_from_the_right(_and, tests) if tests else None, inner)
            return reduce(lambda inside, name: Expression(operation, (inside,), name), reversed(sets), found)

        def item_or(otherwise: Callable[[Scope], Expression]) -> Callable[[Expression | None, Scope], Expression]:
            def body(test: Expression | None, inner: Scope) -> Expression:
                item = self.read(node.elt, inner)
                item = number(1) if name == "len" else item
                if test is not None and item == number(1) and test.operation == "compare" and operation == "sum":
                    return test
                return item if test is None else Expression("if", (test, item, otherwise(inner)))

            return body

        if operation == "sum" or not any(generator.ifs for generator in node.generators):
            return over(operation, scope, item_or(lambda _: ZERO))

        def harmless(inner: Scope) -> Expression:
            """What an option that is left out counts as: something that beats none of the others."""
            hidden = (*[""] * len(node.generators), *scope)
            return over("least" if name == "max" else "greatest", hidden, item_or(lambda _: ZERO))

        some = over("sum", scope, lambda test, _: Expression("compare", (test or ZERO, ZERO), LT | GT))
        return Expression("if", (some, over(operation, scope, item_or(harmless)), default))

    def set(self, node: ast.expr, scope: Scope) -> str:
        if self.text(node) not in _SETS or self.text(node) in scope:
            raise self.refusal(node, "is not a set", "Use X, A, B or C, or a generator over one: u * u for u in X.")
        return self.text(node)


def _from_the_right(join: Callable[[Expression, Expression], Expression], parts: Sequence[Expression]) -> Expression:
    return reduce(lambda rest, first: join(first, rest), reversed(parts))


def _depth(expression: Expression) -> int:
    return 1 + max(map(_depth, expression.operands), default=0)


def read_formula(text: str, names: Names, given: Mapping[str, Expression], marks: bool = False) -> Expression:
    """`given` says what the names of parameters stand for."""
    if len(text) > _MAX_LENGTH:
        raise InputError(f"the formula is past the limit of {_MAX_LENGTH:,} characters. Shorten it.")
    text = as_python(text)
    try:
        with warnings.catch_warnings(action="ignore"):
            root = ast.parse(text, mode="eval").body
        with metered(1_000_000):
            found = _Reader(text, names, given, marks).read(root, ())
        if next(itertools.islice(found.parts(), _MAX_PARTS, None), None) or _depth(found) > MAX_NESTING:
            raise RecursionError
    except InputError:
        raise
    except (RecursionError, MemoryError, TooLarge):
        limits = f"{MAX_NESTING} levels of nesting, {_MAX_PARTS:,} parts, or the digits of a number"
        raise InputError(f"the formula is past a limit: {limits}. Simplify it.") from None
    except (SyntaxError, ValueError) as error:
        where = f" at character {error.offset}" if isinstance(error, SyntaxError) and error.offset else ""
        mend = 'Write it like "sum(exp(2 * u) for u in X)", with == for equality.'
        raise InputError(f"cannot read {quoted(text)}{where}: {getattr(error, 'msg', error)}. {mend}") from None
    return found
