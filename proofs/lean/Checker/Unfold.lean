import Checker.Evaluate
import Checker.Linear

/-! # Scores, trees and conditions, run on terms: on unknown coordinates, or exactly at a point -/

namespace ExactRetarget.Checker.Linear

open Spec Signs Shape Fork Form
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] [Exp K] {w n d f : Nat} {L : Bool} {θ : Place K w L} {α : Type} {F G : Form w L}

/-! ## Asking for a sign -/

def divisor : Form w L → Option (Form w L)
  | .add _ x rest => (x.factors.findSome? fun | .inverse y => some y | _ => none).orElse fun _ => divisor rest
  | _ => none

/-- The term as a + b/y. -/
def over (y : Form w L) : Form w L → Form w L × Form w L
  | .add c x rest =>
    let parts := over y rest
    if .inverse y ∈ x.factors then (parts.1, parts.2.plus ((monomial (x.factors.erase (.inverse y))).scale c))
    else (.add c x parts.1, parts.2)
  | x => (x, .number 0)

theorem value_over (y : Form w L) : (over y F).1.value θ + (over y F).2.value θ * (y.value θ)⁻¹ = F.value θ := by
  have erased {x} {xs : List (Form w L)} (m : x ∈ xs) : product θ xs = x.value θ * product θ (xs.erase x) := by
    show _ = product θ (x :: xs.erase x)
    have := List.perm_cons_erase m
    generalize x :: xs.erase x = ys at this
    clear m; induction this <;> simp only [product, *]; grind
  fun_induction over y F
  · rename_i x _ _ m ih
    simp only [value_plus, value_scale, value_monomial, value, ← ih, ← product_factors (x := x), erased m]
    clear erased ih; grind
  · rename_i ih; simp only [value, ← ih]; clear erased ih; grind
  · simp only [value, embed_zero, Semiring.zero_mul, Semiring.add_zero]

/-- The least exponent, in an order that adding one term to each does not change. -/
def leastExponent (F : Form w L) : Form w L :=
  F.exponents.tail.foldl (fun a b => if (b.minus a).lead < 0 then b else a) (F.exponents.headD (.number 0))

/-- Divisors and a shared exp are cleared first, so that the question is the same however the term was written. -/
def cleared : (fuel : Nat) → Signs → Form w L → Fork w L Bool
  | 0, _, _ => stuck
  | fuel + 1, s, F => match divisor F with
    | none => .ask s (if L then F.lowered (leastExponent F) else F) pure
    | some y => do
      let parts := over y F
      if ← cleared fuel above y then cleared fuel s ((parts.1.times y).plus parts.2)
      else if ← cleared fuel above.flip y then cleared fuel s.flip ((parts.1.times y).plus parts.2)
      else cleared fuel s parts.1

theorem cleared_gives {fuel s b} (h : (cleared fuel s F).Gives θ b) : b ↔ s.Hold (F.value θ) := by
  induction fuel generalizing s F b with
  | zero => cases h
  | succ fuel ih =>
    rw [cleared] at h
    split at h
    · have : s.Hold ((if L then F.lowered (leastExponent F) else F).value θ) ↔ s.Hold (F.value θ) := by
        split; exact hold_lowered; rfl
      cases b <;> simpa [Gives, this] using h
    rename_i y _
    have e := value_over (θ := θ) (F := F) y
    have product (ne : y.value θ ≠ 0) : (((over y F).1.times y).plus (over y F).2).value θ = F.value θ * y.value θ := by
      rw [← e, value_plus, value_times, Semiring.right_distrib, Semiring.mul_assoc, Field.inv_mul_cancel ne, Semiring.mul_one]
    have same {s t u : Signs} {x y : K} (k : t.Hold y) (ne : y ≠ 0) (a : (s.times t).within u) (b : (u.times t).within s) :
        u.Hold (x * y) ↔ s.Hold x :=
      ⟨fun h => ((h.times k.inv).within b).cast (by rw [Semiring.mul_assoc, Field.mul_inv_cancel ne, Semiring.mul_one]),
        fun h => (h.times k).within a⟩
    obtain ⟨positive, a, h⟩ := gives_bind.1 h
    have a := ih a
    split at h
    · have k := a.1 ‹_›
      have ne := (Std.ne_of_lt (k.pos rfl)).symm
      rw [ih h, product ne, same k ne] <;> simp [within, Signs.times, above]
    obtain ⟨negative, c, h⟩ := gives_bind.1 h
    have c := ih c
    split at h
    · have k := c.1 ‹_›
      have ne : y.value θ ≠ 0 := fun e => by simpa [above, Signs.flip] using (hold_iff.1 k).2.1 e
      rw [ih h, product ne, same k ne] <;> simp [within, Signs.times, above, Signs.flip]
    · have zero : y.value θ = 0 := by
        rcases hold_any (x := y.value θ) with k | k | k
        · exact absurd (c.2 (.inl ⟨rfl, k.2⟩)) ‹_›
        · exact k.2
        · exact absurd (a.2 (hold_above k.2)) ‹_›
      rw [ih h, ← e, zero, Field.inv_zero, Semiring.mul_zero, Semiring.add_zero]

