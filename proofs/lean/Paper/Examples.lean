import Paper.Proofs.Bandit
import Paper.Proofs.Games
import Paper.Proofs.Lemmas
import Paper.Proofs.Optimal

/-!
# No hypothesis is impossible to meet

First come models of the laws. Then each claim that has hypotheses is applied to a case, mostly Pac-Man over the
rationals, which leaves none open. Paper.lean's `_false` theorems are examples already.
-/

namespace ExactRetarget.Paper

open Spec (OrderedField Point Perm embed)
open Lean.Grind Statement Classical

noncomputable section

/-! ## Models -/

/-- Single points. For these, `Distributions.Most` is Definition 3.2 over ℝ^d. -/
def points (K : Type) [OrderedField K] (d : Nat) : Distributions K d :=
  { Carrier := Point K d, Value := K, E := fun u g => g u, monotone := fun u _ _ le => le u, pushforward := fun _ _ _ => rfl }

section

variable {K : Type} [OrderedField K] {d : Nat}

example (n) (f g : Point K d → K) : (points K d).Most n f g ↔ f ≥most[all, n] g := .rfl

example : (points K d).HasPoints := fun u => ⟨u, fun _ _ => .rfl⟩

/-- A probability distribution with finite support. -/
structure Mixture (K : Type) [OrderedField K] (d : Nat) where
  mass : Point K d → K
  proper : {u | mass u ≠ 0}.Finite ∧ IsDistribution mass {u | mass u ≠ 0}

theorem Mixture.support (D : Mixture K d) (φ : Perm d) : {u | D.mass (φ.inv ⬝ u) ≠ 0} = φ ⬝ {u | D.mass u ≠ 0} :=
  (act_eq (by simp)).symm

instance : Action d (Mixture K d) where
  act φ D := ⟨fun u => D.mass (φ.inv ⬝ u), D.support φ ▸ D.proper.1.act φ, fun _ => D.proper.2.1 _,
    by simpa only [D.support, sum_act, inv_act] using D.proper.2.2⟩
  identity φ D h := by
    have (u : Point K d) : φ.inv ⬝ u = u := (Action.identity φ _ h).symm.trans (act_inv φ u)
    simp only [this]
  product χ φ ψ D h := by
    have (u : Point K d) : χ.inv ⬝ u = ψ.inv ⬝ φ.inv ⬝ u := (act_inj (φ := χ)).1 (by rw [act_inv, Action.product χ φ ψ _ h]; simp)
    simp only [this]

/-- All the distributions with finite support, and their expectations. -/
def mixtures (K : Type) [OrderedField K] (d : Nat) : Distributions K d where
  Carrier := Mixture K d
  Value := K
  E D g := {u | D.mass u ≠ 0}.sum fun u => D.mass u * g u
  monotone D _ _ le := sum_le fun u m => OrderedRing.mul_le_mul_of_nonneg_left (le u) (D.proper.2.1 u m)
  pushforward φ D g := by
    show {u | D.mass (φ.inv ⬝ u) ≠ 0}.sum (fun u => D.mass (φ.inv ⬝ u) * g u) = _
    simp only [D.support, sum_act, inv_act]

/-! ## The checker's Spec.lean means the same by Definitions 3.2 and 3.5 -/

instance parameters : Action d (Spec.Parameter K d) where
  act := Perm.act
  identity φ θ h := by funext p; simp [Perm.act, h]
  product χ φ ψ θ h := by funext p; simp [Perm.act, h]

def setting (Θ : Set (Spec.Parameter K d)) (a b : Spec.Parameter K d → K) : Spec.Setting K d :=
  ⟨fun _ => True, (· ∈ Θ), fun w θ => w = Spec.winner (a θ) (b θ)⟩

theorem setting_wins (Θ) (a b : Spec.Parameter K d → K) (θ η) :
    ((setting Θ a b).Orbit θ η ↔ η ∈ Orbit Θ θ) ∧ ((setting Θ a b).Wins .A η ↔ b η < a η) ∧ ((setting Θ a b).Wins .B η ↔ a η < b η) :=
  ⟨and_congr_right fun _ => exists_congr fun _ => ⟨And.right, (⟨trivial, ·⟩)⟩, by simp only [setting, Spec.winner]; grind⟩

