import Checker.Change

/-! # When B wins in one scene because A wins in another: by shape, by same-order scores, and by extremes -/

namespace ExactRetarget.Checker.Shape

open Spec Signs
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] [Exp K] {w : Nat} {G : Given w} {E F : Scene K w} {up : Bool}

def Scene.withX (E : Scene K w) (side : SetName) : Scene K w :=
  { E with sets := fun s => E.sets (if s = .X then side else s) }

theorem Given.Fits.withX (h : G.Fits E) (side) : G.Fits (E.withX side) :=
  ⟨h.laws, fun _ => h.filled _, fun _ => h.weight _, fun _ => h.utility _, h.coordinate, fun _ => h.inC _⟩

/-- X is A in the first scene, and B in the second. -/
def Link.sides (L : Link w) : Link w :=
  let named (g : SetName → SetName → Bool) (s t) := g (if s = .X then .A else s) (if t = .X then .B else t)
  ⟨named L.inside, named L.around, L.keeps, fun up => named (L.reached up), named L.below⟩

omit [Exp K] in
theorem Link.Joins.sides {L : Link w} (h : L.Joins E F) : L.sides.Joins (E.withX .A) (F.withX .B) :=
  ⟨fun _ _ => h.inside _ _, fun _ _ => h.around _ _, h.keeps, fun _ _ _ => h.reached _ _ _, fun _ _ => h.below _ _⟩

noncomputable def verdict (E : Scene K w) (a b : Score w) : Winner := winner (eval (E.withX .A) [] a) (eval (E.withX .B) [] b)

omit [Exp K] in
theorem winner_A {x y : K} : winner x y = .A ↔ y < x := by grind [winner]
omit [Exp K] in
theorem winner_B {x y : K} : winner x y = .B ↔ x < y := by grind [winner]

/-! ## Same-order scores -/

def readsX : Score w → Bool
  | .number _ | .outcome _ | .utility _ | .mark _ => false
  | .exp x | .log x => readsX x
  | .add x y | .sub x y | .mul x y | .div x y | .pow x y | .max x y | .min x y | .compare _ x y => readsX x || readsX y
  | .ite x y z => readsX x || readsX y || readsX z
  | .sum s x | .greatest s x | .least s x => s = .X || readsX x

theorem eval_withX {x : Score w} (h : readsX x = false) (side vs) : eval (E.withX side) vs x = eval E vs x := by
  have sets {s} (h : s ≠ .X) : (E.withX side).sets s = E.sets s := by simp [Scene.withX, h]
  induction x generalizing vs <;> simp only [readsX, Bool.or_eq_false_iff, decide_eq_false_iff_not] at h
  case compare x y => rw [eval, eval, x h.1, y h.2]
  case ite t x y => rw [eval, eval, t h.1.1, x h.1.2, y h.2]
  case outcome => rfl
  all_goals simp_all [eval]

/-- The two scores without one outermost term or positive factor that they share. -/
def peeled (signs : Score w → Signs) (a b : Score w) : Option (Score w × Score w) :=
  let term (s t) : Bool := s = t ∧ readsX s = false
  let factor (s t) := term s t && (signs s).isPositive
  match a, b with
  | .add x y, .add x' y' => if term y y' then some (x, x') else if term x x' then some (y, y') else none
  | .sub x y, .sub x' y' => if term y y' then some (x, x') else none
  | .mul x y, .mul x' y' => if factor y y' then some (x, x') else if factor x x' then some (y, y') else none
  | .div x y, .div x' y' => if factor y y' then some (x, x') else none
  | _, _ => none

