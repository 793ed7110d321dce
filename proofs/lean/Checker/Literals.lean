import Checker.Closure

/-! # Short ways to write a problem, for exports. A statement that uses one rests on its definition. -/

namespace ExactRetarget.Literals

open Spec Checker

variable {d f : Nat}

def lt : Signs := ⟨true, false, false⟩
def le : Signs := ⟨true, true, false⟩
def eq : Signs := ⟨false, true, false⟩
def ge : Signs := ⟨false, true, true⟩
def gt : Signs := ⟨false, false, true⟩
def ne : Signs := ⟨true, false, true⟩

/-- Its coordinates, in order. -/
def point (values : List Rat) : Point Rat d := fun i => values.getD i 0

/-- The coordinates that are not 0, each after its number. -/
def vector (entries : List (Nat × Rat)) : Point Rat d := fun i => (entries.lookup i.val).getD 0

/-- A value for each number, in order. -/
def each {α : Type} (values : List α) (otherwise : α) (i : Fin d) : α := values.getD i otherwise

def allOf (parts : List (Condition d)) : Condition d := parts.foldr .and .always

def anyOf (parts : List (Condition d)) : Condition d := parts.foldr .or .never

inductive Side | A | B | both | other

def option (side : Side) (entries : List (Nat × Rat)) (weight : Rat := 1) (mark : Rat := 0) : Choice d :=
  ⟨vector entries, side matches .A | .both, side matches .B | .both, weight, mark⟩

/-- One option for each of so many outcomes. -/
def run (side : Side) (first span : Nat) (weight : Rat := 1) (mark : Rat := 0) : List (Choice d) :=
  (List.range' first span).map fun i => option side [(i, 1)] weight mark

/-- Σ coefficient·term + constant. -/
def linear (terms : List (Rat × Score d)) (constant : Rat) : Score d :=
  terms.foldr (fun (c, x) => .add (.mul (.number c) x)) (.number constant)

def product (factors : List (Score d)) : Score d := factors.foldr .mul (.number 1)

def maximum (first : Score d) (others : List (Score d)) : Score d := others.foldl .max first

/-- [i, j, k] sends i to j, j to k and k to i. It rests on `swap`, `Perm.comp` and `Perm.one`, a line or two each. -/
def cycles (listed : List (List (Fin d))) : Perm d :=
  (listed.flatMap fun cycle => cycle.zip cycle.tail).foldr (fun (i, j) rest => (swap i j).comp rest) .one

/-! Only evidence uses these. -/

def moves {P : Problem d f} (listed : List (List (Fin d))) : Element P :=
  if full : P.generators.isNone then ⟨cycles listed, Option.isNone_iff_eq_none.1 full ▸ .full⟩ else ⟨.one, .one⟩

def letter {gens : Option (List (Perm d))} (k : Int) : { φ : Perm d // InGroup gens φ } :=
  match gens with
  | none => ⟨.one, .one⟩
  | some gs =>
    if h : k.natAbs - 1 < gs.length then
      have listed := InGroup.generator (List.getElem_mem h)
      if 0 < k then ⟨_, listed⟩ else ⟨_, listed.inv⟩
    else ⟨.one, .one⟩

def word {P : Problem d f} (letters : List Int) : Element P :=
  letters.foldl (fun φ k => ⟨(letter (gens := P.generators) k).1.comp φ.1, (letter k).2.comp φ.2⟩) ⟨.one, .one⟩

def spot (values : List Rat) : Spot d := .of (point values)

end ExactRetarget.Literals
