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

/-- Each option of the first is matched with its own of the second, whose utility may be greater. -/
def Below (xs ys : List (Seen K)) : Prop :=
  ∃ pairs : List (Seen K × K), xs = pairs.map (·.1) ∧ (∀ x ∈ pairs, x.1.utility ≤ x.2) ∧
    Inside (pairs.map fun x => { x.1 with utility := x.2 }) ys

/-- The options that two scenes are visiting are alike, except that the marked utilities may have risen. -/
def Risen (rises : List Bool) (vs us : List (Seen K)) : Prop := ∀ k : Nat,
  (us[k]?.map (·.mark)).getD 0 = (vs[k]?.map (·.mark)).getD 0 ∧
    (weak true !rises[k]?.getD false).Hold ((us[k]?.map (·.utility)).getD 0 - (vs[k]?.map (·.utility)).getD 0)

theorem Risen.refl (vs : List (Seen K)) : Risen [] vs vs := fun _ => ⟨rfl, by simp [Hold, weak, AddCommGroup.sub_self]⟩

theorem Risen.visit {rises vs us} (h : Risen (K := K) rises vs us) (o) : Risen (false :: rises) (o :: vs) (o :: us)
  | 0 => ⟨rfl, by simp [Hold, weak, AddCommGroup.sub_self]⟩
  | k + 1 => h k

theorem Risen.raise (vs) {o : Seen K} {u} (h : o.utility ≤ u) : Risen [true] (o :: vs) ({ o with utility := u } :: vs)
  | 0 => ⟨rfl, hold_weak (fun _ => OrderedAdd.sub_nonneg_iff.2 h) nofun⟩
  | k + 1 => Risen.refl vs k

/-- Utilities are negated for a rule about the worst options. -/
def facing (up : Bool) (x : K) : K := if up then x else -x

noncomputable def best (up : Bool) (xs : List (Seen K)) : K := greatest (xs.map fun o => facing up o.utility)

/-- How a second scene relates to a first. -/
structure Link (w : Nat) where
  (inside around : SetName → SetName → Bool)
  keeps : Fin w → Bool
  reached : Bool → SetName → SetName → Bool
  below : SetName → SetName → Bool

structure Link.Joins (L : Link w) (E F : Scene K w) : Prop where
  inside : ∀ s t, L.inside s t → Inside (E.sets s) (F.sets t)
  around : ∀ s t, L.around s t → Inside (F.sets t) (E.sets s)
  keeps : ∀ i, L.keeps i → F.coordinate i = E.coordinate i
  reached : ∀ up s t, L.reached up s t → best up (E.sets s) ≤ best up (F.sets t)
  below : ∀ s t, L.below s t → Below (E.sets s) (F.sets t)

def Link.sets (L : Link w) (s t : SetName) : Signs := weak (L.inside s t) (L.around s t)

