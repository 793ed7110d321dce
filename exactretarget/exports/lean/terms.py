"""A problem and its witnesses as Lean terms. Users' names appear only in line comments."""

from collections.abc import Iterable

from ...errors import BeyondReach
from ...kernel import linear
from ...kernel.group import Group, Permutation, Point, cycles
from ...kernel.linear import TRUE, Comparison, Condition, Form
from ...kernel.numbers import Number
from ...kernel.options import A, B, Option
from ...kernel.problem import Problem
from ...kernel.proof import Absurd, Done, Proof, Split, Step
from ...kernel.rules import Bandit, Function, Table
from ...kernel.signs import SIGN_SETS
from ...kernel.tree import Branch, Cases
from ...notation import evidence
from ...notation.assumptions import run_only_at
from ...notation.names import Names, visible
from ...notation.numbers import short
from ..report.statement import built_in

MAX_OUTCOMES = 150
MAX_OPTIONS = 200
MAX_ROWS = 500
MAX_NODES = 1_000

_SIGNS = dict(zip(SIGN_SETS.values(), [".lt", ".eq", ".gt", ".le", ".ge", ".ne"], strict=True))
_SPLITS = {"<|=|>": ".three", "<=|>": ".leGt", "<|=>": ".ltGe", "<>|=": ".neEq"}
_NOT_LINEAR = "the Lean theory has linear arithmetic only, and the certificate needs more"
_KINDS = {
    "optimal": ".optimal",
    "anti-optimal": ".antiOptimal",
    "frac-optimal": ".fracOptimal",
    "satisfice": ".satisfice",
    "best-of-k": ".bestOfK",
    "quantilizer": ".quantilizer",
    "uniform": ".uniform",
}


def number(value: object) -> str:
    """An int or a Fraction, as the argument of a function."""
    return str(value) if str(value).isdigit() else f"({value})"


def listed(items: Iterable[object]) -> str:
    return f"[{', '.join(map(str, items))}]"


def definition(name: str, kind: str, lines: Iterable[str]) -> str:
    """A list with an item on each line. Each line brings its own comma, since a comment may follow it."""
    return f"def {name} : {kind} := [\n" + "".join(f"  {line}\n" for line in lines) + "]"


def element(group: Group, phi: Permutation) -> str:
    return f"{'.cycles' if group.full else '.word'} {listed(evidence.element(phi))}"


def form(value: Form) -> str:
    if not value.linear:
        raise BeyondReach(_NOT_LINEAR)
    return f"⟨{listed(value.terms)}, {value.constant}⟩"


def formula(value: Condition) -> str:
    if not isinstance(value, Comparison):
        return f".{value.kind} {listed(map(formula, value.parts))}"
    if value.form.terms:
        return f".compare {form(value.form)} {_SIGNS[value.signs]}"
    # Lean's regions do not know the sign of a constant.
    return ".always" if linear.holds(value, ()) else ".never"


def _step(step: Step) -> str:
    match step:
        case Split(parts, on):
            return f".split {form(on)} {_SPLITS[parts]},"
        case Absurd(multiples):
            return f".absurd {listed(f'({form(x)}, {m})' for x, m in multiples)},"
        case Done():
            return ".done,"
    raise BeyondReach(_NOT_LINEAR)


def steps(name: str, proof: Proof) -> str:
    return definition(name, "List Step", map(_step, proof))


