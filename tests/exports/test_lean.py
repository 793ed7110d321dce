"""The Lean export: what it states, and what Lean makes of it."""

import json
import re

import pytest

import exactretarget as er
from exactretarget.exports.lean import blocks, theory
from tests.cases.rules import closest_to_seven, first_best
from tests.exports.samples import best, by_mixtures, formula, sample
from tests.exports.test_lean_checker import LARGE_BANDIT
from tests.exports.test_symbolic_reports import GENERIC, SIZED
from tests.exports.tools import AWKWARD, OWN, lean, own_part, with_lean
from tests.kernel.mutants import restated
from tests.stored.test_corpus import entries
from tests.support import OPEN, PACMAN, ROOT, case, document, problem

NAMES = [*AWKWARD, "/-", "x\rtheorem injected : False := sorry"]
HOSTILE = {
    "title": " ".join(NAMES),
    "outcomes": NAMES,
    "A": NAMES[:1],
    "B": ["-/ apple", *NAMES[1:3]],
    "options": {"-/ apple": {NAMES[3]: "1/2", NAMES[4]: "1/2"}},
    "rule": "optimal",
}
BLOCKS = {"outcomes": {"stay": 2, "leave": 7}, "A": ["stay"], "B": ["leave"], "rule": "frac-optimal"}
HOSTILE_BLOCKS = {**BLOCKS, "title": HOSTILE["title"], "outcomes": {"stay": 500, "leave": 1500}}
BANDIT = {"name": "bandit", "epsilon": "1/2", "trials": 3}
SUBSET = {**OPEN, "A": ["ghost"], "B": ["ghost", "apple"], "rule": {"name": "best-of-k", "k": 3}}


def never(X, u):
    return max(u.values()) if "apple" in X else u["ghost"]


def export(given, **question):
    return er.export(er.certify(problem(given), **question).certificate, to="lean")


def from_corpus(name):
    (text,) = (entry["certificate"] for entry in entries() if entry["name"] == name)
    return er.export(er.Certificate(text.encode()), to="lean")


def code(text):
    """What Lean reads of the part after the checker."""
    return re.sub(r"(?m)/--.*-/$|--.*$", "", text.partition(OWN)[2])


def stated(text):
    found = re.findall(r"(?m)^theorem (\w+) : (.*) :=$", text.partition("/-! # The results -/")[2])
    return {name: re.sub(r"\w+\.Satisfies \((.*)\)", r"\1", statement) for name, statement in found}


def header(text):
    return " ".join(text.partition("\n\n")[0].replace("\n--", " ").split())


def trusting(text):
    """The theorems whose guard allows native_decide."""
    return set(re.findall(r"(?m)^/-- info: '(\w+)' depends on axioms: .*native_decide", text))


def test_states_the_claim_and_every_bound():
    text = export("pacman")
    assert stated(text) == {
        "claim": ".degreeAtLeast 1",
        "degree_lower": ".degreeAtLeast 2",
        "degree_upper": ".degreeAtMost 2",
        "tendency_lower": ".tendencyAtLeast 2",
        "tendency_upper": ".tendencyAtMost 2",
    }
    assert "left out" not in header(text).lower() and "kernel checks all of it" in header(text)


def test_holds_only_the_modules_that_it_needs():
    assert "def Fractional.check" not in export("pacman") and "def parse" not in export("pacman")
    assert not re.search(r"(?m)^import (?!Std\.)", export("observations", n=1))


def test_the_modules_keep_one_order():
    some, every = (re.findall(r"(?m)^section -- (\S+)$", export(given)) for given in ("per-orbit", HOSTILE_BLOCKS))
    assert 10 < len(some) < len(every) and some == [module for module in every if module in some]


def test_says_which_theorems_trust_the_compiler():
    text = export({**BLOCKS, "space": {"orbit": list(range(9))}})
    assert "claim" in stated(text) and trusting(text) == {"degree_upper", "tendency_upper"}
    assert re.search("trusts Lean's compiler .* for: degree_upper, tendency_upper", header(text))


def test_names_the_bounds_that_it_leaves_out():
    text = er.export(er.Certificate(json.dumps(restated(LARGE_BANDIT)).encode()), "lean")
    assert stated(text)["degree_lower"] == ".degreeAtLeast 1" and "degree_upper" not in stated(text)
    assert "degree_upper: The rule is not 13-retargetable. Left out because the bandit has too many" in header(text)


def test_names_the_assumptions():
    traced = export(case("pacman-distinct", first_best))
    assert "first_best agrees with the traced decision tree" in header(traced)
    assert "the options are those of the MDP" in header(export("gamble"))
    assert "Assumption" not in header(er.export(sample("large-grid").certificate, "lean"))


def test_an_undecided_claim_is_no_theorem():
    value = document("pacman", n=2)
    unbounded = {"lower": "2", "upper": "inf"}
    evidence = [piece for piece in value["evidence"] if piece["kind"] == "domination"]
    value |= {"n": "3", "verdict": "undecided", "degree": unbounded, "tendency": unbounded, "evidence": evidence}
    text = er.export(er.Certificate(json.dumps(value).encode()), to="lean")
    assert "is undecided" in header(text) and "claim" not in stated(text)
    assert stated(text)["degree_lower"] == ".degreeAtLeast 2"

    nothing = {"lower": "0", "upper": "inf"}
    value |= {"degree": nothing, "tendency": nothing, "evidence": []}
    assert "proves nothing" in header(er.export(er.Certificate(json.dumps(value).encode()), to="lean"))


