"""`chance` and `power` as commands: their input, output, files and exports."""

import io
import sys
from pathlib import Path

import pytest
import tomli_w

import exactretarget as er
from exactretarget.api import verified
from tests.exports.tools import AWKWARD, typeset
from tests.priors.cases import CANDY, STUDY, THIRDS, UNIFORM, blocks, candy, discounted, grid
from tests.support import PACMAN

MDP = {"criterion": "discounted", "discount": "gamma", "transitions": CANDY, "start": "start"}
KEYS = {"A": ["candy"], "B": ["wait"], "rule": "optimal", "mdp": MDP, "prior": UNIFORM, "parameters": {"gamma": "0.9"}}
FREE = '--set "parameters.gamma=0 < gamma < 1"'


@pytest.fixture
def ask(run):
    def written(command, keys=KEYS):
        Path("p.toml").write_text(tomli_w.dumps(keys), "utf-8")
        return run(command)

    return written


def test_chance_and_its_check(ask):
    done = ask("chance p.toml --json")
    expected = {"status": "exact", "B": "13/20", "A": "7/20", "tie": "0", "expected": {"B": "13/20", "A": "7/20"}}
    assert done.status == 0 and done.json.items() >= {**expected, "certificate": "p.chance.cert.json"}.items()
    assert ask("check p.chance.cert.json --problem p.toml --json").json.items() >= {"valid": True, **expected}.items()


def test_the_report_keeps_a_chance_apart_from_a_tendency(ask):
    done = ask("chance p.toml", {**PACMAN, "prior": THIRDS})
    assert done.out.startswith("Exact: the rule favours B with chance 13/27 ≈ 0.481481.")
    assert "chance(A) ≤ 1/3" in done.out and "trained agent" in done.out
    uneven = {**PACMAN, "prior": {**UNIFORM, "of": {"ghost": {"uniform": [0, 9]}}}}
    assert "implied" not in ask("chance p.toml --json", uneven).json


def test_power_needs_only_an_mdp_and_a_prior(ask):
    keys = {"mdp": {"criterion": "discounted", "discount": "0.9", "transitions": CANDY}, "prior": UNIFORM}
    assert ask("power p.toml --state start --state hug --json", keys).json["power"] == {
        "start": "881/1200",
        "hug": "1/2",
    }
    assert ask("check p.power.cert.json --problem p.toml", keys).status == 0
    for command in ("certify p.toml --rule optimal", "chance p.toml", "orbit p.toml --at=1,0,0,0,0"):
        assert "the keys A and B are missing" in ask(command, keys).err
    assert "Did you mean 'candy'" in ask("power p.toml --state candi", keys).err


def test_pieces_in_json(ask):
    (piece,) = ask(f"chance p.toml {FREE} --json").json["B"]
    assert piece == {"from": "0", "to": "1", "closed": [False, False], "value": "(gamma + 3)/6"}


def test_an_estimate_exits_3_and_writes_nothing(ask, folder):
    done = ask("chance p.toml --samples 1000 --json")
    assert done.status == 3 and (done.json["status"], done.json["certificate"]) == ("estimate", None)
    assert set(done.json["B"]) == {"estimate", "low", "high"} and not list(folder.glob("p.*.json"))
    assert ask("power p.toml --samples 100 -o x.json").status == 2


def test_bounds_exit_3(ask):
    keys = {"mdp": {"criterion": "discounted", "discount": "0.5", "transitions": grid(6)}, "prior": UNIFORM}
    done = ask("power p.toml --state c0_0 --timeout 0.2", keys)
    assert done.status == 3 and "Bounds only: POWER at c0_0 is between" in done.out and "--samples" in done.out


