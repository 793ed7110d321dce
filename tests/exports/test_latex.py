import re

import pytest

import exactretarget as er
from exactretarget.exports.latex import folds, tex
from exactretarget.exports.latex.document import render
from exactretarget.kernel import term
from exactretarget.notation.formulas import read_formula
from exactretarget.notation.names import Names
from tests.exports import tools
from tests.exports.samples import SAMPLES, by_mixtures, sample, tower, with_question


def document(name):
    return er.export(sample(name).certificate, to="latex")


def pasted(name):
    return tools.pasted(document(name))


def plain(text):
    """Without what only sets type."""
    text = re.sub(r"\\text\{\\normalfont\\sffamily\s(\w+)\}", r"\1", text)
    return " ".join(re.sub(r"\\big[lr]|\\allowbreak|\^\\top\\theta", "", text).replace(r"\mathbin{/}", "/").split())


def test_a_proof_has_the_permutations_the_items_and_the_table():
    text = pasted("pacman")
    assert r"(\Theta, A \overset{1}{\to} B)$-retargetable" in text and "$n$-retargetable is $2$" in text
    assert r"\varphi_{2} = (" + tex.name("ghost") + r"\;" + tex.name("cherry") + ")" in text
    assert all(part in text for part in ("item~1", "Item~2", "item~3", r"1 & 0 & 0 & 1 & 0 & $X$ \\"))


def test_refutations_assumptions_and_open_bounds_are_stated():
    assert "is not $" in pasted("cyclic") and "Item 1 fails" in pasted("cyclic")
    assert "Assume that the function first\\_best agrees" in pasted("traced")
    assert "lies between" in pasted("undecided") and "We have" not in pasted("undecided")


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("max(X) >= max(C)", r"[\max_{x \in S} x \ge \max_{x \in C} x]"),
        ("p - (p - 1) - p / (2 * p)", r"\theta_{p} - (\theta_{p} - 1) - \theta_{p} / (2 \cdot \theta_{p})"),
        ("sum(u + 1 for u in X) * len(B)", r"(\sum_{x \in S} (x + 1)) \cdot |B|"),
        ("sum(sum(v < u for v in C) for u in X)", r"\sum_{x \in S} (\sum_{y \in C} [y < x])"),
        ("min((-u) ** 2 - -u ** 2 for u in A)", r"\min_{x \in A} ((-x)^{2} - (-(x)^{2}))"),
        (
            "exp(p) if p else sqrt(p)",
            r"(\exp(\theta_{p}) \text{ if } \theta_{p} \ne 0, \text{ else } \sqrt{\theta_{p}})",
        ),
    ],
)
def test_a_score_keeps_its_grouping_and_its_bound_options(formula, expected):
    names = Names([("p", None)])
    assert plain(folds.score(read_formula(formula, names, {}), names, "S")) == expected


@pytest.mark.parametrize(
    ("name", "said", "unsaid"),
    [
        ("pacman", [r"$A \sqsubseteq B$, $C \sqsubseteq C$.", r"x' \le \max_{x \in B} x$"], "outdoes"),
        ("formula", [r"\le \sum_{x \in B} \max(x, 0)$, since no term is negative"], "Taking off"),
        ("same-order", [r"leaves $a(\theta) = \sum_{x \in A} \exp(x / 1)$"], r"C \sqsubseteq C"),
        ("best-weight", ["lexicographic", r"$A \sqsubseteq B$, and that $B$ outdoes"], r"C \sqsubseteq C"),
        ("mixtures", [r"\tfrac{1}{2}(e_{r})+\tfrac{1}{2}(e_{s})$ for $\tfrac{1}{2}e_{r}+"], r"\sqsubseteq"),
        ("unlisted", ["gives some stationary policies", "mixture of the vectors of $A$'s states"], r"\sqsubseteq"),
        ("embedded", ["each move has a counterpart", "after left is imitated from s"], "cut short"),
        ("any-discount", ["takes go in new", "lists these mixtures", r"|X| \ge 1$ and $|Y| \le 9$"], "Embedding"),
        ("bettered", [r"matches the members of $\psi\cdot A$ with distinct options of $B$"], r"A \sqsubseteq B"),
        ("power", ["So the best utility in $A$ at $\\theta'$ is at most that in $B$"], r"A \sqsubseteq B"),
        ("bandit-copies", ["the learner faces the same arms"], "outdoes"),
        ("observations", [r"let $\varphi_i$ swap"], "Take $"),
        ("subset", ["the identity alone", "$X$ is always empty"], "item~1"),
    ],
)
def test_domination_is_argued_from_what_was_shown(name, said, unsaid):
    proof = plain(pasted(name).partition(r"\begin{proof}")[2])
    assert [part for part in said if part not in proof] == [] and unsaid not in proof


def test_a_mixture_that_the_kernel_never_needed_is_not_repeated():
    false = [[[0, "7"]], [["1", [[2, "1"]]]]]
    assert er.export(by_mixtures(false).certificate, to="latex") == document("mixtures")


def test_a_traced_tree_names_each_node_once():
    x, y = term.variable(0), term.variable(1)
    text = plain(render(with_question(x * x * term.exp(y - 1) - term.log(y) - 2)))
    assert (
        r"$v_{1} = \log(\theta_{apple})$, $v_{2} = \exp(\theta_{apple}-1)$, $v_{3} = \theta_{ghost}^{2} v_{2}$." in text
    )
    assert r"If $v_{1}-v_{3} < -2$, $A$ scores higher; otherwise $B$ scores higher." in text
    names = Names([("x", 3)])
    terms = folds.Terms(names)
    terms.term(tower(12))
    assert len(terms.definitions) == 24 and max(map(len, terms.definitions)) < 200


@pytest.mark.parametrize("name", SAMPLES)
def test_a_document_is_plain_ascii_with_one_proof(name):
    text = pasted(name)
    assert text.isascii() and text.count(r"\end{proof}") == 1 and not re.search(r"(?<!\\)%", text)


def test_names_stay_text():
    assert tex.text("_$%\\") == r"\_\$\%\texttt{\char92}"
    assert tex.text("é↓\n汉") == r"\'{e}\ensuremath{\downarrow}\texttt{\char92}n\texttt{\char60 U+6C49\char62}"


@pytest.mark.tools
def test_latex_compiles_one_export_alone_and_all_of_them_pasted(tmp_path):
    parts = [*map(pasted, SAMPLES), tools.pasted(render(with_question(tower(2))))]
    for text in (document("awkward"), document("pacman").replace(pasted("pacman"), "\n".join(parts))):
        tools.typeset(text, tmp_path)
