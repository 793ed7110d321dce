import Paper.Proofs.Rules

/-! # The quantilizer: Proposition A.11's item 7, Definition B.12 and Conjecture B.13 -/

namespace ExactRetarget.Paper

open Spec (OrderedField Point Perm embed)
open Lean.Grind Statement Classical

variable {K : Type} [OrderedField K] {d : Nat} {α : Type} (𝔇 : Distributions K d)

theorem clip_range (x : K) : 0 ≤ clip x ∧ clip x ≤ 1 := by unfold clip; grind

/-- A level of mass m gives up as much of q as it can. -/
theorem clip_mass (q : K) {m : K} (nonneg : 0 ≤ m) : m * clip (q / m) = if q < 0 then 0 else if m < q then m else q := by
  by_cases empty : m = 0
  · grind
  have := le_div (a := 0) (b := q) (c := m) (by grind)
  have := div_le_iff (a := q) (b := 1) (c := m) (by grind)
  unfold clip; grind

theorem quantilizer_act {φ : Perm d} {P : Point K d → K} (same : ∀ x, P (φ ⬝ x) = P x) (q X C u) :
    Quantilizer q P (φ ⬝ X) (φ ⬝ C) (φ ⬝ u) = Quantilizer q P X C u := by
  have moved (r : K → Prop) : (φ ⬝ C ∩ {c | r (c ᵀ (φ ⬝ u))}).sum P = (C ∩ {c | r (c ᵀ u)}).sum P := by
    rw [← act_eq (φ := φ) (X := C ∩ {c | r (c ᵀ u)}) (Y := φ ⬝ C ∩ _) (by simp), sum_act]; simp only [same]
  rw [Quantilizer, sum_act]
  exact congrArg (· / q) (sum_congr fun x _ => by rw [inner_act, same, moved (x ᵀ u < ·), moved (· = x ᵀ u)])

theorem quantilizer_mono {q : K} {P} {X Y C : Vectors K d} {u} (positive : 0 < q) (finite : Y.Finite) (inside : X ⊆ Y)
    (nonneg : ∀ y ∈ Y, 0 ≤ P y) : Quantilizer q P X C u ≤ Quantilizer q P Y C u :=
  div_le (sum_mono finite inside fun y m => OrderedRing.mul_nonneg (nonneg y m) (clip_range _).1) (Std.le_of_lt positive)

theorem quantilizer_most : A11_7 𝔇 := fun q positive _ =>
  rule_most 𝔇 (fun φ X C u => by rw [card_act, quantilizer_act fun _ => rfl]) fun _ _ C _ finite inside within =>
    quantilizer_mono positive (finite.subset within) inside fun _ _ => by
      have := div_le (K := K) (a := 0) (b := 1) (by grind) (count_nonneg C.card); grind

/-- An option of utility v has the mass a above it and l on its level. -/
theorem clip_cases {q a l above level v M : K} (some : 0 < l) (low : above ≤ q) (high : q ≤ above + level)
    (up : M < v → a + l ≤ above) (down : v < M → above + level ≤ a) (same : v = M → a = above ∧ l = level) :
    clip ((q - a) / l) = indicator (M < v) + indicator (v = M) / level * (q - above) := by
  have bottom := div_le_iff (a := q - a) (b := 0) some
  have bottom' := le_div (a := 0) (b := q - a) some
  have top := div_le_iff (a := q - a) (b := 1) some
  have top' := le_div (a := 1) (b := q - a) some
  rw [Semiring.zero_mul] at bottom bottom'
  rw [Semiring.one_mul] at top top'
  have tied : indicator (v = M) / level * (q - above) = if v = M then (q - a) / l else 0 := by
    unfold indicator; split
    · simp only [same ‹_›, Field.div_eq_mul_inv, Semiring.one_mul]; exact CommSemiring.mul_comm ..
    · simp only [Field.div_eq_mul_inv, Semiring.zero_mul]
  rw [tied]; clear tied
  generalize (q - a) / l = x at *
  unfold clip indicator; grind (splits := 20)

