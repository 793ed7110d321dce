import Checker.Mdp
import Checker.Scenes

/-! # Polynomials in the discount, their signs on its range, and a policy's visits as their quotients -/

namespace ExactRetarget.Checker.Markov

open Spec Signs Shape
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] {d f n : Nat} {M : Mdp d f} {v : Point K f} {x : K}

/-- From the constant up. -/
abbrev Poly := List Rat

namespace Poly

noncomputable def eval (x : K) : Poly → K
  | [] => 0
  | c :: p => embed c + x * eval x p

def «at» (q : Rat) (p : Poly) : Rat := p.foldr (· + q * ·) 0

def plus : Poly → Poly → Poly
  | [], p | p, [] => p
  | a :: p, b :: q => (a + b) :: plus p q

def scale (c : Rat) (p : Poly) : Poly := if c = 1 then p else p.map (c * ·)

def times : Poly → Poly → Poly
  | [], _ | _, [] => []
  | a :: p, q => if p.isEmpty then scale a q else plus (scale a q) (0 :: times p q)

def minus (p q : Poly) : Poly := plus p (scale (-1) q)

def of (c : Rat) : Poly := if c = 0 then [] else [c]

def isZero (p : Poly) : Bool := p.all (· = 0)

theorem eval_plus (p q) : eval x (plus p q) = eval x p + eval x q := by
  fun_induction plus p q <;> simp only [eval, embed_add, *] <;> grind

theorem eval_scale (c p) : eval x (scale c p) = embed c * eval x p := by
  unfold scale; split
  · simp [*, Semiring.one_mul]
  · induction p <;> simp only [List.map, eval, embed_mul, *] <;> grind

theorem eval_times (p q) : eval x (times p q) = eval x p * eval x q := by
  fun_induction times p q
  case case3 p _ _ h => cases List.isEmpty_iff.1 h; simp only [eval, eval_scale]; grind
  all_goals simp only [eval, eval_plus, eval_scale, embed_zero, *] <;> grind

theorem eval_minus (p q) : eval x (minus p q) = eval x p - eval x q := by
  rw [minus, eval_plus, eval_scale, embed_neg, embed_one]; grind

theorem eval_of (c) : eval x (of c) = embed c := by
  unfold of; split <;> simp [eval, Semiring.mul_zero, Semiring.add_zero, *]

theorem eval_at (q p) : eval (embed q : K) p = embed (Poly.at q p) := by
  induction p <;> simp_all [eval, Poly.at, embed_add, embed_mul]

theorem eval_isZero {p} (h : isZero p) : eval x p = 0 := by
  induction p <;> simp_all [eval, isZero, Semiring.mul_zero, Semiring.add_zero]

/-- With γ = (a + b·u)/(1 + u): the polynomial times a power of 1 + u, and that power. -/
def stretched (a b : Rat) : Poly → Poly × Poly
  | [] => ([], [1])
  | c :: p => let (q, power) := stretched a b p; let more := times [1, 1] power; (plus (scale c more) (times [a, b] q), more)

/-- Its signs strictly between a and b, halving the stretch up to so many times. -/
def between (p : Poly) : (depth : Nat) → (a b : Rat) → Signs
  | 0, _, _ => any
  | depth + 1, a, b =>
    let found := (stretched a b p).1.foldr (fun c s => (ofNumber c).plus (above.times s)) (ofNumber 0)
    let middle := (a + b) / 2
    if !(found.negative && found.positive) || p.at a * p.at b < 0 then found
    else ((between p depth a middle).union (ofNumber (p.at middle))).union (between p depth middle b)

