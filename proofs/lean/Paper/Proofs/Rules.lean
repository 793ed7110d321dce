import Paper.Proofs.Orbits
import Paper.Statements

/-! # Proposition A.11, items 1 to 6, and Lemma C.7 -/

namespace ExactRetarget.Paper

open Spec (OrderedField Point Perm embed)
open Lean.Grind Statement Classical

variable {K : Type} [OrderedField K] {d n : Nat} {α : Type} (𝔇 : Distributions K d) {X Y C : Vectors K d} {u : Point K d}

theorem Distributions.most_of_copies {f : Vectors K d → Point K d → K} {A B} {φ : Fin n → Perm d} (copies : Copies B A φ)
    (invariant : ∀ i X u, f (φ i ⬝ X) (φ i ⬝ u) = f X u) (grows : ∀ i u, f (φ i ⬝ A) u ≤ f B u) : 𝔇.Most n (f B) (f A) :=
  Retargetable.most <| retargetable_of_copies (f := fun X D => 𝔇.E D (f X)) copies
    (fun i X D _ => by simp only [𝔇.pushforward, invariant]) fun i D => 𝔇.monotone D _ _ (grows i)

variable {𝔇} in
theorem Distributions.Most.mono {n : Rat} {a b a' b' : Point K d → K} (h : 𝔇.Most n b a) (nonneg : 0 ≤ n)
    (up : ∀ u, b u ≤ b' u) (down : ∀ u, a' u ≤ a u) : 𝔇.Most n b' a' :=
  Paper.Most.mono h nonneg fun D _ => ⟨𝔇.monotone D _ _ up, 𝔇.monotone D _ _ down⟩

theorem natural_nonneg (n : Nat) : (0 : Rat) ≤ n := by exact_mod_cast Nat.zero_le n

theorem rule_most {f : Vectors K d → Vectors K d → Point K d → K}
    (invariant : ∀ (φ : Perm d) X C u, f (φ ⬝ X) (φ ⬝ C) (φ ⬝ u) = f X C u)
    (grows : ∀ X Y C u, C.Finite → X ⊆ Y → Y ⊆ C → f X C u ≤ f Y C u) : A11 𝔇 f :=
  fun _ _ C _ φ finite _ inside copies keeps => 𝔇.most_of_copies (f := (f · C)) copies
    (fun i X u => by rw [← invariant (φ i) X C, keeps]) fun i u => grows _ _ _ u finite (copies i).2.2.1 inside

theorem some_beats_all (φ : Perm d) (r : K → K → Prop) :
    (∃ x ∈ φ ⬝ X, ∀ c ∈ φ ⬝ C, r (c ᵀ (φ ⬝ u)) (x ᵀ (φ ⬝ u))) ↔ ∃ x ∈ X, ∀ c ∈ C, r (c ᵀ u) (x ᵀ u) :=
  (act_exists φ _).trans <| exists_congr fun x => and_congr act_mem <| (act_forall φ _).trans (by simp)

theorem optimal_act (φ : Perm d) (X C : Vectors K d) (u) : IsOptimal (φ ⬝ X) (φ ⬝ C) (φ ⬝ u) = IsOptimal X C u :=
  congrArg indicator (propext (some_beats_all φ (· ≤ ·)))

theorem optimal_mono (inside : X ⊆ Y) : IsOptimal X C u ≤ IsOptimal Y C u := indicator_le fun ⟨x, m, h⟩ => ⟨x, inside x m, h⟩

theorem optimal_most : A11_1 𝔇 := rule_most 𝔇 optimal_act fun _ _ _ _ _ inside _ => optimal_mono inside

theorem frac_act (φ : Perm d) (X C : Vectors K d) (u) : FracOptimal (φ ⬝ X) (φ ⬝ C) (φ ⬝ u) = FracOptimal X C u := by
  rw [FracOptimal, argmax_act φ C (inner_act φ · u), share_act]; rfl

theorem frac_most : A11_2 𝔇 := rule_most 𝔇 frac_act fun _ _ _ _ finite inside _ => share_mono (finite.argmax _) inside

theorem anti_most : A11_3 𝔇 :=
  rule_most 𝔇 (fun φ _ _ _ => congrArg indicator (propext (some_beats_all φ fun c x => x ≤ c)))
    fun _ _ _ _ _ inside _ => indicator_le fun ⟨x, m, h⟩ => ⟨x, inside x m, h⟩

theorem boltzmann_most : A11_4 𝔇 := fun _ _ positive =>
  rule_most 𝔇 (fun φ X C u => by simp [Boltzmann, sum_act]) fun _ _ _ _ finite inside within =>
    div_le (sum_mono (finite.subset within) inside fun _ _ => Std.le_of_lt (positive _))
      (sum_nonneg fun _ _ => Std.le_of_lt (positive _))

