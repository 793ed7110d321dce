import Checker.Numbers

/-! # Arithmetic on sets of signs, and the laws of `greatest` and of sums -/

namespace ExactRetarget.Spec

open Lean.Grind

variable {K : Type} [OrderedField K] {x y : K} {s t : Signs}

namespace Signs

def any : Signs := ⟨true, true, true⟩
def above : Signs := ⟨false, false, true⟩
def ofNumber (q : Rat) : Signs := ⟨q < 0, q = 0, 0 < q⟩
/-- Zero, and what is left if a number is known not to be negative, or not to be positive. -/
def weak (rises falls : Bool) : Signs := ⟨!rises, true, !falls⟩
def orZero (s : Signs) : Signs := ⟨s.negative, true, s.positive⟩
def isZero (s : Signs) : Bool := !s.negative && !s.positive
def isPositive (s : Signs) : Bool := !s.negative && !s.zero
def flip (s : Signs) : Signs := ⟨s.positive, s.zero, s.negative⟩
def union (s t : Signs) : Signs := ⟨s.negative || t.negative, s.zero || t.zero, s.positive || t.positive⟩
def meet (s t : Signs) : Signs := ⟨s.negative && t.negative, s.zero && t.zero, s.positive && t.positive⟩
def within (s t : Signs) : Bool := (!s.negative || t.negative) && (!s.zero || t.zero) && (!s.positive || t.positive)
def plus (s t : Signs) : Signs :=
  ⟨s.negative || t.negative, s.zero && t.zero || s.negative && t.positive || s.positive && t.negative, s.positive || t.positive⟩
def times (s t : Signs) : Signs :=
  ⟨s.negative && t.positive || s.positive && t.negative, s.zero || t.zero, s.negative && t.negative || s.positive && t.positive⟩
def larger (s t : Signs) : Signs :=
  ⟨s.negative && t.negative, s.zero && (t.zero || t.negative) || s.negative && t.zero, s.positive || t.positive⟩

theorem hold_iff : s.Hold x ↔ (x < 0 → s.negative) ∧ (x = 0 → s.zero) ∧ (0 < x → s.positive) := by grind [Hold]
theorem hold_any : any.Hold x := by simp [hold_iff, any]
theorem hold_above (h : 0 < x) : above.Hold x := by simp [Hold, above, h]
theorem hold_number (q : Rat) : (ofNumber q).Hold (embed q : K) := by simp only [hold_embed, has, ofNumber]; grind
theorem hold_weak {a b : Bool} (ha : a → 0 ≤ x) (hb : b → x ≤ 0) : (weak a b).Hold x := by grind [Hold, weak]

theorem Hold.nonneg (h : s.Hold x) (e : s.negative = false) : 0 ≤ x := by grind [Hold]
theorem Hold.nonpos (h : s.Hold x) (e : s.positive = false) : x ≤ 0 := by grind [Hold]
theorem Hold.eq (h : s.Hold (y - x)) (e : s.isZero) : y = x := by grind [Hold, isZero]
theorem Hold.pos (h : s.Hold x) (e : s.isPositive) : 0 < x := by grind [Hold, isPositive]
theorem Hold.cast (h : s.Hold x) (e : x = y) : s.Hold y := e ▸ h
theorem Hold.orZero (h : s.Hold x) : s.orZero.Hold x := by grind [Hold, Signs.orZero]
theorem Hold.flip (h : s.Hold x) : s.flip.Hold (-x) := by grind [Hold, Signs.flip]
theorem Hold.left (h : s.Hold x) : (s.union t).Hold x := by grind [Hold, union]
theorem Hold.right (h : t.Hold x) : (s.union t).Hold x := by grind [Hold, union]
theorem Hold.meet (h : s.Hold x) (k : t.Hold x) : (s.meet t).Hold x := by grind [hold_iff, Signs.meet]
theorem Hold.within (h : s.Hold x) (e : s.within t) : t.Hold x := by grind [Hold, Signs.within]

theorem Hold.plus (h : s.Hold x) (k : t.Hold y) : (s.plus t).Hold (x + y) := by
  rcases h with h | h | h <;> rcases k with k | k | k <;> simp only [hold_iff, Signs.plus] <;> grind

theorem Hold.times (h : s.Hold x) (k : t.Hold y) : (s.times t).Hold (x * y) := by
  rcases h with ⟨a, h⟩ | ⟨a, h⟩ | ⟨a, h⟩ <;> rcases k with ⟨b, k⟩ | ⟨b, k⟩ | ⟨b, k⟩ <;>
    simp [Hold, Signs.times, Semiring.zero_mul, Semiring.mul_zero, OrderedRing.mul_pos, OrderedRing.mul_pos_of_neg_of_neg,
      OrderedRing.mul_neg_of_pos_of_neg, OrderedRing.mul_neg_of_neg_of_pos, *]

theorem Hold.inv (h : s.Hold x) : s.Hold x⁻¹ := by
  simpa only [Hold, Field.IsOrdered.inv_pos_iff, Field.IsOrdered.inv_neg_iff, Field.inv_eq_zero_iff] using h

