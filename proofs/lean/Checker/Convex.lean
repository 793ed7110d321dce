import Checker.Shape

/-! # A score by rank, with a convex L: a set of weight s gets at most L(W) − L(W − s), and at least L(s) − L(0) -/

namespace ExactRetarget.Checker.Convex

open Spec Shape Classical
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] {w : Nat} {α : Type}

/-- On the numbers from 0 up, it has a line below it through each of its points. -/
def Supported (L : K → K) : Prop := ∀ x, 0 ≤ x → ∃ g, ∀ y, 0 ≤ y → L x + g * (y - x) ≤ L y

/-- An option, with whatever else a test may read. -/
structure Item (K α : Type) where
  (utility weight : K)
  option : α

/-- Σ weight·g over the options that pass the test. -/
noncomputable def over (C : List (Item K α)) (test : Item K α → Prop) (g : Item K α → K := fun _ => 1) : K :=
  (C.map fun o => if test o then o.weight * g o else 0).sum

noncomputable def slope (C : List (Item K α)) (L : K → K) (o : Item K α) : K :=
  (L (over C (·.utility ≤ o.utility)) - L (over C (·.utility < o.utility))) / over C (·.utility = o.utility)

variable {C : List (Item K α)} {p q : Item K α → Prop} {g h : Item K α → K} {L : K → K}

theorem over_congr (same : ∀ o ∈ C, p o ↔ q o) : over C p g = over C q g :=
  congrArg _ (List.map_congr_left fun o m => by simp only [same o m])

theorem over_none : over C (fun _ => False) g = 0 := by
  induction C <;> simp_all [over, Semiring.add_zero]

theorem over_level (C : List (Item K α)) (x : K) (g) : over C (·.utility ≤ x) g = over C (·.utility < x) g + over C (·.utility = x) g := by
  induction C <;> simp only [over, List.map, List.sum_cons, List.sum_nil] at * <;> grind

theorem over_constant {c} (same : ∀ o, p o → g o = c) : over C p g = over C p * c := by
  induction C with
  | nil => exact (Semiring.zero_mul _).symm
  | cons o _ ih => have := same o; clear same; simp only [over, List.map, List.sum_cons] at *; grind

theorem sum_le {xs : List α} {g h : α → K} (le : ∀ o ∈ xs, g o ≤ h o) : (xs.map g).sum ≤ (xs.map h).sum := by
  induction xs with
  | nil => exact Std.le_refl _
  | cons o _ ih => rw [List.forall_mem_cons] at le; exact OrderedAdd.add_le_add le.1 (ih le.2)

theorem over_le (each : ∀ o ∈ C, 0 ≤ o.weight * g o) (inside : ∀ o, p o → q o) : over C p g ≤ over C q g :=
  sum_le fun o m => by have := each o m; have := inside o; clear each inside; grind

