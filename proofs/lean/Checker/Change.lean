import Checker.Shape

/-! # Whether one score, in one scene, is below another score in another -/

namespace ExactRetarget.Checker.Shape

open Spec Signs
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] {w : Nat}

def Inside (xs ys : List (Seen K)) : Prop := ∃ rest, (xs ++ rest).Perm ys

omit [OrderedField K] in
theorem Inside.mem {xs ys : List (Seen K)} (h : Inside xs ys) {o} (m : o ∈ xs) : o ∈ ys :=
  h.elim fun _ p => p.subset (List.mem_append_left _ m)

/-- Utilities are negated for a rule about the worst options. -/
def facing (up : Bool) (x : K) : K := if up then x else -x

noncomputable def best (up : Bool) (xs : List (Seen K)) : K := greatest (xs.map fun o => facing up o.utility)

/-- How a second scene relates to a first. -/
structure Link (w : Nat) where
  (inside around : SetName → SetName → Bool)
  keeps : Fin w → Bool
  reached : Bool → SetName → SetName → Bool

structure Link.Joins (L : Link w) (E F : Scene K w) : Prop where
  inside : ∀ s t, L.inside s t → Inside (E.sets s) (F.sets t)
  around : ∀ s t, L.around s t → Inside (F.sets t) (E.sets s)
  keeps : ∀ i, L.keeps i → F.coordinate i = E.coordinate i
  reached : ∀ up s t, L.reached up s t → best up (E.sets s) ≤ best up (F.sets t)

def Link.sets (L : Link w) (s t : SetName) : Signs := weak (L.inside s t) (L.around s t)

def Link.still : Link w := ⟨fun s t => t = s ∨ t = .C, fun s t => s = t ∨ s = .C, fun _ => true, fun _ _ _ => false⟩

def unchanged (same : Bool) : Signs := weak same same

/-- The change in a comparison, from that in the difference of its operands. -/
def compared (s t gap : Signs) : Signs :=
  if gap.isZero then weak (s.within t) (t.within s)
  else if s = t ∧ !s.negative ∧ s.positive then gap.orZero
  else if s = t ∧ s.negative ∧ !s.positive then gap.flip.orZero else any

def logged (positive : Bool) (gap : Signs) : Signs := if positive then gap.orZero else unchanged gap.isZero

/-- Whether a test may turn on (+) or off (−). One that is never negative turns on only by rising. -/
def turning (before after gap : Signs) : Signs :=
  if gap.isZero || !before.negative && !after.negative then gap.orZero else any

