import Checker.Closed
import Checker.Flips

/-! # What one family shows -/

namespace ExactRetarget.Checker

open Spec

variable {d f : Nat} {P : Problem d f}

/-- In a closed space, any one of its permutations shows Definition 3.3 too. -/
def familyBounds (P : Problem d f) (family : List (Element P)) : List Bound :=
  .degreeAtLeast family.length :: if !family.isEmpty && Closed.check P then [.simple] else []

theorem familyBounds_shown (plain : pointwise P) {family : List (Element P)} (flips : ∀ φ ∈ family, Flips P φ.1)
    (parts : family.Pairwise fun φ χ => Parts P (χ.1.inv.comp φ.1)) : ∀ bound ∈ familyBounds P family, Shown P bound := by
  refine List.forall_mem_cons.2 ⟨degree_of_family plain flips parts, ?_⟩
  split
  case isFalse => nofun
  obtain ⟨some, closed⟩ := Bool.and_eq_true_iff.1 ‹_›
  obtain ⟨φ, m⟩ := List.exists_mem_of_ne_nil family (by simpa using some)
  refine List.forall_mem_singleton.2 (Closed.simple closed φ fun K _ _ laws _ S hS θ inΘ wins => ?_)
  obtain ⟨v, -, space, rule⟩ := settings_pointwise plain hS
  obtain ⟨p, rfl, allowed⟩ := (space θ).1 inΘ
  rw [Perm.act_single, rule]
  exact (flips φ m K laws v p allowed ((rule _ _).1 wins)).2

end ExactRetarget.Checker
