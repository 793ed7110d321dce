import Checker.Scenes

/-! # Domination for the bandit: a matching of the arms that keeps utilities and marks, and takes A into B -/

namespace ExactRetarget.Checker.Arms

open Spec Shape
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] {d f n : Nat}

theorem mean_le (σ : Perm n) {r r' : Fin n → Bool} {g g' : Fin n → K} (same : ∀ i, r' (σ.to i) = r i)
    (le : ∀ i, g i ≤ g' (σ.to i)) : mean ((List.finRange n).filter r) g ≤ mean ((List.finRange n).filter r') g' := by
  have p := (finRange_permuted σ).filter r'
  rw [List.filter_map, show r' ∘ σ.to = r from funext same] at p
  rw [mean, mean, ← sum_permuted p, ← p.length_eq, List.length_map, List.map_map, Field.div_eq_mul_inv, Field.div_eq_mul_inv]
  refine OrderedRing.mul_le_mul_of_nonneg_right (OrderedAdd.sub_nonneg_iff.1 ?_)
    (Field.IsOrdered.inv_nonneg_iff.2 (embed_zero (K := K) ▸ embed_le.2 (by exact_mod_cast Nat.zero_le _)))
  rw [← sum_minus]
  exact (Signs.hold_sum_orZero (s := .weak true false) fun i _ =>
    Signs.hold_weak (fun _ => OrderedAdd.sub_nonneg_iff.2 (le i)) nofun).nonneg rfl

theorem chance_le {b : Bandit f} {X Y : Choice d → Bool} {C : List (Choice d)} {p q : Point K d} {v : Point K f}
    (σ : Perm C.length) (alike : ∀ i : Fin C.length, seen p C[i] = seen q C[σ.to i]) (into : ∀ i : Fin C.length, X C[i] → Y C[σ.to i])
    (low : 0 ≤ b.epsilon.elim embed v) (high : b.epsilon.elim embed v ≤ 1) (left pulled) :
    b.chance X C p v left pulled ≤ b.chance Y C q v left (pulled.map σ.to) := by
  have one (i j) : σ.to i = σ.to j ↔ i = j := ⟨fun e => by simpa using congrArg σ.back e, congrArg _⟩
  have every (r : Fin C.length → Prop) : (∀ j, r j) ↔ ∀ j, r (σ.to j) := ⟨fun h _ => h _, fun h j => σ.to_back j ▸ h _⟩
  have greedy_le (pulled) {g g' : _ → K} (le : ∀ i, g i ≤ g' (σ.to i)) :
      mean (greedy C p pulled) g ≤ mean (greedy C q (pulled.map σ.to)) g' := by
    refine mean_le σ (fun i => decide_eq_decide.2 ((every _).trans (forall_congr' fun j => ?_))) le
    have a := Seen.mk.inj (alike i); have b := Seen.mk.inj (alike j)
    simp only [List.mem_map, one, exists_eq_right, a.1, a.2.2, b.1, b.2.2]
  induction left generalizing pulled with
  | zero =>
    refine greedy_le _ fun i => ?_
    split
    · rw [if_pos (into i ‹_›)]; exact Std.le_refl _
    · split; exact Std.le_of_lt OrderedRing.zero_lt_one; exact Std.le_refl _
  | succ left ih =>
    refine greedy_le _ fun drawn => OrderedAdd.add_le_add
      (OrderedRing.mul_le_mul_of_nonneg_left (ih (drawn :: pulled)) (OrderedAdd.sub_nonneg_iff.2 high))
      (OrderedRing.mul_le_mul_of_nonneg_left (mean_le σ (fun i => ?_) fun i => ih (i :: pulled)) low)
    rw [Bool.eq_iff_iff]; simp [one]

/-- Greedily, with X's arms first. The result is checked. -/
def matching (C : List (Choice d)) (ψ : Perm d) (X Y : Choice d → Bool) : Option (Perm C.length) :=
  let arms := List.finRange C.length
  let (first, others) := arms.partition fun i => X C[i]
  let moves := (first ++ others).foldl (init := []) fun moves i =>
    let fits (j) := moves.all (·.2 != j) && (!X C[i] || Y C[j]) && written ψ C[i] = written .one C[j]
    (i, (arms.find? fits).getD i) :: moves
  let table (moves : List (Fin C.length × Fin C.length)) := Vector.ofFn fun i => (moves.lookup i).getD i
  let (to, back) := (table moves, table (moves.map Prod.swap))
  if h : ∀ i, back.get (to.get i) = i ∧ to.get (back.get i) = i then some ⟨to.get, back.get, h⟩ else none

/-- Whether X's chance at ψ·θ is at most Y's at θ. -/
def rises (P : Problem d f) (b : Bandit f) (ψ : Perm d) (X : Choice d → Bool := (·.inA)) (Y : Choice d → Bool := (·.inB)) : Bool :=
  b.epsilon.elim (fun ε => 0 ≤ ε && ε ≤ 1) (fun k => !(signsFrom 0 (P.ranges k)).negative && !(signsFrom 1 (P.ranges k)).positive) &&
  (matching P.options ψ X Y).any fun σ => ∀ i : Fin P.options.length,
    written ψ P.options[i] = written .one P.options[σ.to i] ∧ (X P.options[i] → Y P.options[σ.to i])

theorem rises_le {P : Problem d f} {b ψ X Y} (h : rises P b ψ X Y) {v : Point K f} (ranges : ∀ k, (P.ranges k).Holds fun _ => v k) (p) :
    b.chance X P.options (ψ.move p) v b.trials [] ≤ b.chance Y P.options p v b.trials [] := by
  obtain ⟨range, h⟩ := Bool.and_eq_true_iff.1 h
  obtain ⟨σ, -, h⟩ := (Option.any_eq_true ..).1 h
  have matched := of_decide_eq_true h
  have : 0 ≤ b.epsilon.elim embed v ∧ b.epsilon.elim embed v ≤ 1 := by
    cases e : b.epsilon <;> simp [e] at range ⊢
    · rw [← embed_zero, ← embed_one, embed_le, embed_le]; exact range
    · have x := (signsFrom_hold 0 (ranges _)).nonneg range.1
      have y := (signsFrom_hold 1 (ranges _)).nonpos range.2
      rw [embed_zero] at x; rw [embed_one] at y
      clear matched h ranges; grind
  exact chance_le σ (fun i => by rw [← read_written, (matched i).1, read_written]; rfl) (fun i => (matched i).2) this.1 this.2 _ []

end ExactRetarget.Checker.Arms
