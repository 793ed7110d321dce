import itertools
import re

import pytest

import exactretarget as er
from exactretarget.exports.latex import folds, splits, tex
from exactretarget.exports.latex.document import render
from exactretarget.exports.report.support import lower_degree
from exactretarget.kernel import term
from exactretarget.kernel.evidence import family
from exactretarget.notation.formulas import read_formula
from exactretarget.notation.names import Names
from tests.exports import tools
from tests.exports.samples import SAMPLES, by_mixtures, sample, tower, with_question
from tests.support import PACMAN


def document(name):
    return er.export(sample(name).certificate, to="latex")


def pasted(name):
    return tools.pasted(document(name))


def plain(text):
    """Without what only sets type."""
    text = re.sub(r"\\text\{\\normalfont\\sffamily\s([\w\\:+]+)\}", r"\1", text)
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
        ("mixtures", [r"$\tfrac{1}{2}e_{r}+\tfrac{1}{2}e_{s} \preceq \tfrac{1}{2}r+\tfrac{1}{2}s$"], r"\sqsubseteq"),
        (
            "unlisted",
            ["some stationary policies, each with its option", "mixture of the vectors of $A$'s states"],
            r"\sqsubseteq",
        ),
        ("embedded", ["each move has a counterpart", "after left is imitated from s"], "cut short"),
        (
            "any-discount",
            ["takes go in new", r"e_{new}+gamma\,e_{c0\_0} \preceq x_{2}", r"|X| \ge 1$ and $|Y| \le 9$"],
            "Embedding",
        ),
        (
            "bettered",
            [r"$\psi\cdot A$ are matched, as above, with distinct", r"e_{r1} \preceq go:r1$"],
            r"A \sqsubseteq B",
        ),
        ("power", ["So the best utility in $A$ at $\\theta'$ is at most that in $B$"], r"A \sqsubseteq B"),
        ("bandit-copies", ["the learner faces the same arms"], "outdoes"),
        ("observations", [r"let $\varphi_i$ swap"], "Take $"),
        ("subset", ["the identity alone", "$X$ is always empty"], "item~1"),
    ],
)
def test_domination_is_argued_from_what_was_shown(name, said, unsaid):
    text = proof(name)
    assert [part for part in said if part not in text] == [] and unsaid not in text


def proof(name):
    return plain(pasted(name).partition(r"\begin{proof}")[2])


LONG = {"any-on-an-orbit", "hedged"}


@pytest.mark.parametrize("name", SAMPLES)
def test_only_a_long_case_analysis_cites_the_certificate(name):
    lower = re.split("[Cc]onsider the orbit", proof(name))[0]
    assert ("certificate" in lower) == (name in LONG)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        (
            "any-traced",
            r"$\theta' = \varphi_{2}^{-1}\varphi_{1}\cdot\theta = (\theta_{cherry}, \theta_{ghost}, \theta_{apple})$",
        ),
        ("any-traced", r"If $bonus > 0$, then $\theta \notin \Theta$."),
        ("any-traced", r"$2$ times $0 \ge bonus$ gives $0 > 0$, which is false."),
        ("any-traced", r"hen $\theta' \notin X$"),
        ("traced", "so let all coordinates differ."),
        ("rotation-of-five", r"\emph{$j = 3$.} Put $\theta' = \varphi^{3}\cdot\theta"),
        ("four-rooms", r"Then $\theta \notin X$. \end{list} So $X$ is always empty."),
        ("cyclic", r"lie in $X$, and $Y$ holds $q_{"),
        ("cyclic", r"$\mathrm{id}$ & $\{p_{4}, p_{6}\}$ & no"),
        ("per-orbit", r"The former are sent by $(y\;z)$ to"),
        ("not-simple", r"\mathrm{id} & (0, 0, 1) & (0, 0, 1) & \text{in $X$}"),
        ("table3", r"$p_{3}$ & 2 & 3 & 1 & 0 & 2 & $Y$ & $\varphi_{1}\cdot p_{1}$"),
        ("best-of-3", r"$f(A \mid \theta)$ is 0.488 and $f(B \mid \theta)$ is 0.512"),
        ("pacman-uniform", r"does not read $\theta$: $f(A \mid \theta)$ is 1/3 and $f(B \mid \theta)$ is 2/3"),
        ("pacman", r"send $ghost$ into $\{apple, cherry\}$"),
        ("any-discount", r"$x_{2} = e_{new}+\tfrac{gamma}{1 - gamma}\,e_{c0\_0}$"),
        ("large-grid", r"after shutdown is $\tfrac{9}{10}$ [$\tfrac{9}{10}e_{new}+e_{off}$]"),
        ("unlisted", r"with the rewards outside \{off\} lowered by 1, is $1$"),
    ],
)
def test_a_short_argument_is_written_out(name, said):
    assert said in proof(name)


