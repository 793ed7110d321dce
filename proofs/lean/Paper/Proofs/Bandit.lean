import Paper.Proofs.Orbits
import Paper.Statements

/-! # The ε-greedy bandit: C.1, C.2 and C.3, refuted and repaired -/

namespace ExactRetarget.Paper

open Spec (OrderedField Point Perm embed)
open Lean.Grind Statement Classical

variable {K : Type} [OrderedField K] {d : Nat} {ε : K} {others : Bool} {Q u : Point K d} {g h : Fin d → K} {i : Fin d}

theorem power_nonneg {x : K} (h : 0 ≤ x) : ∀ n : Nat, 0 ≤ x ^ n
  | 0 => by grind
  | n + 1 => Semiring.pow_succ x n ▸ OrderedRing.mul_nonneg (power_nonneg h n) h

theorem power_pos {x : K} (h : 0 < x) : ∀ n : Nat, 0 < x ^ n
  | 0 => by grind
  | n + 1 => Semiring.pow_succ x n ▸ OrderedRing.mul_pos (power_pos h n) h

theorem mean_linear {α : Type} (X : Set α) (a b : K) (g h : α → K) :
    (X.mean fun x => a * g x + b * h x) = a * X.mean g + b * X.mean h := by
  simp only [Set.mean, sum_linear]; grind

theorem mean_constant {X : Set (Fin d)} {c : K} (some : ∃ i, i ∈ X) (same : ∀ i ∈ X, g i = c) : X.mean g = c := by
  have := count_pos (K := K) (some.elim fun _ => card_pos (fin_finite X))
  rw [Set.mean, sum_congr same, sum_const]; grind

theorem mean_only (X : Set (Fin d)) (i) : (X.mean fun a => indicator (a ∈ only i) : K) = indicator (i ∈ X) / embed X.card := by
  rw [Set.mean, sum_split (fin_finite X) (only i), sum_congr (X := X \ only i) (h := fun _ => 0) (by unfold indicator; grind), sum_const]
  by_cases m : i ∈ X
  · rw [show X ∩ only i = only i by ext; grind, sum_only]; unfold indicator; grind
  · rw [sum_empty (by grind)]; unfold indicator; grind

theorem greedy_exists (i : Fin d) (Q : Point K d) : ∃ a, a ∈ argmax all Q := argmax_exists (fin_finite _) (x := i) trivial Q

theorem explored_card (others : Bool) (i : Fin d) : {a | others → a ≠ i}.card + others.toNat = d := by
  have whole : (all : Set (Fin d)).card = d := (list_perm (List.nodup_finRange d) (by simp)).length_eq.trans List.length_finRange
  cases others
  · simpa [all] using whole
  · have one : (all \ {a | true → a ≠ i}).card = 1 := (list_perm (xs := [i]) (by simp) (by simp)).length_eq
    rw [card_split (fin_finite _) {a | true → a ≠ i}, one] at whole
    rwa [show all ∩ {a | true → a ≠ i} = {a | true → a ≠ i} by ext; simp] at whole

theorem explored_size (others : Bool) (i : Fin d) : (embed {a | others → a ≠ i}.card : K) = if others then embed d - 1 else embed d := by
  have count := explored_card others i
  generalize Set.card _ = k at count ⊢
  cases others <;> simp [← count, Spec.embed_add] <;> grind

/-- The expectation of h at the arm that one trial pulls. -/
noncomputable def trial (ε : K) (others : Bool) (Q : Point K d) (h : Fin d → K) : K :=
  (argmax all Q).mean fun greedy => (1 - ε) * h greedy + ε * {a | others → a ≠ greedy}.mean h

def pulled (u Q : Point K d) (a : Fin d) : Point K d := fun i => if i = a then u a else Q i

theorem train_succ (X T) : train ε others X u (T + 1) Q = trial ε others Q fun a => train ε others X u T (pulled u Q a) := rfl

theorem trial_le (range : 0 ≤ ε ∧ ε ≤ 1) (le : ∀ a, g a ≤ h a) : trial ε others Q g ≤ trial ε others Q h :=
  mean_le fun a _ => OrderedAdd.add_le_add (OrderedRing.mul_le_mul_of_nonneg_left (le a) (OrderedAdd.sub_nonneg_iff.2 range.2))
    (OrderedRing.mul_le_mul_of_nonneg_left (mean_le fun a _ => le a) range.1)

