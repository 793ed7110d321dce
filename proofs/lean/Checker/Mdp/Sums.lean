import Checker.Limits
import Checker.Signs

/-! # Sums over states in an ordered field, and the equation x = e + γ·x·P -/

namespace ExactRetarget.Checker.Markov

open Spec
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] {n m : Nat}

def tot (g : Fin n → K) : K := (List.ofFn g).sum

theorem dot_tot (x : Point Rat n) (θ : Point K n) : dot x θ = tot fun i => embed (x i) * θ i := rfl

theorem tot_succ (g : Fin (n + 1) → K) : tot g = g 0 + tot fun i => g i.succ := by simp [tot, List.ofFn_succ]

theorem tot_none (g : Fin 0 → K) : tot g = 0 := by simp [tot]

theorem tot_congr {g h : Fin n → K} (e : ∀ i, g i = h i) : tot g = tot h := congrArg _ (funext e)

theorem tot_add (g h : Fin n → K) : tot (fun i => g i + h i) = tot g + tot h := by
  induction n <;> simp only [tot_succ, tot_none, *] <;> grind

theorem tot_mul (c : K) (g : Fin n → K) : tot (fun i => c * g i) = c * tot g := by
  induction n <;> simp only [tot_succ, tot_none, *] <;> grind

theorem tot_zero {g : Fin n → K} (h : ∀ i, g i = 0) : tot g = 0 := by
  rw [tot_congr (h := fun i => 0 * g i) fun i => by rw [h, Semiring.zero_mul], tot_mul, Semiring.zero_mul]

/-- Any linear identity between the summands. -/
theorem tot_linear {g h k : Fin n → K} (a b : K) (e : ∀ i, g i = a * h i + b * k i) : tot g = a * tot h + b * tot k := by
  rw [tot_congr e, tot_add, tot_mul, tot_mul]

theorem tot_le {g h : Fin n → K} (le : ∀ i, g i ≤ h i) : tot g ≤ tot h := by
  induction n with
  | zero => simp only [tot_none, Std.le_refl]
  | succ n ih => simp only [tot_succ]; exact OrderedAdd.add_le_add (le 0) (ih fun i => le i.succ)

theorem tot_nonneg {g : Fin n → K} (h : ∀ i, 0 ≤ g i) : 0 ≤ tot g := tot_zero (K := K) (n := n) (fun _ => rfl) ▸ tot_le h

theorem tot_only {g : Fin n → K} (s) (h : ∀ i, i ≠ s → g i = 0) : tot g = g s := by
  induction n with
  | zero => exact s.elim0
  | succ n ih =>
    rw [tot_succ]
    cases s using Fin.cases with
    | zero => rw [tot_zero fun i => h _ (Fin.succ_ne_zero i), Semiring.add_zero]
    | succ s => rw [ih s fun i ne => h _ (by simpa using ne), h 0 (Fin.succ_ne_zero s).symm, AddCommMonoid.zero_add]

theorem le_tot {g : Fin n → K} (h : ∀ i, 0 ≤ g i) (s) : g s ≤ tot g := by
  have := tot_le (g := fun i => if i = s then g i else 0) (h := g) fun i => by split; exact Std.le_refl _; exact h i
  rwa [tot_only s fun _ => (if_neg ·), if_pos rfl] at this

theorem tot_swap (g : Fin m → Fin n → K) : tot (fun j => tot (g · j)) = tot fun i => tot (g i) := by
  induction m with
  | zero => rw [tot_none, tot_zero fun _ => tot_none _]
  | succ m ih => simp only [tot_succ (n := m), tot_add, ih]

theorem embed_total (x : Point Rat n) : (embed (total x) : K) = tot fun i => embed (x i) := by
  simp [total, tot, embed_sum, List.map_ofFn, Function.comp_def]

theorem embed_nonneg {q : Rat} (h : 0 ≤ q) : 0 ≤ (embed q : K) := embed_zero (K := K) ▸ embed_le.2 h

theorem dot_unit (s : Fin n) (θ : Point K n) : dot (unit s) θ = θ s := by
  rw [dot_tot, tot_only s fun i ne => by simp [unit, ne, Semiring.zero_mul]]; simp [unit, Semiring.one_mul]