/-- The signs of the second's value minus the first's. -/
def change (G : Given w) (signs : Score w → Signs) (L : Link w) : Score w → Score w → Signs
  | .number p, .number q => ofNumber (q - p)
  | .outcome i, .outcome j => unchanged (i = j ∧ L.keeps i)
  | .utility i, .utility j | .mark i, .mark j => unchanged (i = j)
  | .add x y, .add x' y' => (change G signs L x x').plus (change G signs L y y')
  | .sub x y, .sub x' y' => (change G signs L x x').plus (change G signs L y y').flip
  | .mul x y, .mul x' y' => ((change G signs L x x').times (signs y')).plus ((signs x).times (change G signs L y y'))
  | .div x y, .div x' y' =>
    let dy := change G signs L y y'
    let inverse := if dy.isZero then unchanged true else if (signs y).isPositive ∧ (signs y').isPositive then dy.flip else any
    ((change G signs L x x').times (signs y')).plus ((signs x).times inverse)
  | .pow x y, .pow x' y' =>
    let dx := change G signs L x x'
    if y = y' ∧ (G.lawful ∧ isRoot y ∨ (natural y).isSome ∧ !(signs x).negative ∧ !(signs x').negative) then dx.orZero
    else unchanged (dx.isZero && (change G signs L y y').isZero)
  | .exp x, .exp x' => if G.lawful then (change G signs L x x').orZero else any
  | .log x, .log x' => logged (G.lawful && (signs x).isPositive && (signs x').isPositive) (change G signs L x x')
  | .max x y, .max x' y' | .min x y, .min x' y' => ((change G signs L x x').union (change G signs L y y')).orZero
  | .compare s x y, .compare t x' y' => compared s t ((change G signs L x x').plus (change G signs L y y').flip)
  | .ite t x y, .ite t' x' y' =>
    let turns := turning (signs t) (signs t') (change G signs L t t')
    ((change G signs L x x').union (change G signs L y y')).plus (turns.times ((signs x).plus (signs y).flip))
  | .sum s x, .sum t x' => (above.times (change G signs L x x')).orZero.plus
    (if (L.sets s t).isZero then unchanged true else (L.sets s t).times (above.times (signs x')).orZero)
  | .greatest s x, .greatest t x' => ((change G signs L x x').orZero.plus (L.sets s t)).meet
    (weak (x = .utility 0 ∧ x' = .utility 0 ∧ L.reached true s t) false)
  | .least s x, .least t x' => (((change G signs L x x').flip.orZero.plus (L.sets s t)).meet
    (weak (x = .utility 0 ∧ x' = .utility 0 ∧ L.reached false s t) false)).flip
  | x, y => (signs y).plus (signs x).flip

theorem hold_unchanged {same : Bool} {x y : K} (h : same → y = x) : (unchanged same).Hold (y - x) :=
  hold_weak (by grind) (by grind)

theorem hold_monotone {s : Signs} {x y a b : K} (h : s.Hold (y - x)) (up : x ≤ y → a ≤ b) (down : y ≤ x → b ≤ a) :
    s.orZero.Hold (b - a) := by
  have := h.nonneg; have := h.nonpos; clear h
  simp only [hold_iff, orZero]; grind

open Classical in
theorem hold_compared {s t gap : Signs} {x y : K} (h : gap.Hold (y - x)) :
    (compared s t gap).Hold ((if t.Hold y then 1 else 0) - (if s.Hold x then 1 else 0 : K)) := by
  have one : (0 : K) < 1 := OrderedRing.zero_lt_one
  have mono {p q : Prop} (h : p → q) : (if p then 1 else 0 : K) ≤ if q then 1 else 0 := by grind
  unfold compared
  split
  · rw [h.eq ‹_›]
    exact hold_weak (fun e => OrderedAdd.sub_nonneg_iff.2 (mono (·.within e)))
      fun e => by have := mono (p := t.Hold x) (·.within e); generalize ite (t.Hold x) (1 : K) 0 = a at *; clear mono h; grind
  split
  · obtain ⟨rfl, _, _⟩ := ‹_ ∧ _›
    exact hold_monotone h (fun _ => mono (by clear h mono; grind [Hold])) fun _ => mono (by clear h mono; grind [Hold])
  split
  · obtain ⟨rfl, _, _⟩ := ‹s = t ∧ s.negative ∧ _›
    exact hold_monotone (x := y) (y := x) (h.flip.cast (by clear h mono; grind))
      (fun _ => mono (by clear h mono; grind [Hold])) fun _ => mono (by clear h mono; grind [Hold])
  · exact hold_any

open Classical in
theorem hold_turning {before after gap : Signs} {x y : K} (hx : before.Hold x) (hy : after.Hold y) (h : gap.Hold (y - x)) :
    (turning before after gap).Hold ((if y = 0 then 0 else 1) - (if x = 0 then 0 else 1 : K)) := by
  have one : (0 : K) < 1 := OrderedRing.zero_lt_one
  unfold turning; split
  case isFalse => exact hold_any
  rename_i known
  simp only [Bool.or_eq_true, Bool.and_eq_true, Bool.not_eq_true'] at known
  have : y = x ∨ 0 ≤ x ∧ 0 ≤ y := known.imp h.eq fun k => ⟨hx.nonneg k.1, hy.nonneg k.2⟩
  refine hold_monotone h ?_ ?_ <;> clear hx hy h known <;> grind

theorem hold_max {s t : Signs} {x y x' y' : K} (h : s.Hold (x' - x)) (k : t.Hold (y' - y)) :
    (s.union t).orZero.Hold (greatest [x', y'] - greatest [x, y]) :=
  greatest_change (xs := [(x, x'), (y, y')]) (g := (·.1)) (h := (·.2)) (by simp) (by simpa using ⟨h.left, k.right⟩)

variable {xs ys : List (Seen K)} {a b : Bool}

theorem greatest_sets (hx : xs ≠ []) (hy : ys ≠ []) (inside : a → Inside xs ys) (around : b → Inside ys xs) (g : Seen K → K) :
    (weak a b).Hold (greatest (ys.map g) - greatest (xs.map g)) := by
  have up (h) := greatest_le hx fun _ m => le_greatest ((inside h).mem m) g
  have down (h) := greatest_le hy fun _ m => le_greatest ((around h).mem m) g
  exact hold_weak (fun h => by have := up h; clear up down; grind) fun h => by have := down h; clear up down; grind

theorem Inside.sum {s : Signs} {g : Seen K → K} (h : Inside xs ys) (each : ∀ o ∈ ys, s.Hold (g o)) :
    s.orZero.Hold ((ys.map g).sum - (xs.map g).sum) := by
  obtain ⟨rest, p⟩ := h
  rw [← sum_permuted p, sum_joined]
  exact (hold_sum_orZero (xs := rest) fun o m => each o (p.subset (List.mem_append_right _ m))).cast (by clear each; grind)

theorem sum_sets {s : Signs} {g : Seen K → K} (inside : a → Inside xs ys) (around : b → Inside ys xs)
    (hx : ∀ o ∈ xs, s.Hold (g o)) (hy : ∀ o ∈ ys, s.Hold (g o)) :
    (if (weak a b).isZero then unchanged true else (weak a b).times s.orZero).Hold ((ys.map g).sum - (xs.map g).sum) := by
  cases a <;> cases b
  · exact (((hold_sum_orZero hy).plus (hold_sum_orZero hx).flip).cast (AddCommGroup.sub_eq_add_neg ..).symm).within
      (by simp [within, plus, times, weak, orZero, isZero, Signs.flip]; cases s.negative <;> cases s.positive <;> simp)
  · exact (((around rfl).sum hx).flip.cast (by clear hx hy; grind)).within (by simp [within, times, weak, orZero, isZero, Signs.flip])
  · exact ((inside rfl).sum hy).within (by simp [within, times, weak, orZero, isZero])
  · obtain ⟨r, p⟩ := inside rfl
    obtain ⟨r', q⟩ := around rfl
    obtain rfl : r = [] := List.length_eq_zero_iff.1 (by have := p.length_eq; have := q.length_eq; simp only [List.length_append] at *; omega)
    exact hold_unchanged fun _ => by simpa using (sum_permuted p g).symm

theorem ring_laws (x y x' y' : K) :
    x' - x + (y' - y) = x' + y' - (x + y) ∧ x' - x + -(y' - y) = x' - y' - (x - y) ∧
    (x' - x) * y' + x * (y' - y) = x' * y' - x * y ∧ y - x + (x' - y) = x' - x ∧ -(y - x) = -y - -x ∧
    x * (y' - y) = x * y' - x * y := by grind

theorem inverse_falls {s : Signs} {x y : K} (h : s.Hold (y - x)) (hx : 0 < x) (hy : 0 < y) : s.flip.Hold (y⁻¹ - x⁻¹) := by
  have := (h.flip.div (hold_above (OrderedRing.mul_pos hx hy))).within (t := s.flip) (by simp [within, times, above])
  have : x ≠ 0 := by clear h this; grind
  have : y ≠ 0 := by clear h; grind
  exact Hold.cast ‹_› (by rw [Field.div_eq_mul_inv, Field.inv_mul]; have := Field.mul_inv_cancel ‹x ≠ 0›; have := Field.mul_inv_cancel ‹y ≠ 0›; grind)

variable [Exp K] {G : Given w} {E F : Scene K w} {L : Link w}

theorem change_hold {signs} (sg : SignsHold K G signs) (e : G.Fits E) (f : G.Fits F) (link : L.Joins E F) (x y : Score w) :
    ∀ vs, G.Allows vs → (change G signs L x y).Hold (eval F vs y - eval E vs x) := by
  fun_induction change G signs L x y <;> intro vs ok
  case case1 => exact (hold_number _).cast (embed_sub ..)
  case case2 => exact hold_unchanged fun h => by obtain ⟨rfl, kept⟩ := of_decide_eq_true h; exact link.keeps _ kept
  case case3 | case4 => exact hold_unchanged fun h => of_decide_eq_true h ▸ rfl
  case case5 x y => exact ((x vs ok).plus (y vs ok)).cast (ring_laws ..).1
  case case6 x y => exact ((x vs ok).plus (y vs ok).flip).cast (ring_laws ..).2.1
  case case7 x y => exact (((x vs ok).times (sg _ _ _ f ok)).plus ((sg _ _ _ e ok).times (y vs ok))).cast (ring_laws ..).2.2.1
  case case8 _ y₁ _ y₂ dy inverse y x =>
    have : inverse.Hold ((eval F vs y₂)⁻¹ - (eval E vs y₁)⁻¹) := by
      unfold inverse; split
      · exact hold_unchanged fun _ => by rw [(y vs ok).eq ‹_›]
      split
      · rename_i h; exact inverse_falls (y vs ok) ((sg _ _ _ e ok).pos h.1) ((sg _ _ _ f ok).pos h.2)
      · exact hold_any
    simp only [eval, Field.div_eq_mul_inv]
    exact (((x vs ok).times (sg _ _ _ f ok).inv).plus ((sg _ _ _ e ok).times this)).cast (ring_laws ..).2.2.1
  case case9 h x =>
    obtain ⟨rfl, ⟨lawful, root⟩ | ⟨some, p, q⟩⟩ := h
    · exact hold_monotone (x vs ok) (root_rises (e.laws lawful) root · |>.2) (root_rises (e.laws lawful) root · |>.2)
    obtain ⟨n, hn⟩ := Option.isSome_iff_exists.1 some
    simp only [eval, power_natural hn]
    exact hold_monotone (x vs ok) (fun h => (pow_rises ((sg _ _ _ e ok).nonneg (by simpa using p)) h n).2)
      fun h => (pow_rises ((sg _ _ _ f ok).nonneg (by simpa using q)) h n).2
  case case10 x y =>
    refine hold_unchanged fun h => ?_
    rw [Bool.and_eq_true] at h
    rw [eval, eval, (x vs ok).eq h.1, (y vs ok).eq h.2]
  case case11 h x => exact hold_monotone (x vs ok) (exp_rises (e.laws h)) (exp_rises (e.laws h))
  case case12 => exact hold_any
  case case13 x =>
    unfold logged; split
    · rename_i h
      simp only [Bool.and_eq_true] at h
      exact hold_monotone (x vs ok) (log_rises (e.laws h.1.1) ((sg _ _ _ e ok).pos h.1.2))
        (log_rises (e.laws h.1.1) ((sg _ _ _ f ok).pos h.2))
    · exact hold_unchanged fun h => by rw [eval, eval, (x vs ok).eq h]
  case case14 x y => exact hold_max (x vs ok) (y vs ok)
  case case15 x y =>
    have law (x y : K) := (ring_laws x y 0 0).2.2.2.2.1
    exact (hold_max ((x vs ok).flip.cast (law ..)) ((y vs ok).flip.cast (law ..))).flip.cast (law ..)
  case case16 x y => exact hold_compared (((x vs ok).plus (y vs ok).flip).cast (ring_laws ..).2.1)
  case case17 t₁ x₁ y₁ t₂ _ _ _ t x y =>
    have turn := (hold_turning (sg t₁ _ _ e ok) (sg t₂ _ _ f ok) (t vs ok)).times ((sg x₁ _ _ e ok).plus (sg y₁ _ _ e ok).flip)
    rw [eval, eval]
    by_cases off : eval F vs t₂ = 0
    · exact ((y vs ok).right.plus turn).cast (by clear turn t x y sg; grind)
    · exact ((x vs ok).left.plus turn).cast (by clear turn t x y sg; grind)
  case case18 s b t b' x =>
    have body := hold_sum_orZero fun o m => ((hold_above (e.weight s o m)).times (x _ (e.visit ok m))).cast (ring_laws _ _ 0 _).2.2.2.2.2
    rw [sum_minus] at body
    exact (body.plus (sum_sets (link.inside s t) (link.around s t)
      (fun o m => (hold_above (e.weight s o m)).times (sg b' F _ f (e.visit ok m)))
      (fun o m => (hold_above (f.weight t o m)).times (sg b' F _ f (f.visit ok m))))).cast (ring_laws _ _ _ 0).2.2.2.1
  case case19 s b t b' x =>
    refine (((greatest_change (e.filled s) fun o m => x _ (e.visit ok m)).plus
      (greatest_sets (e.filled s) (f.filled t) (link.inside s t) (link.around s t) _)).cast (ring_laws _ _ _ 0).2.2.2.1).meet
      (hold_weak (fun h => ?_) nofun)
    obtain ⟨rfl, rfl, reached⟩ := of_decide_eq_true h
    exact OrderedAdd.sub_nonneg_iff.2 (link.reached _ _ _ reached)
  case case20 s b t b' x =>
    have law (x y : K) := (ring_laws x y 0 0).2.2.2.2.1
    simp only [eval, least_map]
    refine ((((greatest_change (e.filled s) fun o m => (x _ (e.visit ok m)).flip.cast (law ..)).plus
      (greatest_sets (e.filled s) (f.filled t) (link.inside s t) (link.around s t) _)).cast (ring_laws _ _ _ 0).2.2.2.1).meet
      (hold_weak (b := false) (fun h => ?_) nofun)).flip.cast (law ..)
    obtain ⟨rfl, rfl, reached⟩ := of_decide_eq_true h
    exact OrderedAdd.sub_nonneg_iff.2 (link.reached _ _ _ reached)
  case case21 => exact ((sg _ _ _ f ok).plus (sg _ _ _ e ok).flip).cast (AddCommGroup.sub_eq_add_neg ..).symm

theorem still_joins (e : G.Fits E) : Link.still.Joins E E := by
  have nested (s t) (h : decide (t = s ∨ t = .C)) : Inside (E.sets s) (E.sets t) := by
    rcases of_decide_eq_true h with rfl | rfl
    · exact ⟨[], by simp⟩
    · exact e.inC s
  exact ⟨nested, fun s t => nested t s, fun _ _ => rfl, nofun⟩

/-- Signs and changes each use the other. Every round sees through one more nested difference. -/
def signsAfter (G : Given w) : Nat → Score w → Signs
  | 0 => signsWith G fun _ _ => any
  | rounds + 1 => signsWith G (change G (signsAfter G rounds) .still)

theorem signsAfter_hold (G : Given w) : ∀ rounds, SignsHold K G (signsAfter G rounds)
  | 0 => signsWith_hold fun _ _ _ _ _ _ => hold_any
  | rounds + 1 => signsWith_hold fun x y _ vs e => change_hold (signsAfter_hold G rounds) e e (still_joins e) x y vs

end ExactRetarget.Checker.Shape
