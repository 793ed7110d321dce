import Checker.Blocks.Polynomial
import Checker.Json

/-!
# Reading blocks that are not written out

This is trusted. The outcomes are cut into stretches that nothing in the problem tells apart, and each stretch becomes
one written outcome.
-/

namespace ExactRetarget.Checker.Decode

open Spec

/-- Where there are d outcomes and f free parameters. -/
def polynomial (d f : Nat) : (depth : Nat) → Json → Result Polynomial
  | 0, _ => refuse "the nesting is past the limit"
  | _, .list [.text "outcome", i] => do
    let i ← i.under (d + f)
    expect (d ≤ i) "a polynomial names an outcome"
    return Sizes.parameter (i - d)
  | depth + 1, .list [operation, x, y] => do
    let (p, q) := (← polynomial d f depth x, ← polynomial d f depth y)
    if 10000 < p.length * q.length || (p ++ q).any (100 < ·.2.length) then leave "a polynomial is too long"
    return (← operation.choice [("+", Sizes.add), ("-", Sizes.sub), ("*", Sizes.mul)]) p q
  | _, j => Sizes.number <$> j.whole

/-- The coordinates that a score or a vector in it names. -/
def mentioned : (depth : Nat) → Json → List Nat
  | _, .list [.text "outcome", .integer (.ofNat i)] | _, .list [.integer (.ofNat i), .text _] => [i]
  | depth + 1, .list items => items.flatMap (mentioned depth)
  | depth + 1, .object fields => fields.flatMap (mentioned depth ·.2)
  | _, _ => []

def renumbered (g : Nat → Nat) : (depth : Nat) → Json → Json
  | _, .list [.text "outcome", .integer (.ofNat i)] => .list [.text "outcome", .integer (g i)]
  | _, .list [.integer (.ofNat i), c@(.text _)] => .list [.integer (g i), c]
  | depth + 1, .list items => .list (items.map (renumbered g depth))
  | depth + 1, .object fields => .object (fields.map fun (key, x) => (key, renumbered g depth x))
  | _, j => j

structure Stretch where
  name : String
  /-- As the certificate counts, with three outcomes in a free block. -/
  (first length : Nat)
  size : Polynomial

/-- The stretch that holds an outcome. Coordinates past the last outcome follow the last stretch. -/
def stretchOf (all : List Stretch) (i : Nat) : Nat :=
  (all.findIdx? fun s => i < s.first + s.length).getD (all.length + i - (all.map (·.length)).sum)

/-- A block is its name, the number of outcomes that it counts for, and its size if that is free. -/
def stretches (blocks : List (String × Nat × Option Polynomial)) (j : Json) : Result (List Stretch × Json × Json × Json) := do
  let named := [j.get "options", j.get "rule", (j.get "space").get "where"].flatMap (mentioned 1000)
  let run (o : Json) : Result (Nat × Nat) := do
    let (first, span) := (← (o.get "first").under (blocks.map (·.2.1)).sum, ← (o.get "span").atLeast 1)
    return (first, first + span)
  let options ← (j.get "options").items
  let runs ← (options.filter (·.field? "name" |>.isNone)).mapM run
  let cuts := (named.flatMap (fun i => [i, i + 1]) ++ runs.flatMap fun (a, b) => [a, b]).mergeSort.eraseReps
  let mut (all, first) := (([] : List Stretch), 0)
  for (name, length, free) in blocks do
    let inside := cuts.filter fun i => first < i && i < first + length
    expect (free.isNone || inside.isEmpty) "something tells the outcomes of a free block apart"
    all := all ++ ((first :: inside).zip (inside ++ [first + length])).map fun (a, b) =>
      let part := if inside.isEmpty then "" else if b = a + 1 then s!"_{b - first}" else s!"_{a - first + 1}..{b - first}"
      ⟨name ++ part, a, b - a, free.getD (Sizes.number (b - a : Nat))⟩
    first := first + length
  let new := stretchOf all
  let options ← options.mapM fun (o : Json) => do
    let (Json.object fields, none) := (o, o.field? "name") | return renumbered new 1000 o
    let (a, b) ← run o
    return .object (fields.map fun (key, x) =>
      (key, if key = "first" then .integer (new a) else if key = "span" then .text (toString (new b - new a)) else x))
  return (all, .list options, renumbered new 1000 (j.get "rule"), renumbered new 1000 (j.get "space"))

end ExactRetarget.Checker.Decode
