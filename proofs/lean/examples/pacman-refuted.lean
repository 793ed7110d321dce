import Rules
import Finite

/-! One rational orbit refutes a claim about all of K³. -/

open ExactRetarget
noncomputable section

def options : List Choice := [
  { vector := [(0, 1)], inA := true },  -- ghost
  { vector := [(1, 1)], inB := true },  -- apple
  { vector := [(2, 1)], inB := true },  -- cherry
]

def problem : Problem where
  d := 3
  rule := .builtin .optimal options

/-- The rule is not 3-retargetable. -/
theorem claim (K : Type) [OrderedField K] : ¬ (problem.over K).Retargetable 3 :=
  problem.not_retargetable_of_count [10, 5, 0] 3 (by decide +kernel)

/-- info: 'claim' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms claim
