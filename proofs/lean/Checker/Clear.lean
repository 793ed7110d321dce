import Checker.Closed
import Checker.Splits

/-! # What proofs by splits show: bounds on the orbits that miss the hyperplanes which they leave out -/

namespace ExactRetarget.Checker

open Spec Linear

variable {K : Type} [OrderedField K] [Exp K] {d f : Nat} {P : Problem d f} {proofs : List Proof}

/-- No permutation of the point lies on a hyperplane that is left out. -/
def Clear (P : Problem d f) (proofs : List Proof) (laws : P.rule.usesExp → ExpLaws K) (v : Point K f) (p : Point K d) : Prop :=
  ∀ φ : Perm d, ∀ F ∈ leftOut proofs, F.value (place laws (φ.move p) v) ≠ 0

theorem Clear.move {laws} {v : Point K f} {p} (h : Clear P proofs laws v p) (ψ : Perm d) : Clear P proofs laws v (ψ.move p) :=
  fun φ => h (φ.comp ψ)

/-- The setting at the values v, with some whole orbits taken out of Θ. Those that are `kept` are clear. -/
structure Part (P : Problem d f) (proofs : List Proof) (laws : P.rule.usesExp → ExpLaws K) (S : Setting K d) (v : Point K f)
    (kept : Point K d → Prop) : Prop where
  group : S.G = InGroup P.generators
  space : ∀ θ, S.Θ θ ↔ ∃ p, θ = single p ∧ Allowed P v p ∧ kept p
  rule : ∀ w p, S.Wins w (single p) ↔ who P v p = w
  whole : ∀ (φ : Perm d) p, kept p → kept (φ.move p)
  clear : ∀ p, kept p → Clear P proofs laws v p

theorem Part.mem {laws} {S : Setting K d} {v kept} (part : Part P proofs laws S v kept) (p) : S.Θ (single p) ↔ Allowed P v p ∧ kept p :=
  (part.space _).trans ⟨fun ⟨_, e, h⟩ => single_injective e ▸ h, fun h => ⟨_, rfl, h⟩⟩

/-- A lower bound that holds of any such settings. -/
def ShownOff (P : Problem d f) (proofs : List Proof) (bound : Bound) : Prop :=
  ∀ (K : Type) [OrderedField K] [Exp K] (laws : P.rule.usesExp → ExpLaws K) (all : Settings K d),
    (∀ S, all S → ∃ v kept, Part P proofs laws S v kept) → bound.Holds all

def SoundOff (P : Problem d f) (proofs : List Proof) (result : Result (List Bound)) : Prop :=
  ∀ bounds, result = .ok bounds → pointwise P ∧ ∀ bound ∈ bounds, ShownOff P proofs bound

/-- The same result, for proofs that leave nothing out. -/
def exactly (P : Problem d f) (proofs : List Proof) (result : Result (List Bound)) : Result (List Bound) :=
  if (leftOut (w := d + f) (L := P.rule.usesExp) proofs).isEmpty then result else .error (.refused "the step generic needs a generic space")

theorem SoundOff.exactly {result} (h : SoundOff P proofs result) : Sound P (exactly P proofs result) := by
  intro bounds e bound m K _ _ laws unseen
  unfold Checker.exactly at e
  split at e
  case isFalse => cases e
  rename_i nothing
  obtain ⟨plain, h⟩ := h bounds e
  refine h bound m K laws _ fun S hS => ?_
  obtain ⟨v, group, space, rule⟩ := settings_pointwise plain hS
  exact ⟨v, fun _ => True, group, by simpa using space, rule, fun _ _ => id, fun _ _ _ F m => by simp [List.isEmpty_iff.1 nothing] at m⟩

/-- A closed space, and one permutation that makes B win wherever A did. -/
theorem ShownOff.simple (closed : Closed.check P) (φ : Element P)
    (turns : ∀ (K : Type) [OrderedField K] [Exp K] (laws : P.rule.usesExp → ExpLaws K) S v kept, Part P proofs laws S v kept →
      ∀ θ, S.Θ θ → S.Wins .A θ → S.Wins .B (φ.1.act θ)) : ShownOff P proofs .simple := by
  refine fun K _ _ laws all parts => ⟨φ.1, fun S hS => ?_⟩
  obtain ⟨v, kept, part⟩ := parts S hS
  refine ⟨fun ψ θ inG inΘ => ?_, by rw [part.group]; exact φ.2, turns K laws S v kept part⟩
  obtain ⟨p, rfl, allowed, k⟩ := (part.space θ).1 inΘ
  rw [Perm.act_single, part.mem]
  exact ⟨⟨allowed.1, ψ.act_single p ▸ Closed.holds closed allowed.1 (part.group ▸ inG) allowed.2⟩, part.whole ψ p k⟩

end ExactRetarget.Checker
