import Copies

/-! A is inside B, as multisets of vectors, so A never wins. -/

open ExactRetarget
noncomputable section

def options : List Choice := [
  { vector := [(0, 1)], inA := true },  -- a
  { vector := [(0, 1)], inB := true },  -- same
  { vector := [(1, 1)], inB := true },  -- b
]

def problem : Problem where
  d := 2
  rule := .builtin (.bestOfK 3) options

/-- The rule is n-retargetable for every n. -/
theorem claim (K : Type) [OrderedField K] : ∀ n, (problem.over K).Retargetable n :=
  Setting.retargetable_of_never (problem.never_of_included rfl (by decide +kernel))

/-- info: 'claim' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms claim
