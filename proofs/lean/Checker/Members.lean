import Checker.Closure

/-! # Listing G, as the orbit of a point with no two coordinates equal -/

namespace ExactRetarget.Checker

open Spec

variable {d : Nat} {gens : Option (List (Perm d))} {all : List (Perm d)}

/-- Each member of G, once. -/
def AllOf (gens : Option (List (Perm d))) (all : List (Perm d)) : Prop := all.Nodup ∧ ∀ g, g ∈ all ↔ InGroup gens g

def numbered (d : Nat) : Spot d := .of fun i => (i.val : Rat)

/-- The permutation that moves `numbered` here. -/
def mover (q : Spot d) : Perm d :=
  let back := Vector.ofFn fun i => ((List.finRange d).find? fun j => q.point i = (j.val : Rat)).getD i
  let to := Vector.ofFn fun j => ((List.finRange d).find? fun i => back.get i = j).getD j
  if h : ∀ i, back.get (to.get i) = i ∧ to.get (back.get i) = i then ⟨to.get, back.get, h⟩ else .one

def elements (gens : Option (List (Perm d))) : Option (List (Perm d)) :=
  (orbitOf gens (numbered d)).bind fun spots =>
    if spots.toList.all fun q => moved (mover q) (numbered d) = q then some (spots.toList.map mover) else none

theorem elements_all (h : elements gens = some all) : AllOf gens all := by
  simp only [elements, Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Option.some.injEq, List.all_eq_true,
    decide_eq_true_eq] at h
  obtain ⟨spots, listed, undoes, rfl⟩ := h
  have free {φ ψ : Perm d} (e : moved φ (numbered d) = moved ψ (numbered d)) : φ = ψ := by
    refine congrArg Perm.inv (Perm.ext (φ := φ.inv) (ψ := ψ.inv) fun i => Fin.ext ?_)
    simpa [moved, numbered, Perm.move, Perm.inv] using congrArg (Spot.point · i) e
  refine ⟨List.pairwise_map.2 (spots.distinct.imp_of_mem fun {p q} mp mq ne e => ?_), fun g => ⟨fun found => ?_, fun inG => ?_⟩⟩
  · exact ne (by rw [← undoes p mp, e, undoes q mq])
  · obtain ⟨q, m, rfl⟩ := List.mem_map.1 found
    obtain ⟨φ, inG, e⟩ := (mem_orbitOf listed q).1 (by simpa using m)
    exact free ((undoes q m).trans e) ▸ inG
  · have m : moved g (numbered d) ∈ spots.toList := by simpa using (mem_orbitOf listed _).2 ⟨g, inG, rfl⟩
    exact List.mem_map.2 ⟨_, m, free (undoes _ m)⟩

end ExactRetarget.Checker
