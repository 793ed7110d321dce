import Checker.Signs

/-! # What a score's shape shows at every θ: its signs, and how it changes from one scene to another -/

namespace ExactRetarget.Checker.Shape

open Spec Signs
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] [Exp K] {w : Nat}

/-- An option, as a score sees it. -/
structure Seen (K : Type) where
  (utility weight mark : K)

/-- All that a score reads. -/
structure Scene (K : Type) (w : Nat) where
  sets : SetName → List (Seen K)
  coordinate : Fin w → K

open Classical in
noncomputable def eval (E : Scene K w) (visiting : List (Seen K)) : Score w → K
  | .number q => embed q
  | .outcome i => E.coordinate i
  | .utility k => (visiting[k]?.map (·.utility)).getD 0
  | .mark k => (visiting[k]?.map (·.mark)).getD 0
  | .add x y => eval E visiting x + eval E visiting y
  | .sub x y => eval E visiting x - eval E visiting y
  | .mul x y => eval E visiting x * eval E visiting y
  | .div x y => eval E visiting x / eval E visiting y
  | .pow x y => power (eval E visiting x) (eval E visiting y)
  | .exp x => Exp.exp (eval E visiting x)
  | .log x => Exp.log (eval E visiting x)
  | .max x y => greatest [eval E visiting x, eval E visiting y]
  | .min x y => least [eval E visiting x, eval E visiting y]
  | .compare s x y => if s.Hold (eval E visiting x - eval E visiting y) then 1 else 0
  | .ite test yes no => if eval E visiting test = 0 then eval E visiting no else eval E visiting yes
  | .sum s body => ((E.sets s).map fun o => o.weight * eval E (o :: visiting) body).sum
  | .greatest s body => greatest ((E.sets s).map fun o => eval E (o :: visiting) body)
  | .least s body => least ((E.sets s).map fun o => eval E (o :: visiting) body)

section
variable {d f : Nat}

noncomputable def seen (p : Point K d) (o : Choice d) : Seen K := ⟨dot o.vector p, embed o.weight, embed o.mark⟩

noncomputable def scene (X C : List (Choice d)) (v : Point K f) (p : Point K d) : Scene K (d + f) :=
  ⟨fun s => (members X C s).map (seen p), p.extend v⟩

theorem value_eq {p : Point K d} {v : Point K f} (X C : List (Choice d)) (x : Score (d + f)) (visiting) :
    x.value X C p v visiting = eval (scene X C v p) (visiting.map (seen p)) x := by
  induction x generalizing visiting
  case compare x y => rw [Score.value, eval, x, y]
  case ite t x y => rw [Score.value, eval, t, x, y]
  all_goals simp [Score.value, eval, scene, Function.comp_def, seen, *]

end

/-- What is known of every scene. -/
structure Given (w : Nat) where
  lawful : Bool
  utility : Signs
  coordinate : Fin w → Signs

structure Given.Fits (G : Given w) (E : Scene K w) : Prop where
  laws : G.lawful → ExpLaws K
  filled : ∀ s, E.sets s ≠ []
  weight : ∀ s, ∀ o ∈ E.sets s, 0 < o.weight
  utility : ∀ s, ∀ o ∈ E.sets s, G.utility.Hold o.utility
  coordinate : ∀ i, (G.coordinate i).Hold (E.coordinate i)
  inC : ∀ s, ∃ rest, (E.sets s ++ rest).Perm (E.sets .C)

def Given.Allows (G : Given w) (visiting : List (Seen K)) : Prop := ∀ o ∈ visiting, G.utility.Hold o.utility

variable {G : Given w} {E F : Scene K w} {vs : List (Seen K)}

theorem Given.Fits.visit (h : G.Fits E) (a : G.Allows vs) {s o} (m : o ∈ E.sets s) : G.Allows (o :: vs) :=
  List.forall_mem_cons.2 ⟨h.utility s o m, a⟩

