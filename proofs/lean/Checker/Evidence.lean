import Spec

/-!
# Typed evidence, and what a check of one kind returns

The problem is `Spec.Problem` itself. Evidence is not trusted, so no theorem depends on how it was decoded.
-/

namespace ExactRetarget.Checker

open Spec

variable {d f : Nat}

deriving instance DecidableEq for Signs, SetName, Winner, Bound, Score

/-- Why a check gave no bound. -/
inductive Stop
  /-- The certificate certainly breaks a rule of its format. -/
  | refused (why : String)
  /-- It is not covered or too large, or the check here infers less than the format asks. -/
  | unconfirmed (what : String)

abbrev Result := Except Stop

/-- The bound holds for the listed options. -/
def Shown (P : Problem d f) (bound : Bound) : Prop :=
  ∀ (K : Type) [OrderedField K] [Exp K], (P.rule.usesExp → ExpLaws K) →
    ∀ unseen, bound.Holds (P.settings K P.options unseen)

/-- What each kind of evidence proves of its `check`. -/
def Sound (P : Problem d f) (result : Result (List Bound)) : Prop :=
  ∀ bounds, result = .ok bounds → ∀ bound ∈ bounds, Shown P bound

/-- A member of G. -/
abbrev Element (P : Problem d f) := { φ : Perm d // InGroup P.generators φ }

/-- Σ c·x[i] + constant. An index from d + f on names a node. -/
structure Term where
  coefficients : List (Nat × Rat)
  constant : Rat
  deriving DecidableEq, Inhabited

inductive Node
  | product (factors : List Term) | max (operands : List Term)
  | inverse (x : Term) | exp (x : Term) | log (x : Term)

inductive Branch | leaf (winner : Winner) | question (index : Nat)

structure Question where
  signs : Signs
  form : Nat
  (yes no : Branch)

/-- A decision tree as it is written, with shared branches. A question names only earlier ones. -/
structure Diagram where
  nodes : Array Node
  forms : Array Term
  questions : Array Question
  root : Branch

inductive Step
  /-- The parts are in the order in which they are popped. -/
  | split (parts : List Signs) (form : Nat)
  | law (name : String) (terms : List Term)
  | generic (form : Nat)
  | absurd (multipliers : List (Nat × Int))
  | done (note : Option Nat)

structure Proof where
  nodes : Array Node
  forms : Array Term
  steps : List Step

inductive Copies (P : Problem d f)
  | listed (family : List (Element P))
  | pairs (cells : List (Fin d × Fin d))

/-- Here and below, an `n` of `none` is `inf`. -/
structure Domination (P : Problem d f) where
  n : Option Nat
  family : Copies P
  mixtures : List (Point Rat d × List (Rat × Point Rat d))

structure Family (P : Problem d f) where
  n : Option Nat
  permutations : List (Element P)
  /-- `none` stands for the tree in `P.rule`. -/
  tree : Option Diagram
  labels : Option (List (Fin d))
  proofs : List Proof

structure Rotation (P : Problem d f) where
  turn : Element P
  (m n : Nat)
  tree : Option Diagram
  proofs : List Proof

inductive Pieces (P : Problem d f)
  | orbits (uses : List (List Rat × Nat))
  | regions (tree : Option Diagram) (labels : Option (List (Fin d))) (subgroup : Option (List (Element P))) (corners : Bool)
    (proof : Proof)

structure Cover (P : Problem d f) where
  n : Option Rat
  families : List (List (Element P))
  pieces : Pieces P

inductive PackingStep | pick (image : Nat) | colour (classes : List (List Nat)) | room

structure Packing (P : Problem d f) where
  n : Nat
  images : List (Element P)
  steps : List PackingStep

structure Orbit (P : Problem d f) where
  point : Vector Rat d
  values : Vector Rat f
  (forB forA ties : Nat)
  packing : Option (Packing P)

structure Counterexample (P : Problem d f) where
  /-- Each with its values of the free parameters. -/
  points : List (Vector Rat d × Vector Rat f)
  leaving : Option (Element P)

inductive Evidence (P : Problem d f)
  | domination (e : Domination P)
  | family (e : Family P)
  | cover (e : Cover P)
  | orbit (e : Orbit P)
  | counterexample (e : Counterexample P)
  | bestCase
  | fractional (swaps : List (Element P))
  | rotation (e : Rotation P)
  | closure (proofs : List Proof)
  /-- A kind, or a form of one, that has no type here. -/
  | other (name : String)

end ExactRetarget.Checker
