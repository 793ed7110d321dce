import Checker.Circle
import Paper.Proofs.Sets

/-! # Counting an orbit: Theorem 3.6, domination, copies and fractional copies -/

namespace ExactRetarget.Paper

open Spec (Perm)
open Classical

variable {d n : Nat} {α β V : Type} [Action d α] [Action d β] {Θ : Set α} {θ η : α}

theorem orbit_finite (Θ : Set α) (θ : α) : (Orbit Θ θ).Finite := by
  obtain ⟨tables, listed⟩ := Checker.functions_listed (d := d) d
  refine ⟨tables.map fun to => if h : ∃ φ : Perm d, φ.to = to then h.choose ⬝ θ else θ, fun η ⟨_, φ, e⟩ => ?_⟩
  have h : ∃ ψ : Perm d, ψ.to = φ.to := ⟨φ, rfl⟩
  exact List.mem_map.2 ⟨φ.to, listed _, by rw [dif_pos h, e, Perm.ext (congrFun h.choose_spec)]⟩

theorem orbit_self (inside : θ ∈ Θ) : θ ∈ Orbit Θ θ := ⟨inside, .one, (one_act θ).symm⟩

theorem orbit_act {φ : Perm d} (h : η ∈ Orbit Θ θ) (inside : φ ⬝ η ∈ Θ) : φ ⬝ η ∈ Orbit Θ θ :=
  let ⟨ψ, e⟩ := h.2; ⟨inside, φ.comp ψ, by rw [comp_act, e]⟩

section

variable [LT V] {a b : α → V}

theorem above_finite (Θ : Set α) (a b : α → V) (θ) : (Above Θ a b θ).Finite := (orbit_finite Θ θ).subset fun _ => And.left

theorem Retargetable.most (h : Retargetable Θ n a b) : b ≥most[Θ, n] a := by
  intro θ inside
  obtain ⟨φ, retargets⟩ := h θ inside
  have := Checker.room_for (sets := (List.finRange n).map fun i => (Above Θ a b θ).list.map (φ i ⬝ ·))
    (ys := (Above Θ b a θ).list) (m := (Above Θ a b θ).card) ?_ ?_
  · simp only [List.length_map, List.length_finRange] at this
    exact_mod_cast this
  · simp only [List.forall_mem_map, List.length_map, mem_list, above_finite, true_and]
    refine fun i _ => ⟨Checker.nodup_map (fun _ _ => act_inj.1) (list_nodup _), rfl, fun η m => ?_⟩
    exact ⟨orbit_act m.1 (retargets η m i).2.1, (retargets η m i).1⟩
  · simp only [List.pairwise_map, List.forall_mem_map, mem_list]
    exact (List.nodup_finRange n).imp fun {i j} ne η m η' m' => (retargets η m.2 i).2.2 j ne.symm η' m'.2

theorem Most.weaken {m n : Rat} (h : b ≥most[Θ, n] a) (le : m ≤ n) : b ≥most[Θ, m] a := fun θ inside =>
  Rat.le_trans (Rat.mul_le_mul_of_nonneg_right le (by exact_mod_cast Nat.zero_le _)) (h θ inside)

theorem most_zero : b ≥most[Θ, (0 : Nat)] a := fun _ _ => by exact_mod_cast (Nat.zero_mul _).symm ▸ Nat.zero_le _

/-- One point where A wins, on an orbit where B never does. -/
theorem not_most {n : Rat} (positive : 0 < n) (θ : α) (wins : b θ < a θ) (never : ∀ φ : Perm d, ¬a (φ ⬝ θ) < b (φ ⬝ θ)) :
    ¬b ≥most[all, n] a := fun h => by
  have count := h θ trivial
  rw [card_empty (X := Above all b a θ) fun _ ⟨⟨_, φ, e⟩, w⟩ => never φ (e ▸ w)] at count
  have := Rat.mul_pos positive (Rat.natCast_pos.2 (card_pos (above_finite all a b θ) ⟨orbit_self trivial, wins⟩))
  exact Rat.not_le.2 this count

end

variable [LE V] [LT V] [Std.IsLinearOrder V] [Std.LawfulOrderLT V] {a b : α → V}