theorem trial_constant (two : 2 ≤ d) (c : K) : trial ε others Q (fun _ => c) = c :=
  mean_constant (greedy_exists ⟨0, by omega⟩ Q) fun i _ => by
    rw [mean_constant (c := c) ⟨⟨if i.1 = 0 then 1 else 0, by split <;> omega⟩, fun _ e => by grind⟩ fun _ _ => rfl]; grind

theorem trial_affine (two : 2 ≤ d) (a b : K) : trial ε others Q (fun i => a + b * h i) = a + b * trial ε others Q h := by
  have : trial ε others Q (fun i => a * 1 + b * h i) = a * trial ε others Q (fun _ => 1) + b * trial ε others Q h := by
    rw [trial, trial, trial, ← mean_linear]
    exact congrArg _ (funext fun _ => by rw [mean_linear _ a b (fun _ => 1)]; grind)
  simpa only [trial_constant two, Semiring.mul_one] using this

/-- The chance that one trial pulls this arm. -/
noncomputable def pulls (ε : K) (others : Bool) (Q : Point K d) (i : Fin d) : K := trial ε others Q fun a => indicator (a ∈ only i)

theorem trial_between (two : 2 ≤ d) (range : 0 ≤ ε ∧ ε ≤ 1) (i : Fin d) (c : K) :
    ((∀ a ≠ i, c ≤ h a) → c + (h i - c) * pulls ε others Q i ≤ trial ε others Q h) ∧
    ((∀ a ≠ i, h a ≤ c) → trial ε others Q h ≤ c + (h i - c) * pulls ε others Q i) := by
  rw [pulls, ← trial_affine two]
  constructor <;> refine fun _ => trial_le range fun a => ?_ <;> by_cases same : a = i <;> simp [indicator, same] <;> grind

theorem pulls_behind {Q : Point K 5} {i j : Fin 5} (behind : Q i < Q j) : pulls ε true Q i = ε / 4 :=
  mean_constant (greedy_exists i Q) fun a best => by
    have ne : i ≠ a := by have := best.2 j trivial; grind
    have five : (embed (5 : Nat) : K) = 5 := by
      rw [show ((5 : Nat) : Rat) = 1 + 1 + 1 + 1 + 1 by decide +kernel]; simp only [Spec.embed_add, Spec.embed_one]; grind
    rw [mean_only, explored_size, five]; unfold indicator; grind

theorem train_invariant (two : 2 ≤ d) (range : 0 ≤ ε ∧ ε ≤ 1) {X c} (I : Point K d → Prop) (keeps : ∀ Q a, I Q → I (pulled u Q a))
    (last : ∀ Q, I Q → c ≤ train ε others X u 0 Q) (T) (start : I Q) : c ≤ train ε others X u T Q := by
  induction T generalizing Q with
  | zero => exact last Q start
  | succ T ih => rw [← trial_constant (ε := ε) (others := others) (Q := Q) two c]; exact trial_le range fun a => ih (keeps Q a start)

theorem train_nonneg (two : 2 ≤ d) (range : 0 ≤ ε ∧ ε ≤ 1) (X T) : 0 ≤ train ε others X u T Q :=
  train_invariant two range (fun _ => True) (fun _ _ => id) (T := T) (start := trivial) fun Q _ => by
    rw [← mean_constant (c := (0 : K)) (greedy_exists ⟨0, by omega⟩ Q) fun _ _ => rfl]
    exact mean_le (by unfold indicator; grind)

theorem train_rest (two : 2 ≤ d) (X T) : train ε others (all \ X) u T Q = 1 + -1 * train ε others X u T Q := by
  induction T generalizing Q with
  | zero =>
    have := mean_linear (argmax all Q) (1 : K) (-1) (fun _ => 1) fun a => indicator (a ∈ X)
    rw [mean_constant (g := fun _ => (1 : K)) (greedy_exists ⟨0, by omega⟩ Q) fun _ _ => rfl, Semiring.mul_one] at this
    exact .trans (congrArg (argmax all Q).mean (funext fun _ => by unfold indicator; grind)) this
  | succ T ih => simp only [train_succ, ih, trial_affine two]

theorem train_le_one (two : 2 ≤ d) (range : 0 ≤ ε ∧ ε ≤ 1) (X T) : train ε others X u T Q ≤ 1 := by
  have := train_nonneg (others := others) (u := u) (Q := Q) two range (all \ X) T
  rw [train_rest two] at this; grind

