import Copies

/-! One first action against four, under `frac-optimal`. -/

open ExactRetarget
noncomputable section

def options : List Choice := [
  { vector := [(0, 1)], inA := true },  -- down
  { vector := [(1, 1)], inB := true },  -- left
  { vector := [(2, 1)], inB := true },  -- right
  { vector := [(3, 1)], inB := true },  -- jump
  { vector := [(4, 1)], inB := true },  -- up
]

def problem : Problem where
  d := 5
  rule := .builtin .fracOptimal options

def witness : List Element := [.cycles [[0, 1]], .cycles [[0, 2]], .cycles [[0, 3]], .cycles [[0, 4]]]

/-- The rule is 4-retargetable. -/
theorem claim (K : Type) [OrderedField K] : (problem.over K).Retargetable 4 :=
  (problem.copies rfl witness 4 (by decide +kernel)).retargetable

/-- info: 'claim' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms claim