theorem peeled_verdict {signs} (sg : SignsHold K G signs) (fits : G.Fits E) {a b pair} (h : peeled signs a b = some pair) :
    verdict E a b = verdict E pair.1 pair.2 := by
  have shift (x y s : K) : winner (x + s) (y + s) = winner x y := by clear sg; grind [winner]
  have scale {x y s : K} (h : 0 < s) : winner (x * s) (y * s) = winner x y := by
    have a := Field.IsOrdered.mul_lt_mul_iff_of_pos_right (a := x) (b := y) h
    have b := Field.IsOrdered.mul_lt_mul_iff_of_pos_right (a := y) (b := x) h
    by_cases x < y <;> by_cases y < x <;> simp only [winner, *, if_true, if_false]
  have positive {s} (h : (signs s).isPositive) := (sg s E [] fits nofun).pos h
  unfold peeled at h
  simp only [Bool.and_eq_true, decide_eq_true_eq] at h
  repeat' split at h
  all_goals cases h
  all_goals rename_i c; simp only [verdict, eval, AddCommGroup.sub_eq_add_neg, Field.div_eq_mul_inv]
  · simp only [← c.1, eval_withX c.2, shift]
  · simp only [← c.1, eval_withX c.2, Semiring.add_comm (eval E [] _), shift]
  · simp only [← c.1, eval_withX c.2, shift]
  · simp only [← c.1.1, eval_withX c.1.2, scale (positive c.2)]
  · simp only [← c.1.1, eval_withX c.1.2, CommSemiring.mul_comm (eval E [] _), scale (positive c.2)]
  · simp only [← c.1.1, eval_withX c.1.2, scale (Field.IsOrdered.inv_pos_iff.2 (positive c.2))]

/-! ## Extremes -/

def extreme (up : Bool) (s : SetName) : Score w := if up then .greatest s (.utility 0) else .least s (.utility 0)

/-- The ways to say that x is as extreme as any option. -/
def attains (up : Bool) (x : Score w) : List (Score w) :=
  [false, true].flatMap fun more =>
    [.compare ⟨more && !up, true, more && up⟩ x (extreme up .C), .compare ⟨more && up, true, more && !up⟩ (extreme up .C) x]

theorem eval_extreme (s vs) : facing up (eval E vs (extreme up s)) = best up (E.sets s) := by
  cases up <;> simp [extreme, eval, facing, best, least_map, AddCommGroup.neg_neg]

open Classical in
theorem eval_attains {x test : Score w} {vs} (m : test ∈ attains up x) (le : facing up (eval E vs x) ≤ best up (E.sets .C)) :
    eval E vs test = if facing up (eval E vs x) = best up (E.sets .C) then 1 else 0 := by
  rw [← eval_extreme .C vs] at le ⊢
  simp only [attains, List.mem_flatMap, List.mem_cons, List.not_mem_nil, or_false] at m
  obtain ⟨more, -, rfl | rfl⟩ := m <;> rw [eval] <;> generalize eval E vs (extreme up .C) = top at le <;>
    cases up <;> simp only [facing, Hold] at le ⊢ <;> grind

theorem best_le (e : G.Fits E) (s) : best up (E.sets s) ≤ best up (E.sets .C) :=
  greatest_le (e.filled s) fun _ m => le_greatest (e.mem m) fun o => facing up o.utility

/-- Each option in the second scene is no better than its B, or than the best of the first scene. -/
def Rivals (up : Bool) (E F : Scene K w) : Prop :=
  ∀ o ∈ F.sets .C, facing up o.utility ≤ best up (F.sets .B) ∨ facing up o.utility ≤ best up (E.sets .C)

theorem Rivals.top (h : Rivals up E F) (f : G.Fits F) (reach : best up (E.sets .C) ≤ best up (F.sets .B)) :
    best up (F.sets .B) = best up (F.sets .C) :=
  Std.le_antisymm (best_le f _) (greatest_le (f.filled _) fun o m => (h o m).elim id (Std.le_trans · reach))

theorem holds_rises {test} (m : test ∈ attains up (extreme up .X)) (e : G.Fits E) (f : G.Fits F) (rivals : Rivals up E F)
    (reach : best up (E.sets .A) ≤ best up (F.sets .B)) : eval (E.withX .A) [] test ≤ eval (F.withX .B) [] test := by
  rw [eval_attains m (by rw [eval_extreme]; exact best_le (e.withX _) _),
    eval_attains m (by rw [eval_extreme]; exact best_le (f.withX _) _), eval_extreme, eval_extreme]
  have : (0 : K) < 1 := OrderedRing.zero_lt_one
  split
  · rename_i h; exact Std.le_of_eq (if_pos (rivals.top f (Std.le_trans (Std.le_of_eq h.symm) reach))).symm
  · split; exact Std.le_of_lt this; exact Std.le_refl _

