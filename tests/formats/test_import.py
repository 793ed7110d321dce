import json
import re
import sys
import tomllib

import gymnasium
import networkx as nx
import pytest

import exactretarget as er


def imported(run, folder, command, A=None):
    done = run(f"import {command} -o p.toml")
    assert done.status == 0, done.err
    text = (folder / "p.toml").read_text("utf-8")
    if A is not None:
        (folder / "p.toml").write_text(re.sub(r"^A = .*", f"A = {A}", text, flags=re.MULTILINE), "utf-8")
    return tomllib.loads(text)["mdp"], done.err


def test_firm_frozen_lake(run, folder):
    mdp, _ = imported(run, folder, "gymnasium FrozenLake-v1 --set is_slippery=false --set map_name=4x4", [5])
    assert mdp["transitions"]["0"] == {"0": "0", "1": "4", "2": "1", "3": "0"} and mdp["transitions"]["5"] == ["5"]
    assert run("certify p.toml --n 12 --json").json["verdict"] == "proved"
    assert run("certify p.toml --n 13 --json").json["verdict"] == "refuted"


@pytest.mark.slow
def test_slippery_frozen_lake_does_not_use_the_goal(run, folder):
    mdp, report = imported(run, folder, "gymnasium FrozenLake-v1", [5])
    assert mdp["transitions"]["0"]["0"] == {"0": "2/3", "4": "1/3"}
    assert "0.33333333333333337 became 1/3" in report and "0.3333333333333333 became 1/3" in report
    assert "repeated successors were merged" in report and "5, 7, 11, 12, 15" in report
    assert run("certify p.toml --json").json["degree"]["lower"] == "3"
    lower, upper = json.loads((folder / "p.cert.json").read_text())["evidence"]
    assert sorted(lower["family"]) == [[[5, 7]], [[5, 11]], [[5, 12]]] and upper["kind"] == "bellman"
    assert run("orbit p.toml --at=1,0*15 --json").json["size"] == "16"


@pytest.mark.parametrize(
    ("environment", "states", "bound"),
    [("CliffWalking-v1", 48, "17"), ("Taxi-v4", 500, "100"), ("Taxi-v4 --set is_rainy=true", 500, "100")],
)
def test_large_environments_get_a_bound_from_loops(run, folder, environment, states, bound):
    mdp, _ = imported(run, folder, f"gymnasium {environment}")
    assert len(mdp["transitions"]) == states
    assert run(f"certify p.toml --n {bound} --json").json["degree"]["lower"] == bound
    assert run("check p.cert.json --problem p.toml").status == 0


def test_one_of_several_starts_is_taken_and_reported(run, folder):
    mdp, report = imported(run, folder, "gymnasium Taxi-v4")
    assert mdp["start"] == "1" and "the first of 300 start states" in report
    assert imported(run, folder, "gymnasium Taxi-v4 --start 2")[0]["start"] == "2"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("Blackjack-v1", "no transition table"),
        ("FrozenLak-v1", "Gymnasium cannot make it"),
        ("FrozenLake-v1 --set slippery=false", "slippery"),
        ("FrozenLake-v1 --set is_slippery", "KEY=VALUE"),
        ("FrozenLake-v1 --start 99", "unknown start state"),
    ],
)
def test_refusals(run, arguments, message):
    done = run(f"import gymnasium {arguments}")
    assert (done.status, done.out) == (2, "") and message in done.err


def test_a_missing_extra_names_its_install_command(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    assert 'pip install ".[gymnasium]"' in run("import gymnasium FrozenLake-v1").err


DOT = r"""// A gamble
digraph G {
  node [shape=circle]; start = "the \"hall\"";
  home -> home;
  "the \"hall\"" -> home:n [label="safe"];
  "the \"hall\"" -> win [label="bet: 1/3"];
  subgraph { edge [action=bet]; "the \"hall\"" -> lose [p=0.6666666666666666] }
  win -> {win home}; island;
}
"""


def test_dot(run, folder):
    (folder / "g.dot").write_text(DOT)
    mdp, report = imported(run, folder, "dot g.dot")
    hall = {"safe": "home", "bet": {"win": "1/3", "lose": "2/3"}}
    assert mdp["transitions"] == {
        "home": ["home"],
        'the "hall"': hall,
        "win": ["home", "win"],
        "lose": [],
        "island": [],
    }
    assert mdp["start"] == 'the "hall"' and "paid once" in report
    assert run("certify p.toml --n 1").status in (0, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("digraph { a -> ", "cannot read it as DOT"),
        ("graph { a -- b }", "not one directed graph"),
        ("digraph { }", "no nodes"),
        ("digraph { a -> b [label=go]; a -> c [label=go] }", "state 'a', action 'go': the probabilities sum to 2"),
    ],
)
def test_bad_dot(run, folder, text, message):
    (folder / "g.dot").write_text(text)
    done = run("import dot g.dot")
    assert done.status == 2 and message in done.err


def test_a_networkx_graph():
    graph = nx.DiGraph([("s", "off"), ("s", "hall"), ("hall", 1), ("hall", 2), *((x, x) for x in ("off", 1, 2))])
    mdp = {"transitions": graph, "start": "s", "criterion": "average"}
    assert er.certify(er.Problem(mdp=mdp, A=["off"], B=["hall"], rule="optimal")).degree == (2, 2)


def test_an_environment():
    mdp = {"transitions": gymnasium.make("FrozenLake-v1"), "criterion": "average", "compare": "destination"}
    with pytest.warns(UserWarning, match="became 1/3"):
        problem = er.Problem(mdp=mdp, A=[5], B="rest", rule=er.rules.Optimal())
    assert er.certify(problem, n=3).verdict == "proved"