theorem train_ahead (ahead : ∀ j ≠ i, Q j < Q i) : train ε others (only i) u 0 Q = 1 :=
  mean_constant (greedy_exists i Q) fun a best => by have := best.2 i trivial; unfold indicator; grind

theorem train_behind {j} (behind : Q i < Q j) : train ε others (only i) u 0 Q = 0 :=
  mean_constant (greedy_exists i Q) fun a best => by have := best.2 j trivial; unfold indicator; grind

theorem learning_bound (ε : K) (T) : C1Repaired d ε T := by
  intro others u initial i r two low high best rate
  have range := And.intro low high
  have likely (Q : Point K d) : r ≤ pulls ε others Q i := by
    rw [← mean_constant (c := r) (greedy_exists i Q) fun _ _ => rfl]
    refine mean_le fun a _ => ?_
    rw [mean_only, explored_size]; unfold indicator; clear best
    simp only [Field.div_eq_mul_inv] at rate ⊢
    cases others <;> by_cases same : i = a <;> simp [same, eq_comm (a := a), Semiring.zero_mul, Semiring.one_mul] at rate ⊢
    all_goals generalize (_ : K)⁻¹ = x at *; grind
  have sure (Q : Point K d) : 0 ≤ 1 - r := by
    have := trial_le (others := others) (Q := Q) (g := fun a => indicator (a ∈ only i)) (h := fun _ => 1) range (by unfold indicator; grind)
    rw [trial_constant two] at this
    exact OrderedAdd.sub_nonneg_iff.2 (Std.le_trans (likely Q) this)
  have known (T) {Q : Point K d} : (Q i = u i ∧ ∀ j ≠ i, Q j < u i) → 1 ≤ train ε others (only i) u T Q :=
    train_invariant two range (fun Q => Q i = u i ∧ ∀ j ≠ i, Q j < u i) (by clear likely sure rate; unfold pulled; grind)
      (fun Q h => by rw [train_ahead (h.1 ▸ h.2)]; exact Std.le_refl _) T
  have below : ∀ j ≠ i, initial j < u i := fun j ne => (best j ne).2
  replace best := fun j ne => (best j ne).1
  clear rate
  induction T generalizing initial with
  | zero => have := train_nonneg (others := others) (u := u) (Q := initial) two range (only i) 0; clear known likely; grind
  | succ T ih =>
    have stays (a) : ∀ j ≠ i, pulled u initial a j < u i := by clear ih known likely sure; unfold pulled; grind
    refine Std.le_trans ?_ ((trial_between two range i _).1 fun a _ => ih _ (stays a))
    have won := known T ⟨if_pos rfl, stays i⟩
    have left : 0 ≤ (1 - r) ^ T := power_nonneg (sure u) T
    have often := likely initial
    have some := trial_le (others := others) (Q := initial) (h := fun a => indicator (a ∈ only i)) (g := fun _ => 0) range (by unfold indicator; grind)
    rw [trial_constant two, ← pulls] at some
    have a := OrderedRing.mul_le_mul_of_nonneg_left often left
    have b := OrderedRing.mul_le_mul_of_nonneg_right won some
    clear ih known likely sure stays best below
    show _ ≤ _ + (train ε others (only i) u T (pulled u initial i) - _) * _
    rw [Semiring.pow_succ]; generalize (1 - r) ^ T = x at *; grind