open Classical in
/-- The weight of the options at this level. -/
noncomputable def weightAt (up : Bool) (level : K) (xs : List (Seen K)) : K :=
  (xs.map fun o => if facing up o.utility = level then o.weight else 0).sum

theorem eval_weighs {test} (m : test ∈ attains up (.utility 0)) (e : G.Fits E) (side) :
    eval (E.withX side) [] (.sum .X test) = weightAt up (best up (E.sets .C)) (E.sets side) := by
  rw [eval, weightAt]
  refine congrArg _ (List.map_congr_left fun o mo => ?_)
  rw [eval_attains m (le_greatest (e.mem mo) fun o => facing up o.utility)]
  by_cases h : facing up o.utility = best up (E.sets .C) <;> simp [eval, Scene.withX, h, Semiring.mul_one, Semiring.mul_zero]

theorem weightAt_inside {xs s} (e : G.Fits E) (h : Inside xs (E.sets s)) (level) :
    weightAt up level xs ≤ weightAt up level (E.sets s) :=
  OrderedAdd.sub_nonneg_iff.1 <| (h.sum (s := weak true false) fun o m =>
    hold_weak (fun _ => by split; exact Std.le_of_lt (e.weight s o m); exact Std.le_refl _) nofun).nonneg rfl

omit [Exp K] in
theorem weightAt_absent {xs} {level : K} (h : ∀ o ∈ xs, facing up o.utility ≠ level) : weightAt up level xs = 0 := by
  induction xs <;> simp_all [weightAt, Semiring.add_zero]

theorem weighs_flips {test} (m : test ∈ attains up (.utility 0)) (e : G.Fits E) (f : G.Fits F) (rivals : Rivals up E F)
    (there : Inside (E.sets .A) (F.sets .B)) (back : Inside (F.sets .A) (E.sets .B))
    (wins : verdict E (.sum .X test) (.sum .X test) = .A) : verdict F (.sum .X test) (.sum .X test) = .B := by
  rw [verdict, winner_A, eval_weighs m e, eval_weighs m e] at wins
  rw [verdict, winner_B, eval_weighs m f, eval_weighs m f]
  have low : 0 ≤ weightAt up (best up (E.sets .C)) (E.sets .B) := weightAt_inside (xs := []) e ⟨_, .refl _⟩ _
  obtain ⟨o, mo, top⟩ : ∃ o ∈ E.sets .A, facing up o.utility = best up (E.sets .C) :=
    Classical.byContradiction fun none => by
      rw [weightAt_absent (xs := E.sets .A) fun o m h => none ⟨o, m, h⟩] at wins; exact Std.not_lt.2 low wins
  have reach : best up (E.sets .C) ≤ best up (F.sets .B) := top ▸ le_greatest (there.mem mo) fun o => facing up o.utility
  have attained := rivals.top f reach
  by_cases level : best up (F.sets .C) = best up (E.sets .C)
  · rw [level]
    exact Std.lt_of_le_of_lt (weightAt_inside e back _) (Std.lt_of_lt_of_le wins (weightAt_inside f there _))
  · rw [weightAt_absent (up := up) (level := best up (F.sets .C)) (xs := F.sets .A) fun o m h => level (Std.le_antisymm
      (h ▸ le_greatest (e.mem (back.mem m)) fun o => facing up o.utility) (attained ▸ reach))]
    obtain ⟨b, mb, top⟩ := greatest_attained (f.filled .B) fun o => facing up o.utility
    exact sum_positive mb (by rw [if_pos (top.trans attained)]; exact f.weight _ _ mb)
      fun o m => by split; exact Std.le_of_lt (f.weight _ o m); exact Std.le_refl _

/-! ## All three together -/

/-- A link, and whether `Rivals` is known. -/
structure Bridge (w : Nat) extends Link w where
  rivals : Bool → Bool