theorem dot_linear (c : Point Rat n) {x y z : Point K n} (a b : K) (e : ∀ i, x i = a * y i + b * z i) :
    dot c x = a * dot c y + b * dot c z := tot_linear a b fun i => by rw [e]; grind

theorem dot_rises {c : Point Rat n} {x y : Point K n} (positive : ∀ i, 0 ≤ c i) (le : ∀ i, c i ≠ 0 → x i ≤ y i) :
    dot c x ≤ dot c y := tot_le fun i => by
  by_cases h : c i = 0
  · simp only [h, embed_zero, Semiring.zero_mul, Std.le_refl]
  · exact OrderedRing.mul_le_mul_of_nonneg_left (le i h) (embed_nonneg (positive i))

theorem dot_zeros (c : Point Rat n) : dot c (fun _ => (0 : K)) = 0 := tot_zero fun _ => Semiring.mul_zero _

/-- (x·P)·r = x·(P·r). -/
theorem inner_flow (P : Fin m → Point Rat n) (x : Point K m) (r : Point K n) :
    inner (fun next => dot (P · next) x) r = inner x fun s => dot (P s) r := by
  show tot _ = tot _
  simp only [dot_tot, CommSemiring.mul_comm (tot _), ← tot_mul]
  rw [tot_swap]
  exact tot_congr fun _ => tot_congr fun _ => by grind

theorem inner_tot (x θ : Point K n) : inner x θ = tot fun i => x i * θ i := rfl

def Solves (P : Matrix n) (γ : K) (e x : Point K n) : Prop := ∀ next, x next = e next + γ * dot (P · next) x

structure Contracts (P : Matrix n) (γ : K) : Prop where
  rows : Substochastic P
  low : 0 ≤ γ
  high : γ < 1

variable {P : Matrix n} {γ : K} {e x y : Point K n}

open Classical in
theorem Contracts.nonpos (c : Contracts P γ) (h : ∀ next, x next ≤ γ * dot (P · next) x) (s) : x s ≤ 0 := by
  let y (s) := if 0 ≤ x s then x s else 0
  have above (s) : 0 ≤ y s ∧ x s ≤ y s ∧ (y s = 0 ∨ y s = x s) := by simp only [y]; clear h; grind
  have step (next) : y next ≤ γ * dot (P · next) y := by
    rcases (above next).2.2 with e | e <;> rw [e]
    · exact OrderedRing.mul_nonneg c.low (dot_zeros (K := K) _ ▸ dot_rises (fun s => (c.rows s).1 next) fun s _ => (above s).1)
    · exact Std.le_trans (h next) (OrderedRing.mul_le_mul_of_nonneg_left
        (dot_rises (fun s => (c.rows s).1 next) fun s _ => (above s).2.1) c.low)
  have leaks : tot (fun next => dot (P · next) y) ≤ tot y := by
    simp only [dot_tot]
    rw [tot_swap]
    refine tot_le fun s => ?_
    simp only [CommSemiring.mul_comm _ (y s), tot_mul, ← embed_total]
    simpa [Semiring.mul_one] using OrderedRing.mul_le_mul_of_nonneg_left (embed_le (K := K).2 (c.rows s).2) (above s).1
  have shrinks := Std.le_trans (tot_mul γ _ ▸ tot_le step) (OrderedRing.mul_le_mul_of_nonneg_left leaks c.low)
  refine Std.le_trans (above s).2.1 (Std.le_trans (le_tot (fun s => (above s).1) s) (Std.not_lt.1 fun positive => ?_))
  have := OrderedRing.mul_lt_mul_of_pos_right c.high positive
  rw [Semiring.one_mul] at this
  exact Std.not_lt.2 shrinks this

/-- A solution is above every x with x ≤ e + γ·x·P. -/
theorem Contracts.below (c : Contracts P γ) (hy : Solves P γ e y) (hx : ∀ next, x next ≤ e next + γ * dot (P · next) x) (s) :
    x s ≤ y s := by
  have := c.nonpos (x := fun s => 1 * x s + -1 * y s) (fun next => by
    rw [dot_linear _ 1 (-1) fun _ => rfl]; have := hx next; have := hy next; clear hx hy; grind) s
  clear hx hy; grind

theorem Contracts.unique (c : Contracts P γ) (hx : Solves P γ e x) (hy : Solves P γ e y) : x = y :=
  funext fun s => Std.le_antisymm (c.below hy (fun _ => Std.le_of_eq (hx _)) s) (c.below hx (fun _ => Std.le_of_eq (hy _)) s)

