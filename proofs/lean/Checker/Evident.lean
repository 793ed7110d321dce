import Checker.Interval
import Checker.Terms

/-! # The signs that a term has everywhere: by intervals if it has no coordinate, and otherwise by its shape -/

namespace ExactRetarget.Checker

open Spec Signs Shape
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] [Exp K] {w : Nat} {L : Bool} {θ : Place K w L}

namespace Interval

/-- With an error of about 2⁻ⁿ. -/
def expTo (n : Nat) (I : Interval) : Option Interval := if I.high < 100000 then I.exp (2 ^ (2 * n + 14)) n else none

/-- Near log q, by the series of artanh. It is only a guess. -/
def nearLog (n : Nat) (q : Rat) : Rat :=
  let one : Int := 2 ^ (n + 16)
  let series (m : Rat) : Int :=
    let z := ((m - 1) / (m + 1) * one).floor
    2 * ((List.range (n / 3 + 6)).foldl (init := (0, z)) fun (sum, t) (k : Nat) => (sum + t / (2 * k + 1), t * z * z / one / one)).1
  let k : Int := q.num.toNat.log2 - q.den.log2
  (k * series 2 + series (q / 2 ^ k) : Int) / one

def logTo (n : Nat) (I : Interval) : Option Interval :=
  let margin (x : Rat) := (1 + x * x) / 2 ^ (n - 2)
  let (a, b) := (nearLog n I.low, nearLog n I.high)
  let J : Interval := ⟨a - margin a, b + margin b⟩
  if 0 < I.low ∧ ((exact J.low).expTo n).any (·.high ≤ I.low) ∧ ((exact J.high).expTo n).any (I.high ≤ ·.low) then some J else none

variable {I R : Interval} {x : K} {n : Nat}

theorem Has.expTo (laws : ExpLaws K) (hx : I.Has x) (h : I.expTo n = some R) : R.Has (Exp.exp x) :=
  hx.exp laws (Option.ite_none_right_eq_some.1 h).2

theorem Has.logTo (laws : ExpLaws K) (hx : I.Has x) (h : I.logTo n = some R) : R.Has (log x) := by
  simp only [Interval.logTo, Option.ite_none_right_eq_some, Option.any_eq_true, decide_eq_true_eq, Option.some.injEq] at h
  obtain ⟨⟨positive, ⟨A, a, low⟩, B, b, high⟩, rfl⟩ := h
  have positive := Std.lt_of_lt_of_le (embed_pos positive) hx.1
  exact ⟨log_exp laws (embed _) ▸ log_rises laws (exp_positive laws _)
      (Std.le_trans ((has_exact _).expTo laws a).2 (Std.le_trans (embed_le.2 low) hx.1)),
    log_exp laws (embed _) ▸ log_rises laws positive
      (Std.le_trans hx.2 (Std.le_trans (embed_le.2 high) ((has_exact _).expTo laws b).1))⟩

end Interval

namespace Form

def fixed : Form w L → Bool
  | number _ => true
  | coordinate _ => false
  | add _ x y | mul x y | max x y => x.fixed && y.fixed
  | inverse x | exp _ x | log _ x => x.fixed

def interval (n : Nat) : Form w L → Option Interval
  | number q => some (.exact q)
  | coordinate _ => none
  | add c x y => do some (((Interval.exact c).mul (← x.interval n)).add (← y.interval n))
  | mul x y => do some ((← x.interval n).mul (← y.interval n))
  | max x y => do some ((← x.interval n).greater (← y.interval n))
  | inverse x => do let I ← x.interval n; if I.high < 0 then I.neg.inv.map (·.neg) else I.inv
  | exp _ x => do (← x.interval n).expTo n
  | log _ x => do (← x.interval n).logTo n

variable {x : Form w L}

theorem interval_has {n I} (h : x.interval n = some I) : I.Has (x.value θ) := by
  induction x generalizing I <;>
    simp only [interval, Option.bind_eq_bind, Option.bind_eq_some_iff, Option.some.injEq, reduceCtorEq] at h
  case number => exact h ▸ Interval.has_exact _
  case add x y => obtain ⟨_, a, _, b, rfl⟩ := h; exact ((Interval.has_exact _).mul (x a)).add (y b)
  case mul x y => obtain ⟨_, a, _, b, rfl⟩ := h; exact (x a).mul (y b)
  case max x y => obtain ⟨_, a, _, b, rfl⟩ := h; exact (x a).greater (y b)
  case inverse x =>
    obtain ⟨_, a, h⟩ := h
    split at h
    · obtain ⟨_, b, rfl⟩ := Option.map_eq_some_iff.1 h
      simpa only [value, Field.inv_neg, AddCommGroup.neg_neg] using ((x a).neg.inv b).neg
    · exact (x a).inv h
  case exp lawful _ x => obtain ⟨_, a, b⟩ := h; exact (x a).expTo (θ.laws lawful) b
  case log lawful _ x => obtain ⟨_, a, b⟩ := h; exact (x a).logTo (θ.laws lawful) b