def test (s : Signs) : Form w L → Fork w L Bool
  | .number q => pure (s.has q)
  | F => match if F.fixed && (divisor F).isSome then (F.interval 24).bind (·.sign) else none with
    | some q => pure (s.has q)
    | none => cleared 200 s F

theorem test_gives {s b} (h : (test s F).Gives θ b) : b ↔ s.Hold (F.value θ) := by
  unfold test at h; split at h
  · cases h; exact (hold_embed ..).symm
  split at h
  · rename_i e
    obtain ⟨_, a, b⟩ := Option.bind_eq_some_iff.1 (Option.ite_none_right_eq_some.1 e).2
    cases h; exact ((interval_has a).hold b s).symm
  · exact cleared_gives h

/-- One or the other, as the term has one of the signs or not. -/
def either (s : Signs) (F : Form w L) (yes no : Unit → Fork w L α) : Fork w L α := do if ← test s F then yes () else no ()

theorem either_gives {s yes no} {a : α} (h : (either s F yes no).Gives θ a) :
    s.Hold (F.value θ) ∧ (yes ()).Gives θ a ∨ ¬s.Hold (F.value θ) ∧ (no ()).Gives θ a := by
  obtain ⟨b, k, h⟩ := gives_bind.1 h
  rw [← test_gives k]
  cases b; exact .inr ⟨nofun, h⟩; exact .inl ⟨rfl, h⟩

omit [Exp K] in
theorem above_iff {x : K} : above.Hold x ↔ 0 < x := by simp [Hold, above]

/-- 1 if F − G has one of the signs, and otherwise 0. Comparing two numbers costs Lean's kernel less than subtracting them. -/
def indicator (s : Signs) : Form w L → Form w L → Fork w L (Form w L)
  | .number p, .number q => pure (.number (bif (if p = q then s.zero else bif p.blt q then s.negative else s.positive) then 1 else 0))
  | F, G => either s (F.minus G) (fun _ => pure (.number 1)) fun _ => pure (.number 0)

open Classical in
theorem indicator_value {s H} (h : (indicator s F G).Gives θ H) : H.value θ = if s.Hold (F.value θ - G.value θ) then 1 else 0 := by
  unfold indicator at h
  split at h
  · rename_i p q
    have : (if p = q then s.zero else bif p.blt q then s.negative else s.positive) = s.has (p - q) := by
      rw [Bool.cond_eq_ite]; show (if p = q then _ else if p < q then _ else _) = _
      clear h; grind [Signs.has]
    cases h; rw [this, value, value, value, ← embed_sub]
    cases e : s.has (p - q) <;> simp [e]
  rw [← value_minus]
  obtain ⟨k, rfl⟩ | ⟨k, rfl⟩ := either_gives h
  · rw [if_pos k]; exact embed_one
  · rw [if_neg k]; exact embed_zero

def weighed (c : Rat) (F : Form w L) : Form w L := if c = 1 then F else F.scale c

theorem value_weighed (c) : (weighed c F).value θ = embed c * F.value θ := by
  unfold weighed; split
  · subst c; rw [embed_one, Semiring.one_mul]
  · exact value_scale c

/-! ## The operations -/

/-- Of two equal values it takes the earlier term, whichever comes first. -/
def greater (F G : Form w L) : Fork w L (Form w L) :=
  either ⟨false, (order G F).isLT, true⟩ (G.minus F) (fun _ => pure G) fun _ => pure F