def test_closure_is_argued_by_cases():
    ball = {"where": ["ghost <= 1 or apple <= 1 or cherry <= 1", "ghost + apple <= 9 or ghost + apple > 9"]}
    text = plain(er.export(er.certify(er.Problem(**PACMAN, space=ball), claim="simple").certificate, "latex"))
    assert r"\emph{Generator 2.}" in text and r"\theta' \in \Theta$" in text


def relations(line, theta):
    """Each inequality of a line about θ alone, as true or false at this point."""
    for found in re.findall(r"\$([^$]*(?:<|>|=|\\le|\\ge|\\ne)[^$]*)\$", line):
        found = re.sub(r"(\d*)\\theta_\{(\w+)\}", lambda m: f"{m[1] or 1}*{theta[m[2]]}", found)
        for ours, python in (("=", "=="), (r"\le", "<="), (r"\ge", ">="), (r"\ne", "!="), ("\\max", "max")):
            found = found.replace(ours, python)
        yield eval(found)


@pytest.mark.parametrize("name", ["alike", "traced", "no-copies"])
def test_the_written_cases_hold_at_every_point_of_a_grid(name):
    """A reader's walk through the text never meets a contradiction, and ends at a true conclusion."""
    checked = sample(name)._checked
    problem, names, evidence = checked.problem, Names.of(checked.problem), lower_degree(checked).evidence
    written = splits.written(problem, evidence, folds.Terms(names, inline=True))

    def conclusion(lines, theta):
        for line in lines:
            for sentence in plain(line.text).split(". "):
                if sentence.startswith(("If", "Suppose")):
                    if not next(relations(sentence.partition(", then")[0], theta)):
                        sentence = plain(line.text).partition("That leaves")[2]
                        assert all(relations(sentence, theta))
                        break
                    if line.below:
                        return conclusion(line.below, theta)
                assert "false" not in sentence
                if "hen $" in sentence:
                    return sentence.partition("hen $")[2]
                assert all(relations(sentence, theta))
        raise AssertionError("no case holds")

    goals = family.unlike(family.family_goals(evidence.permutations), evidence.labels)
    points = [
        p
        for p in itertools.product(range(-1, 3), repeat=problem.d)
        if len(set(p)) == len(p) or not problem.space.distinct
    ]
    for (goal, text), point in itertools.product(zip(goals, written["goals"], strict=True), points):
        said = conclusion(text["lines"], dict(zip(names, point, strict=True)))
        leaf = problem.leaf(goal.phi.action(problem.d)(point) if said.startswith(r"\theta'") else point)
        assert leaf == "B" if r"\in Y" in said else leaf == "outside" if "Theta" in said else leaf != "A"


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


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES)
def test_a_document_is_plain_ascii_with_one_proof(name):
    text = pasted(name)
    assert text.isascii() and text.count(r"\end{proof}") == 1 and not re.search(r"(?<!\\)%", text)


def test_names_stay_text():
    assert tex.text("_$%\\") == r"\_\$\%\texttt{\char92}"
    assert tex.text("é↓\n汉") == r"\'{e}\ensuremath{\downarrow}\texttt{\char92}n\texttt{\char60 U+6C49\char62}"


@pytest.mark.slow
@pytest.mark.tools
def test_latex_compiles_one_export_alone_and_all_of_them_pasted(tmp_path):
    parts = [*map(pasted, SAMPLES), tools.pasted(render(with_question(tower(2))))]
    for text in (document("awkward"), document("pacman").replace(pasted("pacman"), "\n".join(parts))):
        tools.typeset(text, tmp_path)