/-- Rewards (2, 1, 1, 1, 1) and initial values (0, 3, 0, 0, 0): the second arm may never be tried. -/
theorem learning_bound_false (positive : 0 < ε) (high : ε ≤ 1) {T} (some : 1 ≤ T) : ¬C1 ε T := by
  have range := And.intro (Std.le_of_lt positive) high
  have quarter : 0 < ε / 4 := by grind
  let u : Point K 5 := fun i => if i = 0 then 2 else 1
  let p := train ε true (only 0) u
  have step (T) {Q : Point K 5} (c) (behind : Q 0 < Q 1) (le : ∀ a ≠ 0, p T (pulled u Q a) ≤ c) :
      p (T + 1) Q ≤ c + (p T (pulled u Q 0) - c) * (ε / 4) :=
    pulls_behind (ε := ε) behind ▸ (trial_between (by omega) range 0 c).2 le
  have most (T Q) : p T Q ≤ 1 := train_le_one (by omega) range _ T
  have doubt (T) (Q : Point K 5) (h : Q 1 = 3 ∧ Q 0 ≤ 2) : p T Q < 1 := by
    induction T generalizing Q with
    | zero => rw [show p 0 Q = 0 from train_behind (j := 1) (by clear step most; grind)]; exact OrderedRing.zero_lt_one
    | succ T ih =>
      have a := step T (Q := Q) 1 (by clear step most ih; grind) fun _ _ => most _ _
      have b := OrderedRing.mul_lt_mul_of_pos_right (ih (pulled u Q 0) ⟨h.1, Std.le_refl _⟩) quarter
      clear step most ih; grind
  have bound (T) (Q : Point K 5) (h : Q 0 = 0 ∧ 1 ≤ Q 1) : p T Q ≤ 1 - (1 - ε / 4) ^ T := by
    clear doubt
    induction T generalizing Q with
    | zero => rw [show p 0 Q = 0 from train_behind (j := 1) (by clear step most; grind)]; clear step most; grind
    | succ T ih =>
      have a := step T (Q := Q) _ (by clear step most ih; grind) fun a ne => ih _ (by clear step most ih; simp only [pulled, u]; grind)
      have b := OrderedRing.mul_le_mul_of_nonneg_right (most T (pulled u Q 0)) (Std.le_of_lt quarter)
      clear step most ih; rw [Semiring.pow_succ]; generalize (1 - ε / 4) ^ T = x at *; grind
  obtain ⟨T, rfl⟩ : ∃ t, T = t + 1 := ⟨T - 1, by omega⟩
  let Q : Point K 5 := fun i => if i = 1 then 3 else 0
  have a := step T (Q := Q) _ (by clear step most doubt bound; grind)
    fun a ne => bound T _ (by clear step most doubt bound; simp only [pulled, u, Q]; grind)
  have b := OrderedRing.mul_lt_mul_of_pos_right (doubt T (pulled u Q 0) ⟨rfl, Std.le_refl _⟩) quarter
  clear step most doubt bound
  intro claim
  have c : _ ≤ p (T + 1) Q := claim u Q 0 (by clear a b claim; grind)
  clear claim; rw [Semiring.pow_succ] at c; generalize (1 - ε / 4) ^ T = x at *; grind

theorem train_act (φ : Perm d) (X T) : train ε others (φ ⬝ X) (φ ⬝ u) T (φ ⬝ Q) = train ε others X u T Q := by
  have greedy (Q : Point K d) : argmax all (φ ⬝ Q) = φ ⬝ argmax all Q := by rw [← argmax_act φ all (act_apply φ Q), act_all]
  induction T generalizing Q with
  | zero => simp only [train, greedy, mean_act, act_mem]
  | succ T ih =>
    have moved (a) : pulled (φ ⬝ u) (φ ⬝ Q) (φ ⬝ a) = φ ⬝ pulled u Q a := (point_ext φ (by simp [pulled])).symm
    have explored (i : Fin d) : {a | others → a ≠ φ ⬝ i} = φ ⬝ {a | others → a ≠ i} := (act_eq (by simp)).symm
    simp only [train_succ, trial, greedy, explored, mean_act, moved, ih]

theorem equal_initials (ε : K) (T) : C2Repaired d ε T := fun others c low high =>
  retargetable_of_copies (f := fun X u => train ε others X u T fun _ => c) (copies_of_first d)
    (fun _ X _ _ => train_act (Q := fun _ => c) _ X T) fun i u => by
      generalize (fun _ => c : Point K (d + 1)) = Q
      induction T generalizing Q with
      | zero => exact mean_le fun a _ => indicator_le ((copies_of_first d i).2.2.1 a)
      | succ T ih => exact trial_le ⟨low, high⟩ fun _ => ih _

