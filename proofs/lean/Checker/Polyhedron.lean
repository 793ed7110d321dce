import Checker.Guard
import Checker.Rays

/-! # A region as a cone in one more coordinate t, and the signs that a linear form has on it -/

namespace ExactRetarget.Checker.Corners

open Spec Linear Rays

variable {K : Type} [OrderedField K] [Exp K] {d f w : Nat} {L : Bool} {θ : Place K w L}

/-- The coefficients of a linear form. The last is its constant. -/
def coefficients : Form w L → Option (Point Rat (w + 1))
  | .number q => some fun j => if j = Fin.last w then q else 0
  | .add c (.coordinate i) rest => (coefficients rest).map fun x j => if j = i.castAdd 1 then c + x j else x j
  | _ => none

/-- A positive multiple of them. It keeps to integers, which are far quicker than rationals. -/
def row (F : Form w L) : Option (Vec (w + 1)) := (coefficients F).bind fun x =>
  let x := Vector.ofFn x
  let c := Int.ofNat (x.foldl (fun c q => if c % q.den = 0 then c else c.lcm q.den) 1)
  let g := x.map fun q => c * q.num / q.den
  if 0 < c ∧ ∀ i : Fin (w + 1), g[i] * x[i].den = c * x[i].num then some g else none

/-- θ, with t = 1. -/
noncomputable def lifted (θ : Place K w L) (g : Vec (w + 1)) : K := dot (fun i => (g[i] : Rat)) (Point.extend θ.point fun _ : Fin 1 => 1)

theorem lifted_isPoint : IsPoint (lifted θ) := fun a u b v => by
  simp only [lifted, comb, Fin.getElem_fin, Vector.getElem_ofFn, Rat.intCast_add, Rat.intCast_mul, dot_added, dot_scaled, Rays.cast]

theorem extend_last : Point.extend θ.point (fun _ : Fin 1 => 1) (Fin.last w) = 1 := Fin.addCases_right (m := w) (0 : Fin 1)

theorem coefficients_value {F : Form w L} {x} (h : coefficients F = some x) : dot x (Point.extend θ.point fun _ : Fin 1 => 1) = F.value θ := by
  have bump (i) (c : Rat) (y : Point Rat (w + 1)) (p : Point K (w + 1)) : dot (fun j => if j = i then c + y j else y j) p = embed c * p i + dot y p := by
    rw [← dot_unit i p, ← dot_scaled, ← dot_added]
    exact congrArg (dot · p) (funext fun j => by split <;> simp [Rat.zero_add])
  fun_induction coefficients F generalizing x
  · rename_i q; cases h
    simpa [extend_last, dot_nothing, Form.value, Rat.add_zero, Lean.Grind.Semiring.mul_one, Lean.Grind.Semiring.add_zero] using
      bump (Fin.last w) q (fun _ => 0) (Point.extend θ.point fun _ : Fin 1 => 1)
  · rename_i ih
    obtain ⟨y, e, rfl⟩ := Option.map_eq_some_iff.1 h
    rw [bump, ih e, Point.extend, Fin.addCases_left, Form.value, Form.value]
  · cases h

theorem cleared {a c : Int} {q : Rat} (h : a * q.den = c * q.num) : (a : Rat) = c * q := by
  have whole : (a : Rat) * q.den = c * q.num := by exact_mod_cast h
  have ne : (q.den : Rat) ≠ 0 := by exact_mod_cast q.den_nz
  have : q = q.num / q.den := by rw [← Rat.mkRat_eq_div, Rat.mkRat_self]
  generalize (q.num : Rat) = x, (q.den : Rat) = y at whole ne this
  clear h; grind

theorem row_holds {F : Form w L} {g} (h : row F = some g) {s : Signs} : s.Hold (lifted θ g) ↔ s.Hold (F.value θ) := by
  obtain ⟨x, linear, h⟩ := Option.bind_eq_some_iff.1 h
  extract_lets y c u at h
  obtain ⟨⟨positive, each⟩, e⟩ := Option.ite_none_right_eq_some.1 h
  obtain rfl := Option.some.inj e
  have : lifted θ u = embed c * F.value θ := by
    rw [← coefficients_value linear, ← dot_scaled, lifted]
    exact congrArg (dot · _) (funext fun i => by simpa [y] using cleared (each i))
  have signs (t : Signs) (k : t.Hold (F.value θ)) := (Signs.hold_above (x := embed c) ((cast_like (K := K) c).1.2 positive)).times k
  rw [this]
  obtain k | k | k := Signs.hold_any (x := F.value θ)
  · have := signs ⟨true, false, false⟩ (.inl ⟨rfl, k.2⟩)
    generalize embed c * F.value θ = z at this; clear signs each h; grind [Signs.Hold, Signs.times, Signs.above]
  · rw [k.2, Lean.Grind.Semiring.mul_zero]
  · have := (signs _ (Signs.hold_above k.2)).pos rfl
    generalize embed c * F.value θ = z at this; clear signs each h; grind [Signs.Hold]

