import Checker.Shape

/-!
# Terms, in the normal form of docs/certificates.md

Each operation keeps the value of any term. That it gives the normal form matters only for finding a term again, so it is
not proved.
-/

namespace ExactRetarget.Checker

open Spec Shape
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] [Exp K] {w : Nat} {L : Bool}

/-! ## More laws of exp and log -/

section
variable (laws : ExpLaws K) {x y : K}
include laws

theorem exp_zero : exp (0 : K) = 1 := by
  have square := laws.exp_add 0 0
  rw [Semiring.add_zero] at square
  have := Field.mul_inv_cancel (Std.ne_of_lt (exp_positive laws 0)).symm
  grind

theorem exp_neg (x : K) : exp (-x) = (exp x)⁻¹ :=
  Field.eq_inv_of_mul_eq_one (by rw [← laws.exp_add, AddCommGroup.neg_add_cancel, exp_zero laws])

theorem exp_strict (h : x < y) : exp x < exp y := by
  have a := laws.exp_add x (y - x)
  have b := laws.exp_tangent (y - x)
  have := OrderedRing.mul_pos (b := exp (y - x) - 1) (exp_positive laws x) (by grind)
  rw [show x + (y - x) = y by grind] at a
  grind

theorem exp_signs {s : Signs} : s.Hold (exp x - exp y) ↔ s.Hold (x - y) := by
  have a := exp_strict laws (x := x) (y := y)
  have b := exp_strict laws (x := y) (y := x)
  by_cases e : x = y
  · rw [e, AddCommGroup.sub_self, AddCommGroup.sub_self]
  · generalize exp x = p, exp y = q at a b; grind [Signs.Hold]

theorem log_exp (x : K) : log (exp x) = x :=
  have same := laws.exp_log _ (exp_positive laws x)
  Std.le_antisymm (Std.not_lt.1 fun h => Std.ne_of_lt (exp_strict laws h) same.symm)
    (Std.not_lt.1 fun h => Std.ne_of_lt (exp_strict laws h) same)

theorem log_mul (hx : 0 < x) (hy : 0 < y) : log (x * y) = log x + log y := by
  rw [← log_exp laws (log x + log y), laws.exp_add, laws.exp_log x hx, laws.exp_log y hy]

theorem exp_whole (hx : 0 < x) (k : Int) : exp (embed k * log x) = x ^ k := by
  have natural (n : Nat) : exp (embed (n : Int) * log x) = x ^ n := by
    induction n with
    | zero => simp [Semiring.zero_mul, Semiring.pow_zero, exp_zero laws]
    | succ n ih =>
      rw [Int.natCast_succ, Rat.intCast_add, embed_add, Semiring.right_distrib, laws.exp_add, ih, Rat.intCast_one, embed_one,
        Semiring.one_mul, laws.exp_log x hx, Semiring.pow_succ]
  obtain ⟨n, rfl | rfl⟩ := k.eq_nat_or_neg
  · rw [natural, Field.zpow_natCast]
  · rw [Rat.intCast_neg, embed_neg, Ring.neg_mul, exp_neg laws, natural, Field.zpow_neg, Field.zpow_natCast]

end

/-- Only a lawful term, for which L holds, may have an exp or a log. A normal one is a chain of `add` that ends in a number. -/
inductive Form (w : Nat) (L : Bool)
  | number (q : Rat)
  | coordinate (i : Fin w)
  /-- c·x + rest. -/
  | add (c : Rat) (x rest : Form w L)
  | mul (x rest : Form w L) | max (x rest : Form w L) | inverse (x : Form w L)
  | exp (lawful : L) (x : Form w L) | log (lawful : L) (x : Form w L)
  deriving DecidableEq

/-- Where a term is read. -/
structure Place (K : Type) [OrderedField K] [Exp K] (w : Nat) (L : Bool) where
  point : Point K w
  laws : L → ExpLaws K

omit [Exp K] in
theorem greatest_pair (x y : K) : x < y ∧ greatest [x, y] = y ∨ y ≤ x ∧ greatest [x, y] = x := by
  simp only [greatest, List.foldl]; grind

namespace Form

noncomputable def value (θ : Place K w L) : Form w L → K
  | number q => embed q
  | coordinate i => θ.point i
  | add c x rest => embed c * x.value θ + rest.value θ
  | mul x y => x.value θ * y.value θ
  | max x y => greatest [x.value θ, y.value θ]
  | inverse x => (x.value θ)⁻¹
  | exp _ x => Exp.exp (x.value θ)
  | log _ x => Exp.log (x.value θ)

