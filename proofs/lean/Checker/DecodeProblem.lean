import Checker.Blocks.Decode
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
  let further ← (j.get "kind").choice [("reals", []), ("generic", []), ("grid", ["values"]), ("orbit", ["points"]),
    ("points", ["points"]), ("distribution", ["points", "weights"])]
  j.keys (["kind", "each", "where", "distinct"] ++ further)
  let kind ← (j.get "kind").str
  if kind = "reals" || kind = "generic" then return .reals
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
  if finite S then
    let some all := listing gens S.candidates | leave "the space is too large to list"
    let masses (p : Spot d) := if let .distribution atoms := S.candidates then decoded atoms p else [(1, p)]
    let points := (all.filter fun p => (masses p).all (filtered S (fun _ => 0) ·.2.point)).mergeSort fun p q => !(q.toList < p.toList)
    let winners ← (← j.str).toList.mapM fun c => (Json.text c.toString).choice [("A", Winner.A), ("B", .B), ("=", .tie)]
    expect (winners.length = points.length) s!"found {winners.length} verdicts for {points.length} points"
    return .listed ((points.zip winners).map fun (p, w) => ((masses p).map fun (mass, x) => (mass, x.point), fun _ => 0, w))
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

def rule (gens : Option (List (Perm d))) (S : Space d f) (C : List (Choice d)) (unlisted : Bool) (j : Json) :
    Result (Rule d f) := do
  let kind ← (j.get "kind").word ["score", "bandit", "table", "function"]
  if unlisted && kind != "score" then leave "an MDP whose options are not listed is stated only under a score"
  expect (unlisted || if kind = "table" then C.isEmpty else C.any (·.inA) && C.any (·.inB)) "A or B is empty, or a table has options"
  expect (kind = "score" || C.all (·.weight = 1)) "only a score takes weights"
  match kind with
  | "score" =>
    j.keys ["kind", "A", "B"]
    let (a, b) := (← score (d + f) 200 0 (j.get "A"), ← score (d + f) 200 0 (j.get "B"))
    expect (C.all (0 ≤ ·.weight) && (unlisted || C.any (0 < ·.weight))) "a weight is negative, or all are 0"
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

/-- With the names of its states, if they are not the outcomes. Listed policies only help to derive what the checker derives itself. -/
def mdp (d f : Nat) (j : Json) : Result (Mdp d f × List String) := do
  let further ← (j.get "criterion").choice [("average", []), ("discounted", ["discount"]), ("final-state", ["horizon"])]
  j.keys (["features", "actions", "start", "criterion", "compare", "A", "B", "optimal"] ++ further)
  let criterion : Criterion f ← match further, j.get "discount" with
    | ["discount"], k@(.integer _) => (Criterion.discounted ∘ .inr) <$> k.index f
    | ["discount"], γ => (Criterion.discounted ∘ .inl) <$> γ.number
    | ["horizon"], _ => Criterion.finalState <$> (j.get "horizon").atLeast 1
    | _, _ => pure .average
  if let .discounted (.inl γ) := criterion then expect (0 ≤ γ && γ < 1) "the discount must be at least 0 and below 1"
  let named ← (j.get "features").optional (·.each (Json.pair Json.str (vector d)))
  let n := named.elim d (·.length)
  if mostOutcomes < n then leave s!"an MDP with more than {mostOutcomes} states is too large"
  let features ← sized n (named.elim (List.ofFn unit) (·.map (·.2)))
  let rows ← (j.get "actions").each (·.each (Json.pair Json.str (vector n)))
  expect (rows.all fun row => distinct (row.map (·.1))) "two actions of one state have one name"
  expect (rows.all (·.all fun (_, x) => total x = 1 && ∀ s, 0 ≤ x s)) "an action is not a distribution"
  let actions ← sized n (rows.map (·.map (·.2)))
  let start ← (j.get "start").index n
  let compare ← (j.get "compare").word ["first-action", "destination", "start"]
  let selection (listed : Json) : Result (Selection n) := do
    expect (!(← listed.items).isEmpty) "A or B is empty"
    if compare = "first-action" then .firstAction <$> listed.each (Json.under actions[start].length)
    else (if compare = "start" then .start else .destination) <$> listed.each (Json.index n)
  let A ← selection (j.get "A")
  let B ← if j.get "B" matches .text "rest" then pure none else some <$> selection (j.get "B")
  let starts ← match A, B, criterion with
    | .start _, none, _ | .start _, _, .finalState _ => refuse "compared starts need a list for B, and no horizon"
    | .start a, some (.start b), _ => pure (a ++ b).eraseDups
    | _, _, _ => pure [start]
  let optimal ← (j.get "optimal").each fun entry => do
    let .list [s, k, _] := entry | refuse "an optimal action has three parts"
    let s ← s.index n
    return (s, ← k.under actions[s].length)
  return (⟨n, features.get, actions.get, starts, criterion, A, B, optimal⟩, named.elim [] (·.map (·.1)))