theorem telescopes (C : List (Item K α)) (L : K → K) : over C (fun _ => True) (slope C L) = L (over C fun _ => True) - L 0 := by
  suffices ∀ n (p : Item K α → Prop), C.countP (p ·) < n → (∀ a b, a.utility ≤ b.utility → p b → p a) →
      over C p (slope C L) = L (over C p) - L 0 from this _ _ (Nat.lt_succ_self _) fun _ _ _ => id
  intro n
  induction n with
  | zero => nofun
  | succ n ih =>
    intro p few closed
    by_cases none : C.filter (p ·) = []
    · have same (o) (m : o ∈ C) : p o ↔ False := by simpa using List.filter_eq_nil_iff.1 none o m
      rw [over_congr same, over_congr same, over_none, over_none, AddCommGroup.sub_self]
    obtain ⟨top, m, e⟩ := greatest_attained none (·.utility)
    obtain ⟨m, passes⟩ := List.mem_filter.1 m
    have passes := of_decide_eq_true passes
    have same (o) (m : o ∈ C) : p o ↔ o.utility ≤ top.utility :=
      ⟨fun h => e ▸ le_greatest (List.mem_filter.2 ⟨m, decide_eq_true h⟩) (·.utility), (closed _ _ · passes)⟩
    have lower := ih (·.utility < top.utility) (by
      obtain ⟨s, t, rfl⟩ := List.append_of_mem m
      have less (xs : List (Item K α)) : xs.countP (·.utility < top.utility) ≤ xs.countP (p ·) :=
        List.countP_mono_left fun o _ h => decide_eq_true (closed _ _ (Std.le_of_lt (of_decide_eq_true h)) passes)
      have := less s; have := less t
      simp only [List.countP_append, List.countP_cons, passes, Std.lt_irrefl, decide_true, decide_false, if_true, Bool.false_eq_true, if_false] at few ⊢
      omega) fun _ _ => Std.lt_of_le_of_lt
    rw [over_congr same, over_congr same, over_level, lower, over_constant (g := slope C L) (c := slope C L top) fun o e => by simp only [slope, e],
      slope, over_level]
    generalize over C (·.utility = top.utility) = level, over C (·.utility < top.utility) = below
    by_cases zero : level = 0
    · rw [zero, Semiring.zero_mul, Semiring.add_zero, Semiring.add_zero]
    · have := Field.mul_inv_cancel zero
      rw [Field.div_eq_mul_inv]; clear ih lower same closed few e; grind

variable (weights : ∀ o ∈ C, 0 ≤ o.weight)
include weights

theorem weight_le (inside : ∀ o, p o → q o) : over C p ≤ over C q := over_le (fun o m => by rw [Semiring.mul_one]; exact weights o m) inside

theorem weight_nonneg : 0 ≤ over C p := over_none (C := C) (g := fun _ => 1) ▸ weight_le weights nofun

theorem rising_bounds (rises : ∀ x y, 0 ≤ x → x ≤ y → L x ≤ L y) (p) :
    0 ≤ over C p (slope C L) ∧ over C p (slope C L) ≤ L (over C fun _ => True) - L 0 := by
  have each (o) (m : o ∈ C) : 0 ≤ o.weight * slope C L o := by
    rw [slope, Field.div_eq_mul_inv]
    exact OrderedRing.mul_nonneg (weights o m) (OrderedRing.mul_nonneg
      (OrderedAdd.sub_nonneg_iff.2 (rises _ _ (weight_nonneg weights) (weight_le weights fun _ => Std.le_of_lt)))
      (Field.IsOrdered.inv_nonneg_iff.2 (weight_nonneg weights)))
  exact ⟨over_none (C := C) (g := slope C L) ▸ over_le each nofun, telescopes C L ▸ over_le each fun _ _ => trivial⟩