def test_a_result_that_says_less_replaces_no_certificate(ask, folder):
    ask("power p.toml")
    before = (folder / "p.power.cert.json").read_bytes()
    assert ask("power p.toml --state hug --json").json["certificate"] == "p.power.partial.cert.json"
    assert (folder / "p.power.cert.json").read_bytes() == before
    (folder / "notes.txt").write_text("mine")
    assert ask("power p.toml -o notes.txt").status == 2 and (folder / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("prior", "space", "words"),
    [
        ({"each": {"uniform": [1, 1]}}, {}, "prior.each: uniform: the range from 1 to 1 is empty"),
        ({"each": {"values": [0, 1], "weights": [0.5, 0.4]}}, {}, "prior.each: weights: they sum to 9/10"),
        ({"each": {"values": [0, 1], "weights": [2, -1]}}, {}, "weights of at least 0"),
        ({"each": {"beta": [0.5, 1]}}, {}, "prior.each: beta: found 1/2, expected a whole number"),
        ({"each": {"unifrom": [0, 1]}}, {}, "Did you mean 'uniform'"),
        ({"each": {"uniform": [0, 1], "beta": [1, 1]}}, {}, "exactly one of"),
        ({"of": {"ghost": {"uniform": [0, 1]}}}, {}, "says nothing of apple"),
        ({**UNIFORM, "of": {"gost": {"uniform": [0, 1]}}}, {}, "prior.of.gost: unknown outcome"),
        (UNIFORM, {"each": "x >= 0.01"}, "outside space.each"),
        (UNIFORM, {"where": "ghost + apple <= 1.99"}, "outside space.where"),
        (THIRDS, {"where": "ghost + apple != 4"}, "outside space.where"),
        (UNIFORM, {"grid": [0, 1]}, "outside space.grid"),
        (THIRDS, {"grid": [0, 1]}, "outside space.grid"),
        (THIRDS, {"distinct": True}, "outside space.distinct"),
        (THIRDS, {"orbit": [0, 1, 2]}, "outside space.orbit"),
    ],
)
def test_a_bad_prior_is_named(ask, prior, space, words):
    done = ask("chance p.toml", {**PACMAN, "prior": prior, "space": space})
    assert done.status == 2 and words in done.err


def test_a_boundary_has_no_mass():
    space = {"each": "0 < x < 1", "where": "a_1 != b_1 and a_1 + b_2 < 2", "distinct": True}
    assert er.chance(blocks(1, 2, "optimal", space=space)).exact


def test_without_a_prior_it_says_how_to_add_one(ask):
    assert "Add [prior]" in ask("chance p.toml", PACMAN).err


@pytest.mark.parametrize(
    ("command", "start"),
    [
        (f"chance p.toml {FREE} --plot x.svg", b"<?xml"),
        ("chance p.toml --samples 50 --plot x.pdf", b"%PDF"),
        ("power p.toml --plot x.png", b"\x89PNG"),
    ],
)
def test_a_plot_replaces_only_our_own(ask, folder, command, start):
    assert ask(command).status == ask(command).status != 2
    picture = folder / command.rpartition(" ")[2]
    assert picture.read_bytes().startswith(start)
    picture.write_bytes(picture.read_bytes() + b"edited")
    assert ask(command).status == 2


def test_a_plot_is_refused_before_the_search(ask, folder, monkeypatch):
    assert ".svg, .png or .pdf" in ask("chance p.toml --plot x.jpg").err
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    assert ".[plot]" in ask("chance p.toml --plot x.png").err and not list(folder.glob("p.*.json"))


def test_a_grid_is_drawn_as_one_and_an_estimate_says_so():
    axes = er.power(discounted(grid(4), "0.9"), samples=50).plot().axes[0]
    assert axes.images[0].get_array().shape == (4, 4) and "Estimate" in axes.get_title()


def awkward():
    transitions = {name: [name, AWKWARD[0]] for name in AWKWARD[:3]} | {"$x^$": ["$x^$"]}
    return er.power(discounted(transitions, "1/2"))


EXPORTED = {
    "cells": lambda: er.chance(candy("0.9")),
    "pieces": lambda: er.power(discounted(STUDY), ["l_sw", "l_left"]),
    "atoms": lambda: er.chance(blocks(1, 2, {"name": "boltzmann", "temperature": 1}, THIRDS)),
    "best": lambda: er.chance(blocks(2, 1000, "optimal")),
    "boxes": lambda: er.chance(blocks(1, 1, {"formula": {"A": "a_1 ** 2", "B": "log(b_1)"}}), timeout=0.1),
    "awkward": awkward,
}


def test_names_stay_text():
    found = awkward()
    assert "<b>" not in er.export(found.certificate, "html") + found._repr_html_()
    found.plot().savefig(io.BytesIO())


@pytest.mark.tools
@pytest.mark.parametrize("name", EXPORTED)
def test_the_latex_export_compiles(name, tmp_path):
    typeset(er.export(EXPORTED[name]().certificate, "latex"), tmp_path)


def test_the_exports_show_the_values_or_refuse_by_name():
    certificate = er.chance(candy("0.9")).certificate
    assert "13/20" in er.export(certificate, "html") and r"\tfrac{13}{20}" in er.export(certificate, "latex")
    with pytest.raises(er.InputError, match="has no smtlib export"):
        er.export(certificate, "smtlib")
    answer = verified.confirm(Path("never run"), bytes(certificate))
    assert answer.status == "unconfirmed" and "prior" in answer.unconfirmed[0]