def test_names_stay_in_line_comments():
    text = export(HOSTILE, n=1)
    plain = {name: f"name{i}" for i, name in enumerate(NAMES)}
    options = {"mixed": {"name3": "1/2", "name4": "1/2"}}
    tame = {**HOSTILE, "outcomes": [*plain.values()], "A": ["name0"], "B": ["mixed", "name1", "name2"]}
    assert code(text) == code(export({**tame, "title": "", "options": options}, n=1))
    assert all(line.startswith("--") for line in text.partition("\n\n")[0].splitlines())
    for i, shown in enumerate([*AWKWARD[:-1], "two\\nlines", "/-"]):
        assert f"\n-- Coordinate {i}: {shown}\n" in text


def test_names_in_a_whole_certificate_stay_in_one_string():
    (string,) = re.findall(r'(?m)^  confirmed (".*")$', export(HOSTILE_BLOCKS, n=1))
    assert string.isascii() and json.loads(json.loads(string))["problem"]["title"] == HOSTILE["title"]


def test_the_package_ships_the_sources():
    assert theory.source("Checker.Export") == (ROOT / "proofs/lean/Checker/Export.lean").read_text("utf-8")
    assert f"def mostOutcomes : Nat := {blocks.MOST_OUTCOMES}\n" in theory.source("Checker.DecodeProblem")


NAMED = {
    "pacman": ("pacman", {}, ".degreeAtLeast 1"),
    "first-action": ("first-action", {"n": 4}, ".degreeAtLeast 4"),
    "shared-option": ("shared-option", {}, ".degreeAtLeast 1"),
    "cyclic-orbit": ("cyclic-orbit", {}, ".degreeAtMost 0"),
    "pacman-distinct": (case("pacman-distinct", first_best), {}, ".degreeAtLeast 1"),
}
BOX = {"each": "0 <= x <= 10", "where": ["ghost + apple + cherry <= 25", "0 <= 1"]}
OTHERS = {
    "names": (HOSTILE, {"n": 2}, ".degreeAtLeast 2"),
    "blocks": (BLOCKS, {"claim": "tendency", "n": "5/2"}, ".tendencyAtLeast (5 / 2)"),
    "lotteries": ("resources", {}, ".degreeAtLeast 1"),
    "subgroup": ("half-turn", {"claim": "simple"}, ".simple"),
    "table": ("table3", {"claim": "simple"}, ".simple"),
    "tabulated": ({**OPEN, "rule": first_best, "space": {"orbit": [-1, "1/2", 3]}}, {}, ".degreeAtLeast 1"),
    "counted": ("quantilizer-orbit", {"claim": "tendency", "n": "7/3"}, ".tendencyAtLeast (7 / 3)"),
    "guarded": ({**OPEN, "rule": closest_to_seven, "space": BOX}, {"claim": "simple"}, ".simple"),
    "maxima-and-like-outcomes": ({**OPEN, "rule": best}, {"n": 2}, ".degreeAtLeast 2"),
    "fixed": (
        {**OPEN, "parameters": {"t": "1/2"}, "rule": {"name": "satisfice", "threshold": "t"}},
        {"n": 2},
        ".degreeAtLeast 2",
    ),
    "subset": (SUBSET, {"n": "inf"}, ".neverA"),
    "uniform": ("pacman-uniform", {"claim": "simple"}, ".simple"),
    "stubborn": ({**OPEN, "rule": {"name": "stubborn", "choice": "apple"}}, {"n": 7}, ".degreeAtLeast 7"),
    "never-traced": ({**OPEN, "rule": never}, {"claim": "tendency", "n": "inf"}, ".neverA"),
    "never-listed": ({**PACMAN, "space": {"points": [[0, 1, 2], [1, 1, 1]]}}, {}, ".degreeAtLeast 1"),
    "not-every-n": ("pacman-satisficer", {"n": "inf"}, "∃ n, .degreeAtMost n"),
    "no-tendency": ("pacman-anti", {"claim": "tendency", "n": "5/2"}, "∃ n < (5 / 2), .tendencyAtMost n"),
    "not-closed": ("capped-cherry", {"claim": "simple"}, ".notSimple"),
    "not-simple": ("per-orbit", {"claim": "simple"}, ".notSimple"),
    "degree-zero": ("cyclic-orbit", {"claim": "simple"}, ".notSimple"),
}
# Lean's kernel alone confirmed each of these claims in release 119d865.
BY_KERNEL = pytest.mark.parametrize(("given", "question", "claim"), (NAMED | OTHERS).values(), ids=NAMED | OTHERS)
STORED = {path.name.removesuffix(".cert.json"): path for path in ROOT.glob("tests/stored/format-1/*.cert.json")}
REFUSED_BY_119D865 = {"bandit", "block-copies", "distribution", "fractional", "loops", "best-case", "closed", "family"}
REFUSED_BY_119D865 |= {"mdp-discounted", "never-wins", "region-packings"}
FURTHER = {
    "boltzmann": lambda: export("pacman-boltzmann"),
    "bandit": lambda: export({**OPEN, "rule": BANDIT}),
    "formula": lambda: export(formula("max(X)")),
    "distribution": lambda: export("mixture"),
    "regions": lambda: export("per-orbit"),
    "supplied tree": lambda: export("no-copies", n=1),
    "fractional": lambda: export("two-against-three", claim="tendency", n="3/2"),
    "by classes": lambda: export({**BLOCKS, "space": {"orbit": list(range(9))}}),
    "blocks": lambda: export(HOSTILE_BLOCKS),
    "free sizes": lambda: export(SIZED, n="k"),
    "generic": lambda: export(GENERIC),
    "witnesses beside a list": lambda: from_corpus("valid/loops/optimal/loops+census/1"),
    "function of a distribution": lambda: from_corpus("valid/python/python/census+packings/1"),
    "leaving an unlisted MDP's space": lambda: from_corpus("valid/unlisted/optimal/not-closed/1"),
    "uniform on vast blocks": lambda: from_corpus("valid/huge/uniform/best-case/1"),
    "by rank on vast blocks": lambda: from_corpus("valid/huge/quantilizer/best-case/1"),
    "mixtures": lambda: er.export(by_mixtures().certificate, "lean"),
    **{
        name: lambda name=name: er.export(sample(name).certificate, "lean")
        for name in (
            "any-threshold",
            "any-traced",
            "untraced-alone",
            "non-linear",
            "rotation-of-five",
            "power",
            "trained",
        )
    },
}


