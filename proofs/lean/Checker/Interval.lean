import Checker.Numbers

/-! # Rational intervals. Without an exp they are single points, so the arithmetic is exact. -/

namespace ExactRetarget.Checker

open Spec Lean.Grind

variable {K : Type} [OrderedField K] {x y : K}

structure Interval where
  (low high : Rat)

namespace Interval

variable {I J R : Interval}

def Has (I : Interval) (x : K) : Prop := embed I.low ≤ x ∧ x ≤ embed I.high

def exact (q : Rat) : Interval := ⟨q, q⟩
def add (I J : Interval) : Interval := ⟨I.low + J.low, I.high + J.high⟩
def neg (I : Interval) : Interval := ⟨-I.high, -I.low⟩
def sub (I J : Interval) : Interval := I.add J.neg
def greater (I J : Interval) : Interval := ⟨max I.low J.low, max I.high J.high⟩

def mul (I J : Interval) : Interval :=
  if I.low = I.high ∧ J.low = J.high then exact (I.low * J.low) else
  let (a, b, c, e) := (I.low * J.low, I.low * J.high, I.high * J.low, I.high * J.high)
  ⟨min (min a b) (min c e), max (max a b) (max c e)⟩

def inv (I : Interval) : Option Interval :=
  if I.low = I.high then some (exact I.low⁻¹) else if 0 < I.low then some ⟨I.high⁻¹, I.low⁻¹⟩ else none

def pow (I J : Interval) : Option Interval :=
  if I.low = I.high ∧ J.low = J.high ∧ J.low.den = 1 ∧ J.low.num.natAbs ≤ 100000 then some (exact (I.low ^ J.low.num))
  else none

/-- A number with the sign of every member. -/
def sign (I : Interval) : Option Rat :=
  if I.low = I.high ∨ 0 < I.low then some I.low else if I.high < 0 then some I.high else none

/-- Rounds outwards, to keep the numbers short. -/
def widen (scale : Rat) (I : Interval) : Interval :=
  ⟨min I.low ((I.low * scale).floor / scale), max I.high ((I.high * scale).ceil / scale)⟩

/-- exp x = exp(x/2)², and 1 + x ≤ exp x ≤ 1/(1 − x). -/
def exp (scale : Rat) : Nat → Interval → Option Interval
  | 0, I => if I.high < 1 then some ⟨1 + I.low, (1 - I.high)⁻¹⟩ else none
  | halvings + 1, I => (exp scale halvings (I.mul (exact (1 / 2)))).map fun J => (J.mul J).widen scale

theorem has_exact (q : Rat) : (exact q).Has (embed q : K) := by grind [Has, exact]
theorem has_zero : (exact 0).Has (0 : K) := by simpa using has_exact (K := K) 0
theorem has_one : (exact 1).Has (1 : K) := by simpa using has_exact (K := K) 1

theorem Has.only (h : I.Has x) (e : I.low = I.high) : x = embed I.low := by grind [Has]

theorem Has.add (hx : I.Has x) (hy : J.Has y) : (I.add J).Has (x + y) := by
  simp only [Has, Interval.add, embed_add] at *; grind

theorem Has.neg (hx : I.Has x) : I.neg.Has (-x) := by simp only [Has, Interval.neg, embed_neg] at *; grind

theorem Has.sub (hx : I.Has x) (hy : J.Has y) : (I.sub J).Has (x - y) := by
  rw [Ring.sub_eq_add_neg]; exact hx.add hy.neg

theorem Has.wider (h : I.Has x) (low : J.low ≤ I.low) (high : I.high ≤ J.high) : J.Has x := by
  rw [← embed_le (K := K)] at low high; grind [Has]

open Classical in
theorem Has.greater (hx : I.Has x) (hy : J.Has y) : (I.greater J).Has (if x < y then y else x) := by
  have := embed_le (K := K) (p := I.low) (q := J.low)
  have := embed_le (K := K) (p := I.high) (q := J.high)
  simp only [Has, Interval.greater, Rat.max_def] at *
  grind

theorem Has.scaled (hx : I.Has x) (low : R.Has (embed I.low * y)) (high : R.Has (embed I.high * y)) : R.Has (x * y) := by
  by_cases sign : 0 ≤ y
  · have := OrderedRing.mul_le_mul_of_nonneg_right hx.1 sign
    have := OrderedRing.mul_le_mul_of_nonneg_right hx.2 sign
    grind [Has]
  · have := OrderedRing.mul_le_mul_of_nonneg_right (c := -y) hx.1 (by grind)
    have := OrderedRing.mul_le_mul_of_nonneg_right (c := -y) hx.2 (by grind)
    grind [Has]

theorem Has.mul (hx : I.Has x) (hy : J.Has y) : (I.mul J).Has (x * y) := by
  unfold Interval.mul
  split
  · rename_i h; rw [hx.only h.1, hy.only h.2, ← embed_mul]; exact has_exact _
  · refine hx.scaled ?_ ?_ <;> rw [CommSemiring.mul_comm _ y] <;> refine hy.scaled ?_ ?_ <;>
      rw [CommSemiring.mul_comm (α := K), ← embed_mul] <;> simp only [Has, embed_le] <;>
      generalize I.low * J.low = a, I.low * J.high = b, I.high * J.low = c, I.high * J.high = e <;> grind

