"""The user's problem as a `Spec.Problem`."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ...kernel.linear import Comparison, Condition
from ...kernel.problem import Problem
from ...kernel.rules import Function
from ...kernel.signs import SIGN_SETS
from .blocks import Stretch
from .literals import SIGNS, Json, condition, entries, flag, listed, number, point, score, spelled, whole, wrapped


def written(c: Condition) -> Json:
    if not isinstance(c, Comparison):
        return [c.kind, [*map(written, c.parts)]]
    signs = next(text for text, signs in SIGN_SETS.items() if signs == c.signs)
    return [signs, [c.form.terms, c.form.constant]]


def _extras(o: Json) -> str:
    return "".join(f" ({key} := {o[key]})" for key, usual in (("weight", "1"), ("mark", "0")) if o[key] != usual)


def _options(options: Sequence[Json]) -> str:
    parts = []
    for named, alike in groupby(options, lambda o: "vector" in o):
        if named:
            parts.append(listed(f"option .{o['side']} {entries(o['vector'])}{_extras(o)}" for o in alike))
        else:
            parts += [f"run .{o['side']} {o['first']} {whole(o['span'])}{_extras(o)}" for o in alike]
    return f"List.flatten {listed(parts)}" if len(parts) > 1 else "".join(parts) or "[]"


def _candidates(space: Json) -> str:
    kind, points = space["kind"], [*map(point, space.get("points", ()))]
    if kind == "distribution":
        return f".distribution {listed(f'({w}, {p})' for w, p in zip(space['weights'], points, strict=True))}"
    if kind == "grid":
        return f".grid {listed(space['values'])}"
    return f".orbit ({points[0]})" if kind == "orbit" else f".points {listed(points)}" if points else ".reals"


def _branch(branch: Json) -> str:
    return f"(.leaf .{branch})" if isinstance(branch, str) else f"question_{branch}"


def tree(value: Json, w: int) -> Iterator[str]:
    """Definitions, each of which names only earlier ones."""

    def term(t: Json) -> str:
        parts = (f"({c}, {f'.outcome {i}' if i < w else f'node_{i - w}'})" for i, c in t[0])
        return f"linear {listed(parts)} {number(t[1])}"

    for k, (kind, terms) in enumerate(value["nodes"]):
        first, *others = map(term, terms)
        body = {
            "product": f"product {listed([first, *others])}",
            "max": f"maximum ({first}) {listed(others)}",
            "inverse": f".div (.number 1) ({first})",
        }.get(kind, f".{kind} ({first})")
        yield wrapped(f"def node_{k} : Score {w} := {body}")
    for k, (signs, form, yes, no) in enumerate(value["questions"]):
        asked = f".question {SIGNS[signs]} ({term(value['forms'][form])}) {_branch(yes)} {_branch(no)}"
        yield wrapped(f"def question_{k} : Tree {w} := {asked}")


def _chance(value: Json) -> str:
    return f"(.inl {number(value)})" if isinstance(value, str) else f"(.inr {value})"


def _seen(problem: Problem, value: Json) -> Iterator[str]:
    """The rows of `Rule.listed`."""
    seen = problem.rule.seen if isinstance(problem.rule, Function) else None
    space = value["space"]
    for p, winner in seen.items() if isinstance(seen, dict) else ():
        atoms: list[tuple[str, Sequence[object]]] = [("1", p[: problem.d])]
        if space["kind"] == "distribution":
            rows = zip(space["weights"], map(spelled, space["points"]), strict=True)
            atoms = [(weight, [row[int(i)] for i in p]) for weight, row in rows]
        masses = listed(f"({weight}, {point(x)})" for weight, x in atoms)
        yield f"({masses}, {point(p[problem.d :])}, .{winner})"


def _rule(problem: Problem, value: Json) -> str:
    rule = value["rule"]
    if rule["kind"] == "score":
        return f".score ({score(rule['A'])}) ({score(rule['B'])})"
    if rule["kind"] == "bandit":
        others = flag(rule["explore"] == "others")
        return f".bandit (.mk {_chance(rule['epsilon'])} (trials := {whole(rule['trials'])}) (others := {others}))"
    if rule["kind"] == "table":
        rows = zip(value["space"]["points"], rule["values"], strict=True)
        return f".table {listed(f'({point(p)}, {a}, {b})' for p, (a, b) in rows)}"
    if isinstance(rule["seen"], dict):
        return f".tree {_branch(rule['seen']['root'])}"
    return f".listed {listed(_seen(problem, value))}"


def _fields(fields: dict[str, object], indent: int) -> str:
    return "".join(f"\n{' ' * indent}{wrapped(f'{key} := {text}', indent + 2)}" for key, text in fields.items())


def _mdp(mdp: Json) -> dict[str, object]:
    kind = {"first-action": "firstAction"}.get(mdp["compare"], mdp["compare"])
    starts = dict.fromkeys(mdp["A"] + mdp["B"]) if kind == "start" else [mdp["start"]]
    features = mdp["features"] and listed(f"vector {entries(x)}" for _, x in mdp["features"])
    criterion = ".average"
    if "discount" in mdp:
        criterion = f".discounted {_chance(mdp['discount'])}"
    elif "horizon" in mdp:
        criterion = f".finalState {whole(mdp['horizon'])}"
    return {
        "n": len(mdp["actions"]),
        "features": f"each {features} (vector [])" if features else "unit",
        "actions": f"each {listed(listed(f'vector {entries(x)}' for _, x in row) for row in mdp['actions'])} []",
        "starts": listed(starts),
        "criterion": criterion,
        "A": f".{kind} {mdp['A']}",
        "B": "none" if mdp["B"] == "rest" else f"some (.{kind} {mdp['B']})",
        "optimal": listed(f"({state}, {action})" for state, action, _ in mdp["optimal"]),
    }


def _units(options: Sequence[Json], i: int) -> Iterator[str]:
    for o in options:
        if "vector" not in o and 0 <= i - o["first"] < whole(o["span"]):
            yield f"option .{o['side']} [(0, 1)]{_extras(o)}"
        elif [j for j, _ in o.get("vector", ())] == [i]:
            yield f"option .{o['side']} [(0, {o['vector'][0][1]})]{_extras(o)}"


def definition(name: str, problem: Problem, value: Json, stretches: Sequence[Stretch] = ()) -> str:
    ranges = [condition(body) for _, body in value["parameters"] if isinstance(body, list)]
    options, space, group = value["options"], value["space"], value["group"]
    fields: dict[str, object] = {
        "ranges": f"each {listed(ranges)} .always",
        "options": _options([o for o in options if not stretches or len(o.get("vector", [0])) != 1]),
        "rule": _rule(problem, value),
        "space.candidates": _candidates(space),
        "space.each": condition(space["each"]),
        "space.«where»": condition(space["where"]),
        "space.distinct": flag(space["distinct"]),
        "generators": "none" if group is None else f"some {listed(f'cycles {g}' for g in group)}",
    }
    if space["kind"] == "generic":
        fields["generic"] = "true"
    text = f"def {name} : Problem {len(stretches) or problem.d} {len(ranges)} where{_fields(fields, 2)}"
    if stretches:
        units = listed(listed(_units(options, i)) for i in range(len(stretches)))
        blocks: dict[str, object] = {
            "size": f"each {listed(s.size for s in stretches)} []",
            "units": f"each {units} []",
        }
        text += f"\n  blocks := some {{{_fields(blocks, 4)} }}"
    return f"{text}\n  mdp := " + (f"some {{{_fields(_mdp(value['mdp']), 4)} }}" if value["mdp"] else "none")