theorem Given.Fits.mem (h : G.Fits E) {s o} (m : o ∈ E.sets s) : o ∈ E.sets .C := by
  obtain ⟨_, p⟩ := h.inC s
  exact p.subset (List.mem_append_left _ m)

theorem exp_positive (laws : ExpLaws K) (x : K) : 0 < exp x := by
  by_cases h : 0 ≤ x
  · have := laws.exp_tangent x; grind
  · have a : 0 < exp (-x) := by have := laws.exp_tangent (-x); grind
    have b : 0 < exp x * exp (-x) := by rw [← laws.exp_add]; have := laws.exp_tangent (x + -x); grind
    exact (Field.IsOrdered.mul_lt_mul_iff_of_pos_right a).1 (by rwa [Semiring.zero_mul])

theorem exp_rises (laws : ExpLaws K) {x y : K} (h : x ≤ y) : exp x ≤ exp y := by
  have a := laws.exp_add x (y - x)
  have b := laws.exp_tangent (y - x)
  have := OrderedRing.mul_nonneg (a := exp x) (b := exp (y - x) - 1) (by have := exp_positive laws x; grind) (by grind)
  rw [show x + (y - x) = y by grind] at a
  grind

theorem log_rises (laws : ExpLaws K) {x y : K} (low : 0 < x) (h : x ≤ y) : log x ≤ log y := by
  rcases Std.le_total (a := log x) (b := log y) with le | le
  · exact le
  · have := exp_rises laws le
    rw [laws.exp_log x low, laws.exp_log y (Std.lt_of_lt_of_le low h)] at this
    exact Std.le_of_eq (congrArg _ (Std.le_antisymm h this))

/-- Whether the exponent is a written number that is positive and not whole. -/
def isRoot : Score w → Bool
  | .number q => 0 < q ∧ q.den ≠ 1
  | _ => false

theorem root_rises (laws : ExpLaws K) {us} {e : Score w} (root : isRoot e) {x y : K} (h : x ≤ y) :
    0 ≤ power x (eval E vs e) ∧ power x (eval E vs e) ≤ power y (eval F us e) := by
  unfold isRoot at root
  split at root
  case h_2 => cases root
  rename_i q
  obtain ⟨positive, fraction⟩ := of_decide_eq_true root
  have whole : ¬∃ k : Int, (embed q : K) = embed k := fun ⟨k, e⟩ => fraction (by simp [embed_inj.1 e])
  rw [eval, eval, power, power, dif_neg whole, dif_neg whole]
  have low (z : K) := Std.le_of_lt (exp_positive laws z)
  split
  · rw [if_pos (Std.lt_of_lt_of_le ‹_› h)]
    exact ⟨low _, exp_rises laws (OrderedRing.mul_le_mul_of_nonneg_left (log_rises laws ‹_› h) (Std.le_of_lt (embed_pos positive)))⟩
  · exact ⟨Std.le_refl _, by split; exact low _; exact Std.le_refl _⟩

/-- The exponent, if it is a written natural number. -/
def natural : Score w → Option Nat
  | .number q => if q = ((q.num.toNat : Int) : Rat) then some q.num.toNat else none
  | _ => none

theorem power_natural {y : Score w} {n} (h : natural y = some n) (x : K) : power x (eval E vs y) = x ^ n := by
  unfold natural at h
  split at h <;> simp only [Option.ite_none_right_eq_some, Option.some.injEq, reduceCtorEq] at h
  rename_i q
  have whole : ∃ k : Int, (embed q : K) = embed k := ⟨n, by rw [← h.2, ← h.1]⟩
  have : whole.choose = n := Rat.intCast_inj.1 (by rw [← embed_inj.1 whole.choose_spec, ← h.2, ← h.1])
  rw [eval, power, dif_pos whole, this, Field.zpow_natCast]