/-- L is a line through its point at c, plus a part that rises after c, less a part that rises up to c. -/
theorem bounds (convex : Supported L) {c : K} (low : 0 ≤ c) (high : c ≤ over C fun _ => True) (p) : ∃ g,
    g * over C p - (L 0 - L c + g * c) ≤ over C p (slope C L) ∧
      over C p (slope C L) ≤ g * over C p + (L (over C fun _ => True) - L c - g * (over C (fun _ => True) - c)) := by
  obtain ⟨g, below⟩ := convex c low
  let D (t : K) := L t - L c - g * (t - c)
  have zero : D c = 0 := by simp only [D]; clear below weights; grind
  have nonneg (t) (h : 0 ≤ t) : 0 ≤ D t := by have := below t h; simp only [D]; clear below zero weights; grind
  have away (s t) (hs : 0 ≤ s) (ht : 0 ≤ t) (between : c ≤ s ∧ s ≤ t ∨ t ≤ s ∧ s ≤ c) : D s ≤ D t := by
    obtain ⟨k, line⟩ := convex s hs
    have a : D s + (k - g) * (t - s) ≤ D t := by have := line t ht; simp only [D]; clear line below nonneg zero between weights; grind
    have b : D s + (g - k) * (s - c) ≤ 0 := by have := line c low; simp only [D]; clear line below nonneg zero between a weights; grind
    have := nonneg t ht
    have : 0 ≤ (k - g) * (t - s) ∨ 0 ≤ (g - k) * (s - c) := by
      clear a b line below nonneg zero weights
      rcases Std.le_total (a := g) (b := k) with h | h <;> rcases between with h' | h'
      · exact .inl (OrderedRing.mul_nonneg (by grind) (by grind))
      · exact .inr (OrderedRing.mul_nonneg_of_nonpos_of_nonpos (by grind) (by grind))
      · exact .inr (OrderedRing.mul_nonneg (by grind) (by grind))
      · exact .inl (OrderedRing.mul_nonneg_of_nonpos_of_nonpos (by grind) (by grind))
    generalize (k - g) * (t - s) = x, (g - k) * (s - c) = y, D s = u, D t = z at *
    clear line below nonneg zero between weights; grind
  let H (t : K) := if t ≤ c then 0 else D t
  let N (t : K) := if t ≤ c then -D t else 0
  have right := rising_bounds (L := H) weights (p := p) fun x y hx le => by
    have a := away x y hx (Std.le_trans hx le); have b := nonneg y (Std.le_trans hx le)
    simp only [H]; generalize D x = u, D y = z at a b; clear away nonneg below zero weights; grind
  have left := rising_bounds (L := N) weights (p := p) fun x y hx le => by
    have a := away y x (Std.le_trans hx le) hx; have b := nonneg x hx
    simp only [N]; generalize D x = u, D y = z at a b; clear away nonneg below zero weights; grind
  have whole (t) : L t = L c + g * (t - c) + H t - N t := by simp only [H, N, D]; clear away nonneg below zero weights left right; grind
  have parts (o) (m : o ∈ C) : o.weight * slope C L o = o.weight * (g + slope C H o - slope C N o) := by
    by_cases none : o.weight = 0
    · rw [none, Semiring.zero_mul, Semiring.zero_mul]
    have := Field.mul_inv_cancel (Std.ne_of_lt (a := 0) (b := over C (·.utility = o.utility)) (sum_positive m
      (by rw [if_pos rfl, Semiring.mul_one]; exact Std.lt_of_le_of_ne (weights o m) (Ne.symm none))
      fun a m => by split; rw [Semiring.mul_one]; exact weights a m; exact Std.le_refl _)).symm
    simp only [slope, Field.div_eq_mul_inv, over_level]
    generalize over C (·.utility = o.utility) = level, over C (·.utility < o.utility) = under at this
    rw [whole (under + level), whole under]
    generalize level⁻¹ = inverse, H (under + level) = a, H under = b, N (under + level) = x, N under = y at this
    clear away nonneg below zero weights left right whole; grind
  have total : over C p (slope C L) = g * over C p + over C p (slope C H) - over C p (slope C N) := by
    generalize slope C L = a, slope C H = b, slope C N = e at parts
    clear away nonneg below zero weights left right whole high
    induction C with
    | nil => simp only [over, List.map, List.sum_nil]; grind
    | cons o _ ih =>
      have := ih fun o m => parts o (List.mem_cons_of_mem _ m); have := parts o List.mem_cons_self
      clear ih parts; simp only [over, List.map, List.sum_cons] at *; grind
  have ends : H (over C fun _ => True) = D (over C fun _ => True) ∧ H 0 = 0 ∧ N (over C fun _ => True) = 0 ∧ N 0 = -D 0 := by
    simp only [H, N, if_pos low]
    by_cases e : (over C fun _ => True) ≤ c
    · simp [Std.le_antisymm e high, zero, AddCommGroup.neg_zero]
    · simp [e]
  rw [ends.1, ends.2.1] at right
  rw [ends.2.2.1, ends.2.2.2] at left
  refine ⟨g, ?_⟩
  rw [total]
  generalize over C p (slope C H) = x, over C p (slope C N) = y at left right
  simp only [D] at left right
  clear away nonneg below zero weights whole parts total ends; grind

theorem at_most (convex : Supported L) (p) : over C p (slope C L) ≤ L (over C fun _ => True) - L (over C (fun _ => True) - over C p) := by
  have := weight_nonneg weights (p := p)
  obtain ⟨g, -, h⟩ := bounds weights convex (c := over C (fun _ => True) - over C p)
    (OrderedAdd.sub_nonneg_iff.2 (weight_le weights fun _ _ => trivial)) (by clear weights; grind) p
  clear weights; grind