theorem between_hold (p depth) {a b} (low : embed a < x) (high : x < embed b) : (between p depth a b).Hold (eval x p) := by
  induction depth generalizing a b with
  | zero => exact hold_any
  | succ depth ih =>
    rw [between]; split
    case isFalse =>
      rcases (by clear ih; grind : x < embed ((a + b) / 2) ∨ x = embed ((a + b) / 2) ∨ embed ((a + b) / 2) < x) with h | h | h
      · exact (ih low h).left.left
      · exact ((hold_number _).cast (by rw [h, eval_at])).right.left
      · exact (ih h high).right
    clear ih
    rename_i test; clear test
    obtain ⟨u, positive, e⟩ : ∃ u : K, 0 < u ∧ x * (1 + u) = embed a + embed b * u :=
      ⟨(x - embed a) / (embed b - x), ((hold_above (OrderedAdd.sub_pos_iff.2 low)).div (hold_above (OrderedAdd.sub_pos_iff.2 high))).pos rfl, by grind⟩
    have signs (q : Poly) : (q.foldr (fun c s => (ofNumber c).plus (above.times s)) (ofNumber 0)).Hold (eval u q) := by
      induction q with
      | nil => exact (hold_number 0).cast embed_zero
      | cons c q ih => exact (hold_number c).plus ((hold_above positive).times ih)
    have scaled : 0 < eval u (stretched a b p).2 ∧ eval u (stretched a b p).1 = eval u (stretched a b p).2 * eval x p := by
      clear signs low high
      induction p with
      | nil => simp only [stretched, eval, embed_one]; grind
      | cons c p ih =>
        have := OrderedRing.mul_pos positive ih.1
        simp only [stretched, eval_plus, eval_scale, eval_times, eval, embed_one, ih.2]; grind
    refine (((signs (stretched a b p).1).div (hold_above scaled.1)).cast (by clear signs; grind)).within ?_
    generalize List.foldr _ _ _ = s
    simp [within, Signs.times, above]

end Poly

open Poly

/-- What is known of the discount. -/
inductive Discount
  | fixed (γ : Rat)
  | free (range : Condition 1) (low high : Rat)

def Discount.poly : Discount → Poly
  | .fixed γ => of γ
  | .free .. => [0, 1]

def Discount.signs : Discount → Poly → Signs
  | .fixed _, p => ofNumber (p.at 0)
  | .free range a b, p =>
    let atEnd (q : Rat) : Signs := if passes (fun _ => q) range then ofNumber (p.at q) else ⟨false, false, false⟩
    if isZero p then ofNumber 0 else ((atEnd a).union (between p 12 a b)).union (atEnd b)

/-- Polynomials are evaluated at x. -/
structure Discount.Fits (D : Discount) (M : Mdp d f) (v : Point K f) (x : K) : Prop where
  proper : Proper M v
  rate : ∀ g, M.criterion = .discounted g → g.elim embed v = eval x D.poly
  signs : ∀ p, (D.signs p).Hold (eval x p)

theorem fixed_fits {γ : Rat} (proper : Proper M v) (rate : Rate M v γ) : (Discount.fixed γ).Fits M v (embed 0) :=
  ⟨proper, fun g e => (rate g e).trans (eval_of γ).symm, fun p => (hold_number _).cast (eval_at 0 p).symm⟩

def roots : Condition 1 → List Rat
  | .sign _ x c => [-c / x 0]
  | .and p q | .or p q => roots p ++ roots q
  | _ => []

def discountOf (P : Problem d f) (M : Mdp d f) : Option Discount :=
  match M.criterion with
  | .discounted (.inr k) =>
    let range := P.ranges k
    let ends := (roots range).mergeSort
    (ends.reverse.find? fun t => !(signsFrom t range).negative).bind fun a => (ends.find? fun t => !(signsFrom t range).positive).bind fun b =>
      if !(signsFrom 0 range).negative && (signsFrom 1 range).flip.isPositive then some (.free range a b) else none
  | _ => (fixedRate M).map .fixed