def Link.still : Link w := ⟨fun s t => t = s ∨ t = .C, fun s t => s = t ∨ s = .C, fun _ => true, fun _ _ _ => false, fun _ _ => false⟩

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
def change (G : Given w) (signs : Score w → Signs) (L : Link w) (rises : List Bool) : Score w → Score w → Signs
  | .number p, .number q => ofNumber (q - p)
  | .outcome i, .outcome j => unchanged (i = j ∧ L.keeps i)
  | .utility i, .utility j => if i = j then weak true !rises[i]?.getD false else any
  | .mark i, .mark j => unchanged (i = j)
  | .add x y, .add x' y' => (change G signs L rises x x').plus (change G signs L rises y y')
  | .sub x y, .sub x' y' => (change G signs L rises x x').plus (change G signs L rises y y').flip
  | .mul x y, .mul x' y' => ((change G signs L rises x x').times (signs y')).plus ((signs x).times (change G signs L rises y y'))
  | .div x y, .div x' y' =>
    let dy := change G signs L rises y y'
    let inverse := if dy.isZero then unchanged true else if (signs y).isPositive ∧ (signs y').isPositive then dy.flip else any
    ((change G signs L rises x x').times (signs y')).plus ((signs x).times inverse)
  | .pow x y, .pow x' y' =>
    let dx := change G signs L rises x x'
    if y = y' ∧ (G.lawful ∧ isRoot y ∨ (natural y).isSome ∧ !(signs x).negative ∧ !(signs x').negative) then dx.orZero
    else unchanged (dx.isZero && (change G signs L rises y y').isZero)
  | .exp x, .exp x' => if G.lawful then (change G signs L rises x x').orZero else any
  | .log x, .log x' => logged (G.lawful && (signs x).isPositive && (signs x').isPositive) (change G signs L rises x x')
  | .max x y, .max x' y' | .min x y, .min x' y' => ((change G signs L rises x x').union (change G signs L rises y y')).orZero
  | .compare s x y, .compare t x' y' => compared s t ((change G signs L rises x x').plus (change G signs L rises y y').flip)
  | .ite t x y, .ite t' x' y' =>
    let turns := turning (signs t) (signs t') (change G signs L rises t t')
    ((change G signs L rises x x').union (change G signs L rises y y')).plus (turns.times ((signs x).plus (signs y).flip))
  | .sum s x, .sum t x' =>
    let body := change G signs L (false :: rises) x x'
    let matched := (above.times body).orZero.plus
      (if (L.sets s t).isZero then unchanged true else (L.sets s t).times (above.times (signs x')).orZero)
    matched.meet (weak (matched.negative && !body.negative && !(signs x').negative && L.below s t &&
      !(change G signs .still [true] x x).negative) false)
  | .greatest s x, .greatest t x' =>
    let body := change G signs L (false :: rises) x x'
    let matched := body.orZero.plus (L.sets s t)
    matched.meet (weak (matched.negative && (x = .utility 0 && x' = .utility 0 && L.reached true s t ||
      !body.negative && L.below s t && !(change G signs .still [true] x x).negative)) false)
  | .least s x, .least t x' => (((change G signs L (false :: rises) x x').flip.orZero.plus (L.sets s t)).meet
    (weak (x = .utility 0 ∧ x' = .utility 0 ∧ L.reached false s t) false)).flip
  | x, y => (signs y).plus (signs x).flip
termination_by structural x => x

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

theorem still_joins (e : G.Fits E) : Link.still.Joins E E := by
  have nested (s t) (h : decide (t = s ∨ t = .C)) : Inside (E.sets s) (E.sets t) := by
    rcases of_decide_eq_true h with rfl | rfl
    · exact ⟨[], by simp⟩
    · exact e.inC s
  exact ⟨nested, fun s t => nested t s, fun _ _ => rfl, nofun, nofun⟩

theorem change_hold {signs} (sg : SignsHold K G signs) (e : G.Fits E) (f : G.Fits F) (link : L.Joins E F) (rises) (x y : Score w) :
    ∀ vs us, G.Allows vs ∧ G.Allows us ∧ Risen rises vs us → (change G signs L rises x y).Hold (eval F us y - eval E vs x) := by
  fun_induction change G signs L rises x y generalizing F <;> intro vs us ok
  case case1 => exact (hold_number _).cast (embed_sub ..)
  case case2 => exact hold_unchanged fun h => by obtain ⟨rfl, kept⟩ := of_decide_eq_true h; exact link.keeps _ kept
  case case3 => exact (ok.2.2 _).2
  case case4 => exact hold_any
  case case5 => exact hold_unchanged fun h => of_decide_eq_true h ▸ (ok.2.2 _).1
  case case6 x y => exact ((x f link vs us ok).plus (y f link vs us ok)).cast (ring_laws ..).1
  case case7 x y => exact ((x f link vs us ok).plus (y f link vs us ok).flip).cast (ring_laws ..).2.1
  case case8 x y => exact (((x f link vs us ok).times (sg _ _ _ f ok.2.1)).plus ((sg _ _ _ e ok.1).times (y f link vs us ok))).cast (ring_laws ..).2.2.1
  case case9 _ y₁ _ y₂ dy inverse y x =>
    have : inverse.Hold ((eval F us y₂)⁻¹ - (eval E vs y₁)⁻¹) := by
      unfold inverse; split
      · exact hold_unchanged fun _ => by rw [(y f link vs us ok).eq ‹_›]
      split
      · rename_i h; exact inverse_falls (y f link vs us ok) ((sg _ _ _ e ok.1).pos h.1) ((sg _ _ _ f ok.2.1).pos h.2)
      · exact hold_any
    simp only [eval, Field.div_eq_mul_inv]
    exact (((x f link vs us ok).times (sg _ _ _ f ok.2.1).inv).plus ((sg _ _ _ e ok.1).times this)).cast (ring_laws ..).2.2.1
  case case10 h x =>
    obtain ⟨rfl, ⟨lawful, root⟩ | ⟨some, p, q⟩⟩ := h
    · exact hold_monotone (x f link vs us ok) (root_rises (e.laws lawful) root · |>.2) (root_rises (e.laws lawful) root · |>.2)
    obtain ⟨n, hn⟩ := Option.isSome_iff_exists.1 some
    simp only [eval, power_natural hn]
    exact hold_monotone (x f link vs us ok) (fun h => (pow_rises ((sg _ _ _ e ok.1).nonneg (by simpa using p)) h n).2)
      fun h => (pow_rises ((sg _ _ _ f ok.2.1).nonneg (by simpa using q)) h n).2
  case case11 x y =>
    refine hold_unchanged fun h => ?_
    rw [Bool.and_eq_true] at h
    rw [eval, eval, (x f link vs us ok).eq h.1, (y f link vs us ok).eq h.2]
  case case12 h x => exact hold_monotone (x f link vs us ok) (exp_rises (e.laws h)) (exp_rises (e.laws h))
  case case13 => exact hold_any
  case case14 x =>
    unfold logged; split
    · rename_i h
      simp only [Bool.and_eq_true] at h
      exact hold_monotone (x f link vs us ok) (log_rises (e.laws h.1.1) ((sg _ _ _ e ok.1).pos h.1.2))
        (log_rises (e.laws h.1.1) ((sg _ _ _ f ok.2.1).pos h.2))
    · exact hold_unchanged fun h => by rw [eval, eval, (x f link vs us ok).eq h]
  case case15 x y => exact hold_max (x f link vs us ok) (y f link vs us ok)
  case case16 x y =>
    have law (x y : K) := (ring_laws x y 0 0).2.2.2.2.1
    exact (hold_max ((x f link vs us ok).flip.cast (law ..)) ((y f link vs us ok).flip.cast (law ..))).flip.cast (law ..)
  case case17 x y => exact hold_compared (((x f link vs us ok).plus (y f link vs us ok).flip).cast (ring_laws ..).2.1)
  case case18 t₁ x₁ y₁ t₂ _ _ _ t x y =>
    have turn := (hold_turning (sg t₁ _ _ e ok.1) (sg t₂ _ _ f ok.2.1) (t f link vs us ok)).times ((sg x₁ _ _ e ok.1).plus (sg y₁ _ _ e ok.1).flip)
    rw [eval, eval]
    by_cases off : eval F us t₂ = 0
    · exact ((y f link vs us ok).right.plus turn).cast (by clear turn t x y sg; grind)
    · exact ((x f link vs us ok).left.plus turn).cast (by clear turn t x y sg; grind)
  case case19 s b t b' body matched x rising =>
    have inner (o) (m : G.utility.Hold o.utility) :=
      x f link _ _ ⟨List.forall_mem_cons.2 ⟨m, ok.1⟩, List.forall_mem_cons.2 ⟨m, ok.2.1⟩, ok.2.2.visit o⟩
    have bodies := hold_sum_orZero fun o m =>
      ((hold_above (e.weight s o m)).times (inner o (e.utility s o m))).cast (ring_laws _ _ 0 _).2.2.2.2.2
    rw [sum_minus] at bodies
    have after (o) (m : o ∈ F.sets t) := (hold_above (f.weight t o m)).times (sg b' F _ f (f.visit ok.2.1 m))
    refine ((bodies.plus (sum_sets (link.inside s t) (link.around s t)
      (fun o m => (hold_above (e.weight s o m)).times (sg b' F _ f (e.visit ok.2.1 m))) after)).cast (ring_laws _ _ _ 0).2.2.2.1).meet
      (hold_weak (fun h => OrderedAdd.sub_nonneg_iff.2 ?_) nofun)
    simp only [Bool.and_eq_true, Bool.not_eq_true'] at h
    obtain ⟨pairs, first, raised, inside⟩ := link.below s t h.1.2
    refine Std.le_trans (OrderedAdd.sub_nonneg_iff.1 ?_)
      (OrderedAdd.sub_nonneg_iff.1 ((inside.sum after).nonneg (by simp [orZero, times, above, h.1.1.2])))
    rw [first, List.map_map, List.map_map, ← sum_minus]
    refine (hold_sum_orZero (s := weak true false) fun o m => hold_weak (fun _ => OrderedAdd.sub_nonneg_iff.2 ?_) nofun).nonneg rfl
    have old : o.1 ∈ E.sets s := first ▸ List.mem_map_of_mem m
    have new := f.utility t _ (inside.mem (List.mem_map_of_mem m))
    exact OrderedRing.mul_le_mul_of_nonneg_left (Std.le_trans
      (OrderedAdd.sub_nonneg_iff.1 ((rising e (still_joins e) _ _
        ⟨e.visit ok.1 old, List.forall_mem_cons.2 ⟨new, ok.1⟩, .raise vs (raised o m)⟩).nonneg h.2))
      (OrderedAdd.sub_nonneg_iff.1 ((inner _ new).nonneg h.1.1.1.2))) (Std.le_of_lt (e.weight s _ old))
  case case20 s b t b' body matched x rising =>
    have inner (o) (m : G.utility.Hold o.utility) :=
      x f link _ _ ⟨List.forall_mem_cons.2 ⟨m, ok.1⟩, List.forall_mem_cons.2 ⟨m, ok.2.1⟩, ok.2.2.visit o⟩
    refine (((greatest_change (e.filled s) fun o m => inner o (e.utility s o m)).plus
      (greatest_sets (e.filled s) (f.filled t) (link.inside s t) (link.around s t) _)).cast (ring_laws _ _ _ 0).2.2.2.1).meet
      (hold_weak (fun h => OrderedAdd.sub_nonneg_iff.2 ?_) nofun)
    simp only [Bool.and_eq_true, Bool.or_eq_true, Bool.not_eq_true', decide_eq_true_eq] at h
    obtain ⟨⟨rfl, rfl⟩, reached⟩ | h := h.2
    · exact link.reached _ _ _ reached
    obtain ⟨pairs, first, raised, inside⟩ := link.below s t h.1.2
    refine greatest_le (e.filled s) fun _ old => ?_
    obtain ⟨o, m, rfl⟩ := List.mem_map.1 (first ▸ old)
    have listed := inside.mem (List.mem_map_of_mem m)
    have new := f.utility t _ listed
    exact Std.le_trans (OrderedAdd.sub_nonneg_iff.1 ((rising e (still_joins e) _ _
        ⟨e.visit ok.1 old, List.forall_mem_cons.2 ⟨new, ok.1⟩, .raise vs (raised o m)⟩).nonneg h.2))
      (Std.le_trans (OrderedAdd.sub_nonneg_iff.1 ((inner _ new).nonneg h.1.1)) (le_greatest listed fun o => eval F (o :: us) b'))
  case case21 s b t b' x =>
    have law (x y : K) := (ring_laws x y 0 0).2.2.2.2.1
    simp only [eval, least_map]
    refine ((((greatest_change (e.filled s) fun o m =>
        (x f link _ _ ⟨e.visit ok.1 m, e.visit ok.2.1 m, ok.2.2.visit o⟩).flip.cast (law ..)).plus
      (greatest_sets (e.filled s) (f.filled t) (link.inside s t) (link.around s t) _)).cast (ring_laws _ _ _ 0).2.2.2.1).meet
      (hold_weak (b := false) (fun h => ?_) nofun)).flip.cast (law ..)
    obtain ⟨rfl, rfl, reached⟩ := of_decide_eq_true h
    exact OrderedAdd.sub_nonneg_iff.2 (link.reached _ _ _ reached)
  case case22 => exact ((sg _ _ _ f ok.2.1).plus (sg _ _ _ e ok.1).flip).cast (AddCommGroup.sub_eq_add_neg ..).symm

/-- Signs and changes each use the other. Every round sees through one more nested difference. -/
def signsAfter (G : Given w) : Nat → Score w → Signs
  | 0 => signsWith G fun _ _ => any
  | rounds + 1 => signsWith G (change G (signsAfter G rounds) .still [])

theorem signsAfter_hold (G : Given w) : ∀ rounds, SignsHold K G (signsAfter G rounds)
  | 0 => signsWith_hold fun _ _ _ _ _ _ => hold_any
  | rounds + 1 => signsWith_hold fun x y _ vs e ok =>
    change_hold (signsAfter_hold G rounds) e e (still_joins e) [] x y vs vs ⟨ok, ok, .refl vs⟩

end ExactRetarget.Checker.Shape
