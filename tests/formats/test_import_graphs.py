import tomllib

import networkx as nx
import pytest

from exactretarget.errors import InputError
from exactretarget.formats.mdp.graphs import from_networkx

GO = {"x": "3/10", "y": "7/10"}


@pytest.fixture
def attempt(run, folder):
    def invoke(text, flags=""):
        (folder / "g.dot").write_text(text if "graph" in text else f"digraph {{ {text} }}", "utf-8")
        return run(f"import dot g.dot {flags}")

    return invoke


@pytest.fixture
def read(attempt):
    def invoke(text, flags=""):
        done = attempt(text, flags)
        assert done.status == 0, done.err
        return tomllib.loads(done.out)["mdp"]

    return invoke


@pytest.mark.parametrize(
    "keys",
    [
        'label="go: #0%"',
        'label="go (p=0.#)"',
        'label="go [#0 %]"',
        'label="go:#e-1"',
        'label="go .#"',
        'label="go\\n0.#"',
        'label="go / #/10"',
        'label="0.#: go"',
        'label="go, P = 0.#"',
        'label="go (p=0.#, r=-5)"',
        'label="go (r=5, p=0.#)"',
        "label=<<b>go</b><br/>0.#>",
        "label=go, taillabel=0.#",
        "label=go, weight=0.#",
        "label=go, Prob=0.#, reward=2, penwidth=2",
        'label="go: 0.#", p="#0%"',
    ],
)
def test_ways_to_write_a_chance(read, keys):
    text = f"s -> x [{keys.replace('#', '3')}]; s -> y [{keys.replace('#', '7')}]"
    assert read(text)["transitions"]["s"] == {"go": GO}


@pytest.mark.parametrize(
    "marker",
    [
        'm [label="", shape=none]; m -> s',
        "m [shape=point]; m -> s [label=start]",
        "m [style=invis]; m -> s",
        '"" [shape=plaintext]; "" -> s',
        'm [label=" ", width=0, height=0]; m -> s',
        "start [shape=plaintext]; start -> s",
        's [label="1: {init}"]',
        "s [start=true]",
    ],
)
def test_ways_to_mark_the_start(read, marker):
    mdp = read(f"x -> s -> x; {marker}")
    assert (mdp["start"], mdp["transitions"]) == ("s", {"x": ["s"], "s": ["x"]})


@pytest.mark.parametrize(
    ("text", "transitions"),
    [
        ("0 -> -1, 1; 0 -> 1", {"0": ["-1", "1"], "-1": [], "1": []}),
        ("a -> {b c} -> d", {"a": ["b", "c"], "b": ["d"], "c": ["d"], "d": []}),
        ("strict digraph { a -> a [label=old]; a -> a [label=new] }", {"a": {"new": "a"}}),
        ("a -> a; { edge [label=go]; a -> b } b -> b", {"a": {"a": "a", "go": "b"}, "b": ["b"]}),
        ("node [shape=point]; a -> b -> a", {"a": ["b"], "b": ["a"]}),
        ("node [shape=none]; a -> b", {"a": ["b"], "b": []}),
        ("a -> a__b -> a__b__c", {"a": ["a__b"], "a__b": ["a__b__c"], "a__b__c": []}),
        ("a -> b [style=invis]; a -> c [dir=back]; b -> c [dir=both]", {"a": [], "b": ["c"], "c": ["a", "b"]}),
        ("a -> a [label=0]; a -> b [label=1]", {"a": {"0": "a", "1": "b"}, "b": []}),
        ("a -> a [weight=1]; a -> b [weight=1]", {"a": ["a", "b"], "b": []}),
        ("a -> {a b} [p=0.5]; a -> {a b} [p=0.5]", {"a": {"chance": {"a": "1/2", "b": "1/2"}}, "b": []}),
        ('a -> {a b} [p="1/3"]; a -> b [label="⅓"]', {"a": {"chance": {"a": "1/3", "b": "2/3"}}, "b": []}),
        ("digraph { charset=latin1; é -> é [label=ü] } // }", {"é": {"ü": "é"}}),
        (
            'n, m [shape=point]; a -> n [label="0:go"]; a -> m [label="1:go"]; n -> a [label=1]; m -> b',
            {"a": {"go": "a", "go#2": "b"}, "b": []},
        ),
    ],
)
def test_what_a_graph_means(read, text, transitions):
    assert read(text)["transitions"] == transitions