theorem Contracts.nonneg (c : Contracts P γ) (hx : Solves P γ e x) (positive : ∀ s, 0 ≤ e s) (s) : 0 ≤ x s :=
  c.below (x := fun _ => 0) hx (fun next => by rw [dot_zeros, Semiring.mul_zero, Semiring.add_zero]; exact positive next) s

open Classical in
/-- Nothing gets to a state outside a closed set. -/
theorem Contracts.support (c : Contracts P γ) (hx : Solves P γ e x) (positive : ∀ s, 0 ≤ e s) {R : Fin n → Prop}
    (first : ∀ s, ¬R s → e s = 0) (closed : ∀ s, R s → ∀ next, P s next ≠ 0 → R next) (s) (out : ¬R s) : x s = 0 := by
  refine Std.le_antisymm ?_ (c.nonneg hx positive s)
  have := c.nonpos (x := fun s => if R s then 0 else x s) (fun next => ?_) s
  · rwa [if_neg out] at this
  split
  · exact OrderedRing.mul_nonneg c.low (tot_nonneg fun u => OrderedRing.mul_nonneg
      (embed_nonneg ((c.rows u).1 _)) (by dsimp only; split; exact Std.le_refl _; exact c.nonneg hx positive u))
  rename_i out
  rw [hx next, first next out, AddCommMonoid.zero_add]
  refine Std.le_of_eq (congrArg _ (tot_congr fun u => ?_))
  dsimp only; split
  · rw [Decidable.of_not_not (mt (closed u ‹_› next) out), embed_zero, Semiring.zero_mul, Semiring.zero_mul]
  · rfl

/-- One row of P is added at a time. -/
theorem Contracts.solvable (c : Contracts P γ) (e : Point K n) : ∃ x, Solves P γ e x := by
  let Q (k : Nat) : Matrix n := fun s next => if s.val < k then P s next else 0
  suffices ∀ k ≤ n, ∀ e, ∃ x, Solves (Q k) γ e x by simpa [Q] using this n (Nat.le_refl _) e
  intro k
  induction k with
  | zero => exact fun _ e => ⟨e, fun _ => by
    rw [dot_tot, tot_zero fun _ => by simp [Q, Semiring.zero_mul], Semiring.mul_zero, Semiring.add_zero]⟩
  | succ k ih =>
    intro inside e
    let s : Fin n := ⟨k, inside⟩
    have more (x : Point K n) (next) : dot (Q (k + 1) · next) x = dot (Q k · next) x + embed (P s next) * x s := by
      have := tot_only (g := fun i => if i = s then embed (P i next) * x i else 0) s fun _ => (if_neg ·)
      rw [if_pos rfl] at this
      rw [← this, dot_tot, dot_tot, ← tot_add]
      refine tot_congr fun i => ?_
      simp only [Q, s, Fin.ext_iff]
      rcases Nat.lt_trichotomy i k with h | h | h
      · rw [if_pos h, if_pos (by omega), if_neg (by omega), Semiring.add_zero]
      · rw [if_pos h, if_pos (by omega), if_neg (by omega), embed_zero, Semiring.zero_mul, AddCommMonoid.zero_add]
      · rw [if_neg (by omega), if_neg (by omega), if_neg (by omega), Semiring.add_zero]
    obtain ⟨x, hx⟩ := ih (by omega) e
    obtain ⟨w, hw⟩ := ih (by omega) fun next => γ * embed (P s next)
    have contracts : Contracts (Q (k + 1)) γ := ⟨fun i => by
      by_cases h : i.val < k + 1 <;> simp only [Q, h, if_true, if_false]
      · exact c.rows i
      · exact ⟨fun _ => Rat.le_refl, by rw [total_zero]; decide⟩, c.low, c.high⟩
    have ne : w s ≠ 1 := fun one => by
      have := contracts.nonpos (x := w) (fun next => Std.le_of_eq (by
        have := hw next; rw [more, one]; clear hw hx more ih; grind)) s
      exact Std.not_lt.2 (one ▸ this) OrderedRing.zero_lt_one
    obtain ⟨t, ht⟩ : ∃ t, t = x s + t * w s := ⟨x s / (1 - w s), by clear hw hx more ih; grind⟩
    refine ⟨fun i => 1 * x i + t * w i, fun next => ?_⟩
    rw [more, dot_linear _ 1 t fun _ => rfl]
    have := hx next; have := hw next
    clear hw hx more ih ne; grind

