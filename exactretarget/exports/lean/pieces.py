"""One piece of evidence as a value of Lean's type for it, with the module and the theorem that check it."""

from fractions import Fraction
from typing import NamedTuple

from .literals import SIGNS, Json, entries, listed, optional, spelled, whole


class Piece(NamedTuple):
    module: str
    sound: str  # a proof of `Sound`


def _term(t: Json) -> str:
    return f"⟨{entries(t[0])}, {t[1]}⟩"


def _node(node: Json) -> str:
    kind, terms = node
    return f".{kind} {listed(map(_term, terms)) if kind in ('product', 'max') else _term(terms[0])}"


def _terms(value: Json) -> str:
    return f"#{listed(map(_node, value['nodes']))}, #{listed(map(_term, value['forms']))}"


def _diagram(tree: Json) -> str:
    def branch(b: Json) -> str:
        return f".leaf .{b}" if isinstance(b, str) else f".question {b}"

    if tree is None:
        return "none"
    questions = (f"⟨{SIGNS[s]}, {form}, {branch(yes)}, {branch(no)}⟩" for s, form, yes, no in tree["questions"])
    return optional(f"⟨{_terms(tree)}, #{listed(questions)}, {branch(tree['root'])}⟩")


def _step(step: Json) -> str:
    name, body = step
    if "|" in name:
        return f".split {listed(SIGNS[part] for part in name.split('|'))} {body}"
    if name == "absurd":
        return f".absurd {listed(f'({i}, {whole(k)})' for i, k in body)}"
    return f".done {optional(body)}" if name == "done" else f'.law "{name}" {listed(map(_term, body))}'


def _proof(proof: Json) -> str:
    return f"⟨{_terms(proof)}, {listed(map(_step, proof['steps']))}⟩"


def _packing_step(step: Json) -> str:
    return ".room" if step[0] == "room" else f".{step[0]} {step[1]}"


def _weightless(problem: Json) -> bool:
    """As in Kinds.lean."""
    return all(Fraction(o["weight"]) == 0 for o in problem["options"] if o["side"] in ("A", "both"))


def piece(name: str, problem: Json, d: int, e: Json) -> Piece:
    """For the problem that is defined under this name. Blocks of copies are already spelled out."""

    def element(g: Json) -> str:
        return f"{'moves' if problem['group'] is None else 'word'} {g}"

    def family(members: Json) -> str:
        return listed(map(element, members))

    def located(p: Json) -> str:
        return f"spot {listed(spelled(p)[:d])}, spot {listed(spelled(p)[d:])}"

    def proofs() -> str:
        return listed(map(_proof, e["proofs"]))

    def count() -> str:
        return optional(None if e["n"] == "inf" else whole(e["n"]))

    match e["kind"]:
        case "domination" if e["n"] == "inf" and _weightless(problem):
            return Piece("BestCase", f"BestCase.sound {name}")
        case "domination":
            copies = f".listed {family(e['family'])}"
            mixtures = listed(
                f"(vector {entries(x)}, {listed(f'({w}, vector {entries(y)})' for w, y in parts)})"
                for x, parts in e["mixtures"]
            )
            return Piece("Domination", f"Domination.sound {name} ⟨{count()}, {copies}, {mixtures}⟩")
        case "fractional":
            return Piece("Fractional", f"Fractional.sound {name} {family(e['swaps'])}")
        case "best-case":
            return Piece("BestCase", f"BestCase.sound {name}")
        case "family":
            parts = f"{count()}, {family(e['permutations'])}, {_diagram(e['tree'])}, {optional(e['labels'])}"
            return Piece("OneFamily", f"Family.sound {name} ⟨{parts}, {proofs()}⟩")
        case "rotation":
            parts = f"{element(e['turn'])}, {whole(e['m'])}, {whole(e['n'])}, {_diagram(e['tree'])}"
            return Piece("Rotation", f"Rotation.sound {name} ⟨{parts}, {proofs()}⟩")
        case "cover":
            start = f"{optional(None if e['n'] == 'inf' else e['n'])}, {listed(map(family, e['families']))}"
            if isinstance(regions := e["pieces"], dict):
                module, sight = ("Corners", "sight") if regions.get("corners") else ("Regions", "lookedUp")
                subgroup = optional(family(regions["subgroup"]) if regions.get("subgroup") else None)
                parts = f"{_diagram(regions['tree'])} {optional(regions['labels'])} {subgroup}"
                parts = f"({module}.{sight} _) ⟨{start}, .orbits []⟩ {parts} {_proof(regions['proof'])}"
                return Piece(module, f"Regions.sound {name} {parts}")
            uses = listed(f"({listed(spelled(p))}, {k})" for p, k in regions)
            return Piece("Counts", f"Counts.sound {name} ⟨{start}, .orbits {uses}⟩")
        case "orbit":
            packing = e["packing"]
            if packing:
                steps = listed(map(_packing_step, packing["steps"]))
                packing = f"⟨{whole(packing['n'])}, {family(packing['images'])}, {steps}⟩"
            parts = f"{located(e['point'])}, {', '.join(e['count'])}, {optional(packing)}"
            return Piece("Orbit", f"Orbit.sound {name} ⟨{parts}⟩")
    points = listed(f"({located(p)})" for p in e["points"])
    leaving = optional(None if e["leaving"] is None else element(e["leaving"]))
    return Piece("Counterexample", f"Counterexample.sound {name} ⟨{points}, {leaving}⟩")