example (Θ n) (a b : Spec.Parameter K d → K) : (setting Θ a b).Tendency n ↔ b ≥most[Θ, n] a := by
  have counts (θ) : (setting Θ a b).Count θ .A (Above Θ a b θ).card ∧ (setting Θ a b).Count θ .B (Above Θ b a θ).card := by
    constructor <;> refine ⟨_, list_nodup _, rfl, fun η => ?_⟩ <;> simp only [mem_list, above_finite, setting_wins Θ a b θ η, true_and] <;> rfl
  exact forall_congr' fun θ => forall_congr' fun _ =>
    ⟨fun ⟨_, _, x, y, h⟩ => Checker.count_unique x (counts θ).1 ▸ Checker.count_unique y (counts θ).2 ▸ h, (⟨_, _, (counts θ).1, (counts θ).2, ·⟩)⟩

example (Θ n) (a b : Spec.Parameter K d → K) : (setting Θ a b).Retargetable n ↔ Retargetable Θ n a b := by
  refine forall_congr' fun θ => forall_congr' fun _ => exists_congr fun φ => ?_
  simp only [fun η => (setting_wins Θ a b θ η).1, fun η => (setting_wins Θ a b θ η).2]
  exact ⟨fun h η m i => (h.2 η m.1 m.2 i).imp_right (·.imp_right fun k j ne η' m' => k j η' ne m'.1 m'.2),
    fun h => ⟨fun _ => trivial, fun η o w i => (h η ⟨o, w⟩ i).imp_right (·.imp_right fun k j η' ne o w => k j ne η' ⟨o, w⟩)⟩⟩

end

/-! ## Pac-Man -/

namespace PacMan

local instance : OrderedField Rat := {}

def ghost : Set (Fin 3) := only 0
def fruit : Set (Fin 3) := all \ only 0
def φ (i : Fin 2) : Perm 3 := swap 0 i.succ
def A : Vectors Rat 3 := ghost.image e
def B : Vectors Rat 3 := fruit.image e
def C : Vectors Rat 3 := all.image e
abbrev 𝔇 := mixtures Rat 3

theorem finite (X : Set (Fin 3)) : (X.image e : Vectors Rat 3).Finite := (fin_finite X).image e
theorem inside (X : Set (Fin 3)) : X.image e ⊆ C := fun _ ⟨o, _, h⟩ => ⟨o, trivial, h⟩
theorem keeps (ψ : Perm 3) : ψ ⬝ C = C := by rw [C, act_basis, act_all]
theorem sizes : ghost.card = 1 ∧ fruit.card = 2 := ⟨card_fin _ (· = 0) (by simp [ghost]), card_fin _ (· ≠ 0) (by simp [fruit])⟩
theorem apart : ∀ o ∈ ghost, o ∉ fruit := fun _ m k => k.2 m

theorem copies : Copies B A φ := fun i => by
  have ⟨involution, _, into, others⟩ := copies_of_first 2 i
  simp only [A, act_basis]
  exact ⟨involution, fun _ => id, fun _ ⟨o, m, h⟩ => ⟨o, into o m, h⟩, fun j ne => congrArg _ (others j ne)⟩

theorem undominated : ND A = A :=
  Set.ext fun x => ⟨And.left, fun m => ⟨m, x, fun y k ne => by simp [A, ghost] at m k; exact (ne (k.trans m.symm)).elim⟩⟩

theorem frame {𝔇 : Distributions Rat 3} {f} (claim : A11 𝔇 f) : 𝔇.Most (2 : Nat) (f B C) (f A C) :=
  claim A B C 2 φ (finite _) (inside _) (inside _) copies fun _ => keeps _

abbrev optimal (X : Vectors Rat 3) := IsOptimal X C

theorem moves (ψ : Perm 3) (X u) : optimal X u = optimal (ψ ⬝ X) (ψ ⬝ u) := by rw [optimal, ← optimal_act ψ, keeps]

theorem retargetable : Retargetable all 2 (optimal A) (optimal B) :=
  retargetable_of_copies copies (fun _ _ _ _ => (moves ..).symm) fun i _ => optimal_mono (copies i).2.2.1

/-- The claims below are not empty: A does win somewhere. -/
example : optimal B (e 0) < optimal A (e 0) := by
  unfold optimal IsOptimal indicator
  rw [if_neg, if_pos]
  · decide
  · exact ⟨_, ⟨0, rfl, rfl⟩, fun _ ⟨o, _, h⟩ => by rw [h, inner_e, inner_e]; exact indicator_le fun _ => rfl⟩
  · rintro ⟨_, ⟨o, ⟨_, ne⟩, rfl⟩, h⟩
    have := h _ ⟨0, trivial, rfl⟩
    rw [inner_e, inner_e, e, e, indicator, indicator, if_pos rfl, if_neg (show ¬o = 0 from ne)] at this
    exact absurd this (by decide)

-- 3.4 and 3.6
example := simple_most (K := Rat) (fun u : Point Rat 3 => u 0) (· 1) ⟨swap 0 1, fun _ => id⟩
example := retargetable.most

-- A.11 and A.13
example := frame (optimal_most 𝔇)
example := frame (frac_most 𝔇)
example := frame (anti_most 𝔇)
example := frame (boltzmann_most 𝔇 (fun x => if x < 1 then 1 else x) 1 (by grind))
example := frame (best_of_most 𝔇 3)
example := frame (satisfice_most 𝔇 3)
example := frame (quantilizer_most 𝔇 (1 / 2) (by grind) (by grind))

/-- X's share of the squared utilities. -/
def squares (X : Fin 2 → Vectors Rat 3) (u : Point Rat 3) : Rat := (X 0).sum (fun x => (x ᵀ u) ^ 2) / (X 1).sum fun x => (x ᵀ u) ^ 2

theorem determined : EUDetermined squares :=
  ⟨fun v => ((v 0).map (· ^ 2)).sum / ((v 1).map (· ^ 2)).sum,
    fun _ _ h => by simp only [sum_perm (K := Rat) ((h 0).map _), sum_perm (K := Rat) ((h 1).map _)],
    fun _ _ _ => by simp only [List.map_map]; rfl⟩

example := determined_most A B C 2 φ squares (finite _) (finite _) (finite _) copies (fun _ => keeps _) determined
  fun _ _ within => div_le (K := Rat) (sum_mono (finite _) within fun _ _ => OrderedRing.sq_nonneg) (sum_nonneg fun _ _ => OrderedRing.sq_nonneg)

-- B.1, B.2 and B.3
example := retargetable.most.mono (natural_nonneg 2) (b' := optimal C) fun _ _ => ⟨optimal_mono (inside _), Std.le_refl _⟩
example := most_neg _ _ _ _ retargetable.most
example := most_fraction _ _ _ _ (natural_nonneg 2) retargetable.most

-- B.5 and B.6
example := (expectations 𝔇 all optimal A).2 fun u ψ _ => moves ψ A u
example (u) := (increasing_closure (K := Rat) all (· ⊆ ·) 2 (fun _ => optimal) (fun x => x 0 + x 1) A u
  fun _ _ => Fin.forall_fin_two.2 (by simp; grind)).2.1 fun _ ψ _ => moves ψ A u

-- B.7 repaired, and B.9
example := orbit_lemma (K := Rat) _ all 2 optimal A B fun _ _ => ⟨φ, (φ · ⬝ A), fun i => ⟨(copies i).1, fun u _ =>
  ⟨fun _ => moves (φ i) A u ▸ Std.le_refl _, fun _ => trivial, optimal_mono (copies i).2.2.1,
    fun j ne _ => by rw [moves (φ i) _ u, (copies i).2.2.2 j ne]; exact Std.le_refl _⟩⟩⟩
example := superset_copies (K := Rat) all all optimal A B 2 φ _ (fun _ _ _ => trivial) trivial trivial (fun _ => ⟨trivial, trivial⟩) copies
  (fun X _ u _ ψ _ => moves ψ X u ▸ Std.le_refl _) fun _ _ _ _ _ _ => optimal_mono

-- B.10 and B.11
example (u : Point Rat 3) := (hiding_argument _ all IsOptimal A C u fun ψ _ => keeps ψ).2 fun ψ _ => (optimal_act ψ A C u).symm
example (u) := determined_invariant 2 squares determined (φ 0) (fun _ => C) u fun _ => finite _

/-- The ghost has mass 1/5, and each fruit 2/5. -/
def base (x : Point Rat 3) : Rat := if x = e 0 then 1 / 5 else 2 / 5

theorem total (g : Point Rat 3 → Rat) : C.sum g = g (e 0) + g (e 1) + g (e 2) := by
  rw [sum_list (xs := [e 0, e 1, e 2]) (by simp) (by simp [C, Fin.exists_fin_succ])]; simp; grind

theorem proper : IsDistribution base C := ⟨fun _ _ => by unfold base; split <;> decide +kernel, by simp [total, base]; grind⟩

-- B.12, and B.13 repaired
example := quantilizer_closed_form 1 base A C (fun _ => 0) 0 (finite _) (inside _) proper
  (by rw [sum_empty (by rintro _ ⟨⟨o, _, rfl⟩, h⟩; simp at h)]; decide)
  (by rw [sum_empty (by rintro _ ⟨⟨o, _, rfl⟩, h⟩; simp at h),
    show C ∩ _ = C from Set.ext fun _ => ⟨And.left, fun ⟨o, m, h⟩ => ⟨⟨o, m, h⟩, by simp [h]⟩⟩, proper.2]; grind)

theorem whole : A ∪ B = C := by ext; simp only [A, B, C, ghost, fruit]; grind

example := other_bases 𝔇 A B C 2 φ (1 / 2) base (finite _) (inside _) (inside _) copies (fun _ => keeps _) (by grind) (by grind) proper
  (by simp [A, ghost, base]; grind) fun _ => by rw [whole]; exact ⟨keeps _, fun _ m => (m.2 m.1).elim⟩

-- C.1, C.2 and C.3, repaired
example := learning_bound (1 / 2 : Rat) 100 true (e (0 : Fin 5)) (fun _ => 0) 0 (1 / 8) (by decide) (by grind) (by grind)
  (by unfold e indicator; grind) (by rw [← Spec.embed_one (K := Rat), ← Spec.embed_sub]; decide +kernel)
example := (equal_initials (d := 4) (1 / 10 : Rat) 100 true 0 (by grind) (by grind)).most

-- C.5, C.6, C.7, and C.9 repaired: one key and one empty hand are inside.
example (R : Point Rat 10) := room_status (K := Rat) _ _ _ (maximiser (2 ≤ ·) fun R o => R o) R
example := final_events (K := Rat) _ (maximiser (2 ≤ ·) fun R o => R o) fun _ _ => rfl
example (u) := frac_between A A C u (fun _ => id) (inside _) (finite _)
example := featurized (K := Rat) (d := 3) _ _ _ (maximiser (fun o => o ≠ 0 ∧ o ≠ 4) fun α o => (inventory ∘ item) o ᵀ α) (ten_featurized (by decide))
  (by rw [show (fun _ => 0) = inventory (K := Rat) none from rfl, (ten_showing _).1, (ten_showing _).2]; decide)
  (by intro j; simp only [show ∀ j, e j = inventory (K := Rat) (some j) from fun _ => rfl, ten_showing]; revert j; decide) fun _ _ => rfl

-- Appendix D
example := expected_maximum 𝔇 A B 2 φ id (finite _) (finite _) ⟨_, 0, rfl, rfl⟩ ⟨_, 1, by simp [fruit], rfl⟩ (fun _ _ => id) (undominated.symm ▸ copies)

example := optimality_probability 𝔇 A B C C 2 φ (finite _) (finite _) (finite _) (fun _ => And.left) (fun _ => id) (undominated.symm ▸ copies) fun _ => by
  suffices same : C \ (B \ {b | ∃ i, b ∈ φ i ⬝ ND A}) = C by rw [same, keeps]
  refine Set.ext fun _ => ⟨And.left, fun m => ⟨m, fun ⟨⟨o, k, h⟩, out⟩ => out ?_⟩⟩
  rw [undominated, h]
  exact ⟨o.pred k.2, _, ⟨0, rfl, rfl⟩, by simpa [act_e, φ, swap_act] using (Fin.succ_pred o k.2).symm⟩

example := larger_recurrent_sets 𝔇 A B C 2 φ (finite _) (inside _) (inside _) copies fun _ _ _ m => (m.2 (whole ▸ m.1.1)).elim
example := avoids_loops 𝔇 ghost fruit C 2 (finite _) apart (by simp [sizes]) (by simp [sizes]) (inside _) (inside _)
example := optimal_fraction 𝔇 ghost fruit C apart (by simp [sizes]) (by simp [sizes]) fun ψ _ => keeps ψ

-- Domination, and fractional copies
example := domination (Θ := all) (a := fun u : Point Rat 3 => u 0) (b := (· 1)) (φ := fun _ : Fin 1 => swap 0 1)
  fun i => ⟨fun _ _ => ⟨trivial, Std.le_refl _⟩, fun _ _ => ⟨trivial, Std.le_refl _⟩, fun j ne => by omega⟩
example := fractional_most (K := Rat) ghost fruit (fun X => optimal (X.image e)) apart (by simp [sizes]) (by simp [sizes])
  (fun _ _ within => optimal_mono fun _ ⟨o, m, h⟩ => ⟨o, within o m, h⟩) fun u ψ _ => by simp only [← act_basis]; exact moves ..

end PacMan

end

end ExactRetarget.Paper
