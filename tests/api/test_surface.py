"""What the manual shows is promised to users for good. Add to it; never remove or rename."""

import inspect
import re

import pytest

import exactretarget as er
from exactretarget.cli.main import app
from tests.support import ROOT, case

SIGNATURES = {
    "load": "path, *, rule=None, set=None",
    "certify": "problem, *, n=None, claim='retargetable', timeout=30, executor=None",
    "check": "certificate, *, problem=None, rule=None",
    "orbit": "problem, at=None, *, executor=None",
    "export": "certificate, to",
    "chance": "problem, *, timeout=30, samples=None",
    "power": "problem, states=None, *, timeout=30, samples=None",
    "sweep": "problem, vary=None, *, over=None, n=None, claim='retargetable', timeout=30, executor=None",
    "Certificate": "data",
    "Problem": "*, outcomes=None, A=None, B=None, other=None, options=None, multiplicity=None, parameters=None, "
    "rule=None, space=None, group=None, mdp=None, witnesses=None, prior=None, title=None",
}
RULES = {
    "Optimal": "",
    "AntiOptimal": "",
    "FracOptimal": "",
    "Uniform": "",
    "Boltzmann": "temperature",
    "Satisfice": "threshold",
    "BestOfK": "k",
    "Quantilizer": "q, base=None",
    "Stubborn": "choice",
    "Bandit": "epsilon, trials, explore='others', initial=0",
    "Table": "file",
    "Formula": "formula",
}
FLAGS = {
    "certify": "--n --claim --rule --set -o --force --timeout --jobs --scheduler --json",
    "check": "--problem --rule --set --lean --json",
    "orbit": "--at --cosets --rule --set --jobs --scheduler --json",
    "export": "--to -o --force",
    "paper": "-o --lean --force --json",
    "chance": "--rule --set -o --force --timeout --samples --plot --json",
    "power": "--state --set -o --force --timeout --samples --plot --json",
    "sweep": "--vary --over --n --claim --rule --set -o --force --plot --timeout --jobs --scheduler --json",
    "example": "",
    "": "--version",
    "import gymnasium": "--set --start -o --force",
    "import dot": "--start --chance --ignore --chance-nodes --no-chance-nodes -o --force",
}
OTHER_NAMES = [
    "rules",
    "Result",
    "Orbit",
    "Chance",
    "Power",
    "Estimate",
    "Sweep",
    "InputError",
    "InvalidCertificate",
    "NotChecked",
]
RESULT = "verdict claim n degree tendency assumptions distributions"
LINES = {
    "certify pacman.toml": f"{RESULT} certificate notes input",
    "check pacman.cert.json": f"valid {RESULT} input",
    "check pacman.toml": "valid reason input",
    "orbit pacman.toml --at=1,2,3": "size B A tie ratio assumptions input",
    "orbit pacman.toml --at=1,2,3 --cosets": "size B A tie ratio assumptions stabiliser symmetries cosets input",
    "paper C.8": "id status evidence scope lean statement repair repair_evidence remark tables certificates",
    "sweep pacman.toml --vary rule=optimal --jobs 1": "rows folder notes input",
    "certify bad-1.toml": "error input",
}


def signature(thing):
    bare = [p.replace(annotation=p.empty) for p in inspect.signature(thing).parameters.values()]
    return str(inspect.Signature(bare))[1:-1]


def public(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def test_names_and_signatures():
    assert set(er.__all__) == {*SIGNATURES, *OTHER_NAMES}
    assert {name: signature(getattr(er, name)) for name in SIGNATURES} == SIGNATURES
    assert {name: signature(getattr(er.rules, name)) for name in er.rules.__all__} == RULES
    assert issubclass(er.InputError, ValueError) and issubclass(er.InvalidCertificate, ValueError)
    assert not issubclass(er.NotChecked, er.InvalidCertificate)


def test_the_manual_shows_each_name_and_flag():
    pages = "python.md", "commands.md", "sweeps.md", "priors.md", "problem-files.md"
    manual = "".join((ROOT / "docs" / page).read_text("utf-8") for page in pages)
    written = " ".join([*SIGNATURES, *SIGNATURES.values(), *RULES, *RULES.values(), *FLAGS.values(), *LINES.values()])
    pinned = {*OTHER_NAMES, *re.findall(r"[\w-]+", re.sub("=[^,]*?(?=,| |$)", "", written))}
    assert pinned - set(re.findall(r"[\w-]+", manual)) == set()


def test_attributes():
    problem = case("pacman")
    result = er.certify(problem)
    assert public(result) == {
        *RESULT.split(),
        "permutations",
        "images",
        "sizes",
        "generic",
        "hyperplanes",
        "parameters",
        "bounded_at",
        "counterexample",
        "orbits",
        "notes",
        "witnesses",
        "certificate",
    }
    assert (result.degree.lower, result.degree.upper, result.tendency.lower, result.tendency.upper) == (2, 2, 2, 2)
    assert public(er.orbit(problem, [1, 2, 3])) == {
        "size",
        "B",
        "A",
        "tie",
        "ratio",
        "assumptions",
        "stabiliser",
        "cosets",
    }
    assert public(er.orbit(problem, [1, 2, 3]).cosets[0]) == {"representative", "size", "winner"}
    assert public(problem) == {"space", "group", "symmetries", "wins"}
    assert (public(problem.space), public(result.certificate)) == ({"to_sympy"}, {"save"})


@pytest.mark.parametrize("name", FLAGS)
def test_commands_and_flags(name):
    command = app
    for word in name.split():
        command = command.commands[word]
    assert set(FLAGS[name].split()) <= {flag for p in command.params for flag in (*p.opts, *p.secondary_opts)}


@pytest.mark.parametrize("command", LINES)
def test_json_keys(run, command):
    run("certify pacman.toml")
    assert list(run(f"{command} --json").json) == LINES[command].split()
