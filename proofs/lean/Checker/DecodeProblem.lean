import Checker.DecodeTerms
import Checker.Cover

/-!
# Reading a problem

This is trusted: the theorem is about the problem that it returns. Whatever it cannot turn into a `Spec.Problem` whole,
it leaves unconfirmed.
-/

namespace ExactRetarget.Checker.Decode

open Spec

variable {d f : Nat}

def mostOutcomes : Nat := 1000

def distinct {α : Type} [BEq α] [Hashable α] (xs : List α) : Bool := (Std.HashSet.ofList xs).size = xs.length

def candidates (d : Nat) (j : Json) : Result (Candidates d) := do
  let further ← (j.get "kind").choice [("reals", []), ("grid", ["values"]), ("orbit", ["points"]),
    ("points", ["points"]), ("distribution", ["points", "weights"])]
  j.keys (["kind", "each", "where", "distinct"] ++ further)
  let kind ← (j.get "kind").str
  if kind = "reals" then return .reals
  if kind = "grid" then
    let values ← (j.get "values").each Json.number
    expect (!values.isEmpty && distinct values) "a grid needs distinct values"
    return .grid values
  let listed : List (Spot d) ← (j.get "points").each (point d)
  expect (!listed.isEmpty && distinct listed) "a space needs distinct points"
  match kind, listed.map Spot.point with
  | "orbit", [seed] => return .orbit seed
  | "orbit", _ => refuse "an orbit is given by one point"
  | "points", points => return .points points
  | _, atoms =>
    let weights ← (j.get "weights").each Json.number
    expect (weights.length = atoms.length && weights.all (0 < ·) && weights.sum = 1) "the weights are no distribution"
    return .distribution (weights.zip atoms)

def space (d f : Nat) (j : Json) : Result (Space d f) :=
  return ⟨← candidates d j, ← condition 1 200 (j.get "each"), ← condition (d + f) 200 (j.get "where"),
    ← (j.get "distinct").bool⟩

def finite (S : Space d f) : Bool := f = 0 && !(S.candidates matches .reals)

/-- With the names of those that have one. -/
def options (d : Nat) (j : Json) : Result (List (Choice d) × List String) := do
  let read ← j.each fun o => do
    let named := (o.field? "name").isSome
    o.keys ((if named then ["name", "vector"] else ["first", "span"]) ++ ["side", "weight", "mark"])
    let (inA, inB) ← (o.get "side").choice
      [("A", true, false), ("B", false, true), ("both", true, true), ("other", false, false)]
    let (weight, mark) := (← (o.get "weight").number, ← (o.get "mark").number)
    if named then return ([Choice.mk (← vector d (o.get "vector")) inA inB weight mark], [← (o.get "name").str], [])
    let (first, span) := (← (o.get "first").under d, ← (o.get "span").atLeast 1)
    expect (first + span ≤ d) "a run passes the last outcome"
    let run := List.range' first span
    return (run.map fun k => ⟨fun i => if i.val = k then 1 else 0, inA, inB, weight, mark⟩, [], run)
  expect (distinct (read.flatMap (·.2.2))) "runs overlap"
  return (read.flatMap (·.1), read.flatMap (·.2.1))

def seen (gens : Option (List (Perm d))) (S : Space d f) (j : Json) : Result (Rule d f) := do
  if j.isNull then return .listed []
  if S.candidates matches .distribution _ then leave "a function of a distribution is not covered"
  if finite S then
    let some all := listing gens S.candidates | leave "the space is too large to list"
    let points := (all.filter (filtered S (fun _ => 0) ·.point)).mergeSort fun p q => !(q.toList < p.toList)
    let winners ← (← j.str).toList.mapM fun c => (Json.text c.toString).choice [("A", Winner.A), ("B", .B), ("=", .tie)]
    expect (winners.length = points.length) s!"found {winners.length} verdicts for {points.length} points"
    return .listed ((points.zip winners).map fun (p, w) => ([(1, p.point)], fun _ => 0, w))
  if j matches .object _ then return .tree (tree (d + f) (← diagram (d + f) j))
  let rows : List (Spot (d + f) × Winner) ← j.each (Json.pair (point (d + f)) winner)
  expect (distinct (rows.map (·.1))) "a point is listed twice"
  return .listed (rows.map fun (p, w) => ([(1, fun i => p.point (i.castAdd f))], fun k => p.point (k.natAdd d), w))