variable {θ : Place K w L} {x y : Form w L}

def kind : Form w L → Nat
  | number _ => 0 | coordinate _ => 1 | add .. => 2 | mul .. => 3 | max .. => 4 | inverse _ => 5 | exp .. => 6 | log .. => 7

/-- Any total order would do, if it kept each kind together and read a sum's constant last. -/
def order : Form w L → Form w L → Ordering
  | number p, y => if let number q := y then compareOfLessAndEq p q else .lt
  | coordinate i, y => if let coordinate j := y then compare i.val j.val else compare 1 y.kind
  | add c x r, y => if let add e y s := y then (order x y).then ((compareOfLessAndEq c e).then (order r s)) else compare 2 y.kind
  | mul x r, y => if let mul y s := y then (order x y).then (order r s) else compare 3 y.kind
  | max x r, y => if let max y s := y then (order x y).then (order r s) else compare 4 y.kind
  | inverse x, y => if let inverse y := y then order x y else compare 5 y.kind
  | exp _ x, y => if let exp _ y := y then order x y else compare 6 y.kind
  | log _ x, y => if let log _ y := y then order x y else compare 7 y.kind

/-! ## Sums -/

def cons (c : Rat) (x rest : Form w L) : Form w L := if c = 0 then rest else add c x rest

def alone (x : Form w L) : Form w L := add 1 x (number 0)

def scale (a : Rat) : Form w L → Form w L
  | number q => number (a * q)
  | add c x rest => cons (a * c) x (rest.scale a)
  | x => cons a x (number 0)

def insert (c : Rat) (x : Form w L) : Form w L → Form w L
  | add e y rest =>
    if x = y then cons (c + e) y rest else if (order x y).isLT then add c x (add e y rest) else add e y (insert c x rest)
  | y => add c x y

def shift (a : Rat) : Form w L → Form w L
  | number q => number (a + q)
  | add c x rest => add c x (rest.shift a)
  | x => add 1 x (number a)

def plus (y : Form w L) : Form w L → Form w L
  | number q => y.shift q
  | add c x rest => insert c x (plus y rest)
  | x => insert 1 x y

def minus (x y : Form w L) : Form w L := x.plus (y.scale (-1))

theorem value_cons (c) : (cons c x y).value θ = embed c * x.value θ + y.value θ := by
  unfold cons; split
  · subst c; rw [embed_zero, Semiring.zero_mul, AddCommMonoid.zero_add]
  · rfl

theorem value_alone : x.alone.value θ = x.value θ := by simp [alone, value, Semiring.one_mul, Semiring.add_zero]

theorem value_scale (a) : (x.scale a).value θ = embed a * x.value θ := by
  fun_induction scale a x
  · exact embed_mul ..
  · rw [value_cons, value, embed_mul]; grind
  · rw [value_cons, value, embed_zero, Semiring.add_zero]

theorem value_insert (c) : (insert c x y).value θ = embed c * x.value θ + y.value θ := by
  fun_induction insert c x y <;> simp only [value_cons, value, embed_add] <;> grind

theorem value_shift (a) : (x.shift a).value θ = x.value θ + embed a := by
  fun_induction shift a x <;> simp only [value, embed_add, embed_one] <;> grind

theorem value_plus : (x.plus y).value θ = x.value θ + y.value θ := by
  fun_induction plus x y <;> simp only [value, value_shift, value_insert, embed_one] <;> grind

theorem value_negated : (x.scale (-1)).value θ = -x.value θ := by
  rw [value_scale, embed_neg, embed_one, Ring.neg_mul, Semiring.one_mul]

theorem value_minus : (x.minus y).value θ = x.value θ - y.value θ := by
  rw [minus, value_plus, value_negated, AddCommGroup.sub_eq_add_neg]

/-! ## Products -/

def factors : Form w L → List (Form w L)
  | mul x rest => x :: rest.factors
  | x => [x]

noncomputable def product (θ : Place K w L) : List (Form w L) → K
  | [] => 1
  | x :: rest => x.value θ * product θ rest

theorem product_factors : product θ x.factors = x.value θ := by
  fun_induction factors x <;> simp only [product, value, Semiring.mul_one, *]

def withFactor (x : Form w L) : List (Form w L) → List (Form w L)
  | [] => [x]
  | y :: rest => match x, y with
    | exp h a, exp _ b => exp h (a.plus b) :: rest
    | _, _ => if (order x y).isLE then x :: y :: rest else y :: withFactor x rest