/-- The row that gives at θ what g gives at ψ·θ. -/
def renamed (ψ : Perm d) (g : Vec (d + f + 1)) : Vec (d + f + 1) := .ofFn fun i => g[(widen 1 (widen f ψ)).to i]

theorem lifted_renamed {laws : L → ExpLaws K} {p v} (ψ : Perm d) (g : Vec (d + f + 1)) :
    lifted (place laws p v) (renamed ψ g) = lifted (place laws (ψ.move p) v) g := by
  simp only [lifted, place, extend_move, dot_move]
  simp [renamed, Perm.inv]
  rfl

/-- Rows that are at least 0, and whether each is above 0. The oldest facts come first, as they keep the rays few. -/
def conditions (R : Region w L) : List (Vec (w + 1) × Bool) :=
  (axis (Fin.last w), true) :: R.reverse.flatMap fun fact => (row fact.1).elim [] fun g =>
    (if fact.2.negative then [] else [(g, !fact.2.zero)]) ++ if fact.2.positive then [] else [(comb (-1) g 0 g, !fact.2.zero)]

theorem conditions_hold {R : Region w L} (inR : R.Holds θ) : ∀ c ∈ conditions R, Signs.Hold ⟨false, !c.2, true⟩ (lifted θ c.1) := by
  refine List.forall_mem_cons.2 ⟨Signs.hold_above ?_, fun c m => ?_⟩
  · have : lifted θ (axis (Fin.last w)) = 1 := by
      rw [← extend_last (θ := θ), ← dot_unit (Fin.last w) (Point.extend θ.point _), lifted]
      exact congrArg (dot · _) (funext fun i => by simp only [axis, Fin.getElem_fin, Vector.getElem_ofFn]; split <;> simp_all)
    exact this ▸ Lean.Grind.OrderedRing.zero_lt_one
  obtain ⟨fact, listed, m⟩ := List.mem_flatMap.1 m
  cases e : row fact.1 <;> simp only [e, Option.elim, List.not_mem_nil, List.mem_append, List.mem_ite_nil_left, List.mem_singleton] at m
  have holds := (row_holds e).2 (inR fact (List.mem_reverse.1 listed))
  obtain ⟨no, rfl⟩ | ⟨no, rfl⟩ := m
  · exact holds.within (by simpa [Signs.within] using no)
  · refine (holds.flip.within (by simpa [Signs.within, Signs.flip] using no)).cast ?_
    rw [lifted_isPoint, cast_zero, Rays.cast, Rat.intCast_neg, embed_neg, Rat.intCast_one, embed_one]
    clear holds inR e listed no m; grind

def bitsBelow (test : Nat → Bool) : Nat → Nat
  | 0 => 0
  | k + 1 => if test k then bitsBelow test k ||| 2 ^ k else bitsBelow test k

theorem bitsBelow_set {test k i} (h : (bitsBelow test k).testBit i) : i < k ∧ test i := by
  fun_induction bitsBelow test k <;> grind

/-- The signs that each row may have in the region. -/
def signsOn (R : Region w L) (rows : Array (Vec (w + 1))) : Array Signs :=
  let listed := (conditions R).toArray
  let nth (i : Nat) := listed.getD i (axis (Fin.last w), true)
  let (C, strict) := (cone (nth · |>.1) listed.size, bitsBelow (nth · |>.2) listed.size)
  rows.map (C.signs strict)

theorem signsOn_hold {R : Region w L} (inR : R.Holds θ) {rows : Array _} {k : Nat} {g} (h : rows[k]? = some g) :
    ((signsOn R rows).getD k .any).Hold (lifted θ g) := by
  have each (i) := conditions_hold inR ((conditions R).toArray.getD i (axis (Fin.last w), true)) <| by
    rw [Array.getD_eq_getD_getElem?, List.getElem?_toArray]
    cases e : (conditions R)[i]?
    · exact List.mem_cons_self
    · exact List.mem_of_getElem? e
  rw [Array.getD_eq_getD_getElem?, signsOn]
  simp only [Array.getElem?_map, h, Option.map, Option.getD_some]
  refine (cone_fits K _ _).signs ⟨lifted_isPoint, fun i _ => (each i).nonneg rfl⟩ (fun i bit => ?_) g
  exact (bitsBelow_set bit).imp_right fun strict => (each i).pos (by rw [strict]; rfl)

end ExactRetarget.Checker.Corners