def largest : List (Form w L) → Fork w L (Form w L)
  | [] => pure (.number 0)
  | F :: rest => rest.foldlM greater F

theorem largest_value {Fs : List (Form w L)} (h : (largest Fs).Gives θ G) : G.value θ = greatest (Fs.map (·.value θ)) := by
  obtain _ | ⟨F, rest⟩ := Fs
  · cases h; exact embed_zero
  simp only [largest, greatest, List.map] at h ⊢
  induction rest generalizing F with
  | nil => cases h; rfl
  | cons H rest ih =>
    rw [List.foldlM_cons] at h
    obtain ⟨M, a, b⟩ := gives_bind.1 h
    rw [ih M b, List.map, List.foldl]; congr 1
    obtain ⟨k, rfl⟩ | ⟨k, rfl⟩ := either_gives a <;> simp only [Hold, value_minus] at k <;> clear ih h b a <;> grind

def smallest (Fs : List (Form w L)) : Fork w L (Form w L) := do return (← largest (Fs.map (·.scale (-1)))).scale (-1)

theorem smallest_value {Fs : List (Form w L)} (h : (smallest Fs).Gives θ G) : G.value θ = least (Fs.map (·.value θ)) := by
  obtain ⟨M, a, rfl⟩ := gives_bind.1 h
  simp [value_negated, largest_value a, least, Function.comp_def]

/-- 1/F, with only positive divisors. -/
def inverted (F : Form w L) : Fork w L (Form w L) :=
  either above F (fun _ => pure F.reciprocal) fun _ =>
    either (ofNumber 0) F (fun _ => pure (.number 0)) fun _ => pure ((F.scale (-1)).reciprocal.scale (-1))

theorem inverted_value (h : (inverted F).Gives θ G) : G.value θ = (F.value θ)⁻¹ := by
  obtain ⟨-, rfl⟩ | ⟨-, h⟩ := either_gives h
  · exact value_reciprocal
  obtain ⟨k, rfl⟩ | ⟨-, rfl⟩ := either_gives h
  · rw [show F.value θ = 0 by simpa [Hold, ofNumber] using k, Field.inv_zero]; exact embed_zero
  · rw [value_negated, value_reciprocal, value_negated, Field.inv_neg, AddCommGroup.neg_neg]

def toWhole (F : Form w L) (k : Int) : Fork w L (Form w L) :=
  match F with
  | .number q => if k.natAbs ≤ 100000 then pure (.number (q ^ k)) else stuck
  | F => if 1000 < k.natAbs then stuck else if k < 0 then do return (← inverted F).raised k.natAbs else pure (F.raised k.natAbs)

theorem toWhole_value {k} (h : (toWhole F k).Gives θ G) : G.value θ = F.value θ ^ k := by
  unfold toWhole at h
  split at h
  · split at h <;> cases h
    exact embed_zpow ..
  split at h
  · cases h
  split at h
  · obtain ⟨_, a, rfl⟩ := gives_bind.1 h
    conv => rhs; rw [show k = -(k.natAbs : Int) by omega, Field.zpow_neg, Field.zpow_natCast]
    rw [value_raised, inverted_value a]
    induction k.natAbs <;> simp only [Semiring.pow_zero, Semiring.pow_succ, Field.inv_one, Field.inv_mul, *]
  · cases h; rw [value_raised, ← Field.zpow_natCast]; congr 1; omega

/-- exp(x + k·log s) is sᵏ·exp x, for a positive s. -/
def expOf (h : L) : Form w L → Fork w L (Form w L)
  | .add c x rest => do
    let plain : Fork w L (Form w L) := pure ((cons c x (.number 0)).exponential h)
    let first ← match x with
      | .log _ s => if c.den = 1 then either above s (fun _ => toWhole s c.num) fun _ => plain else plain
      | _ => plain
    return first.times (← expOf h rest)
  | x => pure (x.exponential h)

