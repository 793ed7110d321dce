import Checker.Linear

/-! # Proofs by splits: axioms about nodes, and the steps -/

namespace ExactRetarget.Checker.Linear

open Spec Signs Form Shape
open Lean.Grind hiding of_decide_eq_true not_and not_or

variable {K : Type} [OrderedField K] [Exp K] {w : Nat} {L : Bool} {θ : Place K w L} {R : Region w L}

/-- The signs of the greatest of a chain's candidates, less x. -/
def lead (R : Region w L) (x : Form w L) : Form w L → Signs
  | .max y rest => (R.known (y.minus x)).larger (lead R x rest)
  | y => R.known (y.minus x)

theorem hold_lead (h : R.Holds θ) (x y : Form w L) : (lead R x y).Hold (y.value θ - x.value θ) := by
  fun_induction lead R x y
  · rename_i ih
    refine (((h.known _).cast value_minus).larger ih).cast ?_
    simp only [value, greatest, List.foldl]; clear ih; grind
  · exact (h.known _).cast value_minus

/-- The term that an axiom speaks of, and its signs. -/
def conclusion (R : Region w L) (name : String) : List (Form w L) → Option (Form w L × Signs)
  | [x] =>
    if name = "inverse" then some ((x.times x.reciprocal).shift (-1), if (R.known x).zero then any else ofNumber 0)
    else if name = "inverse-sign" then some (x.reciprocal, R.known x)
    else if h : L then some (((x.logarithm h).exponential h).minus x, if R.known x = above then ofNumber 0 else any)
    else none
  | [x, y] =>
    if name = "product" then some (x.times y, ((R.known x).times (R.known y)).meet (weak (x = y) false))
    else if name = "maximum" then some (x.minus y, lead R y x.opened)
    else if h : L then
      if name = "exp-rises" then some ((x.exponential h).minus (y.exponential h), R.known (x.minus y))
      else if name = "exp-tangent" then some ((x.exponential h).minus ((y.exponential h).times ((x.minus y).shift 1)), weak true false)
      else some ((x.logarithm h).minus (y.logarithm h),
        if (R.known x).isPositive ∧ (R.known y).isPositive then R.known (x.minus y) else any)
    else none
  | _ => none

theorem conclusion_holds (inR : R.Holds θ) {name terms F s} (h : conclusion R name terms = some (F, s)) : s.Hold (F.value θ) := by
  have zero : (ofNumber 0).Hold (0 : K) := (hold_number 0).cast embed_zero
  unfold conclusion at h
  split at h
  · rename_i x
    have known := inR.known x
    by_cases a : name = "inverse"
    · rw [if_pos a] at h; cases h; split
      · exact hold_any
      have : x.value θ ≠ 0 := fun e => ‹¬(R.known x).zero› ((hold_iff.1 known).2.1 e)
      rwa [value_shift, value_times, value_reciprocal, Field.mul_inv_cancel this, embed_neg, embed_one, AddCommGroup.add_neg_cancel]
    rw [if_neg a] at h
    by_cases a : name = "inverse-sign"
    · rw [if_pos a] at h; cases h; exact known.inv.cast value_reciprocal.symm
    rw [if_neg a] at h
    split at h <;> cases h
    split
    · rename_i lawful e
      rwa [value_minus, value_exponential, value_logarithm, (θ.laws lawful).exp_log _ (known.pos (e ▸ rfl)), AddCommGroup.sub_self]
    · exact hold_any
  · rename_i x y
    have gap := (inR.known (x.minus y)).cast value_minus
    by_cases a : name = "product"
    · rw [if_pos a] at h; cases h; rw [value_times]
      exact ((inR.known x).times (inR.known y)).meet (hold_weak (fun e => of_decide_eq_true e ▸ square_nonneg _) nofun)
    rw [if_neg a] at h
    by_cases a : name = "maximum"
    · rw [if_pos a] at h; cases h; rw [value_minus, ← value_opened (x := x)]; exact hold_lead inR ..
    rw [if_neg a] at h
    split at h
    case isFalse => cases h
    have laws := θ.laws ‹_›
    by_cases a : name = "exp-rises"
    · rw [if_pos a] at h; cases h; rwa [value_minus, value_exponential, value_exponential, exp_signs laws]
    rw [if_neg a] at h
    by_cases a : name = "exp-tangent"
    · rw [if_pos a] at h; cases h
      refine hold_weak (fun _ => ?_) nofun
      simp only [value_minus, value_exponential, value_times, value_shift, embed_one, OrderedAdd.sub_nonneg_iff]
      have := OrderedRing.mul_le_mul_of_nonneg_left (laws.exp_tangent (x.value θ - y.value θ))
        (Std.le_of_lt (exp_positive laws (y.value θ)))
      rwa [← laws.exp_add, Semiring.add_comm (y.value θ), AddCommGroup.sub_add_cancel, Semiring.add_comm] at this
    rw [if_neg a] at h; cases h; split
    · rename_i positive
      rwa [value_minus, value_logarithm, value_logarithm, ← exp_signs laws, laws.exp_log _ ((inR.known x).pos positive.1),
        laws.exp_log _ ((inR.known y).pos positive.2)]
    · exact hold_any
  · cases h

