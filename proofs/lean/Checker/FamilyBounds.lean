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

/-- Wherever A wins in Θ, the image under ψ is in Θ, and B wins there and A does not. -/
def Turns (P : Problem d f) (ψ : Perm d) : Prop :=
  ∀ (K : Type) [OrderedField K] [Exp K], (P.rule.usesExp → ExpLaws K) → ∀ unseen S, P.settings K P.options unseen S →
    ∀ θ, S.Θ θ → S.Wins .A θ → S.Θ (ψ.act θ) ∧ S.Wins .B (ψ.act θ) ∧ ¬S.Wins .A (ψ.act θ) ∧ ¬S.Wins .B θ

theorem Flips.turns {ψ} (h : Flips P ψ) (plain : pointwise P) : Turns P ψ := by
  intro K _ _ laws _ S hS θ inΘ wins
  obtain ⟨v, -, space, rule⟩ := settings_pointwise plain hS
  obtain ⟨p, rfl, allowed⟩ := (space θ).1 inΘ
  have image := h K laws v p allowed ((rule _ _).1 wins)
  rw [Perm.act_single]
  exact ⟨(space _).2 ⟨_, rfl, image.1⟩, by simp [rule, image.2, (rule _ _).1 wins]⟩

theorem Turns.never (h : Turns P .one) : Shown P .neverA :=
  fun K _ _ laws _ S hS θ inΘ wins => (h K laws _ S hS θ inΘ wins).2.2.1 wins

theorem familyBounds_of_turns {family : List (Element P)} (turns : ∀ φ ∈ family, Turns P φ.1)
    (pairs : family.Pairwise fun φ χ => Turns P (χ.1.inv.comp φ.1)) : ∀ bound ∈ familyBounds P family, Shown P bound := by
  refine List.forall_mem_cons.2 ⟨fun K _ _ laws _ S hS _ _ => ?_, ?_⟩
  · have apart {i j : Fin family.length} (lt : i < j) {η η'} (inΘ : S.Θ η) (wins : S.Wins .A η) (wins' : S.Wins .A η') :
        family[i].1.act η ≠ family[j].1.act η' := fun e => by
      obtain rfl := (congrArg family[j].1.inv.act e).trans (Perm.inv_act ..)
      exact (List.pairwise_iff_getElem.1 pairs i j i.2 j.2 lt K laws _ S hS η inΘ wins).2.2.1 wins'
    refine ⟨fun i => family[i].1, fun i => by obtain ⟨_, _, rfl⟩ := hS; exact family[i].2, fun η orbit wins i => ?_⟩
    have image := turns family[i] (by simp) K laws _ S hS η orbit.1 wins
    refine ⟨image.2.1, image.1, fun j η' ne orbit' wins' => ?_⟩
    rcases (by omega : i < j ∨ j < i) with lt | lt
    · exact apart lt orbit.1 wins wins'
    · exact (apart lt orbit'.1 wins' wins).symm
  split
  case isFalse => nofun
  obtain ⟨some, closed⟩ := Bool.and_eq_true_iff.1 ‹_›
  obtain ⟨φ, m⟩ := List.exists_mem_of_ne_nil family (by simpa using some)
  exact List.forall_mem_singleton.2 (Closed.simple closed φ fun K _ _ laws _ S hS θ inΘ wins => (turns φ m K laws _ S hS θ inΘ wins).2.1)

end ExactRetarget.Checker