def hasExtreme {w : Nat} : Score w → Bool
  | .greatest .. | .least .. => true
  | .number _ | .outcome _ | .utility _ | .mark _ => false
  | .exp x | .log x | .sum _ x => hasExtreme x
  | .add x y | .sub x y | .mul x y | .div x y | .pow x y | .max x y | .min x y | .compare _ x y =>
    hasExtreme x || hasExtreme y
  | .ite x y z => hasExtreme x || hasExtreme y || hasExtreme z

def rule (gens : Option (List (Perm d))) (S : Space d f) (C : List (Choice d)) (j : Json) : Result (Rule d f) := do
  let kind ← (j.get "kind").word ["score", "bandit", "table", "function"]
  expect (if kind = "table" then C.isEmpty else C.any (·.inA) && C.any (·.inB)) "A or B is empty, or a table has options"
  expect (kind = "score" || C.all (·.weight = 1)) "only a score takes weights"
  match kind with
  | "score" =>
    j.keys ["kind", "A", "B"]
    let (a, b) := (← score (d + f) 200 0 (j.get "A"), ← score (d + f) 200 0 (j.get "B"))
    expect (C.all (0 ≤ ·.weight) && C.any (0 < ·.weight)) "a weight is negative, or all are 0"
    expect (C.all (0 < ·.weight) || !(hasExtreme a || hasExtreme b)) "a greatest or least needs every weight above 0"
    return .score a b
  | "bandit" =>
    j.keys ["kind", "epsilon", "trials", "explore"]
    let epsilon : Rat ⊕ Fin f ← match j.get "epsilon" with
      | k@(.integer _) => Sum.inr <$> k.index f
      | q => Sum.inl <$> q.number
    expect (epsilon.elim (fun q => 0 ≤ q && q ≤ 1) fun _ => true) "epsilon must lie between 0 and 1"
    return .bandit ⟨epsilon, ← (j.get "trials").atLeast 1, ← (j.get "explore").choice [("others", true), ("all", false)]⟩
  | "table" =>
    j.keys ["kind", "values"]
    let .points points := S.candidates | refuse "a table needs a space of listed points"
    let values ← (j.get "values").each (Json.pair Json.number Json.number)
    expect (values.length = points.length) "a table needs one row for each point"
    return .table (points.zip values)
  | _ =>
    j.keys ["kind", "function", "seen", "inexact"]
    let _ := (← (j.get "function").str, ← (j.get "inexact").bool)
    expect (C.all (·.mark = 0)) "a function takes no marks"
    seen gens S (j.get "seen")

/-- What an MDP has that Spec.lean does not state. -/
def unstated (j : Json) : List String := [
  (!(j.get "features").isNull, "features"), (!(j.get "optimal" matches .list []), "optimal actions"),
  (j.get "compare" matches .text "start", "compared starts"), (j.get "discount" matches .integer _, "a free discount")
].filterMap fun (present, name) => if present then some name else none