theorem product_withFactor (ys) : product θ (withFactor x ys) = x.value θ * product θ ys := by
  induction ys with
  | nil => rfl
  | cons y rest ih =>
    unfold withFactor; split
    · simp only [product, value, value_plus, (θ.laws ‹_›).exp_add, Semiring.mul_assoc]
    split
    · rfl
    · simp only [product, ih]; grind

/-- exp x as a number times an exp, once the whole multiples of numbers' logs are out of it. -/
def withoutLogs : Form w L → Rat × Form w L
  | add c x rest =>
    let (a, others) := rest.withoutLogs
    match x with
    | log _ (number p) =>
      if 0 < p ∧ c.floor.natAbs ≤ 100000 then (a * p ^ c.floor, cons (c - c.floor) x others) else (a, add c x others)
    | _ => (a, add c x others)
  | x => (1, x)

theorem value_withoutLogs (laws : ExpLaws K) : embed x.withoutLogs.1 * Exp.exp (x.withoutLogs.2.value θ) = Exp.exp (x.value θ) := by
  induction x
  case add c x rest _ ih =>
    unfold withoutLogs
    dsimp only
    split
    split
    · rename_i h
      have whole := exp_whole laws (embed_pos (K := K) h.1) c.floor
      simp only [value_cons, value, embed_mul, embed_zpow, ← whole, laws.exp_add, ← ih]
      rw [show (embed c : K) = embed c.floor + embed (c - c.floor) by rw [embed_sub]; clear whole ih; grind,
        Semiring.right_distrib, laws.exp_add]
      clear whole ih; grind
    all_goals simp only [value, laws.exp_add, ← ih]; clear ih; grind
  all_goals simp only [withoutLogs, embed_one, Semiring.one_mul]

/-- x times a multiple of one product, which has only later factors. -/
def prepend (x : Form w L) : Form w L → Form w L
  | number q => cons q x (number 0)
  | add c y rest => add c (mul x y) (prepend x rest)
  | y => alone (mul x y)

theorem value_prepend : (prepend x y).value θ = x.value θ * y.value θ := by
  fun_induction prepend x y <;> simp only [value, value_cons, value_alone, embed_zero] <;> grind

/-- The product of sorted factors. -/
def monomial : List (Form w L) → Form w L
  | [] => number 1
  | exp h x :: rest =>
    let split := x.withoutLogs
    (if split.2 = number 0 then monomial rest else prepend (exp h split.2) (monomial rest)).scale split.1
  | x :: rest => prepend x (monomial rest)

theorem value_monomial (xs : List (Form w L)) : (monomial xs).value θ = product θ xs := by
  fun_induction monomial xs
  · exact embed_one
  · rename_i h x _ split ih
    rw [product, value, ← value_withoutLogs (θ.laws h), value_scale, Semiring.mul_assoc]
    congr 1; split
    · rename_i zero; rw [show x.withoutLogs.2 = _ from zero, value, embed_zero, exp_zero (θ.laws h), Semiring.one_mul, ih]
    · rw [value_prepend, ih]; rfl
  · simp only [value_prepend, product, *]

/-- One summand x, times a sum. -/
def spread (x : Form w L) : Form w L → Form w L
  | add c y rest => (spread x rest).plus ((monomial (x.factors.foldr withFactor y.factors)).scale c)
  | y => prepend x y

def times (y : Form w L) : Form w L → Form w L
  | number q => y.scale q
  | add c x rest => (times y rest).plus ((spread x y).scale c)
  | x => spread x y

theorem value_spread : (spread x y).value θ = x.value θ * y.value θ := by
  have merged (xs ys : List (Form w L)) : product θ (xs.foldr withFactor ys) = product θ xs * product θ ys := by
    induction xs <;> simp only [List.foldr, product, product_withFactor, Semiring.one_mul, Semiring.mul_assoc, *]
  fun_induction spread x y
  · simp only [value_plus, value_scale, value_monomial, merged, product_factors, value]; clear merged; grind
  · exact value_prepend

theorem value_times : (x.times y).value θ = x.value θ * y.value θ := by
  fun_induction times x y <;> simp only [value_plus, value_scale, value_spread, value] <;> grind

def raised (x : Form w L) : Nat → Form w L
  | 0 => number 1
  | n + 1 => (x.raised n).times x

theorem value_raised (n) : (x.raised n).value θ = x.value θ ^ n := by
  induction n <;> simp only [raised, value, embed_one, value_times, Semiring.pow_zero, Semiring.pow_succ, *]