theorem at_least (convex : Supported L) (p) : L (over C p) - L 0 ≤ over C p (slope C L) := by
  obtain ⟨g, h, -⟩ := bounds weights convex (weight_nonneg weights (p := p)) (weight_le weights fun _ _ => trivial) p
  clear weights; grind

omit weights

/-! ## Convex functions, as a score writes them -/

inductive Curve
  | weight | number (q : Rat) | add (a b : Curve) | max (a b : Curve) | scale (c : Rat) (a : Curve) | pow (a : Curve) (n : Nat)

namespace Curve

noncomputable def value (x : K) : Curve → K
  | weight => x
  | number q => embed q
  | add a b => a.value x + b.value x
  | max a b => greatest [a.value x, b.value x]
  | scale c a => embed c * a.value x
  | pow a n => a.value x ^ n

def on (x : Rat) : Curve → Rat
  | weight => x
  | number q => q
  | add a b => a.on x + b.on x
  | max a b => if a.on x < b.on x then b.on x else a.on x
  | scale c a => c * a.on x
  | pow a n => a.on x ^ n

theorem value_embed (x : Rat) (a : Curve) : a.value (embed x : K) = embed (a.on x) := by
  have raised (q : Rat) (n : Nat) : (embed (q ^ n) : K) = embed q ^ n := Field.NormNum.ofRat_npow q n
  induction a <;> simp only [value, on, embed_add, embed_mul, greatest, List.foldl, embed_lt, apply_ite (embed (K := K)), *]

def nonneg : Curve → Bool
  | weight => true
  | number q => 0 ≤ q
  | add a b => a.nonneg && b.nonneg
  | max a b => a.nonneg || b.nonneg
  | scale c a => 0 ≤ c && a.nonneg
  | pow a _ => a.nonneg

def convex : Curve → Bool
  | weight | number _ => true
  | add a b | max a b => a.convex && b.convex
  | scale c a => 0 ≤ c && a.convex
  | pow a _ => a.nonneg && a.convex

theorem embed_nonneg {q : Rat} (h : 0 ≤ q) : (0 : K) ≤ embed q := embed_zero (K := K) ▸ embed_le.2 h

theorem nonneg_sound {a : Curve} (h : a.nonneg) {x : K} (low : 0 ≤ x) : 0 ≤ a.value x := by
  induction a <;> simp only [nonneg, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq] at h <;> simp only [value, greatest, List.foldl]
  case weight => exact low
  case number => exact embed_nonneg h
  case add | max => grind
  case scale a => exact OrderedRing.mul_nonneg (embed_nonneg h.1) (a h.2)
  case pow a => exact (pow_rises (a h) (Std.le_refl _) _).1

theorem tangent {x : K} (low : 0 ≤ x) (n : Nat) : ∃ m, 0 ≤ m ∧ ∀ y, 0 ≤ y → x ^ n + m * (y - x) ≤ y ^ n := by
  induction n with
  | zero => exact ⟨0, Std.le_refl _, fun y _ => by simp only [Semiring.pow_zero]; grind⟩
  | succ n ih =>
    obtain ⟨m, positive, line⟩ := ih
    have a := (pow_rises low (Std.le_refl _) n).1
    have b := OrderedRing.mul_nonneg positive low
    refine ⟨x ^ n + m * x, by clear line; grind, fun y h => ?_⟩
    have c := OrderedRing.mul_le_mul_of_nonneg_right (line y h) h
    have e := OrderedRing.mul_nonneg positive (square_nonneg (y - x))
    simp only [Semiring.pow_succ]
    generalize x ^ n = u, y ^ n = z at c
    clear line a b; grind