def _within(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise BeyondReach(f"the problem has {short(amount)} {what}, and Lean is given at most {limit:,}")


def _choice(option: Option, names: Names) -> str:
    fields = [f"vector := {listed(f'({i}, {c})' for i, c in option.vector)}"]
    fields += [f"weight := {option.weight}"] * (option.weight != 1)
    fields += ["inA := true"] * (option.side in A) + ["inB := true"] * (option.side in B)
    return f"{{ {', '.join(fields)} }},  -- {visible(names.option(option))}"


def _branch(branch: Branch) -> str:
    return f"node{branch}" if isinstance(branch, int) else f"(.leaf .{branch})"


def _table(rows: dict[Point, tuple[Number, Number]]) -> tuple[str, str, str]:
    _within(len(rows), MAX_ROWS, "rows in its table")
    lines = (f"({listed(point)}, {a}, {b})," for point, (a, b) in rows.items())
    table = definition("rows", "List (List Rat × Rat × Rat)", lines)
    return "Finite", f"/-- θ, f(A|θ) and f(B|θ). Elsewhere both are 0. -/\n{table}", ".table rows"


def rule(problem: Problem) -> tuple[str, str, str]:
    """The theory file that defines the rule, the data that it needs, and its term."""
    found = problem.rule
    _within(problem.d, MAX_OUTCOMES, "outcomes")
    if isinstance(found, Table):
        return _table(found.rows)
    if not problem.options:
        raise BeyondReach("the Lean theory has no MDPs, and the certificate does not write out this one's options")
    if isinstance(found, Function):
        if found.seen is None:
            raise BeyondReach(f"the certificate does not say what the function {found.function} does")
        if run_only_at(problem) is not None:
            raise BeyondReach(
                f"the function {found.function} was only run on single orbits, and Lean needs a whole rule"
            )
        if not isinstance(found.seen, Cases):
            return _table({p: (int(side == "A"), int(side == "B")) for p, side in found.seen.items() if side != "tie"})
        tree = problem.tree(None)
        _within(len(tree.forks), MAX_NODES, "nodes in its decision tree")
        nodes = (
            f"def node{i} : Tree := .node {form(node.form)} {' '.join(map(_branch, node.branches))}"
            for i, node in enumerate(tree.forks)
        )
        return "Family", "\n".join(nodes), f".traced {_branch(tree.root)}"
    name, settings = built_in(problem) or ("bandit" if isinstance(found, Bandit) else "that this formula gives", {})
    if name not in (*_KINDS, "stubborn"):
        raise BeyondReach(f"the Lean theory does not define the rule {name}, only {', '.join(_KINDS)}, stubborn")
    _within(sum(o.span for o in problem.options), MAX_OPTIONS, "options")
    names = Names(problem.outcomes)
    options = definition("options", "List Choice", (_choice(o, names) for o in problem.listed))
    if name == "stubborn":
        return "Rules", options, f".stubborn {[o.mark for o in problem.listed].index(1)} options"
    kind = " ".join([_KINDS[name], *map(number, settings.values())])
    return "Rules", options, f".builtin {f'({kind})' if settings else kind} options"


def group(problem: Problem) -> str:
    generators = problem.group.listed
    return ".all" if generators is None else f".generated {listed(map(cycles, generators))}"


def space(problem: Problem) -> list[str]:
    """The fields of the space."""
    theta = problem.space
    if theta.free:
        name = theta.free[0].name
        raise BeyondReach(
            f"the Lean theory has no free parameters, such as {name} (fix it with --set parameters.{name}=VALUE)"
        )
    if theta.unwritten:
        raise BeyondReach("the Lean theory has no MDPs, and the certificate does not write out `optimal` in [space]")
    if theta.kind == "distribution":
        raise BeyondReach("the Lean theory has single parameters only, and the space is a distribution")
    _within(len(theta.points), MAX_ROWS, "listed points")
    if theta.kind == "reals":
        extent = ".everything"
    elif theta.kind == "grid":
        extent = f".grid {listed(theta.grid)}"
    elif theta.kind == "orbit":
        extent = f".orbit {listed(theta.seed)}"
    else:
        extent = (
            f".points {'(rows.map (·.1))' if isinstance(problem.rule, Table) else listed(map(listed, theta.points))}"
        )
    filters = (("each", theta.each), ("«where»", theta.where))
    fields = [f"extent := {extent}", *(f"{key} := {formula(value)}" for key, value in filters if value != TRUE)]
    return fields + ["distinct := true"] * theta.distinct
