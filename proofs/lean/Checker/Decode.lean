import Checker.DecodeProblem

/-! # Reading a certificate: its stated bounds, its inhabitant and its evidence -/

namespace ExactRetarget.Checker

open Spec

structure Certificate extends Decode.Named where
  /-- A lower bound of 0 and an upper bound of `inf` state nothing. -/
  stated : List Bound
  /-- The claim and the verdict, to be printed. -/
  question : String
  /-- How these are read depends on the kind of problem. -/
  inhabitant : Json
  evidence : List Json

namespace Decode

variable {d f : Nat}

def step (generic : Bool) (size forms : Nat) (j : Json) : Result Step := do
  let (name, body) ← j.pair Json.str pure
  if name ∈ ["<|=|>", "<=|>", "<|=>", "<>|="] then
    return .split (← (name.splitOn "|").mapM (signs ∘ .text)) (← body.under forms)
  match name with
  | "generic" => if generic then .generic <$> body.under forms else refuse "the step generic needs a generic space"
  | "absurd" => .absurd <$> body.each (Json.pair (Json.under forms) Json.whole)
  | "done" => .done <$> body.optional (Json.under (2 ^ 62))
  | _ =>
    let arity ← (Json.text name).choice [("inverse", 1), ("inverse-sign", 1), ("exp-log", 1), ("product", 2),
      ("exp-rises", 2), ("exp-tangent", 2), ("log-rises", 2), ("maximum", 2)]
    let terms ← body.each (term size)
    expect (terms.length = arity) s!"{name} takes {arity} terms"
    return .law name terms

def proof (P : Problem d f) (j : Json) : Result Proof := do
  let w := d + f
  j.keys ["nodes", "forms", "steps"]
  let nodes ← nodes w (j.get "nodes")
  let forms := (← (j.get "forms").each (form w (w + nodes.size))).toArray
  return ⟨nodes, forms, ← (j.get "steps").each (step P.generic (w + nodes.size) forms.size)⟩

def family (P : Problem d f) (j : Json) : Result (List (Element P)) := do
  let found ← j.each (element P.generators)
  expect (!found.isEmpty) "a family needs a permutation"
  return found

def labels (d : Nat) (j : Json) : Result (List (Fin d)) := do return (← sized d (← j.each (Json.index d))).toList

def domination (P : Problem d f) (j : Json) : Result (Domination P) := do
  j.keys ["kind", "n", "family", "mixtures", "witnesses"]
  expect (j.get "witnesses").isNull "only an MDP has witnesses"
  let written := j.get "family"
  let copies : Copies P ← if written matches .object _ then do
      written.keys ["pairs"]
      expect (j.get "mixtures" matches .list []) "blocks take no mixtures"
      Copies.pairs <$> (written.get "pairs").each (Json.pair (Json.index d) (Json.index d))
    else Copies.listed <$> family P written
  let mixtures ← (j.get "mixtures").each (Json.pair (vector d) (·.each (Json.pair Json.number (vector d))))
  expect (mixtures.all (!·.2.isEmpty)) "a mixture is empty"
  return ⟨← (j.get "n").extended (Json.atLeast 1), copies, mixtures⟩

def oneFamily (P : Problem d f) (j : Json) : Result (Family P) := do
  j.keys ["kind", "n", "permutations", "tree", "labels", "proofs"]
  return ⟨← (j.get "n").extended (Json.atLeast 1), ← family P (j.get "permutations"),
    ← (j.get "tree").optional (diagram (d + f)), ← (j.get "labels").optional (labels d),
    ← (j.get "proofs").each (proof P)⟩

def rotation (P : Problem d f) (j : Json) : Result (Rotation P) := do
  j.keys ["kind", "turn", "m", "n", "tree", "proofs"]
  return ⟨← element P.generators (j.get "turn"), ← (j.get "m").atLeast 1, ← (j.get "n").atLeast 1,
    ← (j.get "tree").optional (diagram (d + f)), ← (j.get "proofs").each (proof P)⟩

def cover (P : Problem d f) (j : Json) : Result (Cover P) := do
  j.keys ["kind", "n", "families", "pieces"]
  let n ← (j.get "n").extended Json.number
  let families ← (j.get "families").each (family P)
  expect (n.all (0 ≤ ·) && families.all (n == some ·.length)) "n is not the families' size"
  let pieces := j.get "pieces"
  if finite P.space then
    return ⟨n, families, .orbits (← pieces.each (Json.pair (Vector.toList <$> point d ·) (Json.under families.length)))⟩
  pieces.keys (["tree", "labels", "proof"] ++ ["corners", "subgroup"].filter (pieces.field? · |>.isSome))
  let corners ← (pieces.field? "corners").elim (.ok false) Json.bool
  let subgroup ← (pieces.get "subgroup").optional (family P)
  return ⟨n, families, .regions (← (pieces.get "tree").optional (diagram (d + f)))
    (← (pieces.get "labels").optional (labels d)) subgroup corners (← proof P (pieces.get "proof"))⟩

/-- `labels` and `anchored` only suggest a way to find the images, which this checker does not take. -/
def packing (P : Problem d f) (j : Json) : Result (Packing P) := do
  j.keys ["n", "labels", "anchored", "images", "steps"]
  let _ := (← labels d (j.get "labels"), ← (j.get "anchored").bool)
  let images ← (j.get "images").each (element P.generators)
  let steps ← (j.get "steps").each fun
    | .list [.text "pick", i] => PackingStep.pick <$> i.under images.length
    | .list [.text "colour", classes] => .colour <$> classes.each (·.each (Json.under images.length))
    | .list [.text "room", .null] => .ok .room
    | _ => refuse "expected pick, colour or room"
  return ⟨← (j.get "n").atLeast 0, images, steps⟩