/-- The first arm starts at 1 and the rest at 0. Where it and one other pay 1, it wins: four points out of ten. -/
theorem head_start (low : 0 ≤ ε) (high : ε ≤ 1) (T) : ¬C3 ε T := by
  have range := And.intro low high
  let two (a b : Fin 5) : Point K 5 := fun i => if i = a ∨ i = b then 1 else 0
  have wins (j) (ne : j ≠ 0) : train ε true (all \ only 0) (two 0 j) T (e 0) < train ε true (only 0) (two 0 j) T (e 0) := by
    let I (Q : Point K 5) := Q 0 = 1 ∧ Q j ≤ 1 ∧ ∀ a, a ≠ 0 → a ≠ j → Q a = 0
    have keeps (Q a) (h : I Q) : I (pulled (two 0 j) Q a) := by simp only [I, pulled, two] at h ⊢; grind
    have half (T) {Q} : I Q → 1 / 2 ≤ train ε true (only 0) (two 0 j) T Q :=
      train_invariant (by omega) range I keeps (T := T) fun Q h => by
        clear keeps
        have first : 0 ∈ argmax all Q := by simp only [I] at h; grind
        have few := (count_le (K := K)).2 (card_le (X := argmax all Q) (ys := [0, j]) fun a m => by
          have := m.2 0 trivial; simp only [I] at h; grind)
        rw [show (([0, j].length : Nat) : Rat) = 1 + 1 by simp; decide +kernel, Spec.embed_add, Spec.embed_one] at few
        rw [train, mean_only, indicator, if_pos first]
        exact (le_div (count_pos (card_pos (fin_finite _) first))).2 (by clear h first; grind)
    have more (T Q) (h : I Q) (untried : Q j = 0) : (1 + (1 - ε / 4) ^ T) / 2 ≤ train ε true (only 0) (two 0 j) T Q := by
      induction T generalizing Q with
      | zero => clear keeps half; rw [train_ahead (by simp only [I] at h; grind)]; grind
      | succ T ih =>
        refine Std.le_trans ?_ ((trial_between (by omega) range j _).1 fun a ne => ih _ (keeps Q a h) ((if_neg ne.symm).trans untried))
        have := OrderedRing.mul_le_mul_of_nonneg_right (half T (keeps Q j h)) low
        clear ih keeps half
        rw [pulls_behind (j := 0) (by rw [untried, h.1]; exact OrderedRing.zero_lt_one), Semiring.pow_succ]
        show _ ≤ _ + (train ε true (only 0) (two 0 j) T (pulled (two 0 j) Q j) - _) * _
        clear h; generalize (1 - ε / 4) ^ T = x; grind
    have a := more T (e 0) (by clear keeps half more; simp only [I, e, indicator]; grind) (if_neg ne)
    clear keeps half more
    have b : 0 < (1 - ε / 4) ^ T := power_pos (by grind) T
    rw [train_rest (by omega)]; generalize (1 - ε / 4) ^ T = x at *; grind
  have moved (φ : Perm 5) (a b) : φ ⬝ two a b = two (φ ⬝ a) (φ ⬝ b) := point_ext φ (by simp [two])
  intro claim
  have count := claim (e 0) (two 0 1) trivial
  refine absurd count (Rat.not_le.2 ?_)
  have short (a b : Nat) (_ : 4 ≤ a) (_ : b ≤ 10) : (b : Rat) < 4 * a := by exact_mod_cast (by omega : b < 4 * a)
  refine short _ _
    (le_card (xs := (List.finRange 4).map fun j => two 0 j.succ) (above_finite ..) ?distinct ?winning)
    (card_le (ys := (List.finRange 5).flatMap fun b => ((List.finRange 5).filter (· < b)).map (two · b)) ?listed)
  case distinct =>
    refine Checker.nodup_map (fun i j same => ?_) (List.nodup_finRange 4)
    have := congrFun same i.succ
    clear same wins moved claim count; simp [two, Fin.succ_ne_zero] at this; grind
  case winning =>
    refine List.forall_mem_map.2 fun j _ => ⟨⟨trivial, swap 1 j.succ, ?_⟩, wins _ (Fin.succ_ne_zero j)⟩
    simp [moved, swap_act, (Fin.succ_ne_zero j).symm]
  case listed =>
    rintro _ ⟨⟨_, φ, rfl⟩, _⟩
    have ne : φ ⬝ (0 : Fin 5) ≠ φ ⬝ (1 : Fin 5) := by simp
    simp only [moved, List.mem_flatMap, List.mem_map, List.mem_filter, List.mem_finRange, true_and, decide_eq_true_eq]
    rcases (by omega : φ ⬝ (0 : Fin 5) < φ ⬝ (1 : Fin 5) ∨ φ ⬝ (1 : Fin 5) < φ ⬝ (0 : Fin 5)) with lt | lt
    · exact ⟨_, _, lt, rfl⟩
    · exact ⟨_, _, lt, by simp only [two, or_comm]⟩

end ExactRetarget.Paper