/-! ## The other nodes -/

def exponential (h : L) (x : Form w L) : Form w L := monomial [exp h x]

theorem value_exponential (h) : (x.exponential h).value θ = Exp.exp (x.value θ) := by
  rw [exponential, value_monomial, product, product, Semiring.mul_one, value]

/-- The first coefficient. -/
def lead : Form w L → Rat
  | add c _ _ | number c => if c = 0 then 1 else c
  | _ => 1

theorem lead_ne : x.lead ≠ 0 := by unfold lead; split <;> first | decide | (split; decide; assumption)

/-- c and y, if it is c·exp y. -/
def asExp : Form w L → Option (Rat × Form w L)
  | add c (exp _ y) (number q) => if q = 0 then some (c, y) else none
  | _ => none

theorem value_asExp {c} (h : x.asExp = some (c, y)) : L ∧ x.value θ = embed c * Exp.exp (y.value θ) := by
  unfold asExp at h
  split at h
  · split at h <;> cases h
    subst ‹_ = (0 : Rat)›; exact ⟨‹_›, by simp only [value, embed_zero, Semiring.add_zero]⟩
  · cases h

def reciprocal : Form w L → Form w L
  | number q => number q⁻¹
  | x => match x.asExp, decEq L true with
    | some (c, y), isTrue h => ((y.scale (-1)).exponential h).scale c⁻¹
    | _, _ => let a := if x.lead < 0 then -x.lead⁻¹ else x.lead⁻¹; if a = 0 then inverse x else add a (inverse (x.scale a)) (number 0)

theorem value_reciprocal : x.reciprocal.value θ = (x.value θ)⁻¹ := by
  have inv (q : Rat) : (embed q⁻¹ : K) = (embed q)⁻¹ := Field.NormNum.ofRat_inv q
  unfold reciprocal; split
  · exact inv _
  split
  · rename_i h e _
    rw [(value_asExp (θ := θ) e).2, value_scale, value_exponential, value_negated, exp_neg (θ.laws ‹_›), inv, Field.inv_mul]
  extract_lets a; split
  · rfl
  have : (embed a : K) ≠ 0 := by rwa [← embed_zero, Ne, embed_inj]
  simp only [value, value_scale, embed_zero, Semiring.add_zero, Field.inv_mul, ← Semiring.mul_assoc, Field.mul_inv_cancel this,
    Semiring.one_mul]

/-- log n, with its factors from p to 199 split off. -/
def logWhole (h : L) : (fuel p n : Nat) → Form w L
  | 0, _, n => alone (log h (number n))
  | fuel + 1, p, n =>
    if n = 1 then number 0 else if 200 ≤ p then alone (log h (number n))
    else if n % p = 0 then insert 1 (log h (number p)) (logWhole h fuel p (n / p)) else logWhole h fuel (p + 1) n

theorem value_logWhole (h : L) {fuel p n} (positive : 0 < n) : (logWhole h fuel p n : Form w L).value θ = Exp.log (embed n) := by
  fun_induction logWhole (w := w) h fuel p n
  case case1 | case3 => exact value_alone
  case case2 => rw [value, embed_zero, show ((1 : Nat) : Rat) = 1 from rfl, embed_one, ← exp_zero (θ.laws h), log_exp (θ.laws h)]
  case case5 ih => exact ih positive
  case case4 p n _ _ divides ih =>
    have e := Nat.mul_div_cancel' (Nat.dvd_of_mod_eq_zero divides)
    have a : 0 < p := Nat.pos_of_mul_pos_right (e.symm ▸ positive)
    have b : 0 < n / p := Nat.pos_of_mul_pos_left (e.symm ▸ positive)
    rw [value_insert, ih b, embed_one, Semiring.one_mul, value, value,
      ← log_mul (θ.laws h) (embed_pos (Rat.natCast_pos.2 a)) (embed_pos (Rat.natCast_pos.2 b)), ← embed_mul, ← Rat.natCast_mul, e]

def logNumber (h : L) (q : Rat) : Form w L :=
  let whole (n : Nat) := logWhole h (n.log2 + 200) 2 n
  if 0 < q then (whole q.num.toNat).minus (whole q.den) else number 0