theorem expOf_value {lawful : L} (h : (expOf lawful F).Gives θ G) : G.value θ = Exp.exp (F.value θ) := by
  have laws := θ.laws lawful
  induction F generalizing G
  case add c x rest _ ih =>
    have plain : ((cons c x (.number 0)).exponential lawful).value θ = Exp.exp (embed c * x.value θ) := by
      rw [value_exponential, value_cons, value, embed_zero, Semiring.add_zero]
    have finish {t : Fork w L (Form w L)} (first : ∀ H, t.Gives θ H → H.value θ = Exp.exp (embed c * x.value θ))
        (h : (t >>= fun first => do return first.times (← expOf lawful rest)).Gives θ G) :
        G.value θ = Exp.exp ((Form.add c x rest).value θ) := by
      obtain ⟨_, a, h⟩ := gives_bind.1 h
      obtain ⟨_, b, rfl⟩ := gives_bind.1 h
      rw [value_times, first _ a, ih b, value, laws.exp_add]
    unfold expOf at h
    dsimp only at h
    split at h
    split at h
    · rename_i whole
      refine finish (fun H h => ?_) h
      obtain ⟨positive, h⟩ | ⟨-, rfl⟩ := either_gives h
      · rw [toWhole_value h, ← exp_whole laws (above_iff.1 positive), show (c.num : Rat) = c from Rat.ext rfl whole.symm]; rfl
      · exact plain
    all_goals exact finish (t := pure _) (fun _ h => gives_pure.1 h ▸ plain) h
  all_goals cases h; exact value_exponential _

def logOf (h : L) (F : Form w L) : Fork w L (Form w L) := either above F (fun _ => pure (F.logarithm h)) fun _ => pure (.number 0)

theorem logOf_value {lawful : L} (h : (logOf lawful F).Gives θ G) : G.value θ = Exp.log (F.value θ) := by
  obtain ⟨-, rfl⟩ | ⟨k, rfl⟩ := either_gives h
  · exact value_logarithm _
  · rw [(θ.laws lawful).log_undefined _ (Std.not_lt.1 (mt above_iff.2 k))]; exact embed_zero

def asWhole : Form w L → Option Int
  | .number q => if q.den = 1 then some q.num else none
  | _ => none

def powerOf (F G : Form w L) : Fork w L (Form w L) :=
  match asWhole G with
  | some k => toWhole F k
  | none => if h : L then
      either above F (fun _ => expOf h (G.times (F.logarithm h))) fun _ =>
        if G matches .number _ then pure (.number 0)
        else either (ofNumber 0) F (fun _ => either (ofNumber 0) G (fun _ => pure (.number 1)) fun _ => pure (.number 0)) fun _ => stuck
    else stuck

theorem power_whole (x : K) (k : Int) : power x (embed k) = x ^ k := by
  have whole : ∃ j : Int, (embed k : K) = embed j := ⟨k, rfl⟩
  rw [power, dif_pos whole, ← Rat.intCast_inj.1 (embed_inj.1 whole.choose_spec)]

theorem powerOf_value {H} (h : (powerOf F G).Gives θ H) : H.value θ = power (F.value θ) (G.value θ) := by
  have zero {x : K} : (ofNumber 0).Hold x ↔ x = 0 := by simp [Hold, ofNumber]
  unfold powerOf at h
  split at h
  · rename_i k e
    unfold asWhole at e
    split at e
    · split at e <;> cases e
      rw [toWhole_value h, ← power_whole]; congr 2; exact Rat.ext rfl (Eq.symm ‹_›)
    · cases e
  rename_i fraction
  split at h
  case isFalse => cases h
  rename_i lawful
  obtain ⟨positive, h⟩ | ⟨small, h⟩ := either_gives h
  · rw [expOf_value h, value_times, value_logarithm]
    by_cases whole : ∃ k : Int, G.value θ = embed k
    · obtain ⟨k, e⟩ := whole; rw [e, power_whole, exp_whole (θ.laws lawful) (above_iff.1 positive)]
    · rw [power, dif_neg whole, if_pos (above_iff.1 positive)]
  have nothing (whole : ¬∃ k : Int, G.value θ = embed k) : (embed 0 : K) = power (F.value θ) (G.value θ) := by
    rw [power, dif_neg whole, if_neg (mt above_iff.2 small), embed_zero]
  by_cases written : ∃ q, G = .number q
  · obtain ⟨q, rfl⟩ := written
    cases h
    exact nothing fun ⟨k, e⟩ => by simp [asWhole, embed_inj.1 e] at fraction
  rw [if_neg (by split; exact (written ⟨_, rfl⟩).elim; nofun)] at h
  obtain ⟨base, h⟩ | ⟨-, ⟨⟩⟩ := either_gives h
  obtain ⟨e, rfl⟩ | ⟨ne, rfl⟩ := either_gives h
  · rw [zero.1 e, ← embed_zero, show (0 : Rat) = (0 : Int) from rfl, power_whole, Field.zpow_zero]; exact embed_one
  by_cases whole : ∃ k : Int, G.value θ = embed k
  · obtain ⟨k, e⟩ := whole
    have ne : k ≠ 0 := fun h => ne (zero.2 (by rw [e, h]; exact embed_zero))
    rw [e, power_whole, zero.1 base, value, embed_zero]
    obtain ⟨_ | n, rfl | rfl⟩ := k.eq_nat_or_neg <;> first | contradiction |
      simp only [Field.zpow_neg, Field.zpow_natCast, Semiring.pow_succ, Semiring.mul_zero, Field.inv_zero]
  · exact nothing whole

