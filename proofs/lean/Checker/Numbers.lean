import Checker.Evidence

/-! # The rationals inside an ordered field -/

namespace ExactRetarget.Spec

open Lean.Grind

variable {K : Type} [OrderedField K] {d f : Nat}

theorem embed_add (p q : Rat) : (embed (p + q) : K) = embed p + embed q := Field.NormNum.ofRat_add p q
theorem embed_sub (p q : Rat) : (embed (p - q) : K) = embed p - embed q := Field.NormNum.ofRat_sub p q
theorem embed_mul (p q : Rat) : (embed (p * q) : K) = embed p * embed q := Field.NormNum.ofRat_mul p q
theorem embed_div (p q : Rat) : (embed (p / q) : K) = embed p / embed q := Field.NormNum.ofRat_div p q
theorem embed_neg (q : Rat) : (embed (-q) : K) = -embed q := Field.NormNum.ofRat_neg q
theorem embed_zpow (q : Rat) (k : Int) : (embed (q ^ k) : K) = embed q ^ k := Field.NormNum.ofRat_zpow q k

@[simp] theorem embed_zero : (embed 0 : K) = 0 := by
  have := embed_add (K := K) 0 0
  rw [Rat.add_zero] at this
  grind

@[simp] theorem embed_one : (embed 1 : K) = 1 := by
  simp [embed, Ring.intCast_one, Semiring.natCast_one]
  grind

theorem embed_pos {q : Rat} (h : 0 < q) : 0 < (embed q : K) := by
  have num : 0 < q.num := by simpa using (Rat.lt_iff 0 q).1 h
  rw [embed, Field.div_eq_mul_inv]
  exact OrderedRing.mul_pos (OrderedRing.pos_intCast_of_pos _ num)
    (Field.IsOrdered.inv_pos_iff.2 (OrderedRing.pos_natCast_of_pos _ q.den_pos))

@[simp] theorem embed_lt {p q : Rat} : (embed p : K) < embed q ↔ p < q := by
  have mono (p q : Rat) (h : p < q) : (embed p : K) < embed q := by
    have := embed_pos (K := K) (q := q + -p) (by grind)
    rw [embed_add, embed_neg] at this
    grind
  have := mono p q
  have := mono q p
  by_cases p = q <;> grind

@[simp] theorem embed_le {p q : Rat} : (embed p : K) ≤ embed q ↔ p ≤ q := by
  have := embed_lt (K := K) (p := q) (q := p)
  grind

@[simp] theorem embed_inj {p q : Rat} : (embed p : K) = embed q ↔ p = q := by
  have := embed_lt (K := K) (p := p) (q := q)
  have := embed_lt (K := K) (p := q) (q := p)
  grind

theorem embed_sum (xs : List Rat) : (embed xs.sum : K) = (xs.map embed).sum := by
  induction xs <;> simp [embed_add, *]

@[simp] theorem Point.embed_inj {p q : Point Rat d} : (p.embed : Point K d) = q.embed ↔ p = q :=
  ⟨fun h => funext fun i => Spec.embed_inj.1 (congrFun h i), congrArg _⟩

/-- Whether a rational has one of the signs. -/
def Signs.has (s : Signs) (q : Rat) : Bool := if q < 0 then s.negative else if q = 0 then s.zero else s.positive

@[simp] theorem Signs.hold_embed (s : Signs) (q : Rat) : s.Hold (embed q : K) ↔ s.has q := by
  simp only [Signs.Hold, Signs.has, ← embed_zero (K := K), embed_lt, embed_inj]
  grind

/-- The rationals are a model, so a theorem about every ordered field is not empty. -/
example : OrderedField Rat := {}

end ExactRetarget.Spec