def mdp (d : Nat) (j : Json) : Result (Mdp d) := do
  let further ← (j.get "criterion").choice [("average", []), ("discounted", ["discount"]), ("final-state", ["horizon"])]
  j.keys (["features", "actions", "start", "criterion", "compare", "A", "B", "optimal"] ++ further)
  let criterion : Criterion ← match further with
    | ["discount"] => Criterion.discounted <$> (j.get "discount").number
    | ["horizon"] => Criterion.finalState <$> (j.get "horizon").atLeast 1
    | _ => pure .average
  if let .discounted γ := criterion then expect (0 ≤ γ && γ < 1) "the discount must be at least 0 and below 1"
  let rows ← (j.get "actions").each (·.each (Json.pair Json.str (vector d)))
  expect (rows.all fun row => distinct (row.map (·.1))) "two actions of one state have one name"
  expect (rows.all (·.all fun (_, x) => total x = 1 && ∀ s, 0 ≤ x s)) "an action is not a distribution"
  let actions ← sized d (rows.map (·.map (·.2)))
  let start ← (j.get "start").index d
  let first ← (j.get "compare").choice [("first-action", true), ("destination", false)]
  let selection (listed : Json) : Result (Selection d) := do
    expect (!(← listed.items).isEmpty) "A or B is empty"
    if first then .firstAction <$> listed.each (Json.under actions[start].length)
    else .destination <$> listed.each (Json.index d)
  let B ← if j.get "B" matches .text "rest" then pure none else some <$> selection (j.get "B")
  return ⟨actions.get, start, criterion, ← selection (j.get "A"), B⟩

/-- A problem, and what is only printed. -/
structure Named where
  (d f : Nat)
  problem : Problem d f
  /-- Of the outcomes, and then of the free parameters. -/
  names : List String
  fixed : List (String × Rat)
  inexact : Bool

def problem (j : Json) : Result Named := do
  j.keys ["title", "outcomes", "parameters", "options", "rule", "space", "group", "mdp", "policies"]
  let _ ← (j.get "title").str
  if let written@(.object _) := j.get "mdp" then
    let missing := unstated written
    unless missing.isEmpty do leave s!"the specification does not state an MDP with {", ".intercalate missing}"
    if j.get "options" matches .list [] then leave "an MDP whose options are not listed is not covered"
  -- An MDP's policies only help to derive its options, which the checker does by itself.
  expect ((← (j.get "policies").items).isEmpty || !(j.get "mdp").isNull) "only an MDP has policies"
  if (j.get "space").get "kind" matches .text "generic" then leave "bounds about almost every θ are not covered"
  let blocks : List (String × Option Nat) ← (j.get "outcomes").each fun
    | .list [_, .list _] => leave "free sizes are not covered"
    | block@(.list _) => block.pair Json.str (some <$> ·.atLeast 1)
    | name => do return (← name.str, none)
  let d := (blocks.map (·.2.getD 1)).sum
  expect (0 < d) "there are no outcomes"
  if mostOutcomes < d then leave s!"a problem with more than {mostOutcomes} outcomes is too large"
  let outcomes := blocks.flatMap fun (name, size) => size.elim [name] fun n => (List.range' 1 n).map (s!"{name}_{·}")
  let parameters ← (j.get "parameters").each <| Json.pair Json.str fun
    | range@(.list _) => Sum.inl <$> condition 1 200 range
    | value => Sum.inr <$> value.number
  let free := parameters.filterMap fun (name, body) => body.getLeft?.map (name, ·)
  let gens ← at_ "group" ((j.get "group").optional (·.each (cycles d)))
  let S ← at_ "space" (space d free.length (j.get "space"))
  let (C, optionNames) ← at_ "options" (options d (j.get "options"))
  let M ← at_ "mdp" ((j.get "mdp").optional (mdp d))
  expect (distinct (outcomes ++ (blocks.filter (·.2.isSome)).map (·.1) ++ if M.isSome then [] else optionNames) &&
    distinct (blocks.map (·.1) ++ parameters.map (·.1))) "one name is used twice"
  return {
    d, f := free.length
    problem := ⟨fun k => free[k].2, C, ← at_ "rule" (rule gens S C (j.get "rule")), S, gens, M⟩
    names := outcomes ++ free.map (·.1)
    fixed := parameters.filterMap fun (name, body) => body.getRight?.map (name, ·)
    inexact := (j.get "rule").get "inexact" matches .flag true }

end ExactRetarget.Checker.Decode