def forEach (g : α → Fork w L (Form w L)) : List α → Fork w L (List (Form w L))
  | [] => pure []
  | a :: rest => do return (← g a) :: (← forEach g rest)

theorem forEach_values {g : α → Fork w L (Form w L)} {xs Fs} (h : (forEach g xs).Gives θ Fs) {value : α → K}
    (each : ∀ a F, (g a).Gives θ F → F.value θ = value a) : Fs.map (·.value θ) = xs.map value := by
  induction xs generalizing Fs with
  | nil => cases h; rfl
  | cons a rest ih =>
    simp only [forEach, gives_bind, gives_pure] at h
    obtain ⟨_, a, _, b, rfl⟩ := h
    simp [each _ _ a, ih b]

def summed (Fs : List (Form w L)) : Form w L := Fs.foldr (fun F sum => sum.plus F) (.number 0)

theorem value_summed (Fs : List (Form w L)) : (summed Fs).value θ = (Fs.map (·.value θ)).sum := by
  induction Fs with
  | nil => exact embed_zero
  | cons F rest ih => rw [summed, List.foldr, value_plus, ← summed, ih, Semiring.add_comm]; rfl

/-! ## Scores -/

/-- An option whose utility is a term. -/
structure Unknown (w : Nat) (L : Bool) where
  utility : Form w L
  (weight mark : Rat)

noncomputable def Unknown.at (θ : Place K w L) (o : Unknown w L) : Seen K := ⟨o.utility.value θ, embed o.weight, embed o.mark⟩

def unfold (x : Fin n → Form w L) (sets : SetName → List (Unknown w L)) (vs : List (Unknown w L)) : Score n → Fork w L (Form w L)
  | .number q => pure (.number q)
  | .outcome i => pure (x i)
  | .utility k => pure ((vs[k]?.map (·.utility)).getD (.number 0))
  | .mark k => pure (.number ((vs[k]?.map (·.mark)).getD 0))
  | .add a b => do return (← unfold x sets vs a).plus (← unfold x sets vs b)
  | .sub a b => do return (← unfold x sets vs a).minus (← unfold x sets vs b)
  | .mul a b => do return (← unfold x sets vs a).times (← unfold x sets vs b)
  | .div a b => do return (← unfold x sets vs a).times (← inverted (← unfold x sets vs b))
  | .pow a b => do powerOf (← unfold x sets vs a) (← unfold x sets vs b)
  | .exp a => do let F ← unfold x sets vs a; if h : L then expOf h F else stuck
  | .log a => do let F ← unfold x sets vs a; if h : L then logOf h F else stuck
  | .max a b => do largest [← unfold x sets vs a, ← unfold x sets vs b]
  | .min a b => do smallest [← unfold x sets vs a, ← unfold x sets vs b]
  | .compare s a b => do indicator s (← unfold x sets vs a) (← unfold x sets vs b)
  | .ite t yes no => do either (ofNumber 0) (← unfold x sets vs t) (fun _ => unfold x sets vs no) fun _ => unfold x sets vs yes
  | .sum s body => do return summed (← forEach (fun o => do return weighed o.weight (← unfold x sets (o :: vs) body)) (sets s))
  | .greatest s body => do largest (← forEach (fun o => unfold x sets (o :: vs) body) (sets s))
  | .least s body => do smallest (← forEach (fun o => unfold x sets (o :: vs) body) (sets s))