/-! ## Averages -/

theorem tends_total {a : Fin n → Nat → Rat} {y : Point Rat n} (h : ∀ s, Tends (a s) (y s)) (r : Point Rat n) :
    Tends (fun k => total fun s => r s * a s k) (total fun s => r s * y s) := by
  induction n with
  | zero => exact fun ε _ => ⟨0, fun _ _ => by simp; grind⟩
  | succ n ih =>
    intro ε small
    obtain ⟨N, hN⟩ := ih (fun s => h s.succ) (fun s => r s.succ) (ε / 2) (by grind)
    obtain ⟨c, positive, up, down⟩ : ∃ c : Rat, 0 < c ∧ 0 ≤ c - r 0 ∧ 0 ≤ c + r 0 := ⟨max (r 0) (-r 0) + 1, by clear h ih hN; grind⟩
    obtain ⟨δ, pos, scaled⟩ : ∃ δ : Rat, 0 < δ ∧ c * δ = ε / 2 :=
      ⟨ε / 2 / c, (Rat.lt_div_iff positive).2 (by clear h ih hN; grind), by clear h ih hN; grind⟩
    obtain ⟨L, hL⟩ := h 0 δ pos
    refine ⟨N + L, fun k large => ?_⟩
    have rest := hN k (by omega)
    obtain ⟨l, u⟩ := hL k (by omega)
    clear h ih hN hL
    have l : 0 ≤ δ + (a 0 k - y 0) := by grind
    have u : 0 ≤ δ - (a 0 k - y 0) := by grind
    have := Rat.mul_nonneg up l; have := Rat.mul_nonneg up u; have := Rat.mul_nonneg down l; have := Rat.mul_nonneg down u
    simp only [total_succ] at rest ⊢
    grind

/-- If each step pays at most c plus the fall in a bounded potential, the long-run average is at most c. -/
theorem average_le {x : Nat → Point Rat n} {y r : Point Rat n} {c B : Rat} {H : Nat → Rat}
    (limit : ∀ s, Tends (fun k => ((List.range k).map fun t => x t s).sum / k) (y s)) (bound : ∀ t, B ≤ H t)
    (step : ∀ t, (total fun s => r s * x t s) ≤ c + H t - H (t + 1)) : (total fun s => r s * y s) ≤ c := by
  have sums (k : Nat) : (total fun s => r s * ((List.range k).map fun t => x t s).sum) ≤ k * c + H 0 - H k := by
    induction k with
    | zero => simp [total_zero]; grind
    | succ k ih => simp only [sum_succ, Rat.mul_add, total_add]; have := step k; clear step bound limit; grind
  generalize hw : (total fun s => r s * y s) = w
  refine Rat.not_lt.1 fun more => ?_
  have half : (w - c) / 2 > 0 := by clear step bound limit sums; grind
  obtain ⟨N, hN⟩ := tends_total limit r _ half
  obtain ⟨L, hL⟩ := tends_of_bound (a := fun k => (H 0 - B) / k) (limit := 0) (c := 1) (B := H 0 - B) (by decide) (fun k positive => by
    have := Rat.natCast_pos.2 positive; have := bound 0; clear step bound limit sums hN
    have : k * 1 * ((H 0 - B) / k - 0) = H 0 - B := by grind
    rw [this]; grind) _ half
  have near := (hN (N + L + 1) (by omega)).1
  have small := (hL (N + L + 1) (by omega)).2
  have positive : (0 : Rat) < (N + L + 1 : Nat) := Rat.natCast_pos.2 (by omega)
  generalize N + L + 1 = k at near small positive
  have out (z : Point Rat n) : (total fun s => r s * (z s / k)) = (total fun s => r s * z s) / k := by
    rw [Rat.div_def, Rat.mul_comm, ← total_mul]; congr; funext s; rw [Rat.div_def, ← Rat.mul_assoc, Rat.mul_comm]
  simp only [hw, out] at near
  have := (Rat.lt_div_iff positive).1 near
  have := (Rat.div_lt_iff positive).1 small
  have := sums k; have := bound k
  clear step bound limit sums hN hL out near small; grind

end ExactRetarget.Checker.Markov
