import Checker.Tendency

/-! # The lemma on fractional copies: if φ^(m+n) = e, and φᵐ, ..., φⁿ each retarget, the tendency is at least n/m -/

namespace ExactRetarget.Checker.Circle

open Spec

variable {K : Type} {d : Nat}

def count (N : Nat) (p : Nat → Bool) : Nat := (List.range N).countP p

theorem count_succ (N p) : count (N + 1) p = count N p + (p N).toNat := by
  cases h : p N <;> simp [count, List.range_succ, h]

theorem count_shift {N} {p : Nat → Bool} (periodic : ∀ t, p (t + N) = p t) (k) : count N (p <| · + k) = count N p := by
  have slide (p : Nat → Bool) (N) : count N (p <| · + 1) + (p 0).toNat = count N p + (p N).toNat := by
    induction N with
    | zero => rfl
    | succ N ih => simp only [count_succ]; omega
  induction k with
  | zero => rfl
  | succ k ih =>
    have := slide (p <| · + k) N
    simp only [Nat.zero_add, Nat.add_comm N k, periodic, ih, Nat.add_assoc, Nat.add_comm 1 k] at this
    omega

theorem count_le {N} {p q : Nat → Bool} (h : ∀ t, p t → q t) : count N p ≤ count N q :=
  List.countP_mono_left fun t _ => h t

theorem count_lt {N t} {p q : Nat → Bool} (h : ∀ t, p t → q t) (small : t < N) (new : q t ∧ ¬p t) : count N p < count N q := by
  induction N with
  | zero => omega
  | succ N ih =>
    have := count_le (N := N) h; have := h N
    simp only [count_succ]
    by_cases e : t = N
    · subst e; simp [new]; omega
    · have := ih (by omega); cases hp : p N <;> simp_all <;> omega

theorem count_apart {N} {p q : Nat → Bool} (h : ∀ t, p t → ¬q t) : count N p + count N q ≤ N := by
  induction N with
  | zero => simp [count]
  | succ N ih => have := h N; simp only [count_succ]; cases hp : p N <;> cases hq : q N <;> simp_all <;> omega