theorem Most.mono {n : Rat} {a' b' : α → V} (h : b ≥most[Θ, n] a) (nonneg : 0 ≤ n)
    (le : ∀ θ ∈ Θ, b θ ≤ b' θ ∧ a' θ ≤ a θ) : b' ≥most[Θ, n] a' := by
  intro θ inside
  have fewer : (Above Θ a' b' θ).card ≤ (Above Θ a b θ).card :=
    card_mono (above_finite ..) fun η ⟨o, w⟩ => ⟨o, by have := le η o.1; grind⟩
  have more : (Above Θ b a θ).card ≤ (Above Θ b' a' θ).card :=
    card_mono (above_finite ..) fun η ⟨o, w⟩ => ⟨o, by have := le η o.1; grind⟩
  exact Rat.le_trans (Rat.mul_le_mul_of_nonneg_left (Rat.natCast_le_natCast.2 fewer) nonneg)
    (Rat.le_trans (h θ inside) (Rat.natCast_le_natCast.2 more))

def Dominates (Θ : Set α) (a b : α → V) (ψ : α → α) : Prop := ∀ θ ∈ Θ, ψ θ ∈ Θ ∧ a (ψ θ) ≤ b θ

theorem domination {φ : Fin n → Perm d} (h : ∀ i, Dominates Θ a b (φ i ⬝ ·) ∧ Dominates Θ a b ((φ i).inv ⬝ ·) ∧
    ∀ j ≠ i, Dominates Θ a b ((φ j).inv ⬝ φ i ⬝ ·)) : Retargetable Θ n a b := by
  refine fun _ _ => ⟨φ, fun θ ⟨⟨inside, _⟩, wins⟩ i => ?_⟩
  have ⟨image, there⟩ := (h i).1 θ inside
  have back := ((h i).2.1 _ image).2
  simp only [inv_act] at back there
  refine ⟨by clear h; grind, image, fun j ne η ⟨⟨inside', _⟩, wins'⟩ e => ?_⟩
  have one := ((h i).2.2 j ne θ inside).2
  have two := ((h j).2.2 i ne.symm η inside').2
  simp only [e, inv_act] at one
  simp only [← e, inv_act] at two
  clear h; grind

/-- Lemma B.9, from the four inequalities that it needs. -/
theorem retargetable_of_supersets {f : Set β → α → V} {A B Bstar} {φ : Fin n → Perm d} (copies : SupersetCopies B A φ Bstar)
    (closed : ∀ i, ∀ θ ∈ Θ, φ i ⬝ θ ∈ Θ) (first : ∀ i, ∀ θ ∈ Θ, f A θ ≤ f (Bstar i) (φ i ⬝ θ))
    (grows : ∀ i, ∀ θ ∈ Θ, f (Bstar i) θ ≤ f B θ) (moves : ∀ i j, ∀ θ ∈ Θ, f (Bstar j) θ ≤ f (φ i ⬝ Bstar j) (φ i ⬝ θ)) :
    Retargetable Θ n (f A) (f B) := by
  have once (i) (θ) (inside : θ ∈ Θ) : f A (φ i ⬝ θ) ≤ f (Bstar i) θ := by
    simpa only [(copies i).1.twice] using first i _ (closed i θ inside)
  have single (i) : Dominates Θ (f A) (f B) (φ i ⬝ ·) := fun θ inside =>
    ⟨closed i θ inside, Std.le_trans (once i θ inside) (grows i θ inside)⟩
  refine domination (φ := φ) fun i => ⟨single i, (copies i).1.inv.symm ▸ single i, fun j ne θ inside => ?_⟩
  have back := moves i j _ (closed i θ inside)
  rw [(copies i).2.2.2 j ne, (copies i).1.twice] at back
  rw [(copies j).1.inv]
  exact ⟨closed j _ (closed i θ inside), Std.le_trans (once j _ (closed i θ inside)) (Std.le_trans back (grows j θ inside))⟩

theorem retargetable_of_copies {f : Set β → α → V} {A B} {φ : Fin n → Perm d} (copies : Copies B A φ)
    (invariant : ∀ i X θ, X = A ∨ X ⊆ B → f (φ i ⬝ X) (φ i ⬝ θ) = f X θ) (grows : ∀ i θ, f (φ i ⬝ A) θ ≤ f B θ) :
    Retargetable all n (f A) (f B) :=
  retargetable_of_supersets copies (fun _ _ _ => trivial) (fun i θ _ => invariant i A θ (.inl rfl) ▸ Std.le_refl _)
    (fun i θ _ => grows i θ) fun i j θ _ => invariant i _ θ (.inr (copies j).2.2.1) ▸ Std.le_refl _

/-! ## Fractional copies -/

open Checker.Circle (turned count count_succ low_enough)

theorem turned_act (φ : Perm d) (s t) (θ : α) : turned φ (s + t) ⬝ θ = turned φ t ⬝ turned φ s ⬝ θ := by
  induction t with
  | zero => exact (one_act _).symm
  | succ t ih => rw [← Nat.add_assoc, turned, turned, comp_act, comp_act, ih]

/-- The permutation that moves each of these outcomes to the next, in a circle. -/
theorem circle_exists (W : List (Fin d)) (distinct : W.Nodup) : ∃ φ : Perm d, ∀ j,
    (∀ o ∉ W, turned φ j ⬝ o = o) ∧ ∀ t (h : t < W.length), turned φ j ⬝ W[t] = W[(t + j) % W.length]'(Nat.mod_lt _ (by omega)) := by
  let turn (j : Nat) (o : Fin d) := if o ∈ W then W[(W.idxOf o + j) % W.length]?.getD o else o
  have off (j o) (h : o ∉ W) : turn j o = o := if_neg h
  have on (j t) (h : t < W.length) : turn j W[t] = W[(t + j) % W.length]'(Nat.mod_lt _ (by omega)) := by
    simp [turn, distinct.idxOf_getElem, Nat.mod_lt (t + j) (show 0 < W.length by omega)]
  have round (j k o) (sum : 0 < W.length → j + k = W.length) : turn k (turn j o) = o := by
    by_cases m : o ∈ W
    · obtain ⟨t, h, rfl⟩ := List.getElem_of_mem m
      simp only [on, Nat.mod_add_mod, Nat.add_assoc, sum (by omega), Nat.add_mod_right, Nat.mod_eq_of_lt h]
    · rw [off j o m, off k o m]
  refine ⟨⟨turn 1, turn (W.length - 1), fun o => ⟨round _ _ _ (by omega), round _ _ _ (by omega)⟩⟩, fun j => ?_⟩
  induction j with
  | zero => exact ⟨fun _ _ => rfl, fun t h => by simp only [Nat.add_zero, Nat.mod_eq_of_lt h]; rfl⟩
  | succ j ih =>
    refine ⟨fun o h => ?_, fun t h => ?_⟩ <;> rw [turned, comp_act]
    · rw [ih.1 o h]; exact off 1 o h
    · rw [ih.2 t h]; exact (on 1 _ _).trans (by simp only [Nat.mod_add_mod, Nat.add_assoc])

/-- Each circle of turns has enough points where B wins, and the circles cover the orbit evenly. -/
theorem most_of_turns {φ : Perm d} {m : Nat} (positive : 0 < m) (order : m ≤ n) (round : ∀ θ : α, turned φ (m + n) ⬝ θ = θ)
    (turns : ∀ j, m ≤ j → j ≤ n → ∀ θ, a θ ≤ b (turned φ j ⬝ θ)) : b ≥most[all, n / m] a := by
  intro θ _
  let O := (Orbit all θ).list
  let wins (a b : α → V) (η : α) : Bool := b η < a η
  have counts (a b : α → V) : (Above all a b θ).card = O.countP (wins a b) :=
    (list_perm ((list_nodup _).filter _) (by simp [Above, mem_list, orbit_finite, wins])).length_eq.trans
      List.countP_eq_length_filter.symm
  have permuted (ψ : Perm d) : O.Perm (O.map (ψ ⬝ ·)) := by
    have := list_act ψ (Orbit all θ)
    rwa [act_eq fun η => ⟨(orbit_act · trivial), fun h => inv_act ψ η ▸ orbit_act h trivial⟩] at this
  have twice (p : α → Bool) (N) : (O.map fun η => count N fun t => p (turned φ t ⬝ η)).sum = N * O.countP p := by
    have add (L : List α) (g : α → Nat) (p : α → Bool) : (L.map fun η => g η + (p η).toNat).sum = (L.map g).sum + L.countP p := by
      induction L with
      | nil => rfl
      | cons η _ ih => cases h : p η <;> simp [h, ih] <;> omega
    induction N with
    | zero => simp [count, List.map_const']
    | succ N ih => simp only [count_succ, add, ih, Nat.succ_mul]; rw [(permuted (turned φ N)).countP_eq p, List.countP_map]; rfl
  have each (η : α) := low_enough (high := fun t => wins a b (turned φ t ⬝ η)) (low := fun t => wins b a (turned φ t ⬝ η))
    positive order (fun t => by rw [turned_act, round]) (fun t => by simp only [wins, decide_eq_true_eq]; grind)
    fun t j low high => by
      have there := turns j low high (turned φ t ⬝ η)
      have back := turns (m + n - j) (by omega) (by omega) (turned φ (t + j) ⬝ η)
      rw [← turned_act, show t + j + (m + n - j) = t + (m + n) by omega, turned_act φ t (m + n), round] at back
      rw [← turned_act] at there
      simp only [wins, decide_eq_true_eq]; clear turns round; grind
  have enough : n * (O.map fun η => count (m + n) fun t => wins a b (turned φ t ⬝ η)).sum ≤
      m * (O.map fun η => count (m + n) fun t => wins b a (turned φ t ⬝ η)).sum := by
    induction O with
    | nil => simp
    | cons η _ ih => simp only [List.map_cons, List.sum_cons, Nat.mul_add]; exact Nat.add_le_add (each η) ih
  rw [twice, twice, Nat.mul_left_comm n, Nat.mul_left_comm m, ← counts, ← counts] at enough
  replace enough := Rat.natCast_le_natCast.2 (Nat.le_of_mul_le_mul_left enough (by omega))
  refine Rat.le_of_mul_le_mul_left (c := m) ?_ (Rat.natCast_pos.2 positive)
  rwa [← Rat.mul_assoc, Rat.mul_comm m, Rat.div_mul_cancel (Rat.ne_of_gt (Rat.natCast_pos.2 positive)),
    ← Rat.natCast_mul, ← Rat.natCast_mul]

theorem fractional_copies {A B : Set (Fin d)} (apart : ∀ o ∈ A, o ∉ B) (positive : 1 ≤ A.card) (order : A.card ≤ B.card)
    (rises : ∀ ψ : Perm d, (∀ o ∉ A ∪ B, ψ ⬝ o = o) → ψ ⬝ A ⊆ B → ∀ θ, a θ ≤ b (ψ ⬝ θ)) :
    b ≥most[all, B.card / A.card] a := by
  have members (o) : o ∈ A.list ++ B.list ↔ o ∈ A ∪ B := by simp [mem_list, fin_finite]
  have length : (A.list ++ B.list).length = A.card + B.card := List.length_append
  obtain ⟨φ, turns⟩ := circle_exists (A.list ++ B.list) <| List.nodup_append.2
    ⟨list_nodup A, list_nodup B, fun o hA _ hB e => apart o (mem_list.1 hA).2 (e ▸ (mem_list.1 hB).2)⟩
  refine most_of_turns (φ := φ) positive order (fun θ => Action.identity _ _ fun o => ?_) fun j low high => ?_
  · by_cases m : o ∈ A.list ++ B.list
    · obtain ⟨t, h, rfl⟩ := List.getElem_of_mem m
      exact ((turns _).2 t h).trans (by simp only [← length, Nat.add_mod_right, Nat.mod_eq_of_lt h])
    · exact (turns _).1 o m
  refine rises _ (fun o h => (turns j).1 o (mt (members o).1 h)) (act_subset.2 fun o m => ?_)
  obtain ⟨t, h, rfl⟩ := List.getElem_of_mem (mem_list.2 ⟨fin_finite A, m⟩)
  have small : t < A.card := h
  have moved := (turns j).2 t (by omega)
  simp only [Nat.mod_eq_of_lt (show t + j < (A.list ++ B.list).length by omega)] at moved
  rw [List.getElem_append_left h, List.getElem_append_right (show A.card ≤ t + j by omega)] at moved
  exact moved ▸ (mem_list.1 (List.getElem_mem _)).2

theorem keeps_of_fixes {ψ : Perm d} {X : Set (Fin d)} (fixes : ∀ o ∉ X, ψ ⬝ o = o) : ψ ⬝ X = X :=
  act_eq fun o => ⟨fun m => byContradiction fun out => out ((act_inj.1 (fixes _ out)).symm ▸ m),
    fun m => byContradiction fun out => out (fixes o out ▸ m)⟩

end ExactRetarget.Paper
