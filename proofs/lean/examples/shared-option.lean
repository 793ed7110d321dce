import Copies

/-! Both sides can end empty-handed: the zero vector is in A and in B. -/

open ExactRetarget
noncomputable section

def options : List Choice := [
  { vector := [(0, 1)], inA := true },  -- key
  { vector := [(1, 1)], inB := true },  -- sword
  { vector := [(2, 1)], inB := true },  -- torch
  { vector := [(3, 1)], inB := true },  -- amulet
  { vector := [], inA := true, inB := true },  -- nothing
]

def problem : Problem where
  d := 4
  rule := .builtin .fracOptimal options

def witness : List Element := [.cycles [[0, 1]], .cycles [[0, 2]], .cycles [[0, 3]]]

/-- The rule is 3-retargetable. -/
theorem claim (K : Type) [OrderedField K] : (problem.over K).Retargetable 3 :=
  (problem.copies rfl witness 3 (by decide +kernel)).retargetable

/-- info: 'claim' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms claim