/-- The regions in which the form has each of these sets of signs. -/
def Region.parts (R : Region w L) (F : Form w L) (parts : List Signs) : List (Region w L) :=
  (parts.filter (· != ⟨false, false, false⟩)).map (R.narrow F)

theorem Region.Holds.parts (h : R.Holds θ) {F : Form w L} {parts} {s : Signs} (m : s ∈ parts) (k : s.Hold (F.value θ)) :
    ∃ smaller ∈ R.parts F parts, smaller.Holds θ :=
  ⟨_, List.mem_map_of_mem (List.mem_filter.2 ⟨m, bne_iff_ne.2 fun e => by simp [e, Hold] at k⟩), h.narrow k⟩

/-- What a proof's indices name. -/
structure Names (w : Nat) (L : Bool) where
  (variables forms : Array (Form w L))

def termOver (variables : Array (Form w L)) (t : Term) : Form w L :=
  t.coefficients.foldr (fun (i, c) sum => sum.plus ((variables.getD i (.number 0)).scale c)) (.number t.constant)

def nodeOver (variables : Array (Form w L)) : Node → Form w L
  | .product xs => xs.foldr (fun x rest => rest.times (termOver variables x)) (.number 1)
  | .max xs => xs.tail.foldl (fun rest x => rest.maximum (termOver variables x)) (termOver variables (xs.headD default))
  | .inverse x => (termOver variables x).reciprocal
  | .exp x => if h : L then (termOver variables x).exponential h else .number 0
  | .log x => if h : L then (termOver variables x).logarithm h else .number 0

def Names.of (proof : Proof) : Names w L :=
  let variables := proof.nodes.toList.foldl (fun known node => known.push (nodeOver known node))
    ((List.finRange w).map fun i => (coordinate i).alone).toArray
  ⟨variables, (proof.forms.toList.map (termOver variables)).toArray⟩

def Names.form (names : Names w L) (i : Nat) : Form w L := names.forms.getD i (.number 0)

/-- The regions that take this one's place. -/
def replaced (names : Names w L) (done : Option Nat → Region w L → Bool) (R : Region w L) : Step → Option (List (Region w L))
  | .done note => if done note R then some [] else none
  | .absurd terms =>
    if terms.all (·.2 != 0) && (R.farkas (terms.map fun (i, a) => (names.form i, a))).any Row.absurd then some [] else none
  | .split parts i =>
    if parts.any (·.negative) ∧ parts.any (·.zero) ∧ parts.any (·.positive)
    then some (R.parts (names.form i) (parts.map (R.given (names.form i)).meet)) else none
  | .generic i => some (R.parts (names.form i) [(R.given (names.form i)).meet ⟨true, false, true⟩])
  | .law name terms => (conclusion R name (terms.map (termOver names.variables))).map fun (F, s) => R.parts F [(R.known F).meet s]