theorem quantilizer_closed_form : B12 K d := by
  intro q P X C u M finite inside ⟨nonneg, _⟩ above level low high
  rw [Quantilizer, Field.div_eq_mul_inv, ← sum_mul]
  refine sum_congr fun x m => ?_
  have within (S) : ∀ c ∈ C ∩ S, 0 ≤ P c := fun c k => nonneg c k.1
  have stacked {s t : K} (lt : s < t) :
      (C ∩ {c | t < c ᵀ u}).sum P + (C ∩ {c | c ᵀ u = t}).sum P ≤ (C ∩ {c | s < c ᵀ u}).sum P := by
    rw [sum_split (finite.inter {c | s < c ᵀ u}) {c | t < c ᵀ u}]
    exact OrderedAdd.add_le_add (sum_mono ((finite.inter _).inter _) (by grind) (by grind))
      (sum_mono (finite.subset (by grind)) (by grind) (by grind))
  have own : P x ≤ (C ∩ {c | c ᵀ u = x ᵀ u}).sum P := le_sum (finite.inter _) ⟨inside x m, rfl⟩ (within _)
  have weight := nonneg x (inside x m)
  by_cases none : P x = 0
  · rw [none]; simp only [Field.div_eq_mul_inv, Semiring.zero_mul]
  have some := Std.lt_of_lt_of_le (Std.lt_of_le_of_ne weight (Ne.symm none)) own
  have reorder (a b c : K) : a * b * c⁻¹ = a / c * b := by
    simp only [Field.div_eq_mul_inv, Semiring.mul_assoc, CommSemiring.mul_comm b]
  rw [reorder]
  refine congrArg _ (clip_cases some low high (fun lt => stacked lt) (fun lt => stacked lt) fun e => ?_)
  rw [e]; exact ⟨rfl, rfl⟩

/-- S's mass in the top q of C. -/
noncomputable def top (g P : α → K) (S C : Set α) (q : K) : K :=
  (C ∩ S).sum fun x => P x * clip ((q - (C ∩ {c | g x < g c}).sum P) / (C ∩ {c | g c = g x}).sum P)

theorem top_peel {g P : α → K} {C : Set α} (finite : C.Finite) (S q) :
    top g P S C q = (argmax C g ∩ S).sum P * clip (q / (argmax C g).sum P) +
      top g P S (C \ argmax C g) (q - (argmax C g).sum P) := by
  rw [top, sum_split (finite.inter S) (argmax C g), ← sum_mul, top,
    show C ∩ S ∩ argmax C g = argmax C g ∩ S by ext; grind, show (C ∩ S) \ argmax C g = C \ argmax C g ∩ S by ext; grind]
  congr 1 <;> refine sum_congr fun x m => ?_
  · rw [sum_empty (X := C ∩ {c | g x < g c}) (by grind), show C ∩ {c | g c = g x} = argmax C g by ext; grind]
    congr 3; grind
  · rw [sum_split (finite.inter {c | g x < g c}) (argmax C g), show C ∩ {c | g x < g c} ∩ argmax C g = argmax C g by ext; grind,
      show (C ∩ {c | g x < g c}) \ argmax C g = C \ argmax C g ∩ {c | g x < g c} by ext; grind,
      show C ∩ {c | g c = g x} = C \ argmax C g ∩ {c | g c = g x} by ext; grind]
    congr 3; grind