theorem convex_sound {a : Curve} (h : a.convex) : Supported (a.value (K := K)) := by
  intro x low
  induction a <;> simp only [convex, Bool.and_eq_true, decide_eq_true_eq] at h <;> simp only [value, greatest, List.foldl]
  case weight => exact ⟨1, by grind⟩
  case number => exact ⟨0, by grind⟩
  case add a b =>
    obtain ⟨g, a⟩ := a h.1; obtain ⟨k, b⟩ := b h.2
    exact ⟨g + k, fun y h => by have := OrderedAdd.add_le_add (a y h) (b y h); grind only⟩
  case max first second =>
    obtain ⟨g, a⟩ := first h.1; obtain ⟨k, b⟩ := second h.2
    split
    · exact ⟨k, fun y h => Std.le_trans (b y h) (by clear a b first second; grind)⟩
    · exact ⟨g, fun y h => Std.le_trans (a y h) (by clear a b first second; grind)⟩
  case scale c _ ih =>
    obtain ⟨g, a⟩ := ih h.2
    exact ⟨embed c * g, fun y low => by
      rw [Semiring.mul_assoc, ← Semiring.left_distrib]; exact OrderedRing.mul_le_mul_of_nonneg_left (a y low) (embed_nonneg h.1)⟩
  case pow n ih =>
    obtain ⟨g, a⟩ := ih h.2
    obtain ⟨m, positive, line⟩ := tangent (nonneg_sound h.1 low) n
    refine ⟨m * g, fun y low => Std.le_trans ?_ (line _ (nonneg_sound h.1 low))⟩
    have := OrderedRing.mul_le_mul_of_nonneg_left (a y low) positive
    clear line a ih; grind

end Curve

/-- The weight of the options of C that compare so with the one that is being visited. -/
def isLevel (s : Signs) (x : Score w) : Bool :=
  x = .sum .C (.compare s (.utility 0) (.utility 1)) || x = .sum .C (.compare s.flip (.utility 1) (.utility 0))

/-- Its value, if it is made of numbers and of C's weight W. -/
def constant (W : Rat) : Score w → Option Rat
  | .number q => some q
  | .sum .C (.number q) => some (W * q)
  | .add x y => do some ((← constant W x) + (← constant W y))
  | .sub x y => do some ((← constant W x) - (← constant W y))
  | .mul x y => do some ((← constant W x) * (← constant W y))
  | .div x y => do some ((← constant W x) / (← constant W y))
  | _ => none

/-- The L of which it is L(level s). -/
def curve (W : Rat) (s : Signs) (x : Score w) : Option Curve :=
  if isLevel s x then some .weight else ((constant W x).map .number).orElse fun _ => match x with
    | .add x y => do some (.add (← curve W s x) (← curve W s y))
    | .max x y => do some (.max (← curve W s x) (← curve W s y))
    | .sub x y => do some (.add (← curve W s x) (.number (-(← constant W y))))
    | .mul x y => do some (.scale (← constant W y) (← curve W s x))
    | .div x y => do some (.scale (1 / (← constant W y)) (← curve W s x))
    | .pow x y => do some (.pow (← curve W s x) (← natural y))
    | _ => none

deriving instance DecidableEq for Curve

/-- The convex L, if the score is by rank. -/
def byRank (W : Rat) : Score w → Option Curve
  | .sum .X (.div (.sub upper lower) level) => (curve W ⟨true, true, false⟩ upper).filter fun L =>
    L.convex && curve W ⟨true, false, false⟩ lower = some L && isLevel ⟨false, true, false⟩ level
  | _ => none

variable [Exp K] {E : Scene K w} {W : Rat} {x : Score w} {C : List (Item K α)} {see : Item K α → Seen K} {o : Item K α}
  (sees : E.sets .C = C.map see ∧ ∀ o, (see o).utility = o.utility ∧ (see o).weight = o.weight)
include sees

theorem eval_level {s} (h : isLevel s x) : eval E [see o] x = over C fun a => s.Hold (a.utility - o.utility) := by
  simp only [isLevel, Bool.or_eq_true, decide_eq_true_eq] at h
  have turned (a b : K) : s.flip.Hold (b - a) ↔ s.Hold (a - b) := by clear h sees; grind [Signs.Hold, Signs.flip]
  rcases h with rfl | rfl <;> rw [eval, sees.1, List.map_map] <;> refine congrArg List.sum (List.map_congr_left fun a _ => ?_) <;>
    by_cases h : s.Hold (a.utility - o.utility) <;> simp [eval, sees.2, turned, h, Semiring.mul_zero]

