"""Everything here is promised to users for good. Add to it; never remove or rename."""

import inspect

import pytest
import typer

import exactretarget as er
from exactretarget.cli.main import app
from tests.support import case

SIGNATURES = {
    "load": "path, *, rule=None",
    "certify": "problem, *, n=None, claim='retargetable', timeout=30, executor=None",
    "check": "certificate, *, problem=None, rule=None",
    "orbit": "problem, at=None, *, executor=None",
    "export": "certificate, to",
    "Certificate": "data",
    "Problem": "*, outcomes=None, A=None, B=None, other=None, options=None, multiplicity=None, rule=None, space=None, "
    "group=None, mdp=None, title=None",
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
}
FLAGS = {
    "certify": "--n --claim --rule --output -o --force --timeout --jobs --scheduler --json",
    "check": "--problem --rule --json",
    "orbit": "--at --rule --jobs --scheduler --json",
    "export": "--to --output -o --force",
    "paper": "--output -o --force --json",
    "example": "",
    "import gymnasium": "--set --start --output -o --force",
    "import dot": "--start --chance --ignore --chance-nodes --output -o --force",
}
RESULT = "verdict claim n degree tendency assumptions distributions"
LINES = {
    "certify pacman.toml": f"{RESULT} certificate notes input",
    "check pacman.cert.json": f"valid {RESULT} input",
    "check pacman.toml": "valid reason input",
    "orbit pacman.toml --at=1,2,3": "size B A tie ratio assumptions input",
    "paper C.8": "id status evidence statement repair repair_evidence remark tables certificates",
    "certify bad-1.toml": "error input",
}


def signature(thing):
    bare = [p.replace(annotation=p.empty) for p in inspect.signature(thing).parameters.values()]
    return str(inspect.Signature(bare))[1:-1]


def public(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def test_names_and_signatures():
    assert set(er.__all__) == {*SIGNATURES, "rules", "Result", "Orbit", "InputError", "InvalidCertificate"}
    assert {name: signature(getattr(er, name)) for name in SIGNATURES} == SIGNATURES
    assert {name: signature(getattr(er.rules, name)) for name in er.rules.__all__} == RULES
    assert issubclass(er.InputError, ValueError) and issubclass(er.InvalidCertificate, ValueError)


def test_attributes():
    problem = case("pacman")
    result = er.certify(problem)
    assert public(result) == {*RESULT.split(), "permutations", "notes", "certificate"}
    assert result.degree._fields == ("lower", "upper")
    assert public(er.orbit(problem, [1, 2, 3])) == {"size", "B", "A", "tie", "ratio", "assumptions"}
    assert (public(problem), public(problem.space), public(result.certificate)) == ({"space"}, {"to_sympy"}, {"save"})


def flags(command, path=()):
    if not hasattr(command, "commands"):
        return {" ".join(path): " ".join(flag for p in command.params for flag in p.opts if flag.startswith("-"))}
    return {
        key: found for name, child in command.commands.items() for key, found in flags(child, (*path, name)).items()
    }


def test_commands_and_flags():
    assert flags(typer.main.get_command(app)) == FLAGS


@pytest.mark.parametrize("command", LINES)
def test_json_keys(run, command):
    run("certify pacman.toml")
    assert list(run(f"{command} --json").json) == LINES[command].split()