UNMARKED = "s -> n; n -> x [label=0.3]; n -> y [label=0.7]; n [shape=diamond]"


@pytest.mark.parametrize(
    ("text", "flag", "actions"),
    [
        ("s -> x [weight=3]; s -> y [weight=7]", "--ignore weight", ["x", "y"]),
        ("s -> x [weight=0.3]; s -> y [weight=0.3]", "--ignore weight", ["x", "y"]),
        ("s -> x [share=0.3]; s -> y [share=0.7]", "--chance share", {"chance": GO}),
        ('s -> x [label="bet 0.5"]', "--ignore label", {"bet 0.5": "x"}),
        ('s -> x [label="go: 0,3"]', "--ignore label", {"go: 0,3": "x"}),
        ("s -> x [label=30]; s -> y [label=70]", "--ignore label", {"30": "x", "70": "y"}),
        ('s -> x [label=p]; s -> y [label="1-p"]', "--ignore label", {"p": "x", "1-p": "y"}),
        ("m [style=invis]; m -> {x s}; s -> x", "--start s", ["x"]),
        ("s [shape=none]; s -> x", "--start s", ["x"]),
        (UNMARKED, "--chance-nodes", {"n": GO}),
        (UNMARKED, "--no-chance-nodes", ["n"]),
    ],
)
def test_two_meanings_ask_for_a_flag(attempt, read, text, flag, actions):
    done = attempt(text)
    assert done.status == 2 and flag.removesuffix(" s") in done.err
    assert read(text, flag)["transitions"]["s"] == actions


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("digraph {\na -> b\nb -> }", "line 3"),
        ("digraph { a -> b }\nb -> c }", "line 2 goes on"),
        ("digraph { a -> b } digraph { c }", "not one directed graph"),
        ("1a -> b", "badly delimited number"),
        ('"%1" -> b', "begins with %"),
        ("a -> b [dir=none]", "either way"),
        ('a -> b [label="go: 0.5", p=1]', "Keep one"),
        ("n [shape=point]; a -> n -> {a b}", "no probability"),
        ("n, m [shape=point]; a -> n -> m -> a", "leads to another"),
        ("n [style=invis]; a -> n", "invisible"),
        ("a -> a [label=1]; a -> b [label=0]; b -> {a b} [label=0.5]", "names or probabilities"),
    ],
)
def test_refusals(attempt, text, message):
    done = attempt(text)
    assert (done.status, done.out) == (2, "") and message in done.err


def test_what_was_understood_is_printed(attempt):
    report = attempt("s -> x [p=0.3, reward=4]; s -> y [p=0.7]; x -> x").err
    assert report.endswith("States (3): s, x, y.\nStart: s.\nMoves by chance: 1 of 2.\n")
    assert "left out: reward" in report


def test_an_edited_problem_is_replaced_only_by_force(attempt, folder):
    assert attempt("a -> a", "-o p.toml").status == attempt("b -> b", "-o p.toml").status == 0
    edited = (folder / "p.toml").read_text("utf-8").replace("optimal", "uniform")
    (folder / "p.toml").write_text(edited, "utf-8")
    assert attempt("c -> c", "-o p.toml").status == 2 and (folder / "p.toml").read_text("utf-8") == edited
    assert attempt("c -> c", "-o p.toml --force").status == 0 and 'start = "c"' in (folder / "p.toml").read_text(
        "utf-8"
    )


def test_a_networkx_graph_answers_by_its_attributes():
    graph = nx.DiGraph([("s", "x", {"share": 0.3}), ("s", "y", {"share": 0.7})])
    with pytest.raises(InputError, match="chance=share"):
        from_networkx(graph, "s")
    graph.graph["chance"] = "share"
    assert from_networkx(graph, "s").transitions["s"] == {"chance": GO}


def test_defaults_that_networkx_did_not_apply_are_refused(folder):
    (folder / "g.dot").write_text("digraph { edge [p=0.5]; s -> x; s -> y }")
    with pytest.raises(InputError, match=r"default edge \[p=0.5\]"):
        from_networkx(nx.nx_pydot.read_dot("g.dot"), "s")
