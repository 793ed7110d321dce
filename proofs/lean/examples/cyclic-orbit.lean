import Rules
import Finite

/-! The counts are equal, yet no permutation retargets. Coordinates: 0 x, 1 y, 2 z. -/

open ExactRetarget
noncomputable section

def options : List Choice := [
  { vector := [(1, 1/3), (2, 2/3)], inA := true },  -- a
  { vector := [(0, 1/3), (1, 2/3)], inB := true },  -- b
  { vector := [(0, 2/3), (2, 1/3)] },  -- c
]

def problem : Problem where
  d := 3
  space := { extent := .orbit [0, 1, 2] }
  rule := .builtin .optimal options

/-- The rule is not 1-retargetable. -/
theorem claim (K : Type) [OrderedField K] : ¬ (problem.over K).Retargetable 1 :=
  problem.not_retargetable_of_packing [0, 1, 2] 1 (by decide +kernel)

/-- It has a 1-fold tendency all the same. -/
theorem tendency (K : Type) [OrderedField K] : (problem.over K).Tendency 1 :=
  problem.tendency_of_counts [[0, 1, 2]] 1 (by decide +kernel)

/-- info: 'claim' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms claim

/-- info: 'tendency' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms tendency