theorem value_logNumber (h : L) (q) : (logNumber h q : Form w L).value θ = Exp.log (embed q) := by
  unfold logNumber; dsimp only; split
  · rename_i positive
    have num : 0 < q.num := by simpa using (Rat.lt_iff 0 q).1 positive
    have den := Rat.natCast_pos.2 q.den_pos
    have e : (q.num.toNat : Rat) = q * q.den := by
      rw [← Rat.intCast_natCast, Int.toNat_of_nonneg (by omega), ← Rat.div_mul_cancel (a := q.num) (Rat.ne_of_gt den),
        ← Rat.mkRat_eq_div, Rat.mkRat_self]
    rw [value_minus, value_logWhole h (by omega), value_logWhole h q.den_pos, e, embed_mul,
      log_mul (θ.laws h) (embed_pos positive) (embed_pos den), AddCommGroup.add_sub_cancel]
  · rw [value, embed_zero, (θ.laws h).log_undefined _ (embed_zero (K := K) ▸ embed_le.2 (Rat.not_lt.1 ‹_›))]

def logarithm (h : L) : Form w L → Form w L
  | number q => logNumber h q
  | x => match x.asExp with
    | some (c, y) => if 0 < c then (logNumber h c).plus y else alone (log h x)
    | none => alone (log h x)

theorem value_logarithm (h) : (x.logarithm h).value θ = Exp.log (x.value θ) := by
  have laws := θ.laws h
  unfold logarithm; split
  · exact value_logNumber ..
  split; split
  · rw [(value_asExp (θ := θ) (x := x) ‹_›).2, value_plus, value_logNumber, log_mul laws (embed_pos ‹_›) (exp_positive laws _), log_exp laws]
  all_goals exact value_alone

/-- The greater, if they differ by a number. -/
def outright (x y : Form w L) : Option (Form w L) := if let number q := x.minus y then some (if q < 0 then y else x) else none

theorem value_outright {z} (h : outright x y = some z) : z.value θ = greatest [x.value θ, y.value θ] := by
  unfold outright at h
  split at h <;> cases h
  rename_i q e
  have gap := congrArg (value θ) e
  rw [value_minus, value] at gap
  have := embed_lt (K := K) (p := q) (q := 0)
  rw [embed_zero] at this
  have := greatest_pair (x.value θ) (y.value θ)
  clear e; split <;> grind

/-- One more candidate in a chain of `max`. -/
def withCandidate (x : Form w L) : Form w L → Form w L
  | max y rest => match outright x y with
    | some z => max z rest
    | none => if (order x y).isLT then max x (max y rest) else max y (withCandidate x rest)
  | y => (outright x y).getD (if (order x y).isLT then max x y else max y x)

omit [Exp K] in
theorem greatest_laws (a b c : K) :
    greatest [a, b] = greatest [b, a] ∧ greatest [greatest [a, b], c] = greatest [a, greatest [b, c]] := by
  simp only [greatest, List.foldl]; grind

theorem value_withCandidate : (withCandidate x y).value θ = greatest [x.value θ, y.value θ] := by
  fun_induction withCandidate x y
  · rw [value, value_outright ‹_›, value, (greatest_laws ..).2]
  · rfl
  · rename_i ih
    rw [value, ih, value, ← (greatest_laws ..).2, (greatest_laws _ (x.value θ) 0).1, (greatest_laws ..).2]
  · rename_i y _
    cases e : outright x y
    · rw [Option.getD_none]; split; rfl; exact (greatest_laws _ _ 0).1
    · exact value_outright e

def withCandidates (y : Form w L) : Form w L → Form w L
  | max x rest => withCandidate x (withCandidates y rest)
  | x => withCandidate x y

/-- The chain of its candidates. -/
def opened : Form w L → Form w L
  | add c (max x y) (number q) => if c = 1 ∧ q = 0 then max x y else add c (max x y) (number q)
  | x => x

theorem value_opened : x.opened.value θ = x.value θ := by
  unfold opened; split; split
  · obtain ⟨rfl, rfl⟩ := ‹_ ∧ _›; exact value_alone.symm
  all_goals rfl

def maximum (x y : Form w L) : Form w L :=
  match withCandidates x.opened y.opened with
  | max a b => alone (max a b)
  | z => z

theorem value_maximum : (x.maximum y).value θ = greatest [x.value θ, y.value θ] := by
  have joined (x y : Form w L) : (withCandidates x y).value θ = greatest [y.value θ, x.value θ] := by
    fun_induction withCandidates x y <;> simp only [value_withCandidate, value, (greatest_laws ..).2, *]
  rw [(greatest_laws _ _ 0).1, ← value_opened (x := x), ← value_opened (x := y), ← joined, maximum]
  split
  · rename_i e; rw [e, value_alone]
  · rfl

end Form

end ExactRetarget.Checker
