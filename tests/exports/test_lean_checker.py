"""`check --lean`: the checker that is proved in Lean, against the stored certificates and the Python kernel."""

import contextlib
import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

import exactretarget as er
from exactretarget.api import verified
from exactretarget.errors import InputError
from exactretarget.exports.lean import build, theory
from exactretarget.formats.certificates import is_about_a_prior
from exactretarget.kernel.limits import Refused
from tests.exports import random_certificates
from tests.exports.test_symbolic_reports import GENERIC
from tests.exports.tools import tool, with_lean
from tests.kernel import documents as doc
from tests.kernel.mutants import accepts, is_true, mutants, restated
from tests.kernel.seeds import SEEDS
from tests.stored.test_corpus import entries
from tests.support import ROOT, case

STORED = sorted([*ROOT.glob("proofs/**/*.cert.json"), *ROOT.glob("tests/stored/format-*/*.cert.json")])
STRIDE = 11  # of the mutants, every so many are tried
ESCAPES = ["sorry", "axiom", "native_decide", "partial", "unsafe", "opaque", "implemented_by", "extern", "csimp"]
ESCAPES += ["skipKernelTC"]
# The valid entries of the corpus that Lean may leave unconfirmed, as docs/lean.md lists them.
GAPS = re.compile(r"valid/(large/|case/optimal/loops/1$)")
PITS = ROOT / "proofs" / "C.9-pits.cert.json"

LARGE_BANDIT = doc.certificate(
    13, doc.domination(doc.APPLE), doc.orbit([1] + [0] * 12), rule=doc.bandit(100, "1/2", "all")
)


def answer(program, document):
    return verified.confirm(program, json.dumps(document).encode())


def escapes(source):
    """The words by which compiled code may differ from what is proved, or a proof be skipped."""
    code = re.sub(r"""/-.*?-/|'\\?.'|"(?:[^"\\\n]|\\.)*"|--[^\n]*""", "", source, flags=re.DOTALL)
    return re.findall(rf"\b({'|'.join(ESCAPES)})\b", code)


def test_the_sources_have_no_way_round_the_proof():
    sources = build.sources()
    assert {"Main.lean", "Spec.lean", "Checker/Mdp/Unlisted.lean"} <= sources.keys()
    assert {name: found for name, data in sources.items() if (found := escapes(data.decode()))} == {}
    assert not re.search(r"^(theorem|example|import)\b", theory.source("Spec"), re.MULTILINE)


@pytest.mark.parametrize("word", ESCAPES)
def test_the_search_for_escapes_reads_code_and_nothing_else(word):
    assert escapes(f"""/- a -/ def q := '"'\n@[{word} x] def s := "b" /- c -/""") == [word]
    assert escapes(f"""def q := ('"', by {word}, "b")""") == [word]
    assert escapes(f'/- {word}\n-/ def s := "\\" {word}" -- {word}') == []


