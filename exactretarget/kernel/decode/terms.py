"""Vectors, forms, conditions, trees, proofs and scores."""

from collections.abc import Collection, Sequence
from typing import Any

from .. import linear
from ..arithmetic import AT_A_POINT
from ..axioms import AXIOMS
from ..limits import MAX_NESTING, Oversized, weigh, within
from ..linear import Comparison, Condition, Form, Junction, Vector
from ..mdp import as_vector
from ..options import SETS
from ..proof import SPLITS, Absurd, Axiom, Done, Generic, Proof, Split, Step
from ..score import REDUCTIONS, Evaluation, Expression
from ..signs import SIGN_SETS
from ..space import Space
from ..term import OPERATIONS, Node, Value, Variable, as_term, combination, variable
from ..tree import VERDICTS, Branch, Cases, Question
from .values import choice, expect, index, integer, items, number, record

_ARITIES = {"+": 2, "-": 2, "*": 2, "/": 2, "**": 2, "exp": 1, "log": 1, "if": 3, "max": None, "min": None}


def vector(value: object, size: int) -> Vector:
    found = tuple((index(i, size), number(c)) for i, c in (items(pair, 2) for pair in items(value)))
    canonical = tuple(sorted((i, c) for i, c in dict(found).items() if c))
    expect(found == canonical, "a vector must list its indices in increasing order, with no zeros")
    return found


def masses(value: object, size: int, d: int, nodes: Sequence[Node] | None) -> Vector:
    """A vector whose coefficients may be terms, where there are nodes for them."""
    if nodes is None:
        return vector(value, size)
    pairs = [(index(i, size), c) for i, c in (items(pair, 2) for pair in items(value))]
    found: Any = tuple((i, number(c) if isinstance(c, str) else term(c, d, nodes)) for i, c in pairs)
    expect(found == as_vector(found), "a vector must list its indices in increasing order, with no zeros")
    return found  # type: ignore[no-any-return]


def term(value: object, d: int, nodes: Sequence[Node]) -> Value:
    """An index from d on names a node."""
    terms, constant = items(value, 2)
    parts = [(c, variable(i if i < d else nodes[i - d])) for i, c in vector(terms, d + len(nodes))]
    return combination([*parts, (1, number(constant))])


def nodes_in(value: object, d: int) -> list[Node]:
    nodes: list[Node] = []
    depths: dict[Variable, int] = {}
    for kind, written in (items(node, 2) for node in items(value)):
        count = None if choice(kind, OPERATIONS) in ("product", "max") else 1
        arguments = [term(argument, d, nodes) for argument in items(written, count)]
        made = as_term(OPERATIONS[kind](arguments) if arguments else 0)
        node = made.terms[0][0] if made.terms else 0
        expect(isinstance(node, Node) and made == variable(node), "a node must be in normal form")
        depths[node] = 1 + max((depths.get(v, 0) for x in arguments for v, _ in as_term(x).terms), default=0)
        within(depths[node], MAX_NESTING, "the nesting of a term", Oversized)
        nodes.append(node)  # type: ignore[arg-type]
    return nodes


def form(value: object, d: int, nodes: Sequence[Node] = ()) -> Form:
    written = as_term(term(value, d, nodes))
    found, _ = linear.form_of(written)
    expect(
        found == (written.terms, written.constant), "a form must be in coprime integers, of which the first is positive"
    )
    return found


def condition(value: object, d: int, depth: int = 0) -> Condition:
    within(depth, MAX_NESTING, "the nesting of a condition", Oversized)
    head, body = items(value, 2)
    if choice(head, ["all", "any", *SIGN_SETS]) in SIGN_SETS:
        return Comparison(form(body, d), SIGN_SETS[head])
    return Junction(head, tuple(condition(part, d, depth + 1) for part in items(body)))


def cases(value: object, d: int, leaves: Collection[str] = VERDICTS) -> Cases:
    data = record(value, "nodes", "forms", "questions", "root")
    nodes = nodes_in(data["nodes"], d)
    forms = [form(written, d, nodes) for written in items(data["forms"])]
    expect(all(found.terms for found in forms), "a tree cannot ask about a number")
    questions: list[Question] = []

    def branch(value: object) -> Branch:
        return choice(value, leaves) if isinstance(value, str) else index(value, len(questions))

    for signs, asked, yes, no in (items(question, 4) for question in items(data["questions"])):
        comparison = Comparison(forms[index(asked, len(forms))], SIGN_SETS[choice(signs, SIGN_SETS)])
        questions.append(Question(comparison, branch(yes), branch(no)))
    return Cases(tuple(questions), branch(data["root"]))


def proof(value: object, space: Space) -> Proof:
    d = space.width
    data = record(value, "nodes", "forms", "steps")
    nodes = nodes_in(data["nodes"], d)
    forms = [form(written, d, nodes) for written in items(data["forms"])]

    def step(kind: object, body: object) -> Step:
        if (name := choice(kind, [*SPLITS, *AXIOMS, *["generic"] * space.generic, "absurd", "done"])) in SPLITS:
            return Split(name, forms[index(body, len(forms))])
        if name in AXIOMS:
            return Axiom(name, tuple(term(x, d, nodes) for x in items(body, AXIOMS[name][0])))
        if name == "generic":
            left_out = forms[index(body, len(forms))]
            proper = left_out.linear and left_out.terms and left_out.terms[0][0] < space.group.d
            expect(proper, "a hyperplane must be linear, and depend on an outcome")
            return Generic(left_out)
        if name == "absurd":
            pairs = (items(pair, 2) for pair in items(body))
            return Absurd(tuple((forms[index(i, len(forms))], integer(multiplier)) for i, multiplier in pairs))
        return Done(None if body is None else index(body, 2**63))

    return tuple(step(*items(written, 2)) for written in items(data["steps"]))


def polynomial(value: object, d: int, width: int) -> Value:
    """A score in whole numbers, free parameters, sums, differences and products."""
    found = expression(value, width)
    for part in found.parts():
        leaf = (part.operation == "outcome" and part.detail >= d) or (
            part.operation == "number" and isinstance(part.detail, int)
        )
        expect(leaf or part.operation in ("+", "-", "*"), "a size must be a polynomial in the free parameters")
    weigh(_bits(found))
    return Evaluation(AT_A_POINT, (), variable).of(found, "A")


def _bits(part: Expression) -> int:
    """About the length of a polynomial's longest coefficient."""
    if not part.operands:
        return int(part.detail.bit_length()) if part.operation == "number" else 0
    return sum(map(_bits, part.operands)) if part.operation == "*" else 1 + max(map(_bits, part.operands))


def expression(value: object, d: int, reductions: int = 0, depth: int = 0) -> Expression:
    within(depth, MAX_NESTING, "the nesting of a score", Oversized)
    if isinstance(value, str):
        return Expression("number", detail=number(value))
    head, *rest = items(value) or [None]
    if choice(head, ["outcome", "utility", "mark", *REDUCTIONS, *SIGN_SETS, *_ARITIES]) in REDUCTIONS:
        name, body = items(rest, 2)
        return Expression(head, (expression(body, d, reductions + 1, depth + 1),), choice(name, ["X", *SETS]))
    if head in ("outcome", "utility", "mark"):
        return Expression(head, detail=index(items(rest, 1)[0], d if head == "outcome" else reductions))
    operands = tuple(expression(operand, d, reductions, depth + 1) for operand in items(rest, _ARITIES.get(head, 2)))
    expect(operands, f"{head} needs an operand")
    return Expression("compare", operands, SIGN_SETS[head]) if head in SIGN_SETS else Expression(head, operands)