omit [Exp K] in
theorem pow_rises {x y : K} (low : 0 ≤ x) (h : x ≤ y) (n : Nat) : 0 ≤ x ^ n ∧ x ^ n ≤ y ^ n := by
  induction n with
  | zero => simp only [Semiring.pow_zero]; grind
  | succ n ih =>
    simp only [Semiring.pow_succ]
    exact ⟨OrderedRing.mul_nonneg ih.1 low, Std.le_trans (OrderedRing.mul_le_mul_of_nonneg_right ih.2 low)
      (OrderedRing.mul_le_mul_of_nonneg_left h (Std.le_trans ih.1 ih.2))⟩

omit [Exp K] in
theorem least_map {α : Type} (xs : List α) (g : α → K) : least (xs.map g) = -greatest (xs.map fun a => -g a) := by
  simp [least, Function.comp_def]

/-- Whether the body is 1 at an option of the set that attains its greatest or least utility. -/
def countsSomeone (set : SetName) : Score w → Bool
  | .compare s x y => s.zero && [Score.greatest set (.utility 0), .least set (.utility 0)].any fun pivot =>
    x = .utility 0 ∧ y = pivot ∨ y = .utility 0 ∧ x = pivot
  | _ => false

theorem countsSomeone_sound (fits : G.Fits E) {set} {body : Score w} (h : countsSomeone set body) :
    0 < eval E vs (.sum set body) := by
  unfold countsSomeone at h
  split at h
  case h_2 => cases h
  rename_i s x y
  obtain ⟨zero, h⟩ := Bool.and_eq_true_iff.1 h
  obtain ⟨pivot, m, h⟩ := List.any_eq_true.1 h
  obtain ⟨o, mo, e⟩ : ∃ o ∈ E.sets set, eval E (o :: vs) pivot = o.utility := by
    simp only [List.mem_cons, List.not_mem_nil, or_false] at m
    rcases m with rfl | rfl
    · obtain ⟨o, m, e⟩ := greatest_attained (fits.filled set) (·.utility)
      exact ⟨o, m, by simp [eval, e]⟩
    · obtain ⟨o, m, e⟩ := greatest_attained (fits.filled set) (-·.utility)
      exact ⟨o, m, by simp [eval, least_map, ← e, AddCommGroup.neg_neg]⟩
  have : s.Hold (eval E (o :: vs) x - eval E (o :: vs) y) := by
    rcases of_decide_eq_true h with ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ <;> simp [e, eval, Hold, zero, AddCommGroup.sub_self]
  rw [eval]
  refine sum_positive mo (by rw [eval, if_pos this, Semiring.mul_one]; exact fits.weight _ _ mo) fun a m => ?_
  have := fits.weight _ _ m
  rw [eval]; split <;> simp only [Semiring.mul_one, Semiring.mul_zero, Std.le_refl, Std.le_of_lt this]

/-- The signs that a score can have. `gap x y` has those of y − x. -/
def signsWith (G : Given w) (gap : Score w → Score w → Signs) : Score w → Signs
  | .number q => ofNumber q
  | .outcome i => G.coordinate i
  | .utility _ => G.utility.orZero
  | .mark _ | .log _ => any
  | .add x y => (signsWith G gap x).plus (signsWith G gap y)
  | .sub x y => ((signsWith G gap x).plus (signsWith G gap y).flip).meet (gap y x)
  | .mul x y => ((signsWith G gap x).times (signsWith G gap y)).meet (weak (x = y) false)
  | .div x y => (signsWith G gap x).times (signsWith G gap y)
  | .pow x y => weak (G.lawful && isRoot y || (natural y).any fun n => n % 2 = 0 || !(signsWith G gap x).negative) false
  | .exp _ => if G.lawful then above else any
  | .max x y => (signsWith G gap x).larger (signsWith G gap y)
  | .min x y => ((signsWith G gap x).flip.larger (signsWith G gap y).flip).flip
  | .compare .. => weak true false
  | .ite _ yes no => (signsWith G gap yes).union (signsWith G gap no)
  | .sum set body => if countsSomeone set body then above else
    let s := above.times (signsWith G gap body); s.plus s
  | .greatest _ body | .least _ body => signsWith G gap body