theorem unfold_value {x : Fin n → Form w L} {sets} (score : Score n) : ∀ vs F, (unfold x sets vs score).Gives θ F →
    F.value θ = eval ⟨fun s => (sets s).map (·.at θ), fun i => (x i).value θ⟩ (vs.map (·.at θ)) score := by
  induction score <;> intro vs F h <;> simp only [unfold, gives_bind, gives_pure] at h <;> rw [eval]
  case number | outcome => exact h ▸ rfl
  case utility k | mark k => subst h; cases e : vs[k]? <;> simp [e, value, Unknown.at]
  case exp x => obtain ⟨_, a, h⟩ := h; split at h; rw [expOf_value h, x _ _ a]; cases h
  case log x => obtain ⟨_, a, h⟩ := h; split at h; rw [logOf_value h, x _ _ a]; cases h
  case add x y => obtain ⟨_, a, _, b, rfl⟩ := h; rw [value_plus, x _ _ a, y _ _ b]
  case sub x y => obtain ⟨_, a, _, b, rfl⟩ := h; rw [value_minus, x _ _ a, y _ _ b]
  case mul x y => obtain ⟨_, a, _, b, rfl⟩ := h; rw [value_times, x _ _ a, y _ _ b]
  case div x y => obtain ⟨_, a, _, b, _, c, rfl⟩ := h; rw [value_times, inverted_value c, x _ _ a, y _ _ b, Field.div_eq_mul_inv]
  case pow x y => obtain ⟨_, a, _, b, h⟩ := h; rw [powerOf_value h, x _ _ a, y _ _ b]
  case max x y => obtain ⟨_, a, _, b, h⟩ := h; rw [largest_value h, ← x _ _ a, ← y _ _ b]; rfl
  case min x y => obtain ⟨_, a, _, b, h⟩ := h; rw [smallest_value h, ← x _ _ a, ← y _ _ b]; rfl
  case compare x y => obtain ⟨_, a, _, b, h⟩ := h; rw [indicator_value h, x _ _ a, y _ _ b]
  case ite t yes no =>
    obtain ⟨_, a, h⟩ := h
    rw [← t _ _ a]
    obtain ⟨k, h⟩ | ⟨k, h⟩ := either_gives h <;> simp [Hold, ofNumber] at k
    · rw [if_pos k]; exact no _ _ h
    · rw [if_neg k]; exact yes _ _ h
  case sum b body =>
    obtain ⟨Fs, a, rfl⟩ := h
    rw [value_summed, List.map_map, forEach_values a fun o F h => ?_]
    obtain ⟨_, b, rfl⟩ := gives_bind.1 h
    rw [value_weighed, body _ _ b]; rfl
  case greatest body => obtain ⟨_, a, h⟩ := h; rw [largest_value h, forEach_values a fun o => body _, List.map_map]; rfl
  case least body => obtain ⟨_, a, h⟩ := h; rw [smallest_value h, forEach_values a fun o => body _, List.map_map]; rfl

/-- Σ vector·x. -/
def combined (x : Fin n → Form w L) (vector : Point Rat n) : Form w L :=
  (List.finRange n).foldr (fun i sum => if vector i = 0 then sum else sum.plus ((x i).scale (vector i))) (.number 0)

theorem value_combined (x : Fin n → Form w L) (vector) : (combined x vector).value θ = dot vector fun i => (x i).value θ := by
  rw [dot_sum, combined]
  induction List.finRange n with
  | nil => exact embed_zero
  | cons i rest ih =>
    rw [List.foldr, List.map, List.sum_cons, ← ih]; split
    · rename_i e; rw [e, embed_zero, Semiring.zero_mul, AddCommMonoid.zero_add]
    · rw [value_plus, value_scale, Semiring.add_comm]

/-- The terms x are the coordinates of p, and then the values v. -/
def Reads (θ : Place K w L) (x : Fin (d + f) → Form w L) (p : Point K d) (v : Point K f) : Prop :=
  (fun i => (x i).value θ) = p.extend v