theorem replaced_covers {names done step more} (h : replaced names done R step = some more) (inR : R.Holds θ)
    (off : ∀ i, step = .generic i → (names.form i).value θ ≠ 0) : (∃ note, done note R) ∨ ∃ smaller ∈ more, smaller.Holds θ := by
  cases step <;> simp only [replaced, Option.ite_none_right_eq_some, Option.some.injEq, Option.map_eq_some_iff] at h
  case done => exact .inl ⟨_, h.1⟩
  case absurd =>
    obtain ⟨r, e, absurd⟩ := (Option.any_eq_true ..).1 (Bool.and_eq_true_iff.1 h.1).2
    exact ((inR.farkas e).possible absurd).elim
  case generic i =>
    refine .inr (h ▸ inR.parts (List.mem_singleton_self _) ((inR.given _).meet (hold_iff.2 ?_)))
    simpa using off i rfl
  case law =>
    obtain ⟨⟨F, s⟩, e, rfl⟩ := h
    exact .inr (inR.parts (List.mem_singleton_self _) ((inR.known _).meet (conclusion_holds inR e)))
  case split parts i =>
    obtain ⟨⟨a, b, c⟩, rfl⟩ := h
    obtain ⟨part, m, has⟩ : ∃ part ∈ parts, part.Hold ((names.form i).value θ) := by
      obtain ⟨a, ma, ha⟩ := List.any_eq_true.1 a
      obtain ⟨b, mb, hb⟩ := List.any_eq_true.1 b
      obtain ⟨c, mc, hc⟩ := List.any_eq_true.1 c
      rcases hold_any (x := (names.form i).value θ) with h | h | h
      · exact ⟨a, ma, .inl ⟨ha, h.2⟩⟩
      · exact ⟨b, mb, .inr (.inl ⟨hb, h.2⟩)⟩
      · exact ⟨c, mc, .inr (.inr ⟨hc, h.2⟩)⟩
    exact .inr (inR.parts (List.mem_map_of_mem m) ((inR.given _).meet has))

/-- Whether the steps close every region of the stack, with `done` as the goal. -/
def closes (names : Names w L) (done : Option Nat → Region w L → Bool) : List Step → List (Region w L) → Bool
  | [], stack => stack.isEmpty
  | _, [] => false
  | step :: steps, R :: stack => match replaced names done R step with
    | some more => closes names done steps (more ++ stack)
    | none => false

/-- It speaks of the points that lie on no hyperplane which a step `generic` leaves out. -/
theorem closes_done {names done steps} {stack : List (Region w L)} (h : closes names done steps stack)
    (inR : ∃ R ∈ stack, R.Holds θ) (off : ∀ i, .generic i ∈ steps → (names.form i).value θ ≠ 0) : ∃ note R, R.Holds θ ∧ done note R := by
  fun_induction closes names done steps stack
  case case1 => simp_all
  case case2 | case4 => cases h
  case case3 e ih =>
    have later := (ih h · fun i m => off i (List.mem_cons_of_mem _ m))
    obtain ⟨R, m, inR⟩ := inR
    rcases List.mem_cons.1 m with rfl | m
    · obtain ⟨note, h⟩ | ⟨R, m, h⟩ := replaced_covers e inR fun i e => off i (e ▸ List.mem_cons_self)
      · exact ⟨note, _, inR, h⟩
      · exact later ⟨R, List.mem_append_left _ m, h⟩
    · exact later ⟨R, List.mem_append_right _ m, inR⟩

def proves (proof : Proof) (start : Region w L) (done : Option Nat → Region w L → Bool) : Bool :=
  closes (.of proof) done proof.steps [start]

/-- The forms whose zeros the proofs do not speak of. -/
def leftOut (proofs : List Proof) : List (Form w L) :=
  proofs.flatMap fun proof => proof.steps.filterMap fun | .generic i => some ((Names.of proof).form i) | _ => none

theorem proves_done {proof proofs done} (h : proves proof R done) (inR : R.Holds θ) (listed : proof ∈ proofs)
    (off : ∀ F ∈ leftOut proofs, F.value θ ≠ 0) : ∃ note R, R.Holds θ ∧ done note R :=
  closes_done h ⟨R, by simp, inR⟩ fun _ m => off _ (List.mem_flatMap.2 ⟨proof, listed, List.mem_filterMap.2 ⟨_, m, rfl⟩⟩)

/-- Whether the format fixes all that a checker infers from it. It does not say how closely to enclose an exp or a log. -/
def determinate (proof : Proof) : Bool :=
  !proof.nodes.toList.any (· matches .exp _ | .log _) &&
    proof.steps.all fun | .law name _ => name ∈ ["product", "maximum", "inverse", "inverse-sign"] | _ => true

end ExactRetarget.Checker.Linear
