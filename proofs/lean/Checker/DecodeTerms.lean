import Checker.Json
import Checker.Group

/-! # Reading points, permutations, conditions, scores and trees -/

namespace ExactRetarget.Checker.Decode

open Spec

def signs (j : Json) : Result Signs := j.choice [
  ("<", ⟨true, false, false⟩), ("=", ⟨false, true, false⟩), (">", ⟨false, false, true⟩),
  ("<=", ⟨true, true, false⟩), ("=>", ⟨false, true, true⟩), ("<>", ⟨true, false, true⟩)]

def winner (j : Json) : Result Winner := j.choice [("A", .A), ("B", .B), ("tie", .tie)]

def sized {α : Type} (d : Nat) (xs : List α) : Result (Vector α d) :=
  if h : xs.length = d then .ok ⟨xs.toArray, h⟩ else refuse s!"found {xs.length} entries, expected {d}"

def point (d : Nat) (j : Json) : Result (Vector Rat d) := do
  let runs ← j.each fun
    | run@(.list _) => run.pair Json.number (Json.atLeast 1)
    | x => do return (← x.number, 1)
  expect ((runs.map (·.2)).sum = d) s!"a point must have {d} coordinates"
  sized d (runs.flatMap fun (x, length) => List.replicate length x)

/-- A point, and then the values of the free parameters. -/
def located (d f : Nat) (j : Json) : Result (Vector Rat d × Vector Rat f) := do
  let items ← j.items
  let (first, last) := items.splitAt (items.length - f)
  return (← point d (.list first), ← sized f (← last.mapM Json.number))

def sparse (size : Nat) (j : Json) : Result (List (Nat × Rat)) := do
  let entries ← j.each (Json.pair (Json.under size) Json.number)
  expect (entries.all (·.2 != 0) && (entries.zip entries.tail).all fun (x, y) => x.1 < y.1)
    "a vector needs increasing outcomes and no zero"
  return entries

def dense {d : Nat} (entries : List (Nat × Rat)) : Vector Rat d := .ofFn fun i => (entries.lookup i.val).getD 0

def vector (d : Nat) (j : Json) : Result (Point Rat d) := do
  let x : Vector Rat d := dense (← sparse d j)
  return x.get

def term (size : Nat) (j : Json) : Result Term := do
  let (coefficients, constant) ← j.pair (sparse size) Json.number
  return ⟨coefficients, constant⟩

/-- Where it starts with a node, its sign is not tested: the order of nodes is not that of their indices. -/
def form (w size : Nat) (j : Json) : Result Term := do
  let t ← term size j
  let numbers := t.coefficients.map (·.2) ++ [t.constant]
  let coprime := numbers.all (·.den = 1) && numbers.foldl (·.gcd ·.num.natAbs) 0 ≤ 1
  expect (coprime && (t.coefficients.head?.any (w ≤ ·.1) || 0 ≤ numbers.headD 0)) "a form is not normal"
  return t

def condition (w : Nat) : (depth : Nat) → Json → Result (Condition w)
  | 0, _ => refuse "the nesting is past the limit"
  | depth + 1, .list [.text "all", parts] => do return (← parts.each (condition w depth)).foldr .and .always
  | depth + 1, .list [.text "any", parts] => do return (← parts.each (condition w depth)).foldr .or .never
  | _, j => do
    let (s, t) ← j.pair signs (form w w)
    let x : Vector Rat w := dense t.coefficients
    return .sign s x.get t.constant

def setName (j : Json) : Result SetName := j.choice [("X", .X), ("A", .A), ("B", .B), ("C", .C)]

def joinAll {w : Nat} (join : Score w → Score w → Score w) : List (Score w) → Result (Score w)
  | [] => refuse "an operation needs an operand"
  | x :: rest => .ok (rest.foldl join x)

/-- `around` counts the reductions around it. -/
def score (w : Nat) : (depth around : Nat) → Json → Result (Score w)
  | 0, _, _ => refuse "the nesting is past the limit"
  | depth + 1, around, .list (.text operation :: operands) => do
    let read := score w depth around
    match operation, operands with
    | "outcome", [i] => return .outcome (← i.index w)
    | "utility", [k] => return .utility (← k.under around)
    | "mark", [k] => return .mark (← k.under around)
    | "sum", [set, s] => return .sum (← setName set) (← score w depth (around + 1) s)
    | "greatest", [set, s] => return .greatest (← setName set) (← score w depth (around + 1) s)
    | "least", [set, s] => return .least (← setName set) (← score w depth (around + 1) s)
    | _, _ =>
      match operation, ← operands.mapM read with
      | "max", xs => joinAll .max xs
      | "min", xs => joinAll .min xs
      | "exp", [x] => return .exp x
      | "log", [x] => return .log x
      | "if", [x, y, z] => return .ite x y z
      | _, [x, y] =>
        match [("+", Score.add), ("-", .sub), ("*", .mul), ("/", .div), ("**", .pow)].lookup operation with
        | some join => return join x y
        | none => return .compare (← signs (.text operation)) x y
      | _, _ => refuse "an unknown operation, or the wrong number of operands"
  | _, _, j => .number <$> j.number