theorem embed_inv (q : Rat) : (embed q⁻¹ : K) = (embed q)⁻¹ := Field.NormNum.ofRat_inv q

theorem inv_le (positive : 0 < x) (h : x ≤ y) : y⁻¹ ≤ x⁻¹ := by
  have hy : 0 < y := by grind
  have := OrderedRing.mul_pos (Field.IsOrdered.inv_pos_iff.2 positive) (Field.IsOrdered.inv_pos_iff.2 hy)
  have := OrderedRing.mul_le_mul_of_nonneg_right (c := x⁻¹ * y⁻¹) h (by grind)
  have a : x * (x⁻¹ * y⁻¹) = y⁻¹ := by have := Field.mul_inv_cancel (a := x) (by grind); grind
  have b : y * (x⁻¹ * y⁻¹) = x⁻¹ := by have := Field.mul_inv_cancel (a := y) (by grind); grind
  rwa [a, b] at this

theorem Has.inv (hx : I.Has x) (h : I.inv = some R) : R.Has x⁻¹ := by
  unfold Interval.inv at h
  split at h
  · cases h; rw [hx.only ‹_›, ← embed_inv]; exact has_exact _
  · split at h <;> cases h
    have := embed_pos (K := K) ‹0 < I.low›
    simp only [Has, embed_inv]
    exact ⟨inv_le (by grind [Has]) hx.2, inv_le this hx.1⟩

theorem Has.sign {q : Rat} (hx : I.Has x) (h : I.sign = some q) : (x < 0 ↔ q < 0) ∧ (0 < x ↔ 0 < q) := by
  have below (q : Rat) : (embed q : K) < 0 ↔ q < 0 := by rw [← embed_zero, embed_lt]
  have above (q : Rat) : 0 < (embed q : K) ↔ 0 < q := by rw [← embed_zero, embed_lt]
  grind [Has, Interval.sign]

theorem Has.hold {q : Rat} (hx : I.Has x) (h : I.sign = some q) (s : Signs) : s.Hold x ↔ s.has q := by
  have := hx.sign h
  grind [Signs.Hold, Signs.has]

variable [Exp K]

theorem Has.pow (hx : I.Has x) (hy : J.Has y) (h : I.pow J = some R) : R.Has (power x y) := by
  unfold Interval.pow at h
  split at h <;> cases h
  rename_i h
  have e : y = embed (J.low.num : Rat) := by rw [hy.only h.2.1]; congr 1; exact Rat.ext rfl h.2.2.1
  have whole : ∃ k : Int, y = embed k := ⟨_, e⟩
  have : whole.choose = J.low.num := Rat.intCast_inj.1 (embed_inj.1 (whole.choose_spec.symm.trans e))
  rw [power, dif_pos whole, this, hx.only h.1, ← embed_zpow]
  exact has_exact _

theorem Has.exp (laws : ExpLaws K) {scale n} (hx : I.Has x) (h : I.exp scale n = some R) : R.Has (Exp.exp x) := by
  induction n generalizing I R x with
  | zero =>
    simp only [Interval.exp] at h
    split at h <;> cases h
    have small : (embed I.high : K) < embed 1 := embed_lt.2 ‹_›
    have one : (Exp.exp 0 : K) = 1 := by
      have square := laws.exp_add 0 0
      rw [show (0 + 0 : K) = 0 by grind] at square
      have ne : (Exp.exp 0 : K) ≠ 0 := by have := laws.exp_tangent 0; grind
      have := Field.mul_inv_cancel ne
      grind
    have product := laws.exp_add x (-x)
    rw [show x + -x = 0 by grind, one] at product
    have inverse : Exp.exp x = (Exp.exp (-x))⁻¹ := Field.eq_inv_of_mul_eq_one product.symm
    have := laws.exp_tangent x
    have := laws.exp_tangent (-x)
    simp only [Has, embed_inv, embed_add, embed_sub, embed_one] at *
    exact ⟨by clear product inverse; grind, inverse ▸ inv_le (by clear product inverse; grind) (by clear product inverse; grind)⟩
  | succ n ih =>
    obtain ⟨J, hJ, rfl⟩ := Option.map_eq_some_iff.1 h
    have half := ih (hx.mul (has_exact _)) hJ
    have two : (embed (1 / 2) + embed (1 / 2) : K) = 1 := by
      rw [← embed_add, show (1 / 2 + 1 / 2 : Rat) = 1 by grind, embed_one]
    have square := half.mul half
    rw [← laws.exp_add, ← Semiring.left_distrib, two, Semiring.mul_one] at square
    exact square.wider (by simp only [widen, Rat.min_def]; grind) (by simp only [widen, Rat.max_def]; grind)

end Interval

end ExactRetarget.Checker