/-- On a circle of m + n places, where turning a high place by m to n places gives a low one. -/
theorem low_enough {m n : Nat} {high low : Nat → Bool} (positive : 0 < m) (order : m ≤ n)
    (periodic : ∀ t, high (t + (m + n)) = high t) (apart : ∀ t, high t → ¬low t)
    (turns : ∀ t j, m ≤ j → j ≤ n → high (t + j) → low t) : n * count (m + n) high ≤ m * count (m + n) low := by
  by_cases none : count (m + n) high = 0
  · simp [none]
  obtain ⟨top, _, highest⟩ := List.countP_pos_iff.1 (Nat.pos_of_ne_zero none)
  have grown (k) (within : m + k ≤ n) : ∃ U : Nat → Bool, (∀ t, U (t + (m + n)) = U t) ∧
      (∀ t, U t → ∃ j, m ≤ j ∧ j ≤ m + k ∧ high (t + j)) ∧ count (m + n) high + k ≤ count (m + n) U := by
    induction k with
    | zero =>
      exact ⟨(high <| · + m), fun t => by simp only [Nat.add_right_comm t _ m, periodic],
        fun t h => ⟨m, by omega, by omega, h⟩, by rw [count_shift periodic]; omega⟩
    | succ k ih =>
      obtain ⟨U, repeats, before, large⟩ := ih (by omega)
      refine ⟨fun t => U t || U (t + 1), fun t => by simp only [Nat.add_right_comm t _ 1, repeats], fun t h => ?_, ?_⟩
      · rcases Bool.or_eq_true _ _ ▸ h with h | h <;> obtain ⟨j, _, _, h⟩ := before _ h
        · exact ⟨j, by omega, by omega, h⟩
        · exact ⟨1 + j, by omega, by omega, Nat.add_assoc .. ▸ h⟩
      have laps (t q) : U (t + (m + n) * q) = U t := by
        induction q with
        | zero => rfl
        | succ q ih => rw [Nat.mul_succ, ← Nat.add_assoc, repeats, ih]
      -- Otherwise U would be closed under a turn by one place, and would hold the high place.
      have ⟨t, edge⟩ : ∃ t, U (t + 1) ∧ ¬U t := Classical.byContradiction fun closed => by
        have down (gap) : U (top + gap) → U top := by
          induction gap with
          | zero => exact id
          | succ gap ih => exact fun h => ih (Classical.byContradiction fun no => closed ⟨_, h, no⟩)
        obtain ⟨t, _, h⟩ := List.countP_pos_iff.1 (show 0 < count (m + n) U by omega)
        have : top ≤ (m + n) * top := Nat.le_mul_of_pos_left _ (by omega)
        obtain ⟨j, _, _, h⟩ := before _ (down (t + (m + n) * top - top) (by rwa [Nat.add_sub_cancel' (by omega), laps]))
        exact apart _ highest (turns _ j (by omega) (by omega) h)
      rw [← Nat.mod_add_div t (m + n), Nat.add_right_comm, laps, laps] at edge
      have := count_lt (p := U) (q := fun t => U t || U (t + 1)) (by simp +contextual)
        (Nat.mod_lt t (show 0 < m + n by omega)) ⟨by simp [edge.1], edge.2⟩
      omega
  obtain ⟨gap, rfl⟩ := Nat.exists_eq_add_of_le order
  obtain ⟨U, _, before, large⟩ := grown gap (by omega)
  have := count_le (N := m + (m + gap)) fun t h => let ⟨j, a, b, h⟩ := before t h; turns t j a b h
  have := count_apart (N := m + (m + gap)) apart
  generalize count _ high = k, count _ low = l at *
  have a := Nat.mul_le_mul_left m (show k + gap ≤ l by omega)
  have b := Nat.mul_le_mul_left gap (show k ≤ m by omega)
  rw [Nat.mul_add, Nat.mul_comm m gap] at a
  rw [Nat.add_mul]; omega

def turned (φ : Perm d) : Nat → Perm d
  | 0 => .one
  | t + 1 => φ.comp (turned φ t)

theorem turned_add (φ : Perm d) (s t) (θ : Parameter K d) : (turned φ (s + t)).act θ = (turned φ t).act ((turned φ s).act θ) := by
  induction t with
  | zero => rfl
  | succ t ih => exact congrArg φ.act ih

theorem turned_inGroup {gens} {φ : Perm d} (h : InGroup gens φ) : ∀ t, InGroup gens (turned φ t)
  | 0 => .one
  | t + 1 => h.comp (turned_inGroup h t)

theorem tendency {S : Setting K d} {gens} (group : S.G = InGroup gens) {φ} (inG : InGroup gens φ) {m n : Nat}
    (positive : 0 < m) (order : m ≤ n) (round : turned φ (m + n) = .one)
    (apart : ∀ θ, S.Θ θ → S.Wins .A θ → ¬S.Wins .B θ)
    (turns : ∀ j, m ≤ j → j ≤ n → ∀ θ, S.Θ θ → S.Wins .A θ → S.Θ ((turned φ j).act θ) ∧ S.Wins .B ((turned φ j).act θ)) :
    S.Tendency (n / m) := by
  classical
  intro θ _
  obtain ⟨O, distinct, members⟩ : ∃ O : List (Parameter K d), O.Nodup ∧ ∀ η, η ∈ O ↔ ∃ ψ, InGroup gens ψ ∧ η = ψ.act θ := by
    obtain ⟨all, h⟩ := functions_listed (d := d) d
    obtain ⟨O, distinct, members⟩ :=
      select (fun η => ∃ ψ, InGroup gens ψ ∧ η = ψ.act θ) (all.map fun g p => θ fun i => p (g i))
    exact ⟨O, distinct, fun η => (members η).trans
      ⟨And.right, fun ⟨ψ, hψ, e⟩ => ⟨List.mem_map.2 ⟨ψ.to, h _, e.symm⟩, ψ, hψ, e⟩⟩⟩
  let wins (w η) : Bool := S.Θ η ∧ S.Wins w η
  have counts (w) : S.Count θ w (O.countP (wins w)) :=
    ⟨O.filter (wins w), distinct.filter _, List.countP_eq_length_filter.symm, fun η => by
      simp only [List.mem_filter, members, Setting.Orbit, group, wins, decide_eq_true_eq]
      exact ⟨fun ⟨a, b, c⟩ => ⟨⟨b, a⟩, c⟩, fun ⟨⟨b, a⟩, c⟩ => ⟨a, b, c⟩⟩⟩
  have permuted (t) : (O.map (turned φ t).act).Perm O := by
    refine (List.perm_ext_iff_of_nodup (nodup_map (fun _ _ => Perm.act_injective _) distinct) distinct).2 fun η => ?_
    simp only [List.mem_map, members]
    constructor
    · rintro ⟨_, ⟨ψ, hψ, rfl⟩, rfl⟩; exact ⟨_, (turned_inGroup inG t).comp hψ, rfl⟩
    · rintro ⟨ψ, hψ, rfl⟩; exact ⟨_, ⟨_, (turned_inGroup inG t).inv.comp hψ, rfl⟩, by simp [Perm.comp_act]⟩
  have twice (w N) : (O.map fun η => count N fun t => wins w ((turned φ t).act η)).sum = N * O.countP (wins w) := by
    have add (L : List (Parameter K d)) (g : _ → Nat) (p : _ → Bool) :
        (L.map fun η => g η + (p η).toNat).sum = (L.map g).sum + L.countP p := by
      induction L with
      | nil => rfl
      | cons η _ ih => cases h : p η <;> simp [h, ih] <;> omega
    induction N with
    | zero => simp [count, List.map_const']
    | succ N ih =>
      simp only [count_succ, add, ih, Nat.succ_mul]
      rw [← (permuted N).countP_eq, List.countP_map]; rfl
  have summed (L : List (Parameter K d)) :
      n * (L.map fun η => count (m + n) fun t => wins .A ((turned φ t).act η)).sum ≤
        m * (L.map fun η => count (m + n) fun t => wins .B ((turned φ t).act η)).sum := by
    induction L with
    | nil => simp
    | cons η _ ih =>
      simp only [List.map_cons, List.sum_cons, Nat.mul_add]
      refine Nat.add_le_add (low_enough positive order (fun t => by rw [turned_add, round]; rfl) (fun t a b => ?_)
        fun t j low high a => ?_) ih
      · exact apart _ (of_decide_eq_true a).1 (of_decide_eq_true a).2 (of_decide_eq_true b).2
      · have := turns (m + n - j) (by omega) (by omega) _ (of_decide_eq_true a).1 (of_decide_eq_true a).2
        rw [← turned_add, show t + j + (m + n - j) = t + (m + n) by omega, turned_add, round] at this
        exact decide_eq_true this
  have enough := summed O
  rw [twice, twice, Nat.mul_left_comm n, Nat.mul_left_comm m] at enough
  replace enough := Rat.natCast_le_natCast.2 (Nat.le_of_mul_le_mul_left enough (by omega))
  refine ⟨_, _, counts .A, counts .B, Rat.le_of_mul_le_mul_left (c := m) ?_ (Rat.natCast_pos.2 positive)⟩
  rwa [← Rat.mul_assoc, Rat.mul_comm m, Rat.div_mul_cancel (Rat.ne_of_gt (Rat.natCast_pos.2 positive)),
    ← Rat.natCast_mul, ← Rat.natCast_mul]

end ExactRetarget.Checker.Circle