structure Bridge.Spans (L : Bridge w) (E F : Scene K w) : Prop extends L.Joins E F where
  rivals : ∀ up, L.rivals up → Rivals up E F

/-- The two scores, and the same with 0 added to one or taken from it, in case the other has a term more. -/
def padded (a b : Score w) : List (Score w × Score w) :=
  [(a, b), (.add a (.number 0), b), (.sub a (.number 0), b), (a, .add b (.number 0)), (a, .sub b (.number 0))]

/-- f(A) in the first scene is at most f(B) in the second. -/
def rises (G : Given w) (L : Bridge w) (a b : Score w) : Bool :=
  [true, false].any (fun up => a = b && a ∈ attains up (extreme up .X) && L.reached up .A .B && L.rivals up) ||
    (padded a b).any fun pair => !(change G (signsAfter G 2) L.sides [] pair.1 pair.2).negative

theorem rises_le {L : Bridge w} (e : G.Fits E) (f : G.Fits F) (link : L.Spans E F) {a b} (h : rises G L a b) :
    eval (E.withX .A) [] a ≤ eval (F.withX .B) [] b := by
  simp only [rises, Bool.or_eq_true, List.any_eq_true, Bool.and_eq_true, decide_eq_true_eq, Bool.not_eq_true'] at h
  obtain ⟨up, -, ⟨⟨rfl, m⟩, reach⟩, rivals⟩ | ⟨pair, m, below⟩ := h
  · exact holds_rises m e f (link.rivals up rivals) (link.reached _ _ _ reach)
  · have := (change_hold (signsAfter_hold G 2) (e.withX _) (f.withX _) link.sides [] pair.1 pair.2 [] []
      ⟨nofun, nofun, .refl _⟩).nonneg below
    rw [OrderedAdd.sub_nonneg_iff] at this
    simp only [padded, List.mem_cons, List.not_mem_nil, or_false] at m
    rcases m with rfl | rfl | rfl | rfl | rfl <;>
      simpa only [eval, embed_zero, AddCommGroup.sub_eq_add_neg, AddCommGroup.neg_zero, Semiring.add_zero] using this

/-- Whether B wins in the second scene if A wins in the first, after peeling up to `fuel` times. -/
def dominates (G : Given w) (there back : Bridge w) : (fuel : Nat) → Score w → Score w → Bool
  | 0, _, _ => false
  | fuel + 1, a, b =>
    (peeled (signsAfter G 2) a b).any (fun pair => dominates G there back fuel pair.1 pair.2) ||
    [true, false].any (fun up => a = b && (attains up (.utility 0)).any (a = .sum .X ·) &&
      there.inside .A .B && back.inside .A .B && there.rivals up) ||
    rises G there a b && rises G back a b

theorem dominates_flips {there back : Bridge w} (e : G.Fits E) (f : G.Fits F) (ef : there.Spans E F) (fe : back.Spans F E)
    {fuel a b} (h : dominates G there back fuel a b) (wins : verdict E a b = .A) : verdict F a b = .B := by
  induction fuel generalizing a b with
  | zero => cases h
  | succ fuel ih =>
    simp only [dominates, Bool.or_eq_true, List.any_eq_true, Option.any_eq_true, Bool.and_eq_true, decide_eq_true_eq] at h
    obtain (⟨pair, peel, h⟩ | ⟨up, -, ⟨⟨⟨rfl, test, m, rfl⟩, x⟩, y⟩, rivals⟩) | ⟨x, y⟩ := h
    · rw [peeled_verdict (signsAfter_hold G 2) e peel] at wins
      exact (peeled_verdict (signsAfter_hold G 2) f peel).trans (ih h wins)
    · exact weighs_flips m e f (ef.rivals up rivals) (ef.inside _ _ x) (fe.inside _ _ y) wins
    · exact winner_B.2 (Std.lt_of_le_of_lt (rises_le f e fe y) (Std.lt_of_lt_of_le (winner_A.1 wins) (rises_le e f ef x)))

end ExactRetarget.Checker.Shape