def orbit (P : Problem d f) (j : Json) : Result (Orbit P) := do
  j.keys ["kind", "point", "count", "packing", "listing"]
  expect (j.get "listing").isNull "only an MDP whose options are not listed has a listing"
  let (point, values) ← located d f (j.get "point")
  let [b, a, ties] ← (j.get "count").each (Json.atLeast 0) | refuse "a count has three parts"
  return ⟨point, values, b, a, ties, ← (j.get "packing").optional (packing P)⟩

def counterexample (P : Problem d f) (j : Json) : Result (Counterexample P) := do
  j.keys ["kind", "points", "leaving"]
  let points ← (j.get "points").each (point (d + f))
  return ⟨points.map fun p => (.ofFn (p.get <| ·.castAdd f), .ofFn (p.get <| ·.natAdd d)),
    ← (j.get "leaving").optional (element P.generators)⟩

def evidence (P : Problem d f) (j : Json) : Result (Evidence P) := do
  let kind ← (j.get "kind").str
  at_ kind <| match kind with
  | "domination" =>
    if P.mdp.isSome && !(j.get "witnesses").isNull then .ok (.other "domination with witnesses")
    else .domination <$> domination P j
  | "family" => .family <$> oneFamily P j
  | "cover" => .cover <$> cover P j
  | "orbit" => .orbit <$> orbit P j
  | "counterexample" => .counterexample <$> counterexample P j
  | "best-case" => do j.keys ["kind"]; return .bestCase
  | "fractional" => do j.keys ["kind", "swaps"]; .fractional <$> family P (j.get "swaps")
  | "rotation" => .rotation <$> rotation P j
  | "closure" => do j.keys ["kind", "proofs"]; .closure <$> (j.get "proofs").each (proof P)
  | _ => .other <$> (j.get "kind").word ["bellman"]

/-- The lower and the upper bound. -/
def ends {α : Type} (read : Json → Result α) (j : Json) : Result (Option α × Option α) := do
  j.keys ["lower", "upper"]
  return (← (j.get "lower").extended read, ← (j.get "upper").extended read)

/-- `none` is `inf`. -/
def less : Option Rat → Option Rat → Bool
  | some x, some y => x < y
  | x, y => x.isSome && y.isNone

/-- The bounds, once the verdict is seen to be the one that they give. -/
def stated (named : Named) (j : Json) : Result (List Bound) := do
  let degree ← at_ "degree" (ends (Json.atLeast 0) (j.get "degree"))
  let tendency ← at_ "tendency" (ends Json.number (j.get "tendency"))
  expect (degree.1.isNone == tendency.1.isNone) "only one lower bound is inf"
  let claim ← at_ "claim" ((j.get "claim").word ["retargetable", "simple", "tendency"])
  let verdict ← at_ "verdict" ((j.get "verdict").word ["proved", "refuted", "undecided"])
  let growing ← if j.get "n" matches .list _ then do
      let sizes := named.stretches.flatMap (·.size.flatMap (·.2))
      expect (!sizes.isEmpty && claim != "simple") "only free sizes allow a polynomial n"
      let read := polynomial (named.stretches.map (·.length)).sum named.f 200
      let (r, s) ← at_ "n" ((j.get "n").pair read read)
      expect ((r ++ s).all (·.2.all (· ∈ sizes))) "n names a parameter that is in no size"
      expect (claim = "tendency" || s = Sizes.number 1) "n must be whole for the degree"
      pure (if verdict = "undecided" then [] else [Bound.growing (claim != "tendency") (verdict = "proved") r s])
    else do
      let n ← at_ "n" ((j.get "n").extended Json.number)
      expect (n.all fun n => 0 < n && (claim = "tendency" || n.den = 1)) "n must be positive, and whole for the degree"
      let (lower, upper) := if claim = "tendency" then tendency else (degree.1.map Nat.cast, degree.2.map Nat.cast)
      let follows := if !less lower n then "proved" else if less upper n then "refuted" else "undecided"
      expect (if claim = "simple" then n == some 1 && (follows != "refuted" || verdict = follows) else verdict = follows)
        "the verdict does not follow from the bounds and n"
      pure []
  let bounds := [degree.1.elim .neverA .degreeAtLeast] ++ (tendency.1.map .tendencyAtLeast).toList ++
    (degree.2.map .degreeAtMost).toList ++ (tendency.2.map .tendencyAtMost).toList ++
    match claim, verdict with
    | "simple", "proved" => [Bound.simple]
    | "simple", "refuted" => [.notSimple]
    | _, _ => growing
  return bounds.filter (· ∉ [.degreeAtLeast 0, .tendencyAtLeast 0])

def certificate (bytes : ByteArray) : Result Certificate := do
  let j ← Json.parse bytes
  expect (j.get "format" matches .text "exactretarget certificate") "not a certificate"
  expect (j.get "version" matches .integer 2) "expected format version 2"
  let checksum ← (j.field? "checksum").mapM Json.str
  j.keys (["format", "version", "claim", "n", "verdict", "degree", "tendency", "problem", "inhabitant", "evidence"] ++
    checksum.elim [] fun _ => ["checksum"])
  let named ← at_ "problem" (problem (j.get "problem"))
  let pieces ← (j.get "evidence").items
  expect (pieces.length ≤ 16) "there are too many pieces of evidence"
  let stated ← stated named j
  let n := (j.get "n").str.toOption.elim "" (" with n = " ++ ·)
  let question := s!"{← (j.get "claim").str}{n}: {← (j.get "verdict").str}"
  return { named with stated, question, inhabitant := j.get "inhabitant", evidence := pieces }

end Decode

end ExactRetarget.Checker