def SignsHold (K : Type) [OrderedField K] [Exp K] (G : Given w) (signs : Score w → Signs) : Prop :=
  ∀ x (E : Scene K w) vs, G.Fits E → G.Allows vs → (signs x).Hold (eval E vs x)

omit [Exp K] in
theorem square_nonneg (x : K) : 0 ≤ x * x := by have := OrderedRing.sq_nonneg (a := x); grind

theorem signsWith_hold {gap}
    (gaps : ∀ x y (E : Scene K w) vs, G.Fits E → G.Allows vs → Signs.Hold (gap x y) (eval E vs y - eval E vs x)) :
    SignsHold K G (signsWith G gap) := by
  intro x E vs fits ok
  induction x generalizing vs with
  | number q => exact hold_number q
  | outcome i => exact fits.coordinate i
  | utility k =>
    cases e : vs[k]? with
    | none => simp [eval, signsWith, e, Hold, orZero]
    | some o => simpa [eval, signsWith, e] using (ok o (List.mem_of_getElem? e)).orZero
  | mark | log => exact hold_any
  | add _ _ x y => exact (x _ ok).plus (y _ ok)
  | sub _ _ x y => exact (((x _ ok).plus (y _ ok).flip).cast (AddCommGroup.sub_eq_add_neg ..).symm).meet (gaps _ _ _ _ fits ok)
  | mul _ _ x y => exact ((x _ ok).times (y _ ok)).meet (hold_weak (fun e => of_decide_eq_true e ▸ square_nonneg _) nofun)
  | div _ _ x y => exact (x _ ok).div (y _ ok)
  | pow _ _ x =>
    refine hold_weak (fun h => ?_) nofun
    simp only [Option.any_eq_true, Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq, Bool.not_eq_true'] at h
    obtain ⟨lawful, root⟩ | ⟨n, e, h⟩ := h
    · exact (root_rises (F := E) (us := vs) (fits.laws lawful) root (Std.le_refl _)).1
    rw [eval, power_natural e]
    rcases h with h | h
    · rw [show n = n / 2 + n / 2 by omega, Semiring.pow_add]; exact square_nonneg _
    · exact (pow_rises ((x _ ok).nonneg h) (Std.le_refl _) n).1
  | exp => rw [signsWith]; split; exact hold_above (exp_positive (fits.laws ‹_›) _); exact hold_any
  | max _ _ x y => exact (x _ ok).larger (y _ ok)
  | min _ _ x y => exact ((x _ ok).flip.larger (y _ ok).flip).flip
  | compare => exact hold_weak (fun _ => by rw [eval]; split; exact Std.le_of_lt OrderedRing.zero_lt_one; exact Std.le_refl _) nofun
  | ite _ _ _ _ x y => rw [eval]; split; exact (y _ ok).right; exact (x _ ok).left
  | sum set _ body =>
    rw [signsWith]; split
    · exact hold_above (countsSomeone_sound fits ‹_›)
    · have := hold_sum fun o m => (hold_above (fits.weight set o m)).times (body _ (fits.visit ok m))
      rwa [if_neg (fits.filled set)] at this
  | greatest set b body =>
    obtain ⟨o, m, e⟩ := greatest_attained (fits.filled set) fun o => eval E (o :: vs) b
    exact (body _ (fits.visit ok m)).cast e
  | least set b body =>
    obtain ⟨o, m, e⟩ := greatest_attained (fits.filled set) fun o => -eval E (o :: vs) b
    exact (body _ (fits.visit ok m)).cast (by rw [eval, least_map, ← e, AddCommGroup.neg_neg])

end ExactRetarget.Checker.Shape