/-- A problem, and what is only printed or used to read evidence. -/
structure Named where
  (d f : Nat)
  problem : Problem d f
  /-- Of the outcomes, and then of the free parameters. -/
  names : List String
  states : List String
  fixed : List (String × Rat)
  inexact : Bool
  /-- Whether an MDP's optimal actions come with no lists of policies. -/
  unwritten : Bool
  /-- If blocks are not written out, one for each written outcome. -/
  stretches : List Stretch

def problem (j : Json) : Result Named := do
  j.keys ["title", "outcomes", "parameters", "options", "rule", "space", "group", "mdp", "policies"]
  let _ ← (j.get "title").str
  let hasMdp := !(j.get "mdp").isNull
  expect ((← (j.get "policies").items).isEmpty || hasMdp) "only an MDP has policies"
  let parameters ← (j.get "parameters").each <| Json.pair Json.str fun
    | range@(.list _) => Sum.inl <$> condition 1 200 range
    | value => Sum.inr <$> value.number
  let free := parameters.filterMap fun (name, body) => body.getLeft?.map (name, ·)
  let blocks : List (String × Option Nat × Option Json) ← (j.get "outcomes").each fun
    | .list [name, size@(.list _)] => do return (← name.str, some 3, some size)
    | .list [name, size] => do return (← name.str, some (← size.atLeast 1), none)
    | name => do return (← name.str, none, none)
  let counted := (blocks.map (·.2.1.getD 1)).sum
  expect (0 < counted) "there are no outcomes"
  let generic := (j.get "space").get "kind" matches .text "generic"
  let inBlocks := mostOutcomes < counted || blocks.any (·.2.2.isSome)
  let (stretches, writtenOptions, writtenRule, writtenSpace) ← if inBlocks then do
      unless !hasMdp && (j.get "group").isNull && ((j.get "rule").get "kind" matches .text "score" | .text "bandit") &&
          ((j.get "space").get "kind" matches .text "reals" | .text "generic" | .text "grid") do
        leave s!"free sizes, or over {mostOutcomes} outcomes, need a score or the bandit on the reals or a grid, under all permutations"
      stretches (← blocks.mapM fun (name, length, size) => return (name, length.getD 1, ← size.mapM (polynomial counted free.length 200))) j
    else pure ([], j.get "options", j.get "rule", j.get "space")
  let outcomes := if inBlocks then stretches.map (·.name) else
    blocks.flatMap fun (name, size, _) => size.elim [name] fun n => (List.range' 1 n).map (s!"{name}_{·}")
  let d := outcomes.length
  if mostOutcomes < d then leave s!"a problem that tells more than {mostOutcomes} outcomes apart is too large"
  let gens ← at_ "group" ((j.get "group").optional (·.each (cycles d)))
  let S ← at_ "space" (space d free.length writtenSpace)
  let (C, optionNames) ← at_ "options" (options d writtenOptions)
  let M ← at_ "mdp" ((j.get "mdp").optional (mdp d free.length))
  if let some (M, _) := M then if let (.start _, .discounted γ) := (M.A, M.criterion) then
    expect (γ.elim (· != 0) fun k => !passes (fun _ => 0) free[k].2) "POWER needs a discount above 0"
  if finite S && M.any (!·.1.optimal.isEmpty) && writtenRule.get "seen" matches .text _ then
    leave "a function on a finite space with optimal actions is not covered"
  let blockNames := if inBlocks then [] else (blocks.filter (·.2.1.isSome)).map (·.1)
  expect (distinct (outcomes ++ blockNames ++ if hasMdp then [] else optionNames) &&
    distinct (blocks.map (·.1) ++ parameters.map (·.1))) "one name is used twice"
  let isUnit (o : Choice d) := inBlocks && (List.finRange d).countP (o.vector · != 0) = 1
  let sizes := stretches.toArray.map (·.size)
  let units : Vector (List (Choice 1)) d := .ofFn fun i =>
    (C.filter fun o => inBlocks && o.vector i != 0 && isUnit o).map fun o => ⟨fun _ => o.vector i, o.inA, o.inB, o.weight, o.mark⟩
  return {
    d, f := free.length, stretches
    problem := {
      ranges := fun k => free[k].2, options := C.filter (!isUnit ·), space := S, generators := gens, mdp := M.map (·.1), generic
      rule := ← at_ "rule" (rule gens S C (hasMdp && C.isEmpty) writtenRule)
      blocks := if inBlocks then some ⟨(sizes.getD · []), units.get⟩ else none }
    names := outcomes ++ free.map (·.1)
    states := M.elim [] (·.2)
    fixed := parameters.filterMap fun (name, body) => body.getRight?.map (name, ·)
    inexact := writtenRule.get "inexact" matches .flag true
    unwritten := (j.get "mdp").get "optimal" matches .list (.list [_, _, .null] :: _) }

end ExactRetarget.Checker.Decode