variable (total : (over C fun _ => True) = embed W)
include total

theorem eval_constant {q} (h : constant W x = some q) (vs) : eval E vs x = embed q := by
  fun_induction constant W x generalizing q <;>
    simp only [Option.bind_eq_bind, Option.bind_eq_some_iff, Option.some.injEq, reduceCtorEq] at h
  case case1 => exact h ▸ rfl
  case case2 c => rw [← h, embed_mul, ← total, ← over_constant (g := fun _ => embed c) fun _ _ => rfl]; simp [over, eval, sees.1, sees.2, Function.comp_def]
  all_goals rename_i x y; obtain ⟨_, a, _, b, rfl⟩ := h; simp only [eval, x a, y b, embed_add, embed_sub, embed_mul, embed_div]

theorem eval_curve {s L} (h : curve W s x = some L) :
    eval E [see o] x = L.value (over C fun a => s.Hold (a.utility - o.utility)) := by
  induction x generalizing L <;> unfold curve at h <;> split at h
  all_goals first | (cases h; exact eval_level sees ‹_›) | skip
  all_goals
    rw [Option.orElse_eq_or, Option.or_eq_some_iff, Option.map_eq_some_iff] at h
    obtain ⟨_, h, rfl⟩ | ⟨-, h⟩ := h
    exact eval_constant sees total h _
    simp only [Option.bind_eq_bind, Option.bind_eq_some_iff, Option.some.injEq, reduceCtorEq] at h
  case add x y _ | max x y _ => obtain ⟨_, a, _, b, rfl⟩ := h; rw [eval, x a, y b]; rfl
  case sub x _ _ =>
    obtain ⟨_, a, _, b, rfl⟩ := h
    simp only [eval, x a, eval_constant sees total b, Curve.value, embed_neg, AddCommGroup.sub_eq_add_neg]
  case mul x _ _ => obtain ⟨_, b, _, a, rfl⟩ := h; rw [eval, x a, eval_constant sees total b, CommSemiring.mul_comm]; rfl
  case div x _ _ =>
    obtain ⟨_, b, _, a, rfl⟩ := h
    rw [eval, x a, eval_constant sees total b, Curve.value, embed_div, embed_one, Field.div_eq_mul_inv, Field.div_eq_mul_inv, Semiring.one_mul,
      CommSemiring.mul_comm]
  case pow x _ _ => obtain ⟨_, a, _, b, rfl⟩ := h; rw [eval, power_natural b, x a]; rfl

theorem eval_byRank {L} {X : List (Item K α)} (h : byRank W x = some L) (side : E.sets .X = X.map see) :
    L.convex ∧ eval E [] x = (X.map fun o => o.weight * slope C L.value o).sum := by
  unfold byRank at h
  split at h
  case h_2 => cases h
  simp only [Option.filter_eq_some_iff, Bool.and_eq_true, decide_eq_true_eq] at h
  rw [eval, side, List.map_map]
  refine ⟨h.2.1.1, congrArg List.sum (List.map_congr_left fun o _ => ?_)⟩
  rw [Function.comp, (sees.2 o).2, eval, eval, eval_curve sees total h.1, eval_curve sees total h.2.1.2, eval_level sees h.2.2, slope]
  clear h total sees
  rw [over_congr (q := (·.utility ≤ o.utility)) (p := fun _ => Signs.Hold ⟨true, true, false⟩ _),
    over_congr (q := (·.utility < o.utility)) (p := fun _ => Signs.Hold ⟨true, false, false⟩ _),
    over_congr (q := (·.utility = o.utility)) (p := fun _ => Signs.Hold ⟨false, true, false⟩ _)] <;> grind [Signs.Hold]

end ExactRetarget.Checker.Convex