variable {x : Fin (d + f) → Form w L} {p : Point K d} {v : Point K f}

def unknown (x : Fin (d + f) → Form w L) (o : Choice d) : Unknown w L := ⟨combined (x <| ·.castAdd f) o.vector, o.weight, o.mark⟩

theorem unknown_at (reads : Reads θ x p v) (o : Choice d) : (unknown x o).at θ = seen p o := by
  simp [unknown, Unknown.at, seen, value_combined, congrFun reads, Point.extend]

def unfoldOn (x : Fin (d + f) → Form w L) (X C : List (Choice d)) (score : Score (d + f)) : Fork w L (Form w L) :=
  let set (name) := (members X C name).map (unknown x)
  unfold x (pick (set .X) (set .A) (set .B) (set .C)) [] score

theorem unfoldOn_value (reads : Reads θ x p v) {X C score} (h : (unfoldOn x X C score).Gives θ F) :
    F.value θ = score.value X C p v [] := by
  rw [unfold_value _ _ _ h, value_eq, scene, List.map_nil, List.map_nil, reads]; congr; funext s
  cases s <;> simp [pick, Function.comp_def, unknown_at reads]

def winnerOf (a b : Form w L) : Fork w L Winner :=
  either above (a.minus b) (fun _ => pure .A) fun _ => either above (b.minus a) (fun _ => pure .B) fun _ => pure .tie

theorem winnerOf_gives {result} (h : (winnerOf F G).Gives θ result) : winner (F.value θ) (G.value θ) = result := by
  have ahead (F G : Form w L) : above.Hold ((F.minus G).value θ) ↔ G.value θ < F.value θ := by
    rw [above_iff, value_minus, OrderedAdd.sub_pos_iff]
  obtain ⟨k, rfl⟩ | ⟨k, h⟩ := either_gives h
  · exact if_pos ((ahead ..).1 k)
  rw [winner, if_neg (mt (ahead ..).2 k)]
  obtain ⟨k, rfl⟩ | ⟨k, rfl⟩ := either_gives h
  · exact if_pos ((ahead ..).1 k)
  · exact if_neg (mt (ahead ..).2 k)

/-- It asks which candidate of each maximum is greatest. -/
def treeFork (x : Fin (d + f) → Form w L) : Tree (d + f) → Fork w L Winner
  | .leaf winner => pure winner
  | .question s term yes no => do either s (← unfoldOn x [] [] term) (fun _ => treeFork x yes) fun _ => treeFork x no

theorem treeFork_gives (reads : Reads θ x p v) {tree winner} (h : (treeFork x tree).Gives θ winner) : tree.follow p v = winner := by
  induction tree with
  | leaf => exact h
  | question s _ _ _ yes no =>
    obtain ⟨_, a, h⟩ := gives_bind.1 h
    rw [Tree.follow, ← unfoldOn_value reads a]
    obtain ⟨k, h⟩ | ⟨k, h⟩ := either_gives h
    · rw [if_pos k]; exact yes h
    · rw [if_neg k]; exact no h

/-! ## Conditions -/

def conditionFork (x : Fin n → Form w L) (yes no : Fork w L α) : Condition n → Fork w L α
  | .sign s vector c => branch s ((combined x vector).shift c) yes no
  | .always => yes
  | .never => no
  | .and a b => conditionFork x (conditionFork x yes no b) no a
  | .or a b => conditionFork x yes (conditionFork x yes no b) a

theorem conditionFork_gives {x : Fin n → Form w L} {c : Condition n} {yes no} {a : α} : (conditionFork x yes no c).Gives θ a ↔
    c.Holds (fun i => (x i).value θ) ∧ yes.Gives θ a ∨ ¬c.Holds (fun i => (x i).value θ) ∧ no.Gives θ a := by
  induction c generalizing yes no
  case sign => rw [conditionFork, gives_branch, value_shift, value_combined]; rfl
  case always | never => simp [conditionFork, Condition.Holds]
  case and b _ p q | or b _ p q =>
    rw [conditionFork, p, q, Condition.Holds]
    by_cases h : b.Holds fun i => (x i).value θ <;> simp [h]

end ExactRetarget.Checker.Linear