theorem discountOf_fits {P : Problem d f} {D} (rows : stochastic M) (h : discountOf P M = some D)
    (ranges : ∀ k, (P.ranges k).Holds fun _ => v k) : ∃ x, D.Fits M v x := by
  unfold discountOf at h
  split at h
  case h_2 =>
    obtain ⟨γ, fixed, rfl⟩ := Option.map_eq_some_iff.1 h
    obtain ⟨rate, range⟩ := fixedRate_sound fixed v
    exact ⟨_, fixed_fits (proper_of_rate rows rate range) rate⟩
  rename_i k e
  simp only [Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Option.some.injEq, Bool.and_eq_true, Bool.not_eq_true'] at h
  obtain ⟨a, ha, b, hb, ⟨zero, one⟩, rfl⟩ := h
  have signs (t) := signsFrom_hold t (ranges k)
  have low := (signs a).nonneg (by simpa using List.find?_some ha)
  have high := (signs b).nonpos (by simpa using List.find?_some hb)
  have zero := (signs 0).nonneg zero
  have one := (signs 1).flip.pos one
  have holds := ranges k
  rw [embed_zero] at zero; rw [embed_one] at one
  clear signs ranges ha hb
  refine ⟨v k, ⟨rows, fun g e' => ?_⟩, fun g e' => ?_, fun p => ?_⟩
  · cases e.symm.trans e'; simp only [Sum.elim]; grind
  · cases e.symm.trans e'; simp only [Sum.elim, Discount.poly, Poly.eval, embed_zero, embed_one]; grind
  have atEnd {q} (h : v k = embed q) :
      (if passes (fun _ => q) (P.ranges k) then ofNumber (p.at q) else ⟨false, false, false⟩).Hold (eval (v k) p) := by
    rw [h] at holds ⊢
    rw [if_pos ((passes_iff (fun _ => q) _).1 holds), eval_at]; exact hold_number _
  simp only [Discount.signs]; split
  · exact (hold_number 0).cast (by rw [eval_isZero ‹_›, embed_zero])
  rcases (by clear atEnd; grind : v k = embed a ∨ v k = embed b ∨ embed a < v k ∧ v k < embed b) with h | h | h
  · exact (atEnd h).left.left
  · exact (atEnd h).right
  · exact (between_hold p _ h.1 h.2).right.left

/-! ## Vectors of quotients -/

structure Quotients (n : Nat) where
  above : Vector Poly n
  below : Poly
  deriving DecidableEq

instance : Hashable (Quotients n) := ⟨fun q => hash (q.above.toArray, q.below)⟩

noncomputable def Quotients.eval (x : K) (q : Quotients n) : Point K n := fun i => Poly.eval x q.above[i] / Poly.eval x q.below

def Quotients.of (p : Point Rat n) : Quotients n := ⟨.ofFn fun i => Poly.of (p i), Poly.of 1⟩

theorem Quotients.eval_of (p : Point Rat n) : (Quotients.of p).eval x = p.embed := by
  funext i; simp [Quotients.eval, Quotients.of, Poly.eval_of, Point.embed]; grind

/-- Σ c·z. -/
def combined (c : Point Rat n) (z : Vector Poly n) : Poly :=
  (List.finRange n).foldr (fun s sum => if z[s].isEmpty || c s = 0 then sum else Poly.plus (scale (c s) z[s]) sum) []

theorem dot_combined (c : Point Rat n) (q : Quotients n) : dot c (q.eval x) = Poly.eval x (combined c q.above) / Poly.eval x q.below := by
  rw [dot_sum, combined]
  simp only [Quotients.eval, Field.div_eq_mul_inv]
  induction List.finRange n with
  | nil => exact (Semiring.zero_mul _).symm
  | cons s _ ih =>
    rw [List.map_cons, List.sum_cons, List.foldr_cons, ih]; clear ih
    split
    · rename_i h
      rcases (by simpa using h : q.above[s] = [] ∨ c s = 0) with h | h <;> simp only [h, Poly.eval, embed_zero] <;> grind
    · rw [eval_plus, eval_scale]; grind

/-- In lowest terms. Nothing is proved of these, since the visits that they give are tested. -/
structure Fraction where
  (above below : Poly)
  deriving BEq, Inhabited

def trimmed (p : Poly) : Poly := (p.reverse.dropWhile (· = 0)).reverse

def divided (p q : Poly) : Poly × Poly :=
  (List.range (p.length + 1 - q.length)).foldr (init := ([], p)) fun k (quotient, rest) =>
    let c := rest.getD (k + q.length - 1) 0 / q.getLastD 1
    (c :: quotient, if c = 0 then rest else minus rest (List.replicate k 0 ++ scale c q))

def common : (fuel : Nat) → Poly → Poly → Poly
  | 0, p, _ | _, p, [] => p
  | fuel + 1, p, q => let q := scale (1 / q.getLastD 1) q; common fuel q (trimmed (divided p q).2)

def Fraction.reduced (p q : Poly) : Fraction :=
  let (p, q) := (trimmed p, trimmed q)
  let g := common (q.length + 1) p q
  let below := (divided q g).1
  let c := 1 / below.getLastD 1
  if p.isEmpty then ⟨[], [1]⟩ else ⟨scale c (divided p g).1, scale c below⟩

instance : OfNat Fraction 0 := ⟨[], [1]⟩
instance : Sub Fraction := ⟨fun a b => .reduced (minus (Poly.times a.above b.below) (Poly.times b.above a.below)) (Poly.times a.below b.below)⟩
instance : Mul Fraction := ⟨fun a b => .reduced (Poly.times a.above b.above) (Poly.times a.below b.below)⟩
instance : Div Fraction := ⟨fun a b => .reduced (Poly.times a.above b.below) (Poly.times a.below b.above)⟩

def guessed (M : Mdp d f) (start : Fin M.n) (p : Plan M.n) : Quotients M.n :=
  let R := p.states.toArray
  let found := solve R.size <| R.map fun next =>
    (R.map fun s => Fraction.mk (trimmed [unit s next, -matrix M p.decision s next]) [1]).push ⟨of (unit start next), [1]⟩
  let below := found.foldl (fun all q => Poly.times all (Fraction.reduced all q.below).below) [1]
  let below := scale (1 / below.at 0) below
  ⟨spread [] p.states (found.toList.map fun q => Poly.times q.above (divided below q.below).1), below⟩

def Discount.visits (D : Discount) (M : Mdp d f) (start : Fin M.n) (p : Plan M.n) : Option (Quotients M.n) :=
  match D, M.criterion with
  | .fixed γ, _ => (Markov.visits M γ start p).map (.of ·.point)
  | _, .discounted _ =>
    let q := guessed M start p
    if (D.signs q.below).isPositive ∧ ∀ s, Poly.isZero (minus q.above[s]
      (Poly.plus (scale (unit start s) q.below) (Poly.times D.poly (combined (matrix M p.decision · s) q.above)))) then some q else none
  | _, _ => none

theorem Discount.visits_sound {D : Discount} (fits : D.Fits M v x) {start p q} (legal : ∀ s, Legal M s (p.decision s))
    (h : D.visits M start p = some q) : Steady M v start p.decision (q.eval x) := by
  unfold Discount.visits at h
  split at h
  · obtain ⟨found, solved, rfl⟩ := Option.map_eq_some_iff.1 h
    exact Quotients.eval_of (x := x) _ ▸ Markov.visits_sound fits.proper.rows (fun g e => (fits.rate g e).trans (eval_of _)) legal solved
  · obtain ⟨tested, same⟩ := Option.ite_none_right_eq_some.1 h
    rw [Option.some.inj same] at tested
    refine steady_of_solves legal ‹_› fun s => ?_
    have positive := (fits.signs _).pos tested.1
    have := eval_isZero (x := x) (tested.2 s)
    rw [eval_minus, eval_plus, eval_scale, eval_times] at this
    rw [fits.rate _ ‹_›, dot_combined, Quotients.eval, Point.embed]
    clear tested same h legal; grind
  · cases h

/-- Whether options are scaled as POWER is. -/
def power (M : Mdp d f) : Option (Rat ⊕ Fin f) :=
  match M.A, M.criterion with
  | .start _, .discounted γ => some γ
  | _, _ => none

theorem power_some {g} (h : power M = some g) : M.criterion = .discounted g := by
  unfold power at h; split at h <;> simp_all

theorem option_eq (start) (y : Point K M.n) : M.option v start y = fun i => dot (M.features · i) <|
    (power M).elim y fun γ s => (1 - γ.elim embed v) / γ.elim embed v * (y s - embed (unit start s)) := by
  unfold Mdp.option power
  cases M.A <;> cases M.criterion <;> rfl

def Discount.option (D : Discount) (M : Mdp d f) (start : Fin M.n) (q : Quotients M.n) : Quotients d :=
  let q : Quotients M.n := if (power M).isNone then q else
    ⟨.ofFn fun s => trimmed' (Poly.times (minus [1] D.poly) (minus q.above[s] (scale (unit start s) q.below))), Poly.times D.poly q.below⟩
  ⟨.ofFn fun i => combined (M.features · i) q.above, q.below⟩
where trimmed' (p : Poly) : Poly := if Poly.isZero p then [] else p

theorem Discount.option_eval {D : Discount} (fits : D.Fits M v x) (start) {q : Quotients M.n} (positive : (D.signs q.below).isPositive) :
    (D.option M start q).eval x = M.option v start (q.eval x) := by
  have outer (z : Quotients M.n) : Quotients.eval x ⟨.ofFn fun i => combined (M.features · i) z.above, z.below⟩ =
      fun i => dot (M.features · i) (z.eval x) := by funext i; simp [dot_combined, Quotients.eval]
  have same (p) : Poly.eval x (option.trimmed' p) = Poly.eval x p := by
    unfold option.trimmed'; split; exact (eval_isZero ‹_›).symm; rfl
  rw [option_eq, Discount.option, outer]
  cases e : power M
  · rfl
  funext i; congr 1; funext s
  have positive := (fits.signs _).pos positive
  simp only [Option.isNone_some, Bool.false_eq_true, if_false, Option.elim, fits.rate _ (power_some e), Quotients.eval, Fin.getElem_fin,
    Vector.getElem_ofFn, same, eval_times, eval_minus, eval_scale, Poly.eval, embed_one, Fin.eta]
  clear outer same
  by_cases Poly.eval x D.poly = 0 <;> grind

/-! ## Comparing them -/

def Discount.gap (D : Discount) (y z : Quotients n) (i : Fin n) : Signs :=
  if y.above[i].isEmpty && z.above[i].isEmpty then ofNumber 0 else D.signs (minus (Poly.times y.above[i] z.below) (Poly.times z.above[i] y.below))

def Discount.defined (D : Discount) (y : Quotients n) : Bool := (D.signs y.below).isPositive

theorem Discount.gap_hold {D : Discount} (fits : D.Fits M v x) {y z : Quotients n} (hy : D.defined y) (hz : D.defined z) (i) :
    (D.gap y z i).Hold (y.eval x i - z.eval x i) := by
  have a := (fits.signs _).pos hy
  have b := (fits.signs _).pos hz
  unfold gap Quotients.eval; split
  · rename_i h
    simp only [Bool.and_eq_true, List.isEmpty_iff] at h
    exact (hold_number 0).cast (by simp only [h, Poly.eval, embed_zero]; grind)
  refine ((((fits.signs (minus (Poly.times y.above[i] z.below) (Poly.times z.above[i] y.below))).div (hold_above a)).div (hold_above b)).cast
    (by rw [eval_minus, eval_times, eval_times]; grind)).within ?_
  simp [within, Signs.times, above]

def Discount.equal (D : Discount) (y z : Quotients n) : Bool := (List.finRange n).all (D.gap y z · |>.isZero) && D.defined y && D.defined z

def Discount.apart (D : Discount) (y z : Quotients n) : Bool := (List.finRange n).any (fun i => !(D.gap y z i).zero) && D.defined y && D.defined z

/-- y is worth at least z, where each coordinate of θ has one of these signs. -/
def Discount.outdoes (D : Discount) (each : Signs) (y z : Quotients n) : Bool :=
  (List.finRange n).all (fun i => !((D.gap y z i).times each).negative) && D.defined y && D.defined z

variable {D : Discount} {y z : Quotients n}

theorem Discount.equal_sound (fits : D.Fits M v x) (h : D.equal y z) : y.eval x = z.eval x := by
  simp only [equal, Bool.and_eq_true, List.all_eq_true] at h
  exact funext fun i => (gap_hold fits h.1.2 h.2 i).eq (h.1.1 i (List.mem_finRange i))

theorem Discount.apart_sound (fits : D.Fits M v x) (h : D.apart y z) : y.eval x ≠ z.eval x := by
  simp only [apart, Bool.and_eq_true, List.any_eq_true, Bool.not_eq_true'] at h
  obtain ⟨⟨⟨i, -, never⟩, hy⟩, hz⟩ := h
  exact fun e => by simpa [never] using (hold_iff.1 (gap_hold fits hy hz i)).2.1 (by rw [e, AddCommGroup.sub_self])

theorem Discount.outdoes_sound (fits : D.Fits M v x) {each : Signs} {θ : Point K n} (signs : ∀ i, each.Hold (θ i)) (h : D.outdoes each y z) :
    inner (z.eval x) θ ≤ inner (y.eval x) θ := by
  simp only [outdoes, Bool.and_eq_true, List.all_eq_true, Bool.not_eq_true'] at h
  refine tot_le fun i => ?_
  have := ((gap_hold fits h.1.2 h.2 i).times (signs i)).nonneg (h.1.1 i (List.mem_finRange i))
  clear h signs; grind

end ExactRetarget.Checker.Markov