def test_without_lean_it_says_how_to_get_it(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = run(f"check {PITS} {PITS} --lean --json")
    assert done.status == 2 and "conda-forge lean4" in done.err and "conda-forge lean4" in done.json["error"]


def test_a_problem_file_is_not_passed_over(run):
    done = run(f"check {PITS} --lean --problem pacman.toml")
    assert done.status == 2 and "reads only the certificate" in done.err


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
@pytest.mark.parametrize("script", ["exit 0", "exit 1", "kill -9 $$", """echo '{"status": "confirmed"}'; exit 1"""])
def test_a_checker_that_stops_neither_confirms_nor_refuses(script, tmp_path):
    (path := tmp_path / "checker").write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    assert verified.confirm(path, PITS.read_bytes()).status == "unconfirmed"


@with_lean
def test_the_command_gives_each_status(program, run, folder):
    done = run(f"check {PITS} --lean")
    assert (done.status, done.err) == (0, "")
    assert all(words in done.out for words in ("confirmed by Lean", "f(X)", "tendency <= 1", "the decoder"))
    assert run(f"check {PITS} --lean --json").json["confirmed"] == ["degree <= 1", "tendency <= 1"]

    document = json.loads(PITS.read_bytes())
    document["evidence"][0]["count"][0] = "2"
    (folder / "false.json").write_text(json.dumps(document))
    done = run("check false.json --lean --json")
    assert (done.status, done.json["status"], done.json["confirmed"]) == (1, "refused", [])
    assert "orbit: the count is 3" in run("check false.json --lean").out

    (folder / "large.json").write_text(json.dumps(restated(LARGE_BANDIT)))
    done = run("check large.json --lean --json")
    assert done.status == 3 and "degree >= 1" in done.json["confirmed"]
    assert "a large bandit" in done.json["unconfirmed"][0] and "tendency <= 12" in done.json["unconfirmed"]

    done = run(f"check {ROOT}/tests/stored/format-1/tabulated.cert.json --lean --json")
    assert done.status == 0 and "migration" in done.json["trusted"][-1] and "function" in done.json["assumptions"][0]
    assert run("check missing.json --lean").status == 2

    done = run(f"check {ROOT}/tests/stored/format-2/softmax.cert.json --lean --json")
    assert ["states", "retargetable with n = 1: proved"] in done.json["problem"]
    assert "ExpLaws" in done.json["assumptions"][-1]


@with_lean
def test_the_command_refuses_what_only_the_kernel_does(program, run, folder):
    """Lean finds an MDP's policies itself, and reads none of the certificate's."""
    document = json.loads(bytes(er.certify(case("gamble")).certificate))
    document["problem"]["policies"].pop()
    (folder / "short.json").write_text(json.dumps(document))
    done = run("check short.json --lean --json")
    assert answer(program, document).status == "confirmed"
    assert (done.status, done.json["confirmed"]) == (1, []) and "Python kernel" in done.json["reason"]


def stating(document, verdict, bound, **keys):
    both = {"lower": bound, "upper": bound}
    return document | {"verdict": verdict, "degree": both, "tendency": both, **keys}


FORK = [[{1: 1}, {2: 1}], [{1: 1}], [{2: 1}]]  # from the start to one of two loops
GAP, START = doc.form({1: 1, 2: -1}), doc.form({0: 1})
M, T = ["outcome", 6], ["outcome", 7]
OUTSIDE_THE_FORMAT = {
    "in no size": stating(  # the tendency is 2, and t is at most 3/2
        doc.certificate(
            6,
            doc.blocks(2, [0, 3]),
            doc.orbit([1, 0, 0, 1, "3/2"], (2, 1, 0)),
            inhabitant=doc.point([0, 0, 0, 1, 1]),
            outcomes=[["stay", M], ["leave", ["*", "2", M]]],
            options=[doc.plain(0, 3, "A"), doc.plain(3, 3, "B")],
            parameters=[["m", ["=>", doc.form({0: 1}, -1)]], ["t", doc.between((1, 1), (3, 2), closed=True)]],
        ),
        "refuted",
        "2",
        n=[T, "1"],
    ),
    "A or B has no option": stating(  # no policy stays at the start, so A never wins
        doc.certificate(
            3, doc.orbit([0, -1, 0], (0, 1, 2)), options=[], mdp=doc.mdp(FORK, "average", "destination", [0], [1])
        ),
        "refuted",
        "0",
    ),
    "boundary of the space": stating(  # A always wins, on a Θ that one hyperplane holds
        doc.certificate(
            3,
            doc.never_wins(
                doc.tree([GAP], ["<", 0, "B", "tie"], [">", 0, "A", 0]), doc.proof([START], ["generic", 0], doc.DONE)
            ),
            inhabitant=doc.point([0, 1, 0]),
            options=[doc.named("a", {1: 1}, "A"), doc.named("b", {2: 1}, "B")],
            policies=[[0, None], [1, None]],
            rule=doc.score(["greatest", "X", doc.U]),
            space=doc.space("generic", where=["all", [["=", START], [">", GAP]]]),
            mdp=doc.mdp(FORK, "average", "first-action", [0], [1]),
        ),
        "proved",
        "inf",
    ),
    "a discount above 0": stating(  # POWER divides by it
        doc.certificate(
            3,
            doc.SUBSET,
            options=[doc.named("zero", {}, "both")],
            mdp=doc.mdp(FORK, "discounted", "start", [0], [1], discount="0"),
        ),
        "proved",
        "inf",
    ),
}


@with_lean
@pytest.mark.parametrize("cause", OUTSIDE_THE_FORMAT)
def test_lean_refuses_a_problem_on_which_its_specification_would_mislead(program, cause):
    found = answer(program, OUTSIDE_THE_FORMAT[cause])
    assert found.status == "refused" and cause in found.reason and not accepts(OUTSIDE_THE_FORMAT[cause])


@with_lean
@pytest.mark.parametrize(
    "change", [{"space": {"generic": True}}, {"B": ["stay", "leave"]}], ids=["generic", "A never wins"]
)
def test_a_lower_bound_that_grows_is_confirmed(program, change):
    sizes = {"outcomes": {"stay": "m", "leave": "k * m"}, "parameters": {"m": "m >= 1", "k": "k >= 1"}}
    keys = {**sizes, "A": ["stay"], "B": ["leave"], "rule": "optimal", **change}
    found = verified.confirm(program, bytes(er.certify(er.Problem(**keys), n="k").certificate))
    assert "degree >= k at every size" in found.confirmed


@with_lean
def test_every_stored_certificate_is_confirmed(program):
    """All but those of chances and POWER, which Spec.lean does not define."""
    for path in STORED:
        found = verified.confirm(program, data := path.read_bytes())
        if is_about_a_prior(json.loads(data)):
            assert found.status == "unconfirmed" and "chances and POWER" in found.unconfirmed[0]
        else:
            assert found.status == "confirmed", (path, found.reason, found.unconfirmed)
    assert len(STORED) > 100


@with_lean
def test_the_corpus_is_never_judged_wrongly(program):
    seen = Counter()
    for entry in [entry for entry in entries() if not entry["slow"]][::3]:
        status = verified.confirm(program, entry["certificate"].encode()).status
        assert status != ("refused" if entry["expect"] == "valid" else "confirmed"), entry["name"]
        assert status == "confirmed" or entry["expect"] != "valid" or GAPS.match(entry["name"]), entry["name"]
        seen[status] += 1
    assert min(seen["confirmed"], seen["refused"]) > 100


@with_lean
@pytest.mark.parametrize("kind", random_certificates.PROBLEMS)
def test_lean_confirms_random_certificates(program, kind):
    found = {seed: verified.confirm(program, data) for seed, data in random_certificates.certificates(kind, range(32))}
    assert {seed: (x.reason, x.unconfirmed) for seed, x in found.items() if x.status != "confirmed"} == {}
    assert sum(bool(x.confirmed) for x in found.values()) > 12


@with_lean
@pytest.mark.parametrize(
    "blocks", [{}, {"outcomes": {"stay": 1, "go": "m"}, "parameters": {"m": "m >= 1"}}], ids=["listed", "free size"]
)
def test_a_tie_bounds_nothing_for_almost_every_parameter(program, blocks):
    """A wins on the whole orbit of a constant θ, but the rule is retargetable once ties are left out."""
    rule = {"formula": {"A": "max(A) >= max(B)", "B": "max(B) > max(A)"}}
    keys = {"outcomes": ["stay", "go"], "A": ["stay"], "B": ["go"], "rule": rule} | blocks
    document = json.loads(bytes(er.certify(er.Problem(**keys)).certificate))
    assert "tendency <= 0" in answer(program, document).confirmed
    document["problem"]["space"]["kind"] = "generic"
    found = answer(program, document)
    assert not accepts(document) and found.status != "confirmed" and not found.confirmed


@with_lean
@pytest.mark.parametrize("rule", ["uniform", {"name": "best-of-k", "k": 2}], ids=["uniform", "by rank"])
def test_the_best_case_on_vast_blocks_weighs_each_side(program, rule):
    keys = {"outcomes": {"stay": 2, "leave": 10**9}, "A": ["stay"], "B": ["leave"], "rule": rule}
    document = json.loads(bytes(er.certify(er.Problem(**keys)).certificate))
    assert answer(program, document).confirmed == ["A never wins"]
    stay, leave = document["problem"]["options"]
    stay["side"], leave["side"] = "B", "A"
    assert not accepts(document) and not answer(program, document).confirmed


@with_lean
def test_a_hyperplane_is_left_out_only_of_a_generic_space(program):
    document = json.loads(bytes(er.certify(er.Problem(**GENERIC)).certificate))
    assert answer(program, document).status == "confirmed"
    document["problem"]["space"]["kind"] = "reals"
    assert "the step generic needs a generic space" in answer(program, document).reason


@with_lean
def test_damaged_text_is_refused(program):
    data = json.dumps(json.loads(PITS.read_bytes())).encode()
    damaged = [data[:end] for end in range(0, len(data), 7)] + [data + b"x", data + b"\0", b"[" * 100_000]
    for title in (rb'"\ud800"', rb'"\x"', b'"\xff"', b'"\n"', b'"", "title": ""', b"NaN"):
        damaged.append(re.sub(rb'(?<="title": )"[^"]*"', lambda _, title=title: title, data))
    damaged += [data.replace(b'"version": 2', b'"version": ' + x) for x in (b"2.0", b"2e0", b"02", b'"2"', b"3")]
    assert {verified.confirm(program, text).status for text in damaged} == {"refused"}
    assert verified.confirm(program, b"\xef\xbb\xbf" + data).status == "confirmed"


@with_lean
def test_a_name_comes_back_as_it_is(program):
    document, name = json.loads(PITS.read_bytes()), '"\\/\n\t↓😀'
    document["problem"]["outcomes"][0] = name
    for escaped in (True, False):
        found = verified.confirm(program, json.dumps(document, ensure_ascii=escaped).encode())
        assert found.problem[0][1].startswith(f"«{name}»")
    document["problem"]["outcomes"][0] = "u1"  # as the first reduction's variable is printed
    assert answer(program, document).problem[0][1].startswith("«u1»")


def versions(mutant):
    """As it stands, and stating what the kernel makes of it."""
    yield mutant
    with contextlib.suppress(Refused, LookupError, TypeError, ValueError):
        if (again := restated(mutant)) != mutant:
            yield again


@with_lean
@pytest.mark.parametrize("name", SEEDS)
def test_lean_and_the_kernel_agree_on_mutants(program, name):
    """Lean may prove a true bound from evidence that the kernel refuses, since it needs no labels or policies."""
    seed = restated(SEEDS[name])
    first = answer(program, seed)
    assert first.status == "confirmed", (first.reason, first.unconfirmed)
    seen = Counter()
    for mutant in list(mutants(seed, 20))[::STRIDE]:
        for document in versions(mutant):
            found, accepted = answer(program, document), accepts(document)
            assert not (found.status == "refused" and accepted), (found.reason, json.dumps(document))
            if found.status == "confirmed" and not accepted:
                assert is_true(document), json.dumps(document)
            seen[found.status, accepted] += 1
    assert seen["refused", False] > seen["confirmed", False]


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """The package with its real guard, round a one-line theorem."""
    tool("lean")
    (package := tmp_path / "package" / "Checker").mkdir(parents=True)
    for name in ("lakefile.toml", "lake-manifest.json", "Checker.lean"):
        shutil.copy(theory.FOLDER / name, package.parent)
    (package.parent / "Spec.lean").touch()
    (package / "ExportWhole.lean").touch()
    (package.parent / "Main.lean").write_text("import Checker\ndef main : IO Unit := pure ()\n")
    monkeypatch.setattr(theory, "FOLDER", package.parent)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def write(proof, before=""):
        theorem = f"theorem ExactRetarget.Checker.check_sound (p : Prop) : p ∨ ¬p := {proof}"
        (package / "Check.lean").write_text(f"{before}\n{theorem}\n", "utf-8")

    return write


@with_lean
@pytest.mark.parametrize(
    ("proof", "before", "named"), [("sorry", "", "sorryAx"), ("no.elim", "axiom no : False", "no")]
)
def test_the_guard_stops_the_build(stand_in, tmp_path, proof, before, named):
    stand_in(proof, before)
    with pytest.raises(InputError, match=rf"did not build.*depends on axioms: \[{named}\]"):
        build.program(print)
    assert [path.name for path in (tmp_path / "cache").rglob("*") if path.is_file()] == ["lock"]


@with_lean
def test_concurrent_runs_share_a_build_until_a_source_changes(stand_in):
    stand_in("Classical.em p")
    said = []
    with ThreadPoolExecutor(3) as pool:
        (built,) = set(pool.map(build.program, [said.append] * 3))
    assert sum(line.startswith("Building") for line in said) == 1 and any("Built Main" in line for line in said)
    assert subprocess.run([built], check=False).returncode == 0
    stand_in("sorry")
    with pytest.raises(InputError):
        build.program(print)
