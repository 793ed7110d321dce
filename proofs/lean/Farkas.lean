import Problem

/-!
# Proofs by splitting on signs

A proof splits the parameter space on the signs of linear forms, until each region either meets a goal
or is empty by a Farkas sum. The checker is sound over every ordered field.
-/

set_option autoImplicit false

namespace ExactRetarget

variable {K : Type} [OrderedField K] {d : Nat}

namespace Signs

def any : Signs := ⟨true, true, true⟩
def inter (s t : Signs) : Signs := ⟨s.neg && t.neg, s.zero && t.zero, s.pos && t.pos⟩
def others (s : Signs) : Signs := ⟨!s.neg, !s.zero, !s.pos⟩
def inhabited (s : Signs) : Bool := s.neg || s.zero || s.pos

theorem has_inter {s t : Signs} {x : K} : s.has x → t.has x → (s.inter t).has x := by grind [has, inter]
theorem has_others (s : Signs) (x : K) : s.others.has x = !s.has x := by grind [has, others]
theorem inhabited_of_has {s : Signs} {x : K} : s.has x → s.inhabited := by grind [has, inhabited]

end Signs

/-! ## Regions -/

/-- The signs that some forms may still have. Each form is listed with its first coefficient positive,
and its latest entry comes first. -/
abbrev Region := List (Form × Signs)

def Form.leadsNegative (f : Form) : Bool := f.terms.head?.any (·.2 < 0)

namespace Region

def Has (R : Region) (θ : Point K d) : Prop := ∀ entry ∈ R, entry.2.has (entry.1.eval θ)

/-- The signs that `f` may have in the region. -/
def signs (R : Region) (f : Form) : Signs :=
  if f.leadsNegative then ((R.lookup f.neg).getD .any).flip else (R.lookup f).getD .any

/-- The part of the region where the sign of `f` is in `s`, unless the known signs exclude it. -/
def part (R : Region) (f : Form) (s : Signs) : Option Region :=
  let s := (R.signs f).inter s
  if s.inhabited then some ((if f.leadsNegative then (f.neg, s.flip) else (f, s)) :: R) else none

theorem Has.signs {R : Region} {θ : Point K d} (h : R.Has θ) (f : Form) : (R.signs f).has (f.eval θ) := by
  have listed (g : Form) : ((R.lookup g).getD .any).has (g.eval θ) := by
    cases found : R.lookup g with
    | none => simp [Signs.has, Signs.any]
    | some s =>
      obtain ⟨_, _, rfl, _⟩ := List.lookup_eq_some_iff.1 found
      exact h (g, s) (by simp)
  unfold Region.signs
  split
  · rw [← Signs.has_flip, ← Form.eval_neg]
    exact listed _
  · exact listed _

theorem Has.part {R : Region} {θ : Point K d} (h : R.Has θ) {f : Form} {s : Signs}
    (sign : s.has (f.eval θ)) : ∃ smaller, R.part f s = some smaller ∧ smaller.Has θ := by
  have both := Signs.has_inter (h.signs f) sign
  refine ⟨_, if_pos (Signs.inhabited_of_has both), List.forall_mem_cons.2 ⟨?_, h⟩⟩
  split <;> simp [Form.eval_neg, Signs.has_flip, both]

end Region

/-! ## Farkas sums -/

def addTerm (i : Nat) (c : Int) : List (Nat × Int) → List (Nat × Int)
  | [] => [(i, c)]
  | term :: rest => if term.1 = i then (i, c + term.2) :: rest else term :: addTerm i c rest

/-- The sum of forms, each times its multiplier. -/
def combination : List (Form × Int) → Form
  | [] => ⟨[], 0⟩
  | (f, m) :: rest =>
    let sum := combination rest
    ⟨f.terms.foldr (fun term => addTerm term.1 (m * term.2)) sum.terms, m * f.constant + sum.constant⟩

theorem eval_combination (rows : List (Form × Int)) (θ : Point K d) :
    (combination rows).eval θ = sumOver rows fun row => embed row.2 * row.1.eval θ := by
  have adds (i c terms) : sumOver (addTerm i c terms) (fun term => embed term.2 * θ.at term.1) =
      embed c * θ.at i + sumOver terms fun term => embed term.2 * θ.at term.1 := by
    fun_induction addTerm i c terms <;> simp only [sumOver_cons, Rat.intCast_add, embed_add] <;> grind
  induction rows with
  | nil => simp [combination, Form.eval]; grind
  | cons row rows ih =>
    rw [sumOver_cons, ← ih]
    simp only [combination, Form.eval, Rat.intCast_add, Rat.intCast_mul, embed_add, embed_mul]
    induction row.1.terms <;>
      simp only [List.foldr, adds, sumOver_cons, sumOver_nil, Rat.intCast_mul, embed_mul] <;> grind

/-- The signs that a form times its multiplier may have. -/
def Region.rowSigns (R : Region) (row : Form × Int) : Signs :=
  if 0 < row.2 then R.signs row.1 else if row.2 < 0 then (R.signs row.1).flip else .eq

/-- Each row is known to be ≥ 0, the variables cancel, and the constant that is left is negative, or is
zero while some row is known to be > 0. -/
def Region.refutedBy (R : Region) (rows : List (Form × Int)) : Bool :=
  let sum := combination rows
  rows.all (fun row => !(R.rowSigns row).neg) && sum.terms.all (·.2 = 0) &&
    (sum.constant < 0 || (sum.constant = 0 && rows.any fun row => !(R.rowSigns row).zero))

