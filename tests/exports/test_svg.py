"""Figures as files, and the layout of an MDP."""

import itertools
import math
import re
from xml.etree import ElementTree

import pytest

import exactretarget as er
from exactretarget.exports import graph
from exactretarget.exports.svg import mdp as picture
from tests.exports import mdps
from tests.exports.samples import sample
from tests.exports.tools import AWKWARD
from tests.support import PACMAN, kernel_problem

UNIFORM = {"each": {"uniform": [0, 1]}}


def file(name):
    return er.export(sample(name).certificate, "svg")


def elements(text, tag):
    return list(ElementTree.fromstring(text).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def words(text):
    return [element.text.replace("\xa0", " ") for element in elements(text, "text")]


def states(text):
    return {e[0].text: e.get("class") for e in elements(text, "ellipse") if len(e)}


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("loops", "The states and actions"),
        ("any-discount", "The states and actions"),
        ("pacman", "The parameter plane, coloured by who wins"),
        ("any-temperature", "The parameter plane, coloured by who wins"),
        ("hedged", "The orbit to scale"),
        ("mixture", "The orbit to scale"),
        ("histories", "The orbit to scale"),
    ],
)
def test_the_file_is_the_pages_figure_with_plain_styles(name, title):
    text = file(name)
    assert elements(text, "title")[0].text == title
    assert not re.search("currentColor|var\\(|color-mix|<style|href", text)
    shapes = text.partition(">\n")[2].partition(')">\n')[2].partition("</g>\n<g transform")[0]
    assert len(shapes) > 100
    assert shapes in er.export(sample(name).certificate, "html").replace("currentColor", "#000")


def test_the_key_says_what_the_colours_are():
    assert {"A wins", "B wins", "B wins, after φ2 = (ghost cherry)"} <= set(words(file("pacman")))
    assert {"A wins: 5", "image 1: 5", "B wins, in no image: 2"} <= set(words(file("hedged")))
    assert {"start", "A's states", "B can end up here"} <= set(words(file("loops")))


def test_names_stay_text():
    assert set(AWKWARD[:3]) <= set(words(file("awkward-plane")))
    transitions = {"s": {name: name for name in AWKWARD}, **{name: [name] for name in AWKWARD}}
    mdp = {"start": "s", "criterion": "average", "transitions": transitions}
    result = er.certify(er.Problem(A=AWKWARD[:1], B="rest", rule="optimal", mdp=mdp), n=1)
    assert {name.replace("\n", "\\n") for name in AWKWARD} <= set(words(er.export(result.certificate, "svg")))


def test_each_state_shows_its_side_and_the_witnesses_that_move_it():
    text = file("loops")
    assert {name for name, style in states(text).items() if style == "B"} == {"l_nw", "l_sw", "r_ne", "r_se"}
    notes = {name: note for name, note in itertools.pairwise(words(text)) if re.fullmatch(r"(φ\d ?)+", note)}
    assert notes == {"empty": "φ1 φ2 φ3", "l_sw": "φ1", "r_ne": "φ2", "r_se": "φ3"}
    assert "φ1 = (empty l_sw), φ2 = (empty r_ne), φ3 = (empty r_se)." in " ".join(words(text))


def test_a_start_to_which_b_returns_is_not_coloured():
    assert states(file("first-action-mdp")) == {"s": "tie first", "home": "A", "win": "B", "lose": "B"}
    given = mdps.changed(mdps.LOOPS, transitions={"new": ["new", "off", "far"], "off": ["off"], "far": ["far"]})
    drawn = picture.picture(kernel_problem(given).mdp)
    assert re.findall('<ellipse class="(.*?)"', drawn.shapes) == ["tie first", "A", "B"]


def test_power_stands_under_each_state():
    transitions = {"start": ["candy", "wait"], "wait": ["chocolate", "hug"]}
    transitions |= {name: [name] for name in ("candy", "chocolate", "hug")}
    mdp = {"start": "start", "criterion": "discounted", "discount": "9/10", "transitions": transitions}
    result = er.power(er.Problem(mdp=mdp, prior=UNIFORM))  # (8 + γ²)/12 at the start
    assert ("start", "0.734") in itertools.pairwise(words(er.export(result.certificate, "svg")))


def test_nothing_to_draw():
    with pytest.raises(er.InputError, match="nothing to draw: the problem has no MDP"):
        er.export(er.chance(er.Problem(**PACMAN, prior=UNIFORM)).certificate, "svg")
    with pytest.raises(er.InputError, match="nothing to draw: an MDP is drawn if it has up to 150 states"):
        er.export(er.certify(er.Problem(**mdps.shutdown(mdps.grid(13))), n=1).certificate, "svg")


def test_the_command_writes_a_file_that_it_may_replace(run, tmp_path):
    run("certify pacman.toml")
    for _ in range(2):
        run("export pacman.cert.json --to svg -o pacman.svg")
    assert "ghost" in words((tmp_path / "pacman.svg").read_text("utf-8"))


@pytest.mark.parametrize(
    "given",
    ["case-study", mdps.shutdown(mdps.grid(5)), mdps.shutdown(mdps.grid(7)), mdps.shutdown(mdps.corridor(60))],
    ids=["case-study", "grid-5", "grid-7", "corridor-60"],
)
def test_loops_keep_clear_and_the_picture_fits_a_page(given):
    mdp = kernel_problem(given).mdp
    placed = graph.layout(mdp, dict.fromkeys(sorted(mdp.reachable), (24, 20)), [mdp.start], [mdp.start])
    assert max(placed.width, placed.height) < 1100
    curves = [(arrow, list(graph.along(arrow.curve))) for arrow in placed.arrows]
    loops = [(arrow, points) for arrow, points in curves if arrow.move == ((arrow.state, 1),)]
    assert len(loops) == sum(((s, 1),) in mdp.moves[s] for s in mdp.reachable)
    for loop, own in loops:
        near = [z for arrow, points in curves if arrow is not loop for z in points if abs(z - own[0]) < 60]
        assert all(abs(z - w) > 3 for z in near for w in own)
        assert all(
            math.hypot((z.real - x) / a, (z.imag - y) / b) > 0.99 for x, y, a, b in placed.nodes.values() for z in own
        )


def test_every_move_is_drawn_once():
    mdp = kernel_problem(mdps.shutdown(mdps.grid(3))).mdp
    placed = graph.layout(mdp, dict.fromkeys(sorted(mdp.reachable), (24, 20)))

    def state(spot):
        return min(placed.nodes, key=lambda s: math.dist(spot, placed.nodes[s][:2]))

    drawn = [
        (state(arrow.curve[-1 if base == arrow.curve[0] else 0]), state(point))
        for arrow in placed.arrows
        for base, point in arrow.tips
    ]
    assert sorted(drawn) == sorted((s, t) for s, rows in enumerate(mdp.moves) for t, _ in itertools.chain(*rows))