/-- One level, where S has the mass s and the others o. δ is how far S may be ahead under the first base. -/
theorem level_step {s s' o o' q q' δ : K} (more : 0 ≤ s ∧ s ≤ s') (less : 0 ≤ o' ∧ o' ≤ o) (ahead : 0 ≤ δ ∧ (q ≤ δ ∨ q ≤ q' + δ)) :
    let δ' := δ + s' * clip (q' / (s' + o')) - s * clip (q / (s + o))
    0 ≤ δ' ∧ (q - (s + o) ≤ δ' ∨ q - (s + o) ≤ q' - (s' + o') + δ') := by
  have mass := clip_mass q (m := s + o) (by grind)
  have mass' := clip_mass q' (m := s' + o') (by grind)
  have range := clip_range (q / (s + o))
  have range' := clip_range (q' / (s' + o'))
  generalize clip (q / (s + o)) = c, clip (q' / (s' + o')) = c' at *
  have parts {w c : K} (nonneg : 0 ≤ w) (range : 0 ≤ c ∧ c ≤ 1) : 0 ≤ w * c ∧ w * c ≤ w :=
    ⟨OrderedRing.mul_nonneg nonneg range.1, by simpa only [Semiring.mul_one] using OrderedRing.mul_le_mul_of_nonneg_left range.2 nonneg⟩
  have a := parts more.1 range
  have a' := parts (Std.le_trans more.1 more.2) range'
  have b := parts (Std.le_trans less.1 less.2) range
  have b' := parts less.1 range'
  have order : s * c ≤ s' * c' ∨ o' * c' ≤ o * c := (Std.le_total (a := c) (b := c')).imp
    (fun le => Std.le_trans (OrderedRing.mul_le_mul_of_nonneg_left le more.1) (OrderedRing.mul_le_mul_of_nonneg_right more.2 range'.1))
    fun le => Std.le_trans (OrderedRing.mul_le_mul_of_nonneg_left le less.1) (OrderedRing.mul_le_mul_of_nonneg_right less.2 range.1)
  rw [Semiring.right_distrib] at mass mass'
  clear parts range range'
  generalize s * c = x, s' * c' = x', o * c = y, o' * c' = y' at *
  grind (splits := 20)

/-- A set's mass in the top q rises with its own weights, and falls with the others'. -/
theorem top_le {g P W : α → K} {S C : Set α} {q q' δ : K} (finite : C.Finite) (own : ∀ x ∈ C ∩ S, 0 ≤ P x ∧ P x ≤ W x)
    (others : ∀ x ∈ C \ S, 0 ≤ W x ∧ W x ≤ P x) (ahead : 0 ≤ δ ∧ (q ≤ δ ∨ q ≤ q' + δ)) :
    top g P S C q ≤ top g W S C q' + δ := by
  induction size : C.card using Nat.strongRecOn generalizing C q q' δ with | _ k ih =>
  by_cases empty : ¬∃ x, x ∈ C
  · simp only [top, sum_empty (X := C ∩ S) fun x m => empty ⟨x, m.1⟩]; clear ih own others; grind
  obtain ⟨x, best⟩ := (not_not.1 empty).elim fun _ m => argmax_exists finite m g
  have smaller : (C \ argmax C g).card < k := by
    have := card_split finite (argmax C g); have := card_pos (finite.inter (argmax C g)) ⟨best.1, best⟩; omega
  have step := level_step (s := (argmax C g ∩ S).sum P) (s' := (argmax C g ∩ S).sum W)
    (o := (argmax C g \ S).sum P) (o' := (argmax C g \ S).sum W)
    ⟨sum_nonneg fun x m => (own x ⟨m.1.1, m.2⟩).1, sum_le fun x m => (own x ⟨m.1.1, m.2⟩).2⟩
    ⟨sum_nonneg fun x m => (others x ⟨m.1.1, m.2⟩).1, sum_le fun x m => (others x ⟨m.1.1, m.2⟩).2⟩ ahead
  simp only [← sum_split (finite.argmax g)] at step
  have rest := ih _ smaller (C := C \ argmax C g) (finite.subset fun _ => And.left) (fun x m => own x ⟨m.1.1, m.2⟩)
    (fun x m => others x ⟨m.1.1, m.2⟩) step rfl
  rw [top_peel finite, top_peel finite S q']
  clear ih step own others ahead best empty; grind

theorem quantilizer_le {q : K} {P W} {S C : Vectors K d} (positive : 0 < q) (finite : C.Finite) (inside : S ⊆ C)
    (own : ∀ x ∈ C ∩ S, 0 ≤ P x ∧ P x ≤ W x) (others : ∀ x ∈ C \ S, 0 ≤ W x ∧ W x ≤ P x) (u) :
    Quantilizer q P S C u ≤ Quantilizer q W S C u := by
  have := top_le (g := (· ᵀ u)) (q := q) (q' := q) (δ := 0) finite own others (by grind)
  rw [Semiring.add_zero, top, top, show C ∩ S = S from Set.ext fun x => ⟨And.right, fun m => ⟨inside x m, m⟩⟩] at this
  exact div_le this (Std.le_of_lt positive)

theorem other_bases : B13Repaired 𝔇 := by
  intro A B C n φ q P finite hA hB copies keeps positive _ ⟨nonneg, _⟩ heavier outside
  obtain ⟨w, weight, over, under⟩ : ∃ w, 0 ≤ w ∧ (∀ a ∈ A, P a ≤ w) ∧ ∀ b ∈ B, w ≤ P b := by
    by_cases empty : ¬∃ a, a ∈ A
    · exact ⟨0, Std.le_refl _, fun a m => (empty ⟨a, m⟩).elim, fun b m => nonneg b (hB b m)⟩
    obtain ⟨a, m, most⟩ := (not_not.1 empty).elim fun _ m => argmax_exists (finite.subset hA) m P
    exact ⟨P a, nonneg a (hA a m), most, heavier a m⟩
  let W (x : Point K d) := if x ∈ C \ (A ∪ B) then P x else w
  have same (i x) : W (φ i ⬝ x) = W x := by
    simp only [W, mem_diff, kept (keeps i), kept (outside i).1]
    split
    · exact (outside i).2 x ‹_›
    · rfl
  have even : 𝔇.Most n (Quantilizer q W B C) (Quantilizer q W A C) :=
    𝔇.most_of_copies (f := (Quantilizer q W · C)) copies (fun i X u => by rw [← quantilizer_act (same i) q X C, keeps])
      fun i u => quantilizer_mono positive (finite.subset hB) (copies i).2.2.1 fun y m => by simpa [W, m] using weight
  clear same outside copies keeps heavier
  refine even.mono (natural_nonneg n) (quantilizer_le positive finite hB ?_ ?_) (quantilizer_le positive finite hA ?_ ?_) <;>
    (clear even; grind)

/-! ## The counterexample -/

def pair (x y : K) : Point K 2 := fun i => if i = 0 then x else y

omit [OrderedField K] in
theorem pair_inj {x y x' y' : K} : pair x y = pair x' y' ↔ x = x' ∧ y = y' :=
  ⟨fun h => ⟨congrFun h 0, congrFun h 1⟩, fun ⟨a, b⟩ => a ▸ b ▸ rfl⟩

omit [OrderedField K] in
theorem pair_swap (x y : K) : swap (0 : Fin 2) 1 ⬝ pair x y = pair y x := funext (Fin.forall_fin_two.2 ⟨rfl, rfl⟩)

theorem pair_e (x y : K) (i : Fin 2) : pair x y ᵀ e i = if i = 0 then x else y := by
  rw [show pair x y ᵀ e i = e i ᵀ pair x y from sum_congr fun _ _ => CommSemiring.mul_comm .., inner_e]; rfl

theorem sum_filter {xs : List α} (distinct : xs.Nodup) (S : Set α) (g : α → K) :
    ({x | x ∈ xs} ∩ S).sum g = (xs.map fun x => if x ∈ S then g x else 0).sum := by
  rw [sum_list (distinct.filter (· ∈ S)) (by simp)]
  clear distinct
  induction xs <;> simp only [List.filter_cons, List.map, List.sum_cons, List.filter_nil] <;> grind

/-- A = {(2/3, 1/3)} and B = {(1/3, 2/3)} have mass 1/5 each, and (1, 0) and (0, 1) have 1/5 and 2/5. -/
theorem other_bases_false : ¬B13 K 2 := by
  intro h
  let xs : List (Point K 2) := [pair (2 / 3) (1 / 3), pair (1 / 3) (2 / 3), pair 1 0, pair 0 1]
  let P (x : Point K 2) : K := if x 0 = 0 then 2 / 5 else 1 / 5
  have distinct : xs.Nodup := by simp [xs, pair_inj]; grind
  have masses : P (pair (2 / 3) (1 / 3)) = 1 / 5 ∧ P (pair (1 / 3) (2 / 3)) = 1 / 5 ∧ P (pair 1 0) = 1 / 5 ∧ P (pair 0 1) = 2 / 5 := by
    simp only [P, pair]; grind
  have most := h (only (pair (2 / 3) (1 / 3))) (only (pair (1 / 3) (2 / 3))) {x | x ∈ xs} 1 (fun _ => swap 0 1) (2 / 5) P
    ⟨xs, fun _ => id⟩ (by simp [subset_iff, xs]) (by simp [subset_iff, xs])
    (fun i => ⟨swap_involution _ _, fun _ => id, by simp [act_only, pair_swap, subset_iff], fun j ne => by omega⟩)
    (fun _ => ?keeps) (by grind) (by grind) ⟨fun _ _ => by clear masses distinct h; simp only [P]; split <;> grind, ?total⟩ (by simp [masses])
  case keeps =>
    have into (x) (m : x ∈ xs) : swap (0 : Fin 2) 1 ⬝ x ∈ xs := by revert x; simp [xs, pair_swap]
    exact act_eq fun x => ⟨into x, fun m => (swap_involution (0 : Fin 2) 1).twice x ▸ into _ m⟩
  case total => rw [sum_list distinct fun _ => .rfl]; simp only [xs, List.map, masses, List.sum_cons, List.sum_nil]; grind
  clear h
  refine not_most (by decide) (e 0) ?_ (fun φ => ?_) most
  all_goals
    clear most
    try (rw [act_e]; generalize φ ⬝ (0 : Fin 2) = i; revert i; refine Fin.forall_fin_two.2 ⟨?_, ?_⟩)
  all_goals
    simp only [Quantilizer, sum_only, sum_filter distinct]
    simp [xs, pair_e, masses]
    clear distinct masses xs P
    repeat first | rw [if_pos (by grind)] | rw [if_neg (by grind)]
    unfold clip; grind

end ExactRetarget.Paper