theorem Region.Has.rowSigns {R : Region} {θ : Point K d} (h : R.Has θ) (row : Form × Int) :
    (R.rowSigns row).has (embed row.2 * row.1.eval θ) := by
  have known := h.signs row.1
  have pos : (0 : K) < embed row.2 ↔ 0 < row.2 := by rw [← embed_zero, embed_lt, Rat.intCast_pos]
  have neg : embed row.2 < (0 : K) ↔ row.2 < 0 := by rw [← embed_zero, embed_lt, Rat.intCast_neg_iff]
  generalize (embed row.2 : K) = m, row.1.eval θ = x at *
  have above := Lean.Grind.OrderedRing.mul_pos_iff (a := m) (b := x)
  have below := Lean.Grind.OrderedRing.mul_nonneg_iff (a := m) (b := x)
  generalize m * x = product at *
  grind (splits := 30) [Region.rowSigns, Signs.has, Signs.flip, Signs.eq]

theorem Region.refutedBy_sound {R : Region} {rows : List (Form × Int)} (check : R.refutedBy rows)
    (θ : Point K d) : ¬ R.Has θ := by
  intro h
  simp only [refutedBy, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq] at check
  obtain ⟨⟨nonneg, cancels⟩, absurd⟩ := check
  have constant : (combination rows).eval θ = embed (combination rows).constant := by
    unfold Form.eval
    generalize (combination rows).terms = terms at cancels
    induction terms <;> simp_all <;> grind
  have sign : 0 ≤ (combination rows).eval θ ∧
      ((rows.any fun row => !(R.rowSigns row).zero) → 0 < (combination rows).eval θ) := by
    rw [eval_combination]
    clear cancels absurd constant
    induction rows with
    | nil => simp
    | cons row rows ih =>
      have := h.rowSigns row
      simp only [List.all_cons, List.any_cons, sumOver_cons] at nonneg ⊢
      generalize embed row.2 * row.1.eval θ = x at *
      grind [Signs.has]
  rw [constant] at sign
  rcases absurd with negative | ⟨zero, strict⟩
  · have := embed_lt (K := K).2 (Rat.intCast_neg_iff.2 negative)
    grind [embed_zero]
  · simpa [zero, Std.lt_irrefl] using sign.2 strict

/-! ## Proofs -/

/-- The ways to split on a sign: `<|=|>`, `<=|>`, `<|=>` and `<>|=`. -/
inductive Split where
  | three
  | leGt
  | ltGe
  | neEq

def Split.parts : Split → List Signs
  | three => [.lt, .eq, .gt]
  | leGt => [.le, .gt]
  | ltGe => [.lt, .ge]
  | neEq => [.ne, .eq]

theorem Split.covers (split : Split) (x : K) : split.parts.any (·.has x) := by
  cases split <;> simp [parts, Signs.has, Signs.lt, Signs.le, Signs.eq, Signs.ne, Signs.ge, Signs.gt] <;>
    grind

/-- A proof is a tree of steps, listed in preorder. A part that the known signs exclude has no subtree. -/
inductive Step where
  | split (form : Form) (parts : Split)
  | absurd (rows : List (Form × Int))
  | done

/-- The steps close each of the open regions in turn, and none is left over. -/
def closes (goal : Region → Bool) : List Step → List Region → Bool
  | [], pending => pending.isEmpty
  | _ :: _, [] => false
  | step :: steps, R :: pending =>
    match step with
    | .split form split => closes goal steps (split.parts.filterMap (R.part form) ++ pending)
    | .absurd rows => R.refutedBy rows && closes goal steps pending
    | .done => goal R && closes goal steps pending

/-- The checker is sound: each point of an open region lies in a region that meets the goal. -/
theorem closes_sound {goal : Region → Bool} {steps : List Step} {pending : List Region} {θ : Point K d}
    (check : closes goal steps pending) (inside : ∃ R ∈ pending, R.Has θ) : ∃ R, goal R ∧ R.Has θ := by
  fun_induction closes goal steps pending with
  | case1 => simp_all
  | case2 => contradiction
  | case3 steps R pending form split ih =>
    obtain ⟨region, mem, has⟩ := inside
    rcases List.mem_cons.1 mem with rfl | later
    · obtain ⟨s, listed, sign⟩ := List.any_eq_true.1 (split.covers (form.eval θ))
      obtain ⟨smaller, found, has⟩ := has.part sign
      exact ih check ⟨smaller, List.mem_append_left _ (List.mem_filterMap.2 ⟨s, listed, found⟩), has⟩
    · exact ih check ⟨region, List.mem_append_right _ later, has⟩
  | case4 steps R pending rows ih =>
    obtain ⟨refuted, rest⟩ := Bool.and_eq_true_iff.1 check
    exact ih rest (by simpa [R.refutedBy_sound refuted θ] using inside)
  | case5 steps R pending ih =>
    obtain ⟨met, rest⟩ := Bool.and_eq_true_iff.1 check
    by_cases here : R.Has θ
    · exact ⟨R, met, here⟩
    · exact ih rest (by simpa [here] using inside)

/-- info: 'ExactRetarget.closes_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms closes_sound

end ExactRetarget