theorem Hold.div (h : s.Hold x) (k : t.Hold y) : (s.times t).Hold (x / y) := Field.div_eq_mul_inv x y ▸ h.times k.inv

theorem Hold.larger (h : s.Hold x) (k : t.Hold y) : (s.larger t).Hold (greatest [x, y]) := by
  rcases h with h | h | h <;> rcases k with k | k | k <;>
    simp only [hold_iff, Signs.larger, greatest, List.foldl] <;> grind

theorem hold_sum {α : Type} {xs : List α} {g : α → K} (h : ∀ a ∈ xs, s.Hold (g a)) :
    (if xs = [] then s.orZero else s.plus s).Hold (xs.map g).sum := by
  induction xs with
  | nil => simp [Hold, orZero]
  | cons a rest ih =>
    have first := h a (by simp)
    have others := ih fun a m => h a (by simp [m])
    rw [if_neg (by simp), List.map_cons, List.sum_cons]
    split at others
    · subst rest; exact (first.within (by grind [within, plus])).cast (by simp; grind)
    · refine (first.plus others).within ?_
      obtain ⟨a, b, c⟩ := s
      revert a b c; simp only [within, plus]; intro a b c; cases a <;> cases b <;> cases c <;> simp

theorem hold_sum_orZero {α : Type} {xs : List α} {g : α → K} (h : ∀ a ∈ xs, s.Hold (g a)) : s.orZero.Hold (xs.map g).sum :=
  (hold_sum h).within (by split <;> simp [within, plus, orZero])

end Signs

open Classical in
theorem greatest_spec {xs : List K} (h : xs ≠ []) : greatest xs ∈ xs ∧ ∀ x ∈ xs, x ≤ greatest xs := by
  obtain _ | ⟨a, rest⟩ := xs
  · contradiction
  clear h
  simp only [greatest]
  induction rest generalizing a with
  | nil => simp
  | cons b rest ih =>
    have := ih (if a < b then b else a)
    simp only [List.foldl, List.mem_cons, forall_eq_or_imp] at this ⊢
    grind

variable {α : Type} {xs ys : List α} {g h : α → K}

theorem greatest_attained (some : xs ≠ []) (g : α → K) : ∃ a ∈ xs, g a = greatest (xs.map g) :=
  List.mem_map.1 (greatest_spec (by simpa using some)).1

theorem le_greatest {a} (m : a ∈ xs) (g : α → K) : g a ≤ greatest (xs.map g) :=
  (greatest_spec (by simpa using List.ne_nil_of_mem m)).2 _ (List.mem_map_of_mem m)

theorem greatest_le (some : xs ≠ []) (bound : ∀ a ∈ xs, g a ≤ y) : greatest (xs.map g) ≤ y := by
  obtain ⟨a, m, e⟩ := greatest_attained some g
  exact e ▸ bound a m

theorem greatest_change (some : xs ≠ []) (each : ∀ a ∈ xs, s.Hold (h a - g a)) :
    s.orZero.Hold (greatest (xs.map h) - greatest (xs.map g)) := by
  obtain ⟨a, ma, ea⟩ := greatest_attained some g
  obtain ⟨b, mb, eb⟩ := greatest_attained some h
  have := le_greatest ma h; have := le_greatest mb g
  have := (each a ma).nonneg; have := (each b mb).nonpos
  clear each
  simp only [Signs.hold_iff, Signs.orZero]; grind

theorem sum_permuted (p : xs.Perm ys) (g : α → K) : (xs.map g).sum = (ys.map g).sum := by
  induction p <;> grind

theorem sum_joined (xs ys : List α) (g : α → K) : ((xs ++ ys).map g).sum = (xs.map g).sum + (ys.map g).sum := by
  induction xs <;> simp only [List.nil_append, List.cons_append, List.map, List.sum_cons, List.sum_nil] <;> grind

theorem sum_minus (xs : List α) (g h : α → K) : (xs.map fun a => h a - g a).sum = (xs.map h).sum - (xs.map g).sum := by
  induction xs <;> simp only [List.map, List.sum_cons, List.sum_nil] <;> grind

theorem sum_positive {a} (m : a ∈ xs) (one : 0 < g a) (each : ∀ a ∈ xs, 0 ≤ g a) : 0 < (xs.map g).sum := by
  obtain ⟨l, r, rfl⟩ := List.append_of_mem m
  have part (zs : List α) (h : ∀ a ∈ zs, 0 ≤ g a) : 0 ≤ (zs.map g).sum :=
    (Signs.hold_sum_orZero (s := .weak true false) fun a m => Signs.hold_weak (fun _ => h a m) nofun).nonneg rfl
  have := part l fun a m => each a (by simp [m])
  have := part r fun a m => each a (by simp [m])
  rw [sum_joined, List.map_cons, List.sum_cons]; clear part each; grind

end ExactRetarget.Spec