def cycles (d : Nat) (j : Json) : Result (Perm d) := do
  let listed ← j.each (·.each (Json.index d))
  expect (listed.all (1 < ·.length) && listed.flatten.Nodup) "a cycle needs two outcomes, and none may occur twice"
  let moves := listed.flatMap fun cycle => cycle.zip (cycle.rotateLeft 1)
  let table (moves : List (Fin d × Fin d)) := Vector.ofFn fun i => (moves.lookup i).getD i
  let (to, back) := (table moves, table (moves.map Prod.swap))
  if h : ∀ i, back.get (to.get i) = i ∧ to.get (back.get i) = i then return ⟨to.get, back.get, h⟩
  else refuse "not a permutation"

/-- The same permutation, read from a table. -/
def tabulated {d : Nat} (φ : Perm d) : { ψ : Perm d // ψ = φ } :=
  let to := Vector.ofFn φ.to
  let back := Vector.ofFn φ.back
  ⟨⟨fun i => to[i], fun i => back[i], by simp [to, back]⟩, Perm.ext (by simp [to])⟩

def element {d : Nat} (gens : Option (List (Perm d))) (j : Json) : Result { φ : Perm d // InGroup gens φ } :=
  match gens with
  | none => do return ⟨← cycles d j, .full⟩
  | some gs => do
    (← j.items).foldlM (init := ⟨.one, .one⟩) fun sofar letter => do
      let .integer k := letter | refuse "expected a generator's number"
      expect (k != 0) "generators are numbered from 1"
      let i ← Json.index gs.length (.integer (k.natAbs - 1))
      have listed : InGroup (some gs) gs[i] := .generator (List.getElem_mem _)
      let g : { φ // InGroup (some gs) φ } := if 0 < k then ⟨_, listed⟩ else ⟨_, listed.inv⟩
      let product := tabulated (g.1.comp sofar.1)
      return ⟨product.1, product.2.symm ▸ g.2.comp sofar.2⟩

def nodes (w : Nat) (j : Json) : Result (Array Node) := do
  (← j.items).foldlM (init := #[]) fun found written => do
    match ← written.pair Json.str (·.each (term (w + found.size))) with
    | ("product", x :: xs) => return found.push (.product (x :: xs))
    | ("max", x :: xs) => return found.push (.max (x :: xs))
    | ("inverse", [x]) => return found.push (.inverse x)
    | ("exp", [x]) => return found.push (.exp x)
    | ("log", [x]) => return found.push (.log x)
    | _ => refuse "an unknown node, or the wrong number of terms"

def diagram (w : Nat) (j : Json) : Result Diagram := do
  j.keys ["nodes", "forms", "questions", "root"]
  let nodes ← nodes w (j.get "nodes")
  let forms := (← (j.get "forms").each (form w (w + nodes.size))).toArray
  expect (forms.all (·.coefficients != [])) "a tree asks about a plain number"
  let branch (earlier : Nat) : Json → Result Branch
    | j@(.text _) => .leaf <$> winner j
    | j => .question <$> j.under earlier
  let questions ← (← (j.get "questions").items).foldlM (init := #[]) fun found written => do
    let .list [s, i, yes, no] := written | refuse "a question has four parts"
    return found.push ⟨← signs s, ← i.under forms.size, ← branch found.size yes, ← branch found.size no⟩
  return ⟨nodes, forms, questions, ← branch questions.size (j.get "root")⟩

/-- The tree that a diagram writes. `diagram` has tested every index. -/
def tree (w : Nat) (D : Diagram) : Tree w :=
  let value (known : Array (Score w)) (t : Term) : Score w :=
    t.coefficients.foldr (fun (i, c) => .add (.mul (.number c) (known.getD i (.number 0)))) (.number t.constant)
  let known := D.nodes.foldl (init := Array.ofFn Score.outcome) fun known node => known.push <| match node with
    | .product xs => (xs.map (value known)).foldr .mul (.number 1)
    | .max xs => (xs.tail.map (value known)).foldl .max (value known (xs.headD default))
    | .inverse x => .div (.number 1) (value known x)
    | .exp x => .exp (value known x)
    | .log x => .log (value known x)
  let branch (earlier : Array (Tree w)) : Branch → Tree w
    | .leaf winner => .leaf winner
    | .question i => earlier.getD i (.leaf .tie)
  let questions := D.questions.foldl (init := #[]) fun earlier q =>
    earlier.push (.question q.signs (value known (D.forms.getD q.form default)) (branch earlier q.yes) (branch earlier q.no))
  branch questions D.root

end ExactRetarget.Checker.Decode
