import html
import re
from html.parser import HTMLParser

import pytest

import exactretarget as er
from exactretarget.exports.report import explain
from exactretarget.exports.report.support import supports
from exactretarget.exports.svg.plane import Plane
from exactretarget.kernel.evidence.fact import Evidence
from tests.exports.samples import SAMPLES, formula, sample
from tests.exports.tools import AWKWARD
from tests.support import PACMAN, kernel_problem

OURS = "html head meta title style body main div p h1 h2 dl dt dd figure figcaption span b small svg path line text"
OURS = {
    *OURS.split(),
    "circle",
    "table",
    "thead",
    "tbody",
    "tr",
    "th",
    "td",
    "ul",
    "li",
    "defs",
    "marker",
    "polygon",
    "ellipse",
    "g",
    "rect",
}


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.open, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self.open += [tag] * (tag != "meta")

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data


def page(name):
    return er.export(sample(name).certificate, to="html")


@pytest.mark.slow
def test_the_samples_hold_every_kind_of_evidence():
    found = [support for name in SAMPLES for support in supports(sample(name)._checked)]
    assert {type(support.evidence) for support in found} == set(Evidence.__subclasses__())
    assert {support.method for support in found} >= set(explain._WHY)


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES)
def test_a_page_is_whole_offline_and_without_scripts(name):
    parsed = Page(page(name))
    assert not parsed.open and {tag for tag, _ in parsed.tags} <= OURS
    assert not any(key in ("src", "href") or key.startswith("on") for _, keys in parsed.tags for key in keys)
    assert str(sample(name)).partition("\n")[0] in parsed.text and len(page(name)) < 100_000


def test_names_stay_text():
    text = Page(page("awkward")).text
    assert all(name.replace("\n", "\\n") in text for name in AWKWARD)
    assert "<b>" in Page(page("awkward-plane")).text


def test_each_image_has_its_own_colour():
    result = er.certify(er.Problem(**PACMAN, space={"orbit": [10, 5, 0]}))
    columns = re.findall(r'<g class="(\w+)"(.*?)</g>', er.export(result.certificate, to="html"), re.DOTALL)
    assert {style: re.findall('class="point".*>(.*)</text>', body) for style, body in columns} == {
        "A": ["(10, 5, 0)", "(10, 0, 5)"],
        "c0": ["(5, 10, 0)", "(0, 10, 5)"],
        "c1": ["(0, 5, 10)", "(5, 0, 10)"],
    }


def area(path):
    total = 0
    for polygon in re.findall("M(.*?)Z", path):
        corners = [tuple(map(float, corner.split(","))) for corner in polygon.split()]
        total += abs(sum(p[0] * q[1] - p[1] * q[0] for p, q in zip(corners, corners[1:] + corners[:1], strict=True)))
    return total / 2 / 300**2


def test_the_plane_is_coloured_by_who_wins():
    """The ghost is best in a wedge of 120° around the top, and at a low temperature Boltzmann is near that."""
    exact = Plane(kernel_problem(PACMAN), (10, 5, 0)).regions()
    sampled = Plane(kernel_problem("pacman-boltzmann"), (1000, 500, 0)).regions()
    for regions in (exact, sampled):
        assert area(regions["A"]) == pytest.approx(1 / 2 - 3**-0.5 / 4, abs=0.02)
        assert sum(map(area, regions.values())) == pytest.approx(1, abs=0.02)
    assert ("The plane" in page("pacman"), "The plane" in page("hedged")) == (True, False)


def test_a_formula_is_shown_and_its_plane_is_cut_exactly():
    assert "f(A) = max(A) - 1; f(B) = max(B)" in page("two-formulas")
    regions = Plane(kernel_problem(formula("max(X)")), (10, 5, 0)).regions()
    assert area(regions["A"]) == pytest.approx(1 / 2 - 3**-0.5 / 4, abs=0.001) and regions["A"].count("M") <= 2


def test_a_large_orbit_is_summarised():
    assert page("observations").count("<tr") < 6, "only the cosets are listed"
    assert "Every point of" in page("pacman")
    assert "Every point of" not in page("observations") and "93 more images: 9300" in page("observations")


def test_jupyter_shows_the_same():
    assert sample("pacman")._repr_html_() in page("pacman")
    assert html.escape(sample("traced").assumptions[0]) in sample("traced")._repr_html_()


def test_an_mdp_is_drawn_with_a_and_b_marked():
    states = [keys["class"] for tag, keys in Page(page("loops")).tags if tag == "ellipse" and "class" in keys]
    assert states == ["tie first", "A", "tie", "B", "B", "tie", "B", "B"]
    arrows = [keys.get("class") for tag, keys in Page(page("first-action-mdp")).tags if tag == "path"]
    assert (arrows.count("A"), arrows.count("B")) == (1, 5)


def test_the_reasons_come_before_the_tables_and_no_table_repeats_another():
    text = page("pacman")
    assert text.index("Why the degree") < text.index("in double cosets") < text.index("Every point of")
    assert "in double cosets" not in page("cyclic")