/-- The exponent of a summand's exp. -/
def exponent (x : Form w L) : Form w L := (x.factors.findSome? fun | exp _ y => some y | _ => none).getD (number 0)

def exponents : Form w L → List (Form w L)
  | add _ x rest => x.exponent :: rest.exponents
  | x => if x = number 0 then [] else [number 0]

/-- x / exp y, which has the sign of x. -/
def lowered (x y : Form w L) : Form w L := if h : L ∧ y ≠ number 0 then x.times ((y.scale (-1)).exponential h.1) else x

theorem hold_lowered {s : Signs} {y} : s.Hold ((x.lowered y).value θ) ↔ s.Hold (x.value θ) := by
  unfold lowered; split
  case isFalse => rfl
  rename_i h
  rw [value_times, value_exponential]
  have positive := exp_positive (θ.laws h.1) ((y.scale (-1)).value θ)
  have keeps {z : K} {c} (h : s.Hold z) (k : 0 < c) := (h.times (hold_above k)).within (t := s) (by simp [within, Signs.times, above])
  exact ⟨fun h => (keeps h (Field.IsOrdered.inv_pos_iff.2 positive)).cast
    (by rw [Semiring.mul_assoc, Field.mul_inv_cancel (Std.ne_of_lt positive).symm, Semiring.mul_one]), (keeps · positive)⟩

/-- The greatest exponent goes first, so that no exp is vast, and not all are tiny. -/
def settled (x : Form w L) : Option Rat :=
  let size (y : Form w L) := ((y.interval 24).map (·.low)).getD 0
  let top := x.exponents.tail.foldl (fun a b => if size a < size b then b else a) (x.exponents.headD (number 0))
  [24, 128, 1024].findSome? fun n => ((x.lowered top).interval n).bind (·.sign)

def orSettled (x : Form w L) (otherwise : Signs) : Signs :=
  if let number q := x then ofNumber q else if x.fixed then (x.settled.map ofNumber).getD otherwise else otherwise

theorem hold_orSettled {s : Signs} (h : s.Hold (x.value θ)) : (x.orSettled s).Hold (x.value θ) := by
  unfold orSettled; split
  · exact hold_number _
  split
  case isFalse => exact h
  cases e : x.settled with
  | none => exact h
  | some q =>
    obtain ⟨n, -, e⟩ := List.exists_of_findSome?_eq_some e
    obtain ⟨_, a, b⟩ := Option.bind_eq_some_iff.1 e
    exact hold_lowered.1 (((interval_has a).hold b _).2 ((hold_embed (K := K) ..).1 (hold_number q)))

def squared (s : Signs) : Signs := (s.times s).meet (weak true false)

omit [Exp K] in
theorem hold_squared {s : Signs} {z : K} (h : s.Hold z) : (squared s).Hold (z * z) :=
  (h.times h).meet (hold_weak (fun _ => square_nonneg _) nofun)

def byShape : Form w L → Signs
  | number q => ofNumber q
  | add c x rest => ((ofNumber c).times x.byShape).plus rest.byShape
  | mul x (mul y rest) => if x = y then (squared x.byShape).times rest.byShape else x.byShape.times (mul y rest).byShape
  | mul x y => if x = y then squared x.byShape else x.byShape.times y.byShape
  | inverse x => x.orSettled x.byShape
  | exp .. => above
  | _ => any

theorem hold_byShape : x.byShape.Hold (x.value θ) := by
  fun_induction byShape x
  case case1 => exact hold_number _
  case case2 x y => exact ((hold_number _).times x).plus y
  case case3 x y => exact ((hold_squared x).times y).cast (Semiring.mul_assoc ..)
  case case4 x y | case6 x y => exact x.times y
  case case5 x => exact hold_squared x
  case case7 x => exact (hold_orSettled x).inv
  case case8 => exact hold_above (exp_positive (θ.laws ‹_›) _)
  case case9 => exact hold_any

def evident (x : Form w L) : Signs := if let add _ (coordinate _) _ := x then any else x.orSettled x.byShape

theorem hold_evident : x.evident.Hold (x.value θ) := by
  unfold evident; split
  · exact hold_any
  · exact hold_orSettled hold_byShape

end Form

end ExactRetarget.Checker
