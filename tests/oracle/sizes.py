"""A certificate's problem with free sizes, rewritten at one size."""

from fractions import Fraction

from tests.oracle import scores


def _is_free(entry):
    return isinstance(entry, list) and isinstance(entry[1], list)


def _length(entry):
    return 3 if _is_free(entry) else int(entry[1]) if isinstance(entry, list) else 1


def are_free(written):
    return any(map(_is_free, written["outcomes"]))


def written_outcomes(written):
    return sum(map(_length, written["outcomes"]))


def polynomial(expression, written, values):
    return Fraction(scores.score(expression, "A", [], (*[0] * written_outcomes(written), *values)))


def _mentioned(expression):
    if isinstance(expression, str):
        return set()
    return {expression[1]} if expression[0] == "outcome" else set().union(*map(_mentioned, expression[1:]))


def resized(written, values):
    """None if a parameter of a size is not whole."""
    if not are_free(written):
        return written
    d, outcomes, places = written_outcomes(written), [], [0]
    for entry in written["outcomes"]:
        steps = [1] * _length(entry)
        if _is_free(entry):
            if any(values[i - d].denominator != 1 for i in _mentioned(entry[1])):
                return None
            steps = [0, 0, int(polynomial(entry[1], written, values))]
            entry = [entry[0], str(steps[-1])]
        outcomes.append(entry)
        for step in steps:
            places.append(places[-1] + step)
    places += [places[-1] + k + 1 for k in range(len(values))]

    def vector(pairs):
        return [[places[i], c] for i, c in pairs]

    def option(o):
        if "name" in o:
            return o | {"vector": vector(o["vector"])}
        return o | {"first": places[o["first"]], "span": str(places[o["first"] + int(o["span"])] - places[o["first"]])}

    def condition(written):
        head, body = written
        return [head, list(map(condition, body)) if head in ("all", "any") else [vector(body[0]), body[1]]]

    def score(e):
        return e if not isinstance(e, list) else ["outcome", places[e[1]]] if e[0] == "outcome" else list(map(score, e))

    return written | {
        "outcomes": outcomes,
        "options": list(map(option, written["options"])),
        "rule": {key: score(part) for key, part in written["rule"].items()},
        "space": written["space"] | {"where": condition(written["space"]["where"])},
    }