@BY_KERNEL
def test_states_the_claim_and_guards_the_axioms(given, question, claim):
    text = export(given, **question)
    assert stated(text)["claim"] == claim and "claim" not in trusting(text)
    assert not re.search(r"\b(sorry|admit|axiom|unsafe)\b", code(text))
    for name in stated(text).keys() - trusting(text):
        guard = f"'{name}' depends on axioms: [propext, Classical.choice, Quot.sound] -/\n#guard_msgs"
        assert f"{guard} (whitespace := lax) in #print axioms {name}\n" in text


@with_lean
@BY_KERNEL
def test_the_kernel_accepts(given, question, claim, built, tmp_path):
    done = own_part(export(given, **question), built, tmp_path)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("name", sorted(STORED.keys() - REFUSED_BY_119D865))
def test_a_stored_claim_needs_no_compiler(name):
    assert "claim" not in trusting(er.export(STORED[name], "lean"))


@pytest.mark.parametrize(
    "name",
    [
        "valid/huge/uniform/best-case/5",
        "valid/finite/frac-optimal/census+packings/2",
        "valid/simple/quantilizer/packings/1",
    ],
)
def test_what_the_kernel_confirmed_in_119d865_needs_no_compiler(name):
    assert not {"claim", "degree_lower", "tendency_lower"} & trusting(from_corpus(name))


def test_states_nothing_that_the_checker_cannot_confirm():
    text = from_corpus("valid/large/1000 copies/optimal/copies/1")
    assert "moves part of a block" in header(text) and "claim" not in stated(text)


@with_lean
@pytest.mark.parametrize("name", sorted(STORED))
def test_lean_accepts_a_stored_certificate(name, built, tmp_path):
    text = er.export(STORED[name], "lean")
    done = own_part(text, built, tmp_path)
    assert (done.returncode, done.stdout) == (0, "") and stated(text) and "left out" not in header(text)


@with_lean
@pytest.mark.parametrize("name", FURTHER)
def test_lean_accepts(name, built, tmp_path):
    text = FURTHER[name]()
    done = own_part(text, built, tmp_path)
    assert (done.returncode, done.stdout) == (0, "") and stated(text) and "left out" not in header(text)
    assert ("claim" in stated(text)) != ("is undecided" in header(text))


@with_lean
@pytest.mark.parametrize("given", ["pacman", HOSTILE_BLOCKS], ids=["some modules", "every module"])
def test_lean_accepts_a_whole_file(given, tmp_path):
    done = lean(export(given), tmp_path)
    assert (done.returncode, done.stdout) == (0, "")


@with_lean
@pytest.mark.parametrize(
    ("given", "old", "new"),
    [
        ("pacman", "moves [[0, 2]]", "moves [[0, 1]]"),
        (NAMED["pacman-distinct"][0], "moves [[0, 2]]", "moves [[0, 1]]"),
        ("pacman", ".degreeAtLeast 2", ".degreeAtLeast 3"),
        (HOSTILE_BLOCKS, "space.distinct := false", "space.distinct := true"),
    ],
    ids=["copies", "family", "bound", "another problem than the text's"],
)
def test_lean_rejects_a_corrupted_file(given, old, new, built, tmp_path):
    start, own = export(given).split(OWN)
    assert old in own
    done = own_part(start + OWN + own.replace(old, new), built, tmp_path)
    assert done.returncode == 1 and "decide" in done.stdout