theorem draws_act [Action d α] (φ : Perm d) (C : Set α) (k) (g : Set α → K) : draws (φ ⬝ C) k g = draws C k fun S => g (φ ⬝ S) := by
  induction k generalizing g with
  | zero => exact congrArg g (act_eq (by simp)).symm
  | succ k ih => simp only [draws, mean_act, ih, act_union, act_only]

theorem draws_le (C : Set α) (k) {g h : Set α → K} (le : ∀ S : Set α, S.Finite → g S ≤ h S) : draws C k g ≤ draws C k h := by
  induction k generalizing g h with
  | zero => exact le _ ⟨[], nofun⟩
  | succ k ih => exact mean_le fun a _ => ih fun S finite => le _ (only_finite.union finite)

theorem best_of_most : A11_5 𝔇 := fun k =>
  rule_most 𝔇 (fun φ X C u => by simp only [BestOf, draws_act, ← act_inter, frac_act]) fun _ _ C _ _ inside _ =>
    draws_le C k fun _ finite => share_mono (finite.argmax _) fun x m => ⟨inside x m.1, m.2⟩

theorem satisfice_most : A11_6 𝔇 := fun t =>
  rule_most 𝔇 (fun φ X C u => by rw [Satisfice, Satisfice, ← share_act φ X]; exact congrArg _ (act_eq (by simp)).symm)
    fun _ _ _ _ finite inside _ => share_mono (finite.subset fun _ => And.left) inside

theorem share_le_share {X Y S T : Set α} (positive : 0 < T.card)
    (cross : (S ∩ X).card * T.card ≤ (T ∩ Y).card * S.card) : (share X S : K) ≤ share Y T := by
  rw [share_eq, share_eq]
  by_cases empty : S.card = 0
  · have := div_le (K := K) (count_nonneg (T ∩ Y).card) (count_nonneg T.card)
    rw [empty, show ((0 : Nat) : Rat) = 0 from rfl, Spec.embed_zero]; grind
  have := (count_le (K := K)).2 cross
  simp only [Rat.natCast_mul, Spec.embed_mul] at this
  have some := count_pos (K := K) (Nat.pos_of_ne_zero empty)
  refine (le_div (count_pos positive)).2 ?_
  have := (div_le_iff some).2 this
  grind

theorem frac_between : C7 K d := by
  intro X Y' Y u first second finite
  unfold FracOptimal
  generalize (fun x : Point K d => x ᵀ u) = g
  have best := finite.argmax g
  have best' := (finite.subset second).argmax g
  by_cases empty : ¬∃ y, y ∈ Y
  · rw [show Y' = Y by ext; grind, show X ∪ Y \ Y = X by ext; grind]; exact ⟨Std.le_refl _, Std.le_refl _⟩
  obtain ⟨y, hy⟩ := (not_not.1 empty).elim fun _ m => argmax_exists finite m g
  have some := card_pos best hy
  have part := card_mono best' (X := argmax Y' g ∩ X) fun _ => And.left
  by_cases shared : ∃ z ∈ Y', z ∈ argmax Y g
  · have same : argmax Y g ∩ Y' = argmax Y' g := by ext; grind
    have whole := card_split best Y'
    have upper := card_split (best.inter (X ∪ Y \ Y')) Y'
    rw [show argmax Y g ∩ (X ∪ Y \ Y') ∩ Y' = argmax Y' g ∩ X by rw [← same]; ext; clear same; grind,
      show (argmax Y g ∩ (X ∪ Y \ Y')) \ Y' = argmax Y g \ Y' by ext; clear same; grind] at upper
    obtain ⟨z, m⟩ := shared
    refine ⟨share_le_share (card_pos best' (same ▸ show z ∈ argmax Y g ∩ Y' from ⟨m.2, m.1⟩)) ?_, share_le_share some ?_⟩
    · rw [show argmax Y g ∩ X = argmax Y' g ∩ X by rw [← same]; ext; clear same; grind, whole, same]
      exact Nat.mul_le_mul_left _ (Nat.le_add_right ..)
    · rw [whole, upper, same, Nat.mul_add, Nat.add_mul, Nat.mul_comm (argmax Y g \ Y').card]
      exact Nat.add_le_add_left (Nat.mul_le_mul_right _ part) _
  · refine ⟨?_, share_le_share some ?_⟩
    · have := div_le (K := K) (count_nonneg (argmax Y' g ∩ X).card) (count_nonneg (argmax Y' g).card)
      rw [share_eq, share_eq, card_empty (X := argmax Y g ∩ X) fun x m => shared ⟨x, first x m.2, m.1⟩,
        show ((0 : Nat) : Rat) = 0 from rfl, Spec.embed_zero]
      simpa only [Field.div_eq_mul_inv, Semiring.zero_mul] using this
    · rw [show argmax Y g ∩ (X ∪ Y \ Y') = argmax Y g by ext; grind, Nat.mul_comm]
      exact Nat.mul_le_mul_left _ part

end ExactRetarget.Paper
